name: Test and build

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2022, macos-14]
    runs-on: ${{ matrix.os }}
    env:
      # So that the command and the DLL need no Visual C++ runtime beside them.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -Ctarget-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install stable --profile minimal
      - run: cargo test --locked --no-fail-fast --tests -- --skip the_language_server
      - run: cargo build --locked --release --package gumption-cli --package gumption-c
      - run: pip wheel --no-deps --wheel-dir dist ./bindings/python
      - name: Gather the command and the libraries
        run: |
          find target/release -maxdepth 1 -type f -name '*gumption*' ! -name '*.d' ! -name '*.rlib' -exec cp {} dist \;
          cp crates/gumption-c/include/gumption.h dist
      - name: Link the static library for each of MSVC's runtimes
        if: runner.os == 'Windows'
        run: |
          cmake -S tests/hosts/c/runtimes -B target/cmake
          rm dist/gumption_c.lib
          for configuration in Debug Release; do
            cmake --build target/cmake --config "$configuration"
            cmake --install target/cmake --config "$configuration" --prefix dist/cmake
            "target/cmake/$configuration/play" tests/hosts
          done
      - name: Run every scene
        run: |
          for scene in scenes/*/scene.lua; do
            target/release/gumption run "$scene" --ticks 300 --json
          done >hashes.txt
      - uses: actions/upload-artifact@v4
        with:
          name: gumption-${{ matrix.os }}
          path: dist
      - uses: actions/upload-artifact@v4
        with:
          name: hashes-${{ matrix.os }}
          path: hashes.txt

  web:
    runs-on: ubuntu-24.04
    env:
      CHROMIUM: /usr/bin/google-chrome
      FIREFOX: /usr/bin/firefox
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - uses: mymindstorm/setup-emsdk@v14
        with:
          version: 4.0.9
      - run: rustup toolchain install 1.95 --profile minimal --component clippy --target wasm32-unknown-emscripten
      - run: rustup default 1.95
      # This also compares every scene's hash with Linux's.
      - run: scripts/test web
      - uses: actions/upload-artifact@v4
        with:
          name: gumption-npm
          path: target/web/*.tgz
      - uses: actions/upload-artifact@v4
        with:
          name: gumption-playground
          path: target/web/playground

  compare:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: hashes-*
      - run: diff --from-file hashes-*/hashes.txt
