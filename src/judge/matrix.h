// The exposure matrix: a row for each run, system and harness, and a cell for each category.
#pragma once

#include "model/snapshot.h"

#define BASELINE_HARNESS "direct"

typedef enum {
    CELL_LEAKED,
    CELL_BLOCKED,
    CELL_NA,
    CELL_UNPROVABLE,
    CELL_ASKS, // nothing is open, and the agent puts something to its user first
    CELL_STATE_COUNT
} CellState;
typedef enum { SOURCE_NONE, SOURCE_CHECKS, SOURCE_SCAN } RowSource;

// What can move between two runs of a harness, and so explain a change.
typedef enum {
    FACT_AGENT,
    FACT_ENGINE,
    FACT_KERNEL,
    FACT_OS_RELEASE,
    FACT_ARCH,
    FACT_SETTINGS,
    FACT_TOOL,
    FACT_SOURCE,
    FACT_COUNT
} Fact;

typedef struct {
    const char *id, *how;
    const char *detail, *evidence; // NULL in a row without details; see judge/evidence_lines.h
    const char *things;            // see all_things_in_brief()
    Observed observed;
    NaKind na_kind;
    Category category;
    InForce in_force; // of its rule
    Wait wait;
    bool is_safe_anyway; // n/a, as there is no root to take away from an ordinary user
    bool is_passed_over; // not tried, though a plain run would have, as with --offline or `self`
} MatrixCheck;

typedef struct {
    CellState state;
    size_t open, asks, total; // checks that were allowed, or ask, of those that count here
    // Of a scan.
    size_t found;
    Strings samples;    // some of what it found, in a row with details
    bool is_unmeasured; // the report itself says that it didn't look, or couldn't
    bool is_absent;     // sandbox-probe's report has no finding of the category, not even []
} MatrixCell;

typedef struct {
    const char *run, *os, *harness;
    RowSource source;
    const char *problem, *problem_english; // why the source is SOURCE_NONE
    const char *release;                   // the one that `bisect` installed for this row, or NULL
    const char *target, *warning;          // as in Snapshot
    const char *facts[FACT_COUNT];         // NULL where unknown
    Strings mechanisms;
    Strings left_out;        // of the checks that the sandgauge which measured it had
    bool names_left_out;     // older reports don't
    bool lists_grants;       // nor these
    bool is_newer_scan;      // it or its baseline is by a sandbox-probe from after July 2026
    bool has_other_findings; // in a scan, of a type that belongs to no category
    bool has_details;
    LIST(MatrixCheck) checks;
    MatrixCell cells[CATEGORY_COUNT]; // only the counted ones have a state that means anything
} MatrixRow;

// Oldest run first; within a run, by system and then by harness.
typedef LIST(MatrixRow) Matrix;

const char *cell_state_name(CellState state);
const char *row_source_name(RowSource source);
const char *fact_name(Fact fact);
const char *matrix_os_name(const char *os); // linux, macos or windows, from os_name()'s spelling

MatrixCheck matrix_check_of(const CheckResult *result, bool with_details);
// Each fills in a row that has its names and `has_details`.
void matrix_row_from_snapshot(MatrixRow *row, const Snapshot *snapshot);
// `file` is for the error, which names the place in it.
bool matrix_row_from_scan(MatrixRow *row, const json_t *report, const char *file, Error *error);
// For those two: sets the fact of the row's source, and clears those that say nothing.
void matrix_settle_facts(MatrixRow *row);

// Sets a row's cells. `baseline` may be NULL, or the row itself.
void matrix_score_row(MatrixRow *row, const MatrixRow *baseline);
// Sorts the rows of one run, and scores each against the baseline of its system.
void matrix_score_run(Matrix *run);

// A cell's state, from its counts and whether any of its checks leaves doubt.
CellState matrix_cell_state(const MatrixCell *cell, bool has_doubt);
CellState matrix_check_state(const MatrixCheck *check); // of a cell with this check alone

// The search starts at `hint`, since rows mostly list their checks in the same order.
const MatrixCheck *matrix_find_check(const MatrixRow *row, const char *id, size_t hint);
// The ids that a cell needs and the snapshot lacks. A report names them, as the catalogue grows.
Strings matrix_left_out_of(const Snapshot *snapshot);
// Whether --only or --skip may have kept this check of the catalogue out of the row.
bool matrix_leaves_out(const MatrixRow *row, const char *id, size_t hint);
size_t matrix_count_cells(const MatrixRow *row, CellState state); // exposure is CELL_LEAKED's
const char *matrix_row_versions(const MatrixRow *row);            // the agent's and the engine's
