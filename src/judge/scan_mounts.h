// Where the mounts of a scan report lead. A mount is an entry of its `details.mounts`.
#pragma once

#include "judge/scan_exposure.h"

Reach mount_reach(const json_t *mount);
// How far a mount of another scan is in reach through this one's mounts, under whatever path.
Reach scan_mount_reach(const ScanReport *report, const Exposure *mount);
// The folder that a sandbox's private memory is mounted over, as if it were a mount; or NULL.
const json_t *mount_masked_by(const json_t *mounts, const json_t *mask);
