#include "base/version.h"

#include "cmd/deliver.h"
#include "io/output.h"

// Scripts written for sandbox-probe read these three lines, so they are never translated.
static Status print_version(const Args *args, Error *error) {
    (void)args;
    return status_of(
        output_standard(str_format("version %s\ngit commit %s\nbuild date %s\n", program_version,
                                   program_commit, program_build_date),
                        error));
}

const Command version_command = {.name = "version", .run = print_version};
