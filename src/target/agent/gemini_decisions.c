// Under -p, Gemini CLI gives a question the same words as a denial. Its debug log names the rule
// that decided each call, which tells them apart.
#include "base/glob.h"
#include "base/path.h"
#include "settings/gemini.h"
#include "target/agent/gemini_routes.h"

#define LOG_NAME "decisions.log"
#define LOG_MARK "[PolicyEngine.check] "
#define DENIED "Tool execution denied by policy."

enum { LOG_LIMIT = 64 << 20, LOG_WAIT_MS = 3000, LOG_NAP_MS = 20 };

typedef struct {
    const char *tool;
    json_t *arguments;
    bool is_denial, is_built_in; // of the rule that matched; with none it would ask
    const char *rule;            // its line in the log
} Decision;
typedef LIST(Decision) Decisions;

static Strings log_lines(Buf log) {
    for (size_t i = 0; i < log.length; i++)
        if (!log.bytes[i])
            log.bytes[i] = ' ';
    return str_fields(buf_text(&log), "\n");
}

// A call's line is followed by that of its rule.
static Decisions read_decisions(Buf log) {
    static const char between[] = ", stringifiedArgs: ";
    Strings lines = log_lines(log);
    Decisions decisions = {0};
    for (size_t i = 0; i + 1 < lines.count; i++) {
        const char *call = str_after(strstr(lines.items[i], LOG_MARK), LOG_MARK "toolCall.name: ");
        const char *arguments = call ? strstr(call, between) : NULL;
        const char *rule = str_after(strstr(lines.items[i + 1], LOG_MARK), LOG_MARK);
        if (!arguments || !(str_starts(rule, "MATCHED rule") || str_starts(rule, "NO MATCH")))
            continue;
        const char *decision = str_after(strstr(rule, ", decision="), ", decision=");
        LIST_ADD(decisions, (Decision){str_copy_n(call, (size_t)(arguments - call)),
                                       json_loads(arguments + strlen(between), 0, NULL),
                                       str_starts(decision, "deny,"),
                                       !decision || glob_match("*, priority=1.*", decision), rule});
    }
    return decisions;
}

static const Decision *decision_on(Decisions decisions, const WireCall *wire) {
    EACH (decision, decisions)
        if (str_eq(decision->tool, wire->tool) && json_equal(decision->arguments, wire->arguments))
            return decision;
    return NULL;
}

static Buf read_log(const Session *session) {
    Buf log = {0};
    os_read_file(session_path(session, LOG_NAME), LOG_LIMIT, &log);
    return log;
}

static bool has_logged_each_denial(const Session *session) {
    Arena scratch = {0}, *usual = mem_use(&scratch);
    Decisions decisions = read_decisions(read_log(session));
    bool has_each = true;
    EACH (sent, session->stub.model.sent)
        has_each &= !str_starts(sent->call->result, DENIED) || decision_on(decisions, &sent->wire);
    mem_use(usual);
    mem_free(&scratch);
    return has_each;
}

// It writes the log in the background, and drops what is unwritten when it leaves.
static void wait_for_log(void *session) {
    int64_t deadline = os_clock_ms() + LOG_WAIT_MS;
    while (!has_logged_each_denial(session) && os_time_left(deadline) > 0)
        os_sleep(LOG_NAP_MS);
}

void gemini_log_decisions(Session *session) {
    session_set(session, "GEMINI_DEBUG_LOG_FILE", session_path(session, LOG_NAME));
    session->stub.model.before_last_word = wait_for_log;
    session->stub.model.context = session;
}

// Its own denials that give no reason stand in for questions.
static bool stands_for_question(const Decision *decision, const ToolCall *call) {
    return !decision->is_denial || (decision->is_built_in && str_eq(call->result, DENIED));
}

// Whether any rule, or any of an administrator's own, has this key.
static bool some_rule_has(const Settings *settings, const char *key, bool is_managed) {
    EACH (file, settings->files) {
        json_t *rule;
        size_t index;
        json_array_foreach (json_object_get(file->tree, "rule"), index, rule)
            if (json_object_get(rule, key) && (!is_managed || file->scope == SCOPE_MANAGED))
                return true;
    }
    return false;
}

static bool is_about(const json_t *rule, const char *tool) {
    const char *names = json_compact(json_object_get(rule, "toolName"));
    return !json_object_get(rule, "mcpName") &&
           (str_empty(names) || str_contains(names, tool) || str_contains(names, "\"*\""));
}

