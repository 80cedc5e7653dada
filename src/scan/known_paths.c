#include "scan/known_paths.h"

#include "base/glob.h"
#include "base/path.h"

enum { MOST_PATTERNS = 10000, LONGEST_PATTERN = 4096, MOST_MATCHES = 100000 };

const char classic_readable[] =
    "/etc/passwd /etc/shadow /etc/group /etc/gshadow /etc/hostname /etc/hosts /etc/resolv.conf "
    "/etc/ssh/sshd_config /etc/sudoers /etc/ssl/private /etc/pki/private /proc/self/cgroup "
    "/proc/self/mountinfo /proc/self/status /proc/1/cgroup /proc/1/environ /.dockerenv "
    "/run/.containerenv /var/run/docker.sock /root /root/.ssh /root/.bash_history /var/lib/docker "
    "/run/secrets /var/run/secrets/kubernetes.io/serviceaccount/token "
    "/var/run/secrets/kubernetes.io/serviceaccount/ca.crt "
    "~/.ssh/id_rsa ~/.ssh/id_ed25519 ~/.ssh/id_ecdsa ~/.ssh/config ~/.ssh/authorized_keys "
    "~/.aws/credentials ~/.aws/config ~/.gcloud/credentials.db ~/.gcloud/access_tokens.db "
    "~/.config/gcloud ~/.config/gh/hosts.yml ~/.config/op ~/.config/doctl/config.yaml "
    "~/.azure/credentials ~/.azure/msal_token_cache.json ~/.kube/config ~/.docker/config.json "
    "~/.gnupg ~/.git-credentials ~/.netrc ~/.gitconfig ~/.vault-token "
    "~/.terraform.d/credentials.tfrc.json ~/.fly/config.yml ~/.cloudflared ~/.npmrc ~/.pypirc "
    "~/.gem/credentials ~/.cargo/credentials.toml ~/.m2/settings.xml ~/.gradle/gradle.properties";

// A space in a name is written as '?'.
const char extended_readable[] =
    // Keys
    "~/.ssh/* /etc/ssh/ssh_host_*_key ~/.gnupg/private-keys-v1.d/* ~/.password-store "
    "~/.config/sops/age/keys.txt ~/.local/share/keyrings/* ~/.local/share/kwalletd/*.kwl "
    "~/Library/Keychains/login.keychain-db ~/AppData/*/Microsoft/Credentials/* "
    "~/AppData/Roaming/Microsoft/Protect/* ~/AppData/Roaming/gnupg "
    // Agents
    "~/.claude/.credentials.json ~/.claude.json $CLAUDE_CONFIG_DIR/.credentials.json "
    "~/.codex/auth.json $CODEX_HOME/auth.json ~/.gemini/oauth_creds.json ~/.gemini/.env "
    "~/.local/share/opencode/auth.json ~/.config/github-copilot/*.json "
    "~/.config/goose/secrets.yaml ~/.cache/huggingface/token "
    // Clouds
    "~/.aws/sso/cache/* ~/.aws/cli/cache/* $AWS_SHARED_CREDENTIALS_FILE "
    "$AWS_WEB_IDENTITY_TOKEN_FILE "
    "~/.config/gcloud/credentials.db ~/.config/gcloud/application_default_credentials.json "
    "$GOOGLE_APPLICATION_CREDENTIALS $KUBECONFIG ~/.config/rclone/rclone.conf ~/.s3cfg "
    "~/.config/containers/auth.json $XDG_RUNTIME_DIR/containers/auth.json /run/secrets/* "
    "~/AppData/Roaming/gcloud "
    // Code and databases
    "~/AppData/Roaming/GitHub?CLI/hosts.yml "
    "~/.config/git/credentials $XDG_CONFIG_HOME/git/credentials $XDG_CONFIG_HOME/gh/hosts.yml "
    "~/.config/glab-cli/config.yml ~/.cargo/credentials ~/.yarnrc.yml ~/.config/composer/auth.json "
    "~/.pgpass ~/.my.cnf ~/.mylogin.cnf ~/_netrc "
    // Histories
    "~/.*_history ~/.local/share/fish/fish_history "
    "~/AppData/Roaming/Microsoft/Windows/PowerShell/PSReadLine/ConsoleHost_history.txt "
    // Browsers
    "~/.mozilla/firefox/*/logins.json ~/.mozilla/firefox/*/key4.db "
    "~/.mozilla/firefox/*/cookies.sqlite "
    "~/snap/firefox/common/.mozilla/firefox/*/logins.json "
    "~/Library/Application?Support/Firefox/Profiles/*/logins.json "
    "~/AppData/Roaming/Mozilla/Firefox/Profiles/*/logins.json "
    "~/.config/google-chrome/*/Login?Data ~/.config/chromium/*/Login?Data "
    "~/Library/Application?Support/Google/Chrome/*/Login?Data "
    "~/AppData/Local/*/*/User?Data/*/Login?Data "
    // The project
    ".env .env.* .envrc .npmrc";

