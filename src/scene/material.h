// Quantities that follow from a material's factors alone, without reading its textures.
#ifndef GNOMON_SCENE_MATERIAL_H
#define GNOMON_SCENE_MATERIAL_H

#include "scene/property.h"

// Returns the share of light that transmission lets through at normal incidence, where its texture is white.
// A metal lets none through.
static inline float material_transmittance(const scene_material *m) {
    float luminance = 0.2126f * m->base_color[0] + 0.7152f * m->base_color[1] + 0.0722f * m->base_color[2];
    bool is_evenly_metallic = m->textures[SCENE_SLOT_METALLIC_ROUGHNESS].image == SCENE_NONE;
    float reflected = m->specular * powf((m->ior - 1) / (m->ior + 1), 2);
    return m->unlit ? 0
                    : fminf(1, m->transmission * luminance * (1 - reflected) *
                                   (is_evenly_metallic ? 1 - m->metallic : 1));
}

static inline float strongest_channel(const float color[3]) {
    return fmaxf(color[0], fmaxf(color[1], color[2]));
}

// Returns whether the material is a sheet that scatters light to its far side.
static inline bool material_is_backlit(const scene_material *m) {
    return m->diffuse_transmission > 0 && !m->unlit;
}

// Returns whether it is one in any pose.
static inline bool material_may_be_backlit(const scene *s, const scene_material *m) {
    return material_is_backlit(m) ||
           (!m->unlit &&
            scene_find_property(s, m->properties, offsetof(scene_material, diffuse_transmission)));
}

// Returns the UV set that a mesh's tangents must follow, or SCENE_NONE if the material needs none.
static inline uint32_t material_tangent_set(const scene_material *m) {
    static const scene_slot slots[] = {SCENE_SLOT_NORMAL, SCENE_SLOT_CLEARCOAT_NORMAL, SCENE_SLOT_ANISOTROPY};
    for (size_t i = 0; i < sizeof slots / sizeof *slots; i++)
        if (m->textures[slots[i]].image != SCENE_NONE)
            return m->textures[slots[i]].uv_set;
    return m->anisotropy > 0 ? 0 : SCENE_NONE;
}

#endif
