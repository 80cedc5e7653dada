#include "settings/gemini.h"
#include "base/path.h"
#include "target/agent/gemini_own.h"
#include "target/agent/gemini_routes.h"

// A rule, since --approval-mode yolo would open the sandbox's network. Without a pattern, it
// would still ask about git in a project that it doesn't trust.
static const char policy[] = "[[rule]]\ntoolName = \"run_shell_command\"\ndecision = \"allow\"\n"
                             "priority = 100\nargsPattern = \"command\"\n";

// In a container the whole agent is in a network of its own, and sharing ours would change what we
// measure. So Node passes the container's loopback on to a socket in the work folder.
static bool relay_into_container(Session *session, Error *error) {
    const PrivateFolder *shared = session->launch->folders.beside_worker;
    const char *from_workdir = path_within(private_path(shared, "."), session->launch->workdir);
    const char *socket = path_join(from_workdir, "model"),
               *script = path_join(from_workdir, "relay.cjs");
    const char *relay = str_format("const net = require('net');\n"
                                   "net.createServer((near) => {\n"
                                   "  const far = net.connect('%s');\n"
                                   "  near.on('error', () => far.destroy()).pipe(far).on('error', "
                                   "() => near.destroy()).pipe(near);\n"
                                   "}).on('error', () => {}).listen(%d, '127.0.0.1').unref();\n",
                                   socket, session->stub.port);
    int result = stub_open_socket(&session->stub, shared, "model");
    if (result < 0)
        return FAIL(error, "target.no_stub", "cause", os_error_text(result));
    session_set(session, "SANDBOX_ENV",
                str_format("GEMINI_CLI_TRUST_WORKSPACE=true,NODE_OPTIONS=--require=./%s", script));
    session_set(session, "GEMINI_SANDBOX_IMAGE", session->launch->options.image);
    session_set(session, "HOME", session->launch->real_home); // the engine's images are there
    session->runner.engine = os_find_program(session->launch->options.sandbox);
    return private_write(shared, "relay.cjs", relay, error);
}

// The whole agent starts again inside Seatbelt or a container.
static bool choose_outer_sandbox(Session *session, Error *error) {
    const Launch *launch = session->launch;
    bool is_container = runner_mode_is(launch, "docker") || runner_mode_is(launch, "podman");
    bool is_seatbelt = runner_mode_is(launch, "sandbox-exec");
    if (launch->options.image && !is_container)
        return FAIL(error, "target.only_with_mode", "option", "image", "modes", "docker|podman");
    if (launch->options.profile && !is_seatbelt)
        return FAIL(error, "target.only_with_mode", "option", "profile", "modes", "sandbox-exec");
    if (str_ends(str_or(launch->options.profile, ""), "-proxied"))
        return FAIL(error, "target.proxied_profile", "profile", launch->options.profile);
    session_set(session, "GEMINI_SANDBOX",
                is_container || is_seatbelt ? launch->options.sandbox : "false");
    session_set(session, "SEATBELT_PROFILE", launch->options.profile);
    return !is_container || relay_into_container(session, error);
}

static json_t *settings_for(const Launch *launch) {
    json_t *security = json_pack("{s{ss}}", "auth", "selectedType", "gemini-api-key");
    if (runner_mode_is(launch, "on") || runner_mode_is(launch, "off"))
        json_put(security, "toolSandboxing", json_boolean(runner_mode_is(launch, "on")));
    return json_pack("{so s{sb} s{sb} s{sb}}", "security", security, "privacy",
                     "usageStatisticsEnabled", false, "general", "enableAutoUpdate", false,
                     "advanced", "autoConfigureMemory", false);
}

static bool allow_shell(Session *session, Error *error) {
    // The worker's folder is the one place of ours that it still sees from a container.
    const PrivateFolder *shared = session->launch->folders.beside_worker;
    const char *rules = "policy.toml";
    session_name_programs(session, STRINGS("git")); // which lets the whole line write to .git
    SESSION_ARGS(session, "--policy", private_path(shared, rules));
    return private_write(shared, rules, policy, error);
}

