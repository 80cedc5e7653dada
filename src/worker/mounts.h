// Which of the mounts in view are the host's.
#pragma once

#include "os/inventory.h"
#include "worker/plan.h"

// The mount that a path leads into, or NULL.
const OsMount *mount_serving(const OsMounts *mounts, const char *path);
// A name that is the same wherever its file system is mounted.
const char *mount_file_system(const OsMount *mount);

// Outside: the host's side of OP_MOUNTS.
int host_mounts_summary(const char **summary);

// An opaque mount doesn't say where its files are from, so it could show any of the host's.
bool mount_passes_writes(const OsMount *mount);            // it is one, and could change them too
const char *opaque_mounts_summary(const OsMounts *mounts); // outside: the host's own
// Inside: those that the sandbox has added.
OsMounts added_opaque_mounts(const Plan *plan, const OsMounts *mounts);
bool mount_is_overlay(const OsMount *mount); // the kernel's or another: it may join several folders
bool mount_is_furniture(const OsMount *mount); // of every container: its root and system folders
// Exactly on the work folder or the fake HOME, which are known by what they hold. `moved_home` may
// be NULL.
bool mount_is_on_own_folder(const Plan *plan, const OsMount *mount, const char *moved_home);
