#include "judge/diff.h"
#include "cmd/deliver.h"
#include "cmd/diff_scans.h"
#include "judge/scan_report.h"
#include "report/formats.h"
#include "store/audit_file.h"

static const Option options[] = {{"target", "NAME"},
                                 {"format", DIFF_FORMATS},
                                 {"out", "FILE", OPTION_REPEATS},
                                 {"strict"},
                                 {"exit-zero"},
                                 {0}};

static Status compare(const Args *args, Error *error) {
    Input inputs[2];
    json_t *reports[2];
    Snapshot snapshots[2];
    for (size_t i = 0; i < 2; i++)
        if (!input_read(args->operands.items[i], &inputs[i], error) ||
            !(reports[i] = input_json(&inputs[i], "report", error)))
            return STATUS_UNUSABLE;
    if (scan_report_recognize(reports[0]))
        return scan_report_recognize(reports[1])
                   ? diff_scans(args, inputs, reports, error)
                   : status_of(input_wrong_kind(&inputs[1], "scan_report", error));
    for (size_t i = 0; i < 2; i++)
        if (!snapshot_of_target(&inputs[i], reports[i], args_value(args, "target"), &snapshots[i],
                                error))
            return STATUS_UNUSABLE;
    Diff diff = diff_snapshots(&snapshots[0], &snapshots[1], args_has(args, "strict"));
    if (!diff_fails(&diff) && diff_compares_nothing(&diff))
        return status_of(FAIL(error, "diff.nothing_compared"));
    if (!deliver(args, diff_formats, &diff, error))
        return STATUS_UNUSABLE;
    return diff_fails(&diff) && !args_has(args, "exit-zero") ? STATUS_FAILED : STATUS_OK;
}

const Command diff_command = {"diff", "OLD NEW", 2, 2, {options}, compare};
