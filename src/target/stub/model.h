// The stub model: it asks for one shell command, keeps the output, and ends the conversation.
// No I/O here.
#pragma once

#include "target/stub/protocol.h"

typedef struct {
    const char *key; // a request must hold it, in a header or in its address
    Strings command;

    int turns;
    HttpRequest request; // the one that was answered with the call; without its body
    json_t *body;        // and its body. NULL until a shell tool has been offered
    const char *output;  // NULL until the command has ended
} Model;

// The whole HTTP response.
const char *model_answer(Model *model, const HttpRequest *request);
