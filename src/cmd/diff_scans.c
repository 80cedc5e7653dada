#include "cmd/diff_scans.h"

#include "cmd/deliver.h"
#include "report/formats.h"
#include "report/scan_pages.h"

static const Format formats[] = {
    {"table", render_scan_diff}, {"md", render_scan_diff},   {"json", render_scan_diff_json},
    {"sarif", scan_diff_sarif},  {"junit", scan_diff_junit}, {0},
};

Status diff_scans(const Args *args, const Input inputs[2], json_t *const reports[2], Error *error) {
    ScanReport scans[2];
    ScanDiff diff = {.is_strict = args_has(args, "strict")};
    for (size_t side = 0; side < 2; side++) {
        if (!scan_report_read(reports[side], inputs[side].name, &scans[side], error))
            return STATUS_UNUSABLE;
        diff.files[side] = inputs[side].name;
        diff.reports[side] = &scans[side];
    }
    scan_diff_compare(&diff);
    if (!scan_diff_fails(&diff) && scan_diff_compares_nothing(&diff))
        return status_of(FAIL(error, "diff.nothing_compared"));
    if (!deliver(args, formats, &diff, error))
        return STATUS_UNUSABLE;
    return scan_diff_fails(&diff) && !args_has(args, "exit-zero") ? STATUS_FAILED : STATUS_OK;
}
