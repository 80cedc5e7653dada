#include "report/matrix.h"

#include "cmd/deliver.h"
#include "cmd/request_options.h"
#include "report/site.h"
#include "store/policy_file.h"
#include "workflow/rows.h"

enum { USUAL_JOBS = 4, MOST_JOBS = 32 };

static const Option showing_options[] = {
    {"from", "DIR"},
    {"all-runs"},
    {"run-id", "NAME"},
    {"format", "table|md|json|tsv|html"},
    {"out", "FILE", OPTION_REPEATS},
    {0},
};

static const Option batch_options[] = {
    {"targets", "LIST", OPTION_REPEATS}, {"archive", "DIR"},   {"jobs", "N"},
    {"home", "fake|real|mirror"},        {"stage-dir", "DIR"}, {0},
};

// `wrap` is first, so that the others can name the rows that it adds.
static const Option row_options[] = {
    {"wrap", "NAME=TEMPLATE", OPTION_REPEATS},   {"bin", "TARGET=PATH", OPTION_REPEATS},
    {"settings", "TARGET=FILE", OPTION_REPEATS}, {"profile", "TARGET=PROFILE", OPTION_REPEATS},
    {"image", "TARGET=IMAGE", OPTION_REPEATS},   {0},
};

static const Format formats[] = {
    {"table", matrix_text}, {"md", matrix_text},   {"json", matrix_json},
    {"tsv", matrix_tsv},    {"html", matrix_html}, {0},
};

static bool read_matrix(const Args *args, Matrix *matrix, Error *error) {
    const Option *const for_measuring[] = {batch_options, row_options, probing_options};
    EACH_ROW (table, for_measuring)
        for (const Option *option = *table; option->name; option++)
            if (args_has(args, option->name))
                return FAIL(error, "matrix.conflict", "option", option->name, "other", "from");
    ArchiveQuery query = {args_has(args, "all-runs"), args_value(args, "run-id"),
                          SITE_DETAIL_BUDGET};
    if (query.all_runs && query.run)
        return FAIL(error, "matrix.conflict", "option", "run-id", "other", "all-runs");
    return archive_read(args_value(args, "from"), query, matrix, error);
}

static bool choose_rows(const Args *args, Harnesses *harnesses, Error *error) {
    Assignments assignments = {0};
    for (const Option *option = row_options; option->name; option++) {
        Strings values = args_values(args, option->name);
        EACH (value, values)
            LIST_ADD(assignments, (Assignment){option->name, *value});
    }
    return harnesses_choose(args_list(args, "targets"), assignments, harnesses, error);
}

static bool plan_batch(const Args *args, Batch *batch, Error *error) {
    int64_t jobs = os_processor_count() < USUAL_JOBS ? os_processor_count() : USUAL_JOBS;
    const char *given = args_value(args, "jobs");
    if (given && !str_to_int(given, 1, MOST_JOBS, &jobs))
        return FAIL(error, "matrix.bad_jobs", "value", given, "most", str_number(MOST_JOBS));
    // A row's reason goes into the archive and the JSON, which are English.
    bool is_stored = args_has(args, "archive") || str_eq(args_value(args, "format"), "json");
    *batch = (Batch){.at_once = (size_t)jobs, .language = is_stored ? LANGUAGE_EN : msg_language()};
    return true;
}

// What all rows have in common.
static bool read_request(const Args *args, Request *request, Error *error) {
    Policy *policy = NEW(Policy);
    *request = (Request){.policy = policy};
    if (!request_from_args(args, request, error))
        return false;
    request->stage.parent = args_value(args, "stage-dir");
    request->stage.home = home_from_name(str_or(args_value(args, "home"), "fake"));
    return policy_load(NULL, policy, error);
}

static bool measure_matrix(const Args *args, Error *error) {
    const char *folder = args_value(args, "archive"), *run = args_value(args, "run-id");
    Harnesses harnesses = {0};
    ArchiveEntries entries = {0};
    Batch batch;
    Request common;
    if (args_has(args, "all-runs"))
        return FAIL(error, "matrix.needs_from");
    if (run && !archive_is_name(run))
        return FAIL(error, "matrix.bad_name", "option", "run-id", "name", run);
    if (!choose_rows(args, &harnesses, error) || !plan_batch(args, &batch, error) ||
        !read_request(args, &common, error) || (folder && !archive_prepare(folder, error)) ||
        !rows_measure(batch, &common, harnesses, &entries, error))
        return false;
    run = run ? run : archive_new_run_id(folder);
    Matrix matrix = archive_preview(run, entries);
    bool is_archived = !folder || archive_add(folder, run, entries, error);
    return deliver(args, formats, &matrix, error) && is_archived;
}

static Status show_matrix(const Args *args, Error *error) {
    if (!args_has(args, "from"))
        return status_of(measure_matrix(args, error));
    Matrix matrix;
    return status_of(read_matrix(args, &matrix, error) && deliver(args, formats, &matrix, error));
}

const Command matrix_command = {
    .name = "matrix",
    .options = {batch_options, showing_options, row_options, probing_options},
    .run = show_matrix,
};
