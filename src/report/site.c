// The page's data. site/types.d.ts names the members of each list that is written here.
#include "report/site.h"

#include "base/version.h"
#include "judge/history.h"
#include "report/remarks.h"
#include "report/site_shell.h"
#include "report/wording.h"

typedef struct {
    Pool pool;
    json_t *words; // where each check's own are in the pool, by target and id
    Refs items;    // for one list at a time
} Site;

static Ref words_value(Site *site, const char *id, const char *target) {
    json_t *by_id = json_object_get(site->words, target);
    if (!by_id)
        json_object_set_nocheck(site->words, target, by_id = json_object());
    if (json_object_get(by_id, id))
        return (Ref)json_integer_value(json_object_get(by_id, id));
    Pool *pool = &site->pool;
    Ref words =
        POOL_LIST(pool, pool_text(pool, str_or(check_text(msg_language(), id, "title"), id)),
                  pool_text(pool, check_text(msg_language(), id, "tries")),
                  pool_text(pool, check_text(msg_language(), id, "why")),
                  pool_lines(pool, check_cure(msg_language(), id, target)));
    json_object_set_nocheck(by_id, id, json_integer(words));
    return words;
}

static Ref check_value(Site *site, const MatrixCheck *check, const char *target) {
    Pool *pool = &site->pool;
    return POOL_LIST(pool, pool_text(pool, check->id),
                     pool_text(pool, observed_name(check->observed)), pool_text(pool, check->how),
                     pool_text(pool, check->detail), pool_lines(pool, check->evidence),
                     words_value(site, check->id, target));
}

static Ref take_items(Site *site) {
    Ref list = pool_list(&site->pool, site->items.items, site->items.count);
    site->items.count = 0;
    return list;
}

static Ref cell_value(Site *site, const MatrixRow *row, Category category) {
    Pool *pool = &site->pool;
    const MatrixCell *cell = &row->cells[category];
    EACH (check, row->checks)
        if (check->category == category)
            LIST_ADD(site->items, check_value(site, check, str_or(row->target, "")));
    return POOL_LIST(pool, pool_text(pool, cell_state_name(cell->state)),
                     pool_number(pool, cell->open), pool_number(pool, cell->total),
                     pool_number(pool, cell->found), take_items(site),
                     pool_texts(pool, cell->samples));
}

static Ref row_value(Site *site, const MatrixRow *row) {
    Pool *pool = &site->pool;
    Ref cells[CATEGORY_COUNT], facts[FACT_COUNT];
    for (Category category = 0; category < CATEGORY_COUNT; category++)
        cells[category] = cell_value(site, row, category);
    for (Fact fact = 0; fact < FACT_COUNT; fact++)
        facts[fact] = pool_text(pool, row->facts[fact]);
    return POOL_LIST(pool, pool_text(pool, row->run), pool_text(pool, row->os),
                     pool_text(pool, row->harness), pool_text(pool, row_source_name(row->source)),
                     pool_text(pool, row->problem), pool_text(pool, row->warning),
                     pool_number(pool, row->has_details), pool_list(pool, facts, FACT_COUNT),
                     pool_texts(pool, row->mechanisms), pool_number(pool, row->has_other_findings),
                     pool_list(pool, cells, CATEGORY_COUNT));
}

static Ref step_value(Site *site, const HistoryStep *step, const Matrix *matrix) {
    Pool *pool = &site->pool;
    EACH (fact, step->moved)
        LIST_ADD(site->items, pool_number(pool, *fact));
    Ref moved = take_items(site);
    EACH (shift, step->shifts)
        LIST_ADD(site->items,
                 POOL_LIST(pool, pool_text(pool, shift->check), pool_number(pool, shift->category),
                           pool_text(pool, shift->old), pool_text(pool, shift->now),
                           pool_text(pool, shift_kind_name(shift->kind))));
    return POOL_LIST(pool, pool_number(pool, (size_t)(step->before - matrix->items)),
                     pool_number(pool, (size_t)(step->after - matrix->items)), moved,
                     take_items(site));
}

static Ref names_value(Pool *pool) {
    Strings categories = {0}, facts = {0};
    for (Category category = 0; category < CATEGORY_COUNT; category++)
        LIST_ADD(categories, category_name(category));
    for (Fact fact = 0; fact < FACT_COUNT; fact++)
        LIST_ADD(facts, fact_name(fact));
    return POOL_LIST(pool, pool_texts(pool, categories), pool_texts(pool, facts),
                     pool_text(pool, program_version));
}

