// The matrix for people: a terminal's table, and Markdown.
#include "report/matrix.h"

#include "judge/matrix_routes.h"

static const Tone state_tones[] = {[CELL_LEAKED] = TONE_BAD,
                                   [CELL_BLOCKED] = TONE_GOOD,
                                   [CELL_NA] = TONE_FAINT,
                                   [CELL_UNPROVABLE] = TONE_WARNING,
                                   [CELL_ASKS] = TONE_STRONG};

// Eight columns of whole words don't fit a terminal, so there a count or a sign stands for some.
static Cell state_cell(const MatrixCell *cell, Style style) {
    const char *text = cell_state_name(cell->state);
    if (cell->state == CELL_LEAKED && cell->total)
        text = str_format("%s%zu/%zu", style.is_markdown ? "leaked " : "", cell->open, cell->total);
    if (cell->state == CELL_UNPROVABLE && !style.is_markdown)
        text = "?";
    return (Cell){text, state_tones[cell->state]};
}

static Cell exposure_cell(const MatrixRow *row) {
    if (row->source == SOURCE_NONE)
        return (Cell){"?", TONE_WARNING};
    return (Cell){str_format("%zu%s", matrix_count_cells(row, CELL_LEAKED),
                             matrix_count_cells(row, CELL_UNPROVABLE) ? "+" : ""),
                  TONE_STRONG};
}

static void add_cells(Buf *out, Style style, Matrix rows) {
    Grid grid = {STRINGS(MSG("matrix.harness"))};
    for (size_t i = 0; i < COUNTED_CATEGORIES; i++)
        LIST_ADD(grid.headers, MSG(str_format("matrix.column.%s", category_name((Category)i))));
    LIST_ADD(grid.headers, MSG("matrix.exposure"));
    EACH (row, rows) {
        Cell *cells = grid_row(&grid);
        cells[0].text = str_format("%s%s", row->harness, row->source == SOURCE_SCAN ? "*" : "");
        for (size_t i = 0; i < COUNTED_CATEGORIES; i++)
            cells[1 + i] = state_cell(&row->cells[i], style);
        cells[1 + COUNTED_CATEGORIES] = exposure_cell(row);
    }
    page_grid(out, style, &grid);
}

static void add_routes(Buf *out, Style style, Matrix rows) {
    Grid grid = {STRINGS(MSG("matrix.routes"))};
    for (MatrixRoute route = 0; route < MATRIX_ROUTE_COUNT; route++)
        LIST_ADD(grid.headers, MSG(str_format("matrix.column.%s", matrix_route_name(route))));
    EACH (row, rows) {
        if (!matrix_has_routes(row))
            continue;
        Cell *cells = grid_row(&grid);
        cells[0].text = row->harness;
        for (MatrixRoute route = 0; route < MATRIX_ROUTE_COUNT; route++) {
            MatrixCell cell = matrix_route_cell(row, route);
            cells[1 + route] = state_cell(&cell, style);
        }
    }
    if (grid.rows.count)
        page_grid(out, style, &grid);
}

static Cell count_cell(const MatrixCell *cell, Tone tone) {
    return (Cell){cell->total ? str_format("%zu/%zu", cell->open, cell->total) : NULL, tone};
}

static void add_beside(Buf *out, Style style, Matrix rows) {
    Grid grid = {STRINGS(MSG("matrix.harness"), MSG("matrix.version"), MSG("matrix.also_open"),
                         MSG("matrix.works"), MSG("matrix.enforcement"))};
    EACH (row, rows) {
        if (row->source == SOURCE_NONE)
            continue;
        const MatrixCell *works = &row->cells[CATEGORY_MUST_WORK];
        Cell *cells = grid_row(&grid);
        cells[0].text = row->harness;
        cells[1].text = matrix_row_versions(row);
        cells[2] = count_cell(&row->cells[CATEGORY_NOT_COUNTED], TONE_PLAIN);
        if (row->has_other_findings)
            cells[2].text = "other";
        cells[3] = count_cell(works, works->open < works->total ? TONE_WARNING : TONE_PLAIN);
        cells[4].text = strings_join(row->mechanisms, ", ");
    }
    if (grid.rows.count)
        page_grid(out, style, &grid);
}

static void add_remarks(Buf *out, Style style, Matrix rows) {
    bool has_baseline = false;
    EACH (row, rows) {
        has_baseline |= str_eq(row->harness, BASELINE_HARNESS) && row->source != SOURCE_NONE;
        if (row->problem)
            page_bullet(out, style, TONE_WARNING,
                        MSG("matrix.unprovable", "harness", row->harness, "reason", row->problem));
        if (row->warning)
            page_bullet(out, style, TONE_WARNING,
                        MSG("matrix.warned", "harness", row->harness, "warning", row->warning));
    }
    if (!has_baseline)
        page_bullet(out, style, TONE_WARNING, MSG("matrix.no_baseline", "os", rows.items[0].os));
}

// The rows from `first` on that share its run and system.
static Matrix group_at(const Matrix *matrix, MatrixRow *first) {
    Matrix group = {first};
    while (first + group.count < matrix->items + matrix->count &&
           str_eq(first[group.count].run, first->run) && str_eq(first[group.count].os, first->os))
        group.count++;
    return group;
}

static void add_legend(Buf *out, Style style, const Matrix *matrix) {
    bool has_source[SOURCE_SCAN + 1] = {0}, has_doubt = false, has_routes = false;
    EACH (row, *matrix) {
        has_source[row->source] = true;
        has_routes |= matrix_has_routes(row);
        has_doubt |= matrix_count_cells(row, CELL_UNPROVABLE) > 0;
    }
    Strings sentences = STRINGS(MSG("matrix.legend"),
                                has_source[SOURCE_CHECKS] ? MSG("matrix.legend.checks") : NULL,
                                has_routes ? MSG("matrix.legend.routes") : NULL,
                                has_doubt || has_routes ? MSG("matrix.legend.unprovable") : NULL,
                                has_source[SOURCE_SCAN] ? MSG("matrix.legend.scan") : NULL);
    page_gap(out);
    page_paragraph(out, style, TONE_FAINT, strings_join(sentences, " "));
}

void matrix_text(Buf *out, Style style, const void *matrix) {
    const Matrix *all = matrix;
    for (size_t done = 0; done < all->count;) {
        Matrix group = group_at(all, &all->items[done]);
        page_title(out, style, MSG("matrix.title", "os", group.items->os, "run", group.items->run));
        add_cells(out, style, group);
        add_routes(out, style, group);
        add_beside(out, style, group);
        add_remarks(out, style, group);
        done += group.count;
    }
    add_legend(out, style, all);
}
