#include "report/releases.h"

#include "cmd/deliver.h"
#include "io/output.h"
#include "target/oldest.h"
#include "workflow/releases.h"

static const Option options[] = {
    {"fetch", "RELEASES"},
    {"prune"},
    {"cache", "DIR"},
    {"offline"},
    {"format", "table|md|json"},
    {"out", "FILE", OPTION_REPEATS},
    {0},
};

static bool choose_all(Shelf *shelf, Releases *chosen, Error *error) {
    if (!shelf_list(shelf, NULL, error))
        return false;
    EACH (release, shelf->list.releases)
        if (!release_is_preview(release->version) || shelf_program(shelf, release->version))
            LIST_ADD(*chosen, *release);
    return true;
}

// `wanted` is FIRST..LAST, or one release.
static bool choose_wanted(Shelf *shelf, const char *wanted, Releases *chosen, Error *error) {
    const char *dots = strstr(wanted, "..");
    const char *from = dots ? str_copy_n(wanted, (size_t)(dots - wanted)) : wanted;
    const char *to = dots ? dots + 2 : wanted;
    if (str_empty(from) || str_empty(to))
        return FAIL(error, "releases.bad_range", "value", wanted);
    return shelf_list(shelf, from, error) && shelf_range(shelf, from, to, chosen, error);
}

// One that won't install doesn't cost the others.
static bool fetch(Shelf *shelf, Releases wanted, Error *error) {
    Strings missed = {0};
    EACH (release, wanted) {
        FetchOutcome outcome = shelf_fetch(shelf, release->version, error);
        if (outcome == FETCH_DONE)
            continue;
        if (wanted.count == 1 || shelf->obstacle.text)
            return false;
        if (outcome == FETCH_FAILED)
            output_warning(error->text);
        LIST_ADD(missed, release->version);
    }
    return !missed.count || FAIL(error, "releases.missed", "target", shelf->target->name,
                                 "versions", strings_join(missed, ", "));
}

static bool prune(const Shelf *shelf, Releases kept, Error *error) {
    size_t removed = 0;
    if (!shelf_prune(shelf, kept, &removed, error))
        return false;
    output_remark(MSG("releases.pruned", "count", str_number((int64_t)removed), "folder",
                      shelf->cache.folder));
    return true;
}

static bool show(const Args *args, const Shelf *shelf, Releases shown, Error *error) {
    const Target *target = shelf->target;
    ReleasesReport report = {
        target->name, target->package, shelf->cache.folder,
        &shelf->list, shown,           .oldest = target_oldest_release(target)};
    Strings versions = cache_versions(shelf->cache);
    EACH (version, versions)
        STRINGS_ADD(&report.cached, shelf_program(shelf, *version) ? *version : NULL);
    return deliver(args, releases_formats, &report, error);
}

static Status run_releases(const Args *args, Error *error) {
    const Target *target = target_find(args->operands.items[0], error);
    const char *wanted = args_value(args, "fetch");
    Shelf shelf;
    Releases chosen = {0};
    if (!target ||
        !shelf_open(target, args_value(args, "cache"), args_has(args, "offline"), &shelf, error))
        return STATUS_UNUSABLE;
    if (!wanted && args_has(args, "prune"))
        return status_of(prune(&shelf, chosen, error));
    if (!wanted)
        return status_of(choose_all(&shelf, &chosen, error) && show(args, &shelf, chosen, error));
    return status_of(choose_wanted(&shelf, wanted, &chosen, error) &&
                     (!args_has(args, "prune") || prune(&shelf, chosen, error)) &&
                     fetch(&shelf, chosen, error) && show(args, &shelf, chosen, error));
}

const Command releases_command = {"releases", "NAME", 1, 1, {options}, run_releases};
