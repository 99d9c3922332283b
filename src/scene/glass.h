// What a camera sees straight through glass, as shadow rays and the stage need it. In each channel that is
// the product of glass_factor, the vertex colour and four filters, each of which reads one byte of a texture.
#ifndef GNOMON_SCENE_GLASS_H
#define GNOMON_SCENE_GLASS_H

#include "scene/closure.h"

// They are in the order in which their textures claim the one map that rays read.
typedef enum glass_filter {
    GLASS_BASE_COLOR,
    GLASS_TRANSMISSION,
    GLASS_METAL,
    GLASS_VOLUME,
    GLASS_FILTER_COUNT,
} glass_filter;

static inline scene_slot glass_filter_slot(glass_filter filter) {
    static const scene_slot slots[] = {SCENE_SLOT_BASE_COLOR, SCENE_SLOT_TRANSMISSION,
                                       SCENE_SLOT_METALLIC_ROUGHNESS, SCENE_SLOT_THICKNESS};
    return slots[filter];
}

// Returns which of a texel's bytes a filter reads for a channel of light.
static inline int glass_filter_byte(glass_filter filter, int channel) {
    static const int bytes[] = {[GLASS_TRANSMISSION] = 0, [GLASS_METAL] = 2, [GLASS_VOLUME] = 1};
    return filter == GLASS_BASE_COLOR ? channel : bytes[filter];
}

double glass_factor(const scene_material *m, int channel);

// `byte` is 255 where there is no texture, and `scale` comes from thickness_scale.
double glass_filter_passes(const scene_material *m, glass_filter filter, int channel, uint8_t byte,
                           double scale);

// Returns whether the material has a volume that absorbs any light.
bool glass_absorbs(const scene_material *m);

// Returns what an instance's transform multiplies thickness by. `areas` are those of a surface as seen along
// the mesh's three axes, so the result is exact for a sheet that faces along one, and for an even scale.
double thickness_scale(const scene *s, const scene_instance *instance, dvec3 areas);

// Returns whether the two calls below apply. Double-sided thin walls are all alike, closed or not.
bool glass_minds_closure(const scene_material *m);

// KHR_materials_volume says that `doubleSided` has no effect on the boundary of a volume. Exporters also give
// volumes to sheets, which must still show from behind.
bool glass_is_double_sided(const scene_material *m, closure shape);

// Returns whether a ray crosses two faces for each that a camera shades. Each then passes the square root.
bool glass_is_halved(const scene_material *m, closure shape);

#endif
