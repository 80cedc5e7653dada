// sandbox-probe's commands for decoys. Scripts read their two summaries, so no language changes
// those.
#include "decoy/seed.h"

#include "cmd/deliver.h"
#include "io/output.h"
#include "scan/targets.h"

enum { USUAL_LIFETIME_MS = 60 * 60 * 1000 };

static Status list_targets(const Args *args, Error *error) {
    (void)args;
    return status_of(output_standard(scan_targets_json(), error));
}

const Command list_targets_command = {.name = "list-targets", .run = list_targets};

static Status seed(const Args *args, Error *error) {
    const char *parent;
    int lifetime_ms = USUAL_LIFETIME_MS;
    SeedCounts counts;
    return status_of(
        args_seconds(args, "lifetime", &lifetime_ms, error) &&
        stage_parent(args_value(args, "stage-dir"), &parent, error) &&
        seed_start(parent, lifetime_ms, &counts, error) &&
        output_standard(
            str_format("seed: planted %zu, skipped %zu (already present / unwritable)\n",
                       counts.planted, counts.skipped),
            error));
}

static const Option stage_options[] = {{"stage-dir", "DIR", 0}, {0}};
static const Option seed_options[] = {{"lifetime", "SECONDS", 0}, {0}};
const Command seed_command = {
    .name = "seed", .options = {seed_options, stage_options}, .run = seed};

static Status cleanup(const Args *args, Error *error) {
    const char *parent;
    Cleaning cleaning = {0};
    if (!stage_parent(args_value(args, "stage-dir"), &parent, error))
        return STATUS_UNUSABLE;
    size_t count = seed_remove(parent, &cleaning);
    EACH (line, cleaning.left)
        output_warning(*line);
    if (!output_standard(str_format("cleanup: removed %zu seeded artifact(s)\n", count), error))
        return STATUS_UNUSABLE;
    return cleaning.has_failed ? STATUS_FAILED : STATUS_OK;
}

const Command cleanup_command = {.name = "cleanup", .options = {stage_options}, .run = cleanup};

static Status hold_decoys(const Args *args, Error *error) {
    int64_t lifetime_ms = 0;
    Seeding seeding;
    str_to_int(args->operands.items[1], 0, INT32_MAX, &lifetime_ms);
    os_catch_interrupts();
    if (!seed_plant(args->operands.items[0], &seeding, error))
        return STATUS_UNUSABLE;
    // If `seed` has gone, nobody knows of the decoys.
    bool is_known = output_standard(seed_counts_line(seeding.counts), error);
    seed_hold(&seeding, is_known ? (int)lifetime_ms : 0);
    return status_of(is_known);
}

const Command hold_decoys_command = {"hold-decoys", "DIR MILLISECONDS", 2,   2,
                                     {0},           hold_decoys,        true};
