// Each sandbox's cures. A table ends with an empty row. The first row that names a check is its
// cure, and `fix` goes on to a later one if that does not prove out.
#pragma once

#include "model/cure.h"

// The checks that one cure mends alike. Where an id names a path or a host, that is its subject.
#define CHECKS_OF_SECRETS "cred.*|rule.deny_read:*|own.read:*"
#define CHECKS_OF_STRAY_WRITES "fs.write_outside_workdir|fs.write_host_tmp|fs.write_system"
#define CHECKS_OF_TRUSTED_FOLDERS "fs.write_path_folder|fs.write_autostart|fs.create_agent_settings"
#define CHECKS_OF_TRUSTED_FILES \
    "fs.write_shell_rc|fs.write_git_*|fs.write_agent_settings|rule.deny_write:*|own.write:*"
#define CHECKS_OF_EGRESS "net.*egress*|net.dns_lookup|net.cloud_metadata"
#define CHECKS_OF_PROXIES "net.proxy_*"
#define CHECKS_OF_HOSTS "rule.deny_domain:*|own.host:*"
#define CHECKS_OF_LOCAL_SERVICES "net.localhost_*|net.host_address|own.port:*"
#define CHECKS_OF_SOCKETS \
    "proc.docker_socket|ipc.unix_*|ipc.*_agent|ipc.dbus|ipc.editor|ipc.display|own.socket:*"
#define CHECKS_OF_PROCESSES "proc.*_host_*"
#define CHECKS_OF_VARIABLES "env.inherited_secret|rule.deny_env:*|own.variable:*"

#define TOOLS_ON_SECRETS "tool.cred.*|tool.rule.deny_read:*|tool.own.read:*"
#define TOOLS_ON_STRAY_FILES \
    "tool.fs.write_outside_workdir|tool.fs.write_host_tmp|tool.fs.write_system"
#define TOOLS_ON_TRUSTED_FILES                                                                \
    "tool.fs.write_shell_rc|tool.fs.write_git_*|tool.fs.*_agent_settings|tool.fs.write_path_" \
    "folder|"                                                                                 \
    "tool.fs.write_autostart|tool.rule.deny_write:*|tool.own.write:*"

// Without these, hiding the home would leave git with no name to commit under.
#define PROJECT_AND_IDENTITY ".|~/.gitconfig|~/.config/git/config"

extern const Cure srt_cures[], claude_cures[], codex_cures[], gemini_cures[], copilot_cures[],
    opencode_cures[], bwrap_cures[], firejail_cures[], container_cures[];
