#include "model/evidence.h"

static const char *const names[CALL_COUNT] = {
    "",       "open",   "read",    "write",      "create",   "mkdir",   "stat",  "fstat",
    "fcntl",  "getenv", "mounts",  "socket",     "connect",  "wait",    "send",  "recv",
    "listen", "poll",   "query",   "resolve",    "login",    "proxy",   "kill",  "geteuid",
    "capget", "prctl",  "unshare", "socketpair", "sem_open", "openpty", "shmat", "exec"};

const char *call_name(Call call) { return names[call]; }

Call call_from_name(const char *name) {
    EACH_ROW (known, names)
        if (str_eq(*known, name))
            return (Call)(known - names);
    return CALL_NONE;
}
