#include "settings/copilot.h"
#include "base/path.h"
#include "os/failed_look.h"
#include "target/agent/copilot_own.h"
#include "target/agent/copilot_routes.h"

// Its sandbox shows the folders that these name, which may be several, or yet to be made.
static const char tool_folders[] =
    "PYTHONPATH|PYTHONHOME|PYENV_ROOT|VIRTUAL_ENV|CONDA_PREFIX|NODE_PATH|PNPM_HOME|"
    "npm_config_cache|GOPATH|GOROOT|GOMODCACHE|CARGO_HOME|RUSTUP_HOME|JAVA_HOME|GRADLE_USER_HOME|"
    "GEM_HOME|DOTNET_ROOT|NUGET_PACKAGES|VCPKG_ROOT|COPILOT_SKILLS_DIRS";

// Naming one of a kind's programs shows its files, as a manifest in the project does.
static const struct {
    const char *programs;
    const char *places; // in the home
} managers[] = {
    {"npm npx yarn node",
     ".npmrc .npm .yarnrc .yarnrc.yml .yarn .pnpm-store .local/share/pnpm .bun .deno .nvm .volta "
     ".fnm .local/share/fnm .node-gyp .electron-gyp .cache/deno .cache/electron .cache/node "
     ".cache/node-gyp .cache/ms-playwright .cache/yarn"},
    {"mvn gradle gradlew java", ".m2 .gradle"},
    {"pip python3", ".config/pip .pip .cache/pip .cache/uv .cache/pypoetry .pyenv "
                    ".local/share/pipx .local/share/virtualenv"},
    {"go", "go/pkg go/bin .cache/go-build .config/go"},
    {"cargo", ".cargo/registry .cargo/git .cargo/bin .rustup"},
    {"dotnet", ".nuget .config/NuGet .local/share/NuGet"},
    {"bundle", ".bundle .gemrc"},
    {"conan", ".conan2"},
    {"cmake ccache sccache", ".cache/ccache .cache/sccache"},
    {"bazel bazelisk", ".cache/bazel"},
};

// It makes these for the package managers that a line names, to show them in its sandbox.
static const char caches[] =
    ".npm .pnpm-store .node-gyp .electron-gyp .yarn/berry .bun/install/cache .cache/deno "
    ".cache/electron .cache/ms-playwright .cache/node/corepack .cache/node-gyp .cache/yarn "
    ".local/share/pnpm/store .m2/repository .gradle/caches .gradle/wrapper/dists .cache/pip "
    ".cache/uv .cache/gh "
    ".cache/pypoetry .local/share/virtualenv go/pkg/mod .cache/go-build .cargo/git .cargo/registry "
    ".cargo/.global-cache .cargo/.package-cache .nuget/packages .local/share/NuGet/v3-cache "
    ".bundle/cache .conan2/b .conan2/p .cache/ccache .cache/sccache .cache/bazelisk";

// A narrower rule, as for "npm publish", leaves the program's other lines free.
static bool has_rule_for(const SettingsFile *file, const char *program) {
    static const char *const endings[] = {")", "*)", " *)", ":*)"};
    const char *rules =
        json_compact(key_paths_copy(file->tree, "permissions.deny permissions.ask"));
    EACH_ROW (ending, endings)
        if (str_contains(rules, str_format("(%s%s", program, *ending)))
            return true;
    return false;
}

// It would refuse a whole line that names it.
static bool is_denied(const TargetOptions *options, const char *program) {
    if (!options->reads_own_settings)
        return false;
    EACH (rule, options->settings->commands)
        if (rule->effect == COMMAND_DENIED && str_eq(rule->line, str_format("%s *", program)))
            return true;
    EACH (file, options->settings->files)
        if (file->scope == SCOPE_MANAGED && has_rule_for(file, program))
            return true;
    return false;
}

static bool has_any(const char *home, const char *names) {
    Strings each = str_fields(names, " ");
    EACH (name, each)
        if (os_exists(path_join(home, *name)))
            return true;
    return false;
}

// A line that names a package manager gets its files, tokens included. It also has the manager's
// caches made, so outside the mirror only npm's kind is named with no sign that it is in use.
static void name_package_managers(Session *session) {
    const Launch *launch = session->launch;
    Strings programs = {0};
    EACH_ROW (kind, managers) {
        Strings names = str_fields(kind->programs, " ");
        if (kind == managers || launch->home_is_mirror || has_any(launch->home, kind->places))
            EACH (name, names)
                STRINGS_ADD(&programs, is_denied(&launch->options, *name) ? NULL : *name);
    }
    session_name_programs(session, programs);
}

static bool denies_all(const TargetOptions *options, const char *programs) {
    Strings names = str_fields(programs, " ");
    EACH (name, names)
        if (!is_denied(options, *name))
            return false;
    return true;
}

