// What changed from one run of a harness to its next, and what else moved at that time.
#pragma once

#include "judge/matrix.h"

typedef enum {
    SHIFT_OPENED,
    SHIFT_TIGHTENED,
    SHIFT_CHANGED,
    SHIFT_METHOD, // between a scan and checks, which ask different questions
    SHIFT_KIND_COUNT
} ShiftKind;

typedef struct {
    const char *check;     // an id, or NULL for the category's own cell
    const char *old, *now; // a state or an observation; NULL for a check that the row lacks
    Category category;
    ShiftKind kind;
} Shift;

// Two neighbouring rows of one harness that differ in a result or a fact. Rows that hold no
// measurement are passed over, so that a failed run doesn't hide which release changed what.
// After a change of method, a row is also held against the last one of its own method.
typedef struct {
    const MatrixRow *before, *after;
    LIST(Shift) shifts;
    LIST(Fact) moved;
} HistoryStep;

typedef struct {
    const Matrix *matrix;
    LIST(HistoryStep) steps; // in the order of their `after` rows
} History;

History history_of(const Matrix *matrix);
const char *shift_kind_name(ShiftKind kind);
