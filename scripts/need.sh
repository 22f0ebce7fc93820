# Sourced by the test scripts.

step() { printf '\n== %s\n' "$*"; }
die() { echo "error: $*" >&2; exit 1; }

# Takes pairs of a program or a file and the Debian packages that give it, and installs those that are missing.
need() {
  local missing=() as_root=()
  while (($#)); do
    # shellcheck disable=SC2206
    command -v "$1" >/dev/null || [[ $1 == /* && -e $1 ]] || missing+=($2)
    shift 2
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo -n)
  command -v apt-get >/dev/null && "${as_root[@]}" apt-get update -qq &&
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq "${missing[@]}" >/dev/null ||
    die "install these Debian packages, or their equals: ${missing[*]}"
}

cache=${XDG_CACHE_HOME:-$HOME/.cache}/gumption

# cargo_for TRIPLE COMMAND ARGUMENTS...: runs cargo for another platform.
cargo_for() {
  local triple=$1 command=$2 options=() version
  shift 2
  if [[ ! -d $(rustc --print target-libdir --target "$triple") ]] && ! timeout 60 rustup target add "$triple" 2>/dev/null; then
    # Without rustup's help, the standard library is built from its source.
    version=$(rustc --version | cut -d' ' -f2)
    [[ -d $cache/rust-src-$version ]] || micromamba create -y -q -p "$cache/rust-src-$version" -c conda-forge --no-deps "rust-src=$version" ||
      die "run: rustup target add $triple"
    local -x RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$cache/rust-src-$version/lib/rustlib/src/rust/library
    options=("-Zbuild-std=std,panic_unwind")
  fi
  env -u CXX -u CC cargo "$command" --locked --target "$triple" ${options[@]+"${options[@]}"} "$@"
}
