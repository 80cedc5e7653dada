#include "target/target.h"

#include "base/suggest.h"

const Target *target_find(const char *name, Error *error) {
    Targets targets = all_targets();
    Strings names = {0};
    EACH (target, targets) {
        if (str_eq((*target)->name, name))
            return *target;
        LIST_ADD(names, (*target)->name);
    }
    LIST_ADD(names, "replay");
    FAIL(error, "target.unknown", "name", name, "cure", suggest_cure(name, names));
    return NULL;
}

bool target_runs_here(const Target *target) {
    return !target->systems || strings_contain(str_fields(target->systems, " "), os_name());
}

static bool has_needed_rights(const Target *target) {
    OsIdentity identity = {0};
    return target->need != NEEDS_ROOT || (os_identity(&identity) == 0 && identity.is_root);
}

bool target_is_installed(const Target *target) {
    return target_runs_here(target) && has_needed_rights(target) &&
           (!target->program || os_find_program(target->program));
}

const char *target_source(const Target *target) {
    return target->package ? str_format("npm install -g %s", target->package) : target->source;
}

// An option that did nothing would let the user believe that it was measured.
static bool takes_given_options(const Target *target, const TargetOptions *options, Error *error) {
    const struct {
        const char *name;
        const void *given;
        bool is_taken;
    } rows[] = {
        {"wrap", options->wrap, target->kind == TARGET_WRAP},
        {"image", options->image, target->takes & TAKES_IMAGE},
        {"profile", options->profile, target->takes & TAKES_PROFILE},
        {"settings", options->settings,
         target->takes & TAKES_SETTINGS || options->reads_own_settings},
        {"sandbox", options->sandbox, target->modes != NULL},
        {"bin", options->bin, target->program != NULL},
    };
    EACH_ROW (row, rows)
        if (row->given && !row->is_taken)
            return FAIL(error,
                        row->given == options->settings && target->find_settings
                            ? "target.only_own_settings"
                            : "target.no_such_option",
                        "target", target->name, "option", row->name);
    return true;
}

static bool has_mode(const Target *target, const char *mode, Error *error) {
    Strings modes = str_fields(str_or(target->modes, ""), "|");
    return !mode || strings_contain(modes, mode) ||
           FAIL(error, "target.bad_mode", "target", target->name, "mode", mode, "cure",
                suggest_cure(mode, modes));
}

bool target_takes_options(const Target *target, const TargetOptions *options, Error *error) {
    return takes_given_options(target, options, error) && has_mode(target, options->sandbox, error);
}

static bool find_program(const Target *target, const char *bin, const char **program,
                         Error *error) {
    *program = target->program ? os_find_program(bin ? bin : target->program) : NULL;
    if (*program || !target->program)
        return true;
    if (bin)
        return FAIL(error, "target.bad_bin", "path", bin, "program", target->program);
    return FAIL(error, "target.not_installed", "program", target->program, "source",
                target_source(target));
}

bool target_prepare(const Target *target, const TargetOptions *options, const char **program,
                    Error *error) {
    // A named copy is the user's word that it runs here, and an engine may have a Linux machine.
    if (!options->bin && !target->is_linux_guest && !target_runs_here(target))
        return FAIL(error, "target.other_system", "target", target->name, "systems",
                    str_replace(target->systems, " ", ", "), "system", os_name());
    if (!options->bin && !has_needed_rights(target))
        return FAIL(error, "target.needs_root", "target", target->name);
    if (target->kind == TARGET_WRAP && !options->wrap)
        return FAIL(error, "target.wrap_missing");
    return target_takes_options(target, options, error) &&
           find_program(target, options->bin, program, error);
}
