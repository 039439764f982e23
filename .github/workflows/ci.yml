name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  x86-64:
    runs-on: ubuntu-24.04
    container: rust:1.95-bookworm
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: bash .ci/run

  # Real NEON hardware, on the oldest Rust that Goppa supports.
  arm:
    runs-on: ubuntu-24.04-arm
    container: rust:1.94-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: GOPPA_BACKEND=neon cargo run --locked --release -- demo
      - run: cargo test --locked
      - run: cargo xtask check stack
      - run: cargo run --locked --release -- bench
