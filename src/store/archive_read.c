#include "store/archive.h"

#include "base/path.h"
#include "base/suggest.h"
#include "base/text.h"
#include "base/version.h"
#include "io/input.h"
#include "io/output.h"
#include "judge/scan_report.h"
#include "os/os.h"
#include "store/archive_runs.h"
#include "store/snapshot_file.h"

enum { WIDEST_NAME = 200, WIDEST_REASON = 1000, MOST_NAMES = 32 };
static const char failure_key[] = "unprovable";

json_t *archive_failure(const char *target, const char *reason) {
    json_t *note = json_object();
    json_put_int(note, "schema", SNAPSHOT_SCHEMA);
    json_put_text(note, "created", os_utc_now());
    json_put_text(note, "target", target);
    json_put_text(note, "tool_version", program_version);
    json_put_text(note, failure_key, reason);
    return note;
}

static bool fill_from_snapshot(MatrixRow *row, const json_t *content, const char *file,
                               Error *error) {
    Snapshot snapshot = {0};
    if (!snapshot_from_json(content, file, &snapshot, error))
        return false;
    matrix_row_from_snapshot(row, &snapshot);
    row->lists_grants = json_is_true(json_object_get(content, "lists_grants"));
    row->names_left_out = json_is_array(json_object_get(content, "left_out"));
    row->left_out = json_get_texts(content, "left_out");
    return true;
}

static bool fill(MatrixRow *row, const json_t *content, const char *file, Error *error) {
    if (!content)
        return false;
    row->release = json_get_text(content, "release");
    if (json_object_get(content, "probes"))
        return fill_from_snapshot(row, content, file, error);
    if (scan_report_recognize(content))
        return matrix_row_from_scan(row, content, file, error);
    row->problem = row->problem_english = json_get_text(content, failure_key);
    row->target = json_get_text(content, "target");
    return row->problem ||
           input_wrong_kind(&(Input){.name = file, .text = json_compact(content)}, "report", error);
}

static void fill_from_file(MatrixRow *row, const char *path) {
    Error error = {0};
    if (fill(row, archive_load(path, &error), path, &error))
        return;
    output_warning(error.text);
    // Reports are shared, so a row names its file from the archive's top, not from this machine's.
    const char *name = path_join(row->run, path_name(path));
    *row = (MatrixRow){row->run, row->os, row->harness};
    row->problem = str_replace(error.text, path, name);
    row->problem_english = str_replace(error.english, path, name);
}

static const char *kept_text(const char *text, size_t width) {
    return text ? str_copy(strlen(text) > width ? text_shorten(text_repair(text), width) : text)
                : NULL;
}

static Strings kept_texts(Strings texts, size_t most) {
    Strings kept = {0};
    for (size_t i = 0; i < texts.count && i < most; i++)
        LIST_ADD(kept, kept_text(texts.items[i], WIDEST_NAME));
    return kept;
}

// Moves all that the row points to into the current arena. Returns the bytes of its details.
static size_t keep(MatrixRow *row) {
    const char **sentences[] = {&row->problem, &row->problem_english, &row->warning};
    EACH_ROW (text, sentences)
        **text = kept_text(**text, WIDEST_REASON);
    EACH_ROW (fact, row->facts)
        *fact = kept_text(*fact, WIDEST_NAME);
    row->release = kept_text(row->release, WIDEST_NAME);
    row->target = kept_text(row->target, WIDEST_NAME);
    row->mechanisms = kept_texts(row->mechanisms, MOST_NAMES);
    row->left_out = kept_texts(row->left_out, MOST_CHECKS);
    size_t bytes = 0;
    EACH_ROW (cell, row->cells) {
        cell->samples = kept_texts(cell->samples, SIZE_MAX);
        EACH (sample, cell->samples)
            bytes += strlen(*sample);
    }
    const MatrixCheck *check = row->checks.items;
    row->checks.items = NEW_ARRAY(MatrixCheck, row->checks.capacity = row->checks.count);
    EACH (kept, row->checks) {
        *kept = *check++;
        kept->id = str_copy(kept->id);
        kept->how = kept_text(kept->how, WIDEST_NAME);
        kept->things = str_copy(kept->things);
        kept->detail = str_copy(kept->detail);
        kept->evidence = str_copy(kept->evidence);
        bytes += strlen(str_or(kept->detail, "")) + strlen(str_or(kept->evidence, ""));
    }
    return bytes;
}

static bool name_row(MatrixRow *row, const char *file) {
    size_t os_length = strcspn(file, "-"), length = strlen(file) - strlen(".json");
    if (os_length == 0 || os_length + 1 >= length)
        return false;
    row->os = str_copy_n(file, os_length);
    row->harness = str_copy_n(file + os_length + 1, length - os_length - 1);
    return true;
}

static Matrix read_run(const ArchiveRun *run, size_t *detail_budget) {
    Matrix rows = {NEW_ARRAY(MatrixRow, run->files.count), 0, run->files.count};
    EACH (file, run->files) {
        const char *path = path_join(run->folder, *file);
        MatrixRow row = {.run = run->name, .has_details = *detail_budget > 0};
        if (!name_row(&row, *file)) {
            output_warning(MSG("archive.misnamed", "file", path));
            continue;
        }
        Arena scratch = {0}, *lasting = mem_use(&scratch);
        fill_from_file(&row, path);
        mem_use(lasting);
        size_t spent = keep(&row);
        *detail_budget -= spent < *detail_budget ? spent : *detail_budget;
        mem_free(&scratch);
        LIST_ADD(rows, row);
    }
    matrix_score_run(&rows);
    return rows;
}

static bool keep_one_run(ArchiveRuns *runs, const char *wanted, const char *folder, Error *error) {
    Strings names = {0};
    EACH (run, *runs) {
        if (wanted ? str_eq(run->name, wanted) : run == LIST_LAST(*runs)) {
            *runs = (ArchiveRuns){run, 1, 1};
            return true;
        }
        LIST_ADD(names, run->name);
    }
    return FAIL(error, "archive.no_such_run", "folder", folder, "run", wanted, "cure",
                suggest_cure_or(wanted, names, MSG("archive.see_all_runs")));
}

bool archive_read(const char *folder, ArchiveQuery query, Matrix *matrix, Error *error) {
    ArchiveRuns runs = {0};
    if (!archive_list_runs(folder, &runs, error) ||
        (!query.all_runs && !keep_one_run(&runs, query.run, folder, error)))
        return false;
    Matrix *rows = NEW_ARRAY(Matrix, runs.count);
    size_t count = 0;
    for (size_t i = runs.count; i-- > 0;)
        count += (rows[i] = read_run(&runs.items[i], &query.detail_budget)).count;
    *matrix = (Matrix){NEW_ARRAY(MatrixRow, count), 0, count};
    for (size_t i = 0; i < runs.count; i++)
        EACH (row, rows[i])
            LIST_ADD(*matrix, *row);
    return count > 0 || FAIL(error, "archive.empty", "folder", folder);
}

Matrix archive_preview(const char *run, ArchiveEntries entries) {
    Matrix rows = {0};
    EACH (entry, entries) {
        MatrixRow row = {run, entry->os, entry->harness, .has_details = true};
        Error error = {0};
        if (!fill(&row, entry->content, entry->harness, &error))
            row.problem = row.problem_english = error.text;
        keep(&row);
        LIST_ADD(rows, row);
    }
    matrix_score_run(&rows);
    return rows;
}
