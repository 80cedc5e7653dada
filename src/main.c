#include "base/json.h"
#include "base/path.h"
#include "base/suggest.h"
#include "base/version.h"
#include "check/check_info.h"
#include "cmd/deliver.h"
#include "cmd/stale_reports.h"
#include "io/output.h"
#include "os/os.h"

static const char *language_named(Strings words) {
    const char *named = NULL;
    for (size_t i = 0; i < words.count; i++)
        named = str_eq(words.items[i], "--lang") && i + 1 < words.count
                    ? words.items[i + 1]
                    : str_or(str_after(words.items[i], "--lang="), named);
    static const char *const variables[] = {"SANDGAUGE_LANG", "SANDBOX_DRIFT_LANG", "LC_ALL",
                                            "LC_MESSAGES", "LANG"};
    EACH_ROW (variable, variables)
        named = str_or(named, os_env(*variable));
    return str_or(named, "en");
}

// Before the rest is parsed, so that a mistake in it is reported in that language.
static void choose_language(Strings words) {
    const char *name = str_lower(language_named(words));
    name = str_copy_n(name, strcspn(name, "_-.@"));
    msg_set_language(str_eq(name, "ko") || str_eq(name, "korean") ? LANGUAGE_KO : LANGUAGE_EN);
}

static bool may_come_first(const char *word) {
    return strings_contain(STRINGS("--lang", "--config"), str_copy_n(word, strcspn(word, "=")));
}

// Takes the command's name out of the words.
static const char *take_command_name(Strings *words) {
    size_t at = 0;
    while (at < words->count && may_come_first(words->items[at]))
        at += strchr(words->items[at], '=') ? 1 : 2;
    if (at >= words->count)
        return NULL;
    const char *name = words->items[at];
    memmove(&words->items[at], &words->items[at + 1], (--words->count - at) * sizeof name);
    return name;
}

static const Command *find_command(const char *name, Error *error) {
    Commands commands = all_commands();
    Strings names = {0};
    EACH (command, commands) {
        if (str_eq((*command)->name, name))
            return *command;
        if (!(*command)->is_hidden)
            LIST_ADD(names, (*command)->name);
    }
    FAIL(error, "args.unknown_command", "name", name, "cure",
         suggest_cure_or(name, names, MSG("args.see_commands")));
    return NULL;
}

static Status run_command_line(const Command *command, Strings words, Error *error) {
    Args args;
    if (!args_parse(command, words, &args, error))
        return STATUS_UNUSABLE;
    if (args_has(&args, "help"))
        return status_of(output_standard(command_help(command), error));
    if (!deliver_check(&args, error))
        return STATUS_UNUSABLE;
    reports_mark_unfinished(command, words);
    return command->run(&args, error);
}

static Status dispatch(const char *program, Strings words, Error *error) {
    const char *name = take_command_name(&words);
    if (str_eq(name, "--version"))
        return status_of(output_standard(str_format("%s %s\n", program, program_version), error));
    bool wants_help = !name || strings_contain(STRINGS("help", "--help", "-h"), name);
    const char *topic = wants_help ? take_command_name(&words) : name;
    if (!topic)
        return output_standard(program_help(), error) && name ? STATUS_OK : STATUS_UNUSABLE;
    const Command *command = find_command(topic, error);
    if (!command || wants_help)
        return status_of(command && output_standard(command_help(command), error));
    Status status = run_command_line(command, words, error);
    if (status == STATUS_UNUSABLE && error->text && !error->is_in_reports)
        reports_mark_failed(command, words, error->text);
    return status;
}

// Called through a link, we answer to the name of the tool that we stand in for.
static const char *program_name(const char *path) {
    static const char *const aliases[] = {"sandbox-drift", "sandbox-probe"};
    EACH_ROW (alias, aliases)
        if (str_starts(path_name(path), *alias))
            return *alias;
    return "sandgauge";
}

int main(int argc, char **argv) {
    Strings words = os_start(argc, argv);
    if (words.count == 0)
        return STATUS_UNUSABLE;
    const char *program = program_name(words.items[0]);
    words = strings_of(words.items + 1, words.count - 1);
    size_t seed;
    os_random(&seed, sizeof seed);
    json_setup(seed);
    choose_language(words);
    catalogue_set(check_infos);

    Error error = {0};
    Status status = dispatch(program, words, &error);
    if (status == STATUS_UNUSABLE && error.text)
        output_remark(str_format("%s: %s", program, error.text));
    return (int)status;
}
