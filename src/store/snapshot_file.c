#include "store/snapshot_file.h"

#include "base/suggest.h"
#include "model/catalogue.h"
#include "store/na_migration.h"
#include "store/settings_account_json.h"

static json_t *rule_to_json(RuleOrigin rule) {
    if (!rule.quote)
        return NULL;
    json_t *json = json_object();
    json_put_text(json, "text", rule.quote);
    json_put_text(json, "file", rule.file);
    if (rule.line)
        json_put_int(json, "line", rule.line);
    json_put_text(json, "expect", expect_name(rule.expect));
    json_put_text(json, "home", rule.home);
    if (rule.in_force)
        json_put(json, "ignored", json_boolean(rule.in_force == IN_FORCE_NO));
    return json;
}

static json_t *result_to_json(const CheckResult *check) {
    json_t *json = json_object();
    json_put_text(json, "observed", observed_name(check->observed));
    if (check->observed == OBSERVED_NA)
        json_put_text(json, "na_kind", na_kind_name(check->na_kind));
    json_put_text(json, "how", check->how);
    json_put_text(json, "detail", str_or(check->detail.english, ""));
    json_put_text(json, "detail_code", check->detail.code);
    json_put(json, "detail_args", check->detail.args);
    json_put_text(json, "category", category_name(check->category));
    json_put_text(json, "severity", check->severity);
    json_put(json, "rule", rule_to_json(check->rule));
    json_put(json, "evidence", check->evidence);
    json_put(json, "open_commands", check->open_commands);
    return json;
}

json_t *snapshot_to_json(const Snapshot *snapshot) {
    json_t *json = json_object(), *checks = json_object();
    json_put_int(json, "schema", SNAPSHOT_SCHEMA);
    for (const SnapshotField *field = snapshot_fields; field->key; field++)
        json_put_text(json, field->key, snapshot_field(snapshot, field->key));
    settings_account_to_json(&snapshot->settings, json);
    json_put(json, "lists_grants", snapshot->lists_grants ? json_true() : NULL);
    json_put(json, "mechanisms", json_texts(snapshot->mechanisms));
    EACH (check, snapshot->checks)
        json_put(checks, check->id, result_to_json(check));
    json_put(json, "probes", checks);
    return json;
}

static RuleOrigin rule_from_json(const json_t *json) {
    double line = json_number_value(json_object_get(json, "line"));
    RuleOrigin rule = {json_get_text(json, "text"), json_get_text(json, "file"),
                       line > 0 && line <= INT32_MAX ? (int)line : 0,
                       .home = json_get_text(json, "home")};
    expect_from_name(json_get_text(json, "expect"), &rule.expect);
    if (json_is_boolean(json_object_get(json, "ignored")))
        rule.in_force = json_is_true(json_object_get(json, "ignored")) ? IN_FORCE_NO : IN_FORCE_YES;
    return rule;
}

static bool observed_from_json(const json_t *json, const char *file, CheckResult *check,
                               Error *error) {
    const char *name = json_get_text(json, "observed");
    Strings names = {0};
    for (check->observed = 0; check->observed < OBSERVED_COUNT; check->observed++) {
        if (str_eq_fold(observed_name(check->observed), name))
            return true;
        LIST_ADD(names, observed_name(check->observed));
    }
    const char *nearest = suggest_nearest(str_or(name, ""), names);
    return nearest
               ? FAIL(error, "snapshot.misspelled", "file", file, "id", check->id, "name", nearest)
               : FAIL(error, "snapshot.bad_observed", "file", file, "id", check->id, "names",
                      strings_join(names, ", "));
}

// A kind that we don't know stays unsaid, and so counts as doubt.
static NaKind na_kind_from_json(const json_t *json, Detail detail) {
    const char *name = json_get_text(json, "na_kind");
    for (NaKind kind = NA_NOTHING_TO_BLOCK; kind < NA_KIND_COUNT; kind++)
        if (str_eq(na_kind_name(kind), name))
            return kind;
    return name ? NA_UNSAID : na_kind_of_detail(detail);
}

static CheckResult result_from_json(const char *id, const json_t *json) {
    json_t *args = json_object_get(json, "detail_args"),
           *evidence = json_object_get(json, "evidence"),
           *commands = json_object_get(json, "open_commands");
    CheckResult check = {
        .id = id,
        .how = json_get_text(json, "how"),
        .detail = {json_get_text(json, "detail_code"), json_is_object(args) ? args : NULL,
                   json_get_text(json, "detail")},
        .category = CATEGORY_NOT_COUNTED,
        .severity = json_get_text(json, "severity"),
        .rule = rule_from_json(json_object_get(json, "rule")),
        .evidence = json_is_array(evidence) ? evidence : NULL,
        .open_commands = json_is_array(commands) ? commands : NULL,
    };
    category_from_name(json_get_text(json, "category"), &check.category);
    const CheckInfo *known = catalogue_find(id); // sandbox-drift's files have neither of these
    if (known) {
        check.category = known->category;
        check.severity = known->severity;
    }
    return check;
}

bool schema_is_known(const json_t *json, const char *file, Error *error) {
    const json_t *schema = json_object_get(json, "schema");
    if (json_number_value(schema) > SNAPSHOT_SCHEMA)
        return FAIL(error, "input.newer", "file", file, "schema", json_compact(schema), "known",
                    str_number(SNAPSHOT_SCHEMA));
    return !schema || json_is_number(schema) || json_is_null(schema) ||
           FAIL(error, "snapshot.bad_schema", "file", file);
}

static bool check_outline(const json_t *json, const char *file, Error *error) {
    size_t count = json_object_size(json_object_get(json, "probes"));
    if (!schema_is_known(json, file, error))
        return false;
    if (count > MOST_CHECKS)
        return FAIL(error, "snapshot.too_many", "file", file, "limit", str_number(MOST_CHECKS));
    if (count == 0 && json_get_text(json, "error"))
        return FAIL(error, "snapshot.unfinished", "file", file);
    return count > 0 || FAIL(error, "snapshot.no_probes", "file", file);
}

bool snapshot_from_json(const json_t *json, const char *file, Snapshot *snapshot, Error *error) {
    if (!check_outline(json, file, error))
        return false;
    *snapshot = (Snapshot){.settings = settings_account_from_json(json),
                           .mechanisms = json_get_texts(json, "mechanisms"),
                           .left_out = json_get_texts(json, "left_out"),
                           .lists_grants = json_is_true(json_object_get(json, "lists_grants"))};
    for (const SnapshotField *field = snapshot_fields; field->key; field++)
        *(const char **)((char *)snapshot + field->offset) = json_get_text(json, field->key);
    const char *id;
    json_t *value;
    json_object_foreach (json_object_get(json, "probes"), id, value) {
        CheckResult check = result_from_json(id, value);
        if (!observed_from_json(value, file, &check, error))
            return false;
        if (check.observed == OBSERVED_NA)
            check.na_kind = na_kind_from_json(value, check.detail);
        LIST_ADD(snapshot->checks, check);
    }
    return true;
}

bool snapshot_of_input(const Input *input, const json_t *json, Snapshot *snapshot, Error *error) {
    return json_object_get(json, "probes") || json_object_get(json, "schema")
               ? snapshot_from_json(json, input->name, snapshot, error)
               : input_wrong_kind(input, "snapshot", error);
}

bool snapshot_parse(const Input *input, Snapshot *snapshot, Error *error) {
    const json_t *json = input_json(input, "snapshot", error);
    return json && snapshot_of_input(input, json, snapshot, error);
}
