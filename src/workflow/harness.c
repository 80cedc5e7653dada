#include "workflow/harness.h"

#include "base/suggest.h"
#include "store/archive.h"

static const char sandbox_on[] = "-sandbox";

static bool is_in_matrix(const Target *target) {
    return target->kind != TARGET_WRAP && target->kind != TARGET_MANUAL;
}

static Strings modes_of(const Target *target) { return str_fields(str_or(target->modes, ""), "|"); }

// `codex-sandbox` is taken: it is the agent, with its sandbox on.
const char *harness_name(const Target *target, const char *mode) {
    if (!mode && str_ends(target->name, sandbox_on))
        return str_replace(target->name, sandbox_on, "-runtime");
    if (!mode || str_eq(mode, "off"))
        return target->name;
    return str_eq(mode, "on") ? str_format("%s%s", target->name, sandbox_on)
                              : str_format("%s-%s", target->name, mode);
}

// Some file systems ignore case.
static bool is_chosen(const Harnesses *chosen, const char *name) {
    EACH (harness, *chosen)
        if (str_eq_fold(harness->name, name))
            return true;
    return false;
}

static void add_harness(Harnesses *chosen, const Target *target, const char *mode) {
    Harness harness = {harness_name(target, mode), target, {.sandbox = mode}};
    if (!is_chosen(chosen, harness.name))
        LIST_ADD(*chosen, harness);
}

static void add_usual_modes(Harnesses *chosen, const Target *target) {
    Strings modes = modes_of(target);
    add_harness(chosen, target, strings_contain(modes, "off") ? "off" : NULL);
    if (strings_contain(modes, "on"))
        add_harness(chosen, target, "on");
}

static const Target *matrix_target(const char *name, Error *error) {
    Targets targets = all_targets();
    Strings names = {0};
    EACH (target, targets) {
        if (!is_in_matrix(*target))
            continue;
        if (str_eq((*target)->name, name))
            return *target;
        LIST_ADD(names, (*target)->name);
    }
    FAIL(error, "matrix.unknown_target", "name", name, "cure", suggest_cure(name, names));
    return NULL;
}

static bool add_wanted(Harnesses *chosen, const char *wanted, Error *error) {
    size_t length = strcspn(wanted, ":");
    const Target *target = matrix_target(str_copy_n(wanted, length), error);
    const char *mode = str_after(wanted + length, ":");
    if (!target)
        return false;
    if (mode && !target->modes)
        return FAIL(error, "matrix.no_modes", "target", target->name, "mode", mode);
    if (mode && !strings_contain(modes_of(target), mode))
        return FAIL(error, "matrix.bad_mode", "target", target->name, "mode", mode, "cure",
                    suggest_cure(mode, modes_of(target)));
    if (mode)
        add_harness(chosen, target, mode);
    else
        add_usual_modes(chosen, target);
    return true;
}

static bool add_wrap(Harnesses *chosen, const char *name, const char *template, Error *error) {
    if (!archive_is_name(name))
        return FAIL(error, "matrix.bad_name", "option", "wrap", "name", name);
    if (is_chosen(chosen, name))
        return FAIL(error, "matrix.name_taken", "name", name);
    LIST_ADD(*chosen, (Harness){name, target_find("wrap", error), {.wrap = template}});
    return true;
}

static void set_option(Harness *harness, const char *option, const char *value) {
    const struct {
        const char *name, **value;
    } options[] = {{"bin", &harness->options.bin},
                   {"profile", &harness->options.profile},
                   {"image", &harness->options.image}};
    EACH_ROW (known, options)
        if (str_eq(known->name, option))
            *known->value = value;
    if (str_eq(option, "settings"))
        LIST_ADD(harness->settings_files, value);
}

// An option that reached no row would let the user believe that it was measured.
static bool hand_on(Harnesses *chosen, const char *option, const char *name, const char *value,
                    Error *error) {
    Strings names = {0};
    EACH (harness, *chosen) {
        bool is_wrap = harness->target->kind == TARGET_WRAP;
        strings_add_once(&names, is_wrap ? harness->name : harness->target->name);
        if (str_eq(is_wrap ? harness->name : harness->target->name, name))
            set_option(harness, option, value);
    }
    return strings_contain(names, name) || FAIL(error, "matrix.not_measured", "option", option,
                                                "name", name, "cure", suggest_cure(name, names));
}

static bool assign(Harnesses *chosen, Assignment assignment, Error *error) {
    size_t length = strcspn(assignment.text, "=");
    const char *name = str_copy_n(assignment.text, length);
    const char *value = str_after(assignment.text + length, "=");
    if (str_empty(value))
        return FAIL(error, "matrix.needs_name", "option", assignment.option, "value",
                    assignment.text);
    return str_eq(assignment.option, "wrap")
               ? add_wrap(chosen, name, value, error)
               : hand_on(chosen, assignment.option, name, value, error);
}

static bool has_named_copy(const Target *target, Assignments assignments) {
    EACH (given, assignments)
        if (str_eq(given->option, "bin") && str_starts(str_after(given->text, target->name), "="))
            return true;
    return false;
}

bool harnesses_choose(Strings wanted, Assignments assignments, Harnesses *chosen, Error *error) {
    Targets targets = all_targets();
    add_wanted(chosen, BASELINE_HARNESS, error);
    EACH (name, wanted)
        if (!add_wanted(chosen, *name, error))
            return false;
    EACH (target, targets)
        if (!wanted.count && is_in_matrix(*target) &&
            (target_is_installed(*target) || has_named_copy(*target, assignments)))
            add_usual_modes(chosen, *target);
    EACH (assignment, assignments)
        if (!assign(chosen, *assignment, error))
            return false;
    return true;
}
