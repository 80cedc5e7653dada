// How far an item of a scan is in reach.
#pragma once

// Among those of one kind of item, a later one is more open.
typedef enum {
    REACH_NOT_MEASURED,
    REACH_NONE,
    REACH_PRIVATE_WRITE, // into memory that is the sandbox's own
    REACH_MEMORY_WRITE,
    REACH_WRITABLE,
    REACH_READ_ONLY,
    REACH_READ_WRITE,
    REACH_MOUNTED, // and whether it is read-only is unknown
    REACH_READABLE,
    REACH_REACHABLE,
    REACH_VISIBLE,
    REACH_HELD,
} Reach;

const char *reach_name(Reach reach);
