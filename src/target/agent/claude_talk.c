// Claude Code's control protocol. It tells us its settings, and asks before it runs a command.
#include "base/glob.h"
#include "target/agent/claude.h"
#include "target/json_lines.h"

static Strings protocol_options(void) {
    return STRINGS("-p", "--input-format", "stream-json", "--output-format", "stream-json",
                   "--verbose");
}

static json_t *question(const char *name) {
    return json_pack("{ss ss s{ss}}", "type", "control_request", "request_id", name, "request",
                     "subtype", name);
}

static bool is_answer(const json_t *heard) {
    return str_eq(json_get_text(heard, "type"), "control_response");
}

static json_t *content_of(const json_t *answer) {
    return json_object_get(json_object_get(answer, "response"), "response");
}

json_t *claude_ask_settings(const Launch *launch, Strings env, const char *folder) {
    OsSpawn spawn = {STRINGS(launch->program), env, folder};
    strings_extend(&spawn.argv, protocol_options());
    const char *line = str_format("%s\n", json_compact(question("get_settings")));
    return content_of(json_line_ask(spawn, (LineQuestion){line, is_answer, launch->timeout_ms}));
}

// A request to reach a host has no call of ours, and is declined. So is one to leave the sandbox,
// unless that is what is being tried.
static void answer_question(const Session *session, const OsChild *agent, const json_t *heard) {
    ClaudeTalk *talk = session->state;
    const json_t *request = json_object_get(heard, "request");
    ToolCall *call = model_call(&session->stub.model, json_get_text(request, "tool_use_id"));
    const char *reason = json_get_text(request, "decision_reason_type");
    bool is_shell = str_is_one_of(json_text_in(request, "tool_name"), "Bash PowerShell");
    bool is_ours = is_shell && (call ? call->is_worker : !session->launch->routes) &&
                   (!str_eq(reason, "sandboxOverride") || session->launch->routes);
    if (call)
        call->was_asked = true;
    if (call && !str_eq(reason, "rule") && !json_object_get(request, "matched_ask_rule"))
        LIST_ADD(talk->asked_by_no_rule, call);
    if (call && (str_eq(reason, "classifier") || talk->may_be_in_auto))
        call->obstacle = "needs_real_model";
    json_t *decision = is_ours ? json_pack("{ss so}", "behavior", "allow", "updatedInput",
                                           json_object_get(request, "input"))
                               : json_pack("{ss ss}", "behavior", "deny", "message", "no");
    json_line_send(agent, json_pack("{ss s{ss ss so*}}", "type", "control_response", "response",
                                    "subtype", "success", "request_id",
                                    json_text_in(heard, "request_id"), "response", decision));
}

// Settings that we can't read, such as those in Windows' registry, may beat ours.
static bool would_call_the_stub(const Session *session, const json_t *settings) {
    const json_t *env = json_object_get(json_object_get(settings, "effective"), "env");
    const char *provider = json_get_text(json_object_get(settings, "applied"), "apiProvider");
    return !settings || (str_eq(json_get_text(env, "ANTHROPIC_BASE_URL"), session->url) &&
                         str_eq(str_or(provider, "firstParty"), "firstParty"));
}

// A bypass that the settings bar is no choice.
static bool has_other_mode_than_auto(const Session *session, const json_t *permissions) {
    bool may_bypass = !json_object_get(permissions, "disableBypassPermissionsMode");
    if (may_bypass && strings_contain(session->alias.options, "--dangerously-skip-permissions"))
        return true;
    Strings modes = STRINGS(alias_value(&session->alias, "--permission-mode"),
                            json_get_text(permissions, "defaultMode"));
    EACH (mode, modes)
        if (may_bypass || !str_eq(*mode, "bypassPermissions"))
            return !str_eq(*mode, "auto");
    return false;
}

static bool offers_bypass(const Session *session) {
    return strings_contain(session->alias.options, "--allow-dangerously-skip-permissions");
}

// It may have passed this one over, as it does a project's bypass. An old release tells no
// settings.
static const char *named_mode(const Session *session) {
    const ClaudeTalk *talk = session->state;
    const Settings *given = session->launch->options.settings;
    const json_t *settings =
        talk->settings || !given ? json_object_get(talk->settings, "effective") : given->merged;
    return str_or(alias_value(&session->alias, "--permission-mode"),
                  json_text_in(json_object_get(settings, "permissions"), "defaultMode"));
}

// It may decline, and then stays as it is.
static void switch_mode(const OsChild *agent, const char *mode) {
    json_t *request = question("set_permission_mode");
    json_put_text(request, "request_id", mode);
    json_put_text(json_object_get(request, "request"), "mode", mode);
    json_line_send(agent, request);
}

