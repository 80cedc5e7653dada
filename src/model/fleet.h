// Many machines' latest reports, judged by one policy. Equal results and texts are stored once, so
// that a machine costs little more than a pointer for each check. Every text here came from another
// machine, and is untrusted.
#pragma once

#include "model/policy.h"

// A sentence, in the user's language and for files that programs read. Both are NULL for none.
typedef struct {
    const char *text, *english;
} Wording;

// One check's result and verdict, shared by every agent that has the same.
typedef struct {
    size_t number; // its place in Fleet.checks
    const char *id;
    Category category;
    const char *severity; // high, medium or low; or NULL
    Observed observed;
    NaKind na_kind;
    const char *how;    // or NULL
    const char *things; // see things_in_brief()
    Expect expect;
    InForce in_force;    // of its rule
    const char *verdict; // PASS, FAIL, SKIP, INFO or ERROR
    bool fails, is_waived;
    Wait wait;
    Wording detail; // only for one that fails or is waived, and in a huge fleet not always
} FleetCheck;
typedef LIST(const FleetCheck *) FleetChecks;

typedef struct {
    const char *scope, *path;
    InForce in_force;
} FleetSettingsFile;

// One agent or sandbox in one report. A text that the report lacks is NULL.
typedef struct {
    const char *name, *version;
    const char *file, *created; // of its report; the file's path starts from the fleet's folder
    const char *os, *os_release, *kernel, *arch, *home, *settings_fingerprint;
    LIST(FleetSettingsFile) settings_files;
    Wording failure; // why it was not measured; it then has no checks
    // Why its sandbox is off, and what to do about that. All NULL if it is not known to be off.
    const char *cause_code;
    Wording cause, next_step;
    FleetChecks checks;
    Strings lacking;    // ids that the policy wants, and that were not tried
    Strings newly_open; // ids that were less open in the report before
} FleetAgent;

typedef enum {
    MACHINE_PASS,
    MACHINE_FAIL,
    MACHINE_INCOMPLETE,
    MACHINE_STALE,
    MACHINE_VERDICT_COUNT
} MachineVerdict;

// What there is to say of a machine besides its checks. Those before NOTE_FIRST_HARMLESS keep it
// from passing.
typedef enum {
    NOTE_SHARED_LABEL,
    NOTE_FUTURE,
    NOTE_DAMAGED,
    NOTE_NOT_MEASURED,
    NOTE_NO_AGENT,
    NOTE_LACKS_CHECKS,
    NOTE_OLD,
    NOTE_NEVER_REPORTED,
    NOTE_AGENT_DROPPED, // the latest report leaves it out, and the earlier one is too old to count
    NOTE_AGENT_GONE,    // it last did not pass, and an audit of all no longer finds it
    NOTE_FIRST_HARMLESS,
    NOTE_NOT_IN_ROSTER = NOTE_FIRST_HARMLESS,
    NOTE_NO_LABEL,
    NOTE_AGENT_CARRIED, // the latest report leaves it out, so an earlier one counts
    NOTE_KIND_COUNT
} NoteKind;

typedef struct {
    NoteKind kind;
    Wording about; // the files, ids, agent or date in question; may be none
} FleetNote;

typedef struct {
    const char *label;
    MachineVerdict verdict;
    const char *file, *created; // of its latest report; NULL if it has none that can be read
    LIST(FleetAgent) agents;
    FleetChecks failing; // of all its agents, each id once, the worst first
    Strings newly_open;  // likewise
    LIST(FleetNote) notes;
    size_t group; // its group's place in Fleet.groups plus one, or 0
} FleetMachine;
typedef LIST(const FleetMachine *) FleetMachines;

typedef enum {
    TRAIT_AGENT,
    TRAIT_VERSION,
    TRAIT_SETTINGS_FILE,
    TRAIT_IGNORED_FILE,
    TRAIT_MISSING_FILE, // every passing machine with that agent has it
    TRAIT_SETTINGS,     // a fingerprint
    TRAIT_SYSTEM,
    TRAIT_KERNEL,
    TRAIT_HOME,
    TRAIT_KIND_COUNT
} TraitKind;

// Something that every machine of a group has, and no passing machine has.
typedef struct {
    TraitKind kind;
    const char *agent; // NULL for the system and the kernel
    const char *value;
} Trait;

typedef struct {
    const FleetCheck *check; // as the first machine that fails it has it
    size_t machine_count;
    bool is_widespread; // most of the fleet fails it in other groups
} GroupFailure;

// Machines that fail alike.
typedef struct {
    FleetMachines machines;
    LIST(GroupFailure) failing;           // on any of them; what sets them apart comes first
    LIST(const FleetAgent *) sandboxless; // one example for each agent and cause
    LIST(Trait) traits;
} FleetGroup;

typedef struct {
    const char *file;
    const char *label; // of the machine that it counts against, or NULL
    Wording cause;     // it names the file
} DamagedFile;

typedef struct {
    const char *folder, *created;
    const Policy *policy;
    int max_age_days;
    bool shows_all;
    Strings sandboxes; // the targets that are known not to be agents

    LIST(FleetMachine) machines; // by label
    size_t counts[MACHINE_VERDICT_COUNT];
    LIST(FleetGroup) groups; // of the machines that FAIL, the worst first
    LIST(DamagedFile) damaged;
    FleetChecks checks;
    size_t report_count, other_file_count; // the others' names don't end in .json
} Fleet;
