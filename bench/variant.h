// One way to draw a scene, named by words that are joined by '+'.
#ifndef GNOMON_BENCH_VARIANT_H
#define GNOMON_BENCH_VARIANT_H

#include "render/renderer.h"

typedef struct variant {
    char name[128]; // with `driver` replaced by the tracer that it means
    render_setup setup;
    render_shadows shadows;
    bool is_soft, is_sun_only;
} variant;

bool variant_parse(const char *name, const render_setup *setup, const render_device_info *device, variant *v,
                   failure *why);

// Makes the scene's lights the variant's version of `originals`.
void variant_set_lights(const variant *v, const scene_light *originals, scene *s);

#endif
