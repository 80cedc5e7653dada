name: agent releases
on:
  schedule:
    - cron: "43 3 * * *"
  workflow_dispatch:
permissions:
  contents: read
concurrency: matrix # both push to one branch, and publish one site

jobs:
  # Releases that nobody has looked at run here, so this job can write nothing and holds no secret.
  measure:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    outputs:
      has_news: ${{ steps.upload.outputs.artifact-id != '' }}
    steps:
      # The branch `archive` says which releases are new.
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: scripts/need build && make
      - run: scripts/ci/prepare-runner
      - run: scripts/ci/releases-measure build/sandgauge
      - id: upload
        if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v6
        with:
          name: measured-releases
          path: measured/
          if-no-files-found: ignore
          overwrite: true

  publish:
    needs: measure
    # One agent's failure doesn't hold back the others' releases.
    if: ${{ !cancelled() && needs.measure.outputs.has_news == 'true' }}
    permissions:
      contents: write
      pages: write
      id-token: write
    uses: ./.github/workflows/publish.yml
    with:
      folder: releases
