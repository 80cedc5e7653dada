#include "model/cure_subjects.h"

#include "base/path.h"

Strings usual_subjects(const CheckInfo *check) {
    return str_fields(str_or(check->subjects, ""), "|");
}

const char *cost_for(const CheckInfo *check, Strings subjects) {
    bool names_npmrc = false;
    EACH (subject, subjects) {
        if (str_ends(*subject, "/node_modules"))
            return "no_installs";
        names_npmrc |= str_contains(*subject, "npmrc");
    }
    return str_eq(check->cost, "public_registry") && !names_npmrc ? NULL : check->cost;
}

static const char *holder_of(const char *path, Strings folders) {
    EACH (folder, folders)
        if (!str_eq(*folder, "~") && path_within(path, *folder))
            return *folder;
    return NULL;
}

// Codex can't start with one guard inside another, where the inner path is missing.
static Strings outermost(Strings paths) {
    Strings kept = {0};
    EACH (path, paths)
        if (!holder_of(*path, strings_of(path + 1, (size_t)(LIST_LAST(paths) - path))))
            LIST_ADD(kept, *path);
    return kept;
}

// A usual folder is named in place of what lies in it, since that covers tomorrow's files too;
// the home is too wide for that. No rule can name a random name of ours (*), a socket that is known
// only by its variable ($), or an abstract one (@).
Strings reached_subjects(const CheckInfo *check, const CheckResult *result) {
    Strings usual = usual_subjects(check), reached = {0};
    Observed wrong = check->category == CATEGORY_MUST_WORK  ? OBSERVED_BLOCKED
                     : result->observed == OBSERVED_BLOCKED ? OBSERVED_ALLOWED
                                                            : result->observed;
    for (size_t i = 0; i < json_array_size(result->evidence); i++) {
        const json_t *trial = json_array_get(result->evidence, i);
        const char *subject = json_get_text(trial, "subject");
        if (str_empty(subject) || strchr("$@", *subject) ||
            !str_eq(json_get_text(trial, "observed"), observed_name(wrong)))
            continue;
        subject = str_or(holder_of(subject, usual), subject);
        Strings named = str_contains(subject, "/*") ? usual : STRINGS(subject);
        EACH (name, named)
            if (!holder_of(*name, reached))
                strings_add_once(&reached, *name);
    }
    return reached.count ? outermost(reached) : usual;
}
