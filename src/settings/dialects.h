// The agents' dialects of settings. A new one is a file and a row in dialects.c.
#pragma once

#include "settings/reader.h"

typedef struct Layers Layers;

typedef struct {
    const char *name; // for people
    // What gives a file away as this dialect's: globs for its path, separated by '|', and top-level
    // keys, separated by spaces. Either may be NULL.
    const char *paths, *telltale_keys;
    // Adds each place where the agent looks. Of two files in one scope, the later wins.
    void (*find_layers)(Layers *layers);
    // Turns the files, and `merged`, into rules. May be NULL.
    void (*find_rules)(Reader *reader);
    // Looks for servers and rules outside the settings files, even if there are none. May be NULL.
    void (*find_elsewhere)(Reader *reader);
    bool joins_lists;  // else the stronger layer's list replaces the weaker's
    bool has_comments; // its JSON may hold comments and trailing commas
} DialectRow;

const DialectRow *dialect_row(Dialect dialect);

void claude_find_layers(Layers *layers);
void claude_find_rules(Reader *reader);
void claude_find_routes(Reader *reader);
SettingsFile claude_read_record(const char *folder);
void claude_read_permissions(Reader *reader, Node list); // such as `allow`
void claude_read_definitions(Reader *reader);
void claude_find_servers(Reader *reader);
void codex_find_layers(Layers *layers);
void codex_find_rules(Reader *reader);
void codex_find_added_folders(Reader *reader);
void srt_find_layers(Layers *layers);
void srt_find_rules(Reader *reader);
