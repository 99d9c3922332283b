// One way to draw a scene, named by words that are joined by '+'.
#ifndef GNOMON_BENCH_VARIANT_H
#define GNOMON_BENCH_VARIANT_H

#include "base/failure.h"

#include <gnomon/render.h>

typedef struct variant {
    char name[128]; // `driver` is replaced by the tracer that it means.
    gnr_renderer_desc setup;
    gnr_shadows shadows;
    bool is_soft, is_sun_only, has_edges;
    double sun_degrees, lamp_radius; // Each is NAN unless a word sets it.
    uint32_t sky_rays;
} variant;

bool variant_parse(const char *name, const gnr_renderer_desc *setup, const gnr_device_info *device,
                   variant *v, failure *why);

// Applies more words to a variant, which keeps its name.
bool variant_amend(variant *v, const char *words, failure *why);

// Makes the scene's lights the variant's version of `originals`.
bool variant_set_lights(const variant *v, const gnr_light_desc *originals, uint32_t count, gnr_scene *scene,
                        failure *why);

#endif
