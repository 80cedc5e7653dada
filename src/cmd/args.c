#include <stdlib.h>

#include "base/redact.h"
#include "base/suggest.h"
#include "cmd/command.h"
#include "io/output.h"
#include "os/os.h"

enum { LONGEST_SECONDS = 24 * 60 * 60 };

static const Option options_of_all[] = {{"lang", "en|ko", 0}, {"help", NULL, 0}, {0}};

static void add_options(Options *options, const Option *table) {
    for (; table && table->name; table++)
        LIST_ADD(*options, table);
}

Options command_options(const Command *command) {
    Options options = {0};
    EACH_ROW (table, command->options)
        add_options(&options, *table);
    add_options(&options, options_of_all);
    return options;
}

Strings option_choices(const Option *option) {
    return str_contains(option->value, "|") ? str_split(option->value, '|') : (Strings){0};
}

static const Option *find_option(const Command *command, const char *spelling, Error *error) {
    Options options = command_options(command);
    Strings spellings = {0};
    EACH (option, options) {
        LIST_ADD(spellings, str_format("--%s", (*option)->name));
        if (str_eq(*LIST_LAST(spellings), str_eq(spelling, "-h") ? "--help" : spelling))
            return *option;
    }
    FAIL(error, "args.unknown_option", "option", spelling, "command", command->name, "cure",
         suggest_cure_or(spelling, spellings, MSG("args.see_help", "command", command->name)));
    return NULL;
}

static bool takes_path(const Option *option) {
    return strings_contain(STRINGS("FILE", "DIR", "PATH"), option->value);
}

static bool check_value(const Option *option, const char *value, Error *error) {
    if (!option->value)
        return !value || FAIL(error, "args.takes_no_value", "option", option->name);
    if (!value)
        return option->flags & OPTION_VALUE_OPTIONAL ||
               FAIL(error, "args.needs_value", "option", option->name, "value", option->value);
    if (!*value && takes_path(option))
        return FAIL(error, "args.needs_value", "option", option->name, "value", option->value);
    Strings choices = option_choices(option);
    return choices.count == 0 || strings_contain(choices, value) ||
           FAIL(error, "args.bad_choice", "option", option->name, "value", value, "cure",
                suggest_cure(value, choices));
}

// Scripts rely on the last one counting, but a pass must not seem to cover the others.
static void warn_of_replaced(const Args *args, const Option *option) {
    if (!(option->flags & OPTION_REPEATS) && args_values(args, option->name).count == 2 &&
        str_is_one_of(option->name, "policy config roster target wrap settings replay"))
        output_warning(MSG("args.last_counts", "option", option->name));
}

// Steps *at past the option's value if that is the next word.
static bool parse_option(Strings words, size_t *at, Args *args, Error *error) {
    const char *word = words.items[*at];
    const char *value = str_after(strchr(word, '='), "=");
    const Option *option = find_option(args->command, str_copy_n(word, strcspn(word, "=")), error);
    if (!option)
        return false;
    bool takes_next = option->value && !value && !(option->flags & OPTION_VALUE_OPTIONAL);
    if (takes_next && *at + 1 < words.count && !str_starts(words.items[*at + 1], "--"))
        value = words.items[++*at];
    LIST_ADD(args->given,
             (Given){option->name, value && takes_path(option) ? os_given_path(value) : value});
    warn_of_replaced(args, option);
    return check_value(option, value, error);
}

static bool check_operands(const Args *args, Error *error) {
    const Command *command = args->command;
    if (args->operands.count > command->most_operands)
        return FAIL(error, "args.extra_operand", "word",
                    redact_text(args->operands.items[command->most_operands]), "usage",
                    command_usage(command));
    return args->operands.count >= command->least_operands ||
           FAIL(error, "args.missing_operand", "usage", command_usage(command));
}

bool args_parse(const Command *command, Strings words, Args *args, Error *error) {
    *args = (Args){.command = command};
    bool options_ended = false;
    for (size_t at = 0; at < words.count; at++) {
        const char *word = words.items[at];
        if (options_ended || word[0] != '-' || !word[1])
            LIST_ADD(args->operands, os_given_path(word));
        else if (str_eq(word, "--"))
            options_ended = true;
        else if (!parse_option(words, &at, args, error))
            return false;
    }
    return args_has(args, "help") || check_operands(args, error);
}

bool args_has(const Args *args, const char *name) {
    EACH (given, args->given)
        if (str_eq(given->name, name))
            return true;
    return false;
}

Strings args_values(const Args *args, const char *name) {
    Strings values = {0};
    EACH (given, args->given)
        if (str_eq(given->name, name))
            STRINGS_ADD(&values, given->value);
    return values;
}

const char *args_value(const Args *args, const char *name) {
    Strings values = args_values(args, name);
    return values.count ? *LIST_LAST(values) : NULL;
}

Strings args_list(const Args *args, const char *name) {
    return str_fields(strings_join(args_values(args, name), ","), ",");
}

bool args_seconds(const Args *args, const char *name, int *milliseconds, Error *error) {
    const char *value = args_value(args, name);
    if (!value)
        return true;
    char *end;
    double seconds = strtod(value, &end);
    if (*end || !(seconds >= 0.001 && seconds <= LONGEST_SECONDS))
        return FAIL(error, "args.bad_seconds", "option", name, "value", value);
    *milliseconds = (int)(seconds * 1000 + 0.5);
    return true;
}
