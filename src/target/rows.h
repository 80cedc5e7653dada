// The rows of the table, each defined beside its launcher.
#pragma once

#include "target/target.h"

extern const Target claude_target, codex_target, gemini_target, copilot_target, opencode_target,
    pi_target, cline_target, goose_target, gptme_target, trae_target;
extern const Target srt_target, codex_sandbox_target, bwrap_target, firejail_target, nono_target,
    docker_target, podman_target, nspawn_target, gvisor_target, sandbox_exec_target;
extern const Target direct_target, wrap_target, manual_target;

// What rows share.
#define FIREJAIL_DECLINES "existing sandbox was detected"
#define GUEST_WORKDIR "/project"
Strings nono_before(const char *program, const char *profile); // the words before a command
