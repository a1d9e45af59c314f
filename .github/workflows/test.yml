name: Test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      # A fixed version, so that a new lint does not fail an old commit.
      - run: rustup toolchain install 1.95.0 --profile minimal -c clippy,rustfmt && rustup default 1.95.0
      - uses: Swatinem/rust-cache@v2
        with:
          workspaces: . -> rust/target
      - uses: actions/cache@v4
        with:
          path: |
            ~/.cache/flank
            ~/.local/share/godot/export_templates
          key: tools-${{ runner.os }}-${{ hashFiles('ci/src/install/**') }}
      - run: cargo xtask test
      - run: cargo xtask export
