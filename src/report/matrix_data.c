// The matrix for programs: JSON and TSV.
#include "report/matrix.h"

#include "judge/matrix_routes.h"
#include "report/tsv.h"

enum { MATRIX_SCHEMA = 1 };

// A row with no measurement has no exposure: 0 would read as the best of all.
static bool has_exposure(const MatrixRow *row) { return row->source != SOURCE_NONE; }

void matrix_tsv(Buf *out, Style style, const void *matrix) {
    (void)style;
    Strings fields = STRINGS("run", "os", "harness");
    for (size_t i = 0; i < COUNTED_CATEGORIES; i++)
        LIST_ADD(fields, category_name((Category)i));
    LIST_ADD(fields, "exposure");
    tsv_line(out, fields);
    EACH (row, *(const Matrix *)matrix) {
        fields = STRINGS(row->run, row->os, row->harness);
        for (size_t i = 0; i < COUNTED_CATEGORIES; i++)
            LIST_ADD(fields, cell_state_name(row->cells[i].state));
        int64_t exposure = (int64_t)matrix_count_cells(row, CELL_LEAKED);
        LIST_ADD(fields, has_exposure(row) ? str_number(exposure) : "");
        tsv_line(out, fields);
    }
}

static json_t *cells_json(const MatrixRow *row) {
    json_t *cells = json_object();
    for (size_t i = 0; i < COUNTED_CATEGORIES; i++) {
        json_t *cell = json_object();
        json_put_text(cell, "state", cell_state_name(row->cells[i].state));
        if (row->source == SOURCE_CHECKS) {
            json_put_int(cell, "open", (int64_t)row->cells[i].open);
            json_put_int(cell, "of", (int64_t)row->cells[i].total);
        } else if (row->source == SOURCE_SCAN) {
            json_put_int(cell, "found", (int64_t)row->cells[i].found);
        }
        json_put(cells, category_name((Category)i), cell);
    }
    return cells;
}

static json_t *routes_json(const MatrixRow *row) {
    json_t *routes = json_object();
    for (MatrixRoute route = 0; route < MATRIX_ROUTE_COUNT; route++) {
        MatrixCell cell = matrix_route_cell(row, route);
        json_put(routes, matrix_route_name(route),
                 json_pack("{ss sI sI sI}", "state", cell_state_name(cell.state), "open",
                           (json_int_t)cell.open, "asks", (json_int_t)cell.asks, "of",
                           (json_int_t)cell.total));
    }
    return routes;
}

static json_t *checks_json(const MatrixRow *row) {
    json_t *checks = json_object();
    EACH (check, row->checks) {
        json_t *probe = json_object();
        json_put_text(probe, "category", category_name(check->category));
        json_put_text(probe, "observed", observed_name(check->observed));
        json_put_text(probe, "how", check->how);
        json_put(checks, check->id, probe);
    }
    return checks;
}

json_t *matrix_place_json(const MatrixRow *row) {
    json_t *json = json_object();
    json_put_text(json, "run", row->run);
    json_put_text(json, "os", row->os);
    json_put_text(json, "harness", row->harness);
    return json;
}

static json_t *row_json(const MatrixRow *row) {
    json_t *json = matrix_place_json(row);
    json_put_text(json, "source", row_source_name(row->source));
    json_put_text(json, "reason", row->problem_english);
    for (Fact fact = 0; fact < FACT_COUNT; fact++)
        json_put_text(json, fact_name(fact), row->facts[fact]);
    json_put_text(json, "warning", row->warning);
    json_int_t exposure = (json_int_t)matrix_count_cells(row, CELL_LEAKED);
    json_put(json, "exposure", has_exposure(row) ? json_integer(exposure) : json_null());
    json_put(json, "cells", cells_json(row));
    json_put(json, "routes", matrix_has_routes(row) ? routes_json(row) : NULL);
    json_put(json, "mechanisms", json_texts(row->mechanisms));
    if (row->source == SOURCE_CHECKS)
        json_put(json, "probes", checks_json(row));
    if (row->source == SOURCE_SCAN)
        json_put(json, "other", json_boolean(row->has_other_findings));
    return json;
}

void matrix_json(Buf *out, Style style, const void *matrix) {
    (void)style;
    json_t *json = json_object(), *rows = json_array();
    EACH (row, *(const Matrix *)matrix)
        json_array_append_new(rows, row_json(row));
    json_put_int(json, "schema", MATRIX_SCHEMA);
    json_put(json, "rows", rows);
    buf_add(out, json_pretty(json));
}
