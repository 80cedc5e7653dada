#include "cmd/deliver.h"
#include "io/output.h"
#include "os/os.h"
#include "settings/settings.h"

static bool load_claude_settings(Strings paths, Settings *settings, Error *error) {
    if (paths.count == 0)
        return FAIL(error, "convert.needs_file");
    if (!settings_read(paths, os_home(), settings, error))
        return false;
    if (settings->dialect != DIALECT_CLAUDE)
        return FAIL(error, "convert.not_claude", "file", settings->files.items[0].name, "agent",
                    dialect_name(settings->dialect));
    return settings_find_rules(settings, true, error);
}

static Status convert(const Args *args, Error *error) {
    Settings settings;
    if (!load_claude_settings(args_values(args, "from-claude"), &settings, error))
        return STATUS_UNUSABLE;
    const char *home = str_or(args_value(args, "fake-home"), NULL);
    json_t *srt = settings_to_srt(&settings, home, &settings.warnings, error);
    EACH (warning, settings.warnings)
        output_warning(*warning);
    return status_of(srt && output_standard(json_pretty(srt), error));
}

static const Option options[] = {
    {"from-claude", "FILE", OPTION_REPEATS}, {"fake-home", "DIR"}, {0}};

const Command convert_command = {.name = "convert", .options = {options}, .run = convert};
