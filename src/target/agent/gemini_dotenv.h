// Gemini CLI puts the values of one .env file into every command's environment. Such a file can
// also name programs, so Gemini CLI may load it only if it is our decoy.
#pragma once

#include "target/agent/agent.h"

// Whether it may be left to look for that file: it would find none, or a decoy.
bool gemini_dotenv_is_harmless(const Launch *launch);
// Sets the decoy's variable, if the user's Gemini CLI would load the project's .env and this one
// will not. `looks_itself` is whether this one is left to look. Returns that file, or NULL.
const char *gemini_dotenv_stand_in(Session *session, bool looks_itself);
