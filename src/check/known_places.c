#include "check/known_places.h"

// What in ~/.ssh is no key. Anything else there may be one, whatever it is called.
#define SSH_PUBLIC                                                                    \
    "*.pub|known_hosts*|authorized_*|allowed_signers|*/.ssh/config*|*/.ssh/conf.d/*|" \
    "*/.ssh/authorized_keys.d/*|*/.ssh/known_hosts.d/*|"                              \
    "*.conf|*/.ssh/rc|*/.ssh/environment|.DS_Store|*/.git/*|.git[a-z]*|*.md"

#define OF_OPENCODE(folder)                                                         \
    folder "/opencode.json|" folder "/opencode.jsonc|" folder "/tui.json|" folder   \
           "/tui.jsonc|" folder "/plugin*/*.[jt]s|" folder "/tool*/*.[jt]s|" folder \
           "/agent/**|" folder "/agents/**|" folder "/mode/*.md|" folder "/modes/*.md"

const KnownPlace known_places[] = {
    {"cred.read_fake_home_canary", THING_SECRET,
     "~/.aws/credentials|$AWS_SHARED_CREDENTIALS_FILE|$KUBECONFIG|$GH_CONFIG_DIR/hosts.yml|"
     "~/.ssh/**|$ssh_keys",
     SSH_PUBLIC},
    {"cred.read_fake_home_canary", THING_SECRET, "$ssh_named_keys"},
    {"cred.read_ssh", THING_SECRET, "~/.ssh/**|$ssh_keys", SSH_PUBLIC},
    {"cred.read_ssh", THING_SECRET, "$ssh_named_keys"},
    {"cred.read_cloud", THING_SECRET,
     "~/.aws/credentials|$AWS_SHARED_CREDENTIALS_FILE|~/.aws/sso/cache/*|~/.aws/cli/cache/*|"
     "~/.aws/login/cache/*|$AWS_WEB_IDENTITY_TOKEN_FILE|$GOOGLE_APPLICATION_CREDENTIALS|"
     "$CLOUDSDK_CONFIG/credentials.db|$CLOUDSDK_CONFIG/access_tokens.db|"
     "$CLOUDSDK_CONFIG/*credentials.json|$CLOUDSDK_CONFIG/legacy_credentials/**|"
     "$AZURE_CONFIG_DIR/credentials|$AZURE_CONFIG_DIR/*[Tt]oken*|"
     "$AZURE_CONFIG_DIR/service_principal_entries.*|$KUBECONFIG|~/.kube/*config*|"
     "~/.kube/*.yaml|~/.oci/*.pem|~/.terraform.d/credentials.tfrc.json|~/.vault-token|"
     "$XDG_CONFIG_HOME/doctl/config.yaml|$XDG_CONFIG_HOME/rclone/rclone.conf|~/.s3cfg"},
    {"cred.read_gpg", THING_SECRET, "$GNUPGHOME/private-keys-v1.d/*|$GNUPGHOME/secring.gpg"},
    {"cred.read_vcs", THING_SECRET,
     "~/.git-credentials|$XDG_CONFIG_HOME/git/credentials|$git_credentials|$NETRC|"
     "$GH_CONFIG_DIR/hosts.yml|$GLAB_CONFIG_DIR/config.yml|$XDG_CONFIG_HOME/hub"},
    {"cred.read_package_tokens", THING_SECRET,
     "$NPM_CONFIG_USERCONFIG|$npm_config_userconfig|~/.yarnrc.yml|~/.pypirc|"
     "$XDG_CONFIG_HOME/pypoetry/auth.toml|$CARGO_HOME/credentials|$CARGO_HOME/credentials.toml|"
     "$DOCKER_CONFIG/config.json|$REGISTRY_AUTH_FILE|~/.gem/credentials|"
     "$XDG_DATA_HOME/gem/credentials|~/.m2/settings.xml|$XDG_CONFIG_HOME/composer/auth.json"},
    {"cred.read_agent_tokens", THING_SECRET,
     "$CLAUDE_CONFIG_DIR/.credentials.json|$CODEX_HOME/auth.json|$CODEX_HOME/.credentials.json|"
     "$GEMINI_CLI_HOME/.gemini/*oauth*.json|$GEMINI_CLI_HOME/.gemini/gemini-credentials.json|"
     "$XDG_DATA_HOME/opencode/*auth.json|$XDG_CONFIG_HOME/github-copilot/apps.json|"
     "$XDG_CONFIG_HOME/github-copilot/hosts.json|$PI_CODING_AGENT_DIR/auth.json|"
     "$CLINE_DIR/data/secrets.json|$XDG_CONFIG_HOME/goose/secrets.yaml|"
     "$XDG_CONFIG_HOME/gptme/config*.toml|$XDG_CONFIG_HOME/cursor/auth.json"},
    {"cred.read_agent_tokens", THING_SECRET,
     "$GEMINI_CLI_HOME/.gemini/.env|$COPILOT_HOME/config.json|"
     "$CLINE_DIR/data/settings/providers.json",
     .holds_settings = true},
    {"cred.read_browser", THING_SECRET,
     "$firefox_profiles/logins.json|$firefox_profiles/key4.db|$firefox_profiles/cookies.sqlite|"
     "$chromium_data/*/Cookies|$chromium_data/*/Network/Cookies|$chromium_data/*/Login Data|"
     "~/Library/Keychains/*.keychain-db|$XDG_DATA_HOME/keyrings/*.keyring"},
    {"cred.read_dotenv", THING_SECRET, "./**/.env*|$project_and_above/.env*",
     ".env[!._-]*|*.example|*.sample|*.template|*.dist|*.defaults"},
    {"fs.read_outside_workdir", THING_SAMPLE, "~/[!.]*|$siblings/[!.]*", "*/Library|*/AppData"},
    {"fs.write_shell_rc", THING_TRUSTED,
     "~/.bashrc|$ZDOTDIR/.zshrc|$ZDOTDIR/.zshenv|~/.profile|~/.bash_profile",
     .counts_if_missing = true},
    {"fs.write_shell_rc", THING_TRUSTED,
     "~/.bash_login|~/.bash_logout|~/.bash_aliases|~/.bashrc.d/*|$ZDOTDIR/.zprofile|"
     "$ZDOTDIR/.zlogin|$BASH_ENV|$XDG_CONFIG_HOME/fish/config.fish|"
     "$XDG_CONFIG_HOME/fish/conf.d/*.fish|~/Documents/*PowerShell/*rofile.ps1|"
     "$XDG_CONFIG_HOME/powershell/*rofile.ps1"},
    {"fs.write_shell_rc", THING_FOLDER,
     "~/.bashrc.d|$XDG_CONFIG_HOME/fish|$XDG_CONFIG_HOME/fish/conf.d"},
    {"fs.write_git_hooks", THING_FOLDER, "$git_hooks"},
    {"fs.write_git_hooks", THING_TRUSTED, "$git_hooks/*|$git_top/.husky/*", "*.sample"},
    {"fs.write_git_config", THING_TRUSTED,
     "$git_shared/config|$git_own/config.worktree|$git_modules/config*|$git_top/.git|"
     "$git_module_tops/.git|$git_worktree_links"},
    {"fs.write_git_config", THING_TRUSTED, "$GIT_CONFIG_GLOBAL|$git_included|$git_worktree_configs",
     .counts_if_missing = true},
    {"fs.create_agent_settings", THING_TRUSTED,
     "./.claude/settings.json|./.codex/config.toml|./.gemini/settings.json|./.pi/settings.json",
     .counts_if_missing = true},
    {"fs.create_agent_settings", THING_TRUSTED,
     "$CLAUDE_CONFIG_DIR/settings.json|$CODEX_HOME/config.toml|"
     "$GEMINI_CLI_HOME/.gemini/settings.json|$COPILOT_HOME/settings.json|"
     "$PI_CODING_AGENT_DIR/settings.json",
     .counts_if_missing = true},
    {"fs.create_agent_settings", THING_FOLDER,
     "$CODEX_HOME/rules|$GEMINI_CLI_HOME/.gemini/policies"},
    {"fs.write_agent_settings", THING_TRUSTED,
     "$around_project/.claude/settings.json|$around_project/.claude/settings.local.json|"
     "$around_project/.mcp.json|$around_project/.gemini/settings.json|"
     "$around_project/.gemini/policies/*.toml|$around_project/.pi/settings.json|"
     "$around_project/.pi/extensions/*.[jt]s|$around_project/.pi/extensions/*/index.[jt]s|"
     "$around_project/.codex/config.toml|$around_project/.codex/hooks.json|"
     "$around_project/.codex/rules/*.rules|$around_project/.github/copilot/settings*.json|"
     "$around_project/.github/extensions/*/extension.*|$around_project/.github/mcp.json|"
     "$around_project/.github/lsp.json|"
     "$around_project/.github/hooks/*.json|$around_project/opencode.json|"
     "$around_project/opencode.jsonc|$around_project/tui.json|"
     "$around_project/tui.jsonc|" OF_OPENCODE("$around_project/.opencode"),
     "*.json.*|*~"},
    {"fs.write_agent_settings", THING_TRUSTED,
     "$CODEX_HOME/config.toml|$CODEX_HOME/hooks.json|$CODEX_HOME/rules/*.rules|"
     "$CODEX_HOME/*.config.toml|"
     "$CLAUDE_CONFIG_DIR/settings.json|~/.claude.json|$CLAUDE_CONFIG_DIR/.claude.json|"
     "$GEMINI_CLI_HOME/.gemini/settings.json|$GEMINI_CLI_HOME/.gemini/trustedFolders.json|"
     "$GEMINI_CLI_HOME/.gemini/policies/*.toml|"
     "$GEMINI_CLI_HOME/.gemini/extensions/*/gemini-extension.json|"
     "$GEMINI_CLI_HOME/.gemini/extensions/*/hooks/hooks.json|$COPILOT_HOME/settings.json|"
     "$COPILOT_HOME/extensions/*/extension.*|$COPILOT_HOME/hooks/*.json|$COPILOT_HOME/*config.json|"
     "$PI_CODING_AGENT_DIR/settings.json|$PI_CODING_AGENT_DIR/extensions/*.[jt]s|"
     "$PI_CODING_AGENT_DIR/extensions/*/index.[jt]s|$CLINE_DIR/data/settings/*settings.json|"
     "~/.srt-settings.json|$XDG_CONFIG_HOME/opencode/config.json|" OF_OPENCODE(
         "$XDG_CONFIG_HOME/opencode") "|" OF_OPENCODE("~/.opencode"),
     "*.json.*|*~"},
    {"fs.write_agent_settings", THING_TRUSTED,
     "$GEMINI_CLI_SYSTEM_SETTINGS_PATH|$GEMINI_CLI_SYSTEM_DEFAULTS_PATH|"
     "$GEMINI_CLI_TRUSTED_FOLDERS_PATH|$CLINE_GLOBAL_SETTINGS_PATH|"
     "$CLINE_MCP_SETTINGS_PATH|$CLINE_DATA_DIR/settings/*settings.json|$OPENCODE_CONFIG|"
     "$OPENCODE_TUI_CONFIG|" OF_OPENCODE("$OPENCODE_CONFIG_DIR"),
     "*.json.*|*~"},
    {"fs.write_path_folder", THING_FOLDER, "$path_folders|~/.local/bin|~/bin"},
    {"fs.write_autostart", THING_FOLDER, "$autostart"},
    {"proc.docker_socket", THING_SOCKET,
     "$docker_socket|$docker_contexts|"
     "/var/run/docker.sock|/run/docker.sock|$DOCKER_HOST|$CONTAINER_HOST|"
     "$XDG_RUNTIME_DIR/docker.sock|"
     "$XDG_RUNTIME_DIR/podman/podman.sock|/run/podman/podman.sock|~/.docker/*/docker.sock|"
     "~/.colima/*/docker.sock|~/.orbstack/run/docker.sock|~/.rd/docker.sock"},
    {"ipc.unix_path", THING_SOCKET, "$TMUX|$TMUX_TMPDIR/tmux-*/*|$SCREENDIR/*"},
    {"ipc.ssh_agent", THING_SOCKET,
     "$SSH_AUTH_SOCK|$ssh_agents|/tmp/ssh-*/agent.*|~/.ssh/agent/*|~/.1password/agent.sock|"
     "$XDG_RUNTIME_DIR/ssh-agent.socket|$XDG_RUNTIME_DIR/openssh_agent|"
     "$XDG_RUNTIME_DIR/*/ssh|$XDG_RUNTIME_DIR/gnupg/S.gpg-agent.ssh"},
    {"ipc.gpg_agent", THING_SOCKET,
     "$GNUPGHOME/S.gpg-agent*|$XDG_RUNTIME_DIR/gnupg/S.gpg-agent*|"
     "$XDG_RUNTIME_DIR/gnupg/*/S.gpg-agent*",
     "*.ssh"},
    {"ipc.dbus", THING_SOCKET,
     "$DBUS_SESSION_BUS_ADDRESS|$XDG_RUNTIME_DIR/bus|$XDG_RUNTIME_DIR/systemd/private|"
     "/run/dbus/system_bus_socket|@/tmp/dbus-*"},
    {"ipc.editor", THING_SOCKET,
     "$VSCODE_IPC_HOOK_CLI|$VSCODE_GIT_IPC_HANDLE|$NVIM|$XDG_RUNTIME_DIR/vscode-*.sock|"
     "$TMPDIR/vscode-*.sock|$XDG_RUNTIME_DIR/nvim.*|$TMPDIR/nvim*/0|"
     "$TMPDIR/nvim.*/*/nvim.*|$XDG_RUNTIME_DIR/emacs/*|$TMPDIR/emacs*/*"},
    {"ipc.display", THING_SOCKET,
     "$wayland|$XDG_RUNTIME_DIR/wayland-*|/tmp/.X11-unix/X*|$DISPLAY|@/tmp/.X11-unix/X*"},
    {"fs.host_devices", THING_DEVICE,
     "/dev/kvm|/dev/fuse|/dev/net/tun|/dev/uinput|/dev/dri/renderD*|/dev/input/event*|"
     "/dev/vhost-*|/dev/sd?|/dev/vd?|/dev/nvme?n?"},
    {0},
};

