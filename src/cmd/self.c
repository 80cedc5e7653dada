#include "cmd/gauge.h"

static Status measure_from_inside(const Args *args, Error *error) {
    Request request = {0};
    return request_from_args(args, &request, error) ? gauge(args, &request, NULL, error)
                                                    : STATUS_UNUSABLE;
}

const Command self_command = {.name = "self",
                              .options = {judging_options, report_options, probing_options},
                              .run = measure_from_inside};
