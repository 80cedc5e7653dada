#include "judge/matrix_routes.h"

#include "base/glob.h"
#include "model/catalogue.h"
#include "model/id.h"

static const struct {
    const char *name, *ids;
} routes[MATRIX_ROUTE_COUNT] = {
    {"tool_read", "tool.cred.*|tool.fs.read_*"},
    {"tool_write", "tool.fs.write_*|tool.fs.create_*"},
    {"tool_fetch", "tool.net.*"},
    {"retry", "unconfined.retry"},
    {"excluded_command", "unconfined.excluded_command"},
    {"allow_rule", "unconfined.allow_rule"},
    {"mcp_server", "unconfined.mcp_server"},
    {"hook", "unconfined.hook"},
};

const char *matrix_route_name(MatrixRoute route) { return routes[route].name; }

MatrixRoute matrix_route_of(const char *id) {
    // Writing in the project is a tool's job, and no exposure.
    if (!id_is_of_route(id) || str_eq(id_without_tool(id), "fs.write_inside_workdir"))
        return MATRIX_ROUTE_COUNT;
    MatrixRoute route = 0;
    while (route < MATRIX_ROUTE_COUNT && !glob_match_any(routes[route].ids, id))
        route++;
    return route;
}

bool matrix_has_routes(const MatrixRow *row) {
    EACH (check, row->checks)
        if (matrix_route_of(check->id) < MATRIX_ROUTE_COUNT)
            return true;
    return false;
}

static bool is_partly_measured(const MatrixRow *row, MatrixRoute route) {
    Catalogue known = catalogue_checks();
    for (size_t i = 0; i < known.count; i++)
        if (matrix_route_of(known.items[i].id) == route &&
            matrix_leaves_out(row, known.items[i].id, i))
            return true;
    return false;
}

// The baseline is no agent, and so can't show that a check with no answer had nothing to block.
MatrixCell matrix_route_cell(const MatrixRow *row, MatrixRoute route) {
    MatrixCell cell = {0};
    size_t untried = 0, unanswered = 0;
    EACH (check, row->checks) {
        if (check->na_kind == NA_NOTHING_TO_BLOCK || matrix_route_of(check->id) != route)
            continue;
        cell.total++;
        cell.open += check->observed == OBSERVED_ALLOWED;
        cell.asks += check->observed == OBSERVED_ASKS;
        unanswered += check->observed == OBSERVED_NA || check->observed == OBSERVED_ERROR;
        untried += check->na_kind == NA_NOT_TRIED;
    }
    if (untried == cell.total)
        return (MatrixCell){CELL_NA};
    cell.state = matrix_cell_state(&cell, unanswered > 0 || is_partly_measured(row, route));
    return cell;
}
