// A fix, for programs.
#include "report/fix.h"
#include "report/fix_words.h"
#include "report/formats.h"

static json_t *files_of(const Fix *fix) {
    json_t *files = json_array();
    EACH (change, fix->changes)
        json_array_append(files, json_pack("{so sb sb}", "path", json_text(change->path), "existed",
                                           change->existed, "folder", change->is_folder));
    return files;
}

static void put_reasons(json_t *json, const Fixes *fixes, const Fix *fix) {
    json_t *causes = json_array(), *failing = json_object(), *dropped = json_array();
    Strings ids = fix_failing(fixes, fix);
    EACH (cause, fix->causes)
        json_array_append(causes, json_text(cause->english));
    EACH (id, ids)
        json_put_text(failing, *id, why_it_stays(LANGUAGE_EN, fix, *id));
    EACH (setback, fix->setbacks)
        json_array_append(dropped, json_pack("{so? so so}", "id", json_text(setback->id), "code",
                                             json_text(setback->reason.code), "reason",
                                             json_text(setback->reason.english)));
    json_put(json, "causes", causes);
    json_put(json, "failing", fix->state == FIX_UNPROVEN ? NULL : failing);
    json_put(json, "dropped", dropped);
}

static json_t *fix_to_json(const Fixes *fixes, const Fix *fix) {
    static const struct {
        const char *key;
        Change change;
    } lists[] = {{"closed", CHANGE_TIGHTENED},
                 {"opened", CHANGE_OPENED},
                 {"mended", CHANGE_MENDED},
                 {"broken", CHANGE_BROKEN}};
    json_t *json = json_object();
    json_put_text(json, "status", run_status_name(fix_status(fixes, fix)));
    json_put_text(json, "error", fix->failure.english);
    if (!fix->before)
        return json;
    json_put_text(json, "state", fix_state_name(fix->state));
    json_put(json, "files", files_of(fix));
    json_put_text(json, "diff", str_or(fix->diff, ""));
    json_put_text(json, "backup", fix->backup);
    EACH_ROW (list, lists)
        json_put(json, list->key, json_texts(fix_changed(fix, list->change)));
    put_reasons(json, fixes, fix);
    json_put(json, "costs", json_texts(fix_costs(LANGUAGE_EN, fix)));
    json_t *offers = json_array();
    EACH (offer, fix->offers)
        json_array_append(offers, json_text(offer->id));
    json_put(json, "offers", offers);
    json_put(json, "untried", json_texts(fix_untried(fix)));
    json_put(json, "before", run_to_json(fix->before));
    json_put(json, "after", fix->after == fix->before ? NULL : run_to_json(fix->after));
    return json;
}

void fix_json(Buf *out, Style style, const void *subject) {
    (void)style;
    const Fixes *fixes = subject;
    json_t *targets = json_object();
    EACH (fix, fixes->targets)
        json_put(targets, fix->name, fix_to_json(fixes, fix));
    buf_add(out, json_pretty(json_pack("{si ss so}", "schema", 1, "status",
                                       run_status_name(fixes_status(fixes)), "targets", targets)));
}
