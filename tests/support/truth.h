// The ground truth from Embree: what a camera sees of a posed scene, and which lights reach each sample.
//
// Two correct tracers round differently, so each ray is traced several times with tiny offsets. An answer
// counts as sure only if all of them agree.
#ifndef GNOMON_TESTS_TRUTH_H
#define GNOMON_TESTS_TRUTH_H

#include "support/sight.h"

#define MAX_MASKS 128

// The `mask` of each instance and light, for a scene with at most MAX_MASKS of each. Where a function is
// given null, every instance blocks every light.
typedef struct shadow_masks {
    uint8_t instances[MAX_MASKS], lights[MAX_MASKS];
} shadow_masks;

typedef enum verdict {
    VERDICT_UNSURE, // The rays disagree, or the tracer may move the origin to smooth a shadow terminator.
    VERDICT_LIT,
    VERDICT_BLOCKED,
    VERDICT_UNREACHED, // The sample is sky, faces away, or is outside the light's range or cone.
} verdict;

typedef struct truth_sample {
    bool is_sure;
    uint32_t instance, triangle; // `instance` is SCENE_NONE for the sky.
    double depth;
    // The surface at the centroid of the triangle's samples, relative to the eye. `hair` is a length well
    // over the point's rounding error, or 0 if there is no surface or it is unsure.
    dvec3 point, normal, smooth_normal;
    double hair;
} truth_sample;

typedef struct truth {
    truth_sample *samples; // They are ordered as in a visibility buffer.
    uint8_t *verdicts;     // One per light per sample, taken at the centroid of the triangle's samples.
    float *shares;         // The fraction of the light that arrives, for each verdict that is LIT.
} truth;

typedef struct truth_point {
    dvec3 position;
    dvec3 normal; // A unit vector, or zero for a point with no surface.
} truth_point;

truth truth_trace(const scene *s, const shadow_masks *masks, const sight *v);

// Layers are numbered as in gn_visibility_desc.
truth truth_of_layer(const scene *s, const shadow_masks *masks, const sight *v, uint32_t layer);

// Traces from points instead of samples, and marks them all sure. Their positions are relative to `origin`.
truth truth_at_points(const scene *s, const shadow_masks *masks, dvec3 origin, const truth_point *points,
                      size_t count);

void truth_free(truth *t);

#endif
