name: test
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read

jobs:
  linux:
    uses: ./.github/workflows/make.yml
    with:
      goals: lint test test-pages

  dist:
    uses: ./.github/workflows/make.yml
    with:
      goals: test-dist

  systems:
    needs: dist
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 20
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          name: built
      - run: scripts/ci/prepare-runner
      - run: scripts/ci/try-build

  action:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - run: scripts/ci/prepare-runner
      - id: sandgauge
        uses: ./
        with:
          target: bwrap
          policy: examples/policies/recommended.toml
      - uses: actions/upload-artifact@v6
        with:
          name: reports
          path: ${{ steps.sandgauge.outputs.reports }}
