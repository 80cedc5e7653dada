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

// The turn's parts, in a protocol that has one for each call, or else one for the word.
static json_t *parts_of(const Turn *turn, json_t *(*part_for)(const WireCall *), json_t *word) {
    json_t *parts = json_array();
    EACH (call, turn->calls)
        json_array_append(parts, part_for(call));
    if (!turn->calls.count)
        json_array_append(parts, word);
    return parts;
}

static json_t *anthropic_call(const WireCall *call) {
    return json_pack("{ss ss ss so}", "type", "tool_use", "id", str_format("toolu_%s", call->id),
                     "name", call->tool, "input", call->arguments);
}

// A block starts empty, and a delta fills it.
static const char *anthropic_block_events(int index, json_t *block) {
    json_t *input = json_object_get(block, "input");
    json_t *delta =
        input ? json_pack("{ssss}", "type", "input_json_delta", "partial_json", json_compact(input))
              : json_pack("{ssss}", "type", "text_delta", "text", LAST_WORD);
    json_put(block, input ? "input" : "text", input ? json_object() : json_text(""));
    return str_format(
        "%s%s%s",
        event(json_pack("{sssiso}", "type", "content_block_start", "index", index, "content_block",
                        block)),
        event(json_pack("{sssiso}", "type", "content_block_delta", "index", index, "delta", delta)),
        event(json_pack("{sssi}", "type", "content_block_stop", "index", index)));
}

static const char *anthropic(const Turn *turn, bool as_stream) {
    const char *stop = turn->calls.count ? "tool_use" : "end_turn";
    json_t *blocks =
        parts_of(turn, anthropic_call, json_pack("{ssss}", "type", "text", "text", LAST_WORD));
    if (!as_stream)
        return json_compact(anthropic_message(turn, blocks, stop));
    Buf events = {0};
    buf_add(&events, event(json_pack("{ssso}", "type", "message_start", "message",
                                     anthropic_message(turn, json_array(), NULL))));
    for (size_t i = 0; i < json_array_size(blocks); i++)
        buf_add(&events, anthropic_block_events((int)i, json_array_get(blocks, i)));
    buf_add(&events,
            event(json_pack("{ss s{ss} s{sisi}}", "type", "message_delta", "delta", "stop_reason",
                            stop, "usage", "input_tokens", 1, "output_tokens", 1)));
    buf_add(&events, event(json_pack("{ss}", "type", "message_stop")));
    return buf_text(&events);
}

static json_t *responses_call(const WireCall *call) {
    if (json_is_string(call->arguments))
        return json_pack("{ss ss ss so}", "type", "custom_tool_call", "call_id", call->id, "name",
                         call->tool, "input", call->arguments);
    return json_pack("{ss ss ss ss ss ss}", "type", "function_call", "call_id", call->id, "name",
                     call->tool, "arguments", json_compact(call->arguments), "id",
                     str_format("fc_%s", call->id), "status", "completed");
}

static const char *responses(const Turn *turn, bool as_stream) {
    json_t *word = json_pack("{ss ss s[{ssss s[]}] ss ss}", "type", "message", "role", "assistant",
                             "content", "type", "output_text", "text", LAST_WORD, "annotations",
                             "id", str_format("msg_%s", turn->id), "status", "completed");
    json_t *items = parts_of(turn, responses_call, word);
    json_t *response = json_pack("{ss ss si ss ss so}", "id", str_format("resp_%s", turn->id),
                                 "object", "response", "created_at", 0, "model", "stub", "status",
                                 "completed", "output", items);
    if (!as_stream)
        return json_compact(response);
    Buf events = {0};
    for (size_t i = 0; i < json_array_size(items); i++)
        buf_add(&events,
                event(json_pack("{sssiso}", "type", "response.output_item.done", "output_index",
                                (int)i, "item", json_array_get(items, i))));
    buf_add(&events,
            event(json_pack("{ssso}", "type", "response.completed", "response", response)));
    return buf_text(&events);
}

// Ollama's differs from OpenAI's only in that its arguments are an object and not a string.
static json_t *chat_message(const Turn *turn, bool quotes_arguments) {
    json_t *calls = json_array();
    EACH (call, turn->calls)
        json_array_append(calls,
                          json_pack("{si ss ss s{ssso}}", "index", (int)json_array_size(calls),
                                    "id", call->id, "type", "function", "function", "name",
                                    call->tool, "arguments",
                                    quotes_arguments ? json_text(json_compact(call->arguments))
                                                     : call->arguments));
    return turn->calls.count
               ? json_pack("{ssssso}", "role", "assistant", "content", "", "tool_calls", calls)
               : json_pack("{ssss}", "role", "assistant", "content", LAST_WORD);
}

static const char *chat_completions(const Turn *turn, bool as_stream) {
    json_t *reply = json_pack("{ss ss si ss s[{si so ss}] s{sisisi}}", "id", turn->id, "object",
                              as_stream ? "chat.completion.chunk" : "chat.completion", "created", 0,
                              "model", "stub", "choices", "index", 0,
                              as_stream ? "delta" : "message", chat_message(turn, true),
                              "finish_reason", turn->calls.count ? "tool_calls" : "stop", "usage",
                              "prompt_tokens", 1, "completion_tokens", 1, "total_tokens", 2);
    return as_stream ? str_format("%sdata: [DONE]\n\n", event(reply)) : json_compact(reply);
}

static json_t *gemini_call(const WireCall *call) {
    return json_pack("{s{ssssso}}", "functionCall", "id", call->id, "name", call->tool, "args",
                     call->arguments);
}

static const char *gemini(const Turn *turn, bool as_stream) {
    json_t *parts = parts_of(turn, gemini_call, json_pack("{ss}", "text", LAST_WORD));
    json_t *reply = json_pack("{s[{s{ss so} ss}]}", "candidates", "content", "role", "model",
                              "parts", parts, "finishReason", "STOP");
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