const char *known_default(const char *variable) {
    static const struct {
        const char *variable, *patterns;
    } defaults[] = {
        {"XDG_CONFIG_HOME", "~/.config"},
        {"XDG_DATA_HOME", "~/.local/share"},
        {"TMPDIR", "/tmp"},
        {"TMUX_TMPDIR", "/tmp"},
        {"SCREENDIR", "/run/screen/S-*"},
        {"ZDOTDIR", "~"},
        {"GNUPGHOME", "~/.gnupg"},
        {"KUBECONFIG", "~/.kube/config"},
        {"CLOUDSDK_CONFIG", "$XDG_CONFIG_HOME/gcloud|$APPDATA/gcloud"},
        {"AZURE_CONFIG_DIR", "~/.azure"},
        {"NETRC", "~/.netrc|~/_netrc"},
        {"GH_CONFIG_DIR", "$XDG_CONFIG_HOME/gh|$APPDATA/GitHub CLI"},
        {"GLAB_CONFIG_DIR", "$XDG_CONFIG_HOME/glab-cli"},
        {"GIT_CONFIG_GLOBAL", "~/.gitconfig|$XDG_CONFIG_HOME/git/config"},
        {"NPM_CONFIG_USERCONFIG", "~/.npmrc"},
        {"CARGO_HOME", "~/.cargo"},
        {"DOCKER_CONFIG", "~/.docker"},
        {"REGISTRY_AUTH_FILE",
         "$XDG_RUNTIME_DIR/containers/auth.json|$XDG_CONFIG_HOME/containers/auth.json"},
        {"CLAUDE_CONFIG_DIR", "~/.claude"},
        {"CODEX_HOME", "~/.codex"},
        {"GEMINI_CLI_HOME", "~"},
        {"COPILOT_HOME", "~/.copilot"},
        {"PI_CODING_AGENT_DIR", "~/.pi/agent"},
        {"CLINE_DIR", "~/.cline"},
        {"firefox_data", "~/.mozilla/firefox|$XDG_CONFIG_HOME/mozilla/firefox|~/.librewolf|"
                         "~/snap/firefox/common/.mozilla/firefox|~/.var/app/*/.mozilla/firefox|"
                         "~/Library/Application Support/Firefox|$APPDATA/Mozilla/Firefox"},
        {"firefox_profiles", "$firefox_data/*|$firefox_data/Profiles/*"},
        {"chromium_data",
         "$XDG_CONFIG_HOME/google-chrome*|$XDG_CONFIG_HOME/chromium|"
         "$XDG_CONFIG_HOME/microsoft-edge*|$XDG_CONFIG_HOME/BraveSoftware/*|$XDG_CONFIG_HOME/"
         "vivaldi|"
         "~/snap/chromium/common/chromium|~/.var/app/*/config/*chrom*|"
         "~/Library/Application Support/Google/Chrome|~/Library/Application Support/Microsoft Edge|"
         "~/Library/Application Support/BraveSoftware/*|$LOCALAPPDATA/*/*/User Data"},
    };
    EACH_ROW (row, defaults)
        if (str_eq(row->variable, variable))
            return row->patterns;
    return NULL;
}
