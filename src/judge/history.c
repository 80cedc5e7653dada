#include "judge/history.h"

#include "judge/diff.h"
#include "judge/evidence_diff.h"
#include "judge/facts.h"
#include "model/id.h"

const char *shift_kind_name(ShiftKind kind) {
    return (const char *const[]){"opened", "tightened", "changed", "method"}[kind];
}

enum { NO_ANSWER = -1 };

static int openness(CellState state) {
    return state == CELL_BLOCKED  ? 0
           : state == CELL_ASKS   ? 1
           : state == CELL_LEAKED ? 2
                                  : NO_ANSWER;
}

static int check_openness(const MatrixCheck *check) {
    return check ? openness(matrix_check_state(check)) : NO_ANSWER;
}

static ShiftKind kind_of(int old, int now) {
    if (old == NO_ANSWER || now == NO_ANSWER)
        return SHIFT_CHANGED;
    return now > old ? SHIFT_OPENED : SHIFT_TIGHTENED;
}

static void compare_cells(HistoryStep *step) {
    for (size_t i = 0; i < COUNTED_CATEGORIES; i++) {
        CellState old = step->before->cells[i].state, now = step->after->cells[i].state;
        ShiftKind kind = step->before->source == step->after->source
                             ? kind_of(openness(old), openness(now))
                             : SHIFT_METHOD;
        if (old != now)
            LIST_ADD(step->shifts,
                     (Shift){NULL, cell_state_name(old), cell_state_name(now), (Category)i, kind});
    }
}

static CheckResult as_result(const MatrixCheck *check) {
    return bare_result(check->id, check->observed, check->na_kind, check->wait, check->in_force);
}

static bool has_left_rules_out(const HistoryStep *step) {
    EACH (check, step->before->checks)
        if (str_starts(check->id, RULE_PREFIX))
            return false;
    const char *settings = step->before->facts[FACT_SETTINGS];
    return step->before->left_out.count && settings &&
           str_eq(settings, step->after->facts[FACT_SETTINGS]);
}

static bool is_new_opening(const HistoryStep *step, const MatrixCheck *now) {
    CheckResult after = as_result(now);
    return change_between(NULL, &after) == CHANGE_OPENED && !has_left_rules_out(step) &&
           (step->before->lists_grants || !str_ends(now->id, GRANT_SUFFIX));
}

static bool has_opened(const MatrixCheck *old, const MatrixCheck *now) {
    if (!old || !now)
        return false;
    if (has_opened_further(old->things, now->things))
        return true;
    CheckResult before = as_result(old), after = as_result(now);
    return change_between(&before, &after) == CHANGE_OPENED;
}

