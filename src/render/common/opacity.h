// Decides how each instance blocks light. Exporters often mark a material as MASK or BLEND when nothing in it
// has any alpha, so this looks at the texels and the vertex colours too.
#ifndef GNOMON_RENDER_OPACITY_H
#define GNOMON_RENDER_OPACITY_H

#include "render/common/glass_shadow.h"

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
    bool is_double_sided;
    bool has_vertex_alphas;
    // It is not opaque, and animations change its material or the scale of its volume. It then has a kind
    // that suits every pose, and only its factors change.
    bool is_animated;
    struct occluder_factors {
        float alpha, cutoff;
        float transmittance[3]; // It is 0 unless the glass is tinted.
        glass_map_inputs map_inputs;
        float uv_transform[2][3];
    } factors;
    // The one map has this texture's UVs and sampler. It is the glass's if that has filters, and otherwise
    // the texture's own alpha.
    const scene_texture *mapped;
    glass_shadow glass;
    // The instance that this one can share its triangles and alphas with. It is itself if it is the first of
    // its kind, or deforms.
    uint32_t twin;
    // The first of its kind that deforms if this one does, and else its twin. They differ only in their
    // vertices.
    uint32_t model;
} occluder;

// Remembers what has been learnt of a scene's images and glass.
typedef struct occluder_survey occluder_survey;

// Returns null if memory runs out.
occluder_survey *occluder_survey_create(const scene *s);
void occluder_survey_destroy(occluder_survey *known);

// Fills an element for each instance. Returns false if memory runs out.
bool describe_occluders(occluder_survey *known, occluder *occluders);

// Describes one instance, without its twin and its model.
occluder describe_occluder(occluder_survey *known, const scene_instance *instance);

// Returns whether the instance blocks light as its bare triangles do, whatever its material.
bool occluder_is_plain(const scene *s, const scene_instance *instance, const occluder *o);

// Returns the factors of an occluder that is not opaque, in the current pose.
struct occluder_factors occluder_factors_of(const scene *s, const scene_instance *instance,
                                            const occluder *o);

bool morphs_vertex_alpha(const scene_mesh *mesh);

// Returns whether any material claims to be translucent. It reads no texels, so the claim may prove false.
bool may_have_glass(const scene *s);

#endif
