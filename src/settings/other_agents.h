// The dialects of Gemini CLI, Copilot CLI, OpenCode, pi and Cline.
#pragma once

#include "settings/key_paths.h"

typedef struct Layers Layers;

void gemini_find_layers(Layers *layers);
void gemini_find_rules(Reader *reader);
void gemini_find_routes(Reader *reader);
// The user's record of which folders Gemini CLI trusts, and what it says of the project.
const char *gemini_trust_file(const Settings *settings);
bool gemini_trusts_project(const Settings *settings);

void copilot_find_layers(Layers *layers);
void copilot_find_rules(Reader *reader);
void copilot_find_routes(Reader *reader);

void opencode_find_layers(Layers *layers);
void opencode_find_rules(Reader *reader);

// These two have no rules.
void pi_find_layers(Layers *layers);
void cline_find_layers(Layers *layers);

// The folder for an administrator's files: `name` in /etc, and `mac_name` in its place on macOS.
const char *administrators_folder(const char *name, const char *mac_name);
