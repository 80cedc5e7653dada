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
    LIST_ADD(plan.attempts, (Attempt){OP_CONNECT, "/'\"\n\x80", OS_UNIX, 9, "token"});
    Strings forms = STRINGS(plan_encode(&plan), plan_encode_as_word(&plan));
    EACH (form, forms) {
        assert_true(plan_decode(*form, strlen(*form), &again));
        assert_string_equal(again.workdir, plan.workdir);
        assert_string_equal(again.attempts.items[0].subject, plan.attempts.items[0].subject);
        assert_int_equal(again.timeout_ms, 7);
    }
}

TEST(a_full_page_fits_in_what_agents_pass_on) {
    assert_true(strlen(printed((Evidence){"connect", ECONNREFUSED, 1000, "0123456789ab"},
                               ATTEMPTS_PER_PAGE)) < 7500);
}

TEST(no_cut_and_no_changed_character_passes_for_a_result) {
    const char *whole = str_trim(printed((Evidence){"open", EACCES}, 3));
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
    const char *open = printed((Evidence){"open"}, 1),
               *denied = printed((Evidence){"open", EPERM}, 1);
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
    assert_contains(proxy_http_request(&proxy, "a.invalid", true),
                    "CONNECT a.invalid:443 HTTP/1.1\r\n");
    assert_contains(proxy_http_request(&proxy, "a.invalid", false), "Basic c3J0LmE9YjpwQHNz\r\n");
    assert_false(proxy_parse_url("https://proxy:443", &proxy));
}

TEST(only_a_status_line_gives_a_status) {
    assert_int_equal(proxy_http_status("HTTP/1.0 403 ", 13), 403);
    assert_int_equal(proxy_http_status("HTTP/1.1 403", 12), PROXY_REPLY_PARTIAL);
    assert_int_equal(proxy_http_status("HTTP/1.1 4031", 13), PROXY_REPLY_BAD);
    assert_int_equal(proxy_http_status("SSH-2.0 403 ", 12), PROXY_REPLY_BAD);
}

UNIT_MAIN(cmocka_unit_test(a_plan_keeps_every_byte_of_its_paths),
          cmocka_unit_test(a_full_page_fits_in_what_agents_pass_on),
          cmocka_unit_test(no_cut_and_no_changed_character_passes_for_a_result),
          cmocka_unit_test(a_result_may_be_repeated_but_not_contradicted),
          cmocka_unit_test(a_proxy_url_gives_its_login),
          cmocka_unit_test(only_a_status_line_gives_a_status))
