// What users keep: snapshots, policies and baselines.
#pragma once

#include "store/baseline_file.h"
#include "store/policy_file.h"
#include "store/snapshot_file.h"
