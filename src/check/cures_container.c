// Docker and Podman. Most of what is open in a container was passed in by an option.
#include "check/cures.h"

const Cure container_cures[] = {
    {"cred.read_dotenv|fs.write_git_*|fs.*_agent_settings", {{CURE_ADVICE, "container_guards"}}},
    {CHECKS_OF_EGRESS "|" CHECKS_OF_LOCAL_SERVICES "|ipc.unix_abstract",
     {{CURE_OPTIONS, "--network none"}},
     .cost = "no_network"},
    {"cred.*|fs.read_outside_workdir|" CHECKS_OF_STRAY_WRITES "|" CHECKS_OF_TRUSTED_FILES
     "|" CHECKS_OF_TRUSTED_FOLDERS "|" CHECKS_OF_SOCKETS,
     {{CURE_ADVICE, "container_mounts"}}},
    {"env.inherited_secret", {{CURE_ADVICE, "container_variables"}}},
    {"priv.capabilities", {{CURE_OPTIONS, "--cap-drop ALL"}}},
    {"priv.gain_privileges", {{CURE_OPTIONS, "--security-opt no-new-privileges"}}},
    {0},
};
