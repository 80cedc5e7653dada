// Two snapshots' differences, for people.
#include "report/formats.h"
#include "report/remarks.h"
#include "report/wording.h"

static const Cell marks[CHANGE_COUNT] = {
    [CHANGE_OPENED] = {"FLIP", TONE_BAD},         [CHANGE_TIGHTENED] = {"TIGHTENED", TONE_GOOD},
    [CHANGE_CHANGED] = {"CHANGED", TONE_WARNING}, [CHANGE_NEW] = {"NEW", TONE_PLAIN},
    [CHANGE_BROKEN] = {"FLIP", TONE_BAD},         [CHANGE_MENDED] = {"MENDED", TONE_GOOD},
    [CHANGE_DROPPED] = {"DROPPED", TONE_WARNING},
};

static const char *observed_in(const CheckResult *check) {
    return check ? observed_text(msg_language(), check) : "-";
}

static void add_change(Grid *grid, const Diff *diff, const CheckChange *change) {
    Cell *cells = grid_row(grid);
    cells[0].text = change->id;
    cells[1].text = observed_in(change->old);
    cells[2].text = observed_in(change->new);
    cells[3] = marks[change->change];
    cells[4].text = change->new ? result_sentence(msg_language(), change->new) : NULL;
    Strings notes =
        STRINGS(opened_sentence(msg_language(), change), change_cure(msg_language(), diff, change));
    EACH (note, notes)
        grid_note(grid, *note);
}

static void add_side(Buf *out, Style style, const char *key, const Snapshot *snapshot) {
    page_paragraph(out, style, TONE_PLAIN,
                   MSG(key, "identity", snapshot_identity(msg_language(), snapshot)));
    if (!str_empty(snapshot->note))
        page_paragraph(out, style, TONE_FAINT, MSG("report.note", "text", snapshot->note));
}

void diff_page(Buf *out, Style style, const void *compared) {
    const Diff *diff = compared;
    add_side(out, style, "diff.old", diff->old);
    add_side(out, style, "diff.new", diff->new);
    Grid grid = {STRINGS(MSG("column.probe"), MSG("column.old"), MSG("column.new"),
                         MSG("column.change"), MSG("column.detail"))};
    for (Change kind = CHANGE_OPENED; kind < CHANGE_COUNT; kind++)
        EACH (change, diff->checks)
            if (change->change == kind)
                add_change(&grid, diff, change);
    if (grid.rows.count)
        page_grid(out, style, &grid);
    const size_t *counts = diff->counts;
    page_paragraph(out, style, diff_fails(diff) ? TONE_BAD : TONE_GOOD,
                   grid.rows.count
                       ? MSG("diff.counts", "opened", str_format("%zu", counts[CHANGE_OPENED]),
                             "tightened", str_format("%zu", counts[CHANGE_TIGHTENED]), "changed",
                             str_format("%zu", counts[CHANGE_CHANGED]), "same",
                             str_format("%zu", counts[CHANGE_NONE]))
                       : MSG("diff.nothing"));
    if (counts[CHANGE_BROKEN] || counts[CHANGE_MENDED])
        page_paragraph(out, style, counts[CHANGE_BROKEN] ? TONE_BAD : TONE_GOOD,
                       MSG("diff.work_counts", "broken", str_format("%zu", counts[CHANGE_BROKEN]),
                           "mended", str_format("%zu", counts[CHANGE_MENDED])));
    Remarks remarks = diff_remarks(msg_language(), diff);
    EACH (remark, remarks)
        page_paragraph(out, style, remark->tone, remark->text);
}
