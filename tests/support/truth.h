// What a camera sees of a posed scene, and which lights reach it there, according to Embree.
//
// Two correct tracers round differently, so each ray is traced several times, a hair apart, and only an
// answer that they all give is sure.
#ifndef GNOMON_TESTS_TRUTH_H
#define GNOMON_TESTS_TRUTH_H

#include "support/sight.h"

#define MAX_MASKS 128

// Who shadows what, for a scene with no more instances or lights than this. Null means all of them.
typedef struct shadow_masks {
    uint8_t instances[MAX_MASKS], lights[MAX_MASKS];
} shadow_masks;

typedef enum verdict {
    VERDICT_UNSURE, // also at a smooth terminator, where the ray's origin is the tracer's own choice
    VERDICT_LIT,
    VERDICT_BLOCKED,
    VERDICT_UNREACHED, // turned away, out of range, outside the cone, or sky
} verdict;

typedef struct truth_sample {
    bool is_sure;
    uint32_t instance, triangle; // the instance is SCENE_NONE for the sky
    double depth;
} truth_sample;

typedef struct truth {
    truth_sample *samples; // as in a visibility buffer
    uint8_t *verdicts;     // for each sample, one a light; at the middle of its triangle's samples
    float *shares;         // of the light, beside each verdict that is LIT
} truth;

typedef struct truth_point {
    dvec3 position;
    dvec3 normal; // unit, or zero for none
} truth_point;

truth truth_trace(const scene *s, const shadow_masks *masks, const sight *v);

// Layers count as in gn_visibility_desc.
truth truth_of_layer(const scene *s, const shadow_masks *masks, const sight *v, uint32_t layer);

// With points in place of samples, all of them sure. Their positions are relative to `origin`.
truth truth_at_points(const scene *s, const shadow_masks *masks, dvec3 origin, const truth_point *points,
                      size_t count);

void truth_free(truth *t);

#endif
