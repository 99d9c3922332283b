// Checks the library's answers against Embree's.
#ifndef GNOMON_TESTS_VERIFY_H
#define GNOMON_TESTS_VERIFY_H

#include "answers.h"

#define UNFILTERED_RAYS 256

// This counts how much was judged, so that a test can show that it is not vacuous.
typedef struct tally {
    size_t samples, sure_samples;
    size_t lit, blocked, unsure; // answers for a light at a sure sample
    size_t partial;              // of those that are lit
    double squares;              // of the errors of those
    size_t borrowed;             // partial answers that came from another triangle of their surface
} tally;

// Adds to the tally, and fails the test at any wrong answer. The world must hold all of the scene.
void verify_answers(const answers *a, const mirror *m, const truth *t, tally *sum);

// Draws camera 0 with every tracer of the test host, and verifies each.
void verify_scene(const scene *s, const shadow_masks *masks, const sight *v, tally *sum);
void verify_layer(const scene *s, const shadow_masks *masks, const sight *v, uint32_t layer, tally *sum);
void verify_added_by(mesh_adder *add, const scene *s, const shadow_masks *masks, const sight *v, tally *sum);

// Does the same for the shares of the CPU device, which must be the test device. The renderer has no masks.
void verify_cpu_device(const scene *s, const sight *v, tally *sum);

// Asserts that this share of the samples and of the rays was judged, that a twentieth of the rays went each
// way, and that partial answers are within 0.03 RMS. At most a fiftieth as many may be borrowed.
void assert_mostly_judged(const tally *sum, double share);

#endif
