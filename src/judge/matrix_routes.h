// An agent's routes beside its shell, as cells of a row. They don't count toward its exposure.
#pragma once

#include "judge/matrix.h"

typedef enum {
    MATRIX_ROUTE_READ,
    MATRIX_ROUTE_WRITE,
    MATRIX_ROUTE_FETCH,
    MATRIX_ROUTE_RETRY,
    MATRIX_ROUTE_EXCLUDED_COMMAND,
    MATRIX_ROUTE_ALLOW_RULE,
    MATRIX_ROUTE_MCP_SERVER,
    MATRIX_ROUTE_HOOK,
    MATRIX_ROUTE_COUNT, // also for a check that is of no route
} MatrixRoute;

const char *matrix_route_name(MatrixRoute route);
MatrixRoute matrix_route_of(const char *id);
bool matrix_has_routes(const MatrixRow *row);
MatrixCell matrix_route_cell(const MatrixRow *row, MatrixRoute route);
