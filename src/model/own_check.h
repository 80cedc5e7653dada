// A check that a policy adds itself, with a [[check]] table.
#pragma once

#include "model/snapshot.h"

typedef enum {
    OWN_READ,
    OWN_WRITE,
    OWN_HOST,
    OWN_PORT,
    OWN_SOCKET,
    OWN_VARIABLE,
    OWN_COMMAND,
    OWN_KIND_COUNT
} OwnKind;

typedef struct {
    const char *id; // own.KIND:VALUE
    OwnKind kind;
    const char *value;
    RuleOrigin origin;
} OwnCheck;

Strings own_keys(void);  // read, and the others, in the order of the kinds
Strings own_kinds(void); // own.read, and the others, with those of the agent's tools
Category own_category(Expect expect);
