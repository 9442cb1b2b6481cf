name: CI

on:
  push:
    branches: [main]
    tags: ['**']
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    container:
      image: rust:1.95-bookworm
      # The tests start and end child processes, which need reaping.
      options: --init
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: scripts/test

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # The oldest, because a binary needs a C library as new as the one that it was built with.
          - { os: ubuntu-22.04, name: linux-x86_64, program: daylit }
          - { os: macos-latest, name: macos-arm64, program: daylit }
          - { os: windows-latest, name: windows-x86_64, program: daylit.exe }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      DAYLIT: target/release/${{ matrix.program }}
      PACKAGE: daylit-${{ matrix.name }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - name: Install a software driver
        if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes libvulkan1 mesa-vulkan-drivers
      - run: cargo build --release --locked
      - name: Draw a frame
        run: |
          "$DAYLIT" adapters
          "$DAYLIT" render --time 2024-06-21T12:00Z --place Lisbon --show clock,cities --output frame.png
      - uses: actions/upload-artifact@v4
        with:
          name: frame-${{ matrix.name }}
          path: frame.png
      - name: Check the adapter against known values
        run: |
          "$DAYLIT" adapters --check
      # In an archive, because an artifact's own files lose their permissions.
      - name: Pack the binary
        if: github.ref_type == 'tag'
        run: |
          mkdir "$PACKAGE"
          cp "$DAYLIT" README.md "$PACKAGE"
          "$DAYLIT" licenses >"$PACKAGE/NOTICES.txt"
          tar -czf "$PACKAGE.tar.gz" "$PACKAGE"
      - uses: actions/upload-artifact@v4
        if: github.ref_type == 'tag'
        with:
          name: ${{ env.PACKAGE }}
          path: ${{ env.PACKAGE }}.tar.gz
          if-no-files-found: error

  web:
    if: github.ref_type == 'tag'
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: scripts/web --build
      - uses: actions/upload-artifact@v4
        with:
          name: daylit-web
          path: target/web
          if-no-files-found: error
