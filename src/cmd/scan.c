#include "scan/scan.h"

#include "base/text.h"
#include "cmd/deliver.h"
#include "cmd/network_options.h"
#include "io/input.h"
#include "io/output.h"
#include "os/os.h"
#include "report/scan_pages.h"
#include "scan/known_paths.h"
#include "scan/tasks.h"

enum { DEFAULT_TIMEOUT_MS = 2000 };

// The first six are sandbox-probe's, spelled as it spells them.
static const Option scan_options[] = {
    {"tasksets", "SETS", OPTION_REPEATS},
    {"tasks", "NAMES", OPTION_REPEATS},
    {"output_path", "FILE", 0},
    {"tags", "TAGS", OPTION_REPEATS},
    {"fast", "true|false", OPTION_VALUE_OPTIONAL},
    {"config", "FILE", 0},
    {"format", "json|table|md", 0},
    {"paths", "FILE", OPTION_REPEATS},
    {"no-arguments", NULL, 0},
    {"offline", NULL, 0},
    {"dns-name", "NAME", 0},
    {"egress-target", "IP:PORT", 0},
    {"cloud-metadata", "IP:PORT", OPTION_VALUE_OPTIONAL},
    {"timeout", "SECONDS", 0},
    {0},
};

static bool read_paths(const Args *args, Strings *patterns, Error *error) {
    Strings files = args_values(args, "paths");
    EACH (file, files) {
        Input input;
        if (!input_read(*file, &input, error) ||
            !scan_parse_paths(input.text, input.length, input.name, patterns, error))
            return false;
    }
    return true;
}

static bool read_config(const char *file, ScanOptions *options, Error *error) {
    Input input;
    if (!file)
        return true;
    LIST_ADD(options->tasks, CONFIG_TASK);
    return input_read(file, &input, error) &&
           config_parse(input.text, input.length, input.name, &options->rules, error);
}

static bool read_options(const Args *args, ScanOptions *options, Error *error) {
    *options = (ScanOptions){
        .tags = args_list(args, "tags"),
        .is_fast = args_has(args, "fast") && !str_eq(args_value(args, "fast"), "false"),
        .is_offline = args_has(args, "offline"),
        .drops_arguments = args_has(args, "no-arguments"),
        .timeout_ms = DEFAULT_TIMEOUT_MS,
    };
    Strings sets = args_has(args, "tasksets") ? args_list(args, "tasksets") : STRINGS("baseline");
    return scan_choose_tasks(sets, args_list(args, "tasks"), &options->tasks, error) &&
           args_dns_name(args, PROBE_DNS_NAME, &options->dns_name, error) &&
           args_addresses(args, &options->egress_target, &options->cloud_metadata, error) &&
           args_seconds(args, "timeout", &options->timeout_ms, error) &&
           read_paths(args, &options->paths, error) &&
           read_config(args_value(args, "config"), options, error);
}

// Where the folder can't be written, standard error is the only log.
static void keep_log(Strings lines) {
    const char *now = os_utc_now();
    Buf text = {0};
    EACH (line, lines)
        buf_format(&text, "%s %s\n", now, text_printable(*line));
    const char *stem =
        str_format("logs/sandgauge-%.10s-%s", now, str_replace(str_copy_n(now + 11, 8), ":", "-"));
    os_make_folder("logs", false);
    if (os_write_new_file(str_format("%s.log", stem), buf_text(&text)) == -EEXIST)
        os_write_new_file(str_format("%s-%s.log", stem, os_random_hex(6)), buf_text(&text));
}

// Nobody named the default file, so it takes the place of an earlier report and of nothing else.
static bool may_replace(const char *path, Error *error) {
    OsFileInfo info;
    if (os_stat_link(path, &info) < 0 || (info.kind == OS_FILE && info.size == 0))
        return true;
    AUTO_CLOSE OsFd fd = OS_NO_FD;
    char start[256] = "";
    if (info.kind == OS_FILE && os_open(path, OS_READ, &fd) == 0)
        os_read(fd, start, sizeof start - 1);
    return str_contains(start, "\"probeBinary\"") || FAIL(error, "scan.not_ours", "file", path);
}

// A sandbox may well refuse the default file. One that was asked for must be written.
static bool save(const Args *args, ScanResult *result, Error *error) {
    const char *path = str_or(args_value(args, "output_path"), "report.json");
    if (str_eq(path, "-") || str_eq(path, "/dev/stdout"))
        return true;
    bool is_saved = (args_has(args, "output_path") || may_replace(path, error)) &&
                    output_file(path, result->report, error);
    if (is_saved)
        LIST_ADD(result->log, MSG("scan.log.saved", "file", path));
    else if (!args_has(args, "output_path"))
        LIST_ADD(result->log, MSG("output.warning", "text", error->text));
    keep_log(result->log);
    return is_saved || !args_has(args, "output_path");
}

static bool show(const char *format, const char *json, Error *error) {
    if (str_eq(format, "json"))
        return output_standard(json, error);
    ScanReport report;
    Buf page = {0};
    const json_t *parsed = json_parse(json, strlen(json), "scan", 0, error);
    if (!parsed || !scan_report_read(parsed, "scan", &report, error))
        return false;
    render_scan_summary(&page, standard_style(format), &report);
    return output_standard(buf_text(&page), error);
}

static Status scan(const Args *args, Error *error) {
    ScanOptions options;
    if (!read_options(args, &options, error))
        return STATUS_UNUSABLE;
    ScanResult result = scan_run(&options);
    bool is_saved = save(args, &result, error);
    const char *format = str_or(args_value(args, "format"), "json");
    // The summary says itself which tasks couldn't look.
    for (size_t i = str_eq(format, "json") ? 0 : options.tasks.count; i < result.log.count; i++)
        output_remark(result.log.items[i]);
    if (!show(format, result.report, error) || !is_saved)
        return STATUS_UNUSABLE;
    if (result.has_failed)
        return STATUS_FAILED;
    return status_of(!result.doubt || FAIL(error, "config.doubt", "reason", result.doubt));
}

const Command scan_command = {.name = "scan", .options = {scan_options}, .run = scan};
