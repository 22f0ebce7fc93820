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

  compare:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/download-artifact@v4
        with:
          pattern: hashes-*
      - run: diff --from-file hashes-*/hashes.txt
