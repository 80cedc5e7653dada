// The kinds of check that have a prefix of their own.
#pragma once

#include "base/str.h"

#define RULE_PREFIX "rule."

// The prefix that an id or a policy's key spells out, or "" for the checks of a shell command.
const char *id_prefix(const char *id);
// What stands before the colon: rule.deny_read, of rule.deny_read:~/.ssh.
const char *id_kind(const char *id);
Strings rule_kinds(void); // rule.deny_read, and the others
bool id_is_allow_rule(const char *id);
bool id_is_deny_rule(const char *id);
