// Quantities that follow from a material's factors alone, without reading its textures.
#ifndef GNOMON_SCENE_MATERIAL_H
#define GNOMON_SCENE_MATERIAL_H

#include "base/srgb.h"
#include "scene/property.h"

// Returns the share of light that transmission lets through white glass at normal incidence.
static inline float material_clarity(const scene_material *m) {
    return m->unlit ? 0 : m->transmission * (1 - m->specular * powf((m->ior - 1) / (m->ior + 1), 2));
}

// Returns the luminance that it lets through where its textures and its volume take none. A metal lets none
// through.
static inline float material_transmittance(const scene_material *m) {
    bool is_evenly_metallic = m->textures[SCENE_SLOT_METALLIC_ROUGHNESS].image == SCENE_NONE;
    return fminf(1, material_clarity(m) * (float)luminance_of(dvec3_from_floats(m->base_color)) *
                        (is_evenly_metallic ? 1 - m->metallic : 1));
}

// Returns how many times the volume halves a channel over its whole thickness, at a scale of 1. This is the
// Beer-Lambert law. A colour of 0 counts as next to none, so that a thickness of 0 still takes nothing.
static inline double material_optical_depth(const scene_material *m, int channel) {
    double halvings = -log2(fmax(m->attenuation_color[channel], 1e-30));
    return fmin(halvings * m->thickness / fmax(m->attenuation_distance, 1e-30), 1e30);
}

// `alpha` is the product of the texture's and the vertices'.
static inline bool material_passes_cutoff(const scene_material *m, double alpha) {
    return alpha * m->base_color[3] >= m->alpha_cutoff;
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
