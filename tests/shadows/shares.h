// The share of each light that reaches each sample of a view, from libgnomon or from the renderer's CPU
// device. The tests that take these hold both to the same answers.
#ifndef GNOMON_TESTS_SHARES_H
#define GNOMON_TESTS_SHARES_H

#include "answers.h"

typedef struct shares {
    const char *tracer;
    size_t sample_count;
    uint32_t light_count, penumbra_rays;
    uint64_t shadow_rays, covered_pixels;
    float *values; // Free them. They are 0 for the sky.
} shares;

#define DEFAULT_RAYS (gn_default_shadows().penumbra_rays)

// These are a cmocka group's set-up and tear-down. They open the test device, with a host if it is Vulkan's.
int open_share_tracers(void **state);
#define close_share_tracers close_test_host

// Lists the test device's tracers, with the beam or Embree first, and returns how many there are.
uint32_t share_tracers(gnr_tracer tracers[3]);
void for_each_share_tracer(void (*test)(gnr_tracer));

// The view must have one sample per pixel.
shares shares_trace(gnr_tracer tracer, const scene *s, const sight *v, uint32_t penumbra_rays);
shares shares_of_answers(const answers *a);

// Does the same on any CPU device. It also gives each sample's depth, or 0 for the sky, unless `depths` is
// null.
shares shares_draw(render_device *device, const scene *s, const sight *v, uint32_t penumbra_rays,
                   float *depths);

double shares_at(const shares *all, size_t sample, uint32_t light);
size_t shares_count_lit(const shares *all); // Any light at all counts.

#endif