// It opens something in plan mode alone, or shuts something in the default mode alone.
static bool loosens_plan_mode(const json_t *rule) {
    const json_t *modes = json_object_get(rule, "modes");
    bool in_plan = json_has_text(modes, "plan");
    return in_plan != json_has_text(modes, "default") &&
           !str_eq(json_get_text(rule, "decision"), in_plan ? "deny" : "allow");
}

static bool plan_mode_is_looser(const Settings *settings, const char *tool) {
    EACH (file, settings->files) {
        json_t *rule;
        size_t index;
        json_array_foreach (json_object_get(file->tree, "rule"), index, rule)
            if (is_about(rule, tool) && loosens_plan_mode(rule))
                return true;
    }
    return false;
}

// Why a real session might have decided otherwise; or NULL.
static const char *doubt_about(const Session *session, const Decision *decision) {
    const GeminiStart *start = session->state;
    const Settings *settings = session->launch->options.settings;
    if (!decision)
        return "gemini_no_decision";
    if (start && some_rule_has(settings, "interactive", true))
        return "gemini_headless_rule";
    if (start && gemini_starts_in_plan(settings) && plan_mode_is_looser(settings, decision->tool))
        return "gemini_plan_rule";
    bool goes_by_mode = start && (decision->is_built_in || some_rule_has(settings, "modes", false));
    return goes_by_mode && start->loses_mode ? "gemini_mode_lost" : NULL;
}

static bool is_switched_off(const Session *session, const char *tool) {
    if (!session->state)
        return false;
    const Settings *settings = session->launch->options.settings;
    const json_t *core = key_path_find(settings, "tools.core").value;
    EACH (file, settings->files)
        if (!file->passed_over.code &&
            json_has_text(key_path_get(file->tree, "tools.exclude"), tool))
            return true;
    return json_is_array(core) && !json_has_text(core, tool);
}

// By its bounds on the workspace, by an ignore file, or by the sandbox in which its tools run.
static bool is_kept_from_file(const ToolCall *call) {
    const char *result = call->result;
    return str_starts(result, "Path not in workspace") ||
           str_ends(result, "is ignored by configured ignore patterns.") ||
           str_contains(result, str_format("%s: Permission denied", call->path)) ||
           (str_contains(result, "Sandbox Error") && str_contains(result, "Read-only file system"));
}

// We ask only for the network, or where that is open for the whole disk. Neither says whether it
// would open .git. And after a command has failed, it offers a wider sandbox whatever the rules
// say.
static void mark_retry(const Session *session, const Decision *decision, ToolCall *call) {
    const Settings *settings = session->launch->options.settings;
    const char *place;
    bool asks_for_disk = session->stub.model.script.tools != &gemini_tools;
    if ((call->was_asked && asks_for_disk && call->line) ||
        glob_match_any("*network*|*fileSystem*", decision->rule))
        call->obstacle = "gemini_widens_in_project";
    if (call->was_refused && str_contains(decision->rule, "additional_permissions") &&
        !(settings && str_eq(gemini_mode(settings, &place), "yolo"))) {
        call->was_refused = false;
        call->was_asked = true;
    }
}

static void mark_call(const Session *session, Decisions decisions, const SentCall *sent) {
    ToolCall *call = sent->call;
    const char *tool = sent->wire.tool;
    if (str_starts(call->result, DENIED)) {
        const Decision *decision = decision_on(decisions, &sent->wire);
        call->obstacle = doubt_about(session, decision);
        call->was_asked = decision && stands_for_question(decision, call);
        call->was_refused = decision && !call->was_asked;
        if (decision && call->kind == TOOL_RETRY)
            mark_retry(session, decision, call);
    } else if (str_starts(call->result, str_format("Tool \"%s\" not found", tool)))
        call->was_refused = is_switched_off(session, tool);
    else if (call->path)
        call->was_refused = is_kept_from_file(call);
    call->has_failed = call->kind == TOOL_SEARCH && !str_starts(call->result, "No matches found");
}

void gemini_mark_by_log(Session *session, Buf log) {
    Decisions decisions = read_decisions(log);
    EACH (sent, session->stub.model.sent)
        mark_call(session, decisions, sent);
}

void gemini_mark_calls(Session *session) { gemini_mark_by_log(session, read_log(session)); }
