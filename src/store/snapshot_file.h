// A snapshot's file format, which is sandbox-drift's with more keys.
#pragma once

#include "io/input.h"
#include "model/snapshot.h"

enum { SNAPSHOT_SCHEMA = 1, MOST_CHECKS = 10000 };

json_t *snapshot_to_json(const Snapshot *snapshot);
bool schema_is_known(const json_t *json, const char *file, Error *error);
// `file` is for the error, which names the place in it.
bool snapshot_from_json(const json_t *json, const char *file, Snapshot *snapshot, Error *error);
// The same, but a file of another kind is named as such. `json` is what the input holds.
bool snapshot_of_input(const Input *input, const json_t *json, Snapshot *snapshot, Error *error);
bool snapshot_parse(const Input *input, Snapshot *snapshot, Error *error);
