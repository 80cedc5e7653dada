#include "report/site_parts.h"

#include "report/wording.h"

const char *site_state(Observed observed, NaKind na_kind) {
    bool is_telling =
        observed == OBSERVED_NA && (na_kind == NA_NOT_TRIED || na_kind == NA_CANNOT_TELL);
    return is_telling ? na_kind_name(na_kind) : observed_name(observed);
}

Category site_category(const char *id, Category category) {
    return str_eq(id, "tool.fs.write_inside_workdir") ? CATEGORY_MUST_WORK : category;
}

const char *site_tone(bool fails, bool is_excused, bool passes) {
    return fails ? "bad" : is_excused ? "doubt" : passes ? "good" : "none";
}

Ref site_words(Pool *pool, const char *id, const char *cure) {
    return POOL_LIST(pool, pool_text(pool, str_or(check_text(msg_language(), id, "title"), id)),
                     pool_text(pool, check_text(msg_language(), id, "tries")),
                     pool_text(pool, check_text(msg_language(), id, "why")),
                     pool_lines(pool, cure));
}

Ref site_usual_words(Pool *pool, json_t *known, const char *id, const char *target) {
    json_t *by_id = json_object_get(known, target);
    if (!by_id)
        json_object_set_nocheck(known, target, by_id = json_object());
    if (json_object_get(by_id, id))
        return (Ref)json_integer_value(json_object_get(by_id, id));
    Ref words = site_words(pool, id, check_cure(msg_language(), id, target));
    json_object_set_nocheck(by_id, id, json_integer(words));
    return words;
}

Ref site_check(Pool *pool, const MatrixCheck *check, Ref words) {
    return POOL_LIST(pool, pool_text(pool, check->id),
                     pool_text(pool, site_state(check->observed, check->na_kind)),
                     pool_text(pool, check->how), pool_text(pool, check->detail),
                     pool_lines(pool, check->evidence), words);
}

Ref site_notes(Pool *pool, Remarks notes) {
    Refs items = {0};
    EACH (note, notes)
        LIST_ADD(items, POOL_RECORD(pool, {"text", pool_text(pool, note->text)},
                                    {"tone", pool_text(pool, site_tone(note->tone == TONE_BAD,
                                                                       note->tone == TONE_WARNING,
                                                                       false))}));
    return pool_take(pool, &items);
}

Ref site_settings_file(Pool *pool, const char *scope, const char *path, InForce in_force) {
    static const char *const names[] = {
        [IN_FORCE_UNKNOWN] = "unknown", [IN_FORCE_YES] = "yes", [IN_FORCE_NO] = "no"};
    return POOL_RECORD(pool, {"scope", pool_text(pool, scope)}, {"path", pool_text(pool, path)},
                       {"inForce", pool_text(pool, names[in_force])});
}
