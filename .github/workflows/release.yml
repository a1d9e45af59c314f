name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95.0 --profile minimal
      - run: rustup default 1.95.0
      - if: runner.os == 'macOS'
        run: rustup target add aarch64-apple-darwin x86_64-apple-darwin
      - run: cargo xtask package --check
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: build/package/*.zip
          if-no-files-found: error

  prove:
    runs-on: ubuntu-latest
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - run: rustup toolchain install 1.95.0 --profile minimal
      - run: rustup default 1.95.0
      - run: cargo xtask export
      - run: cargo xtask outside
      - run: cargo xtask leaks
      - run: cargo run --release -p flank-cli -- soak --hours 100
        env:
          CARGO_PROFILE_RELEASE_OVERFLOW_CHECKS: "true"

  publish:
    needs: [build, prove]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95.0 --profile minimal
      - run: rustup default 1.95.0
      - uses: actions/download-artifact@v4
        with:
          path: build/parts
      - run: cargo xtask package --merge build/parts
      - name: The tag is the version
        if: github.ref_type == 'tag'
        run: test -f "build/package/flank-${GITHUB_REF_NAME#v}.zip"
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: build/package/*.zip
      - if: github.ref_type == 'tag'
        run: gh release create "$GITHUB_REF_NAME" build/package/*.zip --draft --title "$GITHUB_REF_NAME"
        env:
          GH_TOKEN: ${{ github.token }}
