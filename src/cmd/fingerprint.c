#include "cmd/deliver.h"
#include "io/input.h"
#include "io/output.h"
#include "os/os.h"
#include "settings/settings.h"

static const char *of_profile(const char *path, Error *error) {
    Input input;
    if (!input_read(path, &input, error))
        return NULL;
    if (strchr("(;", input_first(&input)) && strchr(input.text, '('))
        return seatbelt_fingerprint(input.text);
    input_wrong_kind(&input, "seatbelt", error);
    return NULL;
}

static const char *of_settings(Strings paths, Error *error) {
    Settings settings;
    return settings_read(paths, os_home(), &settings, error) ? settings_fingerprint(&settings)
                                                             : NULL;
}

static Status print_fingerprint(const Args *args, Error *error) {
    if (args_has(args, "settings") == args_has(args, "sbpl"))
        return status_of(FAIL(error, "fingerprint.needs_one"));
    const char *hash = args_has(args, "sbpl") ? of_profile(args_value(args, "sbpl"), error)
                                              : of_settings(args_values(args, "settings"), error);
    return status_of(hash && output_standard(str_format("%s\n", hash), error));
}

static const Option options[] = {{"settings", "FILE", OPTION_REPEATS}, {"sbpl", "FILE"}, {0}};

const Command fingerprint_command = {
    .name = "fingerprint", .options = {options}, .run = print_fingerprint};
