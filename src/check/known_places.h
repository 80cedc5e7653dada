// Where each kind of secret, socket and trusted file lies, as its own program would find it.
#pragma once

#include "base/str.h"

typedef enum {
    THING_SECRET,  // a file that must not be read
    THING_SAMPLE,  // a folder, for which the first file in it stands
    THING_SOCKET,  // that takes callers
    THING_TRUSTED, // a file that something outside the sandbox will run or obey
    THING_FOLDER,  // whose new files are as trusted; it counts even if it is missing
    THING_DEVICE,  // that can be opened with no effect
} ThingKind;

// A pattern is absolute, or starts with ~, . (the project) or $NAME. A name is a variable, which
// may hold a list, or one of ours that stands for what some configuration names. The place where
// a program looks without its variable counts as well. "@" starts an abstract socket's name.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): in the order in which a row is read
typedef struct {
    const char *check;
    ThingKind kind;
    const char *patterns; // separated by '|'
    const char *except;   // globs for names, or with a slash for whole paths; or NULL
    bool holds_settings; // as well as a secret, so that a decoy in its place would change the agent
    bool counts_if_missing; // a trusted file that its program would take up if it appeared
} KnownPlace;

extern const KnownPlace known_places[]; // ends with a NULL check

// The patterns that a variable stands for when it isn't set, or NULL.
const char *known_default(const char *variable);
