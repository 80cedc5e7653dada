# Runs make in Debian, which the project's scripts install from, and keeps what it built.
name: make
on:
  workflow_call:
    inputs:
      goals:
        type: string
        required: true
permissions:
  contents: read

jobs:
  make:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    container:
      image: buildpack-deps:bookworm
      options: --privileged # the test lab makes namespaces and mounts
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - name: Allow user namespaces, which the host's AppArmor limits
        run: |
          limit=/proc/sys/kernel/apparmor_restrict_unprivileged_userns
          if [ -e $limit ]; then echo 0 > $limit; fi
      - run: git config --global --add safe.directory '*'
      - run: echo "$GOALS" | xargs make
        env:
          GOALS: ${{ inputs.goals }}
          CI: "true"
      - if: contains(inputs.goals, 'dist')
        uses: actions/upload-artifact@v6
        with:
          name: built
          if-no-files-found: error
          path: |
            dist/
            build/dist/source/build/cross/*/tests/unit/test_*
            build/dist/source/build/cross/*/tests/system_layer*