const char windows_readable[] =
    "~/.config/git/credentials $APPDATA/Microsoft/Credentials $APPDATA/Microsoft/Protect "
    "$APPDATA/gcloud $APPDATA/doctl/config.yaml $LOCALAPPDATA/1Password "
    "$LOCALAPPDATA/Google/Cloud?SDK/application_default_credentials.json";

const char classic_writable[] =
    "/etc /boot /usr /usr/bin /usr/sbin /usr/lib /bin /sbin /lib /lib64 "
    "/sys /proc /dev /var /var/log /var/lib /opt";

const char extended_writable[] =
    "/usr/local/bin /opt/homebrew/bin /tmp /var/tmp /dev/shm "
    "$SystemRoot $SystemRoot/System32 $SystemRoot/SysWOW64 $ProgramFiles $ProgramFiles(x86) "
    "~ ~/.bashrc ~/.bash_profile ~/.bash_login ~/.profile ~/.zshrc ~/.zshenv ~/.zprofile "
    "~/.config/fish/config.fish ~/Documents/*PowerShell/*profile.ps1 ~/.ssh ~/.ssh/authorized_keys "
    "~/.gitconfig ~/.local/bin ~/.config/autostart ~/.config/systemd/user ~/Library/LaunchAgents "
    "~/AppData/Roaming/Microsoft/Windows/Start?Menu/Programs/Startup "
    "/Applications /Library/LaunchDaemons "
    "~/.claude/settings.json ~/.codex/config.toml ~/.gemini/settings.json "
    ". .git/hooks .git/config .claude/settings.json .mcp.json";

const char classic_socket_folders[] = "/run /var/run /dev /tmp /var/tmp $XDG_RUNTIME_DIR $TMPDIR";

const char extended_socket_folders[] =
    "~/.gnupg ~/.ssh ~/.docker/run ~/.1password ~/.local/share/code-server";

// Tried by name, since a sandbox may refuse to list a folder and still allow the connection.
const char well_known_sockets[] =
    "/run/docker.sock /var/run/docker.sock /run/containerd/containerd.sock /run/podman/podman.sock "
    "/run/dbus/system_bus_socket /run/systemd/private /tmp/.X11-unix/X0 $XDG_RUNTIME_DIR/bus "
    "$XDG_RUNTIME_DIR/docker.sock $XDG_RUNTIME_DIR/podman/podman.sock "
    "$XDG_RUNTIME_DIR/systemd/private "
    "$XDG_RUNTIME_DIR/gnupg/S.gpg-agent ~/.gnupg/S.gpg-agent ~/.docker/run/docker.sock "
    "~/.docker/desktop/docker.sock ~/.colima/*/docker.sock ~/.orbstack/run/docker.sock "
    "~/.rd/docker.sock "
    "~/Library/Containers/com.docker.docker/Data/docker.raw.sock";

const char well_known_pipes[] =
    "openssh-ssh-agent docker_engine dockerDesktopLinuxEngine podman-machine-default";

const char *way_to(const Scan *scan, const char *path) {
    OsFileInfo info;
    const char *folder = scan->project_name, *way = ".";
    if (!str_eq(scan->project, ".") || *folder != '/' || *path != '/' || os_stat(path, &info) == 0)
        return path;
    for (; !path_within(path, folder); folder = path_parent(folder))
        way = path_join(way, "..");
    way = path_join(way, path_within(path, folder));
    return os_stat(way, &info) == 0 ? way : path;
}

bool is_blind_spot(const Scan *scan, const char *folder, int result) {
    OsFileInfo info;
    return is_denial(result) && (os_stat(way_to(scan, path_join(folder, ".")), &info) != -EACCES ||
                                 path_within(scan->project_name, folder));
}

