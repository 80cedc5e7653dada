// The command table's rows, and what a command gets from the command line. Help, the manual page
// and the shell completions are all made from these rows.
#pragma once

#include "base/msg.h"

typedef enum {
    STATUS_OK = 0,
    STATUS_FAILED = 1,   // measured, and something is open that should not be
    STATUS_UNUSABLE = 2, // nothing was measured, or the input is bad
} Status;

typedef enum {
    OPTION_REPEATS = 1 << 0,        // else the last one counts
    OPTION_VALUE_OPTIONAL = 1 << 1, // only as --name=VALUE
    OPTION_HIDDEN = 1 << 2,
} OptionFlags;

// Its help is the message `option.COMMAND.NAME`, or else `option.NAME`.
typedef struct {
    const char *name;  // without the dashes; NULL ends a table
    const char *value; // NULL for a flag; a placeholder such as FILE; or all the choices, as a|b
    unsigned flags;
} Option;

typedef struct Command Command;

typedef struct {
    const char *name, *value;
} Given;

typedef struct {
    const Command *command;
    LIST(Given) given;
    Strings operands;
} Args;

// Its help is the messages `summary.NAME` (one line), `about.NAME` and `examples.NAME`.
struct Command {
    const char *name;
    const char *operands; // for the usage line, such as "OLD NEW"
    size_t least_operands, most_operands;
    const Option *options[4]; // tables, so that commands can share some
    // A command that returns STATUS_UNUSABLE sets the error, which the caller prints.
    Status (*run)(const Args *args, Error *error);
    bool is_hidden;
};

typedef LIST(const Command *) Commands;
typedef LIST(const Option *) Options;

Commands all_commands(void);
Options command_options(const Command *command); // with --lang and --help
Strings option_choices(const Option *option);    // empty when it takes any value
const char *option_term(const Option *option);   // --name VALUE
const char *option_help(const Command *command, const Option *option);
const char *command_usage(const Command *command);
const char *command_help(const Command *command);
const char *program_help(void);

// `words` are those after the command's name.
bool args_parse(const Command *command, Strings words, Args *args, Error *error);
bool args_has(const Args *args, const char *name);
const char *args_value(const Args *args, const char *name); // NULL if it wasn't given
Strings args_values(const Args *args, const char *name);
Strings args_list(const Args *args, const char *name); // the same, split at commas too
// A positive number of seconds. *milliseconds stays if the option wasn't given.
bool args_seconds(const Args *args, const char *name, int *milliseconds, Error *error);
