// Decides how each instance blocks light. Exporters often mark a material as MASK or BLEND when nothing in it
// has any alpha, so this looks at the texels and the vertex colours too.
#ifndef GNOMON_RENDER_OPACITY_H
#define GNOMON_RENDER_OPACITY_H

#include "scene/scene.h"

typedef enum opacity {
    OPACITY_OPAQUE,
    OPACITY_CUTOUT,
    OPACITY_TRANSLUCENT,
} opacity;

// A ray's alpha is `alpha`, times that of the vertices and of the map, where there are any.
typedef struct occluder {
    opacity opacity;
    // It is translucent, and its alpha is an outline, as a leaf's is: it has parts that are clear or solid,
    // and only the fringe between them needs layers. Such an alpha is read at each sample, as a cut-out's is.
    // Any other is filtered with the rest of its texture.
    bool is_fringed;
    bool has_solid; // The opaque layer may show it.
    bool has_vertex_alphas;
    // It is not opaque, and animations change its material. It then has a kind that suits every pose, and
    // only its factors change.
    bool is_animated;
    struct occluder_factors {
        float alpha, cutoff;
        float map_transmittance; // What the texels of a transmission map are scaled by.
        float uv_transform[2][3];
    } factors;
    // There is at most one map, so the base colour's alpha takes precedence over the transmission texture.
    const scene_texture *mapped;
    bool maps_transmission;
    // The instance that this one can share its triangles and alphas with. It is itself if it is the first of
    // its kind, or deforms.
    uint32_t twin;
    // The first of its kind that deforms if this one does, and else its twin. They differ only in their
    // vertices.
    uint32_t model;
} occluder;

// Returns an array with an element for each instance, for the caller to free, or null if memory runs out.
occluder *describe_occluders(const scene *s);

// Returns the factors of an occluder that is not opaque, in the current pose of its material.
struct occluder_factors occluder_factors_of(const occluder *o, const scene_material *m);

// Writes a byte for each texel of a material's transmission texture, with the share of light that it stops.
void write_transmission_map(const scene *s, const scene_material *m, uint8_t *alphas);

bool morphs_vertex_alpha(const scene_mesh *mesh);

// Returns whether any material claims to be translucent. It reads no texels, so the claim may prove false.
bool may_have_glass(const scene *s);

#endif
