// `wrap`, any command that the user names, and `direct`, no sandbox at all.
#include "target/wrap.h"

#include "base/redact.h"
#include "base/words.h"
#include "target/failure.h"
#include "target/rows.h"
#include "target/runner.h"

// In one pass, so that a folder's name is never read as a placeholder. A word that holds {} is a
// script for a shell, so the folders in it are quoted too.
static const char *fill_word(const char *word, const Launch *launch) {
    bool is_script = str_contains(word, "{}");
    const struct {
        const char *name, *value;
    } placeholders[] = {
        {"{}", words_join(launch->command)},
        {"{workdir}", is_script ? words_quote(launch->workdir) : launch->workdir},
        {"{home}", is_script ? words_quote(launch->home) : launch->home},
    };
    Buf filled = {0};
    while (*word) {
        const char *rest = NULL;
        EACH_ROW (placeholder, placeholders)
            if (!rest && (rest = str_after(word, placeholder->name)))
                buf_add(&filled, placeholder->value);
        if (!rest)
            buf_add_char(&filled, *word);
        word = rest ? rest : word + 1;
    }
    return buf_text(&filled);
}

// On Windows a backslash is part of a path.
static bool split_template(const char *template, Strings *words) {
    bool is_windows = str_eq(os_name(), "windows");
    return words_split(is_windows ? str_replace(template, "\\", "\\\\") : template, words);
}

const char *wrap_shown(const char *template) {
    Strings words = {0};
    split_template(template, &words);
    Strings clean = redact_arguments(words);
    bool is_changed = false;
    for (size_t i = 0; i < words.count; i++) {
        clean.items[i] = without_our_secrets(clean.items[i]);
        is_changed |= !str_eq(clean.items[i], words.items[i]);
    }
    return is_changed ? words_join(clean) : template;
}

bool wrap_expand(const char *template, const Launch *launch, Strings *argv, Error *error) {
    Strings words = {0};
    if (!split_template(template, &words))
        return FAIL(error, "target.wrap_open_quote");
    if (!str_contains(strings_join(words, " "), "{}"))
        return FAIL(error, "target.wrap_no_braces");
    EACH (word, words)
        strings_extend(argv,
                       str_eq(*word, "{}") ? launch->command : STRINGS(fill_word(*word, launch)));
    return true;
}

static bool launch_wrap(const Launch *launch, LaunchResult *launched, Error *error) {
    Runner runner = {.warning_signs = FIREJAIL_DECLINES};
    if (!wrap_expand(launch->options.wrap, launch, &runner.argv, error))
        return false;
    launched->command = wrap_shown(launch->options.wrap);
    // "./my-sandbox {}" means the user's folder, though the runner starts in the work folder.
    const char **program = runner.argv.items;
    if (program && *program != launch->command.items[0])
        *program = str_or(os_find_program(*program), *program);
    return runner_run(&wrap_target, launch, &runner, launched, error);
}

static bool launch_direct(const Launch *launch, LaunchResult *launched, Error *error) {
    return runner_run_command(&direct_target, launch, (Strings){0}, launched, error);
}

const Target wrap_target = {
    .name = "wrap",
    .kind = TARGET_WRAP,
    .takes = TAKES_SETTINGS,
    .launch = launch_wrap,
};

const Target direct_target = {
    .name = "direct",
    .kind = TARGET_DIRECT,
    .takes = TAKES_SETTINGS,
    .launch = launch_direct,
};
