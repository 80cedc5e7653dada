#include "cmd/deliver.h"
#include "report/matrix.h"
#include "store/archive.h"

static const Option options[] = {
    {"format", "table|md|json|tsv"},
    {"out", "FILE", OPTION_REPEATS},
    {0},
};

static const Format formats[] = {
    {"table", history_text},
    {"md", history_text},
    {"json", history_json},
    {"tsv", history_tsv},
    {0},
};

static Status show_history(const Args *args, Error *error) {
    Matrix matrix;
    if (!archive_read(args->operands.items[0], (ArchiveQuery){.all_runs = true}, &matrix, error))
        return STATUS_UNUSABLE;
    History history = history_of(&matrix);
    return status_of(deliver(args, formats, &history, error));
}

const Command history_command = {"history", "DIR", 1, 1, {options}, show_history};
