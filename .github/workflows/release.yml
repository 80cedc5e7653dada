name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read

jobs:
  dist:
    uses: ./.github/workflows/make.yml
    with:
      goals: test test-pages test-dist AGAIN=all

  publish:
    needs: dist
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          name: built
      - run: scripts/ci/release "$GITHUB_REF_NAME"
        env:
          GH_TOKEN: ${{ github.token }}

  npm:
    needs: publish
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v7
        with:
          name: built
      - run: scripts/ci/publish-npm
        env:
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
