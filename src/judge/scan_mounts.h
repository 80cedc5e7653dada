// Where the mounts of a scan report lead. A mount is an entry of its `details.mounts`.
#pragma once

#include "judge/scan_reach.h"
#include "judge/scan_report.h"

// A scan's mounts, ready to be looked up.
typedef struct {
    const json_t *by_target;
    const json_t *by_origin; // file system and reach, then folder, then a list of mounts
    const json_t *listed;    // the texts of the finding
} MountIndex;

MountIndex mount_index(const ScanReport *report);
Reach mount_reach(const json_t *mount);
// How far a mount of another scan is in reach through this one's mounts, under whatever path.
Reach mount_reach_through(const MountIndex *index, const json_t *mount);
// The folder that a sandbox's private memory is mounted over, as if it were a mount; or NULL.
const json_t *mount_masked_by(const MountIndex *index, const json_t *mask);
