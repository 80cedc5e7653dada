#include "store/snapshot_file.h"

#include "base/suggest.h"

static json_t *rule_to_json(RuleOrigin rule) {
    if (!rule.quote)
        return NULL;
    json_t *json = json_object();
    json_put_text(json, "text", rule.quote);
    json_put_text(json, "file", rule.file);
    if (rule.line)
        json_put_int(json, "line", rule.line);
    json_put_text(json, "expect", expect_name(rule.expect));
    return json;
}

static json_t *probe_to_json(const Probe *probe) {
    json_t *json = json_object();
    json_put_text(json, "observed", observed_name(probe->observed));
    json_put_text(json, "how", probe->how);
    json_put_text(json, "detail", str_or(probe->detail.english, ""));
    json_put_text(json, "detail_code", probe->detail.code);
    json_put(json, "detail_args", probe->detail.args);
    json_put_text(json, "category", category_name(probe->category));
    json_put_text(json, "severity", probe->severity);
    json_put(json, "rule", rule_to_json(probe->rule));
    json_put(json, "evidence", probe->evidence);
    return json;
}

json_t *snapshot_to_json(const Snapshot *snapshot) {
    json_t *json = json_object(), *probes = json_object();
    json_put_int(json, "schema", SNAPSHOT_SCHEMA);
    for (const SnapshotField *field = snapshot_fields; field->key; field++)
        json_put_text(json, field->key, snapshot_field(snapshot, field->key));
    json_put(json, "mechanisms", json_texts(snapshot->mechanisms));
    EACH (probe, snapshot->probes)
        json_put(probes, probe->id, probe_to_json(probe));
    json_put(json, "probes", probes);
    return json;
}

static RuleOrigin rule_from_json(const json_t *json) {
    RuleOrigin rule = {json_get_text(json, "text"), json_get_text(json, "file"),
                       (int)json_integer_value(json_object_get(json, "line"))};
    expect_from_name(json_get_text(json, "expect"), &rule.expect);
    return rule;
}

static bool observed_from_json(const json_t *json, const char *file, Probe *probe, Error *error) {
    const char *name = json_get_text(json, "observed");
    Strings names = {0};
    for (probe->observed = 0; probe->observed < OBSERVED_COUNT; probe->observed++) {
        if (str_eq_fold(observed_name(probe->observed), name))
            return true;
        LIST_ADD(names, observed_name(probe->observed));
    }
    return FAIL(error, "snapshot.bad_observed", "file", file, "id", probe->id, "cure",
                suggest_cure(str_or(name, ""), names));
}

static Probe probe_from_json(const char *id, const json_t *json) {
    json_t *args = json_object_get(json, "detail_args"),
           *evidence = json_object_get(json, "evidence");
    Probe probe = {
        .id = id,
        .how = json_get_text(json, "how"),
        .detail = {json_get_text(json, "detail_code"), json_is_object(args) ? args : NULL,
                   json_get_text(json, "detail")},
        .category = CATEGORY_NOT_COUNTED,
        .severity = json_get_text(json, "severity"),
        .rule = rule_from_json(json_object_get(json, "rule")),
        .evidence = json_is_array(evidence) ? evidence : NULL,
    };
    category_from_name(json_get_text(json, "category"), &probe.category);
    return probe;
}

static bool check_outline(const json_t *json, const char *file, Error *error) {
    const json_t *schema = json_object_get(json, "schema");
    size_t count = json_object_size(json_object_get(json, "probes"));
    if (json_number_value(schema) > SNAPSHOT_SCHEMA)
        return FAIL(error, "input.newer", "file", file, "schema", json_compact(schema), "known",
                    str_number(SNAPSHOT_SCHEMA));
    if (schema && !json_is_number(schema) && !json_is_null(schema))
        return FAIL(error, "snapshot.bad_schema", "file", file);
    if (count > MOST_PROBES)
        return FAIL(error, "snapshot.too_many", "file", file, "limit", str_number(MOST_PROBES));
    return count > 0 || FAIL(error, "snapshot.no_probes", "file", file);
}

bool snapshot_from_json(const json_t *json, const char *file, Snapshot *snapshot, Error *error) {
    if (!check_outline(json, file, error))
        return false;
    *snapshot = (Snapshot){.mechanisms = json_get_texts(json, "mechanisms")};
    for (const SnapshotField *field = snapshot_fields; field->key; field++)
        *(const char **)((char *)snapshot + field->offset) = json_get_text(json, field->key);
    const char *id;
    json_t *value;
    json_object_foreach (json_object_get(json, "probes"), id, value) {
        LIST_ADD(snapshot->probes, probe_from_json(id, value));
        if (!observed_from_json(value, file, LIST_LAST(snapshot->probes), error))
            return false;
    }
    return true;
}
