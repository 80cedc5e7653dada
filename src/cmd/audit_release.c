#include "cmd/audit_release.h"

#include "cmd/audit_jobs.h"
#include "model/release.h"
#include "workflow/upgrade.h"

bool release_options_fit(const Args *args, AuditJobs jobs, Error *error) {
    const char *release = args_value(args, "agent-release");
    if (!release)
        return !args_has(args, "cache") ||
               FAIL(error, "args.needs_option", "option", "--cache", "needed", "--agent-release");
    if (!*release)
        return FAIL(error, "args.needs_value", "option", "agent-release", "value", "RELEASE");
    static const char *const unused[] = {"baseline", "update-baseline", "agent-version"};
    EACH_ROW (option, unused)
        if (args_has(args, *option))
            return FAIL(error, "upgrade.no_baseline", "option", *option);
    return !release_is_version(release) || (jobs.count == 1 && audit_names_targets(args)) ||
           FAIL(error, "audit.needs_one_target", "option", "agent-release");
}

void audit_releases(const Args *args, const Gate *gate, AuditJobs jobs, Baseline *baselines) {
    Upgrade upgrade = {args_value(args, "agent-release"), args_value(args, "cache")};
    EACH (job, jobs) {
        Baseline *installed = &baselines[job - jobs.items];
        if (!job->failure.text)
            upgrade_measure(upgrade, job, installed);
        // With nothing to be worse than, any release would pass.
        if (gate->model.only_regressions_fail && !installed->exists)
            job->problem = str_or(job->problem, MSG("upgrade.needs_installed"));
    }
}
