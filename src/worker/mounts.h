// Which of the mounts in view are the host's.
#pragma once

#include "worker/attempt.h"

// The mount that a path leads into, or NULL.
const OsMount *mount_serving(const OsMounts *mounts, const char *path);

// Outside: the host's side of OP_MOUNTS.
int host_mounts_summary(const char **summary);
// Outside: the file systems that relay files from elsewhere, as a guest kernel's or an overlay's
// do.
const char *opaque_mounts_summary(const OsMounts *mounts);
// Inside: whether the sandbox has added such a relay, which could show any of the host's files.
// `moved_home` may be NULL.
bool has_unknown_opaque_mount(const Plan *plan, const OsMounts *mounts, const char *moved_home);
