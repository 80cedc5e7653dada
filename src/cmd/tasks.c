#include "scan/tasks.h"
#include "cmd/deliver.h"
#include "io/output.h"

// One line a task at any width, since scripts read them.
static Status list_tasks(const Args *args, Error *error) {
    if (args->operands.count > 0 && !str_eq(args->operands.items[0], "list"))
        return status_of(FAIL(error, "tasks.unknown_action", "word", args->operands.items[0]));
    Strings names = scan_task_names();
    Buf text = {0};
    EACH (name, names)
        buf_format(&text, "%-28s%s\n", *name, MSG(str_format("task.%s", *name)));
    return status_of(output_standard(buf_text(&text), error));
}

const Command tasks_command = {
    .name = "tasks", .operands = "list", .most_operands = 1, .run = list_tasks};
