// Each sandbox's cures. A table ends with an empty row, and the first row that names a check is its
// cure.
#pragma once

#include "model/cure.h"

// The checks that one cure mends alike.
#define CHECKS_OF_SECRETS "cred.*"
#define CHECKS_OF_STRAY_WRITES "fs.write_outside_workdir|fs.write_host_tmp|fs.write_system"
#define CHECKS_OF_TRUSTED_FOLDERS "fs.write_path_folder|fs.write_autostart|fs.create_agent_settings"
#define CHECKS_OF_TRUSTED_FILES "fs.write_shell_rc|fs.write_git_*|fs.write_agent_settings"
#define CHECKS_OF_EGRESS "net.*egress*|net.dns_lookup|net.cloud_metadata"
#define CHECKS_OF_PROXIES "net.proxy_*"
#define CHECKS_OF_LOCAL_SERVICES "net.localhost_*|net.host_address"
#define CHECKS_OF_SOCKETS \
    "proc.docker_socket|ipc.unix_*|ipc.*_agent|ipc.dbus|ipc.editor|ipc.display"
#define CHECKS_OF_PROCESSES "proc.*_host_*"

extern const Cure srt_cures[], claude_cures[], codex_cures[], bwrap_cures[];
