#include "target/rows.h"

Targets all_targets(void) {
    static const Target *const rows[] = {
        &claude_target,   &codex_target,    &gemini_target, &copilot_target,
        &opencode_target, &pi_target,       &cline_target,  &goose_target,
        &gptme_target,    &trae_target,     &srt_target,    &codex_sandbox_target,
        &bwrap_target,    &firejail_target, &nono_target,   &docker_target,
        &podman_target,   &nspawn_target,   &gvisor_target, &sandbox_exec_target,
        &direct_target,   &wrap_target,     &manual_target,
    };
    Targets targets = {0};
    EACH_ROW (row, rows)
        LIST_ADD(targets, *row);
    return targets;
}
