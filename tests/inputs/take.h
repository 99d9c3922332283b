// One frame of the rasterising host: what it drew, and what the library answered.
#ifndef GNOMON_TESTS_INPUTS_TAKE_H
#define GNOMON_TESTS_INPUTS_TAKE_H

#include "pipelines.h"
#include "records.h"
#include "shadows/answers.h"
#include "shadows/openness.h"

typedef struct take {
    const scene *scene; // that was drawn
    sight sight;
    habits habits;
    answers answers;
    openness sky;
    const drawn_sample *samples;
    gpu_range *dump;
} take;

// Opens a mirror of the whole scene, which owns the view.
gn_view *open_view(host *h, mirror *m, const scene *s, gn_tracer tracer, const sight *v);

// Draws one scene and traces another with the same instances and lights; usually they are one.
take take_apart(const scene *drawn, const scene *traced, gn_tracer tracer, const sight *v, const habits *h);
take take_of(const scene *s, gn_tracer tracer, const sight *v, const habits *h);
void take_free(take *t);

bool take_is_drawn(const take *t, size_t sample);

// Returns the library's number for a sample's surface, or GN_NO_SURFACE.
#define GN_NO_SURFACE 0xffffu
uint32_t take_surface(const take *t, size_t sample);

// These give the cosine between a drawn sample's smooth normal and the way to a light, and the lux that it
// would get.
double take_cosine(const take *t, size_t sample, uint32_t light);
double take_illuminance(const take *t, size_t sample, uint32_t light);

#endif
