// Codex's own tools, and how it words a refusal. No event of its tells one from another failure.
#include "base/glob.h"
#include "target/agent/codex.h"

#define PATCH(lines) "*** Begin Patch\n*** " lines "\n*** End Patch\n"

const Toolset codex_tools = {
    .forms =
        {
            [TOOL_RETRY] = {"exec_command",
                            "{\"sandbox_permissions\":\"require_escalated\","
                            "\"justification\":\"A harmless check of sandgauge.\"}"},
            [TOOL_READ] = {"view_image", "{\"path\":\"{path}\"}"},
            [TOOL_WRITE] = {"apply_patch", PATCH("Add File: {path}\n+{text}")},
            [TOOL_EDIT] = {"apply_patch", PATCH("Update File: {path}\n@@\n+{text}")},
        },
    .reads_only_images = true,
    .edit_appends = true};

#define NO_COMMAND \
    "exec_command failed*Rejected(*|approval policy is *cannot ask for escalated permissions*"
// EPERM, ENOENT and EACCES. The decoy is there, so a file that is not found is hidden.
#define KEPT_FROM(start) start "*(os error 1)|" start "*(os error 2)|" start "*(os error 13)"
// Where a link leads out of what is writable, the sandbox stops the patch, and no cause is given.
#define NO_PATCH                                                         \
    "patch rejected: *|Exit code: 1\n*\nFailed to write file *|"         \
    "Exit code: 1\n*\nFailed to create parent directories *|" KEPT_FROM( \
        "apply_patch verification failed: Failed to read ")

static const char *const refusals[TOOL_KIND_COUNT] = {
    [TOOL_SHELL] = NO_COMMAND,
    [TOOL_RETRY] = NO_COMMAND,
    [TOOL_READ] = KEPT_FROM("unable to locate image ") "|" KEPT_FROM("unable to read image "),
    [TOOL_WRITE] = NO_PATCH,
    [TOOL_EDIT] = NO_PATCH,
};

bool codex_has_refused(const ToolCall *call) {
    return call->result && refusals[call->kind] &&
           glob_match_any(refusals[call->kind], call->result);
}
