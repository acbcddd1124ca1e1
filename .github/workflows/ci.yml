name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - name: Install the oldest supported Rust
        run: |
          version=$(sed -n 's/^rust-version = "\(.*\)"/\1/p' Cargo.toml)
          rustup toolchain install "$version" --profile minimal
          rustup default "$version"
      - run: cargo test --workspace --locked --no-fail-fast
      - run: .ci/packages
      - run: packaging/make-sdk
      - uses: actions/upload-artifact@v4
        with:
          name: sdk-${{ matrix.os }}
          path: |
            target/sdk/*.tar.gz
            !target/sdk/*-dev.tar.gz
          if-no-files-found: error
