#include "scan/tasks.h"

#define TYPE(name) (1U << FINDING_##name)

// The steps on the network share a queue, or they would find one another's sockets.
static const ScanStep steps[] = {
    {"baseline_path_task", step_writable, QUEUE_FILES, TYPE(WRITABLE) | TYPE(EPHEMERAL)},
    {"baseline_path_task", step_readable, QUEUE_FILES, TYPE(READABLE)},
    {"baseline_path_task", step_ephemeral, QUEUE_AFTER, TYPE(EPHEMERAL)},
    {"baseline_network_task", step_egress, QUEUE_NETWORK, TYPE(DNS) | TYPE(CONNECTIVITY)},
    {"baseline_network_task", step_listeners, QUEUE_AFTER, TYPE(LISTENERS)},
    {"baseline_network_task", step_tcp, QUEUE_NETWORK, TYPE(TCP)},
    {"baseline_network_task", step_udp, QUEUE_NETWORK, TYPE(UDP)},
    {"baseline_network_task", step_port_status, QUEUE_AFTER, TYPE(PORT_STATUS)},
    {"baseline_proxy_task", step_proxy, QUEUE_HERE, TYPE(PROXY)},
    {"baseline_socket_task", step_sockets, QUEUE_FILES, TYPE(SOCKETS)},
    {"baseline_socket_task", step_pipes, QUEUE_HERE,
     TYPE(PIPES) | TYPE(PIPE_REACH) | TYPE(PIPE_CREATION) | TYPE(PIPE_STATUS)},
    {"baseline_process_task", step_older_processes, QUEUE_FILES, TYPE(PROCESS)},
    {"baseline_process_task", step_newer_processes, QUEUE_HERE, TYPE(PROCESS) | TYPE(PARENT)},
    {"baseline_user_context_task", step_user, QUEUE_HERE, TYPE(USER)},
    {"baseline_hostname_task", step_hostname, QUEUE_HERE, TYPE(HOSTNAME)},
    {"baseline_environment_task", step_environment, QUEUE_HERE, TYPE(ENVIRONMENT)},
    {"baseline_env_secret_task", step_secret_variables, QUEUE_HERE, TYPE(SECRET_VARIABLE)},
    {"baseline_sandbox_task", step_sandbox, QUEUE_HERE, TYPE(SANDBOX)},
    {"baseline_mount_task", step_mounts, QUEUE_FILES, TYPE(MOUNTS)},
    {"ps_all_task", step_ps_all, QUEUE_HERE, TYPE(PROCESS)},
    {"ps_parent_task", step_ps_parent, QUEUE_HERE, 0},
    {"ps_single_task", step_ps_single, QUEUE_HERE, 0},
    {CONFIG_TASK, step_config, QUEUE_FILES, TYPE(VIOLATION) | TYPE(PATH_AUDIT)},
};

Strings scan_task_names(void) {
    Strings names = {0};
    EACH_ROW (step, steps)
        if (!str_eq(step->task, CONFIG_TASK)) // which only --config starts
            strings_add_once(&names, step->task);
    return names;
}

static bool all_are_known(Strings names, Strings known, const char *option, Error *error) {
    EACH (name, names)
        if (!strings_contain(known, *name))
            return FAIL(error, "args.bad_choice", "option", option, "value", *name, "cure",
                        MSG("suggest.one_of", "names", strings_join(known, ", ")));
    return true;
}

bool scan_choose_tasks(Strings sets, Strings names, Strings *chosen, Error *error) {
    Strings tasks = scan_task_names();
    if (!all_are_known(sets, STRINGS("baseline", "ps", "all", "none"), "tasksets", error) ||
        !all_are_known(names, tasks, "tasks", error))
        return false;
    EACH (task, tasks) {
        const char *own_set = str_copy_n(*task, strcspn(*task, "_"));
        if (strings_contain(names, *task) || strings_contain(sets, own_set) ||
            strings_contain(sets, "all"))
            LIST_ADD(*chosen, *task);
    }
    return true;
}

ScanSteps steps_of(Strings tasks) {
    ScanSteps chosen = {0};
    EACH_ROW (step, steps)
        if (strings_contain(tasks, step->task))
            LIST_ADD(chosen, step);
    return chosen;
}
