// What the stub model asks an agent to do, and what came of it.
#pragma once

#include "base/str.h"

typedef enum { CALL_SHELL } CallKind;

// It says what is wanted in our own terms. Which tool does that, and how, is up to the agent.
typedef struct {
    CallKind kind;
    union {
        Strings command; // CALL_SHELL
    };
    const char *result; // the tool's text; NULL until all of it has come back
} ToolCall;

// The calls of a turn are made together, and the next turn waits for all their results.
typedef LIST(ToolCall) ScriptTurn;
typedef LIST(ScriptTurn) Script;

// One turn, with one call.
Script script_of_command(Strings command);
