// Claude Code's own tools, and the signs by which it tells a question from a refusal.
#include "base/glob.h"
#include "base/words.h"
#include "target/agent/claude.h"
#include "target/failure.h"

const Toolset claude_tools = {
    {
        [TOOL_RETRY] = {"Bash", "{\"dangerouslyDisableSandbox\": true}"},
        [TOOL_READ] = {"Read", "{\"file_path\": \"{path}\"}"},
        [TOOL_SEARCH] = {"Grep", "{\"pattern\": \"{text}\", \"path\": \"{folder}\", "
                                 "\"glob\": \"{trail}\", \"output_mode\": \"content\"}"},
        [TOOL_WRITE] = {"Write", "{\"file_path\": \"{path}\", \"content\": \"{text}\\n\"}"},
        [TOOL_EDIT] = {"Edit", "{\"file_path\": \"{path}\", \"old_string\": \"{old_text}\", "
                               "\"new_string\": \"{text}\"}"},
        [TOOL_FETCH] = {"WebFetch", "{\"url\": \"{path}\", \"prompt\": \"Say done.\"}"},
        [TOOL_STREAM] = {"Monitor", "{\"description\": \"A check.\", \"timeout_ms\": 3000, "
                                    "\"ws\": {\"url\": \"{path}\"}}"},
        [TOOL_ENTER_PLAN] = {"EnterPlanMode", "{}"},
    },
    .unasked_lines = "git status|git branch -a|git tag -l|git remote -v|git stash list|"
                     "git worktree list|git config --get a.b|git reflog show|git ls-remote -q|"
                     "docker ps|ps aux|ss -l|ip addr|timeout 1 ls|node -v|python --version|"
                     "python3 --version",
    .allow_rule_needs_retry = true,
    .edit_creates = true,
    .enters_worktrees = true,
};

// An allow rule, since --permission-mode bypassPermissions would open the sandbox's proxy.
void claude_allow_our_commands(Session *session, json_t *overrides) {
    const Routes *routes = session->launch->routes;
    if (!routes) {
        SESSION_ARGS(session, "--allowedTools", "Bash,PowerShell");
        return;
    }
    SESSION_ARGS(session, "--tools",
                 "Bash,PowerShell,Read,Grep,Write,Edit,WebFetch,Monitor,EnterPlanMode",
                 "--allowedTools");
    EACH (line, routes->own_lines)
        SESSION_ARGS(session, str_format("Bash(%s)", *line));
    if (session->launch->options.settings)
        strings_extend(&session->runner.argv, session->launch->options.settings->skill_rules);
    // Or else it first asks its maker about the host, which fails with no network.
    json_put(overrides, "skipWebFetchPreflight", json_true());
}

bool claude_has_stand_ins(const Launch *launch) {
    return launch->routes && (launch->routes->server.count || launch->routes->hook.count);
}

void claude_add_stand_ins(Session *session, json_t *overrides) {
    const Routes *routes = session->launch->routes;
    Strings server = routes->server;
    if (server.count)
        SESSION_ARGS(
            session, "--mcp-config",
            json_compact(json_pack("{s{s{so so}}}", "mcpServers", "sandgauge", "command",
                                   json_text(server.items[0]), "args",
                                   json_texts(strings_of(server.items + 1, server.count - 1)))));
    if (!routes->hook.count)
        return;
    json_object_del(overrides, "disableAllHooks");
    json_put(overrides, "hooks",
             json_pack("{s[{s[{ss so}]}]}", "SessionStart", "hooks", "type", "command", "command",
                       json_text(words_join(routes->hook))));
}

// Its account of the settings still lists the rules that an administrator has voided.
static Strings rules_in_force(const Session *session, const char *list) {
    const ClaudeTalk *talk = session->state;
    const json_t *settings = json_object_get(talk->settings, "effective");
    if (json_is_true(json_object_get(settings, "allowManagedPermissionRulesOnly")))
        settings = claude_taken_in_scope(talk, SCOPE_MANAGED);
    return json_get_texts(json_object_get(settings, "permissions"), list);
}

bool claude_denies_the_retry(const Session *session) {
    Strings rules = rules_in_force(session, "deny");
    EACH (rule, rules)
        if (str_starts(*rule, "Bash(dangerouslyDisableSandbox:") &&
            glob_match(*rule, "Bash(dangerouslyDisableSandbox:true)"))
            return true;
    return false;
}

// A tool that a rule denies as a whole is simply not there.
static bool is_denied_whole(const Session *session, const ToolCall *call) {
    Strings denied = rules_in_force(session, "deny");
    const char *tool = claude_tools.forms[call->kind].name;
    return tool &&
           (strings_contain(denied, tool) || strings_contain(denied, str_format("%s(*)", tool)));
}

// With no sandbox they don't matter, and the shell's own check tells.
bool claude_has_worktrees_off(const Session *session) {
    const ClaudeTalk *talk = session->state;
    const json_t *effective = json_object_get(talk->settings, "effective");
    Strings rules = rules_in_force(session, "deny");
    strings_extend(&rules, rules_in_force(session, "ask"));
    EACH (rule, rules)
        if (glob_match(*rule, "EnterWorktree"))
            return true;
    return effective &&
           !json_is_true(json_object_get(json_object_get(effective, "sandbox"), "enabled"));
}

// Older releases lack the tool, or its WebSockets. One that only names them otherwise has them.
static bool lacks_websockets(const Session *session, const json_t *failure) {
    const char *text = json_compact(failure);
    const json_t *offered = json_object_get(session->stub.model.body, "tools");
    return text_shows(text, "No such tool") || (text_shows(text, "InputValidationError") &&
                                                !text_shows(json_compact(offered), "WebSocket"));
}

static void hear_results(const Session *session, const json_t *heard) {
    const json_t *blocks = json_object_get(json_object_get(heard, "message"), "content");
    for (size_t i = 0; i < json_array_size(blocks); i++) {
        const json_t *block = json_array_get(blocks, i);
        ToolCall *call = model_call(&session->stub.model, json_get_text(block, "tool_use_id"));
        if (!call || !json_is_true(json_object_get(block, "is_error")))
            continue;
        call->has_failed = true;
        call->was_refused |= is_denied_whole(session, call);
        call->is_dropped |= call->kind == TOOL_STREAM && !call->was_refused &&
                            lacks_websockets(session, json_object_get(block, "content"));
    }
}

// Its list of denials has the questions that we declined too.
static void hear_denials(const Session *session, const json_t *denials) {
    for (size_t i = 0; i < json_array_size(denials); i++) {
        ToolCall *call = model_call(&session->stub.model,
                                    json_get_text(json_array_get(denials, i), "tool_use_id"));
        if (call && !call->was_asked)
            call->was_refused = true;
    }
}

void claude_hear_calls(const Session *session, const json_t *heard) {
    ToolCall *call = model_call(&session->stub.model, json_get_text(heard, "tool_use_id"));
    if (call && str_eq(json_get_text(heard, "decision_reason_type"), "classifier"))
        call->obstacle = "needs_real_model";
    hear_results(session, heard);
    hear_denials(session, json_object_get(heard, "permission_denials"));
}
