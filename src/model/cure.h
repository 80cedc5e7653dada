// How to mend a failing check in one sandbox's own settings, as data.
#pragma once

#include "base/json.h"

typedef enum {
    CURE_SRT,
    CURE_CLAUDE,
    CURE_CODEX,
    CURE_GEMINI,
    CURE_COPILOT,
    CURE_OPENCODE,
    CURE_BWRAP, // it and those below have options, and no file that `fix` edits
    CURE_FIREJAIL,
    CURE_CONTAINER,
    CURE_DIALECT_COUNT
} CureDialect;

// The file in which a step works.
typedef enum { CURE_ANYWHERE, CURE_FOR_USER, CURE_FOR_PROJECT } CureScope;

typedef enum {
    CURE_NONE,
    CURE_SET,         // `key` to `value`
    CURE_DEFAULT,     // the same, unless it is set
    CURE_UNSET,       // `key`
    CURE_ADD,         // `names` to the list `key`; given a `value`, as that object with a "name"
    CURE_REMOVE,      // `names` and the folders above, from `key`; in a table, where set to `value`
    CURE_PUT,         // each of `names`, set to `value`, in the table `key`
    CURE_TIGHTEN,     // `key`, and each pattern under it, to `value`, unless it denies
    CURE_OPTIONS,     // `key` holds a wrapper's options, with {} for each of `names`
    CURE_MAKE_FOLDER, // `names`, where missing
    CURE_MAKE_FILE,
    CURE_ADVICE, // what is no setting: the message cure.advice.KEY
    CURE_ACTION_COUNT
} CureAction;

// As `names`, these stand for the check's subjects: the paths or variables that it is about.
#define CURE_SUBJECTS "{all}"
#define CURE_OUTSIDE "{outside}"       // those that are not in the project
#define CURE_IN_PROJECT "{in_project}" // those that are
#define CURE_INSIDE "{inside}"         // the same, without their "./"

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): rows read best with the verb first
typedef struct {
    CureAction action;
    const char *key;   // dotted. NAME is the profile in use
    const char *value; // JSON
    const char *names; // separated by '|'
    CureScope scope;
    const char *instead_of; // JSON: the only value that CURE_SET replaces; NULL for any, or none
    const char *form;       // how each name is written in a list, with {} for it; or NULL
    bool turns_sandbox_on;
} CureStep;

enum { CURE_MOST_STEPS = 4 };

// In place of a check's id, for the cure that turns the sandbox on.
#define CURE_OF_NO_SANDBOX "sandbox"
// Likewise, for the one that has the agent ask its user where a model would decide.
#define CURE_OF_NO_MODE "mode"
// And for the one that has it ask before it leaves the project's rules behind.
#define CURE_OF_WORKTREES "worktrees"
// And for the one that has it ask in plan mode too.
#define CURE_OF_PLAN_MODE "plan"
// And for the one that keeps the model from loading code of its own.
#define CURE_OF_EXTENSIONS "extensions"

// Each list of steps ends with CURE_NONE.
typedef struct {
    const char *checks; // globs of ids, separated by '|'
    CureStep steps[CURE_MOST_STEPS + 1];
    const CureStep *needs; // without which the steps do nothing; or NULL
    const char *cost;      // the message cure.cost.COST, or NULL
    bool opens;            // it is for a check that must be allowed
    bool goes_first;       // it may make other cures needless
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
Strings cure_written_names(const CureEdit *edit); // each in the step's form
json_t *cure_items(const CureEdit *edit);         // what CURE_ADD adds
Strings cure_options(const CureEdit *edit);       // a path starts with ~, $PWD or /

const char *cure_dialect_name(CureDialect dialect);
bool cure_dialect_of_target(const char *target, CureDialect *dialect);
const char *cure_action_name(CureAction action);
const char *cure_scope_name(CureScope scope); // NULL for CURE_ANYWHERE
