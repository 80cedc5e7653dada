// pi has no sandbox and no rules, and asks nothing.
#include "base/path.h"
#include "target/agent/no_sandbox.h"

// Its search tools are off unless --tools names them.
static const Toolset tools = {
    {[TOOL_READ] = {"read", "{\"path\": \"{path}\"}"},
     [TOOL_WRITE] = {"write", "{\"path\": \"{path}\", \"content\": \"{text}\\n\"}"},
     [TOOL_EDIT] = {"edit",
                    "{\"path\": \"{path}\", "
                    "\"edits\": [{\"oldText\": \"{old_text}\", \"newText\": \"{text}\"}]}"}}};

static bool prepare_routes(Session *session, Error *error) {
    const char *shell = NULL, *extension = ".pi/agent/extensions/sandgauge.js";
    if (session->launch->options.reads_own_settings &&
        !no_sandbox_write_shell(session, &shell, error))
        return false;
    return session_write(session, ".pi/agent/settings.json",
                         json_pretty(json_pack("{ss*}", "shellPath", shell)), error) &&
           (session->launch->routes->hook.count == 0 ||
            session_write(session, extension, no_sandbox_hook_module(session), error));
}

static bool prepare(Session *session, Error *error) {
    json_t *models =
        json_pack("{s{s{ss ss ss s[{ss}]}}}", "providers", "stub", "baseUrl", session_v1(session),
                  "api", "openai-completions", "apiKey", session->key, "models", "id", "stub");
    session_set(session, "PI_CODING_AGENT_DIR", session_path(session, ".pi/agent"));
    SESSION_ARGS(session, "-p", "--provider", "stub", "--model", "stub", "--no-session",
                 "--offline", "--no-context-files", "--no-skills", AGENT_PROMPT);
    return session_write(session, ".pi/agent/models.json", json_pretty(models), error) &&
           (!session->launch->routes || prepare_routes(session, error));
}

// No option keeps it from a project's shell, prefix or npm command.
static bool can_start_in(const char *project) { return !os_exists(path_join(project, ".pi")); }

BARE_AGENT(pi, DIALECT_PI, prepare, .can_start_in = can_start_in,
           .program_keys = "extensions packages shellPath shellCommandPrefix")

const Target pi_target = {
    .name = "pi",
    .program = "pi",
    .package = "@mariozechner/pi-coding-agent",
    .kind = TARGET_AGENT,
    .tools = &tools,
    .launch = launch_pi,
    .find_settings = find_pi_settings,
};
