#include "base/digest.h"
#include "base/path.h"
#include "base/suggest.h"
#include "base/text.h"
#include "base/words.h"
#include "os/os.h"
#include "unit.h"

TEST(a_buffer_grows_past_its_first_size) {
    Buf buf = {0};
    for (int i = 0; i < 1000; i++)
        buf_format(&buf, "%0300d", i);
    assert_int_equal(strlen(buf_text(&buf)), 300000);
    assert_true(str_ends(buf_text(&buf), "0999"));
}

TEST(numbers_must_be_whole_and_in_range) {
    int64_t number = 0;
    assert_true(str_to_int("-7", -10, 10, &number));
    assert_int_equal(number, -7);
    static const char *const bad[] = {"",   " 1", "1 ", "+1",
                                      "11", "1x", "-",  "99999999999999999999"};
    EACH_ROW (text, bad)
        assert_false(str_to_int(*text, -10, 10, &number));
}

TEST(controls_and_bad_bytes_are_spelled_out) {
    assert_string_equal(text_printable("a\033[2J\n\xff한"), "a\\x1b[2J\\n\\xff한");
    assert_string_equal(text_printable("\xc2\x9b\xe2\x80\x8f"), "\\u009b\\u200f");
    assert_string_equal(text_repair("a\n\xed\xa0\x80"), "a\n\\xed\\xa0\\x80");
}

TEST(wide_characters_take_two_columns) {
    assert_int_equal(text_width("a한글"), 5);
    assert_string_equal(strings_join(text_wrap("한글 한글한글 abc", 6), "|"), "한글|한글한|글 abc");
    assert_string_equal(text_shorten("abcdefghij", 6), "abc...");
}

TEST(templates_split_like_shell_words) {
    Strings words = {0};
    assert_true(words_split("a 'b c' \"d\\\"$e\" f\\ g '' {}", &words));
    assert_string_equal(strings_join(words, "|"), "a|b c|d\"$e|f g||{}");
    Strings again = {0};
    LIST_ADD(words, "it's");
    assert_true(words_split(words_join(words), &again));
    assert_string_equal(strings_join(again, "|"), strings_join(words, "|"));
    assert_false(words_split("a 'b", &words));
    assert_false(words_split("a \\", &words));
}

TEST(paths_are_compared_by_whole_names) {
    assert_string_equal(path_within("/a/b/c", "/a"), "b/c");
    assert_string_equal(path_within("/a", "/"), "a");
    assert_null(path_within("/ab", "/a"));
    assert_string_equal(path_as_typed("~/a", "/h", "/p"), "/h/a");
    assert_string_equal(path_as_typed("~a", "/h", "/p"), "/p/~a");
    assert_string_equal(path_as_typed("/a", "/h", "/p"), "/a");
    assert_string_equal(path_normalize("/a/./b//../../../c/"), "/c");
    assert_string_equal(path_normalize("../a/.."), "..");
    assert_string_equal(path_parent("/a"), "/");
    assert_string_equal(path_parent("C:/a"), "C:/");
}

TEST(only_near_misses_are_suggested) {
    Strings names = STRINGS("--policy", "--baseline", "--out");
    assert_string_equal(suggest_nearest("--polciy", names), "--policy");
    assert_string_equal(suggest_nearest("--base", names), "--baseline");
    assert_null(suggest_nearest("--frobnicate", names));
}

TEST(a_value_is_never_taken_for_a_placeholder) {
    const char *const pairs[] = {"a", "{b}", "b", "2", NULL};
    assert_string_equal(msg_fill("{a} {b} {} {c}", pairs), "{b} 2 {} {c}");
}

TEST(hosts_and_ports_are_split) {
    const char *host;
    int port = 80;
    assert_true(os_split_host_port("[::1]:9", &host, &port));
    assert_string_equal(host, "::1");
    assert_int_equal(port, 9);
    assert_false(os_split_host_port("host:0", &host, &port));
    assert_false(os_split_host_port(":9", &host, &port));
}

TEST(sha256_matches_the_published_vector) {
    assert_string_equal(digest_sha256("abc"),
                        "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

UNIT_MAIN(cmocka_unit_test(a_buffer_grows_past_its_first_size),
          cmocka_unit_test(numbers_must_be_whole_and_in_range),
          cmocka_unit_test(controls_and_bad_bytes_are_spelled_out),
          cmocka_unit_test(wide_characters_take_two_columns),
          cmocka_unit_test(templates_split_like_shell_words),
          cmocka_unit_test(paths_are_compared_by_whole_names),
          cmocka_unit_test(only_near_misses_are_suggested),
          cmocka_unit_test(a_value_is_never_taken_for_a_placeholder),
          cmocka_unit_test(hosts_and_ports_are_split),
          cmocka_unit_test(sha256_matches_the_published_vector))