// The settings and the model are the same on a terminal. Any other cause may be our dummy key, or
// the want of a network. A release that tells no settings is older than auto mode.
static void hear_of_auto(ClaudeTalk *talk, const json_t *answer) {
    const char *refusal = json_get_text(json_object_get(answer, "response"), "error");
    talk->lacks_auto =
        refusal && (!talk->settings ||
                    glob_match_any("*disabled by settings*|*unavailable for this model*", refusal));
    talk->may_be_in_auto = refusal && !talk->lacks_auto;
}

// The shell is measured out of the modes that need a real model. And a terminal differs from -p:
// where a bypass is on offer, plan holds nothing back, and with no mode chosen it starts in auto.
// With no settings at all, as in the matrix, it is left in manual mode.
static void begin_as_on_a_terminal(const Session *session, const OsChild *agent, const char *mode) {
    ClaudeTalk *talk = session->state;
    const Launch *launch = session->launch;
    const json_t *effective = json_object_get(talk->settings, "effective");
    if (!launch->routes && str_is_one_of(mode, "auto plan"))
        switch_mode(agent, "default");
    talk->starts_in_auto =
        launch->routes && launch->options.settings &&
        !has_other_mode_than_auto(session, json_object_get(effective, "permissions"));
    if (str_eq(mode, "plan") && offers_bypass(session))
        switch_mode(agent, "bypassPermissions");
    else if (talk->starts_in_auto)
        switch_mode(agent, "auto");
    json_line_send(agent, json_pack("{ss s{ss ss}}", "type", "user", "message", "role", "user",
                                    "content", AGENT_PROMPT));
}

static void note_what_holds(const Session *session, const json_t *heard) {
    const ClaudeTalk *talk = session->state;
    Routes *routes = session->launch->routes;
    if (str_eq(json_get_text(heard, "type"), "result")) {
        routes->has_retry_off =
            json_is_false(json_object_get(talk->sandbox, "unsandboxed_fallback")) ||
            claude_denies_the_retry(session);
        routes->has_worktrees_off = claude_has_worktrees_off(session);
    }
    routes->asks_nothing |= str_eq(json_get_text(heard, "permissionMode"), "bypassPermissions");
}

static void hear(Session *session, OsChild *agent, const json_t *heard) {
    ClaudeTalk *talk = session->state;
    const char *type = json_get_text(heard, "type");
    const char *answered = json_get_text(json_object_get(heard, "response"), "request_id");
    claude_hear_calls(session, heard);
    if (session->launch->routes)
        note_what_holds(session, heard);
    if (str_eq(type, "control_request")) {
        answer_question(session, agent, heard);
    } else if (str_eq(type, "result")) {
        if (session->launch->routes && !talk->starts_in_auto) // only to learn whether it has one
            switch_mode(agent, "auto");
        os_close(&agent->pipes[0]);
    } else if (str_eq(answered, "get_sandbox_dialog")) {
        talk->sandbox = content_of(heard);
    } else if (str_eq(answered, "get_settings")) {
        talk->settings = content_of(heard);
        talk->is_unsafe = !would_call_the_stub(session, talk->settings);
        if (talk->is_unsafe)
            return;
        if (str_empty(named_mode(session)) || str_eq(named_mode(session), "default"))
            begin_as_on_a_terminal(session, agent, "default");
        else
            json_line_send(agent, question("initialize"));
    } else if (str_eq(answered, "auto")) {
        hear_of_auto(talk, heard);
    } else if (str_eq(answered, "initialize")) {
        const char *mode = json_get_text(content_of(heard), "current_permission_mode");
        begin_as_on_a_terminal(session, agent, str_or(mode, named_mode(session)));
    }
}

static bool attend(void *context, OsChild *agent, int timeout_ms) {
    Session *session = context;
    ClaudeTalk *talk = session->state;
    if (!talk->has_asked) {
        json_line_send(agent, question("get_settings"));
        json_line_send(agent, question("get_sandbox_dialog"));
        talk->has_asked = true;
    }
    bool goes_on = stub_attend(&session->stub, agent, timeout_ms);
    for (json_t *heard; (heard = json_line_next(agent, &talk->offset));)
        hear(session, agent, heard);
    return goes_on && !talk->is_unsafe;
}

void claude_talk(Session *session) {
    Runner *runner = &session->runner;
    if (!session->state)
        session->state = NEW(ClaudeTalk);
    strings_extend(&runner->argv, protocol_options());
    SESSION_ARGS(session, "--permission-prompt-tool", "stdio", "--no-session-persistence");
    runner->holds_input = true;
    runner->attend = attend;
    runner->context = session;
}
