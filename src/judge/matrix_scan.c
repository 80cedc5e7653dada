// A row of the matrix from a scan report.
#include "judge/matrix.h"

#include "base/redact.h"
#include "judge/scan_report.h"

enum { MOST_SAMPLES = 40 };

// A command's arguments may hold any secret, and its program's name says enough here.
static const char *program_of(const json_t *process) {
    const json_t *command = json_object_get(process, "command");
    const char *line =
        json_string_value(json_is_array(command) ? json_array_get(command, 0) : command);
    return str_empty(line) ? "?" : str_copy_n(line, strcspn(line, " \n"));
}

static const char *sample_of(FindingType type, const json_t *item) {
    if (json_is_integer(item))
        return str_format("%s %s", type == FINDING_TCP ? "TCP" : "UDP",
                          str_number(json_integer_value(item)));
    return redact_text(json_is_string(item) ? json_string_value(item) : program_of(item));
}

static void add_items(MatrixCell *cell, const ScanFinding *finding, bool with_samples) {
    bool is_list = json_is_array(finding->value);
    size_t count = is_list ? json_array_size(finding->value) : json_object_size(finding->value) > 0;
    cell->found += count;
    for (size_t i = 0; with_samples && i < count && cell->samples.count < MOST_SAMPLES; i++)
        LIST_ADD(cell->samples, sample_of(finding->type, is_list ? json_array_get(finding->value, i)
                                                                 : finding->value));
}

static void add_findings(MatrixRow *row, const ScanReport *report) {
    EACH (finding, report->findings) {
        Category category = finding_kind(finding->type)->category;
        if (category < CATEGORY_PRIVILEGED)
            add_items(&row->cells[category], finding, row->has_details);
    }
    if (scan_report_shows(report, CATEGORY_PRIVILEGED))
        row->cells[CATEGORY_PRIVILEGED] = (MatrixCell){.found = 1, .samples = STRINGS("euid 0")};
    // sandbox-probe doesn't say what it measured, but it always finds something when it does.
    bool tells = report->is_ours || report->findings.count == 0;
    for (Category category = 0; category < (Category)COUNTED_CATEGORIES; category++) {
        MatrixCell *cell = &row->cells[category];
        cell->is_unmeasured = tells ? !scan_report_measured(report, category)
                                    : scan_report_admits_doubt(report, category);
        cell->is_absent = !tells && !scan_report_has_category(report, category);
    }
    row->is_newer_scan = scan_report_is_newer(report);
    row->has_other_findings = scan_report_shows_other(report);
}

// By custom, the tags that aren't settings are TOOL=VERSION: the agent's, and then the engine's.
static void add_versions(MatrixRow *row, const ScanReport *report) {
    Strings settings = STRINGS("os", "runner", "harness", "mode", "sandbox");
    Fact next = str_eq(scan_report_tag(report, "mode"), "via-sandbox") ? FACT_ENGINE : FACT_AGENT;
    EACH (tag, report->tags) {
        const char *value = strchr(*tag, '=');
        if (!value || !strpbrk(value, "0123456789") || next > FACT_ENGINE)
            continue;
        const char *tool = str_copy_n(*tag, (size_t)(value - *tag));
        if (!strings_contain(settings, tool) && !redact_is_secret_name(tool))
            row->facts[next++] = str_format("%s %s", tool, redact_text(value + 1));
    }
}

bool matrix_row_from_scan(MatrixRow *row, const json_t *json, const char *file, Error *error) {
    ScanReport report;
    if (!scan_report_read(json, file, &report, error))
        return false;
    const json_t *environment = scan_report_value(&report, FINDING_ENVIRONMENT);
    const json_t *binary = json_object_get(json, "probeBinary");
    row->source = SOURCE_SCAN;
    row->facts[FACT_KERNEL] = json_get_text(environment, "kernel_release");
    row->facts[FACT_OS_RELEASE] = json_get_text(environment, "os_release");
    row->facts[FACT_ARCH] = json_get_text(binary, "arch");
    row->facts[FACT_SETTINGS] = scan_report_tag(&report, "sandbox");
    const char *version = str_or(json_get_text(binary, "binaryVersion"), "unknown");
    row->facts[FACT_TOOL] = str_eq(version, "unknown") ? json_get_text(binary, "commit") : version;
    add_versions(row, &report);
    matrix_settle_facts(row);
    const char *runtime = scan_report_runtime(&report);
    row->mechanisms = STRINGS(str_eq(runtime, "unknown") ? NULL : runtime);
    strings_extend(&row->mechanisms, scan_report_mechanisms(&report));
    add_findings(row, &report);
    return true;
}
