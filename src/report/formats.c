#include "report/formats.h"

#include "report/findings.h"
#include "report/site.h"

// Defines a Render that writes the findings of its subject.
#define FROM_FINDINGS(linkage, name, findings_of, write)            \
    linkage void name(Buf *out, Style style, const void *subject) { \
        (void)style;                                                \
        write(out, findings_of(subject));                           \
    }

FROM_FINDINGS(static, run_sarif, findings_of_run, write_sarif)
FROM_FINDINGS(static, run_junit, findings_of_run, write_junit)
FROM_FINDINGS(static, diff_sarif, findings_of_diff, write_sarif)
FROM_FINDINGS(static, diff_junit, findings_of_diff, write_junit)
FROM_FINDINGS(static, failure_sarif, findings_of_failure, write_sarif)
FROM_FINDINGS(static, failure_junit, findings_of_failure, write_junit)
FROM_FINDINGS(extern, scan_diff_sarif, findings_of_scans, write_sarif)
FROM_FINDINGS(extern, scan_diff_junit, findings_of_scans, write_junit)

const Format run_formats[] = {
    {"table", run_page},
    {"md", run_page},
    {"json", run_json},
    {"sarif", run_sarif},
    {"junit", run_junit},
    {"html", run_html},
    {0},
};

const Format diff_formats[] = {
    {"table", diff_page},  {"md", diff_page},     {"json", diff_json},
    {"sarif", diff_sarif}, {"junit", diff_junit}, {0},
};

const Format failure_formats[] = {
    {"table", failure_page},  {"md", failure_page},
    {"json", failure_json},   {"sarif", failure_sarif},
    {"junit", failure_junit}, {"html", failure_html},
    {"csv", failure_csv},     {0},
};
