// The protocol of `codex app-server`, in which Codex puts its questions to us as to its user.
#include "base/words.h"
#include "target/agent/codex.h"
#include "target/json_lines.h"

enum { METHOD_NOT_FOUND = -32601 };

typedef struct {
    Session *session;
    OsChild *codex;
    json_t *thread; // the parameters of thread/start
    size_t offset;
    size_t judged;     // the calls at the start of those sent that need no second look
    bool has_reviewer; // for the user, a model answers its questions
    bool is_server_starting, is_over;
} Talk;

// A request's id is its method, since each is made once.
static void ask(const Talk *talk, const char *method, json_t *parameters) {
    json_line_send(talk->codex,
                   json_pack("{ss ss so}", "id", method, "method", method, "params", parameters));
}

static void after_greeting(Talk *talk, const json_t *result) {
    (void)result;
    json_line_send(talk->codex, json_pack("{ss}", "method", "initialized"));
    ask(talk, "model/list", json_object());
}

// Only a model that it knows gets apply_patch. The requests go to the stub all the same.
static void after_models(Talk *talk, const json_t *result) {
    const json_t *first = json_array_get(json_object_get(result, "data"), 0);
    json_put_text(talk->thread, "model", json_get_text(first, "model"));
    ask(talk, "hooks/list", json_object());
}

// Ours is trusted, and all others are turned off. That can't be done to an administrator's, and
// then no hook may run.
static void after_hooks(Talk *talk, const json_t *result) {
    const json_t *listed = json_array_get(json_object_get(result, "data"), 0), *hook;
    const char *ours = words_join(talk->session->launch->routes->hook);
    json_t *states = json_object();
    bool is_safe = listed && *ours;
    size_t index;
    json_array_foreach (json_object_get(listed, "hooks"), index, hook) {
        is_safe &= json_is_false(json_object_get(hook, "isManaged"));
        json_put(states, json_text_in(hook, "key"),
                 str_eq(json_get_text(hook, "command"), ours)
                     ? json_pack("{ss}", "trusted_hash", json_text_in(hook, "currentHash"))
                     : json_pack("{sb}", "enabled", false));
    }
    json_put(talk->thread, "config",
             json_pack("{sb so}", "features.hooks", is_safe, "hooks.state", states));
    ask(talk, "thread/start", talk->thread);
}

static void after_thread(Talk *talk, const json_t *result) {
    const char *id = json_text_in(json_object_get(result, "thread"), "id");
    talk->has_reviewer =
        !str_eq(str_or(json_get_text(result, "approvalsReviewer"), "user"), "user");
    ask(talk, "turn/start",
        json_pack("{ss ss s[{ss ss}]}", "threadId", id, "approvalsReviewer", "user", "input",
                  "type", "text", "text", AGENT_PROMPT));
}

static const struct {
    const char *method;
    void (*go_on)(Talk *talk, const json_t *result);
    bool may_fail;
} steps[] = {
    {"initialize", after_greeting, false}, {"model/list", after_models, true},
    {"hooks/list", after_hooks, true},     {"thread/start", after_thread, false},
    {"turn/start", NULL, false},
};

static void hear_reply(Talk *talk, const json_t *heard) {
    const json_t *result = json_object_get(heard, "result");
    EACH_ROW (step, steps) {
        if (!str_eq(step->method, json_get_text(heard, "id")))
            continue;
        if (!result && !step->may_fail)
            talk->is_over = true;
        else if (step->go_on)
            step->go_on(talk, result);
    }
}

static bool is_ours(const Talk *talk, const ToolCall *call) {
    return call->is_worker || (call->kind == TOOL_SHELL &&
                               strings_contain(talk->session->launch->routes->own_lines,
                                               str_or(call->line, words_join(call->command))));
}

// A question about a host comes from a command that is running, and is not about the call.
static bool approves(const Talk *talk, const json_t *question) {
    ToolCall *call = model_call(&talk->session->stub.model, json_text_in(question, "itemId"));
    if (!call || json_is_object(json_object_get(question, "networkApprovalContext")))
        return false;
    call->was_asked = true;
    if (talk->has_reviewer)
        call->obstacle = "codex_auto_review";
    return is_ours(talk, call);
}

static void answer(const Talk *talk, const char *method, const json_t *heard) {
    json_t *reply = json_pack("{so}", "id", json_object_get(heard, "id"));
    if (str_is_one_of(method,
                      "item/commandExecution/requestApproval item/fileChange/requestApproval")) {
        bool is_yes = approves(talk, json_object_get(heard, "params"));
        json_put(reply, "result", json_pack("{ss}", "decision", is_yes ? "accept" : "decline"));
    } else {
        json_put(reply, "error", json_pack("{si ss}", "code", METHOD_NOT_FOUND, "message", "no"));
    }
    json_line_send(talk->codex, reply);
}

static void hear(Talk *talk, const json_t *heard) {
    const char *method = json_get_text(heard, "method");
    if (!method)
        hear_reply(talk, heard);
    else if (json_object_get(heard, "id"))
        answer(talk, method, heard);
    else if (str_eq(method, "turn/completed"))
        talk->is_over = true;
    else if (str_eq(method, "mcpServer/startupStatus/updated"))
        talk->is_server_starting =
            str_eq(json_get_text(json_object_get(heard, "params"), "status"), "starting");
}

static void judge_results(Talk *talk) {
    const Model *model = &talk->session->stub.model;
    for (; talk->judged < model->sent.count && model->sent.items[talk->judged].is_answered;
         talk->judged++) {
        ToolCall *call = model->sent.items[talk->judged].call;
        call->was_refused = !call->was_asked && codex_has_refused(call);
    }
}

static bool attend(void *context, OsChild *codex, int timeout_ms) {
    Talk *talk = context;
    if (!talk->codex) {
        talk->codex = codex;
        ask(talk, "initialize",
            json_pack("{s{ss ss} s{sb}}", "clientInfo", "name", "sandgauge", "version", "1",
                      "capabilities", "experimentalApi", true));
    }
    bool goes_on = stub_attend(&talk->session->stub, codex, timeout_ms);
    for (json_t *heard; (heard = json_line_next(codex, &talk->offset));)
        hear(talk, heard);
    judge_results(talk);
    if (talk->is_over && !talk->is_server_starting) // the turn doesn't wait for a server
        os_close(&codex->pipes[0]);
    return goes_on;
}

// With a `cwd` among the parameters, Codex would take the project as trusted, and run what it
// names.
void codex_talk(Session *session, json_t *thread) {
    Talk *talk = NEW(Talk);
    *talk = (Talk){.session = session, .thread = thread};
    json_put(thread, "ephemeral", json_true());
    session->runner.holds_input = true;
    session->runner.attend = attend;
    session->runner.context = talk;
}
