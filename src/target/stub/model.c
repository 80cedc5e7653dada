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

static bool is_waiting(const Model *model) {
    EACH (sent, model->sent)
        if (!sent->is_answered)
            return true;
    return false;
}

bool model_is_done(const Model *model) {
    return model->body && model->script_turns == model->script.turns.count && !is_waiting(model);
}

ToolCall *model_call(const Model *model, const char *id) {
    EACH (sent, model->sent)
        if (str_ends(id, sent->wire.id))
            return sent->call;
    return NULL;
}

static void send_call(Model *model, SentCall sent) {
    sent.wire.id = str_format("call_%s", str_number((int64_t)model->sent.count + 1));
    LIST_ADD(model->sent, sent);
}

// Codex hands back a slow command's output in pieces, each under a header of its own.
static bool asks_for_more(const char *result, WireCall *wire) {
    const char *running = strstr(result, STILL_RUNNING), *output = strstr(result, OUTPUT_FOLLOWS);
    const char *digits = str_after(running, STILL_RUNNING);
    int64_t session;
    if (!running || !output || running > output ||
        !str_to_int(str_copy_n(digits, strcspn(digits, "\n")), 0, INT32_MAX, &session))
        return false;
    wire->tool = "write_stdin";
    wire->arguments =
        json_pack("{si ss si}", "session_id", (int)session, "chars", "", "yield_time_ms", 300000);
    return true;
}

static void take_result(Model *model, SentCall *sent, const char *text) {
    SentCall more = {.call = sent->call, .earlier_output = text};
    const char *output = str_after(strstr(text, OUTPUT_FOLLOWS), OUTPUT_FOLLOWS);
    bool is_shell = sent->call->kind <= TOOL_RETRY;
    if (is_shell && (output || sent->earlier_output))
        more.earlier_output =
            str_format("%s%s", str_or(sent->earlier_output, ""), str_or(output, ""));
    sent->is_answered = true;
    if (is_shell && asks_for_more(text, &more.wire))
        send_call(model, more);
    else
        sent->call->result = more.earlier_output;
}

// An agent may put a word of its own before our id. Where a protocol has no ids, the order tells,
// but only if no result is missing.
static const ToolResult *result_for(ToolResults results, const char *id, size_t place,
                                    size_t calls) {
    EACH (result, results)
        if (str_ends(result->id, id))
            return result;
    return results.count == calls && !results.items[place].id ? &results.items[place] : NULL;
}

// False if it holds a result that answers no call.
static bool take_results(Model *model, ToolResults results) {
    size_t calls = model->sent.count, answered = 0;
    for (size_t i = 0; i < calls; i++) {
        SentCall *sent = &model->sent.items[i];
        const ToolResult *result = result_for(results, sent->wire.id, i, calls);
        answered += result || sent->is_answered;
        if (result && !sent->is_answered)
            take_result(model, sent, result->text);
    }
    return results.count <= answered;
}

// Every agent has a shell, so a request without one is no part of the conversation.
static bool offers_tools(const Protocol *protocol, const json_t *body) {
    return tools_call(body, protocol->unlisted_tool, NULL, &(ToolCall){TOOL_SHELL}, &(WireCall){0});
}

static void send_next_turn(Model *model, const Protocol *protocol, const json_t *body) {
    const Script *script = &model->script;
    if (script->before_turn)
        script->before_turn(script->context, model->script_turns);
    EACH (call, script->turns.items[model->script_turns]) {
        SentCall sent = {.call = *call};
        if (!sent.call->is_dropped &&
            tools_call(body, protocol->unlisted_tool, script->tools, *call, &sent.wire))
            send_call(model, sent);
    }
    model->script_turns++;
}

// A call stays in the reply until it is answered, since a reply can be lost. But a side request,
// such as one for a title, offers no tool and gets only a word.
static Turn take_turn(Model *model, const Protocol *protocol, const json_t *body) {
    Turn turn = {.id = str_format("turn_%d", ++model->turns)};
    WireCall wire = {.id = turn.id};
    bool is_in_step = !model->body || take_results(model, tools_results(body));
    if (is_in_step && offers_tools(protocol, body)) {
        while (!is_waiting(model) && model->script_turns < model->script.turns.count)
            send_next_turn(model, protocol, body);
        EACH (sent, model->sent)
            if (!sent->is_answered)
                LIST_ADD(turn.calls, sent->wire);
    }
    if ((!is_in_step || model_is_done(model)) && tools_call_finish(body, &wire))
        LIST_ADD(turn.calls, wire);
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
    Turn turn = take_turn(model, protocol, body);
    if (!model->body && turn.calls.count) {
        model->request = (HttpRequest){.path = request->path, .headers = request->headers};
        model->body = body;
        if (model->before_first_calls)
            model->before_first_calls(model->context);
    }
    if (model->before_last_word && model_is_done(model))
        model->before_last_word(model->context);
    return protocol_reply(protocol, body, &turn);
}
