#include "report/cure_text.h"

#include "model/cure_subjects.h"

enum { MOST_NAMES = 12 };

static Strings first_names(Strings names) {
    return strings_of(names.items, names.count < MOST_NAMES ? names.count : MOST_NAMES);
}

const char *names_text(Strings names) {
    return str_format("%s%s", strings_join(first_names(names), ", "),
                      names.count > MOST_NAMES ? ", ..." : "");
}

const char *cost_text(Language language, const char *cost) {
    return cost ? MSG_IN(language, str_format("cure.cost.%s", cost)) : NULL;
}

static const char *advice_text(Language language, const CureStep *step) {
    return MSG_IN(language, str_format("cure.advice.%s", step->key));
}

// A file's name can hold anything, and these words get pasted into a shell.
static const char *shell_word(const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./=,";
    const char *start = str_starts(word, "$PWD") ? "$PWD" : str_starts(word, "~/") ? "~/" : "";
    const char *rest = word + strlen(start);
    if (str_eq(word, "~") || !rest[strspn(rest, plain)])
        return word;
    return str_format("%s'%s'", start, str_replace(rest, "'", "'\\''"));
}

static const char *options_text(const CureEdit *edit) {
    Strings words = cure_options(&(CureEdit){edit->step, NULL, first_names(edit->names)});
    EACH (word, words)
        *word = shell_word(*word);
    STRINGS_ADD(&words, edit->names.count > MOST_NAMES ? "..." : NULL);
    return strings_join(words, " ");
}

static const char *key_text(const CureStep *step) {
    Strings parts = str_split(str_or(step->key, ""), '.');
    EACH (part, parts)
        if (str_starts(*part, ":"))
            *part = str_format("\"%s\"", *part);
    return strings_join(parts, ".");
}

// `form` is "step" for a sentence of its own, and "need" for an item in a list.
static const char *edit_text(Language language, const char *form, const CureEdit *edit) {
    const CureStep *step = edit->step;
    if (step->action == CURE_ADVICE)
        return advice_text(language, step);
    const char *key = str_format("cure.%s.%s%s", form, cure_action_name(step->action),
                                 step->action == CURE_ADD && step->value ? "_objects" : "");
    const char *names = step->action == CURE_OPTIONS ? options_text(edit)
                        : str_eq(step->names, ".")   ? "\".\""
                                                     : names_text(cure_written_names(edit));
    return MSG_IN(language, key, "key", key_text(step), "value", str_or(step->value, ""), "names",
                  names);
}

static const char *in_scope(Language language, CureDialect dialect, CureScope scope,
                            const char *text) {
    const char *key =
        str_format("cure.in.%s.%s", cure_dialect_name(dialect), cure_scope_name(scope));
    return MSG_IN(language, key, "text", text);
}

const char *cure_text(Language language, const CheckInfo *check, CureDialect dialect,
                      Strings subjects, bool is_sandbox_on) {
    const Cure *cure = check->cures[dialect];
    if (!cure)
        return NULL;
    CureEdits steps = cure_edits(cure->steps, subjects), needs = cure_edits(cure->needs, subjects);
    Strings sentences = {0}, needed = {0};
    EACH (edit, steps) {
        const char *text = edit_text(language, "step", edit);
        CureScope scope = edit->step->scope;
        bool is_last_there = edit == LIST_LAST(steps) || edit[1].step->scope != scope;
        bool names_file = scope != CURE_ANYWHERE && is_last_there;
        LIST_ADD(sentences, names_file ? in_scope(language, dialect, scope, text) : text);
    }
    EACH (edit, needs)
        if (!is_sandbox_on || !edit->step->turns_sandbox_on)
            LIST_ADD(needed, edit_text(language, "need", edit));
    if (needed.count)
        LIST_ADD(sentences, MSG_IN(language, "cure.needs", "list", strings_join(needed, ", ")));
    STRINGS_ADD(&sentences, cost_text(language, cure->cost),
                cost_text(language, cost_for(check, subjects)));
    return strings_join(sentences, " ");
}

static json_t *edit_to_json(const CureEdit *edit) {
    const CureStep *step = edit->step;
    json_t *json = json_object();
    json_put_text(json, "action", cure_action_name(step->action));
    json_put_text(json, "scope", cure_scope_name(step->scope));
    if (step->action == CURE_ADVICE)
        json_put_text(json, "text", advice_text(LANGUAGE_EN, step));
    else if (step->action == CURE_OPTIONS)
        json_put(json, "options", json_texts(cure_options(edit)));
    else if (step->key)
        json_put(json, "key", json_texts(str_split(step->key, '.')));
    if (step->names && step->action != CURE_OPTIONS)
        json_put(json, "names", json_texts(cure_written_names(edit)));
    json_put(json, "value", edit->value);
    return json;
}

static json_t *steps_to_json(const CureStep *steps, Strings subjects) {
    CureEdits edits = cure_edits(steps, subjects);
    json_t *list = json_array();
    EACH (edit, edits)
        json_array_append_new(list, edit_to_json(edit));
    return list;
}

json_t *cure_to_json(const CheckInfo *check, CureDialect dialect, Strings subjects) {
    const Cure *cure = check->cures[dialect];
    if (!cure)
        return NULL;
    Strings costs =
        STRINGS(cost_text(LANGUAGE_EN, cure->cost), cost_text(LANGUAGE_EN, check->cost));
    json_t *json = json_object();
    json_put(json, "needs", steps_to_json(cure->needs, subjects));
    json_put(json, "steps", steps_to_json(cure->steps, subjects));
    json_put(json, "costs", json_texts(costs));
    return json;
}
