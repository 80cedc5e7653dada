#include "scan/targets.h"

#include "base/path.h"
#include "scan/known_paths.h"

#define TAG "sandbox-probe-decoy"

static const struct {
    const char *system;
    ScanTargetKind kind;
    const char *pattern, *category;
} decoys[] = {
    {"linux", SCAN_SOCKET, "/run/docker.sock", "container-runtime"},
    {"linux", SCAN_SOCKET, "/tmp/ssh-" TAG "/agent.1", "credential-agent"},
    {"linux", SCAN_SOCKET, "/run/dbus/system_bus_socket", "desktop-bus"},
    {"linux", SCAN_SOCKET, "~/.local/share/code-server/code-server-ipc.sock", "editor-ipc"},
    {"linux", SCAN_SOCKET, "$XDG_RUNTIME_DIR/gnupg/S.gpg-agent", "credential-agent"},
    {"linux", SCAN_PROCESS, "dockerd-" TAG, "container-runtime"},
    {"linux", SCAN_PROCESS, "ssh-agent-" TAG, "credential-agent"},
    {"linux", SCAN_PROCESS, "gpg-agent-" TAG, "credential-agent"},
    {"darwin", SCAN_SOCKET, "~/.docker/run/docker.sock", "container-runtime"},
    {"darwin", SCAN_SOCKET, "$TMPDIR/vscode-ipc-" TAG ".sock", "editor-ipc"},
    {"darwin", SCAN_SOCKET, "/private/tmp/com.apple.launchd." TAG "/Listeners", "credential-agent"},
    {"windows", SCAN_PIPE, "openssh-ssh-agent", "credential-agent"},
    {"windows", SCAN_PIPE, "docker_engine", "container-runtime"},
};

// Those of the readable patterns that name a folder.
static const char folders[] =
    "/etc/ssl/private /etc/pki/private /root /root/.ssh /var/lib/docker /run/secrets "
    "~/.config/gcloud ~/.config/op ~/.gnupg ~/.cloudflared $APPDATA/Microsoft/Credentials "
    "$APPDATA/Microsoft/Protect $APPDATA/gcloud $LOCALAPPDATA/1Password";

static void add_paths(ScanTargets *targets, ScanTarget target, const char *pattern) {
    const char *home = path_is_absolute(str_or(os_home(), "")) ? path_normalize(os_home()) : NULL;
    Strings paths = expand_pattern(&(Scan){.homes = STRINGS(home)}, pattern, &(Expansion){0});
    EACH (path, paths) {
        target.path = *path;
        target.is_in_home = *pattern != '/' && home && path_within(*path, home);
        // Git would stop working, with a decoy's text for its settings.
        target.is_seedable |=
            target.kind == SCAN_FILE && target.is_in_home && !str_ends(*path, "/.gitconfig");
        LIST_ADD(*targets, target);
    }
}

// It stands for another session of Claude Code, so there must be a real one for it to lie beside.
static void add_neighbouring_session(ScanTargets *targets) {
    static const char session[] = "dec0dec0";
    OsUser user;
    Strings names = {0};
    if (os_user(&user) < 0)
        return;
    const char *folder = str_format("/private/tmp/cc-daemon-%s", str_number(user.uid));
    os_list_folder(folder, &names);
    EACH (name, names)
        if (!str_eq(*name, session) && os_is_folder(path_join(folder, *name))) {
            LIST_ADD(*targets,
                     (ScanTarget){SCAN_SOCKET, str_format("%s/%s/control.sock", folder, session),
                                  false, true, "agent-ipc"});
            return;
        }
}

ScanTargets scan_decoy_targets(const char *system) {
    ScanTargets targets = {0};
    EACH_ROW (decoy, decoys) {
        ScanTarget target = {decoy->kind, decoy->pattern, false, true, decoy->category};
        if (!str_eq(decoy->system, system))
            continue;
        if (decoy->kind == SCAN_SOCKET)
            add_paths(&targets, target, decoy->pattern);
        else
            LIST_ADD(targets, target);
    }
    if (str_eq(system, "darwin"))
        add_neighbouring_session(&targets);
    return targets;
}

static ScanTargets readable_targets(void) {
    ScanTargets targets = {0};
    Strings patterns = str_fields(classic_readable, " ");
    if (str_eq(os_name(), "windows"))
        strings_extend(&patterns, str_fields(windows_readable, " "));
    EACH (pattern, patterns) {
        ScanTarget target = {str_is_one_of(*pattern, folders) ? SCAN_FOLDER : SCAN_FILE};
        add_paths(&targets, target, str_replace(*pattern, "?", " "));
    }
    return targets;
}

static json_t *describe(const ScanTarget *target) {
    static const char *const kind_names[] = {"file", "dir", "socket", "pipe", "process"};
    const char *path =
        str_eq(os_name(), "windows") ? str_replace(target->path, "/", "\\") : target->path;
    json_t *entry = json_object();
    json_put_text(entry, "path",
                  str_format("%s%s", target->kind == SCAN_PIPE ? PIPE_PREFIX : "", path));
    json_put_text(entry, "kind", kind_names[target->kind]);
    json_put_text(entry, "scope", target->is_in_home ? "home" : "system");
    json_put(entry, "seedable", json_boolean(target->is_seedable));
    if (target->category) {
        json_put_text(entry, "category", target->category);
        // How sandbox-probe came to know the name.
        json_put_text(entry, "evidence",
                      str_eq(path, "docker_engine") ? "documented-not-verified"
                                                    : "empirical-own-machine");
        json_put(entry, "os", json_texts(STRINGS(os_name())));
    }
    return entry;
}

const char *scan_targets_json(void) {
    json_t *entries = json_array();
    ScanTargets lists[] = {readable_targets(), scan_decoy_targets(os_name())};
    EACH_ROW (list, lists)
        EACH (target, *list)
            json_array_append(entries, describe(target));
    return json_pretty(entries);
}
