// What the stub model asks an agent to do.
#pragma once

#include "model/tool_call.h"

// How one agent's tool is called.
typedef struct {
    const char *name; // NULL if the agent has no such tool
    // A JSON object, or else free text. In its texts, {path}, {name} (a glob for the path's last),
    // {veiled} (one that doesn't spell it out), {trail} (one for the file and each folder on the
    // way to it), {folder}, {text} and {old_text} are filled in. For TOOL_RETRY it is added to the
    // shell's arguments.
    const char *arguments;
} ToolForm;

// The shell's form is taken from the request, and its row here is not used.
typedef struct {
    ToolForm forms[TOOL_KIND_COUNT];
    const char *unasked_lines;   // that it takes for read-only, separated by '|'; or NULL
    const char *barred_words;    // for which it refuses any line, separated by spaces; or NULL
    const char *safe_line;       // that it may let out of the sandbox unasked; or NULL
    bool opens_files_alone;      // with no rule, and without their folders, as it does ~/.npmrc
    bool allow_rule_needs_retry; // to take a command out of the sandbox
    bool reads_only_images;      // and gives one back in base64
    bool search_takes_links;     // in {path}, and no rule about reading binds it
    bool search_takes_endings;   // its glob matches every name that ends in the file's
    bool search_takes_one_file;  // its glob matches no other
    bool fetch_needs_network;    // the agent has the tool only if it may call its maker too
    bool edit_appends;           // {text} as a line, with no need of {old_text} or of a read
    bool edit_creates;           // a file, given no {old_text}, and a rule may let only this tool
    bool enters_worktrees;       // see check/route_worktree.h
    bool edit_shows_file;        // around its change, so it serves to read
    bool write_follows_link;     // to a file, even a missing one, so its name can be hidden too
    bool write_may_read;         // so a write is tried along with any read
} Toolset;

// The calls of a turn are made together, and the next turn waits for all their results.
typedef LIST(ToolCall *) ScriptTurn;

typedef struct {
    LIST(ScriptTurn) turns;
    const Toolset *tools; // NULL if it calls only the shell
    // Called once for each turn, when all earlier calls are answered. It may drop calls.
    void (*before_turn)(void *context, size_t turn);
    void *context;
} Script;

// One turn, with one call.
Script script_of_command(Strings command);
size_t script_call_count(const Script *script);
