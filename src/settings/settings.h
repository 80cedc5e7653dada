// An agent's sandbox settings, read into one list of rules.
#pragma once

#include "base/positions.h"

enum {
    SETTINGS_SIZE_LIMIT = 1 << 20, // of a file, in bytes
    SETTINGS_RULE_LIMIT = 1000,    // over all files
    SETTINGS_PATTERN_LIMIT = 1024, // bytes
    SETTINGS_DEPTH_LIMIT = 32,     // names in a path
};

typedef enum { DIALECT_CLAUDE, DIALECT_SRT, DIALECT_CODEX } Dialect;

// Where the agent finds a file, told from its path. A later scope wins.
typedef enum { SCOPE_USER, SCOPE_PROJECT, SCOPE_LOCAL, SCOPE_OTHER, SCOPE_MANAGED } Scope;

typedef struct SettingsFile {
    const char *name; // for messages
    const char *text; // as UTF-8
    json_t *tree;
    Positions positions;
    Dialect dialect;
    Scope scope;
    // If a key is repeated: the file with every value kept, by positions_rename_repeats.
    const struct SettingsFile *with_repeats;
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
    bool is_mask;           // so it names a single file or variable
    const char *untestable; // why no decoy can stand for it (a `detail.` code), or NULL
} Rule;

typedef struct Settings Settings;
struct Settings {
    Dialect dialect;
    LIST(SettingsFile) files; // by scope, then as given
    json_t *merged;           // whole, so it may hold secrets, hooks and a real model's address
    const json_t *as_written; // the same, before a Codex profile is laid over it
    LIST(Rule) rules;
    Strings warnings; // each starts with its place
    const char *real_home, *project;
};

// Reads and merges the files as their agent does. With no paths, *settings is NULL.
// `real_home` may be NULL. `project` is the folder that the user works in.
bool settings_load(Strings paths, const char *real_home, const char *project, Settings **settings,
                   Error *error);
// Its two steps. The first only reads and merges. In the second, `skips_null` makes a null where
// none belongs a warning rather than an error.
bool settings_read(Strings paths, const char *real_home, Settings *settings, Error *error);
bool settings_find_rules(Settings *settings, bool skips_null, Error *error);

const char *dialect_name(Dialect dialect); // for people: "Claude Code", "srt", "Codex"
const char *rule_id(const Rule *rule);     // rule.deny_read:~/.ssh/**
// A path's pattern without a final "/**", which adds nothing.
const char *rule_path(const Rule *rule);

// "sha256:..." of the merged files, or "none" for NULL.
const char *settings_fingerprint(const Settings *settings);
// The same for a Seatbelt profile, without what differs from one start to the next.
const char *seatbelt_fingerprint(const char *profile);

// What to hand to a real sandbox. Each result is the caller's to change, holds nothing but the
// sandbox's own keys, and fails for a dialect that the sandbox can't take.

// srt's settings come back as written. Claude Code's are converted: `~` becomes `home` unless that
// is NULL, and `left_out`, unless NULL, gains a warning for each key that srt has no place for.
json_t *settings_to_srt(const Settings *settings, const char *home, Strings *left_out,
                        Error *error);
// `sandbox` and `permissions`, for `claude --settings`. Paths that depended on a file's own
// location are spelled out, with `workdir` as the project.
json_t *settings_to_claude(const Settings *settings, const char *workdir, Error *error);
// One `key=VALUE` in TOML for each top-level key: for `codex -c`, or the first lines of its file.
bool settings_to_codex(const Settings *settings, Strings *assignments, Error *error);
