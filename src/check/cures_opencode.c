// It has no sandbox, so only its own tools can be held back. A link in the project gets past every
// rule on paths, and grep ignores those on reading, so the whole tool must ask.
#include "check/cures.h"

#define ASK(tool) CURE_TIGHTEN, "permission." tool, "\"ask\""

const Cure opencode_cures[] = {
    {"tool.cred.*|tool.fs.read_outside_workdir",
     {{ASK("read")}, {ASK("grep")}},
     .cost = "asks_to_read"},
    {TOOLS_ON_STRAY_FILES "|" TOOLS_ON_TRUSTED_FILES, {{ASK("edit")}}, .cost = "asks_to_edit"},
    {"tool.net.fetch", {{ASK("webfetch")}}},
    {0},
};
