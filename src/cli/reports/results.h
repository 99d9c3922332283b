// A benchmark's results. They are JSON from the start, so that a saved run and a fresh one are the same
// thing.
#ifndef GNOMON_CLI_REPORTS_RESULTS_H
#define GNOMON_CLI_REPORTS_RESULTS_H

#include "base/failure.h"

#include <gnomon/render.h>
#include <jansson.h>
#include <stdio.h>

typedef struct spread {
    double min, p25, median, p75, max;
} spread;

typedef struct frame_sample {
    gnr_stats stats;
    double wall_ms; // From before the frame is recorded until it has finished.
} frame_sample;

// Sorts one or more values, and interpolates between ranks.
spread spread_of(double *values, size_t count);

// The result of one combination on one scene, from one or more frames. Null when memory runs out.
json_t *result_create(const char *scene_name, const gnr_renderer_desc *setup, const gnr_frame_desc *frame,
                      const frame_sample *samples, uint32_t count);

// The object that `bench --json` prints. A lone result's keys are repeated at its top level.
json_t *results_report(const gnr_device_info *device, json_t *results);

// Reads a report that was saved, and gives its array of results.
json_t *results_load(const char *path, failure *why);

// Gives a `baseline` to each result that has a saved one of the same scene, size and combination, and counts
// them. Between the CPU device and a Vulkan device, the tracer and the visibility may differ. The sky's rays
// may always differ, so that a run with no sky pass still serves.
bool results_compare(json_t *results, const json_t *saved, size_t *matched, failure *why);

void results_print(FILE *stream, const json_t *report);

#endif
