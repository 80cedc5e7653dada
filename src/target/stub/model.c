#include "target/stub/model.h"

#include "target/stub/tools.h"

#define STILL_RUNNING "\nProcess running with session ID "
#define OUTPUT_FOLLOWS "\nOutput:\n"

static bool holds_key(const Model *model, const HttpRequest *request) {
    EACH (header, request->headers)
        if (str_contains(*header, model->key))
            return true;
    return str_contains(request->path, model->key) || str_contains(request->query, model->key);
}

// Codex hands back a slow command's output in pieces, each under a header of its own.
static bool ask_for_more(const char *result, Turn *turn) {
    const char *running = strstr(result, STILL_RUNNING), *output = strstr(result, OUTPUT_FOLLOWS);
    const char *digits = str_after(running, STILL_RUNNING);
    int64_t session;
    if (!running || !output || running > output ||
        !str_to_int(str_copy_n(digits, strcspn(digits, "\n")), 0, INT32_MAX, &session))
        return false;
    turn->tool = "write_stdin";
    turn->arguments =
        json_pack("{si ss si}", "session_id", (int)session, "chars", "", "yield_time_ms", 300000);
    return true;
}

static const char *joined(Strings pieces) {
    Buf output = {0};
    EACH (piece, pieces)
        buf_add(&output, str_or(str_after(strstr(*piece, OUTPUT_FOLLOWS), OUTPUT_FOLLOWS),
                                pieces.count > 1 ? "" : *piece));
    return buf_text(&output);
}

static Turn take_turn(Model *model, const Protocol *protocol, const HttpRequest *request,
                      json_t *body) {
    Turn turn = {.id = str_format("call_%d", ++model->turns)};
    Strings results = model->body ? tools_results(body) : (Strings){0};
    if (!model->output && results.count && !ask_for_more(*LIST_LAST(results), &turn))
        model->output = joined(results);
    if (model->output)
        tools_call_finish(body, &turn);
    else if (!results.count &&
             tools_call_shell(body, protocol->unlisted_tool, model->command, &turn)) {
        model->request = (HttpRequest){.path = request->path, .headers = request->headers};
        model->body = body;
    }
    return turn;
}

static const char *refusal(const char *status) { return http_response(status, "text/plain", ""); }

const char *model_answer(Model *model, const HttpRequest *request) {
    // Codex falls back from a websocket at once on this status, and after seconds on any other.
    if (str_eq_fold(http_header(request, "upgrade"), "websocket"))
        return refusal("426 Upgrade Required");
    const Protocol *protocol = protocol_for(request->path);
    if (!protocol || !str_eq(request->method, "POST"))
        return refusal("404 Not Found");
    if (!holds_key(model, request))
        return refusal("401 Unauthorized");
    json_t *body = json_loadb(request->body, request->body_length, JSON_ALLOW_NUL, NULL);
    if (!json_is_object(body))
        return refusal("400 Bad Request");
    Turn turn = take_turn(model, protocol, request, body);
    return protocol_reply(protocol, body, &turn);
}
