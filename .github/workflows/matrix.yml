name: matrix
on:
  schedule:
    - cron: "17 5 * * 1"
  workflow_dispatch:
permissions:
  contents: read
concurrency: matrix

jobs:
  dist:
    uses: ./.github/workflows/make.yml
    with:
      goals: dist

  # The agents' newest releases run here, so this job can write nothing and holds no secret.
  measure:
    needs: dist
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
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
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: scripts/ci/prepare-runner --agents
      - run: scripts/ci/matrix-measure "run-$GITHUB_RUN_ID"
      - uses: actions/upload-artifact@v6
        with:
          name: measured-${{ matrix.runner }}
          path: measured/
          overwrite: true

  publish:
    needs: [dist, measure]
    # One system's failure doesn't hold back the others' rows.
    if: ${{ !cancelled() && needs.dist.result == 'success' }}
    permissions:
      contents: write
      pages: write
      id-token: write
    uses: ./.github/workflows/publish.yml
    with:
      folder: runs
