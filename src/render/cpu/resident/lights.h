// Describes the scene's lights for one frame. A light's id is its index in the scene.
#ifndef GNOMON_CPU_RESIDENT_LIGHTS_H
#define GNOMON_CPU_RESIDENT_LIGHTS_H

#include "render/cpu/kernels/records.h"
#include "render/cpu/resident/holdings.h"
#include "scene/scene.h"

typedef struct cpu_lights {
    const scene *s;
    punctual_light *records;
    light_record *emitters;
    vec4 *spheres;
    uint32_t capacity;
} cpu_lights;

// Makes room for the lights that the scene has now. `all` starts zeroed. Returns false if memory runs out.
bool cpu_lights_reserve(holdings *h, const scene *s, cpu_lights *all);

// The world must be ready for rays. Without `shadows` no light casts one.
void cpu_lights_update(cpu_lights *all, const cpu_world *world, dvec3 eye, bool shadows, uint32_t threads);

#endif
