// Decides how a mesh with a material blocks light. Exporters often mark a material as MASK or BLEND when
// nothing in it has any alpha, so this looks at the texels and the vertex colours too.
#ifndef GNOMON_RENDER_OPACITY_H
#define GNOMON_RENDER_OPACITY_H

#include "scene/scene.h"

typedef enum opacity {
    OPACITY_OPAQUE,
    OPACITY_CUTOUT,
    OPACITY_TRANSLUCENT,
} opacity;

// Remembers an image's alphas. The functions below take an array of these, which has an element
// for each of the scene's images and starts zeroed.
typedef struct image_alpha {
    bool is_known;
    size_t clear_texels, solid_texels;
} image_alpha;

// Returns whether the material's alpha mode reads a base colour texture that has some alpha below 1.
bool has_alpha_texture(const scene *s, const scene_material *m, image_alpha *images);

bool morphs_vertex_alpha(const scene_mesh *mesh);

// Returns whether any vertex has an alpha below 1, or may get one from a morph target.
bool has_vertex_alpha(const scene_mesh *mesh);

opacity opacity_of(const scene *s, const scene_material *m, bool vertex_alpha, image_alpha *images);

// Returns whether a translucent mesh's alpha is an outline, as a leaf's is: it has parts that are clear or
// solid, and only the fringe between them needs layers. Such an alpha is read at each sample, as a cut-out's
// is. Any other is filtered with the rest of its texture.
bool is_fringed(const scene *s, const scene_material *m, const scene_mesh *mesh, image_alpha *images);

// Returns whether any material claims to be translucent. It reads no texels, so the claim may prove false.
bool may_have_glass(const scene *s);

#endif
