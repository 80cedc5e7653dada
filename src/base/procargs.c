#include "base/procargs.h"

static bool take_string(const char **at, const char *end, Buf *taken) {
    const char *nul = memchr(*at, '\0', (size_t)(end - *at));
    if (!nul)
        return false;
    buf_add_n(taken, *at, (size_t)(nul + 1 - *at));
    *at = nul + 1;
    return true;
}

bool procargs_split(const char *block, size_t size, Buf *arguments, Buf *variables) {
    int32_t count;
    if (size < sizeof count)
        return false;
    memcpy(&count, block, sizeof count);
    const char *at = block + sizeof count, *end = block + size;
    if (!take_string(&at, end, &(Buf){0}))
        return false;
    while (at < end && !*at)
        at++;
    for (; count > 0; count--)
        if (!take_string(&at, end, arguments))
            return false;
    while (at < end && *at && take_string(&at, end, variables))
        continue;
    return true;
}
