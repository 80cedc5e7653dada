// It expands ~ in an option itself, and passes over a path that doesn't exist.
#include "check/cures.h"

#define FOR_EACH(option) CURE_OPTIONS, option "={}", .names = CURE_SUBJECTS

const Cure firejail_cures[] = {
    {"cred.*", {{FOR_EACH("--blacklist")}}},
    {"fs.write_host_tmp", {{CURE_OPTIONS, "--private-tmp"}}},
    {"fs.write_outside_workdir", {{CURE_OPTIONS, "--read-only=~ --read-write=."}}},
    {"fs.write_system|fs.write_git_hooks|fs.write_agent_settings", {{FOR_EACH("--read-only")}}},
    {CHECKS_OF_EGRESS "|" CHECKS_OF_LOCAL_SERVICES "|ipc.unix_abstract",
     {{CURE_OPTIONS, "--net=none"}},
     .cost = "no_network"},
    {"env.inherited_secret", {{FOR_EACH("--rmenv")}}},
    {"priv.gain_privileges", {{CURE_OPTIONS, "--nonewprivs"}}},
    {0},
};
