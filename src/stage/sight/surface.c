#include "stage/sight/surface.h"

#include "scene/material.h"

#define FAINTEST_GLOW 0.01
#define LEAST_GLOW 0.25 // of the base colour

static double interpolate(const scene_mesh *mesh, const float *values, size_t stride, surface_spot spot) {
    const uint32_t *corners = mesh->indices + 3 * (size_t)spot.triangle;
    return (1 - spot.u - spot.v) * values[corners[0] * stride] + spot.u * values[corners[1] * stride] +
           spot.v * values[corners[2] * stride];
}

void surface_uv(const scene_mesh *mesh, const scene_texture *texture, surface_spot spot, double uv[2]) {
    const float *uvs = mesh->uvs[texture->uv_set];
    double u = uvs ? interpolate(mesh, uvs, 2, spot) : 0, v = uvs ? interpolate(mesh, uvs + 1, 2, spot) : 0;
    for (int axis = 0; axis < 2; axis++) {
        const float *row = texture->uv_transform[axis];
        uv[axis] = row[0] * u + row[1] * v + row[2];
    }
}

uint32_t surface_wrap(double index, uint32_t count, scene_wrap wrap) {
    double period = wrap == SCENE_WRAP_MIRROR ? 2.0 * count : count;
    if (wrap != SCENE_WRAP_CLAMP)
        index -= period * floor(index / period);
    if (wrap == SCENE_WRAP_MIRROR)
        index = fmin(index, period - 1 - index);
    return (uint32_t)fmin(fmax(index, 0), count - 1);
}

// An empty slot reads as white.
static const uint8_t *texel_at(const scene *s, const scene_instance *instance, scene_slot slot,
                               surface_spot spot) {
    static const uint8_t white[4] = {255, 255, 255, 255};
    const scene_texture *texture = &s->materials[instance->material].textures[slot];
    if (texture->image == SCENE_NONE)
        return white;
    const scene_image *image = &s->images[texture->image];
    double uv[2];
    surface_uv(&s->meshes[instance->mesh], texture, spot, uv);
    size_t x = surface_wrap(floor(uv[0] * image->width), image->width, texture->wrap_u);
    size_t y = surface_wrap(floor(uv[1] * image->height), image->height, texture->wrap_v);
    return image->pixels + 4 * (y * image->width + x);
}

double surface_vertex_alpha(const scene_mesh *mesh, surface_spot spot) {
    return mesh->colors ? interpolate(mesh, mesh->colors + 3, 4, spot) : 1;
}

double surface_cover_of(const scene_material *material, double alpha) {
    alpha *= material->base_color[3];
    if (material->alpha == SCENE_ALPHA_BLEND)
        return fmin(fmax(alpha, 0), 1);
    return material->alpha == SCENE_ALPHA_OPAQUE || alpha >= material->alpha_cutoff;
}

double surface_cover(const scene *s, const scene_instance *instance, surface_spot spot) {
    const scene_material *material = &s->materials[instance->material];
    if (material->alpha == SCENE_ALPHA_OPAQUE)
        return 1;
    return surface_cover_of(material, texel_at(s, instance, SCENE_SLOT_BASE_COLOR, spot)[3] / 255.0 *
                                          surface_vertex_alpha(&s->meshes[instance->mesh], spot));
}

double surface_opacity(const scene *s, const scene_instance *instance, surface_spot spot) {
    double through = material_transmittance(&s->materials[instance->material]);
    if (through > 0)
        through *= texel_at(s, instance, SCENE_SLOT_TRANSMISSION, spot)[0] / 255.0;
    return surface_cover(s, instance, spot) * (1 - through);
}

// A square is near enough to sRGB's curve for a guess.
static float brightness(const float factor[3], const uint8_t *texel) {
    float color[3];
    for (int i = 0; i < 3; i++)
        color[i] = factor[i] * (float)(texel[i] * texel[i]) / (255 * 255);
    return strongest_channel(color);
}

bool surface_may_glow(const scene_material *material) {
    return material->unlit || strongest_channel(material->emissive) > 0;
}

bool surface_is_self_lit(const scene *s, const scene_instance *instance, surface_spot spot) {
    const scene_material *material = &s->materials[instance->material];
    if (material->unlit || !surface_may_glow(material))
        return material->unlit;
    return brightness(material->emissive, texel_at(s, instance, SCENE_SLOT_EMISSIVE, spot)) >=
           LEAST_GLOW * brightness(material->base_color, texel_at(s, instance, SCENE_SLOT_BASE_COLOR, spot));
}

bool surface_glows(const scene *s, const scene_instance *instance, surface_spot spot) {
    const scene_material *m = &s->materials[instance->material];
    return surface_is_self_lit(s, instance, spot) &&
           brightness(m->unlit ? m->base_color : m->emissive,
                      texel_at(s, instance, m->unlit ? SCENE_SLOT_BASE_COLOR : SCENE_SLOT_EMISSIVE, spot)) >
               FAINTEST_GLOW;
}
