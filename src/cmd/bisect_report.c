#include "cmd/bisect_report.h"

#include "base/words.h"
#include "model/catalogue.h"
#include "settings/excerpt.h"
#include "settings/settings.h"

// The others only say where things are kept, and how the report looks.
static const char shaping_options[] =
    "sandbox only skip every home workdir outside-dir docker-socket routes run-commands "
    "egress-target dns-name cloud-metadata timeout total-timeout";
static const char impersonal_options[] = "home routes timeout total-timeout";

static const char *command_to_repeat(const Args *args, const BisectReport *report) {
    const Bisection *bisection = report->bisection;
    Strings words =
        STRINGS("sandgauge", "bisect", "--target", report->target, "--from",
                bisection->samples.items->version, "--to", LIST_LAST(bisection->samples)->version,
                report->settings_file ? "--settings" : NULL, report->settings_file);
    EACH (given, args->given) {
        if (!str_is_one_of(given->name, shaping_options))
            continue;
        const char *value = given->value && !str_is_one_of(given->name, impersonal_options)
                                ? anonymous_value(report->anonymizer, given->value)
                                : given->value;
        if (value && str_eq(given->name, "cloud-metadata"))
            LIST_ADD(words, str_format("--%s=%s", given->name, value));
        else
            STRINGS_ADD(&words, str_format("--%s", given->name), value);
    }
    return words_join(words);
}

// What --only and --skip take, with the part of each that a glob may stand beside.
static Strings selection_words(void) {
    Strings words = {0}, ids = catalogue_ids();
    for (Category category = 0; category < CATEGORY_COUNT; category++)
        STRINGS_ADD(&words, category_name(category));
    EACH (id, ids) {
        LIST_ADD(words, str_format("tool.%s", *id));
        for (const char *at = *id; (at = strpbrk(at, "._")); at++)
            LIST_ADD(words, str_copy_n(*id, (size_t)(at - *id) + 1));
    }
    return words;
}

// The kind of a rule, such as rule.deny_read, is ours. Its pattern is the user's.
static Strings kinds_measured(const Bisection *bisection) {
    Strings kinds = {0};
    EACH (sample, bisection->samples)
        if (sample->snapshot)
            EACH (check, sample->snapshot->checks)
                strings_add_once(&kinds, str_copy_n(check->id, strcspn(check->id, ":")));
    return kinds;
}

BisectReport bisect_report(const Args *args, const Request *request, const Bisection *bisection) {
    const Settings *settings = request->target_options.settings;
    const char *project = NULL;
    os_real_path(str_or(request->stage.workdir, "."), &project);
    Strings words = settings_key_names();
    strings_extend(&words, selection_words());
    strings_extend(&words, kinds_measured(bisection));
    strings_extend(&words, str_fields(str_or(request->target->modes, ""), "|"));
    BisectReport report = {bisection, request->target->name, request->target->package,
                           anonymizer_make(os_home(), project, words)};
    json_t *excerpt =
        settings ? anonymous_json(report.anonymizer, settings_excerpt(settings)) : NULL;
    bool is_toml = settings && settings->dialect == DIALECT_CODEX;
    if (json_object_size(excerpt))
        report.settings = is_toml ? codex_toml(excerpt) : json_pretty(excerpt);
    if (args_has(args, "settings"))
        report.settings_file = is_toml ? "config.toml" : "settings.json";
    if (report.settings_file && !report.settings)
        report.settings = is_toml ? "#" : "{}";
    report.command = command_to_repeat(args, &report);
    return report;
}
