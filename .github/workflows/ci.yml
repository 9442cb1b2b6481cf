name: CI

on:
  push:
    branches: [main]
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
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: scripts/test

  build:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95
      - run: cargo build --release --locked
      - run: cargo run --release --locked -- sun --place Tokyo
