#include <math.h>
#include <stdlib.h>

#include "base/glob.h"
#include "base/path.h"
#include "base/toml.h"
#include "os/os.h"
#include "unit.h"

#define SUITE "/usr/share/gocode/src/github.com/BurntSushi/toml/internal/toml-test/tests"

static void find_cases(const char *folder, Strings *cases) {
    Strings names = {0};
    assert_int_equal(os_list_folder(folder, &names), 0);
    EACH (name, names) {
        const char *path = path_join(folder, *name);
        if (os_is_folder(path))
            find_cases(path, cases);
        else if (str_ends(path, ".toml"))
            LIST_ADD(*cases, path);
    }
}

static Buf content_of(const char *path) {
    Buf content = {0};
    assert_int_equal(os_read_file(path, 1 << 20, &content), 0);
    return content;
}

static json_t *parse_file(const char *path, Positions *positions, Error *error) {
    Buf content = content_of(path);
    return toml_parse(buf_text(&content), content.length, path, positions, error);
}

// The suite spells a moment with T and Z, and pads its fraction with zeros.
static const char *plain_moment(const char *text) {
    text = str_replace(str_lower(text), " ", "t");
    const char *dot = strchr(text, '.');
    if (!dot)
        return text;
    const char *rest = dot + 1 + strspn(dot + 1, "0123456789"), *end = rest;
    while (end[-1] == '0')
        end--;
    return str_format("%.*s%s", (int)(end - text), text, rest);
}

static bool scalar_agrees(const Positions *positions, const json_t *got, const json_t *wanted) {
    static const char *const kinds[] = {"string",         "date-local", "time-local",
                                        "datetime-local", "datetime",   "float"};
    const char *type = json_get_text(wanted, "type"), *text = json_get_text(wanted, "value");
    if (json_is_boolean(got) || json_is_integer(got))
        return str_eq(type, json_is_integer(got) ? "integer" : "bool") &&
               str_eq(text, json_compact(got));
    if (json_is_real(got))
        return str_eq(type, "float") && json_real_value(got) == strtod(text, NULL);
    TomlKind kind = toml_kind(positions, got);
    if (!str_eq(type, kinds[kind]))
        return false;
    if (kind == TOML_NOT_FINITE) {
        double number = strtod(json_string_value(got), NULL);
        return isnan(number) ? str_ends(text, "nan") : number == strtod(text, NULL);
    }
    return kind == TOML_ORDINARY ? json_equal(got, json_object_get(wanted, "value"))
                                 : str_eq(plain_moment(json_string_value(got)), plain_moment(text));
}

static bool agrees(const Positions *positions, json_t *got, const json_t *wanted) {
    if (!json_is_array(got) && !json_is_object(got))
        return scalar_agrees(positions, got, wanted);
    bool is_same = wanted && json_typeof(got) == json_typeof(wanted) &&
                   json_array_size(got) == json_array_size(wanted) &&
                   json_object_size(got) == json_object_size(wanted);
    size_t index;
    const char *key;
    json_t *member;
    json_array_foreach (got, index, member)
        is_same = is_same && agrees(positions, member, json_array_get(wanted, index));
    json_object_foreach (got, key, member)
        is_same = is_same && agrees(positions, member, json_object_get(wanted, key));
    return is_same;
}

TEST(every_valid_file_of_toml_test_gives_its_values) {
    Strings cases = {0};
    find_cases(SUITE "/valid", &cases);
    assert_true(cases.count >= 100);
    EACH (path, cases) {
        Positions positions;
        Error error = {"other values"};
        json_t *got = parse_file(*path, &positions, &error);
        if (!got && str_contains(*path, "key/unicode")) // a draft of TOML 1.1 had these
            continue;
        Buf json = content_of(str_format("%.*sjson", (int)strlen(*path) - 4, *path));
        if (!got || !agrees(&positions, got, json_loads(buf_text(&json), JSON_ALLOW_NUL, NULL)))
            fail_msg("%s: %s", *path, error.text);
    }
}

static const char valid_since_1_1[] = "*/basic-byte-escapes.toml|*/no-secs.toml|"
                                      "*/inline-table/linebreak-?.toml|*/trailing-comma.toml";

TEST(every_invalid_file_of_toml_test_is_refused_with_a_place) {
    Strings cases = {0};
    find_cases(SUITE "/invalid", &cases);
    assert_true(cases.count >= 200);
    EACH (path, cases) {
        Error error = {0};
        if (glob_match_any(valid_since_1_1, *path))
            continue;
        if (parse_file(*path, NULL, &error))
            fail_msg("%s was accepted", *path);
        assert_contains(error.text, ": not valid TOML: ");
        assert_false(str_contains(error.text, "TOML: toml."));
    }
}

