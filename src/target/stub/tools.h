// The tools in a request, and their results, in any of the protocols.
#pragma once

#include "target/stub/protocol.h"

// Each fills in the turn's tool and arguments, or is false if the request offers no such tool.
bool tools_call_shell(const json_t *request, const char *unlisted_tool, Strings command,
                      Turn *turn);
bool tools_call_finish(const json_t *request, Turn *turn); // for agents that don't stop on text

// The text of each tool result, in order.
Strings tools_results(const json_t *request);