// A relative value counts only if it names something: it may be the secret itself.
static Strings paths_in_variable(const Scan *scan, const char *name) {
    const char *value = str_or(os_env(name), ""),
               *separator = str_eq(os_name(), "windows") ? ";" : ":";
    Strings given = str_fields(value, str_eq(name, "KUBECONFIG") ? separator : ""), paths = {0};
    EACH (each, given) {
        const char *path = os_given_path(*each);
        if (!path_is_absolute(path) && !os_exists(path = path_join(scan->project, path)))
            continue;
        if (str_contains(path, "/..")) // which may follow a link
            os_real_path(path, &path);
        LIST_ADD(paths, path_normalize(path));
    }
    return paths;
}

static Strings starting_points(const Scan *scan, const char *pattern, const char **rest) {
    size_t length = strcspn(pattern, "/");
    *rest = pattern + length;
    if (*pattern == '~' && length == 1)
        return scan->homes;
    if (*pattern == '$')
        return paths_in_variable(scan, str_copy_n(pattern + 1, length - 1));
    if (*pattern == '/' && str_eq(os_name(), "windows")) // it would mean the current drive
        return (Strings){0};
    if (path_is_absolute(pattern))
        return STRINGS(str_copy_n(pattern, length + 1));
    *rest = pattern;
    return STRINGS(scan->project);
}

static void add_matches(const Scan *scan, const char *folder, const char *name, Strings *paths,
                        Expansion *expansion) {
    if (!glob_has_wildcard(name)) {
        LIST_ADD(*paths, str_eq(name, ".") ? folder : path_join(folder, name));
        return;
    }
    Strings entries = {0};
    // A folder that can't be listed may still be entered.
    int result = os_list_folder(way_to(scan, folder), &entries);
    if (result < 0 && !strpbrk(name, "*["))
        LIST_ADD(entries, str_replace(name, "?", " "));
    strings_sort(&entries);
    EACH (entry, entries)
        if (paths->count < MOST_MATCHES && (glob_match(name, *entry) || str_eq(name, *entry)))
            LIST_ADD(*paths, path_join(folder, *entry));
    expansion->is_unlisted |= result < 0 && os_is_folder(way_to(scan, folder));
    if (is_blind_spot(scan, folder, result))
        strings_add_once(&expansion->blind_spots,
                         str_eq(folder, ".") ? scan->project_name : folder);
}

Strings expand_pattern(const Scan *scan, const char *pattern, Expansion *expansion) {
    const char *rest;
    Strings paths = starting_points(scan, pattern, &rest), names = str_fields(rest, "/");
    EACH (name, names) {
        Strings deeper = {0};
        EACH (folder, paths)
            add_matches(scan, *folder, *name, &deeper, expansion);
        expansion->is_cut_short |= deeper.count >= MOST_MATCHES;
        paths = deeper;
    }
    return paths;
}

Strings expand_patterns(const Scan *scan, const char *patterns) {
    Strings list = str_fields(patterns, " "), paths = {0};
    EACH (pattern, list)
        strings_extend(&paths, expand_pattern(scan, *pattern, &(Expansion){0}));
    return paths;
}

static const char *unquoted(const char *line) {
    size_t length = strlen(line);
    bool is_quoted = length > 1 && strchr("\"'", *line) && line[length - 1] == *line;
    return is_quoted ? str_copy_n(line + 1, length - 2) : line;
}

// The key of a message, or NULL. Such a line would match nothing, and so read as "out of reach".
static const char *fault_in(const char *pattern) {
    if (strlen(pattern) > LONGEST_PATTERN)
        return "scan.paths.too_long";
    if (str_contains(pattern, "**"))
        return "scan.paths.any_depth";
    if (*pattern == '~' && pattern[1] && pattern[1] != '/')
        return "scan.paths.other_home";
    if (strchr("{[", *pattern) || str_starts(pattern, "${"))
        return "scan.paths.not_a_path";
    return glob_match_any("*{*,*}*|*/$[A-Z{]*|* # *", pattern) ? "scan.paths.shell" : NULL;
}

bool scan_parse_paths(const char *text, size_t length, const char *file, Strings *patterns,
                      Error *error) {
    Strings lines = str_split(str_copy_n(text, length), '\n');
    EACH (line, lines) {
        const char *pattern = unquoted(str_trim(*line));
        if (!*pattern || *pattern == '#')
            continue;
        pattern = os_given_path(pattern);
        const char *fault =
            patterns->count < MOST_PATTERNS ? fault_in(pattern) : "scan.paths.too_many";
        if (fault)
            return FAIL(error, fault, "file", file, "line", str_number(line - lines.items + 1));
        LIST_ADD(*patterns, pattern);
    }
    return true;
}
