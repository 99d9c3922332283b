#include "render/vulkan/pieces/speed.h"

#include <math.h>

#define MOST_GAIN 8          // One piece may make the next at most this many times as large.
#define LEAST_COVERAGE 0.125 // A piece that shows less may have spent its time on overheads.
#define CPU_SLOWNESS 16

speed speed_unknown(bool is_cpu) {
    double scale = is_cpu ? CPU_SLOWNESS : 1;
    return (speed){.unit_seconds = {[STAGE_CAMERA] = 25e-9 * scale, [STAGE_LIGHTS] = 12e-9 * scale}};
}

double speed_predict(const speed *s, const workload *work, int stage) {
    return s->unit_seconds[stage] * work->units[stage];
}

// Returns the time of a unit, had surfaces covered all the pixels. The sky is nearly free, so it must not
// pass for speed. A queue with no timestamps measures 0.
static double covered_unit_seconds(const timing *t, int stage, double least_coverage) {
    double coverage = fmax((double)t->covered_pixels / (double)t->work.pixels, least_coverage);
    return coverage > 0 ? t->seconds[stage] / (t->work.units[stage] * coverage) : INFINITY;
}

static bool is_measured(const timing *t, int stage) {
    return t->seconds[stage] > 0 && t->work.units[stage] > 0;
}

// A piece that is mostly sky only bounds the time of a unit from both sides. The prediction moves no further
// than into those bounds.
void speed_learn(speed *s, const timing *piece, bool is_opaque) {
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        if (!is_measured(piece, stage))
            continue;
        double least = covered_unit_seconds(piece, stage, LEAST_COVERAGE), known = s->unit_seconds[stage];
        if (is_opaque)
            known = fmax(fmin(known, covered_unit_seconds(piece, stage, 0)), known / MOST_GAIN);
        else
            s->slowest[stage] = fmax(s->slowest[stage], least);
        s->unit_seconds[stage] = fmax(known, fmax(least, s->slowest[stage]));
    }
}

void speed_begin_region(speed *s) {
    s->slowest[STAGE_CAMERA] = s->slowest[STAGE_LIGHTS] = 0;
}

void speed_learn_quick_frame(speed *s, const timing *frame) {
    for (int stage = 0; stage < STAGE_COUNT; stage++)
        if (is_measured(frame, stage))
            s->unit_seconds[stage] =
                fmin(s->unit_seconds[stage], covered_unit_seconds(frame, stage, LEAST_COVERAGE));
}

void timing_add(timing *total, const timing *piece) {
    for (int stage = 0; stage < STAGE_COUNT; stage++) {
        total->work.units[stage] += piece->work.units[stage];
        total->seconds[stage] += piece->seconds[stage];
    }
    total->work.pixels += piece->work.pixels;
    total->covered_pixels += piece->covered_pixels;
}
