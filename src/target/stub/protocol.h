// The model APIs, as far as one turn of the model goes.
#pragma once

#include "base/json.h"
#include "target/stub/http.h"

// A call in the agent's own terms.
typedef struct {
    const char *id, *tool;
    json_t *arguments; // an object, or a string for a tool that takes free text
} WireCall;

// What the model says: calls to tools, or with none, a word to end on.
typedef struct {
    const char *id; // differs in each turn
    LIST(WireCall) calls;
} Turn;

typedef struct {
    const char *path_end;
    const char *stream_type;
    bool streams_unasked;
    const char *(*render)(const Turn *turn, bool as_stream);
    // The tool to call when the request lists none, or NULL. Codex's default model gets no list.
    const char *unlisted_tool;
} Protocol;

const Protocol *protocol_for(const char *path); // or NULL
// The whole HTTP response.
const char *protocol_reply(const Protocol *protocol, const json_t *request, const Turn *turn);
