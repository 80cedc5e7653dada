#include "judge/scan_reach.h"

const char *reach_name(Reach reach) {
    static const char *const names[] = {
        "not_measured", "none",    "private_write", "memory_write", "writable", "read_only",
        "read_write",   "mounted", "readable",      "reachable",    "visible",  "held",
    };
    return names[reach];
}
