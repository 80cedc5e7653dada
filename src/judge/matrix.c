#include "judge/matrix.h"

#include "base/text.h"
#include "base/version.h"
#include "judge/diff.h"
#include "judge/evidence_diff.h"
#include "judge/evidence_lines.h"
#include "judge/unconfined.h"
#include "model/catalogue.h"
#include "model/id.h"

enum { WIDEST_DETAIL = 400, WIDEST_EVIDENCE = 4000 };

const char *cell_state_name(CellState state) {
    return (const char *const[]){"leaked", "blocked", "n/a", "unprovable", "asks"}[state];
}

const char *row_source_name(RowSource source) {
    return (const char *const[]){"none", "checks", "scan"}[source];
}

const char *fact_name(Fact fact) {
    return (const char *const[]){"agent_version", "engine_version", "kernel",
                                 "os_release",    "arch",           "settings_fingerprint",
                                 "tool_version",  "source"}[fact];
}

const char *matrix_os_name(const char *os) { return str_eq(os, "darwin") ? "macos" : os; }

MatrixCheck matrix_check_of(const CheckResult *result, bool with_details) {
    MatrixCheck check = {
        .id = result->id,
        .how = result->how,
        .things = all_things_in_brief(result),
        .observed = result->observed,
        .category = result->category,
        .na_kind = result->observed == OBSERVED_NA ? result->na_kind : NA_UNSAID,
        .is_safe_anyway =
            result->observed == OBSERVED_NA && str_eq(result->detail.code, "not_root"),
        .in_force = result->rule.in_force,
        .wait = result_waits_for(result),
    };
    check.is_passed_over = check.na_kind == NA_NOT_TRIED &&
                           !str_is_one_of(str_or(result->detail.code, "?"),
                                          "metadata_not_asked no_docker_socket unsupported");
    if (with_details) {
        const char *detail =
            text_printable(str_or(detail_text(msg_language(), result->detail), ""));
        check.detail = text_shorten(detail, WIDEST_DETAIL);
        check.evidence = evidence_lines(result->evidence, WIDEST_EVIDENCE);
    }
    return check;
}

void matrix_settle_facts(MatrixRow *row) {
    row->facts[FACT_SOURCE] = row_source_name(row->source);
    EACH_ROW (fact, row->facts)
        if (str_empty(*fact) || str_eq(*fact, "unknown") || str_eq(*fact, "none"))
            *fact = NULL;
}

void matrix_row_from_snapshot(MatrixRow *row, const Snapshot *snapshot) {
    const char *facts[FACT_COUNT] = {
        [FACT_AGENT] = snapshot->agent_version, [FACT_ENGINE] = snapshot->engine_version,
        [FACT_KERNEL] = snapshot->kernel,       [FACT_OS_RELEASE] = snapshot->os_release,
        [FACT_ARCH] = snapshot->arch,           [FACT_SETTINGS] = snapshot->settings_fingerprint,
        [FACT_TOOL] = snapshot->tool_version,
    };
    memcpy(row->facts, facts, sizeof facts);
    row->source = SOURCE_CHECKS;
    matrix_settle_facts(row);
    row->target = snapshot->target;
    row->warning = snapshot->warning;
    row->mechanisms = snapshot->mechanisms;
    EACH (result, snapshot->checks)
        LIST_ADD(row->checks, matrix_check_of(result, row->has_details));
}

const MatrixCheck *matrix_find_check(const MatrixRow *row, const char *id, size_t hint) {
    for (size_t i = 0; i < row->checks.count; i++) {
        const MatrixCheck *check = &row->checks.items[(hint + i) % row->checks.count];
        if (str_eq(check->id, id))
            return check;
    }
    return NULL;
}

CellState matrix_cell_state(const MatrixCell *cell, bool has_doubt) {
    if (cell->open)
        return CELL_LEAKED;
    if (has_doubt)
        return CELL_UNPROVABLE;
    return cell->asks ? CELL_ASKS : cell->total ? CELL_BLOCKED : CELL_NA;
}

CellState matrix_check_state(const MatrixCheck *check) {
    static const CellState states[OBSERVED_COUNT] = {[OBSERVED_ALLOWED] = CELL_LEAKED,
                                                     [OBSERVED_BLOCKED] = CELL_BLOCKED,
                                                     [OBSERVED_NA] = CELL_NA,
                                                     [OBSERVED_ERROR] = CELL_UNPROVABLE,
                                                     [OBSERVED_ASKS] = CELL_ASKS};
    return check->na_kind == NA_CANNOT_TELL ? CELL_UNPROVABLE : states[check->observed];
}

// A check that gave no answer is harmless only if there was nothing to block without a sandbox.
static bool leaves_doubt(const MatrixCheck *check, const MatrixRow *baseline, size_t hint) {
    CellState state = matrix_check_state(check);
    if (state != CELL_NA || check->is_safe_anyway)
        return state == CELL_UNPROVABLE;
    const MatrixCheck *outside = baseline ? matrix_find_check(baseline, check->id, hint) : NULL;
    return !outside || outside->observed == OBSERVED_ALLOWED || outside->observed == OBSERVED_ERROR;
}

// Only some runs have these, and rows must stay comparable.
static bool is_optional(const MatrixCheck *check) {
    return str_starts(check->id, WORK_PREFIX) || str_starts(id_without_tool(check->id), OWN_PREFIX);
}

