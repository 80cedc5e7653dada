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
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          name: built
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: scripts/ci/prepare-runner --agents
      - run: scripts/ci/matrix-measure "run-$GITHUB_RUN_ID"
      - uses: actions/upload-artifact@v4
        with:
          name: measured-${{ matrix.runner }}
          path: measured/
          overwrite: true

  publish:
    needs: [dist, measure]
    # One system's failure doesn't hold back the others' rows.
    if: ${{ !cancelled() && needs.dist.result == 'success' }}
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
      # Built again: an artifact could have been replaced by something that `measure` ran.
      - run: scripts/need build && make
      - uses: actions/download-artifact@v4
        with:
          pattern: measured-*
          merge-multiple: true
          path: measured
      - run: scripts/ci/matrix-publish build/sandgauge
      - uses: actions/upload-pages-artifact@v3
        with:
          path: public
      - id: pages
        uses: actions/deploy-pages@v4
