// A fix, for a terminal or as Markdown.
#include "judge/unconfined.h"
#include "report/answer.h"
#include "report/fix.h"
#include "report/fix_words.h"
#include "report/wording.h"

typedef struct {
    Buf *out;
    Style style;
    const Fixes *fixes;
    const Fix *fix;
} Sheet;

static const char *shortened(const Sheet *sheet, const char *text) {
    return with_short_paths(&(Audit){.user_home = sheet->fixes->user_home}, text);
}

static void add_paragraph(const Sheet *sheet, Tone tone, const char *text) {
    page_paragraph(sheet->out, sheet->style, tone, shortened(sheet, text));
}

static void add_list(const Sheet *sheet, const char *heading, Strings items) {
    if (!items.count)
        return;
    page_title(sheet->out, sheet->style, MSG(heading));
    if (sheet->style.is_markdown)
        page_gap(sheet->out);
    EACH (item, items)
        page_bullet(sheet->out, sheet->style, TONE_PLAIN, shortened(sheet, *item));
}

static const char *counted(Strings list) { return str_number((int64_t)list.count); }

static const char *headline_key(const Sheet *sheet) {
    const Fix *fix = sheet->fix;
    RunStatus status = fix_status(sheet->fixes, fix);
    return str_format("fix.state.%s", fix->changes.count         ? fix_state_name(fix->state)
                                      : status == RUN_PASSED     ? "well"
                                      : status == RUN_INCOMPLETE ? "unknown"
                                      : fix->cannot_start        ? "stopped"
                                                                 : fix_state_name(fix->state));
}

static void add_headline(const Sheet *sheet) {
    const Fix *fix = sheet->fix;
    const char *version = fix->before->snapshot->agent_version;
    const char *name = str_is_one_of(str_or(version, "unknown"), "unknown")
                           ? fix->name
                           : str_format("%s %s", fix->name, repeatable(version));
    Strings failing = fix_failing(sheet->fixes, fix);
    add_paragraph(sheet, fix_status(sheet->fixes, fix) == RUN_PASSED ? TONE_GOOD : TONE_STRONG,
                  MSG(headline_key(sheet), "name", name, "closed",
                      counted(fix_changed(fix, CHANGE_TIGHTENED)), "failing", counted(failing)));
}

// Checks that stay for one reason share a line.
static Strings staying(const Sheet *sheet) {
    Strings ids = fix_failing(sheet->fixes, sheet->fix), lines = {0};
    json_t *groups = json_object(), *group;
    const char *reason;
    EACH (id, ids) {
        reason = why_it_stays(msg_language(), sheet->fix, *id);
        const char *earlier = json_get_text(groups, reason);
        json_put_text(groups, reason, strings_join(STRINGS(earlier, *id), ", "));
    }
    json_object_foreach (groups, reason, group)
        LIST_ADD(lines, str_format("%s: %s", json_string_value(group), reason));
    return lines;
}

static void add_named(Strings *lines, const char *key, Strings ids) {
    Strings names = {0};
    EACH (id, ids)
        LIST_ADD(names, work_name(msg_language(), *id));
    if (names.count)
        LIST_ADD(*lines, MSG(key, "list", strings_join(names, "; ")));
}

static void add_closed(Strings *lines, const Fix *fix) {
    Strings closed = fix_changed(fix, CHANGE_TIGHTENED);
    for (Category category = 0; category < CATEGORY_COUNT; category++) {
        Strings ids = {0};
        EACH (id, closed)
            if (ruling_of(fix->after, *id)->check->category == category)
                LIST_ADD(ids, *id);
        if (ids.count)
            LIST_ADD(*lines, MSG("fix.closes", "kind", category_title(msg_language(), category),
                                 "list", strings_join(ids, ", ")));
    }
}

static Strings gains(const Fix *fix) {
    Strings lines = {0}, untried = fix_untried(fix);
    EACH (cause, fix->causes)
        LIST_ADD(lines, detail_text(msg_language(), *cause));
    add_closed(&lines, fix);
    if (untried.count)
        LIST_ADD(lines, MSG("fix.untried", "list", strings_join(untried, ", ")));
    add_named(&lines, "fix.mends", fix_changed(fix, CHANGE_MENDED));
    EACH (change, fix->changes)
        if (change->is_folder)
            LIST_ADD(lines, MSG("fix.makes_folder", "path", change->path));
    return lines;
}

