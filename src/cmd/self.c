#include "cmd/gauge.h"

static Status measure_from_inside(const Args *args, Error *error) {
    Measurement measurement = {0};
    return measurement_from_args(args, &measurement, error) ? gauge(args, &measurement, NULL, error)
                                                            : STATUS_UNUSABLE;
}

const Command self_command = {.name = "self",
                              .options = {judging_options, report_options, probing_options},
                              .run = measure_from_inside};
