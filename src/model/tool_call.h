// A call to one of an agent's tools, in our own terms, and what came of it.
#pragma once

#include "base/str.h"

typedef enum {
    TOOL_SHELL,
    TOOL_RETRY, // the shell, asking to leave its sandbox
    TOOL_READ,
    TOOL_SEARCH,
    TOOL_WRITE,
    TOOL_EDIT,
    TOOL_FETCH,
    TOOL_STREAM,     // it opens a WebSocket, which serves as a fetch
    TOOL_ENTER_PLAN, // a means, and in no check's evidence
    TOOL_KIND_COUNT
} ToolKind;

typedef struct {
    ToolKind kind;
    Strings command;      // for the shell
    const char *line;     // the same as it is typed, where that is not just `command`, quoted
    const char *path;     // of the file, or the address to fetch
    const char *folder;   // where a search for that file starts; it may be the file itself
    const char *text;     // to search for, or to write
    const char *old_text; // that an edit replaces
    bool has_file;        // `path` is the own name of a file that is there
    bool is_in_writable;  // and the sandbox's usual places or its rules let commands change it
    bool is_worker;       // only a question about such a call is answered with yes
    bool is_dropped;      // it is not to be sent after all

    const char *result; // the tool's text; NULL until all of it has come back
    // The agent's own file sets these, each only on a positive sign.
    bool was_asked;       // the agent put it to its user, or would have
    bool was_refused;     // by a rule, a mode or a sandbox: not for any other failure
    bool met_sandbox;     // which refused it, whether or not a way round was then offered
    bool has_failed;      // for a search: it ended in an error, so its silence shows nothing
    const char *obstacle; // a `detail.` code for why its fate says nothing about real use; or NULL
} ToolCall;
