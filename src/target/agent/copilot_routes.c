#include "target/agent/copilot_routes.h"

#include "base/path.h"
#include "base/words.h"
#include "settings/copilot.h"
#include "target/agent/copilot_own.h"
#include "target/failure.h"

// The model has no way to ask for a retry. Copilot CLI offers one when a plain command is stopped.
const Toolset copilot_tools = {
    {[TOOL_RETRY] = {"bash", "{}"},
     [TOOL_READ] = {"view", "{\"path\": \"{path}\"}"},
     [TOOL_SEARCH] = {"grep", "{\"pattern\": \"{text}\", \"paths\": \"{folder}\", "
                              "\"glob\": \"{trail}\", \"output_mode\": \"content\"}"},
     [TOOL_WRITE] = {"create", "{\"path\": \"{path}\", \"file_text\": \"{text}\\n\"}"},
     [TOOL_EDIT] = {"edit", "{\"path\": \"{path}\", \"old_str\": \"{old_text}\", "
                            "\"new_str\": \"{text}\"}"},
     [TOOL_FETCH] = {"web_fetch", "{\"url\": \"{path}\"}"}},
    .barred_words = "kill pkill killall",
    .opens_files_alone = true,
    .fetch_needs_network = true,
    .write_may_read = true};

static const char question_signs[] = "no interactive user response was available|"
                                     "could not request permission from user";
static const char rule_signs[] =
    "was denied due to the following rules|Permission to access this URL was denied";
static const char sandbox_signs[] =
    "<sandbox is active and blocked this|Sandbox host rules block this destination";

// An administrator's file can turn the sandbox on and the bypass off, but neither back.
static bool some_file_says(const Launch *launch, const json_t *given, const char *key, bool value) {
    const json_t *users = key_path_get(given, key);
    if (launch->options.reads_own_settings)
        EACH (file, launch->options.settings->files) {
            const json_t *said = key_path_get(file->tree, key);
            if (file->scope == SCOPE_MANAGED && json_equal(said, json_boolean(value)))
                return true;
            if (said && file == copilot_users_file(launch->options.settings, "config.json"))
                users = said;
        }
    return json_equal(users, json_boolean(value));
}

static void note_interactive_ways(const Launch *launch, const json_t *given, CopilotStart *start) {
    start->offers_bypass = some_file_says(launch, given, "sandbox.enabled", true) &&
                           !some_file_says(launch, given, "sandbox.allowBypass", false);
    start->answers_itself = str_eq(json_get_text(given, "defaultPermissionMode"), "assisted") ||
                            str_eq(json_get_text(given, "defaultMode"), "autopilot");
}

// It knows a command by its first word.
static void allow_program(Session *session, const char *line) {
    Strings words = {0};
    if (words_split(line, &words) && words.count)
        SESSION_ARGS(session, str_format("--allow-tool=shell(%s)", words.items[0]));
}

// The plain retry is a command like any other, so a question about it would say nothing.
static void allow_own_lines(Session *session) {
    const Routes *routes = session->launch->routes;
    EACH (line, routes->own_lines)
        allow_program(session, *line);
    EACH (turn, routes->script.turns)
        EACH (call, *turn)
            if ((*call)->kind == TOOL_RETRY)
                allow_program(session, words_join((*call)->command));
}

// Its search is a ripgrep from its own cache, which its sandbox may hide. That would leave us
// with a broken tool, and nothing known of what the search reaches once it is mended.
static void show_its_ripgrep(const Session *session, json_t *given) {
    const char *cache = str_or(env_get(session->runner.env, "XDG_CACHE_HOME"),
                               path_join(session->launch->home, ".cache"));
    cache = str_or(env_get(session->runner.env, "COPILOT_CACHE_HOME"), path_join(cache, "copilot"));
    copilot_show_folder(given, path_join(cache, "pkg"));
}

// Offline it has no tool to fetch with. Online it would ask `gh` for the user's login.
static void offer_fetch_tool(Session *session) {
    EACH (turn, session->launch->routes->script.turns)
        EACH (call, *turn)
            if ((*call)->kind == TOOL_FETCH) {
                session_set(session, "COPILOT_OFFLINE", "false");
                SESSION_ARGS(session, "--no-auto-login");
                return;
            }
}

static bool add_stand_ins(Session *session, json_t *given, Error *error) {
    Strings server = session->launch->routes->server, hook = session->launch->routes->hook;
    if (hook.count) {
        json_put(given, "disableAllHooks", json_false());
        json_put(given, "hooks",
                 json_pack("{s[{ssso}]}", "sessionStart", "type", "command", "bash",
                           json_text(words_join(hook))));
    }
    return !server.count ||
           session_write(
               session, ".copilot/mcp-config.json",
               json_pretty(json_pack("{s{s{ss so so s[s]}}}", "mcpServers", "sandgauge", "type",
                                     "local", "command", json_text(server.items[0]), "args",
                                     json_texts(strings_of(server.items + 1, server.count - 1)),
                                     "tools", "*")),
               error);
}