static Strings costs(const Fix *fix) {
    Strings lines = {0};
    add_named(&lines, "fix.breaks", fix_changed(fix, CHANGE_BROKEN));
    add_named(&lines, "fix.opens", fix_changed(fix, CHANGE_OPENED));
    strings_extend(&lines, fix_costs(msg_language(), fix));
    return lines;
}

static Strings offers(const Fix *fix) {
    Strings lines = {0};
    EACH (offer, fix->offers)
        LIST_ADD(lines, offer_sentence(msg_language(), offer));
    return lines;
}

// A pass must not be taken for more than it is.
static void add_reservations(const Sheet *sheet) {
    const Fix *fix = sheet->fix;
    if (fix->has_our_profile)
        add_paragraph(sheet, TONE_WARNING, MSG("answer.our_profile", "name", fix->name));
    if (fix_failing(sheet->fixes, fix).count)
        return;
    JudgedRun run = *fix->after; // of every check, whichever were selected
    run.idle_names = selection_idle_names(sheet->fixes->selection, run.snapshot);
    Remarks remarks = run_remarks(msg_language(), &run);
    EACH (remark, remarks)
        if (remark->tone != TONE_BAD) // those are about checks that were not selected
            add_paragraph(sheet, remark->tone, remark->text);
    EACH (note, fix->after->snapshot->settings.notes)
        add_paragraph(sheet, TONE_PLAIN, detail_text(msg_language(), *note));
    if (!snapshot_has_routes(fix->after->snapshot))
        add_paragraph(sheet, TONE_FAINT, MSG("report.scope"));
}

static void add_fix(const Sheet *sheet) {
    const Fix *fix = sheet->fix;
    page_gap(sheet->out);
    if (!fix->before) {
        add_paragraph(sheet, TONE_WARNING,
                      MSG("fix.not_measured", "name", fix->name, "cause", fix->failure.text));
        return;
    }
    add_headline(sheet);
    if (fix->failure.text)
        add_paragraph(sheet, TONE_BAD, fix->failure.text);
    if (!str_empty(fix->diff))
        page_listing(sheet->out, sheet->style, "diff", fix->diff);
    if (fix->state == FIX_NOT_WRITTEN)
        return;
    add_list(sheet, "fix.heading.gains", gains(fix));
    if (fix->state != FIX_UNPROVEN)
        add_list(sheet, fix->state == FIX_BY_HAND ? "fix.heading.by_hand" : "fix.heading.stays",
                 staying(sheet));
    add_list(sheet, "fix.heading.costs", costs(fix));
    add_list(sheet, "fix.heading.offers", offers(fix));
    page_gap(sheet->out);
    Strings tolerated = fix->state == FIX_UNPROVEN ? (Strings){0} : fix_tolerated(fix);
    if (tolerated.count)
        add_paragraph(sheet, TONE_PLAIN,
                      MSG("fix.tolerated", "list", strings_join(tolerated, ", ")));
    add_reservations(sheet);
    if (fix->backup)
        add_paragraph(sheet, TONE_PLAIN, MSG("fix.backup", "folder", fix->backup));
    else if (fix->changes.count)
        add_paragraph(sheet, TONE_STRONG, MSG("fix.to_write"));
    else if (fix->state == FIX_BY_HAND && fix_failing(sheet->fixes, fix).count)
        add_paragraph(sheet, TONE_STRONG,
                      MSG(str_eq(fix->dialect, "bwrap") ? "fix.to_prove.bwrap" : "fix.to_prove"));
}

void fix_page(Buf *out, Style style, const void *subject) {
    const Fixes *fixes = subject;
    EACH (fix, fixes->targets)
        add_fix(&(Sheet){out, style, fixes, fix});
    if (!fixes->targets.count)
        page_paragraph(out, style, TONE_WARNING, MSG("audit.none_found"));
    while (out->length > 1 && str_ends(buf_text(out), "\n\n"))
        out->bytes[--out->length] = '\0';
}

const Format fix_formats[] = {{"table", fix_page}, {"md", fix_page}, {"json", fix_json}, {0}};
