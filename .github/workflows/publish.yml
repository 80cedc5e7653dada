# Adds what was measured to the branch `archive`, and publishes the pages.
name: publish
on:
  workflow_call:
    inputs:
      folder:
        description: The archive that gains it, runs or releases
        type: string
        required: true

jobs:
  publish:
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
      - uses: actions/checkout@v5
      # Built again: an artifact could have been replaced by something that was measured.
      - run: scripts/need build && make
      - uses: actions/download-artifact@v7
        with:
          pattern: measured-*
          merge-multiple: true
          path: measured
      - run: scripts/ci/matrix-publish build/sandgauge "$FOLDER"
        env:
          FOLDER: ${{ inputs.folder }}
      - uses: actions/upload-pages-artifact@v5
        with:
          path: public
      - id: pages
        uses: actions/deploy-pages@v5