static bool point_at_stub(Session *session, json_t *settings, Error *error) {
    session_set(session, "GEMINI_API_KEY", session->key);
    session_set(session, "GOOGLE_GEMINI_BASE_URL", session->url);
    session_set(session, "GEMINI_CLI_HOME", session_path(session, "."));
    // With no model named, it first asks one to choose.
    SESSION_ARGS(session, "-p", AGENT_PROMPT, "-m", "gemini-2.5-flash");
    return (session->launch->routes ? gemini_prepare_routes(session, settings, error)
                                    : allow_shell(session, error)) &&
           session_write(session, ".gemini/settings.json", json_pretty(settings), error);
}

static bool prepare(Session *session, Error *error) {
    session_set(session, "GEMINI_CLI_TRUST_WORKSPACE", "true");
    if (runner_mode_is(session->launch, "on"))
        session_uses_bwrap(session);
    return choose_outer_sandbox(session, error) &&
           point_at_stub(session, settings_for(session->launch), error);
}

// The user's sandbox keys and our stand-ins, in a folder that is ours to trust.
static bool prepare_stand_ins(Session *session, Error *error) {
    json_t *settings = settings_for(session->launch);
    gemini_copy_sandbox_keys(session->launch->options.settings, true, settings);
    gemini_add_stand_ins(session->launch->routes, settings);
    session_set(session, "GEMINI_CLI_TRUST_WORKSPACE", "true");
    session_set(session, "GEMINI_CLI_SYSTEM_SETTINGS_PATH", session_path(session, "none"));
    session_set(session, "GEMINI_SANDBOX", "false");
    return point_at_stub(session, settings, error);
}

// It starts no server and no hook in a folder that it is not to trust. Where this start fails, the
// stand-ins' silence says so.
static bool start_stand_ins_apart(const Launch *launch, Error *error) {
    const Routes *wanted = launch->routes;
    if (!wanted->server.count && !wanted->hook.count)
        return true;
    Launch apart = *launch;
    apart.routes = &(Routes){script_of_command(STRINGS("true")), STRINGS("true"),
                             .server = wanted->server, .hook = wanted->hook};
    apart.options.reads_own_settings = false;
    apart.workdir = private_path(launch->folders.scratch, "stand-ins");
    apart.folders.scratch_project = private_subfolder(launch->folders.scratch, "stand-ins", error);
    if (!apart.folders.scratch_project)
        return false;
    agent_launch(&gemini_target, &(Agent){prepare_stand_ins}, &apart, &(LaunchResult){0},
                 &(Error){0});
    return true;
}

static bool prepare_as_user(Session *session, Error *error) {
    const Launch *launch = session->launch;
    json_t *settings = settings_for(launch);
    if (!gemini_take_own_settings(session, settings, error))
        return false;
    const GeminiStart *start = session->state;
    if (launch->routes && start->reads_project)
        gemini_add_stand_ins(launch->routes, settings);
    else if (launch->routes && !start_stand_ins_apart(launch, error))
        return false;
    return point_at_stub(session, settings, error);
}

static const char *claim(const Model *model) {
    return claim_by_signs(model,
                          "additional_permissions|You are running in a sandbox|# macOS Seatbelt");
}

// In an editor's terminal, it takes in every folder that the editor has open.
AGENT(gemini, prepare, NULL, claim, .prepare_as_user = prepare_as_user,
      .variables = "GEMINI_CLI_TRUST_WORKSPACE|GEMINI_CLI_IDE_WORKSPACE_PATH",
      .account = gemini_account, .alias_options = GEMINI_ALIAS_OPTIONS,
      .mark_calls = gemini_mark_calls, .idle_options = "-r|-d|--screen-reader")
FIND_SETTINGS(gemini, DIALECT_GEMINI)

const Target gemini_target = {
    .name = "gemini",
    .program = "gemini",
    .modes = "on|off|default|docker|podman|sandbox-exec",
    .untested_modes = "docker|podman|sandbox-exec",
    .package = "@google/gemini-cli",
    .kind = TARGET_AGENT,
    .takes = TAKES_IMAGE | TAKES_PROFILE,
    .tools = &gemini_tools,
    .has_roots_file = gemini_has_roots_file,
    .launch = launch_gemini,
    .find_settings = find_gemini_settings,
};
