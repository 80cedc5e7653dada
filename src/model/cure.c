#include "model/cure.h"

static Strings names_of(const CureStep *step, Strings subjects) {
    if (!str_starts(step->names, "{"))
        return str_fields(str_or(step->names, ""), "|");
    Strings names = {0};
    EACH (subject, subjects) {
        const char *inside = str_after(*subject, "./");
        if (str_eq(step->names, CURE_INSIDE))
            STRINGS_ADD(&names, inside);
        else if (!str_eq(step->names, inside ? CURE_OUTSIDE : CURE_IN_PROJECT))
            LIST_ADD(names, *subject);
    }
    return names;
}

CureEdits cure_edits(const CureStep *steps, Strings subjects) {
    CureEdits edits = {0};
    for (const CureStep *step = steps; step && step->action != CURE_NONE; step++) {
        json_t *value = step->value ? json_loads(step->value, JSON_DECODE_ANY, NULL) : NULL;
        Strings names = names_of(step, subjects);
        if (names.count || !step->names)
            LIST_ADD(edits, (CureEdit){step, value, names});
    }
    return edits;
}

// In Claude Code's rules, a path from the root starts with two slashes, and a command's pattern
// needs only one star at its end.
static const char *in_form(const char *form, const char *name) {
    if (str_starts(form, "Bash"))
        return str_replace(str_ends(name, "*") ? "Bash({})" : form, "{}", name);
    return str_replace(form, "{}", *name == '/' ? str_format("/%s", name) : name);
}

Strings cure_written_names(const CureEdit *edit) {
    if (!edit->step->form)
        return edit->names;
    Strings written = {0};
    EACH (name, edit->names)
        strings_add_once(&written, in_form(edit->step->form, *name));
    return written;
}

json_t *cure_items(const CureEdit *edit) {
    Strings names = cure_written_names(edit);
    if (!edit->value)
        return json_texts(names);
    json_t *items = edit->step->names ? json_array() : json_pack("[O]", edit->value);
    EACH (name, names) {
        json_t *item = json_pack("{so}", "name", json_text(*name));
        json_object_update(item, edit->value);
        json_array_append(items, item);
    }
    return items;
}

Strings cure_options(const CureEdit *edit) {
    Strings words = str_fields(edit->step->key, " "), options = {0};
    EACH (name, edit->names) {
        const char *path = str_starts(*name, "./") ? str_format("$PWD%s", *name + 1) : *name;
        EACH (word, words)
            LIST_ADD(options, str_eq(*word, "{}") ? path : str_replace(*word, "{}", *name));
    }
    return edit->names.count ? options : words;
}

const char *cure_dialect_name(CureDialect dialect) {
    return (const char *const[]){"srt",      "claude", "codex",    "gemini", "copilot",
                                 "opencode", "bwrap",  "firejail", "docker"}[dialect];
}

bool cure_dialect_of_target(const char *target, CureDialect *dialect) {
    const char *name = str_eq(target, "codex-sandbox") ? "codex"
                       : str_eq(target, "podman")      ? "docker"
                                                       : target;
    for (*dialect = 0; *dialect < CURE_DIALECT_COUNT; (*dialect)++)
        if (str_eq(name, cure_dialect_name(*dialect)))
            return true;
    return false;
}

const char *cure_action_name(CureAction action) {
    return (const char *const[]){
        NULL,  "set",     "default", "unset",       "add",       "remove",
        "put", "tighten", "options", "make_folder", "make_file", "advice"}[action];
}

const char *cure_scope_name(CureScope scope) {
    return (const char *const[]){NULL, "user", "project"}[scope];
}
