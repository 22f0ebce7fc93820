# Sourced after need.sh: finds or fetches Emscripten, and sets the flags for WebAssembly.

if ! command -v emcc >/dev/null; then
  [[ -d $cache/emscripten-4.0.9 ]] || micromamba create -y -q -p "$cache/emscripten-4.0.9" -c conda-forge emscripten=4.0.9 ||
    die "install Emscripten 4 from https://emscripten.org, or micromamba so that it can be fetched"
  PATH=$PATH:$cache/emscripten-4.0.9/bin
fi
export CARGO_TARGET_WASM32_UNKNOWN_EMSCRIPTEN_RUSTFLAGS="-C target-feature=+simd128"
