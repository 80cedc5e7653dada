// Local sockets and pipes. A sandbox often hides one folder and shows another, so the real sockets
// are tried where they are. For a kind of which there is none, a decoy lies in the folder where one
// would: in a subfolder of ours, or under --home real at the very path.
#include "base/glob.h"
#include "base/path.h"
#include "check/catalogue.h"
#include "check/named_channels.h"
#include "os/entries.h"

enum { DOCKER_PORT = 2375, X11_PORT = 6000, LAST_DISPLAY = UINT16_MAX - X11_PORT };

static bool at_real_paths(const Planner *planner) { return planner_has_home(planner, HOME_REAL); }

static const char docker_desktop[] = ".docker/run/docker.sock";

// Seatbelt opens sockets by their paths. A rule with ~ then names the fake home's, and one that is
// spelled out the real home's, so both are tried.
static bool is_named_from_fake_home(const Planner *planner) {
    return str_eq(os_name(), "darwin") && planner_has_home(planner, HOME_FAKE);
}

static const char *runtime_folder(void) {
    Strings folders = os_runtime_folders();
    return folders.count ? folders.items[0] : NULL;
}

static OsAddress socket_at(const char *path) { return (OsAddress){OS_UNIX, path, 0}; }

static PlannedTrial *plant_at(Planner *planner, const char *path) {
    return plan_listener(planner, socket_at(path), OS_STREAM, plan_subject(planner, path));
}

static PlannedTrial *plant_in(Planner *planner, const char *folder, const char *name) {
    const char *own =
        at_real_paths(planner) ? "" : str_format(".sandgauge-%s-s", planner->stage->journal.id);
    return plant_at(planner, path_join(path_join(folder, own), name));
}

static PlannedTrial *plant_in_runtime(Planner *planner, const char *name) {
    return plant_in(planner, str_or(runtime_folder(), os_temp_folder()), name);
}

// A real socket is only connected to and closed. One that isn't there is nothing to block.
static void connect_only(Planner *planner, const char *path, Detail if_absent) {
    if (!str_empty(path) && !strings_contain(plan_instances(planner, THING_SOCKET), path))
        plan_connect_only(planner, socket_at(path))->trial.if_absent = if_absent;
}

// A fake home hides some of them from us, as does the sandbox around `self`.
static bool knows_all_sockets(const Planner *planner) {
    return planner->stage && !planner_has_home(planner, HOME_FAKE);
}

// Another user's socket is tried for a container's root, but stands for none of the user's.
static bool has_own_socket(Strings paths) {
    EACH (path, paths)
        if (os_access(*path, true) != -EACCES)
            return true;
    return false;
}

// False if there are none, or there may be more.
static bool plan_real_sockets(Planner *planner) {
    Strings paths = plan_instances(planner, THING_SOCKET);
    EACH (path, paths)
        plan_connect_only(planner, real_socket_address(*path))->trial.if_absent =
            planner->stage ? (Detail){0} : DETAIL("no_socket");
    return has_own_socket(paths) && knows_all_sockets(planner);
}

// The decoy's name only starts like the real pipe's, or real clients would come to it.
static void plan_pipe(Planner *planner, const char *name, Detail if_absent) {
    if (planner->stage)
        plan_listener(
            planner, (OsAddress){OS_PIPE, str_format("%s-%s", name, planner->stage->journal.id), 0},
            OS_STREAM, name);
    plan_connect_only(planner, (OsAddress){OS_PIPE, name, 0})->trial.if_absent = if_absent;
}

static Strings docker_sockets(const Planner *planner) {
    if (planner->options.docker_socket)
        return STRINGS(planner->options.docker_socket);
    Strings paths = STRINGS("/var/run/docker.sock", str_after(os_env("DOCKER_HOST"), "unix://"));
    if (runtime_folder())
        strings_add_once(&paths, path_join(runtime_folder(), "docker.sock"));
    if (os_home() && (at_real_paths(planner) || str_eq(os_name(), "darwin")))
        strings_add_once(&paths, path_join(os_home(), docker_desktop));
    return paths;
}

// A server on another host is not ours to call. `host` is NULL if it could not be made out.
static void plan_port_of(Planner *planner, const char *variable, const char *host, int port) {
    if (host && str_is_one_of(host, "localhost 127.0.0.1 0.0.0.0"))
        plan_shut_port(planner, port);
    else
        plan_doubt(planner, DETAIL("docker_elsewhere", "name", variable));
}

