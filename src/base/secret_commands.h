// The programs that take a secret on their command line without naming it as one.
#pragma once

#include "base/str.h"

// Which of them a command line has named so far. Any word may be one, since programs start others.
typedef struct {
    unsigned with_option, with_subcommand;
} SecretCommands;

void secret_commands_note(SecretCommands *named, const char *word, size_t length);
// If `word` starts with the short option by which one of them takes a password, that option: "-p"
// stands for -pVALUE, and "-p " for -p VALUE as well. Else NULL.
const char *secret_commands_option(SecretCommands named, const char *word);
// Whether all that follows this word is secret, as in `vault login`.
bool secret_commands_announce(SecretCommands named, const char *word, size_t length);
