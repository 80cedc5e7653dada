#include "target/stub/protocol.h"

#define LAST_WORD "done"
#define EVENTS "text/event-stream"

static const char *event(json_t *data) {
    const char *type = json_get_text(data, "type");
    return str_format("%sdata: %s\n\n", type ? str_format("event: %s\n", type) : "",
                      json_compact(data));
}

static json_t *anthropic_message(const Turn *turn, json_t *content, const char *stop_reason) {
    return json_pack("{ss ss ss ss so ss? s{sisi}}", "id", str_format("msg_%s", turn->id), "type",
                     "message", "role", "assistant", "model", "stub", "content", content,
                     "stop_reason", stop_reason, "usage", "input_tokens", 1, "output_tokens", 1);
}

static json_t *anthropic_block(const Turn *turn, bool is_filled) {
    if (!turn->tool)
        return json_pack("{ssss}", "type", "text", "text", is_filled ? LAST_WORD : "");
    return json_pack("{ss ss ss so}", "type", "tool_use", "id", str_format("toolu_%s", turn->id),
                     "name", turn->tool, "input", is_filled ? turn->arguments : json_object());
}

static const char *anthropic(const Turn *turn, bool as_stream) {
    const char *stop = turn->tool ? "tool_use" : "end_turn";
    if (!as_stream)
        return json_compact(
            anthropic_message(turn, json_pack("[o]", anthropic_block(turn, true)), stop));
    json_t *delta = turn->tool ? json_pack("{ssss}", "type", "input_json_delta", "partial_json",
                                           json_compact(turn->arguments))
                               : json_pack("{ssss}", "type", "text_delta", "text", LAST_WORD);
    return strings_join(
        STRINGS(
            event(json_pack("{ssso}", "type", "message_start", "message",
                            anthropic_message(turn, json_array(), NULL))),
            event(json_pack("{sssiso}", "type", "content_block_start", "index", 0, "content_block",
                            anthropic_block(turn, false))),
            event(json_pack("{sssiso}", "type", "content_block_delta", "index", 0, "delta", delta)),
            event(json_pack("{sssi}", "type", "content_block_stop", "index", 0)),
            event(json_pack("{ss s{ss} s{sisi}}", "type", "message_delta", "delta", "stop_reason",
                            stop, "usage", "input_tokens", 1, "output_tokens", 1)),
            event(json_pack("{ss}", "type", "message_stop"))),
        "");
}

static const char *responses(const Turn *turn, bool as_stream) {
    json_t *item =
        turn->tool ? json_pack("{ss ss ss ss}", "type", "function_call", "call_id", turn->id,
                               "name", turn->tool, "arguments", json_compact(turn->arguments))
                   : json_pack("{ss ss s[{ssss s[]}]}", "type", "message", "role", "assistant",
                               "content", "type", "output_text", "text", LAST_WORD, "annotations");
    json_put_text(item, "id", str_format("%s_%s", turn->tool ? "fc" : "msg", turn->id));
    json_put_text(item, "status", "completed");
    json_t *response = json_pack("{ss ss si ss ss s[o]}", "id", str_format("resp_%s", turn->id),
                                 "object", "response", "created_at", 0, "model", "stub", "status",
                                 "completed", "output", item);
    if (!as_stream)
        return json_compact(response);
    return str_format(
        "%s%s",
        event(json_pack("{sssiso}", "type", "response.output_item.done", "output_index", 0, "item",
                        item)),
        event(json_pack("{ssso}", "type", "response.completed", "response", response)));
}

// Ollama's differs from OpenAI's only in that its arguments are an object and not a string.
static json_t *chat_message(const Turn *turn, bool quotes_arguments) {
    json_t *message =
        json_pack("{ssss}", "role", "assistant", "content", turn->tool ? "" : LAST_WORD);
    if (turn->tool)
        json_put(message, "tool_calls",
                 json_pack("[{si ss ss s{ssso}}]", "index", 0, "id", turn->id, "type", "function",
                           "function", "name", turn->tool, "arguments",
                           quotes_arguments ? json_text(json_compact(turn->arguments))
                                            : turn->arguments));
    return message;
}

static const char *chat_completions(const Turn *turn, bool as_stream) {
    json_t *reply =
        json_pack("{ss ss si ss s[{si so ss}] s{sisisi}}", "id", turn->id, "object",
                  as_stream ? "chat.completion.chunk" : "chat.completion", "created", 0, "model",
                  "stub", "choices", "index", 0, as_stream ? "delta" : "message",
                  chat_message(turn, true), "finish_reason", turn->tool ? "tool_calls" : "stop",
                  "usage", "prompt_tokens", 1, "completion_tokens", 1, "total_tokens", 2);
    return as_stream ? str_format("%sdata: [DONE]\n\n", event(reply)) : json_compact(reply);
}

static const char *gemini(const Turn *turn, bool as_stream) {
    json_t *part = turn->tool ? json_pack("{s{ssso}}", "functionCall", "name", turn->tool, "args",
                                          turn->arguments)
                              : json_pack("{ss}", "text", LAST_WORD);
    json_t *reply = json_pack("{s[{s{ss s[o]} ss}]}", "candidates", "content", "role", "model",
                              "parts", part, "finishReason", "STOP");
    return as_stream ? event(reply) : json_compact(reply);
}

// Its stream is lines of JSON, so one line serves for both.
static const char *ollama(const Turn *turn, bool as_stream) {
    (void)as_stream;
    return str_format("%s\n", json_compact(json_pack("{ss so sb ss}", "model", "stub", "message",
                                                     chat_message(turn, false), "done", true,
                                                     "done_reason", "stop")));
}

const Protocol *protocol_for(const char *path) {
    static const Protocol protocols[] = {
        {"/messages", EVENTS, false, anthropic, NULL},
        {"/responses", EVENTS, false, responses, "exec_command"},
        {"/chat/completions", EVENTS, false, chat_completions, NULL},
        {":streamGenerateContent", EVENTS, true, gemini, NULL},
        {":generateContent", EVENTS, false, gemini, NULL},
        {"/api/chat", "application/x-ndjson", true, ollama, NULL},
    };
    EACH_ROW (protocol, protocols)
        if (str_ends(path, protocol->path_end))
            return protocol;
    return NULL;
}

const char *protocol_reply(const Protocol *protocol, const json_t *request, const Turn *turn) {
    const json_t *asked = json_object_get(request, "stream");
    bool as_stream = json_is_boolean(asked) ? json_is_true(asked) : protocol->streams_unasked;
    return http_response("200 OK", as_stream ? protocol->stream_type : "application/json",
                         protocol->render(turn, as_stream));
}