static const char *problem_in(const char *text) {
    Error error = {0};
    assert_null(toml_parse(text, strlen(text), "f", NULL, &error));
    return error.text;
}

TEST(errors_name_the_line_the_column_and_the_cause) {
    static const char *const cases[][3] = {
        {"a = 1\r\n\"한글\" = block", "f:2:8:", "Put text in quotes"},
        {"[expect]\nfs.* = 'block'", "f:2:4:", "a key is expected"},
        {"a = 1\n\na = 2", "f:3:1:", "already defined"},
        {"a = \"C:\\Users\"", "f:1:8:", "backslash"},
        {"a = 'open\nb = 1", "f:1:5:", "never closed"},
        {"a = 2026-02-29", "f:1:5:", "no such date"},
        {"a = 9223372036854775808", "f:1:5:", "not a number"},
        {"a = 1e999", "f:1:5:", "not a number"},
        {"a = {b = 1 c = 2}", "f:1:12:", "inline table"},
        {"a = {b = 1}\n[a.c]", "f:2:2:", "nothing can be added"},
        {"[a.b]\n[a]\nb.c = 1", "f:3:1:", "nothing can be added"},
        {"a.b = 1\n[a]", "f:2:2:", "already defined"},
        {"a = []\n[[a]]", "f:2:3:", "already defined"},
        {"a = 1 # \r", "f:1:9:", "control character"},
    };
    EACH_ROW (row, cases) {
        assert_contains(problem_in((*row)[0]), (*row)[1]);
        assert_contains(problem_in((*row)[0]), (*row)[2]);
    }
}

TEST(nesting_and_size_have_limits) {
    static const char *const cases[][3] = {
        {"a = ", "[", "100 levels"}, {"a = ", "{a=", "100 levels"}, {"", "a.", "100 levels"},
        {"[", "a.", "100 levels"},   {"", "# comment\n", "1 MiB"},
    };
    EACH_ROW (row, cases) {
        Buf text = {0};
        buf_add(&text, (*row)[0]);
        for (int i = 0; i < 200000; i++)
            buf_add(&text, (*row)[1]);
        assert_contains(problem_in(buf_text(&text)), (*row)[2]);
    }
}

TEST(keys_values_and_items_have_places) {
    const char *text = "z = true\n[t]\n  a.b = [true,\n true]\n[[w]]\nd = 2024-02-29\ns = '2024'";
    Positions positions;
    json_t *root = toml_parse(text, strlen(text), "f", &positions, &(Error){0});
    assert_string_equal(json_compact(root), "{\"z\":true,\"t\":{\"a\":{\"b\":[true,true]}},"
                                            "\"w\":[{\"d\":\"2024-02-29\",\"s\":\"2024\"}]}");
    json_t *a = json_object_get(json_object_get(root, "t"), "a"), *w = json_object_get(root, "w");
    assert_string_equal(position_text("f", position_of_value(&positions, root, "t")), "f:2:2");
    assert_string_equal(position_text("f", position_of_key(&positions, a, "b")), "f:3:5");
    assert_string_equal(position_text("f", position_of_value(&positions, a, "b")), "f:3:9");
    assert_int_equal(position_of_item(&positions, json_object_get(a, "b"), 1).line, 4);
    assert_int_equal(position_of_item(&positions, w, 0).line, 5);
    assert_string_equal(position_text("f", position_of_key(&positions, a, "none")), "f");
    assert_int_equal(toml_kind(&positions, json_object_get(json_array_get(w, 0), "d")), TOML_DATE);
    assert_int_equal(toml_kind(&positions, json_object_get(json_array_get(w, 0), "s")),
                     TOML_ORDINARY);
}

TEST(json_has_places_too) {
    const char *text = " {\"a\\\"]\": [1e3, \"],\\\\\", {}, [], null],\r\n \"é\" : {\"c\":false}}";
    json_t *root = json_loads(text, 0, NULL), *inner = json_object_get(root, "é");
    Positions positions = positions_of_json(text, strlen(text), root);
    assert_int_equal(position_of_item(&positions, json_object_get(root, "a\"]"), 4).column, 33);
    assert_string_equal(position_text("f", position_of_key(&positions, inner, "c")), "f:2:9");
    assert_string_equal(position_text("f", position_of_value(&positions, inner, "c")), "f:2:13");
}

UNIT_MAIN(cmocka_unit_test(every_valid_file_of_toml_test_gives_its_values),
          cmocka_unit_test(every_invalid_file_of_toml_test_is_refused_with_a_place),
          cmocka_unit_test(errors_name_the_line_the_column_and_the_cause),
          cmocka_unit_test(nesting_and_size_have_limits),
          cmocka_unit_test(keys_values_and_items_have_places),
          cmocka_unit_test(json_has_places_too))
