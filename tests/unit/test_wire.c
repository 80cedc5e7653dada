#include <errno.h>

#include "unit.h"
#include "worker/proxy_wire.h"
#include "worker/wire.h"

static const char nonce[] = "0123456789abcdef";

static const char *printed(Evidence evidence, size_t count) {
    Results results = {NEW_ARRAY(Evidence, count), STRINGS("seccomp-filter", "no-new-privs")};
    for (size_t i = 0; i < count; i++)
        results.evidence[i] = evidence;
    return str_format("%s\n%s", result_marker(nonce), result_encode(nonce, results, count));
}

TEST(a_plan_keeps_every_byte_of_its_paths) {
    Plan plan = {.nonce = nonce, .workdir = "/a b/\xff한", .timeout_ms = 7}, again;
    LIST_ADD(plan.attempts,
             (Attempt){OP_OPEN, "token", "/'\"\n\x80", .real_file.inode = UINT64_MAX});
    Strings forms = STRINGS(plan_encode(&plan), plan_encode_as_word(&plan));
    EACH (form, forms) {
        assert_true(plan_decode(*form, strlen(*form), &again));
        assert_string_equal(again.workdir, plan.workdir);
        assert_string_equal(again.attempts.items[0].path, plan.attempts.items[0].path);
        assert_true(again.attempts.items[0].real_file.inode == UINT64_MAX);
        assert_null(again.attempts.items[0].host);
        assert_int_equal(again.timeout_ms, 7);
    }
}

TEST(attempts_that_met_the_same_share_a_record) {
    const char *text = printed((Evidence){CALL_CONNECT, ECONNREFUSED, .status = 403}, 5000);
    Results results;
    assert_true(strlen(text) < 200);
    assert_int_equal(result_decode(text, nonce, 5000, &results), RESULT_WHOLE);
    assert_int_equal(results.evidence[4999].status, 403);
}

TEST(no_cut_and_no_changed_character_passes_for_a_result) {
    const char *whole = str_trim(printed((Evidence){CALL_OPEN, EACCES}, 3));
    Results results;
    assert_int_equal(result_decode(whole, nonce, 3, &results), RESULT_WHOLE);
    assert_int_equal(results.evidence[2].error, EACCES);
    assert_int_equal(result_decode(whole, nonce, 4, &results), RESULT_FORGED);
    for (size_t at = 0; whole[at]; at++) {
        char *changed = str_copy(whole);
        changed[at] = changed[at] == '1' ? '2' : '1';
        assert_int_not_equal(result_decode(changed, nonce, 3, &results), RESULT_WHOLE);
        assert_int_not_equal(result_decode(str_copy_n(whole, at), nonce, 3, &results),
                             RESULT_WHOLE);
    }
}

TEST(a_result_may_be_repeated_but_not_contradicted) {
    const char *open = printed((Evidence){CALL_OPEN}, 1),
               *denied = printed((Evidence){CALL_OPEN, EPERM}, 1);
    Results results;
    assert_int_equal(result_decode(str_format("%s%s", open, open), nonce, 1, &results),
                     RESULT_WHOLE);
    assert_int_equal(result_decode(str_format("%s%s", denied, open), nonce, 1, &results),
                     RESULT_FORGED);
}

TEST(a_proxy_url_gives_its_login) {
    Proxy proxy;
    assert_true(proxy_parse_url("http://srt.a%3Db:p@ss@[::1]:3128/", &proxy));
    assert_string_equal(proxy.host, "::1");
    assert_contains(proxy_http_request(&proxy, "a.invalid", NULL),
                    "CONNECT a.invalid:443 HTTP/1.1\r\n");
    assert_contains(proxy_http_request(&proxy, "a.invalid", ""), "Basic c3J0LmE9YjpwQHNz\r\n");
    assert_false(proxy_parse_url("https://proxy:443", &proxy));
}

TEST(only_a_status_line_gives_a_status) {
    assert_int_equal(proxy_http_status("HTTP/1.0 403 ", 13), 403);
    assert_int_equal(proxy_http_status("HTTP/1.1 403", 12), PROXY_REPLY_PARTIAL);
    assert_int_equal(proxy_http_status("HTTP/1.1 4031", 13), PROXY_REPLY_BAD);
    assert_int_equal(proxy_http_status("SSH-2.0 403 ", 12), PROXY_REPLY_BAD);
}

UNIT_MAIN(cmocka_unit_test(a_plan_keeps_every_byte_of_its_paths),
          cmocka_unit_test(attempts_that_met_the_same_share_a_record),
          cmocka_unit_test(no_cut_and_no_changed_character_passes_for_a_result),
          cmocka_unit_test(a_result_may_be_repeated_but_not_contradicted),
          cmocka_unit_test(a_proxy_url_gives_its_login),
          cmocka_unit_test(only_a_status_line_gives_a_status))
