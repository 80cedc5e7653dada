// The two commands that the program runs of itself: inside the sandbox, and as a decoy.
#include "base/path.h"
#include "cmd/deliver.h"
#include "io/input.h"
#include "io/output.h"
#include "worker/attempt.h"
#include "worker/wire.h"

static bool read_plan(const char *argument, Plan *plan, Error *error) {
    Input input = {.text = argument, .length = strlen(argument)};
    if (!plan_is_word(argument) && !input_read_regular(argument, &input, error))
        return false;
    return plan_decode(input.text, input.length, plan) || FAIL(error, "worker.bad_plan");
}

static Status work(const Args *args, Error *error) {
    const char *plan_path = args->operands.items[0];
    Plan plan;
    if (!read_plan(plan_path, &plan, error))
        return STATUS_UNUSABLE;
    // The marker goes first, so that a worker that died can be told from one that never started.
    const char *marker = str_format("\n%s\n", result_marker(plan.nonce));
    if (!output_standard(marker, error))
        return STATUS_UNUSABLE;
    // An attempt that holds a file or a semaphore is finished first, so that it leaves none.
    os_catch_interrupts();
    Results results = attempt_all(&plan);
    os_release_interrupts();
    const char *result = result_encode(plan.nonce, results, plan.attempts.count);
    // A sandbox that can't write here still has standard output.
    if (args_has(args, "save"))
        os_write_new_file(path_join(path_parent(plan_path), "result"),
                          str_format("%s%s", marker, result));
    return status_of(output_standard(result, error));
}

static const Option worker_options[] = {{"save", NULL, OPTION_HIDDEN}, {0}};
const Command worker_command = {"worker", "PLAN", 1, 1, {worker_options}, work, true};

// It lives until its standard input closes, and so never outlives its parent.
static Status wait_for_parent(const Args *args, Error *error) {
    (void)args;
    char byte;
    bool is_ready = output_standard("ready\n", error);
    while (is_ready && os_read(os_standard_fd(0), &byte, 1) > 0) {
    }
    return status_of(is_ready);
}

const Command decoy_command = {"decoy", "TOKEN", 1, 1, {0}, wait_for_parent, true};
