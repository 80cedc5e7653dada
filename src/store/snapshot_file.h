// A snapshot's file format, which is sandbox-drift's with more keys.
#pragma once

#include "model/snapshot.h"

enum { SNAPSHOT_SCHEMA = 1, MOST_CHECKS = 10000 };

json_t *snapshot_to_json(const Snapshot *snapshot);
// `file` is for the error, which names the place in it. A probe whose category the file doesn't
// give has CATEGORY_NOT_COUNTED until catalogue_annotate has seen it.
bool snapshot_from_json(const json_t *json, const char *file, Snapshot *snapshot, Error *error);
