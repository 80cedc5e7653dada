// What the dialects share while they turn settings into rules.
#pragma once

#include "settings/types.h"

// A value, and where it stands.
typedef struct {
    const SettingsFile *file;
    json_t *value;
    const json_t *parent;
    const char *key; // for an item, that of its list
    size_t index;
    bool is_ignored; // the agent never sees it
} Node;

typedef struct {
    Settings *settings;
    bool skips_null;
    size_t guesses;      // at what an unknown key was meant to be
    size_t choices;      // the {a,b} that were spelled out
    const char *problem; // the first that makes the settings unusable
} Reader;

Node node_root(const SettingsFile *file);
Node node_member(Node object, const char *key);
Node node_item(Node list, size_t index);
// The value at this path of keys, from the file that has the last word on it.
Node node_find(const Settings *settings, Strings keys);
const char *node_place(Node node);

void reader_warn(Reader *reader, Node node, const char *text);
// Only a warning for files that the agent reads by itself, since it is then the judge.
void reader_refuse(Reader *reader, Node node, const char *text);
void refuse_as_too_many(Reader *reader, Node node);
// Adds `rule`, unless it is there already, with the place of `node`, which it quotes by default.
void reader_add(Reader *reader, Node node, Rule rule);
// The same for a rule whose pattern is a path as written, relative to `base` unless it has a root.
void reader_add_path(Reader *reader, Node node, Rule rule, const char *base);
void reader_add_domain(Reader *reader, Node node, Rule rule);
// Each gives the rule the place of `node`, which it quotes by default. A tool rule's path is as for
// reader_add_path.
void reader_add_command(Reader *reader, Node node, CommandRule rule);
void reader_add_tool_rule(Reader *reader, Node node, Rule rule, const char *base);
const char *path_anchored(const char *path, const char *base);
const char *path_as_in_rules(const char *path, const char *home); // with ~ for the home

// Later values win. Lists are joined if `joins_lists`. What is taken from `over` is copied.
void settings_merge(json_t *into, const json_t *over, bool joins_lists);
bool settings_need_dialect(const Settings *settings, bool fits, const char *wanted, Error *error);

// keys.c: checks every key of each file, and hands each item of a list of rules to its function.
void keys_check(Reader *reader);
// How a key of Claude Code's `sandbox` carries over to srt.
typedef enum { CARRY_NOTHING, CARRY_VALUE, CARRY_MEMBERS, CARRY_RULES } Carry;
Carry keys_carry(const char *section, const char *key);

// Each takes one item of the list that is, or was meant to be, called `list`.
void srt_read_path(Reader *reader, Node item, const char *list);
void srt_read_domain(Reader *reader, Node item, const char *list);
void srt_read_credential(Reader *reader, Node item, const char *list);
void srt_read_unknown_form(Reader *reader, Node item, const char *list);
void claude_read_permission(Reader *reader, Node item, const char *list);

bool srt_takes_domain(const char *pattern, bool allows);
// What a relative path in this file starts from: "." or "~/.claude".
const char *claude_base(const SettingsFile *file);
bool claude_is_in_project(const SettingsFile *file);
// Takes out of a project's `sandbox` what counts only in the user's or an administrator's file.
void claude_remove_users_keys(json_t *sandbox);
// An administrator can void the `permissions` rules of all other files.
bool claude_heeds_permissions(const Settings *settings, const SettingsFile *file);
// The administrator's key that keeps this rule from allowing anything, or NULL.
const char *claude_locking_key(const Settings *settings, Node node, const Rule *rule);

void codex_pass_over_untrusted(Settings *settings);
// A path in this file, as in a rule. A relative one starts from the file's own folder.
const char *codex_path(const SettingsFile *file, const char *path);
