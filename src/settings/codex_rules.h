// The kinds of file that Codex reads: config.toml and its like, those in rules/, and hooks.json.
#pragma once

#include "settings/reader.h"

bool codex_is_rules(const SettingsFile *file);
bool codex_is_config(const SettingsFile *file); // neither rules nor hooks

// The prefix_rule calls in Starlark text, as a list of objects with `pattern` and `decision`, each
// placed in *positions. Nothing is evaluated: a value that is not spelled out is null. Whether the
// text is valid is left to Codex.
json_t *codex_scan_rules(const char *text, size_t length, Positions *positions);
// Gives a file that has its `text` a tree in the form of requirements.toml's `rules`.
void codex_parse_rules(SettingsFile *file);

// Fills in the settings' commands, servers and hooks.
void codex_find_routes(Reader *reader);