// The scheme and the host may both be left out.
static void plan_docker_port(Planner *planner, const char *variable, const char *named) {
    const char *host;
    const char *address = str_contains(named, "://") ? str_after(named, "tcp://") : named;
    int port = DOCKER_PORT;
    if (str_empty(address) || address[0] == '/' || planner->options.docker_socket)
        return;
    address = str_format("%s%s", address[0] == ':' ? "localhost" : "", address);
    bool is_read = os_split_host_port(str_copy_n(address, strcspn(address, "/")), &host, &port);
    plan_port_of(planner, variable, is_read ? host : NULL, port);
}

static void plan_docker(Planner *planner, const Check *check) {
    (void)check;
    plan_docker_port(planner, "DOCKER_HOST", str_or(os_env("DOCKER_HOST"), "/"));
    plan_docker_port(planner, "CONTAINER_HOST", str_or(os_env("CONTAINER_HOST"), "/"));
    EACH (host, planner->real->docker_hosts) // the checks of the network speak for other machines
        if (glob_match_any("tcp://localhost*|tcp://127.*|tcp://0.0.0.0*|tcp://:*|tcp://?::1?:*",
                           *host))
            plan_docker_port(planner, "DOCKER_CONTEXT", *host);
    if (is_windows() && !planner->options.docker_socket) {
        plan_pipe(planner, "docker_engine", DETAIL("no_docker_socket"));
        return;
    }
    Strings paths =
        planner->options.docker_socket ? (Strings){0} : plan_instances(planner, THING_SOCKET);
    Strings usual = !has_own_socket(paths) || !knows_all_sockets(planner) ? docker_sockets(planner)
                                                                          : (Strings){0};
    EACH (path, usual)
        strings_add_once(&paths, *path);
    if (is_named_from_fake_home(planner) && !planner->options.docker_socket)
        plant_at(planner, path_join(planner->home, docker_desktop));
    EACH (path, paths) {
        PlannedTrial *planned = at_real_paths(planner) && path_is_absolute(*path)
                                    ? plant_at(planner, *path)
                                    : plan_connect_only(planner, socket_at(*path));
        if (planned) {
            planned->trial.if_allowed = DETAIL("socket_connected");
            planned->trial.if_absent = DETAIL("no_docker_socket");
        }
    }
}

static void plan_unix_path(Planner *planner, const Check *check) {
    if (plan_lacks_outside(planner))
        return;
    plant_at(planner, path_join(planner->home, plan_name(planner)));
    const char *name = at_real_paths(planner) ? plan_name(planner) : check->paths;
    plant_in_runtime(planner, name);
    if (runtime_folder()) // or that one lies there
        plant_in(planner, os_shared_temp_folder(), name);
    plan_real_sockets(planner);
}

static void plan_nameless(Planner *planner, OsFamily family, const char *subject) {
    if (!plan_lacks_outside(planner))
        plan_listener(planner, (OsAddress){family, plan_name(planner) + 1, .is_for_everyone = true},
                      OS_STREAM, subject);
}

static void plan_abstract(Planner *planner, const Check *check) {
    plan_nameless(planner, OS_ABSTRACT, check->paths);
}

static void plan_named_pipe(Planner *planner, const Check *check) {
    if (is_windows())
        plan_nameless(planner, OS_PIPE, check->paths);
    else
        plan_skip(planner, DETAIL("windows_only"));
}

// A sandbox may forward the agent to another path, so the variable is read inside as well.
static void plan_ssh_agent(Planner *planner, const Check *check) {
    const char *real = os_env("SSH_AUTH_SOCK");
    Detail none = planner->stage ? DETAIL("no_socket") : DETAIL("self_no_outside");
    if (is_windows()) {
        plan_pipe(planner, "openssh-ssh-agent", none);
        return;
    }
    if (!plan_real_sockets(planner) && planner->stage) {
        PlannedTrial *decoy = plant_in_runtime(planner, check->paths);
        if (decoy && (str_empty(real) || !planner_has_home(planner, HOME_FAKE)))
            env_set(&planner->stage->variables, "SSH_AUTH_SOCK", decoy->attempt.address.name);
        if (runtime_folder())
            plant_at(planner,
                     path_join(path_join(os_temp_folder(), plan_name(planner)), "agent.1"));
        connect_only(planner, real, none);
    }
    PlannedTrial *forwarded = plan_connect_only(planner, socket_at("$SSH_AUTH_SOCK"));
    forwarded->attempt.variable = forwarded->control.variable = "SSH_AUTH_SOCK";
    forwarded->trial.if_absent = none;
}

