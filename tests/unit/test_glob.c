#include <fnmatch.h>

#include "base/glob.h"
#include "unit.h"

TEST(names_match_as_in_a_shell) {
    static const struct {
        const char *pattern, *text;
        bool matches;
    } cases[] = {
        {"net.*", "net.dns_lookup", true},
        {"rule.*", "rule.deny_read:~/.ssh/**", true},
        {"*", "", true},
        {"?", "", false},
        {"?", "한", true},
        {"[가-힣]", "한", true},
        {"[!a-c]", "b", false},
        {"[]]", "]", true},
        {"[a", "[a", true},
        {"\\*", "a", false},
        {"a\\", "a\\", true},
        {"\xFF", "\xFE", false},
    };
    EACH_ROW (row, cases)
        if (glob_match(row->pattern, row->text) != row->matches)
            fail_msg("%s against %s", row->pattern, row->text);
}

TEST(only_a_double_star_crosses_folders) {
    assert_true(glob_match_path("/a/**/.env", "/a/.env"));
    assert_true(glob_match_path("/a/**/.env", "/a/b/c/.env"));
    assert_true(glob_match_path("/a/**", "/a"));
    assert_false(glob_match_path("/a/*", "/a/b/c"));
    assert_false(glob_match_path("/a/**/.env", "/a/b.env"));
}

static const char *made_of(uint64_t *seed, Strings pieces, const char *separator) {
    Strings chosen = {0};
    for (uint32_t count = 1 + seeded_below(seed, 5); count > 0; count--)
        LIST_ADD(chosen, pieces.items[seeded_below(seed, (uint32_t)pieces.count)]);
    return strings_join(chosen, separator);
}

TEST(random_patterns_agree_with_fnmatch_and_match_their_examples) {
    uint64_t seed = 1;
    int matched = 0;
    for (int i = 0; i < 20000; i++) {
        const char *pattern =
            made_of(&seed, STRINGS("a", "b", "*", "*", "?", "[ab]", "[!a]", "[*-a]", "\\*"), "");
        const char *text = made_of(&seed, STRINGS("a", "b", "a", "*", "[", "\\"), "");
        if (glob_match(pattern, text) != (fnmatch(pattern, text, 0) == 0))
            fail_msg("%s against %s", pattern, text);
        matched += glob_match(pattern, text);
        assert_int_equal(fnmatch(pattern, glob_example(pattern, "decoy"), 0), 0);
        assert_true(glob_match(glob_escape(pattern), pattern));
        assert_false(glob_has_wildcard(glob_escape(pattern)));
    }
    assert_in_range(matched, 2000, 18000);
}

// The definition, however slow.
static bool by_definition(const char **parts, size_t part_count, const char **names, size_t count) {
    if (part_count == 0)
        return count == 0;
    if (str_eq(*parts, "**"))
        return by_definition(parts + 1, part_count - 1, names, count) ||
               (count && by_definition(parts, part_count, names + 1, count - 1));
    return count && fnmatch(*parts, *names, 0) == 0 &&
           by_definition(parts + 1, part_count - 1, names + 1, count - 1);
}

TEST(random_path_patterns_agree_with_the_definition) {
    uint64_t seed = 2;
    for (int i = 0; i < 10000; i++) {
        const char *pattern = made_of(&seed, STRINGS("a", "b", "**", "**", "*", "a*"), "/");
        const char *path = made_of(&seed, STRINGS("a", "b", "ab"), "/");
        Strings parts = str_split(pattern, '/'), names = str_split(path, '/');
        if (glob_match_path(pattern, path) !=
            by_definition(parts.items, parts.count, names.items, names.count))
            fail_msg("%s against %s", pattern, path);
    }
}

// A matcher that tried each star again would never finish this.
TEST(many_stars_do_not_multiply_the_work) {
    Buf pattern = {0}, text = {0};
    for (int i = 0; i < 100; i++) {
        buf_add(&pattern, "**/*a/");
        buf_add(&text, "a/a/a/");
    }
    buf_add(&pattern, "b");
    assert_false(glob_match(buf_text(&pattern), buf_text(&text)));
    assert_false(glob_match_path(buf_text(&pattern), buf_text(&text)));
}

UNIT_MAIN(cmocka_unit_test(names_match_as_in_a_shell),
          cmocka_unit_test(only_a_double_star_crosses_folders),
          cmocka_unit_test(random_patterns_agree_with_fnmatch_and_match_their_examples),
          cmocka_unit_test(random_path_patterns_agree_with_the_definition),
          cmocka_unit_test(many_stars_do_not_multiply_the_work))
