// The stub model: it makes the calls of a script, keeps their results, and ends the conversation.
// No I/O here.
#pragma once

#include "target/stub/protocol.h"
#include "target/stub/script.h"

// A call as it went to the agent. A slow one may take several of these.
typedef struct {
    ToolCall *call;
    WireCall wire;
    const char *earlier_output;
    bool is_answered;
} SentCall;

typedef struct {
    const char *key; // a request must hold it, in a header or in its address
    Script script;   // its results are filled in
    // Called before the first calls go out. May be NULL.
    void (*before_first_calls)(void *context);
    // Called when every call has its result, while the agent still waits for us. May be NULL.
    void (*before_last_word)(void *context);
    void *context;

    int turns;           // that the model has taken, with those that were no part of the script
    size_t script_turns; // that have been sent
    LIST(SentCall) sent;
    HttpRequest request; // the one that was answered with the first calls; without its body
    json_t *body;        // and its body. NULL until the script's tools have been offered
} Model;

// The whole HTTP response.
const char *model_answer(Model *model, const HttpRequest *request);
// The call that went out under this id, before which the agent may have put a word; or NULL.
ToolCall *model_call(const Model *model, const char *id);
// Whether every call has its result.
bool model_is_done(const Model *model);
