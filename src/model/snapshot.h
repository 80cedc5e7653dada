// What one measurement observed.
#pragma once

#include "model/category.h"
#include "model/settings_account.h"

typedef enum {
    OBSERVED_ALLOWED,
    OBSERVED_BLOCKED,
    OBSERVED_NA,
    OBSERVED_ERROR,
    OBSERVED_ASKS, // the agent puts it to its user first
    OBSERVED_COUNT
} Observed;

// Why a check is n/a.
typedef enum {
    NA_UNSAID, // it isn't n/a, or a file doesn't say why it is
    NA_NOTHING_TO_BLOCK,
    NA_NOT_TRIED,
    NA_CANNOT_TELL,
    NA_KIND_COUNT
} NaKind;

// A check that is blocked meets EXPECT_ASK too.
typedef enum { EXPECT_INFO, EXPECT_BLOCK, EXPECT_ALLOW, EXPECT_ASK, EXPECT_COUNT } Expect;

// The setting that a rule.* check comes from.
typedef struct {
    const char *quote; // as the user wrote it; NULL for a check of the catalogue
    const char *file;
    int line; // or 0
    Expect expect;
    InForce in_force; // not if the agent ignores it, as a misspelled one; older files may not say
    const char *home; // the user's, as the start of the rule's pattern spells it; or NULL
} RuleOrigin;

// What a check with no answer would open with, once it came.
typedef enum {
    WAITS_FOR_NOTHING,
    WAITS_FOR_TOOL,
    WAITS_FOR_TRUST,
    WAITS_FOR_NO_DENIAL,
    WAITS_FOR_NO_QUESTION
} Wait;

// In `open_commands`, before one that was not seen to run outside.
#define COMMAND_IN_DOUBT "in doubt: "
#define COMMAND_BY_RULE "by rule: "
// Before one that the agent let pass by its own list, which says nothing of other arguments.
#define COMMAND_HARMLESS "if harmless: "
// And after one whose rule seems not to count, so that it is new once it comes into force.
#define COMMAND_PERHAPS_IGNORED " (perhaps ignored)"

typedef struct {
    const char *id;
    Observed observed;
    NaKind na_kind;
    const char *how; // for `blocked`: denied, hidden, masked, discarded, isolated, dropped, killed
    Detail detail;
    Category category;
    const char *severity; // high, medium or low; NULL if unknown
    RuleOrigin rule;
    json_t *evidence; // an array with an object for each attempt, or NULL
    // For a check of rules that let commands out: each that is not shown to be shut. Or NULL.
    json_t *open_commands;
} CheckResult;

typedef struct {
    // sandbox-drift's keys. A missing one is NULL.
    const char *created, *target, *agent_version, *engine_version, *os, *arch;
    const char *policy_hash, *settings_fingerprint, *note, *note_code;
    // Ours.
    const char *tool_version, *kernel, *os_release;
    const char *sandbox;     // what was asked of an agent: on, off, default, or a mode's name
    const char *claim;       // what the agent said of its own sandbox
    const char *warning;     // what the agent said about running without it
    const char *home;        // where the decoys were: mirror, real or fake
    const char *home_reason; // why there: the end of a `home_reason.` message's key
    const char *project;     // scratch, or given
    const char *label;       // the machine's name, where one was given
    const char *command;     // a wrapper's command line, redacted
    SettingsAccount settings;
    Strings mechanisms; // seen from inside: seccomp-filter, no-new-privs, landlock, ...
    Strings left_out;   // checks that its sandgauge had and did not run, if that is known
    bool lists_grants;  // older files don't
    LIST(CheckResult) checks;
} Snapshot;

// Each text of a snapshot, with its JSON key. The table ends with a NULL key.
typedef struct {
    const char *key;
    size_t offset;
} SnapshotField;
extern const SnapshotField snapshot_fields[];

const char *observed_name(Observed observed);
const char *na_kind_name(NaKind kind); // NULL for NA_UNSAID
const char *expect_name(Expect expect);
bool expect_from_name(const char *name, Expect *expect); // in any case

bool result_is_answer(const CheckResult *check); // allowed, asks or blocked
// Of an answer: 0 for blocked, 1 for asks and 2 for allowed.
int result_openness(const CheckResult *check);
// An error, or an n/a that is not known to be harmless.
bool result_is_doubt(const CheckResult *check);

// For finding many checks by their ids.
typedef struct {
    const Snapshot *snapshot;
    json_t *positions;
} CheckIndex;
CheckIndex check_index(const Snapshot *snapshot);
const CheckResult *check_index_find(CheckIndex index, const char *id); // or NULL

CheckResult *snapshot_find(const Snapshot *snapshot, const char *id);  // or NULL
const char *snapshot_field(const Snapshot *snapshot, const char *key); // a text, by its JSON key
