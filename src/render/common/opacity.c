#include "render/common/opacity.h"

#include "scene/material.h"

// A texture with a smaller share of clear and solid texels would save too few layers to give up its filter.
#define LEAST_OUTLINED_SHARE (1.0 / 16)

static size_t texel_count(const scene_image *image) {
    return (size_t)image->width * image->height;
}

static image_alpha survey_alpha(const scene_image *image) {
    image_alpha found = {.is_known = true};
    for (size_t i = 0; i < texel_count(image); i++) {
        found.clear_texels += image->pixels[4 * i + 3] == 0;
        found.solid_texels += image->pixels[4 * i + 3] == 255;
    }
    return found;
}

bool has_alpha_texture(const scene *s, const scene_material *m, image_alpha *images) {
    uint32_t image = m->textures[SCENE_SLOT_BASE_COLOR].image;
    if (m->alpha == SCENE_ALPHA_OPAQUE || image == SCENE_NONE)
        return false;
    if (!images[image].is_known)
        images[image] = survey_alpha(&s->images[image]);
    return images[image].solid_texels < texel_count(&s->images[image]);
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

bool is_fringed(const scene *s, const scene_material *m, const scene_mesh *mesh, image_alpha *images) {
    if (m->alpha == SCENE_ALPHA_OPAQUE || (m->alpha == SCENE_ALPHA_MASK && m->alpha_cutoff <= 0))
        return false;
    // The rays' alpha includes transmission. It must be 0 only where coverage is, and solid only without any.
    float transmittance = material_transmittance(m);
    if (transmittance == 1 || (transmittance > 0 && transmittance < 1.0f / 512))
        return false;
    if (transmittance > 0 && m->textures[SCENE_SLOT_TRANSMISSION].image != SCENE_NONE &&
        !has_alpha_texture(s, m, images))
        return false;
    if (m->base_color[3] == 0)
        return true;
    bool may_be_solid = m->base_color[3] >= 1 && transmittance == 0;
    if (has_alpha_texture(s, m, images)) {
        uint32_t image = m->textures[SCENE_SLOT_BASE_COLOR].image;
        size_t outlined = images[image].clear_texels + (may_be_solid ? images[image].solid_texels : 0);
        return (double)outlined >= LEAST_OUTLINED_SHARE * (double)texel_count(&s->images[image]);
    }
    for (size_t i = 0; mesh->colors && i < mesh->vertex_count; i++)
        if (mesh->colors[4 * i + 3] <= 0 || (may_be_solid && mesh->colors[4 * i + 3] >= 1))
            return true;
    return false;
}

bool may_have_glass(const scene *s) {
    for (uint32_t i = 0; i < s->material_count; i++)
        if (s->materials[i].alpha == SCENE_ALPHA_BLEND || material_transmittance(&s->materials[i]) > 0)
            return true;
    return false;
}
