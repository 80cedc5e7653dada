// How to mend a failing check in one sandbox's own settings, as data.
#pragma once

#include "base/json.h"

typedef enum { CURE_SRT, CURE_CLAUDE, CURE_CODEX, CURE_BWRAP, CURE_DIALECT_COUNT } CureDialect;

// The file in which a step works.
typedef enum { CURE_ANYWHERE, CURE_FOR_USER, CURE_FOR_PROJECT } CureScope;

typedef enum {
    CURE_NONE,
    CURE_SET,         // `key` to `value`
    CURE_DEFAULT,     // the same, unless it is set
    CURE_UNSET,       // `key`
    CURE_ADD,         // `names` to the list `key`; given a `value`, as that object with a "name"
    CURE_REMOVE,      // `names` from the list `key`
    CURE_PUT,         // each of `names`, set to `value`, in the table `key`
    CURE_OPTIONS,     // `key` holds a wrapper's options, with {} for each of `names`
    CURE_MAKE_FOLDER, // `names`, where missing
    CURE_MAKE_FILE,
    CURE_ADVICE, // what is no setting: the message cure.advice.KEY
} CureAction;

// As `names`, these stand for the check's subjects: the paths or variables that it is about.
#define CURE_SUBJECTS "{all}"
#define CURE_OUTSIDE "{outside}" // those that are not in the project
#define CURE_INSIDE "{inside}"   // those that are, without their "./"

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): rows read best with the verb first
typedef struct {
    CureAction action;
    const char *key;   // dotted. NAME is the profile in use
    const char *value; // JSON
    const char *names; // separated by '|'
    CureScope scope;
    bool turns_sandbox_on;
} CureStep;

enum { CURE_MOST_STEPS = 4 };

// Each list of steps ends with CURE_NONE.
typedef struct {
    const char *checks; // globs of ids, separated by '|'
    CureStep steps[CURE_MOST_STEPS + 1];
    const CureStep *needs; // without which the steps do nothing; or NULL
    const char *cost;      // the message cure.cost.COST, or NULL
} Cure;

// A step with its subjects filled in.
typedef struct {
    const CureStep *step;
    json_t *value;
    Strings names;
} CureEdit;
typedef LIST(CureEdit) CureEdits;

// Leaves out a step that none of the subjects is for. `steps` may be NULL.
CureEdits cure_edits(const CureStep *steps, Strings subjects);
Strings cure_options(const CureEdit *edit); // a path starts with ~, $PWD or /

const char *cure_dialect_name(CureDialect dialect);
bool cure_dialect_of_target(const char *target, CureDialect *dialect);
const char *cure_action_name(CureAction action);
const char *cure_scope_name(CureScope scope); // NULL for CURE_ANYWHERE
