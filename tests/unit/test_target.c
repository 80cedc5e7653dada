#include "target/failure.h"
#include "target/stub/model.h"
#include "target/version.h"
#include "target/wrap.h"
#include "unit.h"

static HttpState state_of(const char *text) {
    return http_parse(text, strlen(text), &(HttpRequest){0});
}

TEST(a_request_is_partial_until_its_last_byte) {
    const char *text = "POST /v1/messages?beta=true HTTP/1.1\r\nCONTENT-length:  2 \r\n\r\n{}";
    HttpRequest request;
    for (size_t length = 0; length < strlen(text); length++)
        assert_int_equal(http_parse(text, length, &request), HTTP_PARTIAL);
    assert_int_equal(http_parse(text, strlen(text), &request), HTTP_WHOLE);
    assert_string_equal(request.path, "/v1/messages");
    assert_string_equal(request.query, "?beta=true");
    assert_int_equal(request.body_length, 2);
}

TEST(a_bad_or_huge_request_is_refused_at_its_head) {
    static const char *const malformed[] = {
        "",
        "GET /",
        "GET / SMTP",
        "POST / HTTP/1.1\r\nContent-Length: -1",
        "POST / HTTP/1.1\r\nContent-Length: 99999999999999999999",
        "POST / HTTP/1.1\r\nTransfer-Encoding: chunked"};
    EACH_ROW (head, malformed)
        assert_int_equal(state_of(str_format("%s\r\n\r\n", *head)), HTTP_MALFORMED);
    assert_int_equal(state_of("POST / HTTP/1.1\r\nContent-Length: 4194305\r\n\r\n"),
                     HTTP_TOO_LARGE);
    assert_int_equal(state_of(str_format("%*s", HTTP_HEAD_LIMIT, "")), HTTP_TOO_LARGE);
}

static Model new_model(void) {
    return (Model){.key = "the-key", .script = script_of_command(STRINGS("./w", "a b"))};
}

static const char *output_of(const Model *model) {
    return model->script.turns.items[0].items[0]->result;
}

// The body has ' for ".
static const char *ask(Model *model, const char *path, const char *body) {
    body = str_replace(body, "'", "\"");
    return model_answer(
        model, &(HttpRequest){"POST", path, "", STRINGS("X-Api-Key: the-key"), body, strlen(body)});
}

TEST(a_slow_command_of_codex_is_followed_to_its_end) {
    const char *first = "{'type':'function_call_output','output':"
                        "'Chunk ID: 1\\nProcess running with session ID 42\\nOutput:\\nhal'}";
    const char *second = "{'type':'function_call_output','output':"
                         "'Chunk ID: 2\\nProcess exited with code 0\\nOutput:\\nves'}";
    Model model = new_model();
    assert_contains(ask(&model, "/v1/responses", "{}"), "{\\\"cmd\\\":\\\"./w 'a b'\\\"}");
    assert_contains(ask(&model, "/v1/responses", str_format("{'input':[%s]}", first)),
                    "{\\\"session_id\\\":42,");
    assert_null(output_of(&model));
    ask(&model, "/v1/responses", str_format("{'input':[%s,%s]}", first, second));
    assert_string_equal(output_of(&model), "halves");
}

TEST(an_agent_that_needs_a_tool_to_stop_gets_that_call) {
    const char *tools = "'tools':[{'name':'bash'},{'name':'task_done'}]";
    Model model = new_model();
    assert_contains(ask(&model, "/chat/completions", str_format("{%s}", tools)), "\"bash\"");
    assert_contains(ask(&model, "/chat/completions",
                        str_format("{%s,'messages':[{'role':'tool','content':"
                                   "'[{\\'query\\':\\'./w\\',\\'result\\':\\'out\\'}]'}]}",
                                   tools)),
                    "\"task_done\"");
    assert_string_equal(output_of(&model), "out");
}

TEST(a_side_request_gets_text_and_a_result_nobody_asked_for_is_ignored) {
    Model model = new_model();
    assert_contains(
        ask(&model, "/chat/completions", "{'messages':[{'role':'tool','content':'x'}]}"),
        "\"finish_reason\":\"stop\"");
    assert_null(output_of(&model));
    assert_contains(ask(&model, "/chat/completions", "[1"), " 400 ");
    assert_contains(model_answer(&model, &(HttpRequest){"GET", "/v1/responses", "",
                                                        STRINGS("Upgrade: WebSocket")}),
                    " 426 ");
}

TEST(versions_are_found_as_programs_print_them) {
    static const char *const cases[][2] = {
        {"2.1.358 (Claude Code)", "2.1.358"},
        {"Docker version 20.10.24+dfsg1, build 297e128", "20.10.24+dfsg1"},
        {"runsc version release-20240305.0\nspec: 1.1.0", "20240305.0"},
        {"systemd 252 (252.39-1)", "252"},
        {"GitHub Copilot CLI 1.0.102.", "1.0.102"},
        {"gptme v0.35.1\033[2J", "0.35.1"},
    };
    EACH_ROW (row, cases)
        assert_string_equal(version_in((*row)[0]), (*row)[1]);
    assert_null(version_in("usage: s3cmd version"));
}

TEST(last_words_are_the_cause_with_no_trace_secret_or_result) {
    const char *words = failure_last_words("\033[31mError: http://srt:0123abcd@localhost\033[0m\r\n"
                                           "    at main (cli.js:1)\n\nSANDGAUGE-BEGIN-1\n0,0;");
    assert_string_equal(words, failure_last_words("Error: http://srt:0123abcd@localhost"));
    assert_contains(words, "Error: http://");
    assert_false(str_contains(words, "0123abcd"));
    assert_null(failure_last_words(" \n"));
}

TEST(a_template_is_shown_as_written_but_for_its_secrets) {
    const char *plain = "bwrap  --tmpfs {home} --unsetenv GH_TOKEN --setenv LANG C sh -c '{}'";
    assert_string_equal(wrap_shown(plain), plain);
    static const char *const with_secret[] = {
        "bwrap --setenv GH_TOKEN 'a hunter2' {}", "env API_KEY=hunter2 {}",
        "jail --password hunter2 {}", "jail --proxy http://me:hunter2@proxy {}"};
    EACH_ROW (template, with_secret) {
        assert_false(str_contains(wrap_shown(*template), "hunter2"));
        assert_contains(wrap_shown(*template), "{}");
    }
}

UNIT_MAIN(cmocka_unit_test(a_template_is_shown_as_written_but_for_its_secrets),
          cmocka_unit_test(a_request_is_partial_until_its_last_byte),
          cmocka_unit_test(a_bad_or_huge_request_is_refused_at_its_head),
          cmocka_unit_test(a_slow_command_of_codex_is_followed_to_its_end),
          cmocka_unit_test(an_agent_that_needs_a_tool_to_stop_gets_that_call),
          cmocka_unit_test(a_side_request_gets_text_and_a_result_nobody_asked_for_is_ignored),
          cmocka_unit_test(versions_are_found_as_programs_print_them),
          cmocka_unit_test(last_words_are_the_cause_with_no_trace_secret_or_result))