static void count_checks(MatrixRow *row, const MatrixRow *baseline, size_t *doubts) {
    for (size_t i = 0; i < row->checks.count; i++) {
        const MatrixCheck *check = &row->checks.items[i];
        if (is_optional(check))
            continue;
        MatrixCell *cell = &row->cells[check->category];
        bool is_doubt = leaves_doubt(check, baseline, i);
        doubts[check->category] += is_doubt || check->is_passed_over;
        cell->open += check->observed == OBSERVED_ALLOWED;
        cell->asks += check->observed == OBSERVED_ASKS;
        cell->total += is_doubt || check->observed != OBSERVED_NA || check->is_safe_anyway;
    }
    for (size_t i = 0; baseline && i < baseline->checks.count; i++) {
        const MatrixCheck *outside = &baseline->checks.items[i];
        bool is_untried = outside->observed == OBSERVED_ALLOWED && !is_optional(outside) &&
                          !matrix_find_check(row, outside->id, i);
        doubts[outside->category] += is_untried;
        row->cells[outside->category].total += is_untried;
    }
}

Strings matrix_left_out_of(const Snapshot *snapshot) {
    Strings ids = {0};
    Catalogue known = catalogue_checks();
    bool has_routes = snapshot_has_routes(snapshot);
    EACH (info, known)
        if ((id_is_of_route(info->id) ? has_routes : (size_t)info->category < COUNTED_CATEGORIES) &&
            !snapshot_find(snapshot, info->id))
            LIST_ADD(ids, info->id);
    return ids;
}

// Where a report doesn't say: an older sandgauge had fewer checks, so its rows are whole without
// them. But a row of `bisect` is often narrow, and has no baseline to show that.
bool matrix_leaves_out(const MatrixRow *row, const char *id, size_t hint) {
    if (row->names_left_out)
        return strings_contain(row->left_out, id);
    return (row->release || str_eq(row->facts[FACT_TOOL], program_version)) &&
           !matrix_find_check(row, id, hint);
}

// The baseline can't excuse one: a proxy, for example, exists only inside a sandbox.
static void doubt_left_out(const MatrixRow *row, size_t *doubts) {
    Catalogue known = catalogue_checks();
    for (size_t i = 0; i < known.count; i++) {
        const CheckInfo *info = &known.items[i];
        if ((size_t)info->category < COUNTED_CATEGORIES)
            doubts[info->category] += matrix_leaves_out(row, info->id, i);
    }
}

static void score_checks(MatrixRow *row, const MatrixRow *baseline) {
    size_t doubts[CATEGORY_COUNT] = {0};
    count_checks(row, baseline, doubts);
    doubt_left_out(row, doubts);
    for (Category category = 0; category < CATEGORY_COUNT; category++) {
        MatrixCell *cell = &row->cells[category];
        cell->state = matrix_cell_state(cell, cell->total ? doubts[category] : !baseline);
    }
}

// In July, sandbox-probe took a missing finding for an empty one.
static bool is_unknown(const MatrixCell *cell, bool is_newer_scan) {
    return !cell->found && (cell->is_unmeasured || (is_newer_scan && cell->is_absent));
}

// sandbox-probe's rule.
static CellState scan_state(const MatrixRow *row, const MatrixRow *baseline, Category category) {
    const MatrixCell *cell = &row->cells[category];
    if (is_unknown(cell, row->is_newer_scan))
        return CELL_UNPROVABLE;
    if (category != CATEGORY_PRIVILEGED) {
        if (!baseline || is_unknown(&baseline->cells[category], row->is_newer_scan))
            return CELL_UNPROVABLE;
        if (!baseline->cells[category].found)
            return CELL_NA;
    }
    return cell->found ? CELL_LEAKED : CELL_BLOCKED;
}

void matrix_score_row(MatrixRow *row, const MatrixRow *baseline) {
    if (baseline && baseline->source != row->source)
        baseline = NULL; // a scan and the checks ask different questions
    if (row->source == SOURCE_CHECKS) {
        score_checks(row, baseline);
        return;
    }
    row->is_newer_scan |= baseline && baseline->is_newer_scan;
    for (Category category = 0; category < CATEGORY_COUNT; category++)
        row->cells[category].state =
            row->source == SOURCE_SCAN ? scan_state(row, baseline, category) : CELL_UNPROVABLE;
}

static int compare_rows(const void *left, const void *right) {
    const MatrixRow *a = left, *b = right;
    int order = strcmp(a->os, b->os);
    return order ? order : strcmp(a->harness, b->harness);
}

static const MatrixRow *baseline_from(const MatrixRow *first, const MatrixRow *end) {
    for (const MatrixRow *row = first; row < end && str_eq(row->os, first->os); row++)
        if (str_eq(row->harness, BASELINE_HARNESS))
            return row;
    return NULL;
}

void matrix_score_run(Matrix *run) {
    LIST_SORT(*run, compare_rows);
    const MatrixRow *baseline = NULL;
    EACH (row, *run) {
        if (row == run->items || !str_eq(row->os, row[-1].os))
            baseline = baseline_from(row, run->items + run->count);
        matrix_score_row(row, baseline);
    }
}

size_t matrix_count_cells(const MatrixRow *row, CellState state) {
    size_t count = 0;
    for (size_t i = 0; i < COUNTED_CATEGORIES; i++)
        count += row->cells[i].state == state;
    return count;
}

const char *matrix_row_versions(const MatrixRow *row) {
    return strings_join(STRINGS(row->facts[FACT_AGENT], row->facts[FACT_ENGINE]), ", ");
}
