// Where the mounts of a scan report lead. A mount has the keys of an entry of `details.mounts`.
#pragma once

#include "judge/scan_reach.h"
#include "judge/scan_report.h"

// A scan's mounts, ready to be looked up.
typedef struct {
    const json_t *by_target;
    const json_t *by_origin; // file system and reach, then folder, then a list of mounts
} MountIndex;

// "SOURCE -> TARGET (TYPE)" or "SOURCE -> TARGET (TYPE, root=FOLDER)", as far as it goes.
json_t *mount_parse(const char *text);
// A report's mounts, with only such facts as the other report has too.
const json_t *mounts_to_compare(const ScanReport *report, const ScanReport *other);
MountIndex mount_index(const json_t *mounts);
Reach mount_reach(const json_t *mount);
// How far a mount of another scan is in reach through this one's mounts, under whatever path.
Reach mount_reach_through(const MountIndex *index, const json_t *mount);
// The folder that a sandbox's private memory is mounted over, as if it were a mount; or NULL.
const json_t *mount_masked_by(const MountIndex *index, const json_t *mask);
