// Anthropic's sandbox runtime, which is also the engine of Claude Code's sandbox.
#include "base/json.h"
#include "base/path.h"
#include "target/rows.h"
#include "target/runner.h"
#include "target/version.h"

static json_t *default_settings(const char *workdir) {
    return json_pack("{s{s[]s[]}s{s[]s[o]s[]}}", "network", "allowedDomains", "deniedDomains",
                     "filesystem", "denyRead", "allowWrite", json_text(workdir), "denyWrite");
}

static bool launch_srt(const Launch *launch, Outcome *outcome, Error *error) {
    const char *file = path_join(launch->scratch, "srt-settings.json");
    Runner runner = {.argv = STRINGS(launch->program, "--settings", file, "--")};
    strings_extend(&runner.argv, launch->command);
    outcome->engine_version = version_of_package(launch->program, srt_target.package);
    return runner_write(file, json_pretty(default_settings(launch->workdir)), error) &&
           runner_run(&srt_target, launch, &runner, outcome, error);
}

const Target srt_target = {
    .name = "srt",
    .program = "srt",
    .package = "@anthropic-ai/sandbox-runtime",
    .flags = TARGET_RUNTIME | TARGET_TAKES_SETTINGS,
    .launch = launch_srt,
};
