#include "cmd/deliver.h"
#include "io/output.h"
#include "model/catalogue.h"
#include "model/selection.h"
#include "store/audit_file.h"
#include "store/policy_file.h"

static const Option init_options[] = {{"preset", PRESETS, 0}, {"from", "FILE", 0},
                                      {"target", "NAME", 0},  {"out", "FILE", 0},
                                      {"force", NULL, 0},     {0}};

// A policy that named a check which we don't have would be refused.
static Snapshot with_known_checks(const Snapshot *snapshot) {
    Selection known = {.only = catalogue_ids()};
    STRINGS_ADD(&known.only, "rule.*", "own.*", "tool.rule.*", "tool.own.*");
    EACH (check, snapshot->checks)
        if (!selection_takes(known, check->id, check->category))
            output_warning(MSG("init.unknown_check", "id", check->id));
    return snapshot_selected(snapshot, known);
}

static bool policy_text(const Args *args, const char **text, Error *error) {
    Snapshot snapshot;
    *text = preset_text(str_or(args_value(args, "preset"), RECOMMENDED_PRESET));
    if (!args_has(args, "from"))
        return !args_has(args, "target") ||
               FAIL(error, "args.needs_option", "option", "--target", "needed", "--from FILE");
    if (args_has(args, "preset"))
        return FAIL(error, "init.both");
    if (!snapshot_load_target(args_value(args, "from"), args_value(args, "target"), &snapshot,
                              error))
        return false;
    snapshot = with_known_checks(&snapshot);
    *text = policy_pinned_to(&snapshot);
    return true;
}

static Status write_policy(const Args *args, Error *error) {
    const char *path = str_or(args_value(args, "out"), "-"), *text;
    bool exists = false;
    if (!policy_text(args, &text, error) ||
        !(args_has(args, "force") ? output_file(path, text, error)
                                  : output_new_file(path, text, &exists, error)))
        return STATUS_UNUSABLE;
    if (exists)
        return status_of(FAIL(error, "init.exists", "file", path));
    if (!str_eq(path, "-"))
        output_remark(MSG(str_eq(args_value(args, "preset"), "self-basic") ? "init.written_for_self"
                                                                           : "init.written",
                          "file", path));
    return STATUS_OK;
}

const Command init_command = {.name = "init", .options = {init_options}, .run = write_policy};
