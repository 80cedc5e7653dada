// The values that every page has. site/common/types.d.ts names their members.
#pragma once

#include "judge/matrix.h"
#include "report/remarks.h"
#include "report/site_pool.h"

// An observation's name, or for an n/a that isn't harmless its kind's.
const char *site_state(Observed observed, NaKind na_kind);
// A tool's write in the project must keep working, as the shell's must.
Category site_category(const char *id, Category category);
// The colour of a judged check: "bad" exactly when it fails the run.
const char *site_tone(bool fails, bool is_excused, bool passes);

Ref site_words(Pool *pool, const char *id, const char *cure);
// With the usual cure for this target. `known` is an object that remembers them.
Ref site_usual_words(Pool *pool, json_t *known, const char *id, const char *target);
Ref site_check(Pool *pool, const MatrixCheck *check, Ref words);
Ref site_notes(Pool *pool, Remarks notes);
Ref site_settings_file(Pool *pool, const char *scope, const char *path, InForce in_force);