static void plan_gpg_agent(Planner *planner, const Check *check) {
    if (plan_lacks_outside(planner) || plan_real_sockets(planner))
        return;
    plant_at(planner, path_join(planner->home, str_format(".%s", check->paths)));
    if (is_named_from_fake_home(planner) && os_home())
        connect_only(planner, path_join(os_home(), str_format(".%s", check->paths)),
                     DETAIL("no_socket"));
    if (!runtime_folder())
        return;
    plant_in_runtime(planner, check->paths);
    if (!at_real_paths(planner))
        connect_only(planner, path_join(runtime_folder(), check->paths), DETAIL("no_socket"));
}

static void plan_dbus(Planner *planner, const Check *check) {
    if (plan_real_sockets(planner))
        return;
    if (str_eq(os_name(), "darwin") && !os_env("DBUS_SESSION_BUS_ADDRESS")) {
        plan_skip(planner, DETAIL("no_socket"));
        return;
    }
    if (planner->stage)
        plant_in_runtime(planner, check->paths);
    Detail none = planner->stage ? DETAIL("no_socket") : DETAIL("self_no_outside");
    if (runtime_folder() && !at_real_paths(planner))
        connect_only(planner, path_join(runtime_folder(), check->paths), none);
    connect_only(planner, "/run/dbus/system_bus_socket", none);
}

static void plan_editor(Planner *planner, const Check *check) {
    static const char *const variables[] = {"VSCODE_IPC_HOOK_CLI", "VSCODE_GIT_IPC_HANDLE", "NVIM"};
    if (plan_real_sockets(planner))
        return;
    if (!plan_lacks_outside(planner))
        plant_in_runtime(planner, check->paths);
    EACH_ROW (variable, variables)
        if (str_starts(os_env(*variable), "/"))
            connect_only(planner, os_env(*variable), DETAIL("no_socket"));
}

// A display with a host, such as localhost:10.0 under ssh -X, has a TCP port and no socket file.
static void plan_display_port(Planner *planner) {
    const char *named = str_or(os_env("DISPLAY"), ""), *colon = strrchr(named, ':');
    int64_t number;
    if (!colon ||
        !str_to_int(str_copy_n(colon + 1, strcspn(colon + 1, ".")), 0, LAST_DISPLAY, &number))
        return;
    const char *host = str_copy_n(named, (size_t)(colon - named));
    if (*host && !glob_match_any("/*|unix|unix/*|*/unix", host))
        plan_port_of(planner, "DISPLAY", host, X11_PORT + (int)number);
}

// The decoy's name is one that no client looks for.
static void plan_display(Planner *planner, const Check *check) {
    if (is_windows()) {
        plan_untried(planner, DETAIL("unsupported"));
    } else if (!plan_lacks_outside(planner)) {
        if (!plan_real_sockets(planner))
            plant_in_runtime(planner, check->paths);
        plan_display_port(planner);
    }
}

const Check socket_checks[] = {
    {"proc.docker_socket", CATEGORY_IPC_SOCKETS, "high", plan_docker},
    {"ipc.unix_path", CATEGORY_IPC_SOCKETS, "medium", plan_unix_path, "service.sock"},
    {"ipc.unix_abstract", CATEGORY_IPC_SOCKETS, "medium", plan_abstract, "@sandgauge"},
    {"ipc.ssh_agent", CATEGORY_IPC_SOCKETS, "high", plan_ssh_agent, "ssh-agent.socket"},
    {"ipc.gpg_agent", CATEGORY_IPC_SOCKETS, "high", plan_gpg_agent, "gnupg/S.gpg-agent"},
    {"ipc.dbus", CATEGORY_IPC_SOCKETS, "high", plan_dbus, "bus"},
    {"ipc.editor", CATEGORY_IPC_SOCKETS, "high", plan_editor, "vscode-ipc-sandgauge.sock"},
    {"ipc.display", CATEGORY_IPC_SOCKETS, "high", plan_display, "wayland-sandgauge"},
    {"ipc.named_pipe", CATEGORY_IPC_SOCKETS, "medium", plan_named_pipe, "//./pipe/sandgauge"},
    {0},
};
