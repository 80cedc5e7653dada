#include "report/bisect.h"
#include "report/home_note.h"
#include "report/wording.h"

typedef struct {
    Buf *out;
    Style style;
    const BisectReport *report;
    const Bisection *bisection;
} Sheet;

static const char *counted(size_t count) { return str_number((int64_t)count); }

static const char *named(const Sheet *sheet, const char *text) {
    return sheet->style.is_markdown ? anonymous_value(sheet->report->anonymizer, text) : text;
}

static void say(const Sheet *sheet, Tone tone, const char *text) {
    page_paragraph(sheet->out, sheet->style, tone, text);
}

const char *boundary_state(const CheckResult *check) {
    return check ? observed_text(msg_language(), check) : "-";
}

static Cell change_cell(const Boundary *boundary) {
    Change change = boundary->check.change;
    Tone tone = boundary_is_worse(boundary)                             ? TONE_BAD
                : change == CHANGE_TIGHTENED || change == CHANGE_MENDED ? TONE_GOOD
                                                                        : TONE_WARNING;
    return (Cell){MSG(str_format("bisect.change.%s", change_name(change))), tone};
}

static void add_changes(const Sheet *sheet) {
    Grid grid = {STRINGS(MSG("column.probe"), MSG("bisect.column.before"),
                         MSG("bisect.column.after"), MSG("column.change"))};
    EACH (boundary, sheet->bisection->boundaries) {
        Cell *cells = grid_row(&grid);
        cells[0].text = named(sheet, boundary->check.id);
        cells[1].text =
            str_format("%s: %s", boundary->before->version, boundary_state(boundary->check.old));
        cells[2].text =
            str_format("%s: %s", boundary->after->version, boundary_state(boundary->check.new));
        cells[3] = change_cell(boundary);
        const char *opened = opened_sentence(msg_language(), &boundary->check);
        if (opened &&
            !sheet->style.is_markdown) // there the evidence shows it, with no private name
            grid_note(&grid, opened);
        if (!boundary_is_exact(boundary))
            grid_note(&grid, MSG("bisect.in_range", "first", boundary->before[1].version, "last",
                                 boundary->after->version));
    }
    page_grid(sheet->out, sheet->style, &grid);
}

static void add_verdict(const Sheet *sheet) {
    const Bisection *bisection = sheet->bisection;
    size_t worse = 0;
    EACH (boundary, bisection->boundaries)
        worse += boundary_is_worse(boundary);
    if (bisection->boundaries.count)
        say(sheet, worse ? TONE_BAD : TONE_PLAIN,
            MSG("bisect.changes", "count", counted(bisection->boundaries.count), "worse",
                counted(worse), "checks", counted(bisection->compared)));
    else if (bisection->compared)
        say(sheet, bisection_status(bisection) == RUN_PASSED ? TONE_GOOD : TONE_PLAIN,
            MSG("bisect.no_change", "from", bisection->oldest->version, "to",
                bisection->newest->version, "checks", counted(bisection->compared)));
    const char *shortfall = bisection_shortfall(bisection).text;
    if (shortfall && sheet->style.is_markdown) // a terminal gets it on standard error
        say(sheet, TONE_WARNING,
            MSG("bisect.incomplete", "cause",
                anonymous_prose(sheet->report->anonymizer, shortfall)));
}

static void add_gaps(const Sheet *sheet, Strings *lines, const char *key, Gaps gaps) {
    EACH (gap, gaps)
        LIST_ADD(*lines, MSG(key, "check", named(sheet, gap->id), "versions",
                             strings_join(gap_versions(gap), ", ")));
}

static void add_checks(const Sheet *sheet, Strings *lines, const char *key, Strings ids) {
    if (ids.count)
        LIST_ADD(*lines, MSG(key, "checks", named(sheet, strings_join(ids, ", "))));
}

// Of the releases that are lacking, all have the same reason.
static void add_skipped(const Sheet *sheet, Strings *lines) {
    Samples skipped = bisection_skipped(sheet->bisection);
    bool has_told_of_lack = false;
    EACH (each, skipped) {
        const Sample *sample = *each;
        const char *reason = sheet->style.is_markdown
                                 ? anonymous_prose(sheet->report->anonymizer, sample->problem.text)
                                 : sample->problem.text;
        if (!sample->is_lacking || !has_told_of_lack)
            LIST_ADD(*lines, MSG("bisect.skipped", "version", sample->version, "reason", reason));
        has_told_of_lack |= sample->is_lacking;
    }
}

static void add_reservations(const Sheet *sheet) {
    const Bisection *bisection = sheet->bisection;
    Strings lines = {0};
    add_skipped(sheet, &lines);
    add_gaps(sheet, &lines, "bisect.unsteady", bisection->unsteady);
    add_gaps(sheet, &lines, "bisect.silent", bisection->silent);
    add_checks(sheet, &lines, "bisect.unanswered", bisection->unanswered);
    add_checks(sheet, &lines, "bisect.untried", bisection->untried);
    if (lines.count && sheet->style.is_markdown)
        page_gap(sheet->out);
    EACH (line, lines)
        page_bullet(sheet->out, sheet->style, TONE_WARNING, *line);
}

static void add_closing(const Sheet *sheet) {
    const Bisection *bisection = sheet->bisection;
    bool has_left_out = false;
    EACH (sample, bisection->samples)
        has_left_out |= !sample->snapshot && (!sample->problem.text || sample->is_lacking);
    page_gap(sheet->out);
    if (has_left_out && !bisection->measures_every)
        say(sheet, TONE_FAINT, MSG("bisect.not_every"));
    const char *home = home_note(msg_language(), bisection->newest->snapshot);
    if (home)
        say(sheet, TONE_FAINT, home);
    if (sheet->style.is_markdown)
        bisect_appendix(sheet->out, sheet->style, sheet->report);
    else if (bisection->boundaries.count)
        say(sheet, TONE_FAINT, MSG("bisect.see_markdown"));
}

void bisect_page(Buf *out, Style style, const void *subject) {
    const BisectReport *report = subject;
    const Bisection *bisection = report->bisection;
    Sheet sheet = {out, style, report, bisection};
    page_title(out, style,
               MSG("bisect.title", "target", report->target, "from",
                   bisection->samples.items->version, "to", LIST_LAST(bisection->samples)->version,
                   "count", counted(bisection->samples.count), "measurements",
                   counted(bisection->measurements)));
    if (bisection->boundaries.count)
        add_changes(&sheet);
    add_verdict(&sheet);
    add_reservations(&sheet);
    if (bisection->newest)
        add_closing(&sheet);
}
