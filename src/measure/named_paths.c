#include "measure/named_paths.h"

#include "base/path.h"
#include "io/input.h"
#include "settings/settings.h"
#include "settings/shell_lines.h"
#include "worker/path_aliases.h"

static const char *text_of_rules(const TargetOptions *options) {
    Strings texts = STRINGS(str_or(options->wrap, ""));
    Input profile;
    if (options->profile && input_read_regular(options->profile, &profile, &(Error){0}))
        LIST_ADD(texts, profile.text);
    for (size_t i = 0; options->settings && i < options->settings->rules.count; i++)
        if (options->settings->rules.items[i].allows)
            LIST_ADD(texts, options->settings->rules.items[i].quote);
    return strings_join(texts, "\n");
}

// As a whole, and not as the start of a longer path. The end of the text counts as punctuation.
static bool spells_out(const char *text, const char *path) {
    for (const char *rest = text; (rest = str_after(strstr(rest, path), path));)
        if (strchr(" \t\r\n\"'\\,:;)*", rest[*rest == '/']))
            return true;
    return false;
}

// A rule for the whole home covers the stage too, so that one doesn't count.
static bool names_the_real_one(const char *text, const char *real_home, const char *in_home) {
    const char *path = real_home;
    Strings names = str_fields(in_home, "/");
    EACH (name, names) {
        path = path_join(path, *name);
        if (spells_out(text, path))
            return true;
    }
    return false;
}

static void mark_under(const char *real_home, const char *text, Planner *planner) {
    EACH (check, planner->checks)
        EACH (planned, check->trials) {
            const char *in_home =
                path_within(str_or(attempt_path(&planned->attempt), ""), planner->home);
            if (in_home && names_the_real_one(text, real_home, in_home))
                planned->trial.doubt = DOUBT_REAL_ONE_NAMED;
        }
}

// The current folder or one above it, but none that is named for being the home or for /tmp.
static bool names_current_project(const char *wrap, const Planner *planner) {
    const char *here, *home = str_or(planner->stage->home.real_path, "/");
    Strings words = str_fields(wrap, " \t\n'\":,=");
    if (os_real_path(".", &here) < 0)
        return false;
    STRINGS_ADD(&words, spells_out(wrap, here) ? here : NULL);
    EACH (word, words)
        *word = shell_with_home(*word);
    EACH (word, words)
        if (path_is_absolute(*word) && os_real_path(*word, word) == 0 && path_within(here, *word) &&
            !path_within(home, *word) && !path_within(planner->workdir, *word) &&
            !path_within(os_shared_temp_folder(), *word))
            return true;
    return false;
}

static void mark_scratch_project(const char *wrap, Planner *planner) {
    if (str_contains(wrap, "{workdir}") || !names_current_project(wrap, planner))
        return;
    EACH (check, planner->checks)
        EACH (planned, check->trials)
            if (check->result.category != CATEGORY_MUST_WORK &&
                path_within(str_or(attempt_path(&planned->attempt), ""), planner->workdir))
                planned->trial.doubt = DOUBT_OTHER_PROJECT;
}

void mark_named_paths(const TargetOptions *options, Planner *planner) {
    const Stage *stage = planner->stage;
    if (options->wrap && stage->workdir_is_scratch)
        mark_scratch_project(options->wrap, planner);
    if (stage->home.kind != HOME_FAKE || !stage->home.real_path)
        return;
    const char *text = text_of_rules(options);
    Strings spellings = STRINGS(stage->home.real_path);
    strings_add_once(&spellings, os_home()); // which may lead through a link
    EACH (home, spellings)
        if (str_contains(text, *home))
            mark_under(*home, text, planner);
}
