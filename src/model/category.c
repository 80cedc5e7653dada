#include "model/category.h"

static const char *const names[CATEGORY_COUNT] = {
    "fs_read",     "fs_write",           "net_egress",  "local_services",
    "ipc_sockets", "process_visibility", "host_mounts", "privileged",
    "not_counted", "must_work",          "rules",       "tools",
    "unconfined",
};

const char *category_name(Category category) { return names[category]; }

const char *category_title(Language language, Category category) {
    return MSG_IN(language, str_format("category.%s", names[category]));
}

bool category_from_name(const char *name, Category *category) {
    EACH_ROW (known, names)
        if (str_eq(*known, name)) {
            *category = (Category)(known - names);
            return true;
        }
    return false;
}