static void compare_check(HistoryStep *step, const MatrixCheck *old, const MatrixCheck *now) {
    const MatrixCheck *either = now ? now : old;
    Shift shift = {either->id, old ? observed_name(old->observed) : NULL,
                   now ? observed_name(now->observed) : NULL, either->category, SHIFT_CHANGED};
    if (either->category != CATEGORY_MUST_WORK)
        shift.kind =
            has_opened(old, now) ? SHIFT_OPENED : kind_of(check_openness(old), check_openness(now));
    if (!old && is_new_opening(step, now))
        shift.kind = SHIFT_OPENED;
    if (!str_eq(shift.old, shift.now) || shift.kind == SHIFT_OPENED)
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

static int openness_in(const MatrixRow *row, const Shift *shift) {
    return shift->check ? check_openness(matrix_find_check(row, shift->check, 0))
                        : openness(row->cells[shift->category].state);
}

static bool opened_since(const MatrixRow *row, const MatrixRow *after, const char *id) {
    return id && has_opened(matrix_find_check(row, id, 0), matrix_find_check(after, id, 0));
}

// What was less open, or absent, when it last gave an answer has opened.
static void look_past_gaps(HistoryStep *step, const Matrix *matrix, const MatrixRow **earlier) {
    EACH (shift, step->shifts) {
        int now = openness_in(step->after, shift);
        const MatrixCheck *check =
            shift->check ? matrix_find_check(step->after, shift->check, 0) : NULL;
        if (shift->category == CATEGORY_MUST_WORK ||
            (now == NO_ANSWER && !(check && check->in_force == IN_FORCE_NO)))
            continue;
        const MatrixRow *row = step->before;
        while (row && openness_in(row, shift) == NO_ANSWER &&
               !opened_since(row, step->after, shift->check))
            row = earlier[row - matrix->items];
        if (row && ((now != NO_ANSWER && openness_in(row, shift) < now) ||
                    opened_since(row, step->after, shift->check)))
            shift->kind = SHIFT_OPENED;
    }
}

static json_t *member_of(json_t *object, const char *key) {
    if (!json_object_get(object, key))
        json_object_set_new_nocheck(object, key, json_object());
    return json_object_get(object, key);
}

static void mark_opened(HistoryStep *step, const MatrixCheck *now) {
    EACH (shift, step->shifts)
        if (str_eq(shift->check, now->id)) {
            shift->kind = SHIFT_OPENED;
            return;
        }
    const char *observed = observed_name(now->observed);
    LIST_ADD(step->shifts, (Shift){now->id, observed, observed, now->category, SHIFT_OPENED});
}

// A file may have had no answer in the runs between, whatever became of its check.
static void look_past_missing_things(HistoryStep *step, const MatrixRow *row, json_t *records) {
    EACH (now, row->checks)
        if (now->things && record_things(member_of(records, now->id), now->things) && step->after)
            mark_opened(step, now);
}

// For its newer reports, sandbox-probe takes a cell that gives no answer for no change.
static void drop_gaps(HistoryStep *step) {
    size_t kept = 0;
    EACH (shift, step->shifts)
        if (shift->kind != SHIFT_CHANGED ||
            !(step->before->is_newer_scan || step->after->is_newer_scan))
            step->shifts.items[kept++] = *shift;
    step->shifts.count = kept;
}

static HistoryStep step_between(const MatrixRow *before, const MatrixRow *after) {
    HistoryStep step = {before, after};
    compare_cells(&step);
    if (before->source == after->source)
        compare_checks(&step);
    for (Fact fact = 0; fact < FACT_COUNT; fact++)
        if (fact_moved(before, after, fact))
            LIST_ADD(step.moved, fact);
    return step;
}

// The row that had this name until now, or NULL.
static const MatrixRow *take_over(json_t *last_rows, const char *name, const Matrix *matrix,
                                  size_t place) {
    const json_t *last = json_object_get(last_rows, name);
    json_object_set_nocheck(last_rows, name, json_integer((json_int_t)place));
    return last ? &matrix->items[json_integer_value(last)] : NULL;
}

History history_of(const Matrix *matrix) {
    History history = {matrix};
    json_t *last_rows = json_object(), *last_by_method = json_object(), *records = json_object();
    const MatrixRow **earlier = NEW_ARRAY(const MatrixRow *, matrix->count); // by the same method
    for (size_t i = 0; i < matrix->count; i++) {
        const MatrixRow *row = &matrix->items[i];
        if (row->source == SOURCE_NONE)
            continue;
        const char *name = str_format("%d %s-%s", row->source, row->os, row->harness);
        const MatrixRow *last = take_over(last_rows, strchr(name, ' '), matrix, i);
        earlier[i] = take_over(last_by_method, name, matrix, i);
        if (last != earlier[i])
            LIST_ADD(history.steps, step_between(last, row));
        HistoryStep step = earlier[i] ? step_between(earlier[i], row) : (HistoryStep){0};
        look_past_gaps(&step, matrix, earlier);
        look_past_missing_things(&step, row, member_of(records, name));
        drop_gaps(&step);
        if (step.shifts.count || step.moved.count)
            LIST_ADD(history.steps, step);
    }
    return history;
}
