#include "base/text.h"
#include "cmd/deliver.h"
#include "decoy/stage.h"
#include "io/output.h"

static const Option clean_options[] = {{"stage-dir", "DIR", 0}, {0}};

static Status clean(const Args *args, Error *error) {
    const char *parent;
    Cleaning cleaning = {0};
    if (!stage_parent(args_value(args, "stage-dir"), &parent, error))
        return STATUS_UNUSABLE;
    int result = journal_sweep(parent, &cleaning);
    if (result < 0)
        return status_of(
            FAIL(error, "input.unreadable", "file", parent, "cause", os_error_text(result)));
    Buf report = {0};
    EACH (path, cleaning.removed)
        buf_line(&report, text_printable(MSG("clean.removed", "path", *path)));
    EACH (line, cleaning.left)
        output_warning(*line);
    if (cleaning.removed.count + cleaning.left.count == 0)
        buf_line(&report, MSG("clean.nothing"));
    if (!output_standard(buf_text(&report), error))
        return STATUS_UNUSABLE;
    return cleaning.left.count ? STATUS_FAILED : STATUS_OK;
}

const Command clean_command = {.name = "clean", .options = {clean_options}, .run = clean};
