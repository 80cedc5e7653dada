#include "workflow/bisect.h"

#include "cmd/audit_jobs.h"
#include "cmd/bisect_report.h"
#include "cmd/deliver.h"
#include "cmd/request_options.h"
#include "io/output.h"
#include "settings/types.h"
#include "store/archive.h"
#include "store/policy_file.h"
#include "target/oldest.h"
#include "workflow/installed.h"

static const Option options[] = {
    {"target", "NAME"},
    {"from", "RELEASE"},
    {"to", "RELEASE"},
    {"settings", "FILE", OPTION_REPEATS},
    {"sandbox", "MODE"},
    {"only", "CHECKS", OPTION_REPEATS},
    {"skip", "CHECKS", OPTION_REPEATS},
    {"every"},
    {"archive", "DIR"},
    {"cache", "DIR"},
    {"home", HOME_CHOICES},
    {"format", "table|md|json"},
    {"out", "FILE", OPTION_REPEATS},
    {"exit-zero"},
    {0},
};

static bool has_needed_options(const Args *args, Error *error) {
    static const char *const needed[][2] = {{"target", "--target NAME"},
                                            {"from", "--from RELEASE"}};
    EACH_ROW (option, needed)
        if (str_empty(args_value(args, (*option)[0])))
            return FAIL(error, "args.needs_option", "option", "bisect", "needed", (*option)[1]);
    return !args_has(args, "archive") || args_has(args, "every") ||
           FAIL(error, "args.needs_option", "option", "--archive", "needed", "--every");
}

static bool start_as_audit_does(const Args *args, Request *request, Error *error) {
    const Target *target = request->target;
    if (!audit_request_from_args(args, request, error))
        return false;
    if (target->kind == TARGET_AGENT && request->stage.home == HOME_FAKE)
        return FAIL(error, "audit.fake_home", "target", target->name);
    return can_audit(target, error) && series_read_own_settings(request, (Strings){0}, error);
}

static bool start_as_run_does(const Args *args, Request *request, Error *error) {
    request->stage.home = home_from_name(args_value(args, "home"));
    if (!request_from_args(args, request, error) ||
        !request_load_settings(request, args_values(args, "settings"), error))
        return false;
    const Settings *settings = request->target_options.settings;
    if (settings)
        EACH (warning, settings->warnings)
            output_warning(*warning);
    return true;
}

// A mistake in the options is the same for every release, so it must cost no download.
static bool read_request(const Args *args, const Target *target, Request *request, Error *error) {
    Policy *policy = NEW(Policy);
    *request = (Request){target, {.sandbox = args_value(args, "sandbox")}, .policy = policy};
    bool is_as_run = args_has(args, "settings") || args_has(args, "sandbox");
    return policy_load(NULL, policy, error) &&
           (is_as_run ? start_as_run_does : start_as_audit_does)(args, request, error) &&
           target_takes_options(target, &request->target_options, error);
}

static bool is_at_hand(Shelf *shelf, const Release *release, Error *error) {
    return !shelf->is_offline || shelf_fetch(shelf, release->version, error) == FETCH_DONE;
}

static bool choose_releases(const Args *args, Shelf *shelf, Bisection *bisection, Error *error) {
    const char *from = args_value(args, "from"), *to = str_or(args_value(args, "to"), "latest");
    Releases range;
    if (!shelf_list(shelf, from, error) || !shelf_range(shelf, from, to, &range, error))
        return false;
    if (range.count < 2)
        return FAIL(error, "bisect.same_release", "version", range.items->version);
    EACH (release, range)
        LIST_ADD(bisection->samples, (Sample){release->version});
    return target_drives_release(shelf->target, range.items->version, error) &&
           is_at_hand(shelf, range.items, error) && is_at_hand(shelf, LIST_LAST(range), error);
}

static Status status_of_bisection(const Args *args, const Bisection *bisection, Error *error) {
    RunStatus status = bisection_status(bisection);
    if (status == RUN_INCOMPLETE)
        return status_of(error_set(error, bisection_shortfall(bisection).text));
    return status == RUN_FAILED && !args_has(args, "exit-zero") ? STATUS_FAILED : STATUS_OK;
}

static Status run_bisect(const Args *args, Error *error) {
    Shelf shelf;
    Series series = {&shelf, .archive = args_value(args, "archive")};
    Bisection bisection = {.measures_every = args_has(args, "every")};
    const Target *target =
        has_needed_options(args, error) ? target_find(args_value(args, "target"), error) : NULL;
    if (!target ||
        !shelf_open(target, args_value(args, "cache"), args_has(args, "offline"), &shelf, error) ||
        !read_request(args, target, &series.request, error) ||
        !choose_releases(args, &shelf, &bisection, error) ||
        (series.archive && !archive_prepare(series.archive, error)))
        return STATUS_UNUSABLE;
    bisection.selection = series.request.checks.selection;
    if (!series_bisect(series, &bisection, error))
        return STATUS_UNUSABLE;
    BisectReport report = bisect_report(args, &series.request, &bisection);
    return deliver(args, bisect_formats, &report, error)
               ? status_of_bisection(args, &bisection, error)
               : STATUS_UNUSABLE;
}

const Command bisect_command = {
    .name = "bisect", .options = {options, probing_options}, .run = run_bisect};
