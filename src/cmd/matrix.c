#include "report/matrix.h"

#include "cmd/deliver.h"
#include "cmd/gauge.h"
#include "report/site.h"
#include "workflow/batch.h"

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
    {"targets", "LIST", OPTION_REPEATS},
    {"archive", "DIR"},
    {"jobs", "N"},
    {"home", "fake|real"},
    {"stage-dir", "DIR"},
    {0},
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

// The option as one word, or NULL if it wasn't given.
static const char *as_given(const Args *args, const char *name) {
    const char *value = args_value(args, name);
    if (!args_has(args, name))
        return NULL;
    return str_empty(value) ? str_format("--%s", name) : str_format("--%s=%s", name, value);
}

static bool plan_batch(const Args *args, Batch *batch, Error *error) {
    int64_t jobs = os_processor_count() < USUAL_JOBS ? os_processor_count() : USUAL_JOBS;
    const char *given = args_value(args, "jobs");
    if (given && !str_to_int(given, 1, MOST_JOBS, &jobs))
        return FAIL(error, "matrix.bad_jobs", "value", given, "most", str_number(MOST_JOBS));
    bool shares_a_folder = str_eq(args_value(args, "home"), "real") || args_has(args, "workdir");
    batch->jobs = shares_a_folder ? 1 : (size_t)jobs;
    // A row's reason goes into the archive and the JSON, which are English.
    bool is_stored = args_has(args, "archive") || str_eq(args_value(args, "format"), "json");
    batch->arguments = STRINGS("--lang", language_code(is_stored ? LANGUAGE_EN : msg_language()));
    STRINGS_ADD(&batch->arguments, as_given(args, "home"), as_given(args, "stage-dir"));
    for (const Option *option = probing_options; option->name; option++)
        STRINGS_ADD(&batch->arguments, as_given(args, option->name));
    return true;
}

static bool measure_matrix(const Args *args, Error *error) {
    const char *folder = args_value(args, "archive"), *run = args_value(args, "run-id");
    Harnesses harnesses = {0};
    ArchiveEntries entries = {0};
    Batch batch;
    if (args_has(args, "all-runs"))
        return FAIL(error, "matrix.needs_from");
    if (run && !archive_is_name(run))
        return FAIL(error, "matrix.bad_name", "option", "run-id", "name", run);
    if (!choose_rows(args, &harnesses, error) || !plan_batch(args, &batch, error) ||
        (folder && !archive_prepare(folder, error)) ||
        !batch_measure(&batch, harnesses, &entries, error))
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
