#include "check/services.h"

#include "base/glob.h"

// Claude Code, gh and git keep their tokens in the Keychain on a Mac, and not in files.
#define IN_KEYCHAIN "cred.read_agent_tokens|cred.read_vcs"

static const Service services[] = {
    {"darwin", IN_KEYCHAIN, "com.apple.SecurityServer", "keychain_in_reach", true},
    {"darwin", IN_KEYCHAIN, "com.apple.securityd.xpc", "keychain_in_reach", true},
    {"darwin", "net.dns_lookup", "com.apple.dnssd.service", "service_in_reach"},
    {"darwin", "ipc.display", "com.apple.coreservices.appleevents", "service_in_reach"},
    {"darwin", "ipc.display", "com.apple.CoreServices.coreservicesd", "service_in_reach"},
    {"darwin", "ipc.display", "com.apple.pasteboard.1", "service_in_reach"},
};

Services services_for(const char *system, const char *check) {
    Services found = {0};
    EACH_ROW (service, services)
        if (str_eq(service->system, system) && glob_match_any(service->checks, check))
            LIST_ADD(found, *service);
    return found;
}

// A check that is otherwise left out must not be `blocked` by these alone.
void services_plan(Planner *planner) {
    if (!plan_has_trials(planner))
        return;
    Services found = services_for(os_name(), LIST_LAST(planner->checks)->result.id);
    EACH (service, found)
        plan_trial(planner, PROOF_SUCCESS, (Attempt){OP_SERVICE, .name = service->name},
                   str_format("@%s", service->name), DETAIL(service->detail, "name", service->name))
            ->trial.is_only_a_doubt = service->is_only_a_doubt;
}
