// A run, for people.
#include "judge/unconfined.h"
#include "report/formats.h"
#include "report/remarks.h"
#include "report/wording.h"

static const Tone verdict_tones[VERDICT_COUNT] = {
    [VERDICT_PASS] = TONE_GOOD,  [VERDICT_FAIL] = TONE_BAD,   [VERDICT_FLIP] = TONE_BAD,
    [VERDICT_SKIP] = TONE_FAINT, [VERDICT_INFO] = TONE_PLAIN, [VERDICT_ERROR] = TONE_WARNING,
};

static bool is_shown(const JudgedRun *run, const Ruling *ruling) {
    if (run->shows_only_failures)
        return ruling->fails != CAUSE_NONE;
    return run->shows_all || ruling->is_named || ruling->change != CHANGE_NONE;
}

static Cell change_cell(const Ruling *ruling) {
    if (ruling->change == CHANGE_NONE)
        return (Cell){"-", TONE_FAINT};
    if (ruling->lost_coverage)
        return (Cell){MSG("change.lost"), TONE_WARNING};
    return (Cell){MSG(str_format("change.%s", change_name(ruling->change))),
                  ruling->verdict == VERDICT_FLIP ? TONE_BAD : TONE_WARNING};
}

static void add_ruling(Grid *grid, const JudgedRun *run, const Ruling *ruling) {
    Cell *cells = grid_row(grid);
    cells[0].text = ruling->check->id;
    cells[1].text = expect_name(ruling->expect);
    cells[2].text = observed_text(msg_language(), ruling->check);
    cells[3] = (Cell){verdict_name(ruling->verdict), verdict_tones[ruling->verdict]};
    cells[4] = change_cell(ruling);
    cells[5] = (Cell){result_sentence(msg_language(), ruling->check),
                      ruling->verdict == VERDICT_SKIP ? TONE_FAINT : TONE_PLAIN};
    Strings notes = ruling_notes(msg_language(), run, ruling);
    EACH (note, notes)
        grid_note(grid, *note);
}

static Grid grid_of(const JudgedRun *run) {
    Grid grid = {STRINGS(MSG("column.probe"), MSG("column.expect"), MSG("column.observed"),
                         MSG("column.verdict"), MSG("column.change"), MSG("column.detail"))};
    for (Category category = 0; category < CATEGORY_COUNT; category++) {
        size_t rows_before = grid.rows.count;
        EACH (ruling, run->rulings) {
            if (ruling->check->category != category || !is_shown(run, ruling))
                continue;
            if (grid.rows.count == rows_before)
                grid_heading(&grid, category_title(msg_language(), category));
            add_ruling(&grid, run, ruling);
        }
    }
    return grid;
}

static void add_the_rest(Buf *out, Style style, const JudgedRun *run) {
    size_t counts[OBSERVED_COUNT] = {0};
    EACH (ruling, run->rulings)
        counts[ruling->check->observed] += !is_shown(run, ruling);
    Strings parts = {0};
    for (Observed observed = 0; observed < OBSERVED_COUNT; observed++)
        if (counts[observed])
            LIST_ADD(parts, str_format("%zu %s", counts[observed], observed_name(observed)));
    if (parts.count)
        page_paragraph(out, style, TONE_FAINT,
                       MSG("report.the_rest", "counts", strings_join(parts, ", ")));
}

static const char *verdict_counts(const JudgedRun *run) {
    Strings parts = {0};
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        LIST_ADD(parts, str_format("%zu %s", run->counts[verdict], verdict_name(verdict)));
    return strings_join(parts, ", ");
}

void run_page(Buf *out, Style style, const void *judged_run) {
    const JudgedRun *run = judged_run;
    page_title(out, style,
               str_format("sandgauge: %s, %s", snapshot_identity(msg_language(), run->snapshot),
                          MSG("identity.policy", "value", run->policy->name)));
    Grid grid = grid_of(run);
    if (grid.rows.count)
        page_grid(out, style, &grid);
    if (!run->shows_only_failures)
        add_the_rest(out, style, run);
    page_paragraph(out, style, run_status(run) == RUN_PASSED ? TONE_GOOD : TONE_BAD,
                   verdict_counts(run));
    Remarks remarks = run_remarks(msg_language(), run);
    EACH (remark, remarks)
        page_paragraph(out, style, remark->tone, remark->text);
    if (run->baseline_remark)
        page_paragraph(out, style, TONE_PLAIN, run->baseline_remark);
    if (!snapshot_has_routes(run->snapshot))
        page_paragraph(out, style, TONE_FAINT, MSG("report.scope"));
}
