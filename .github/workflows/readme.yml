# The README's two commands on each system, with nothing but Node and the system's compiler.
name: README

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  readme:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    env:
      # Some runners have a conda. This keeps all three on the route that needs none.
      SCR_BACKEND: wasm
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npx --yes deno task quickstart
      - name: The fused kernels are in use
        run: |
          npx --yes deno task --quiet doctor --json | tee "$RUNNER_TEMP/doctor.json"
          grep -q '"kernels": *true' "$RUNNER_TEMP/doctor.json"
      - run: npx --yes deno task test
