#include "report/matrix.h"

#include "report/tsv.h"

enum { HISTORY_SCHEMA = 1, HASH_SHOWN = sizeof "sha256:" - 1 + 12 };

static const char *subject_of(const Shift *shift) {
    return shift->check ? shift->check : category_name(shift->category);
}

static const char *scope_of(const Shift *shift) { return shift->check ? "check" : "cell"; }

static const char *shown_fact(const MatrixRow *row, Fact fact) {
    const char *value = str_or(row->facts[fact], "(none)");
    return str_starts(value, "sha256:") ? str_format("%.*s", HASH_SHOWN, value) : value;
}

static const char *fact_title(Fact fact) { return MSG(str_format("fact.%s", fact_name(fact))); }

static const char *what_moved(const HistoryStep *step, const char *(*name)(Fact)) {
    Strings moves = {0};
    EACH (fact, step->moved)
        LIST_ADD(moves, str_format("%s %s -> %s", name(*fact), shown_fact(step->before, *fact),
                                   shown_fact(step->after, *fact)));
    return strings_join(moves, "; ");
}

static void add_step(Buf *out, Style style, const HistoryStep *step) {
    static const Cell marks[] = {[SHIFT_OPENED] = {"OPENED", TONE_BAD},
                                 [SHIFT_TIGHTENED] = {"TIGHTENED", TONE_GOOD},
                                 [SHIFT_CHANGED] = {"CHANGED", TONE_WARNING},
                                 [SHIFT_METHOD] = {"METHOD", TONE_FAINT}};
    page_title(out, style,
               MSG("history.title", "harness", step->after->harness, "os", step->after->os, "run",
                   step->after->run, "previous", step->before->run));
    page_paragraph(out, style, TONE_PLAIN,
                   step->moved.count ? MSG("history.moved", "moves", what_moved(step, fact_title))
                                     : MSG("history.nothing_moved"));
    if (step->before->source != step->after->source)
        page_paragraph(out, style, TONE_WARNING, MSG("history.new_method"));
    Grid grid = {STRINGS(MSG("history.change"), MSG("history.subject"), MSG("history.before"),
                         MSG("history.after"))};
    EACH (shift, step->shifts) {
        Cell *cells = grid_row(&grid);
        cells[0] = marks[shift->kind];
        cells[1] = (Cell){subject_of(shift), shift->check ? TONE_PLAIN : TONE_STRONG};
        cells[2].text = str_or(shift->old, MSG("history.absent"));
        cells[3].text = str_or(shift->now, MSG("history.absent"));
        if (str_eq(shift->old, shift->now))
            grid_note(&grid, MSG("history.opened_further"));
    }
    page_grid(out, style, &grid);
}

static void add_gaps(Buf *out, Style style, const Matrix *matrix) {
    EACH (row, *matrix)
        if (row->problem)
            page_bullet(out, style, TONE_WARNING,
                        MSG("history.gap", "harness", row->harness, "os", row->os, "run", row->run,
                            "reason", row->problem));
    page_gap(out);
}

void history_text(Buf *out, Style style, const void *history) {
    const History *all = history;
    int64_t counts[SHIFT_KIND_COUNT] = {0}, runs = 0;
    EACH (row, *all->matrix)
        runs += row == all->matrix->items || !str_eq(row->run, row[-1].run);
    EACH (step, all->steps) {
        if (step->shifts.count)
            add_step(out, style, step);
        EACH (shift, step->shifts)
            counts[shift->kind]++;
    }
    add_gaps(out, style, all->matrix);
    page_paragraph(out, style, TONE_PLAIN,
                   runs == 1 ? MSG("history.one_run")
                             : MSG("history.summary", "runs", str_number(runs), "opened",
                                   str_number(counts[SHIFT_OPENED]), "tightened",
                                   str_number(counts[SHIFT_TIGHTENED]), "changed",
                                   str_number(counts[SHIFT_CHANGED])));
}

void history_tsv(Buf *out, Style style, const void *history) {
    (void)style;
    tsv_line(out, STRINGS("run", "previous_run", "os", "harness", "scope", "id", "old", "new",
                          "kind", "moved"));
    EACH (step, ((const History *)history)->steps) {
        const char *moved = what_moved(step, fact_name);
        EACH (shift, step->shifts)
            tsv_line(out, STRINGS(step->after->run, step->before->run, step->after->os,
                                  step->after->harness, scope_of(shift), subject_of(shift),
                                  str_or(shift->old, ""), str_or(shift->now, ""),
                                  shift_kind_name(shift->kind), moved));
    }
}

static void put_old_and_new(json_t *json, const char *old, const char *now) {
    json_put(json, "old", old ? json_text(old) : json_null());
    json_put(json, "new", now ? json_text(now) : json_null());
}

static json_t *moved_json(const HistoryStep *step) {
    json_t *moves = json_array();
    EACH (fact, step->moved) {
        json_t *move = json_object();
        json_put_text(move, "field", fact_name(*fact));
        put_old_and_new(move, step->before->facts[*fact], step->after->facts[*fact]);
        json_array_append_new(moves, move);
    }
    return moves;
}

static void add_changes(json_t *changes, const HistoryStep *step) {
    json_t *moved = moved_json(step);
    EACH (shift, step->shifts) {
        json_t *change = matrix_place_json(step->after);
        json_put_text(change, "previous_run", step->before->run);
        json_put_text(change, "scope", scope_of(shift));
        json_put_text(change, "id", subject_of(shift));
        put_old_and_new(change, shift->old, shift->now);
        json_put_text(change, "kind", shift_kind_name(shift->kind));
        json_put(change, "moved", moved);
        json_array_append_new(changes, change);
    }
}

void history_json(Buf *out, Style style, const void *history) {
    (void)style;
    const History *all = history;
    json_t *json = json_object(), *changes = json_array(), *gaps = json_array();
    EACH (step, all->steps)
        add_changes(changes, step);
    EACH (row, *all->matrix) {
        if (!row->problem)
            continue;
        json_t *gap = matrix_place_json(row);
        json_put_text(gap, "reason", row->problem_english);
        json_array_append_new(gaps, gap);
    }
    json_put_int(json, "schema", HISTORY_SCHEMA);
    json_put(json, "changes", changes);
    json_put(json, "unprovable", gaps);
    buf_add(out, json_pretty(json));
}
