#include "workflow/upgrade.h"

#include "report/upgrade_words.h"
#include "target/oldest.h"
#include "workflow/bisect.h"

static const Release *choose_release(Upgrade upgrade, const Request *request, Shelf *shelf,
                                     Error *error) {
    if (!shelf_open(request->target, upgrade.cache, request->checks.is_offline, shelf, error) ||
        !shelf_list(shelf, upgrade.release, error))
        return NULL;
    const Release *release = shelf_find(shelf, upgrade.release, error);
    return release && target_drives_release(request->target, release->version, error) &&
                   shelf_fetch(shelf, release->version, error) == FETCH_DONE
               ? release
               : NULL;
}

void upgrade_measure(Upgrade upgrade, AuditJob *job, Baseline *installed) {
    Shelf shelf;
    Series series = {&shelf, job->request};
    const Release *release =
        series_read_own_settings(&series.request, job->settings_files, &job->failure)
            ? choose_release(upgrade, &job->request, &shelf, &job->failure)
            : NULL;
    if (!release)
        return;
    Bisection pair = {0};
    if (job->request.target_options.bin || target_is_installed(job->request.target))
        LIST_ADD(pair.samples, (Sample){installed_version});
    LIST_ADD(pair.samples, (Sample){release->version});
    series_bisect(series, &pair, &job->failure);
    const Sample *old = pair.samples.items, *new = LIST_LAST(pair.samples);
    job->failure = new->problem;
    if (!new->snapshot)
        return;
    job->snapshot = new->snapshot;
    if (old != new && old->snapshot)
        *installed = (Baseline){.exists = true, .snapshot = *old->snapshot};
    job->remark = upgrade_remark(&pair);
    job->problem = upgrade_problem(&pair);
}
