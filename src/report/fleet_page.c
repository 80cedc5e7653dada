// A fleet, for a terminal or as Markdown.
#include "report/fleet.h"
#include "report/fleet_words.h"

enum { MOST_GROUPS = 10, MOST_LABELS = 5, MOST_IDS = 3 };

static Tone tone_of(MachineVerdict verdict) {
    return verdict == MACHINE_PASS ? TONE_GOOD : verdict == MACHINE_FAIL ? TONE_BAD : TONE_WARNING;
}

static void add_group(Buf *out, Style style, const Fleet *fleet, const FleetGroup *group) {
    page_gap(out);
    page_paragraph(out, style, TONE_BAD,
                   group_heading(msg_language(), group, fleet->shows_all ? SIZE_MAX : MOST_LABELS));
    Strings sentences =
        group_sentences(msg_language(), fleet, group, fleet->shows_all ? SIZE_MAX : MOST_IDS);
    if (style.is_markdown)
        page_gap(out);
    EACH (sentence, sentences)
        page_bullet(out, style, TONE_PLAIN, *sentence);
}

static void add_groups(Buf *out, Style style, const Fleet *fleet) {
    size_t left_out = 0;
    EACH (group, fleet->groups)
        if (fleet->shows_all || group < fleet->groups.items + MOST_GROUPS)
            add_group(out, style, fleet, group);
        else
            left_out += group->machines.count;
    page_gap(out);
    if (left_out)
        page_paragraph(out, style, TONE_BAD,
                       MSG("fleet.more_groups", "count", str_number((int64_t)left_out)));
}

static void add_machines(Buf *out, Style style, const Fleet *fleet) {
    Grid grid = {STRINGS(MSG("fleet.column.machine"), MSG("fleet.column.verdict"),
                         MSG("fleet.column.time"), MSG("fleet.column.file"))};
    EACH (machine, fleet->machines) {
        Cell *cells = grid_row(&grid);
        cells[0].text = machine->label;
        cells[1] = (Cell){machine_verdict_name(machine->verdict), tone_of(machine->verdict)};
        cells[2].text = machine->created;
        cells[3].text = machine->file;
    }
    page_grid(out, style, &grid);
}

void fleet_page(Buf *out, Style style, const void *subject) {
    const Fleet *fleet = subject;
    const char *headline = fleet_headline(msg_language(), fleet);
    if (style.is_markdown)
        page_title(out, style, headline);
    else
        page_paragraph(out, style, fleet_passes(fleet) ? TONE_GOOD : TONE_STRONG, headline);
    add_groups(out, style, fleet);
    Remarks remarks =
        fleet_remarks(msg_language(), fleet, fleet->shows_all ? SIZE_MAX : MOST_LABELS);
    EACH (remark, remarks)
        page_paragraph(out, style, remark->tone, remark->text);
    if (fleet->shows_all)
        add_machines(out, style, fleet);
    page_gap(out);
    const char *closing = MSG("fleet.judged_by", "policy", fleet->policy->name);
    page_paragraph(out, style, TONE_FAINT,
                   fleet->groups.count ? MSG("fleet.the_rest", "text", closing) : closing);
}
