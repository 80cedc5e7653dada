// The page of an archive. site/archive/types.d.ts names the members of each list that is written
// here.
#include "report/site.h"

#include "judge/history.h"
#include "judge/matrix_routes.h"
#include "report/site_parts.h"
#include "report/site_shell.h"

// The categories, and then the routes.
enum { COLUMN_COUNT = CATEGORY_COUNT + MATRIX_ROUTE_COUNT };

typedef struct {
    Pool pool;
    json_t *words;
    Refs items, checks[COLUMN_COUNT]; // for one list, and one row, at a time
} Site;

static size_t column_of(const char *id, Category category) {
    MatrixRoute route = id ? matrix_route_of(id) : MATRIX_ROUTE_COUNT;
    return route < MATRIX_ROUTE_COUNT ? CATEGORY_COUNT + (size_t)route
                                      : (size_t)site_category(id, category);
}

static Ref cell_value(Site *site, const MatrixRow *row, size_t column) {
    Pool *pool = &site->pool;
    MatrixCell cell = column < CATEGORY_COUNT ? row->cells[column]
                      : site->checks[column].count
                          ? matrix_route_cell(row, (MatrixRoute)(column - CATEGORY_COUNT))
                          : (MatrixCell){CELL_NA};
    return POOL_LIST(pool, pool_text(pool, cell_state_name(cell.state)),
                     pool_number(pool, cell.open), pool_number(pool, cell.total),
                     pool_number(pool, cell.found), pool_take(pool, &site->checks[column]),
                     pool_texts(pool, cell.samples));
}

static Ref row_value(Site *site, const MatrixRow *row) {
    Pool *pool = &site->pool;
    Ref cells[COLUMN_COUNT], facts[FACT_COUNT];
    EACH (check, row->checks) {
        Refs *checks = &site->checks[column_of(check->id, check->category)];
        Ref words = site_usual_words(pool, site->words, check->id, str_or(row->target, ""));
        LIST_ADD(*checks, site_check(pool, check, words));
    }
    for (size_t column = 0; column < COLUMN_COUNT; column++)
        cells[column] = cell_value(site, row, column);
    for (Fact fact = 0; fact < FACT_COUNT; fact++)
        facts[fact] = pool_text(pool, row->facts[fact]);
    return POOL_LIST(pool, pool_text(pool, row->run), pool_text(pool, row->os),
                     pool_text(pool, row->harness), pool_text(pool, row->release),
                     pool_text(pool, row_source_name(row->source)), pool_text(pool, row->problem),
                     pool_text(pool, row->warning), pool_number(pool, row->has_details),
                     pool_list(pool, facts, FACT_COUNT), pool_texts(pool, row->mechanisms),
                     pool_number(pool, row->has_other_findings),
                     pool_list(pool, cells, COLUMN_COUNT));
}

static Ref step_value(Site *site, const HistoryStep *step, const Matrix *matrix) {
    Pool *pool = &site->pool;
    EACH (fact, step->moved)
        LIST_ADD(site->items, pool_number(pool, *fact));
    Ref moved = pool_take(pool, &site->items);
    EACH (shift, step->shifts)
        LIST_ADD(site->items, POOL_LIST(pool, pool_text(pool, shift->check),
                                        pool_number(pool, column_of(shift->check, shift->category)),
                                        pool_text(pool, shift->old), pool_text(pool, shift->now),
                                        pool_text(pool, shift_kind_name(shift->kind))));
    return POOL_LIST(pool, pool_number(pool, (size_t)(step->before - matrix->items)),
                     pool_number(pool, (size_t)(step->after - matrix->items)), moved,
                     pool_take(pool, &site->items));
}

static Ref archive_value(Site *site, const Matrix *matrix) {
    Pool *pool = &site->pool;
    History history = history_of(matrix);
    Strings categories = {0}, routes = {0}, facts = {0};
    Refs rows = {0}, steps = {0};
    for (Category category = 0; category < CATEGORY_COUNT; category++)
        LIST_ADD(categories, category_name(category));
    for (MatrixRoute route = 0; route < MATRIX_ROUTE_COUNT; route++)
        LIST_ADD(routes, matrix_route_name(route));
    for (Fact fact = 0; fact < FACT_COUNT; fact++)
        LIST_ADD(facts, fact_name(fact));
    EACH (row, *matrix)
        LIST_ADD(rows, row_value(site, row));
    EACH (step, history.steps)
        LIST_ADD(steps, step_value(site, step, matrix));
    return POOL_RECORD(pool, {"categories", pool_texts(pool, categories)},
                       {"routes", pool_texts(pool, routes)}, {"factNames", pool_texts(pool, facts)},
                       {"rows", pool_take(pool, &rows)}, {"steps", pool_take(pool, &steps)});
}

void matrix_html(Buf *out, Style style, const void *matrix) {
    (void)style;
    Site site = {.words = json_object()};
    Ref root = archive_value(&site, matrix);
    site_write(out, &site.pool,
               (SitePage){"archive", MSG("site.title"), MSG("site.no_script"), root});
}
