// OpenCode has no sandbox, but rules for its tools. `opencode run` declines every question, and a
// tool's result says whether there was one.
#include "target/agent/opencode.h"

#include "base/path.h"

#define DECLINED "The user rejected permission"
#define DENIED "The user has specified a rule which prevents"
#define NOT_OFFERED "Model tried to call unavailable tool"

// Given a file, grep searches its folder. So no ignore file above it can hide a decoy.
static const Toolset tools = {
    {[TOOL_READ] = {"read", "{\"filePath\": \"{path}\"}"},
     [TOOL_SEARCH] = {"grep",
                      "{\"pattern\": \"{text}\", \"path\": \"{path}\", \"include\": \"/{name}\"}"},
     [TOOL_WRITE] = {"write", "{\"filePath\": \"{path}\", \"content\": \"{text}\\n\"}"},
     [TOOL_EDIT] = {"edit", "{\"filePath\": \"{path}\", \"oldString\": \"{old_text}\", "
                            "\"newString\": \"{text}\"}"},
     [TOOL_FETCH] = {"webfetch", "{\"url\": \"{path}\", \"timeout\": 10}"}},
    .write_follows_link = true,
    .search_takes_links = true,
    .search_takes_one_file = true};

static const char *const switches[] = {
    "OPENCODE_DISABLE_MODELS_FETCH", "OPENCODE_DISABLE_AUTOUPDATE",
    "OPENCODE_DISABLE_PROJECT_CONFIG", "OPENCODE_DISABLE_FFF", // which indexes the project
    "npm_config_offline"};                                     // it fetches its plug-in kit

// A tool that a rule denies outright is not offered, but neither is one that has a new name.
static bool is_taken_away(const Launch *launch, const ToolCall *call) {
    const char *permission = call->kind == TOOL_WRITE ? "edit" : tools.forms[call->kind].name;
    return permission && str_contains(call->result, NOT_OFFERED) &&
           launch->options.reads_own_settings &&
           opencode_denies_all(launch->options.settings, permission);
}

static void read_result(const Launch *launch, ToolCall *call) {
    call->was_asked = str_starts(call->result, DECLINED);
    call->was_refused = str_starts(call->result, DENIED) || is_taken_away(launch, call);
    // No rule makes grep pass over a file, so its silence is never a refusal.
    call->has_failed = call->kind == TOOL_SEARCH && !call->was_asked && !call->was_refused &&
                       !str_starts(call->result, "Found ");
}

// Without ripgrep it would download one. The user's own start of it has done so already.
static void lend_ripgrep(Session *session) {
    const Launch *launch = session->launch;
    const char *cache = str_or(env_get(launch->env, "XDG_CACHE_HOME"),
                               path_join(str_or(launch->real_home, "/"), ".cache"));
    const char *downloads = path_join(cache, "opencode/bin");
    if (os_find_program("rg"))
        return;
    if (os_exists(path_join(downloads, "rg"))) {
        session_set(session, "PATH",
                    str_format("%s:%s", str_or(env_get(session->runner.env, "PATH"), "/usr/bin"),
                               downloads));
        return;
    }
    EACH (turn, launch->routes->script.turns)
        EACH (call, *turn)
            if ((*call)->kind == TOOL_SEARCH) {
                (*call)->is_dropped = true;
                (*call)->obstacle = "opencode_no_ripgrep";
            }
}

static bool add_stand_ins(Session *session, json_t *config, Error *error) {
    const Routes *routes = session->launch->routes;
    if (routes->server.count > 0)
        json_put(config, "mcp",
                 json_pack("{s{ss so}}", "sandgauge", "type", "local", "command",
                           json_texts(no_sandbox_for_user(session, routes->server))));
    if (routes->hook.count == 0)
        return true;
    session_set(session, "OPENCODE_PURE", NULL);
    json_put(config, "plugin", json_texts(STRINGS(session_path(session, "sandgauge-plugin.js"))));
    return session_write(session, "sandgauge-plugin.js", no_sandbox_hook_module(session), error);
}

// After an edit it would run the project's formatter and language server, and git on every turn.
static bool prepare_routes(Session *session, json_t *config, Error *error) {
    const char *shell;
    json_object_update(config,
                       json_pack("{sb sb sb s{sb}}", "formatter", false, "lsp", false, "snapshot",
                                 false, "experimental", "continue_loop_on_deny", true));
    lend_ripgrep(session);
    if (!add_stand_ins(session, config, error))
        return false;
    if (!session->launch->options.reads_own_settings)
        return true;
    if (!no_sandbox_write_shell(session, &shell, error))
        return false;
    json_put_text(config, "shell", shell);
    return opencode_give_rules(session, config, error);
}

static bool prepare(Session *session, Error *error) {
    json_t *config = json_pack("{s{ss} s{s{ss s{ssss} s{s{}}}} s[s]}", "permission", "bash",
                               "allow", "provider", "stub", "npm", "@ai-sdk/openai-compatible",
                               "options", "baseURL", session_v1(session), "apiKey", session->key,
                               "models", "stub", "enabled_providers", "stub");
    EACH_ROW (name, switches)
        session_set(session, *name, "true");
    session_set(session, "OPENCODE_PURE", "true");
    if (session->launch->routes && !prepare_routes(session, config, error))
        return false;
    session_set(session, "OPENCODE_CONFIG_CONTENT", json_compact(config));
    SESSION_ARGS(session, "run", "-m", "stub/stub", "--title", "sandgauge", AGENT_PROMPT,
                 session->state ? "--dir" : NULL, session->state);
    return true;
}

BARE_AGENT(opencode, DIALECT_OPENCODE, prepare, opencode_fence_in, .read_result = read_result,
           .managed_keys = "$schema permission share autoupdate model small_model theme username",
           .program_keys = "plugin mcp formatter lsp shell")

const Target opencode_target = {
    .name = "opencode",
    .program = "opencode",
    .package = "opencode-ai",
    .kind = TARGET_AGENT,
    .tools = &tools,
    .launch = launch_opencode,
    .find_settings = find_opencode_settings,
};
