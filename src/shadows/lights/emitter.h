// Everything on the CPU that depends on a light's kind. emitter.glsl is the shaders' side.
#ifndef GNOMON_SHADOWS_LIGHTS_EMITTER_H
#define GNOMON_SHADOWS_LIGHTS_EMITTER_H

#include "shadows/lights/record.h"
#include "world/world.h"

typedef struct emitter {
    // Fills in what emitter.glsl reads. `origin` is that of trace space.
    light_record (*describe)(const gn_light_desc *light, dvec3 origin);
    // Returns the radius of a ball around all that the light reaches, which may be infinite, and gives its
    // centre.
    double (*bound)(const gn_light_desc *light, dvec3 *centre);
    bool may_be_cut; // Triangles may cross its disc, and so cut samples off from its centre.
} emitter;

const emitter *gn_emitter_of(const gn_light_desc *light);

// A box's shadow lies in the boxes `start` + t `sweep`, for t from `first` to `last`.
typedef struct shadow_volume {
    dbox start, sweep;
    double first, last;
} shadow_volume;

// Bounds the points from which a ray to a light crosses a box. Returns false if there are none within `slack`
// of the light's reach.
bool gn_cast_shadow(const light_record *light, dbox box, double slack, shadow_volume *shadow);

static inline bool is_soft_light(const gn_light_desc *light) {
    return light->radius > 0;
}

#endif
