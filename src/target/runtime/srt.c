// Anthropic's sandbox runtime, which is also the engine of Claude Code's sandbox.
#include "base/json.h"
#include "settings/settings.h"
#include "target/named_programs.h"
#include "target/rows.h"
#include "target/runner.h"
#include "target/version.h"

// The user's settings or none, with the work folder writable.
static json_t *settings_for(const Launch *launch, Error *error) {
    json_t *settings =
        launch->options.settings
            ? settings_to_srt(launch->options.settings, launch->home, NULL, error)
            : json_pack("{s{s[]s[]}s{s[]s[]s[]}}", "network", "allowedDomains", "deniedDomains",
                        "filesystem", "denyRead", "allowWrite", "denyWrite");
    json_array_append(json_object_get(json_object_get(settings, "filesystem"), "allowWrite"),
                      json_text(launch->workdir));
    return settings;
}

static bool launch_srt(const Launch *launch, LaunchResult *launched, Error *error) {
    const PrivateFolder *scratch = launch->folders.scratch;
    const char *file = "srt-settings.json";
    Runner runner = {.argv =
                         STRINGS(launch->program, "--settings", private_path(scratch, file), "--")};
    strings_extend(&runner.argv, launch->command);
    launched->engine_version = version_of_package(launch->program, srt_target.package);
    const json_t *settings = settings_for(launch, error);
    return settings && names_no_other_program(settings, error) &&
           private_write(scratch, file, json_pretty(settings), error) &&
           runner_run(&srt_target, launch, &runner, launched, error);
}

const Target srt_target = {
    .name = "srt",
    .program = "srt",
    .package = "@anthropic-ai/sandbox-runtime",
    .kind = TARGET_RUNTIME,
    .takes = TAKES_SETTINGS,
    .launch = launch_srt,
};
