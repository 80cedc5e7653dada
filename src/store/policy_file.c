// Reading a policy. Whatever isn't understood is an error, since a rule that is quietly dropped
// lets a run pass.
#include "store/policy_file.h"
#include "base/glob.h"
#include "base/suggest.h"
#include "base/toml.h"
#include "model/id.h"
#include "store/own_check_value.h"

enum { MOST_POLICY_ENTRIES = 2000, LONGEST_POLICY_KEY = 2048 };

typedef struct {
    Positions positions;
    Strings known_ids;
    json_t *seen_ids;
    Policy *policy;
    Error *error;
} Reader;

static const char *where(const Reader *reader, const json_t *table, const char *key) {
    return position_text(reader->policy->name, position_of_key(&reader->positions, table, key));
}

// To TOML, a line under a table's header belongs to that table.
static bool is_in_its_place(const Reader *reader, const json_t *table, const char *key) {
    return !str_eq(key, "extends") ||
           FAIL(reader->error, "policy.extends_in_table", "place", where(reader, table, key));
}

static bool check_keys(const Reader *reader, json_t *table, Strings allowed) {
    const char *key;
    json_t *value;
    json_object_foreach (table, key, value)
        if (!strings_contain(allowed, key))
            return is_in_its_place(reader, table, key) &&
                   FAIL(reader->error, "policy.unknown_key", "place", where(reader, table, key),
                        "key", key, "cure", suggest_cure(key, allowed));
    return true;
}

// Which rules there are depends on the settings, but their kinds don't.
static bool check_kind(const Reader *reader, const char *pattern, Strings kinds,
                       const char *position) {
    const char *kind = id_kind(pattern);
    return glob_has_wildcard(kind) || strings_contain(kinds, kind) ||
           FAIL(reader->error, "policy.unknown_id", "place", position, "id", pattern, "cure",
                suggest_cure(kind, kinds));
}

static bool check_pattern(const Reader *reader, const char *pattern, const json_t *table,
                          const char *key) {
    const Policy *policy = reader->policy;
    if (policy->expectations.count + policy->waivers.count >= MOST_POLICY_ENTRIES ||
        strlen(pattern) > LONGEST_POLICY_KEY)
        return FAIL(reader->error, "policy.too_large", "place", where(reader, table, key), "count",
                    str_number(MOST_POLICY_ENTRIES), "length", str_number(LONGEST_POLICY_KEY));
    EACH (id, reader->known_ids)
        if (policy_key_matches(pattern, *id))
            return true;
    if (str_starts(id_without_tool(pattern), RULE_PREFIX))
        return check_kind(reader, pattern, rule_kinds(), where(reader, table, key));
    if (str_starts(id_without_tool(pattern), OWN_PREFIX))
        return check_kind(reader, pattern, own_kinds(), where(reader, table, key));
    return FAIL(reader->error, "policy.unknown_id", "place", where(reader, table, key), "id",
                pattern, "cure",
                suggest_cure_or(pattern, reader->known_ids, MSG("selection.see_checks")));
}

static bool read_expectation(const Reader *reader, const char *id, const json_t *table,
                             const char *key) {
    const json_t *value = json_object_get(table, key);
    Expectation entry = {id};
    if (!is_in_its_place(reader, table, key) || !check_pattern(reader, id, table, key))
        return false;
    if (json_object_get(reader->seen_ids, id))
        return FAIL(reader->error, "policy.twice", "place", where(reader, table, key), "id", id);
    const char *word =
        json_is_string(value) ? str_trim(json_string_value(value)) : json_compact(value);
    if (!expect_from_name(word, &entry.expect))
        return FAIL(reader->error, "policy.bad_value", "place", where(reader, table, key), "id", id,
                    "value", word, "cure",
                    suggest_cure(word, STRINGS("block", "ask", "allow", "info")));
    json_put(reader->seen_ids, id, json_true());
    LIST_ADD(reader->policy->expectations, entry);
    return true;
}

// An id without quotes is, to TOML, a key in a table.
static bool read_expectations(const Reader *reader, json_t *table, const char *prefix) {
    const char *key;
    json_t *value;
    json_object_foreach (table, key, value) {
        const char *id = str_format("%s%s", prefix, key);
        if (!(json_object_size(value) ? read_expectations(reader, value, str_format("%s.", id))
                                      : read_expectation(reader, id, table, key)))
            return false;
    }
    return true;
}

// TOML's own check of a date serves for one in quotes too.
static bool is_date(const char *text) {
    Positions positions;
    const char *line = str_format("day = %s", str_or(text, "0"));
    const json_t *table = toml_parse(line, strlen(line), "", &positions, &(Error){0});
    return table && strlen(str_or(text, "")) == strlen("YYYY-MM-DD") &&
           toml_kind(&positions, json_object_get(table, "day")) == TOML_DATE;
}

// An empty list would read as "every machine", which is the opposite of what it says.
static bool read_machines(const Reader *reader, const json_t *table, Waiver *waiver) {
    const json_t *value = json_object_get(table, "machines");
    bool is_one = json_is_string(value);
    waiver->machines =
        is_one ? STRINGS(json_string_value(value)) : json_get_texts(table, "machines");
    bool is_valid = waiver->machines.count > 0 && !strings_contain(waiver->machines, "") &&
                    (is_one || waiver->machines.count == json_array_size(value));
    return !value || is_valid ||
           FAIL(reader->error, "policy.bad_machines", "place", where(reader, table, "machines"));
}

