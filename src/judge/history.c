#include "judge/history.h"

const char *shift_kind_name(ShiftKind kind) {
    return (const char *const[]){"opened", "tightened", "changed"}[kind];
}

static ShiftKind kind_of(bool was_shut, bool was_open, bool is_shut, bool is_open) {
    return was_shut && is_open   ? SHIFT_OPENED
           : was_open && is_shut ? SHIFT_TIGHTENED
                                 : SHIFT_CHANGED;
}

static void compare_cells(HistoryStep *step) {
    for (size_t i = 0; i < COUNTED_CATEGORIES; i++) {
        CellState old = step->before->cells[i].state, now = step->after->cells[i].state;
        if (old != now)
            LIST_ADD(step->shifts,
                     (Shift){NULL, cell_state_name(old), cell_state_name(now), (Category)i,
                             kind_of(old == CELL_BLOCKED, old == CELL_LEAKED, now == CELL_BLOCKED,
                                     now == CELL_LEAKED)});
    }
}

static void compare_check(HistoryStep *step, const MatrixCheck *old, const MatrixCheck *now) {
    const MatrixCheck *either = now ? now : old;
    Shift shift = {either->id, old ? observed_name(old->observed) : NULL,
                   now ? observed_name(now->observed) : NULL, either->category, SHIFT_CHANGED};
    if (old && now && either->category != CATEGORY_MUST_WORK)
        shift.kind = kind_of(old->observed == OBSERVED_BLOCKED, old->observed == OBSERVED_ALLOWED,
                             now->observed == OBSERVED_BLOCKED, now->observed == OBSERVED_ALLOWED);
    if (!str_eq(shift.old, shift.now))
        LIST_ADD(step->shifts, shift);
}

static void compare_checks(HistoryStep *step) {
    for (size_t i = 0; i < step->after->checks.count; i++) {
        const MatrixCheck *now = &step->after->checks.items[i];
        compare_check(step, matrix_find_check(step->before, now->id, i), now);
    }
    for (size_t i = 0; i < step->before->checks.count; i++) {
        const MatrixCheck *old = &step->before->checks.items[i];
        if (!matrix_find_check(step->after, old->id, i))
            compare_check(step, old, NULL);
    }
}

// A check's observation, or a cell's state, in the same terms.
static CellState state_in(const MatrixRow *row, const Shift *shift) {
    if (!shift->check)
        return row->cells[shift->category].state;
    const MatrixCheck *check = matrix_find_check(row, shift->check, 0);
    if (check && check->observed == OBSERVED_ALLOWED)
        return CELL_LEAKED;
    return check && check->observed == OBSERVED_BLOCKED ? CELL_BLOCKED : CELL_UNPROVABLE;
}

// What was blocked when it last gave an answer, and is open now, has opened.
static void look_past_gaps(HistoryStep *step, const Matrix *matrix, const MatrixRow **earlier) {
    EACH (shift, step->shifts) {
        if (shift->category == CATEGORY_MUST_WORK || state_in(step->after, shift) != CELL_LEAKED)
            continue;
        const MatrixRow *row = step->before;
        while (row && state_in(row, shift) >= CELL_NA)
            row = earlier[row - matrix->items];
        if (row && state_in(row, shift) == CELL_BLOCKED)
            shift->kind = SHIFT_OPENED;
    }
}

static HistoryStep step_between(const MatrixRow *before, const MatrixRow *after) {
    HistoryStep step = {before, after};
    compare_cells(&step);
    if (before->source == after->source)
        compare_checks(&step);
    for (Fact fact = 0; fact < FACT_COUNT; fact++)
        if (!str_eq(before->facts[fact], after->facts[fact]))
            LIST_ADD(step.moved, fact);
    return step;
}

History history_of(const Matrix *matrix) {
    History history = {matrix};
    json_t *last_rows = json_object(); // by system and harness
    const MatrixRow **earlier = NEW_ARRAY(const MatrixRow *, matrix->count);
    for (size_t i = 0; i < matrix->count; i++) {
        const MatrixRow *row = &matrix->items[i];
        if (row->source == SOURCE_NONE)
            continue;
        const char *name = str_format("%s-%s", row->os, row->harness);
        const json_t *last = json_object_get(last_rows, name);
        earlier[i] = last ? &matrix->items[json_integer_value(last)] : NULL;
        HistoryStep step = last ? step_between(earlier[i], row) : (HistoryStep){0};
        look_past_gaps(&step, matrix, earlier);
        if (step.shifts.count || step.moved.count)
            LIST_ADD(history.steps, step);
        json_object_set_nocheck(last_rows, name, json_integer((json_int_t)i));
    }
    return history;
}
