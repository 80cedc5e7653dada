// A run and a diff as JSON. The keys are sandbox-drift's, and more.
#include "judge/unconfined.h"
#include "judge/verdict.h"
#include "report/formats.h"
#include "store/snapshot_file.h"

static json_t *text_or_null(const char *text) { return text ? json_text(text) : json_null(); }

static json_t *key_differences(const Diff *diff) {
    json_t *list = json_array();
    EACH (key, diff->key_differences)
        json_array_append_new(list,
                              json_pack("{sssoso}", "field", key->field, "old",
                                        text_or_null(key->old), "new", text_or_null(key->new)));
    return list;
}

// CHANGE_NONE stands for lost coverage.
static json_t *ids_with(const Diff *diff, Change change) {
    Strings ids = {0};
    EACH (check, diff->checks)
        if (change == CHANGE_NONE ? check->lost_coverage : check->change == change)
            LIST_ADD(ids, check->id);
    return json_texts(ids);
}

static json_t *waiver_to_json(const Waiver *waiver, const char *today) {
    return json_pack("{sososssb}", "check", json_text(waiver->pattern), "reason",
                     json_text(waiver->reason), "expires", waiver->expires, "expired",
                     waiver_has_expired(waiver, today));
}

static void add_rulings(json_t *checks, const JudgedRun *run) {
    EACH (ruling, run->rulings) {
        json_t *check = json_object_get(checks, json_string_value(json_text(ruling->check->id)));
        json_put_text(check, "expect", expect_name(ruling->expect));
        json_put_text(check, "verdict", verdict_name(ruling->verdict));
        json_put(check, "change", text_or_null(change_name(ruling->change)));
        json_put(check, "waiver",
                 ruling->waiver ? waiver_to_json(ruling->waiver, run->today) : NULL);
    }
}

void run_json(Buf *out, Style style, const void *judged_run) {
    (void)style;
    const JudgedRun *run = judged_run;
    json_t *json = snapshot_to_json(run->snapshot), *summary = json_object(),
           *waivers = json_array();
    add_rulings(json_object_get(json, "probes"), run);
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        json_put_int(summary, verdict_name(verdict), (int64_t)run->counts[verdict]);
    EACH (waiver, run->policy->waivers)
        json_array_append_new(waivers, waiver_to_json(waiver, run->today));
    json_put(json, "summary", summary);
    json_put(json, "unconfined", json_boolean(snapshot_is_unconfined(run->snapshot)));
    json_put(json, "replayed", json_boolean(run->is_replay));
    json_put(json, "waivers", waivers);
    json_put(json, "key_differences", key_differences(&run->diff));
    json_put(json, "lost_coverage", ids_with(&run->diff, CHANGE_NONE));
    buf_add(out, json_pretty(json));
}

void diff_json(Buf *out, Style style, const void *compared) {
    (void)style;
    const Diff *diff = compared;
    json_t *json = json_object(), *changes = json_array();
    EACH (check, diff->checks)
        if (check->old && check->new && check->change != CHANGE_NONE)
            json_array_append_new(changes, json_pack("{sossssss}", "probe", json_text(check->id),
                                                     "old", observed_name(check->old->observed),
                                                     "new", observed_name(check->new->observed),
                                                     "kind", change_name(check->change)));
    json_put(json, "changes", changes);
    json_put(json, "key_differences", key_differences(diff));
    json_put_int(json, "opened", (int64_t)diff->counts[CHANGE_OPENED]);
    json_put_int(json, "tightened", (int64_t)diff->counts[CHANGE_TIGHTENED]);
    json_put(json, "strict", json_boolean(diff->is_strict));
    json_put(json, "added", ids_with(diff, CHANGE_NEW));
    json_put(json, "dropped", ids_with(diff, CHANGE_DROPPED));
    json_put(json, "lost_coverage", ids_with(diff, CHANGE_NONE));
    buf_add(out, json_pretty(json));
}
