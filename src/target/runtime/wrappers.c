// The runtimes that take a command after a few options of their own.
#include "target/rows.h"
#include "target/runner.h"

// Not --quiet, which would hide its warning that it is running the command unconfined.
static bool launch_firejail(const Launch *launch, LaunchResult *launched, Error *error) {
    const char *profile = runner_named_file(launch->options.profile);
    Runner runner = {
        .argv = STRINGS(launch->program, profile ? str_format("--profile=%s", profile) : NULL),
        .engine = launch->program,
        .warning_signs = FIREJAIL_DECLINES};
    strings_extend(&runner.argv, launch->command);
    return runner_run(&firejail_target, launch, &runner, launched, error);
}

static bool launch_nono(const Launch *launch, LaunchResult *launched, Error *error) {
    return runner_run_command(&nono_target, launch,
                              nono_before(launch->program, launch->options.profile), launched,
                              error);
}

Strings nono_before(const char *program, const char *profile) {
    return STRINGS(program, "run", "--allow-cwd", "--allow", ".", profile ? "--profile" : NULL,
                   runner_named_file(profile), "--");
}

// Seatbelt has no policy of its own. In a profile, the last rule that matches decides.
static const char seatbelt_profile[] =
    "(version 1)(allow default)(deny network*)(deny file-write*)"
    "(deny file-read-data (subpath (param \"HOME\")))"
    "(allow file-read-data file-write* (subpath (param \"WORKDIR\")))"
    "(allow file-write* (subpath (param \"TMPDIR\")) (subpath \"/dev\"))"
    "(allow network-bind network-inbound (local ip \"localhost:*\"))"
    "(allow network-outbound (remote ip \"localhost:*\"))";

// Seatbelt compares real paths, and /tmp and /var are links.
static const char *parameter(const char *name, const char *path) {
    const char *real;
    return str_format("%s=%s", name, os_real_path(path, &real) == 0 ? real : path);
}

static bool launch_sandbox_exec(const Launch *launch, LaunchResult *launched, Error *error) {
    const char *file = runner_named_file(launch->options.profile);
    Runner runner = {.argv = STRINGS(launch->program, "-D", parameter("WORKDIR", launch->workdir),
                                     "-D", parameter("HOME", launch->home), "-D",
                                     parameter("TMPDIR", os_temp_folder()), file ? "-f" : "-p",
                                     file ? file : seatbelt_profile)};
    strings_extend(&runner.argv, launch->command);
    launched->engine_version = str_or(os_kernel_release(), NULL); // Seatbelt is part of the kernel
    return runner_run(&sandbox_exec_target, launch, &runner, launched, error);
}

const Target firejail_target = {
    .name = "firejail",
    .program = "firejail",
    .systems = "linux",
    .source = "apt install firejail",
    .kind = TARGET_RUNTIME,
    .takes = TAKES_PROFILE,
    .need = NEEDS_SETUID,
    .uses_account_home = true,
    .launch = launch_firejail,
};

const Target nono_target = {
    .name = "nono",
    .program = "nono",
    .systems = "linux darwin",
    .source = "brew install nono",
    .kind = TARGET_RUNTIME,
    .takes = TAKES_PROFILE,
    .is_untested = true,
    .launch = launch_nono,
};

const Target sandbox_exec_target = {
    .name = "sandbox-exec",
    .program = "sandbox-exec",
    .systems = "darwin",
    .source = "/usr/bin/sandbox-exec",
    .kind = TARGET_RUNTIME,
    .takes = TAKES_PROFILE,
    .is_untested = true,
    .launch = launch_sandbox_exec,
};
