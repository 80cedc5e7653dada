// An audit, for a terminal or as Markdown.
#include "report/answer.h"
#include "report/audit.h"
#include "report/formats.h"

static void add_files(Buf *out, Style style, const Audit *audit, const SettingsAccount *account) {
    static const char *const keys[] = {[IN_FORCE_UNKNOWN] = "answer.in_force.unknown",
                                       [IN_FORCE_YES] = "answer.in_force.yes",
                                       [IN_FORCE_NO] = "answer.in_force.no"};
    Grid grid = {STRINGS(MSG("answer.column.scope"), MSG("answer.column.in_force"),
                         MSG("answer.column.file"))};
    EACH (file, account->files) {
        Cell *cells = grid_row(&grid);
        cells[0].text = file->scope;
        cells[1] = (Cell){MSG(keys[file->in_force]),
                          file->in_force == IN_FORCE_YES ? TONE_GOOD : TONE_WARNING};
        cells[2].text = with_short_paths(audit, file->path);
    }
    if (grid.rows.count)
        page_grid(out, style, &grid);
}

void audit_details(Buf *out, Style style, const Audit *audit, const JudgedRun *run) {
    add_files(out, style, audit, &run->snapshot->settings);
    run_page(out, style, run);
}

static void add_answer(Buf *out, Style style, Answer answer) {
    page_gap(out);
    if (style.is_markdown)
        page_title(out, style, answer.verdict.text);
    else
        page_paragraph(out, style, answer.verdict.tone, answer.verdict.text);
    if (answer.cause)
        page_paragraph(out, style, TONE_PLAIN, answer.cause);
    if (style.is_markdown)
        page_gap(out);
    EACH (finding, answer.findings)
        page_bullet(out, style, TONE_PLAIN, *finding);
    EACH (note, answer.notes)
        page_paragraph(out, style, note->tone, note->text);
    if (answer.next_step)
        page_paragraph(out, style, TONE_STRONG, MSG("answer.next", "text", answer.next_step));
}

void audit_page(Buf *out, Style style, const void *subject) {
    const Audit *audit = subject;
    EACH (target, audit->targets) {
        add_answer(out, style, answer_for(audit, target));
        if (target->run && (audit->shows_all || audit->shows_failures))
            audit_details(out, style, audit, target->run);
    }
    Strings closing = answer_closing(audit);
    if (closing.count)
        page_gap(out);
    EACH (line, closing)
        page_paragraph(out, style, audit->targets.count ? TONE_FAINT : TONE_WARNING, *line);
}
