// The kinds of check that have a prefix of their own.
#pragma once

#include "base/str.h"

#define RULE_PREFIX "rule."
#define TOOL_PREFIX "tool."
#define UNCONFINED_PREFIX "unconfined."
#define OWN_PREFIX "own."
#define WORK_PREFIX "work."
#define COMMAND_RULE RULE_PREFIX "deny_command"

// The prefix that an id or a policy's key spells out, or "" for the checks of a shell command.
const char *id_prefix(const char *id);
// What stands before the colon: rule.deny_read, of rule.deny_read:~/.ssh.
const char *id_kind(const char *id);
// A key such as "rule.*" is about whatever rules there are, and doesn't ask that there be one.
bool key_names_a_rule(const char *key);
bool key_takes_whole_kind(const char *key); // as "rule.allow_*" and "rule.allow_read:*" do
Strings rule_kinds(void);                   // rule.deny_read, and the others
// The check that a tool's check repeats: cred.read_ssh, of tool.cred.read_ssh. Any other id as it
// is.
const char *id_without_tool(const char *id);
// Whether it is about a route other than the shell's sandbox, and so can be observed as `asks`.
bool id_is_of_route(const char *id);
bool id_is_allow_rule(const char *id);
bool id_is_deny_rule(const char *id);

// After the id of an allow rule that binds no sandbox, and is only listed.
#define GRANT_SUFFIX " (granted)"
#define ADDED_SUFFIX " (added)" // before that, for a folder that is added to the project
const char *id_without_grant(const char *id);
