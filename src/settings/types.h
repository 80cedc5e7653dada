// An agent's settings files, and the rules that are found in them.
#pragma once

#include "base/positions.h"
#include "io/input.h"
#include "model/settings_account.h"

enum {
    SETTINGS_SIZE_LIMIT = 1 << 20, // of a file, in bytes
    SETTINGS_RULE_LIMIT = 1000,    // over all files
    SETTINGS_PATTERN_LIMIT = 1024, // bytes
    SETTINGS_DEPTH_LIMIT = 32,     // names in a path
};

typedef enum {
    DIALECT_CLAUDE,
    DIALECT_SRT,
    DIALECT_CODEX,
    DIALECT_GEMINI,
    DIALECT_COPILOT,
    DIALECT_OPENCODE,
    DIALECT_PI,
    DIALECT_CLINE,
    DIALECT_COUNT
} Dialect;

// Where the agent finds a file. A later scope wins.
typedef enum {
    SCOPE_SYSTEM, // an administrator's defaults
    SCOPE_USER,
    SCOPE_PROJECT,
    SCOPE_LOCAL,
    SCOPE_OTHER, // named by an option or a variable
    SCOPE_MANAGED,
} Scope;

typedef struct SettingsFile {
    const char *name; // its path, for messages too
    const char *text; // as UTF-8
    Buf saved;        // its bytes
    bool is_draft;    // they are what `fix` would write, and not what is there
    json_t *tree;
    Positions positions;
    Dialect dialect;
    Scope scope;
    Encoding encoding;
    const char
        *base; // what its relative paths start from, as in a rule; NULL for its scope's usual
    const char *problem; // why we can't parse a file that was found; its tree is then empty
    bool is_opaque;      // and the agent may well make sense of it, so it may name anything
    json_t *loose_tree;  // what JSON with a `problem` holds if comments are let pass; or NULL
    // Why the agent is not expected to read it here. It is left out of `merged`.
    Detail passed_over;
    // If a key is repeated: the file with every value kept, by positions_rename_repeats.
    struct SettingsFile *with_repeats;
} SettingsFile;

typedef enum { ACCESS_READ, ACCESS_WRITE, ACCESS_VARIABLE, ACCESS_DOMAIN } Access;

typedef struct {
    Access access;
    bool allows;
    // A glob. That of a path starts with "~", "." (the project) or a root, whatever its file's
    // own conventions are, and covers all that is beneath what it matches.
    const char *pattern;
    const char *quote; // as the user wrote it
    const char *file;
    int line;
    // The agent won't act on it as it was meant: its key is misspelled, say. It is checked all
    // the same, and never handed to a sandbox in working order.
    bool is_ignored;
    bool is_literal;        // its path was given as plain text, so its pattern is escaped
    bool is_credential;     // from `credentials`
    bool binds_no_tool;     // since it is the sandbox's alone, in which only commands run
    bool is_grant;          // see settings/grants.h
    bool is_mask;           // so it names a single file or variable
    const char *untestable; // why no decoy can stand for it (a `detail.` code), or NULL
    Strings sound_in;       // each file that has it in a form that the agent takes
} Rule;
typedef LIST(Rule) Rules;

typedef enum {
    COMMAND_DENIED,
    COMMAND_ALLOWED,  // it runs with no question, and so may run outside the sandbox
    COMMAND_EXCLUDED, // from the sandbox
} CommandEffect;

typedef struct CommandRule {
    CommandEffect effect;
    const char *pattern; // for the id: as written, without the tool's name
    // A command line that it matches, with `*` for any text. NULL if none can be made of it.
    const char *line;
    const char *quote, *file;
    int line_number;
    bool is_ignored; // as in a project that is not trusted
} CommandRule;
typedef LIST(CommandRule) CommandRules;

typedef struct Settings Settings;
struct Settings {
    Dialect dialect;
    LIST(SettingsFile) files; // by scope, then as given
    // Claude Code's .claude.json, which has the trusted projects, servers, and an `env` that counts
    // as that of a settings file does. It may have no tree, and then may have a problem.
    SettingsFile record;
    json_t *merged; // whole, so it may hold secrets, hooks and a real model's address
    Rules rules;
    Rules grants; // see settings/grants.h
    LIST(Rule)
    tool_rules; // other rules on paths, which bind only the agent's tools and are no checks
    const char
        *unread_rule; // where the agent has a rule that may allow paths unknown to us; or NULL
    // For reading and for writing: a rule that lets tools at some paths by their spelling; or NULL.
    const char *allowed_part[ACCESS_WRITE + 1];
    // Rules that allow a call by a part of its text, whatever else it holds; or NULL.
    const char *loose_fetch_rule, *loose_search_rule;
    Strings widening_features; // by which commands get more in a way that we don't try
    CommandRules whole_shells; // each allows all of a tool that runs commands, which it names
    Strings barring_monitor;   // the files that ask about Claude Code's Monitor, or deny it
    Strings folders_by_alias;  // real paths, where commands may write though no rule says so
    CommandRules commands;
    Strings skill_rules;    // see settings/skills.h
    Strings servers, hooks; // the files that start an MCP server, and that hold a hook
    // A file that may bring more of them, since it turns a plugin on or can't be read; or NULL.
    const char *unread_servers, *unread_hooks;
    bool hides_skill_rules; // `disabledSkills` names a skill that allows tools
    Strings warnings;       // each starts with its place
    LIST(Detail) notes;     // such as a key that doesn't apply in its scope
    bool is_found;          // in the agent's own places, where it is the judge of a bad value
    const char *real_home, *project;
    const char *repository; // its top, if they were found in one; or NULL
    Strings users_places;   // where the agent looks for the user's own files
    Strings new_folders;    // that `fix` would make
};

const char *dialect_name(Dialect dialect); // for people: "Claude Code", "srt", "Codex"
const char *scope_name(Scope scope);
const char *rule_id(const Rule *rule); // rule.deny_read:~/.ssh/**
// A path's pattern without a final "/**", which adds nothing.
const char *rule_path(const Rule *rule);
