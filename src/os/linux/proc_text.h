// The formats of /proc, as pure functions of text. A line that makes no sense is passed over.
#pragma once

#include "os/inventory.h"

void proc_parse_mounts(const char *text, size_t length, OsMounts *mounts); // self/mountinfo
// net/tcp, net/tcp6, net/udp or net/udp6.
void proc_parse_listeners(const char *text, size_t length, OsTransport transport,
                          OsListeners *listeners);
void proc_parse_local_listeners(const char *text, size_t length,
                                OsListeners *listeners); // net/unix
// PID/stat. `start` is in clock ticks since boot.
bool proc_parse_stat(const char *text, size_t length, OsProcess *process, int64_t *start);
Strings proc_parse_arguments(const char *text, size_t length); // PID/cmdline
// A number in PID/status, or -1.
int64_t proc_parse_status(const char *text, size_t length, const char *key);
// Whether PID/uid_map is that of a user namespace other than the first.
bool proc_parse_is_mapped(const char *text, size_t length);

// The one function here that reads. It takes a file from /proc whole.
int proc_read(const char *path, Buf *content);
