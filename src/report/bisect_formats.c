// A bisection as JSON, and the table of its formats.
#include "report/bisect.h"
#include "store/snapshot_file.h"

// As a snapshot has it.
static json_t *side_to_json(const CheckResult *check) {
    if (!check)
        return json_null();
    Snapshot alone = {0};
    LIST_ADD(alone.checks, *check);
    return json_object_iter_value(
        json_object_iter(json_object_get(snapshot_to_json(&alone), "probes")));
}

static json_t *boundary_to_json(const Boundary *boundary) {
    Strings between = {0};
    for (const Sample *sample = boundary->before + 1; sample < boundary->after; sample++)
        LIST_ADD(between, sample->version);
    return json_pack("{so ss ss so ss sb so so}", "id", json_text(boundary->check.id),
                     "last_before", boundary->before->version, "first_after",
                     boundary->after->version, "between", json_texts(between), "change",
                     change_name(boundary->check.change), "worse", boundary_is_worse(boundary),
                     "before", side_to_json(boundary->check.old), "after",
                     side_to_json(boundary->check.new));
}

static json_t *boundaries_to_json(const Bisection *bisection) {
    json_t *changes = json_array();
    EACH (boundary, bisection->boundaries)
        json_array_append(changes, boundary_to_json(boundary));
    return changes;
}

static json_t *gaps_to_json(Gaps gaps) {
    json_t *list = json_array();
    EACH (gap, gaps)
        json_array_append(list, json_pack("{so so}", "id", json_text(gap->id), "versions",
                                          json_texts(gap_versions(gap))));
    return list;
}

static void put_releases(json_t *json, const Bisection *bisection) {
    Samples skipped = bisection_skipped(bisection);
    Strings measured = {0};
    json_t *reasons = json_array();
    EACH (sample, bisection->samples)
        STRINGS_ADD(&measured, sample->snapshot ? sample->version : NULL);
    EACH (sample, skipped)
        json_array_append(reasons, json_pack("{ss so}", "version", (*sample)->version, "reason",
                                             json_text(str_or((*sample)->problem.english, ""))));
    json_put_int(json, "releases", (int64_t)bisection->samples.count);
    json_put_int(json, "measurements", (int64_t)bisection->measurements);
    json_put(json, "measured", json_texts(measured));
    json_put(json, "skipped", reasons);
}

static void bisect_json(Buf *out, Style style, const void *subject) {
    (void)style;
    const BisectReport *report = subject;
    const Bisection *bisection = report->bisection;
    json_t *json = json_object();
    json_put_int(json, "schema", SNAPSHOT_SCHEMA);
    json_put_text(json, "target", report->target);
    json_put_text(json, "from", bisection->samples.items->version);
    json_put_text(json, "to", LIST_LAST(bisection->samples)->version);
    json_put_text(json, "status", run_status_name(bisection_status(bisection)));
    json_put_text(json, "error", bisection_shortfall(bisection).english);
    json_put_text(json, "home", bisection->newest ? bisection->newest->snapshot->home : NULL);
    put_releases(json, bisection);
    json_put_int(json, "compared", (int64_t)bisection->compared);
    json_put(json, "unsteady", gaps_to_json(bisection->unsteady));
    json_put(json, "silent", gaps_to_json(bisection->silent));
    json_put(json, "unanswered", json_texts(bisection->unanswered));
    json_put(json, "untried", json_texts(bisection->untried));
    json_put(json, "changes", boundaries_to_json(bisection));
    buf_add(out, json_pretty(json));
}

const Format bisect_formats[] = {
    {"table", bisect_page}, {"md", bisect_page}, {"json", bisect_json}, {0}};