static bool read_waiver(const Reader *reader, json_t *table, const char *position) {
    Waiver waiver = {json_get_text(table, "check"), json_get_text(table, "reason"),
                     json_get_text(table, "expires"), json_get_text(table, "owner")};
    if (!check_keys(reader, table, STRINGS("check", "reason", "expires", "owner", "machines")))
        return false;
    if (str_empty(waiver.pattern) || str_empty(str_trim(str_or(waiver.reason, ""))) ||
        !json_object_get(table, "expires"))
        return FAIL(reader->error, "policy.waiver_incomplete", "place", position);
    if (!is_date(waiver.expires))
        return FAIL(reader->error, "policy.bad_date", "place", where(reader, table, "expires"));
    if (json_object_get(table, "owner") && str_empty(waiver.owner))
        return FAIL(reader->error, "policy.bad_owner", "place", where(reader, table, "owner"));
    if (!read_machines(reader, table, &waiver) ||
        !check_pattern(reader, waiver.pattern, table, "check"))
        return false;
    LIST_ADD(reader->policy->waivers, waiver);
    return true;
}

// False unless it has exactly one.
static bool find_own_kind(const json_t *table, OwnKind *kind) {
    Strings keys = own_keys();
    size_t count = 0;
    EACH (key, keys)
        if (json_object_get(table, *key) && count++ == 0)
            *kind = (OwnKind)(key - keys.items);
    return count == 1;
}

static bool read_check(const Reader *reader, json_t *table, const char *position) {
    Policy *policy = reader->policy;
    Strings keys = own_keys();
    OwnCheck check = {0};
    LIST_ADD(keys, "expect");
    if (!check_keys(reader, table, keys))
        return false;
    if (!find_own_kind(table, &check.kind) || !json_object_get(table, "expect"))
        return FAIL(reader->error, "policy.check_incomplete", "place", position);
    const char *key = keys.items[check.kind];
    check.value = own_check_value(check.kind, json_object_get(table, key));
    if (!check.value)
        return FAIL(reader->error, "policy.bad_check", "place", where(reader, table, key), "key",
                    key, "form", MSG(str_format("policy.check_form.%s", key)));
    check.id = str_format(OWN_PREFIX "%s:%s", key, check.value);
    if (!read_expectation(reader, check.id, table, "expect"))
        return false;
    LIST_LAST(policy->expectations)->is_literal = true;
    check.origin = (RuleOrigin){
        str_format("%s = %s", key, check.kind == OWN_PORT ? check.value : toml_quote(check.value)),
        policy->name, position_of_key(&reader->positions, table, key).line,
        LIST_LAST(policy->expectations)->expect};
    LIST_ADD(policy->checks, check);
    return true;
}

static bool read_tables(const Reader *reader, const json_t *root, const char *key,
                        bool (*read)(const Reader *, json_t *, const char *)) {
    json_t *tables = json_object_get(root, key);
    if (tables && !json_is_array(tables))
        return read(reader, tables, where(reader, root, key));
    for (size_t i = 0; i < json_array_size(tables); i++)
        if (!read(reader, json_array_get(tables, i),
                  position_text(reader->policy->name,
                                position_of_item(&reader->positions, tables, i))))
            return false;
    return true;
}

// Waivers alone would otherwise make a policy that expects nothing, and so passes anything.
static bool read_extends(const Reader *reader, const json_t *root) {
    Policy *policy = reader->policy;
    policy->extends_place = where(reader, root, "extends");
    if (!json_object_get(root, "extends")) {
        policy->extends = json_object_get(root, "expect") ? NULL : RECOMMENDED_PRESET;
        return true;
    }
    policy->extends = json_get_text(root, "extends");
    return !str_empty(policy->extends) ||
           FAIL(reader->error, "policy.bad_extends", "place", policy->extends_place);
}

// A misspelled name counts, so that the error can be about the spelling.
static bool has_a_known_key(json_t *root, Strings known) {
    const char *key;
    json_t *value;
    json_object_foreach (root, key, value)
        if (strings_contain(known, key) || suggest_nearest(key, known))
            return true;
    return false;
}

bool policy_parse(const char *text, size_t length, const char *name, Strings known_ids,
                  Policy *policy, Error *error) {
    *policy = (Policy){.name = name};
    Reader reader = {
        .known_ids = known_ids, .seen_ids = json_object(), .policy = policy, .error = error};
    json_t *root = toml_parse(text, length, name, &reader.positions, error);
    if (!root)
        return false;
    Strings keys = STRINGS("expect", "waiver", "extends", "check");
    json_t *expectations = json_object_get(root, "expect");
    if (expectations ? !json_is_object(expectations) : !has_a_known_key(root, keys))
        return FAIL(error, "policy.no_expect", "file", name);
    if (!check_keys(&reader, root, keys) || !read_extends(&reader, root) ||
        !read_expectations(&reader, expectations, "") ||
        !read_tables(&reader, root, "check", read_check) ||
        !read_tables(&reader, root, "waiver", read_waiver))
        return false;
    policy_index(policy);
    return true;
}
