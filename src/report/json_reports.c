// A run and a diff as JSON. The keys are sandbox-drift's, and more.
#include "judge/matrix.h"
#include "judge/unconfined.h"
#include "report/formats.h"
#include "report/remarks.h"
#include "report/wording.h"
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

static bool is_added(const CheckChange *check) { return !check->old; }

static bool is_dropped(const CheckChange *check) { return !check->new; }

static bool is_lost(const CheckChange *check) { return check->lost_coverage; }

static json_t *ids_with(const Diff *diff, bool (*is_wanted)(const CheckChange *)) {
    Strings ids = {0};
    EACH (check, diff->checks)
        if (is_wanted(check))
            LIST_ADD(ids, check->id);
    return json_texts(ids);
}

json_t *waiver_to_json(const Waiver *waiver, const char *today) {
    json_t *json = json_pack("{sososssb}", "check", json_text(waiver->pattern), "reason",
                             json_text(waiver->reason), "expires", waiver->expires, "expired",
                             waiver_has_expired(waiver, today));
    json_put_text(json, "owner", waiver->owner);
    json_put(json, "machines", waiver->machines.count ? json_texts(waiver->machines) : NULL);
    return json;
}

static void add_rulings(json_t *checks, const JudgedRun *run) {
    EACH (ruling, run->rulings) {
        json_t *check = json_object_get(checks, json_string_value(json_text(ruling->check->id)));
        json_put_text(check, "expect", expect_name(ruling->expect));
        json_put_text(check, "verdict", verdict_name(ruling->verdict));
        json_put(check, "change", text_or_null(change_name(ruling->change)));
        json_put(check, "waiver",
                 ruling->waiver ? waiver_to_json(waiver_in_brief(ruling->waiver), run->today)
                                : NULL);
    }
}

static json_t *failing_ids(const JudgedRun *run) {
    Strings ids = {0};
    EACH (ruling, run->rulings)
        STRINGS_ADD(&ids, ruling->fails ? ruling->check->id : NULL);
    EACH (absence, run->absences)
        STRINGS_ADD(&ids, absence->fails ? absence->id : NULL);
    return json_texts(ids);
}

static json_t *unchecked_ids(const JudgedRun *run) {
    Strings ids = strings_of(run->unchecked.items, run->unchecked.count);
    EACH (absence, run->absences)
        STRINGS_ADD(&ids, absence->old ? NULL : absence->id);
    return json_texts(ids);
}

static void add_outcome(json_t *json, const JudgedRun *run) {
    json_t *unanswered = json_object();
    for (NaKind kind = NA_NOTHING_TO_BLOCK; kind < NA_KIND_COUNT; kind++)
        json_put_int(unanswered, na_kind_name(kind), (int64_t)run->na_counts[kind]);
    json_put(json, "na_summary", unanswered);
    json_put_text(json, "status", run_status_name(run_status(run)));
    json_put_text(json, "error", run_problem(LANGUAGE_EN, run));
    json_put_text(json, "fail_on", run->only_regressions_fail ? "regression" : "policy");
    json_put(json, "failing", failing_ids(run));
    json_put(json, "unchecked", unchecked_ids(run));
    json_put(json, "left_out", json_texts(matrix_left_out_of(run->snapshot)));
    json_put(json, "unnamed_failures", json_texts(run->unnamed_failures));
    json_put(json, "remarks", json_texts(remark_texts(run_remarks(LANGUAGE_EN, run))));
}

json_t *run_to_json(const JudgedRun *run) {
    json_t *json = snapshot_to_json(run->snapshot), *summary = json_object(),
           *waivers = json_array();
    add_rulings(json_object_get(json, "probes"), run);
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        json_put_int(summary, verdict_name(verdict), (int64_t)run->counts[verdict]);
    EACH (waiver, run->policy->waivers)
        json_array_append_new(waivers, waiver_to_json(waiver, run->today));
    json_put(json, "summary", summary);
    add_outcome(json, run);
    json_put(json, "unconfined", json_boolean(snapshot_is_unconfined(run->snapshot)));
    json_put(json, "replayed", json_boolean(run->is_replay));
    json_put(json, "waivers", waivers);
    json_put(json, "key_differences", key_differences(&run->diff));
    json_put(json, "lost_coverage", ids_with(&run->diff, is_lost));
    return json;
}

void run_json(Buf *out, Style style, const void *judged_run) {
    (void)style;
    buf_add(out, json_pretty(run_to_json(judged_run)));
}

static json_t *change_to_json(const CheckChange *check) {
    return json_pack("{so so ss ss}", "probe", json_text(check->id), "old",
                     text_or_null(check->old ? observed_name(check->old->observed) : NULL), "new",
                     observed_name(check->new->observed), "kind", change_name(check->change));
}

void diff_json(Buf *out, Style style, const void *compared) {
    (void)style;
    const Diff *diff = compared;
    json_t *json = json_object(), *changes = json_array();
    EACH (check, diff->checks)
        if (check->new && check->change != CHANGE_NONE && check->change != CHANGE_NEW)
            json_array_append_new(changes, change_to_json(check));
    json_put(json, "changes", changes);
    json_put(json, "key_differences", key_differences(diff));
    json_put_int(json, "opened", (int64_t)diff->counts[CHANGE_OPENED]);
    json_put_int(json, "tightened", (int64_t)diff->counts[CHANGE_TIGHTENED]);
    json_put(json, "strict", json_boolean(diff->is_strict));
    json_put(json, "added", ids_with(diff, is_added));
    json_put(json, "dropped", ids_with(diff, is_dropped));
    json_put(json, "lost_coverage", ids_with(diff, is_lost));
    buf_add(out, json_pretty(json));
}