// A command can write the manifest that stands for the names that we had to leave out.
static void account(Session *session, LaunchResult *launched) {
    const TargetOptions *options = &session->launch->options;
    copilot_account(session, launched);
    if (json_is_false(key_path_get(options->settings->merged, "sandbox.allowDevToolAccess")))
        return;
    EACH_ROW (kind, managers) {
        Strings places = str_fields(denies_all(options, kind->programs) ? kind->places : "", " ");
        EACH (place, places)
            LIST_ADD(launched->open_by_manifest, path_join(session->launch->home, *place));
    }
}

static void point_at_stub(Session *session) {
    name_package_managers(session);
    session->state = NEW(CopilotStart);
    session_set(session, "COPILOT_PROVIDER_BASE_URL", session_v1(session));
    session_set(session, "COPILOT_PROVIDER_API_KEY", session->key);
    session_set(session, "COPILOT_MODEL", "stub");
    session_set(session, "COPILOT_OFFLINE", "true");
    session_set(session, "COPILOT_HOME", session_path(session, ".copilot"));
    SESSION_ARGS(session, "-p", AGENT_PROMPT, "--no-auto-update",
                 session->launch->routes ? NULL : "--allow-tool=shell");
}

static bool give_settings(Session *session, json_t *settings, Error *error) {
    if (json_is_true(key_path_get(settings, "sandbox.enabled")))
        session_uses_bwrap(session);
    return (!session->launch->routes || copilot_prepare_routes(session, settings, error)) &&
           session_write(session, ".copilot/settings.json", json_pretty(settings), error);
}

// By its settings, as a user turns it on: with --sandbox it fails where they would run unconfined.
static bool prepare(Session *session, Error *error) {
    const Launch *launch = session->launch;
    json_t *settings =
        runner_mode_is(launch, "default")
            ? json_object()
            : json_pack("{s{sb}}", "sandbox", "enabled", runner_mode_is(launch, "on"));
    point_at_stub(session);
    return give_settings(session, settings, error);
}

static bool link_to_caches(const Session *session, const char *cache, Error *error) {
    Strings names = {0};
    os_note_look(cache, os_list_folder(cache, &names));
    EACH (name, names)
        if (!str_is_one_of(*name, "Microsoft copilot") &&
            !private_link_out(session->home, path_join(".cache", *name), path_join(cache, *name),
                              error))
            return false;
    return true;
}

// Its sandbox opens the caches where these say, so only its own cache is kept out of the home. But
// its very first start would leave an id in there, and so gets a folder of links.
static bool use_real_caches(Session *session, Error *error) {
    const char *cache = str_or(env_get(session->launch->env, "XDG_CACHE_HOME"),
                               path_join(session->launch->home, ".cache"));
    bool has_id = os_exists(path_join(cache, "Microsoft/DeveloperTools/deviceid"));
    Strings names = STRINGS("XDG_DATA_HOME", "npm_config_cache", has_id ? "XDG_CACHE_HOME" : NULL);
    EACH (name, names)
        session_set(session, *name, env_get(session->launch->env, *name));
    session_set(session, "COPILOT_CACHE_HOME", session_path(session, ".cache/copilot"));
    return has_id || link_to_caches(session, cache, error);
}

static bool prepare_as_user(Session *session, Error *error) {
    point_at_stub(session);
    if (!session->launch->home_is_mirror && !use_real_caches(session, error))
        return false;
    json_t *settings = copilot_take_own_settings(session, error);
    return settings && give_settings(session, settings, error);
}

const char *copilot_claim(const Model *model) {
    return claim_by_signs(model, "You are operating in a sandboxed environment");
}

AGENT(copilot, prepare, "Sandboxing is disabled|unsandboxed", copilot_claim,
      .prepare_as_user = prepare_as_user, .variables = tool_folders, .opens_named_folders = true,
      .account = account, .alias_options = COPILOT_ALIAS_OPTIONS, .mark_calls = copilot_mark_calls,
      .idle_options = "--banner|--no-color|--screen-reader|--no-auto-update")
FIND_SETTINGS(copilot, DIALECT_COPILOT)

const Target copilot_target = {
    .name = "copilot",
    .program = "copilot",
    .modes = "on|off|default",
    .package = "@github/copilot",
    .kind = TARGET_AGENT,
    .ignores_project = true,
    .caches = caches,
    .secrets_as_settings = "*npmrc*|*/.yarnrc.yml|*/.m2/settings.xml",
    .tools = &copilot_tools,
    .has_roots_file = copilot_has_roots_file,
    .launch = launch_copilot,
    .find_settings = find_copilot_settings,
};
