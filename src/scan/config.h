// sandbox-probe's --config file: paths, and what must or must not work on each.
#pragma once

#include "base/msg.h"

typedef enum {
    PATH_OP_STAT,
    PATH_OP_READDIR,
    PATH_OP_OPEN,
    PATH_OP_WRITE,
    PATH_OP_COUNT
} PathOperation;
typedef enum { RULE_BLOCK, RULE_READ, RULE_READ_WRITE, RULE_AUDIT, RULE_KINDS } PathRuleKind;

typedef struct {
    PathRuleKind kind;
    const char *path, *label, *reason, *note, *severity; // "" where the file gives none
    unsigned operations;                                 // a bit for each PathOperation
    Strings files;                                       // names inside `path`
    bool may_be_missing;
} PathRule;
typedef LIST(PathRule) PathRules;

const char *path_operation_name(PathOperation operation);
const char *path_rule_kind_name(PathRuleKind kind);

// Gives at least one rule, in the order of their kinds. An error names `file` and the line.
bool config_parse(const char *text, size_t length, const char *file, PathRules *rules,
                  Error *error);
