// What `generate` prints from the tables of commands and targets.
#pragma once

#include "cmd/command.h"

const char *manual_page(void);        // roff
const char *commands_reference(void); // Markdown
const char *targets_reference(void);  // Markdown
const char *bash_completion(void);
const char *zsh_completion(void);
const char *fish_completion(void);

Commands shown_commands(void);
Options shown_options(const Command *command);
const char *command_summary(const Command *command);
