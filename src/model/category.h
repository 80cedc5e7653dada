// The kinds of exposure. The first eight are the matrix's columns.
#pragma once

#include "base/msg.h"

typedef enum {
    CATEGORY_FS_READ,
    CATEGORY_FS_WRITE,
    CATEGORY_NET_EGRESS,
    CATEGORY_LOCAL_SERVICES,
    CATEGORY_IPC_SOCKETS,
    CATEGORY_PROCESS_VISIBILITY,
    CATEGORY_HOST_MOUNTS,
    CATEGORY_PRIVILEGED,
    CATEGORY_NOT_COUNTED,
    CATEGORY_MUST_WORK,
    CATEGORY_RULES,
    CATEGORY_TOOLS,      // tool.*
    CATEGORY_UNCONFINED, // unconfined.*
    CATEGORY_COUNT,
} Category;

enum { COUNTED_CATEGORIES = CATEGORY_NOT_COUNTED };

const char *category_name(Category category);                     // its id, such as fs_read
const char *category_title(Language language, Category category); // for people
bool category_from_name(const char *name, Category *category);
