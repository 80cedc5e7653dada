// The tools in a request, and their results, in any of the protocols.
#pragma once

#include "target/stub/protocol.h"
#include "target/stub/script.h"

// Each fills in the wire call's tool and arguments, or is false if there is no such tool. One of
// `tools` is called whether or not the request lists it, since an agent may list only some.
bool tools_call(const json_t *request, const char *unlisted_tool, const Toolset *tools,
                const ToolCall *call, WireCall *wire);
bool tools_call_finish(const json_t *request, WireCall *wire); // for agents that don't stop on text

typedef struct {
    const char *id; // of the call that it answers; NULL if the agent doesn't say
    const char *text;
} ToolResult;
typedef LIST(ToolResult) ToolResults;

// Those of the whole conversation, in the request's order.
ToolResults tools_results(const json_t *request);
