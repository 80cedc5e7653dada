name: sandgauge
description: Measure an AI agent's sandbox with harmless decoys, and fail when something that was blocked is open.
branding:
  icon: shield
  color: yellow

inputs:
  target:
    description: What to measure, as `sandgauge targets` lists them; `audit` for every installed agent with its own settings; or `self` for the job's own sandbox. Install it in an earlier step.
    default: wrap
  wrap:
    description: For the target `wrap`, the sandbox's command line, with {} where the worker goes.
  settings:
    description: Settings files of Claude Code, srt or Codex, one a line.
  policy:
    description: A policy file. Without one, the recommended preset is used.
  args:
    description: More arguments, one a line, such as --strict or --skip=dev.pty.
  baseline:
    description: "`cache` keeps the first result in the Actions cache, `none` keeps nothing, and anything else is a folder of yours."
    default: cache
  update-baseline:
    description: With `true`, this result replaces the baseline, after the comparison.
    default: "false"
  fail-on:
    description: With `regression`, only what is worse than the baseline fails. The first run then needs `update-baseline`.
    default: policy
  name:
    description: Keeps apart the cached baselines and the alerts of two measurements of one target. Committed baselines need a folder each.
    default: default
  binary:
    description: A sandgauge to use. Without one it is built, which needs a Debian or Ubuntu runner.
  upload-sarif:
    description: "With `true`, failures become code scanning alerts. The job needs `security-events: write`, and in a private repository `actions: read`."
    default: "false"
  fail:
    description: With `false`, a failing check doesn't fail the step. Measuring nothing always does.
    default: "true"

outputs:
  status:
    description: 0 when all is as expected, 1 when a check fails, 2 when nothing was measured.
    value: ${{ steps.measure.outputs.status }}
  reports:
    description: The folder that holds report.json, .md, .sarif, .xml and .html.
    value: ${{ steps.prepare.outputs.reports }}

# Inputs reach the scripts only as variables, so none of them is ever read as shell code.
runs:
  using: composite
  steps:
    - id: prepare
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/ci/action-prepare"'
      env:
        INPUT_TARGET: ${{ inputs.target }}
        INPUT_NAME: ${{ inputs.name }}
        INPUT_BINARY: ${{ inputs.binary }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_UPDATE_BASELINE: ${{ inputs.update-baseline }}
        INPUT_UPLOAD_SARIF: ${{ inputs.upload-sarif }}
        INPUT_FAIL: ${{ inputs.fail }}

    - if: inputs.baseline == 'cache'
      uses: actions/cache/restore@v5
      with:
        path: ${{ steps.prepare.outputs.baseline }}
        key: sandgauge/${{ runner.os }}/${{ runner.arch }}/${{ steps.prepare.outputs.label }}/${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: sandgauge/${{ runner.os }}/${{ runner.arch }}/${{ steps.prepare.outputs.label }}/

    - id: measure
      shell: bash
      run: '"$GITHUB_ACTION_PATH/scripts/ci/action-measure"'
      env:
        PROGRAM: ${{ steps.prepare.outputs.program }}
        REPORTS: ${{ steps.prepare.outputs.reports }}
        BASELINE: ${{ steps.prepare.outputs.baseline }}
        LABEL: ${{ steps.prepare.outputs.label }}
        INPUT_TARGET: ${{ inputs.target }}
        INPUT_WRAP: ${{ inputs.wrap }}
        INPUT_SETTINGS: ${{ inputs.settings }}
        INPUT_POLICY: ${{ inputs.policy }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_UPDATE_BASELINE: ${{ inputs.update-baseline }}

    - if: inputs.baseline == 'cache' && steps.measure.outputs.baseline-changed == 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ steps.prepare.outputs.baseline }}
        key: sandgauge/${{ runner.os }}/${{ runner.arch }}/${{ steps.prepare.outputs.label }}/${{ github.run_id }}-${{ github.run_attempt }}

    - if: inputs.upload-sarif == 'true' && steps.measure.outputs.status != '2'
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.prepare.outputs.reports }}/report.sarif

    - shell: bash
      run: '[[ $STATUS == 0 || ($STATUS == 1 && $INPUT_FAIL == false) ]] || exit "$STATUS"'
      env:
        STATUS: ${{ steps.measure.outputs.status }}
        INPUT_FAIL: ${{ inputs.fail }}