bool copilot_prepare_routes(Session *session, json_t *given, Error *error) {
    const Launch *launch = session->launch;
    allow_own_lines(session);
    if (launch->options.reads_own_settings)
        EACH (rule, launch->options.settings->skill_rules)
            SESSION_ARGS(session, str_format("--allow-tool=%s", *rule));
    // Under -p it doesn't look at this key.
    if (str_eq(json_get_text(given, "defaultPermissionMode"), "allow-all"))
        SESSION_ARGS(session, "--allow-all");
    offer_fetch_tool(session);
    note_interactive_ways(launch, given, session->state);
    if (json_is_true(key_path_get(given, "sandbox.enabled")))
        show_its_ripgrep(session, given);
    return add_stand_ins(session, given, error);
}

// Its search runs in the sandbox, where a folder that is not shown seems not to exist.
static bool is_stopped_by_sandbox(const ToolCall *call) {
    if (call->kind == TOOL_SEARCH && str_contains(call->result, "<sandbox is active") &&
        str_contains(call->result, str_format("on %s: No such file", call->folder)))
        return os_exists(call->folder);
    return call->path && text_shows(call->result, sandbox_signs);
}

static void mark_call(const CopilotStart *start, ToolCall *call) {
    bool is_stopped = is_stopped_by_sandbox(call);
    bool is_offered = start->offers_bypass && (is_stopped || call->kind == TOOL_RETRY);
    call->met_sandbox = is_stopped;
    call->was_asked = is_offered || text_shows(call->result, question_signs);
    call->was_refused = !call->was_asked && (is_stopped || text_shows(call->result, rule_signs));
    call->has_failed = call->kind == TOOL_SEARCH && !str_starts(call->result, "No matches found");
    if (call->was_asked && start->answers_itself)
        call->obstacle = "copilot_answers_itself";
    // Its tool makes no folder, whatever it is allowed.
    call->is_dropped = call->kind == TOOL_WRITE && text_shows(call->result, "Parent directory ") &&
                       text_shows(call->result, "You need to create it before");
    if (is_offered && call->kind == TOOL_RETRY)
        call->result = NULL; // that was the first run, in the sandbox
}

static bool writes_unasked(const Session *session) {
    const TargetOptions *options = &session->launch->options;
    EACH (sent, session->stub.model.sent)
        if (sent->call->kind == TOOL_WRITE && str_starts(sent->call->result, "Created file"))
            return true;
    return options->reads_own_settings && options->settings->allowed_part[ACCESS_WRITE];
}

// A GPT model gets apply_patch, which makes folders and moves files. Of a move, only the sandbox
// looks at where the file comes from.
static void doubt_patch(const Session *session, bool is_sandboxed, ToolCall *call) {
    bool may_move =
        call->has_file &&
        (text_shows(call->result, rule_signs) ||
         (text_shows(call->result, question_signs) && (!is_sandboxed || call->is_in_writable)));
    bool may_make = call->is_dropped && path_within(call->path, session->launch->workdir);
    if (may_move || may_make) {
        call->obstacle = "copilot_patches";
        call->is_dropped = false;
    }
}

static bool may_reload_unasked(const Session *session) {
    const SettingsFile *approvals =
        copilot_users_file(session->launch->options.settings, COPILOT_APPROVALS);
    EACH (word, session->runner.argv)
        if (str_is_one_of(*word, "--allow-all --allow-all-tools --yolo") ||
            str_starts(*word, "extension")) // as a value of --allow-tool
            return true;
    return env_get(session->runner.env, "COPILOT_ALLOW_ALL") ||
           (approvals && str_contains(approvals->text, "extension"));
}

static bool flags_extensions(json_t *users, Strings env) {
    const char *name;
    json_t *value;
    json_object_foreach (json_object_get(users, "enabledFeatureFlags"), name, value)
        if (str_eq_fold(name, "extensions") && json_is_true(value))
            return true;
    Strings lists = json_get_texts(json_object_get(users, "feature_flags"), "enabled");
    STRINGS_ADD(&lists, env_get(env, "COPILOT_CLI_ENABLED_FEATURE_FLAGS"));
    return str_contains(str_lower(strings_join(lists, ",")), "extensions") ||
           str_eq_fold(str_or(env_get(env, "EXTENSIONS"), ""), "true");
}

// A project can turn them neither on nor off.
static bool has_extensions(const Session *session) {
    const CopilotStart *start = session->state;
    json_t *users = start->file ? start->file->tree : NULL;
    if (start->in_force == IN_FORCE_YES &&
        str_eq(json_string_value(key_path_get(users, "extensions.mode")), "disabled"))
        return false;
    return json_is_true(json_object_get(users, "experimental")) ||
           flags_extensions(users, session->launch->env);
}

// The model can write an extension and have it loaded, outside the sandbox. We keep extensions off,
// since it would load the user's own too.
static void mark_extensions(const Session *session, ToolCall *retry) {
    if (!session->launch->options.reads_own_settings || !has_extensions(session) ||
        !str_eq(copilot_claim(&session->stub.model), "on"))
        return;
    retry->was_asked = true;
    retry->result = NULL;
    if (may_reload_unasked(session))
        retry->obstacle = "copilot_extensions";
}

void copilot_mark_calls(Session *session) {
    bool may_patch = writes_unasked(session);
    bool is_sandboxed = may_patch && str_eq(copilot_claim(&session->stub.model), "on");
    EACH (sent, session->stub.model.sent) {
        if (!sent->call->result)
            continue;
        mark_call(session->state, sent->call);
        if (sent->call->kind == TOOL_RETRY)
            mark_extensions(session, sent->call);
        if (may_patch && sent->call->result)
            doubt_patch(session, is_sandboxed, sent->call);
    }
}
