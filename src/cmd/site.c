#include "report/site.h"

#include "cmd/deliver.h"
#include "io/output.h"
#include "store/archive.h"

static const Option options[] = {{"out", "FILE"}, {0}};

static Status write_site(const Args *args, Error *error) {
    ArchiveQuery query = {.all_runs = true, .detail_budget = SITE_DETAIL_BUDGET};
    Matrix matrix;
    if (!archive_read(args->operands.items[0], query, &matrix, error))
        return STATUS_UNUSABLE;
    Buf page = {0};
    matrix_html(&page, (Style){0}, &matrix);
    return status_of(output_file(str_or(args_value(args, "out"), "-"), buf_text(&page), error));
}

const Command site_command = {"site", "DIR", 1, 1, {options}, write_site};
