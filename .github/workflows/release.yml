# A tag such as v0.1.0 makes a draft release with an archive for each system, and the VS Code extension.
# Started by hand, it only builds them.
name: Release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  archive:
    strategy:
      fail-fast: false
      # Each is built on its own kind of machine, since packing and trying an archive runs the command.
      matrix:
        include:
          - { runner: ubuntu-latest, target: x86_64-unknown-linux-musl }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-musl }
          - { runner: macos-latest, target: aarch64-apple-darwin }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: windows-latest, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    env:
      TARGET: ${{ matrix.target }}
      SUFFIX: ${{ matrix.suffix }}
      # So that a user needs no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
      # Relocating the command would take longer than assembling a small source.
      CARGO_TARGET_X86_64_UNKNOWN_LINUX_MUSL_RUSTFLAGS: -C relocation-model=static
    steps:
      - uses: actions/checkout@v4
      - run: rustup target add "$TARGET"
      - run: cargo build --release --locked --package rasterline --target "$TARGET"
      - run: cargo xtask dist --binary "target/$TARGET/release/rasterline$SUFFIX"
      - run: .ci/try-archive target/dist/*
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: target/dist/
          if-no-files-found: error

  extension:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: cargo xtask vsix
      - uses: actions/upload-artifact@v4
        with:
          name: extension
          path: target/dist/
          if-no-files-found: error

  release:
    if: github.ref_type == 'tag'
    needs: [archive, extension]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Check that the tag is the version
        run: ls "rasterline-${GITHUB_REF_NAME#v}"-*
      - run: sha256sum rasterline-* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag --generate-notes rasterline-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
