#include "render/common/opacity.h"

#include "scene/material.h"

static bool image_has_alpha(const scene_image *image) {
    for (size_t i = 0; i < (size_t)image->width * image->height; i++)
        if (image->pixels[4 * i + 3] != 255)
            return true;
    return false;
}

bool has_alpha_texture(const scene *s, const scene_material *m, image_alpha *images) {
    uint32_t image = m->textures[SCENE_SLOT_BASE_COLOR].image;
    if (m->alpha == SCENE_ALPHA_OPAQUE || image == SCENE_NONE)
        return false;
    if (!images[image].is_known)
        images[image] = (image_alpha){true, image_has_alpha(&s->images[image])};
    return images[image].has_alpha;
}

bool morphs_vertex_alpha(const scene_mesh *mesh) {
    for (const scene_morph_target *t = mesh->targets; t < mesh->targets + mesh->target_count; t++)
        for (size_t i = 0; t->colors && i < mesh->vertex_count; i++)
            if (t->colors[4 * i + 3] != 0)
                return true;
    return false;
}

bool has_vertex_alpha(const scene_mesh *mesh) {
    for (size_t i = 0; mesh->colors && i < mesh->vertex_count; i++)
        if (mesh->colors[4 * i + 3] < 1)
            return true;
    return morphs_vertex_alpha(mesh);
}

opacity opacity_of(const scene *s, const scene_material *m, bool vertex_alpha, image_alpha *images) {
    bool varies = vertex_alpha || has_alpha_texture(s, m, images);
    if (material_transmittance(m) > 0 || (m->alpha == SCENE_ALPHA_BLEND && (varies || m->base_color[3] < 1)))
        return OPACITY_TRANSLUCENT;
    if (m->alpha == SCENE_ALPHA_MASK && (varies || m->base_color[3] < m->alpha_cutoff))
        return OPACITY_CUTOUT;
    return OPACITY_OPAQUE;
}

bool may_have_glass(const scene *s) {
    for (uint32_t i = 0; i < s->material_count; i++)
        if (s->materials[i].alpha == SCENE_ALPHA_BLEND || material_transmittance(&s->materials[i]) > 0)
            return true;
    return false;
}