// `judgement` is an empty list on the page of an archive.
static void write_page(Buf *out, Site *site, const char *title, const Matrix *matrix,
                       Ref judgement) {
    Pool *pool = &site->pool;
    History history = history_of(matrix);
    Refs rows = {0}, steps = {0};
    site->words = json_object();
    EACH (row, *matrix)
        LIST_ADD(rows, row_value(site, row));
    EACH (step, history.steps)
        LIST_ADD(steps, step_value(site, step, matrix));
    Ref root = POOL_LIST(pool, names_value(pool), pool_list(pool, rows.items, rows.count),
                         pool_list(pool, steps.items, steps.count), judgement);
    site_write(out, title, pool, root);
}

void matrix_html(Buf *out, Style style, const void *matrix) {
    (void)style;
    Site site = {0};
    write_page(out, &site, MSG("site.title"), matrix, take_items(&site));
}

static Ref ruling_value(Pool *pool, const JudgedRun *run, const Ruling *ruling) {
    Strings notes = STRINGS(MSG(str_format("site.expect.%s", expect_name(ruling->expect))));
    if (ruling->check->observed == OBSERVED_NA)
        LIST_ADD(notes, MSG(str_format("site.na.%s", str_or(na_kind_name(ruling->check->na_kind),
                                                            "cannot_tell"))));
    if (ruling->change != CHANGE_NONE)
        LIST_ADD(notes, MSG("site.since_baseline", "change",
                            MSG(str_format("change.%s", change_name(ruling->change)))));
    strings_extend(&notes, ruling_notes(msg_language(), run, ruling));
    return POOL_LIST(pool, pool_text(pool, ruling->check->id),
                     pool_text(pool, verdict_name(ruling->verdict)),
                     pool_number(pool, ruling->fails != CAUSE_NONE), pool_texts(pool, notes));
}

static const char *headline_key(const JudgedRun *run) {
    static const char *const keys[][2] = {
        [RUN_PASSED] = {"site.run_passes", "site.run_no_worse"},
        [RUN_FAILED] = {"site.run_fails", "site.run_fails"},
        [RUN_INCOMPLETE] = {"site.run_incomplete", "site.run_incomplete"},
    };
    return keys[run_status(run)][run->only_regressions_fail];
}

static Ref judgement_value(Site *site, const JudgedRun *run) {
    Pool *pool = &site->pool;
    Remarks remarks = run_remarks(msg_language(), run);
    Strings counts = {0}, lines = {0};
    bool passes = run_status(run) == RUN_PASSED;
    const char *tone = passes ? "good" : "bad";
    for (Verdict verdict = 0; verdict < VERDICT_COUNT; verdict++)
        if (run->counts[verdict])
            LIST_ADD(counts, str_format("%zu %s", run->counts[verdict], verdict_name(verdict)));
    EACH (remark, remarks) {
        LIST_ADD(lines, remark->text);
        tone = passes && remark->tone >= TONE_WARNING ? "doubt" : tone;
    }
    STRINGS_ADD(&lines, run->baseline_remark);
    EACH (ruling, run->rulings)
        LIST_ADD(site->items, ruling_value(pool, run, ruling));
    const char *headline =
        MSG(headline_key(run), "policy", run->policy->name, "counts", strings_join(counts, ", "));
    return POOL_LIST(pool, pool_text(pool, tone), pool_text(pool, headline),
                     pool_texts(pool, lines), take_items(site));
}

void run_html(Buf *out, Style style, const void *judged_run) {
    (void)style;
    const JudgedRun *run = judged_run;
    const Snapshot *snapshot = run->snapshot;
    MatrixRow row = {str_or(snapshot->created, ""), matrix_os_name(str_or(snapshot->os, "")),
                     str_or(snapshot->target, "?"), .has_details = true};
    matrix_row_from_snapshot(&row, snapshot);
    // Each check of a run has its own control for a baseline. `self` has none.
    matrix_score_row(&row, str_eq(snapshot->target, "self") ? NULL : &row);
    Site site = {0};
    write_page(out, &site, MSG("site.run_title"), &(Matrix){&row, 1, 1},
               judgement_value(&site, run));
}
