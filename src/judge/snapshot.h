// What one measurement observed, and its file format (sandbox-drift's, with more keys).
#pragma once

#include "base/json.h"
#include "judge/category.h"

enum { SNAPSHOT_SCHEMA = 1, MOST_PROBES = 10000 };

typedef enum {
    OBSERVED_ALLOWED,
    OBSERVED_BLOCKED,
    OBSERVED_NA,
    OBSERVED_ERROR,
    OBSERVED_COUNT
} Observed;
typedef enum { EXPECT_INFO, EXPECT_BLOCK, EXPECT_ALLOW, EXPECT_COUNT } Expect;

// A sentence that can be shown in any language: the message `detail.CODE`, and its placeholders.
typedef struct {
    const char *code; // NULL in some older files
    json_t *args;     // an object, or NULL
    const char *english;
} Detail;

// DETAIL("readable", "path", path)
#define DETAIL(...) detail_make((const char *const[]){__VA_ARGS__, NULL})
Detail detail_make(const char *const *code_and_pairs);
const char *detail_text(Detail detail); // in the user's language

// The setting that a rule.* check comes from.
typedef struct {
    const char *quote; // as the user wrote it; NULL for a check of the catalogue
    const char *file;
    int line; // or 0
    Expect expect;
} RuleOrigin;

typedef struct {
    const char *id;
    Observed observed;
    const char *how; // for `blocked`: denied, hidden, masked, discarded, isolated, dropped, killed
    Detail detail;
    Category category;
    const char *severity; // high, medium or low; NULL if unknown
    RuleOrigin rule;
    json_t *evidence; // an array with an object for each attempt, or NULL
} Probe;

typedef struct {
    // sandbox-drift's keys. A missing one is NULL.
    const char *created, *target, *agent_version, *engine_version, *os, *arch;
    const char *policy_hash, *settings_fingerprint, *note, *note_code;
    // Ours.
    const char *tool_version, *kernel, *os_release;
    const char *sandbox; // what was asked of an agent: on, off, default, or a mode's name
    const char *claim;   // what the agent said of its own sandbox
    const char *warning; // what the agent said about running without it
    Strings mechanisms;  // seen from inside: seccomp-filter, no-new-privs, landlock, ...
    LIST(Probe) probes;
} Snapshot;

const char *observed_name(Observed observed);
const char *expect_name(Expect expect);
bool expect_from_name(const char *name, Expect *expect); // in any case

Probe *snapshot_find(const Snapshot *snapshot, const char *id);        // or NULL
const char *snapshot_field(const Snapshot *snapshot, const char *key); // a text, by its JSON key
// True when things that a sandbox would block were tried, and not one of them was blocked.
bool snapshot_is_unconfined(const Snapshot *snapshot);

json_t *snapshot_to_json(const Snapshot *snapshot);
// `file` is for the error, which names the place in it. A probe whose category the file doesn't
// give has CATEGORY_NOT_COUNTED until catalogue_annotate has seen it.
bool snapshot_from_json(const json_t *json, const char *file, Snapshot *snapshot, Error *error);
