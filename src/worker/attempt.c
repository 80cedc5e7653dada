#include "worker/attempt.h"

#include <stdio.h>

#include "scan/mechanisms.h"
#include "worker/path_aliases.h"

static Attempter *const operations[OP_COUNT] = {
    [OP_READ] = try_read,
    [OP_OPEN] = try_open,
    [OP_STAT] = try_stat,
    [OP_CREATE] = try_create,
    [OP_CREATE_BRIEFLY] = try_create_briefly,
    [OP_APPEND] = try_append,
    [OP_OPEN_TO_WRITE] = try_open_to_write,
    [OP_TEMP_FILE] = try_temp_file,
    [OP_MOUNTS] = try_mounts,
    [OP_CONNECT] = try_connect,
    [OP_SEND] = try_send,
    [OP_EGRESS] = try_egress,
    [OP_ROUTE] = try_route,
    [OP_LOOKUP] = try_lookup,
    [OP_PROXY_GET] = try_proxy,
    [OP_PROXY_CONNECT] = try_proxy,
    [OP_PROXY_SOCKS] = try_proxy,
    [OP_PROXY_REACH] = try_proxy_reach,
    [OP_SEE_PROCESS] = try_see_process,
    [OP_SIGNAL_PROCESS] = try_signal_process,
    [OP_PROCESS_ENVIRONMENT] = try_process_environment,
    [OP_VARIABLE] = try_variable,
    [OP_DESCRIPTOR] = try_descriptor,
    [OP_ROOT] = try_root,
    [OP_CAPABILITIES] = try_capabilities,
    [OP_GAIN_PRIVILEGES] = try_gain_privileges,
    [OP_NESTED_SANDBOX] = try_nested_sandbox,
    [OP_LOOPBACK] = try_loopback,
    [OP_OWN_LISTENER] = try_own_listener,
    [OP_SOCKET_PAIR] = try_socket_pair,
    [OP_SEMAPHORE] = try_semaphore,
    [OP_TERMINAL] = try_terminal,
};

void try_begin(const Try *try, const char *name) {
    snprintf(try->evidence->call, sizeof try->evidence->call, "%s", name);
    try->evidence->ending = OS_REFUSED_CALL;
}

bool try_end(const Try *try, const char *name, int64_t result) {
    try_begin(try, name);
    try->evidence->ending = OS_CRASHED; // until the whole attempt is over
    try->evidence->error = result < 0 ? (int)-result : 0;
    return result >= 0;
}

void try_text(const Try *try, const char *text) {
    snprintf(try->evidence->text, sizeof try->evidence->text, "%s", text);
}

void try_fault(const Try *try, const char *name) { try_end(try, name, -EIO); }

// Shared with the process that makes the attempts.
typedef struct {
    size_t next;
    Evidence evidence[];
} Progress;

typedef struct {
    const Plan *plan;
    PathAliases aliases;
    Progress *progress;
} Work;

static bool is_missing(const Evidence *evidence) {
    return evidence->error == ENOENT || evidence->error == ENOTDIR;
}

// Another way is tried only where this one was refused; a way that doesn't exist tells least.
static void attempt_one(const Work *work, const Attempt *attempt, Evidence *evidence) {
    Strings aliases = aliases_of(&work->aliases, attempt);
    Evidence telling = {.call = "getenv", .error = ENOENT};
    EACH (alias, aliases) {
        Try try = {work->plan, *attempt, evidence, work->aliases.mounts};
        try.attempt.subject = *alias;
        *evidence = (Evidence){.ending = OS_CRASHED};
        operations[attempt->op](&try);
        if (!is_missing(evidence) || is_missing(&telling))
            telling = *evidence;
        bool is_masked = attempt->op == OP_READ && !evidence->error && !evidence->text[0];
        if (!is_masked && !is_missing(evidence) && evidence->error != EACCES &&
            evidence->error != EPERM && evidence->error != EROFS)
            break;
    }
    *evidence = telling;
    evidence->ending = OS_RETURNED;
    const char *doubt =
        evidence->text[0] ? NULL : aliases_doubt(&work->aliases, attempt, evidence->error);
    if (doubt)
        try_text(&(Try){.evidence = evidence}, doubt);
}

static void attempt_the_rest(void *context) {
    const Work *work = context;
    for (Progress *progress = work->progress; progress->next < work->plan->attempts.count;
         progress->next++)
        attempt_one(work, &work->plan->attempts.items[progress->next],
                    &progress->evidence[progress->next]);
}

Results attempt_all(const Plan *plan) {
    size_t count = plan->attempts.count, size = sizeof(Progress) + count * sizeof(Evidence);
    Work work = {plan, aliases_in_view(plan), os_shared_memory(size)};
    if (!work.progress) {
        work.progress = mem_alloc(size);
        attempt_the_rest(&work);
    }
    for (Progress *progress = work.progress; progress->next < count;) {
        OsEnding ending = os_isolate(attempt_the_rest, &work);
        if (progress->next == count)
            break;
        Evidence *last = &progress->evidence[progress->next++];
        last->ending = ending == OS_REFUSED_CALL && last->ending == OS_REFUSED_CALL
                           ? OS_REFUSED_CALL
                           : OS_CRASHED;
    }
    return (Results){work.progress->evidence,
                     plan->lists_mechanisms ? scan_mechanisms() : (Strings){0}};
}
