#include "stage/sight/material_sample.h"

#include "base/srgb.h"
#include "scene/material.h"

#define FAINTEST_GLOW 0.01
#define LEAST_GLOW 0.25 // of the base colour

static double interpolate(const scene_mesh *mesh, const float *values, size_t stride, triangle_point point) {
    const uint32_t *corners = mesh->indices + 3 * (size_t)point.triangle;
    return (1 - point.u - point.v) * values[corners[0] * stride] + point.u * values[corners[1] * stride] +
           point.v * values[corners[2] * stride];
}

void sample_uv(const scene_mesh *mesh, const scene_texture *texture, triangle_point point, double uv[2]) {
    const float *uvs = mesh->uvs[texture->uv_set];
    double u = uvs ? interpolate(mesh, uvs, 2, point) : 0, v = uvs ? interpolate(mesh, uvs + 1, 2, point) : 0;
    for (int axis = 0; axis < 2; axis++) {
        const float *row = texture->uv_transform[axis];
        uv[axis] = row[0] * u + row[1] * v + row[2];
    }
}

uint32_t wrap_texel(double index, uint32_t count, scene_wrap wrap) {
    if (index >= 0 && index < count)
        return (uint32_t)index;
    double period = wrap == SCENE_WRAP_MIRROR ? 2.0 * count : count;
    if (wrap != SCENE_WRAP_CLAMP)
        index -= period * floor(index / period);
    if (wrap == SCENE_WRAP_MIRROR)
        index = fmin(index, period - 1 - index);
    return (uint32_t)fmin(fmax(index, 0), count - 1);
}

// An empty slot reads as white.
static const uint8_t *texel_at(const scene *s, const scene_instance *instance, scene_slot slot,
                               triangle_point point) {
    static const uint8_t white[4] = {255, 255, 255, 255};
    const scene_texture *texture = &s->materials[instance->material].textures[slot];
    if (texture->image == SCENE_NONE)
        return white;
    const scene_image *image = &s->images[texture->image];
    double uv[2];
    sample_uv(&s->meshes[instance->mesh], texture, point, uv);
    size_t x = wrap_texel(floor(uv[0] * image->width), image->width, texture->wrap_u);
    size_t y = wrap_texel(floor(uv[1] * image->height), image->height, texture->wrap_v);
    return image->pixels + 4 * (y * image->width + x);
}

double sample_vertex_alpha(const scene_mesh *mesh, triangle_point point) {
    return mesh->colors ? interpolate(mesh, mesh->colors + 3, 4, point) : 1;
}

double material_coverage(const scene_material *material, double alpha) {
    alpha *= material->base_color[3];
    if (material->alpha == SCENE_ALPHA_BLEND)
        return fmin(fmax(alpha, 0), 1);
    return material->alpha == SCENE_ALPHA_OPAQUE || alpha >= material->alpha_cutoff;
}

double sample_coverage(const scene *s, const scene_instance *instance, triangle_point point) {
    const scene_material *material = &s->materials[instance->material];
    if (material->alpha == SCENE_ALPHA_OPAQUE)
        return 1;
    return material_coverage(material, texel_at(s, instance, SCENE_SLOT_BASE_COLOR, point)[3] / 255.0 *
                                           sample_vertex_alpha(&s->meshes[instance->mesh], point));
}

double sample_opacity(const scene *s, const scene_instance *instance, triangle_point point) {
    double through = material_transmittance(&s->materials[instance->material]);
    if (through > 0)
        through *= texel_at(s, instance, SCENE_SLOT_TRANSMISSION, point)[0] / 255.0;
    return sample_coverage(s, instance, point) * (1 - through);
}

dvec3 sample_albedo(const scene *s, const scene_instance *instance, triangle_point point) {
    const scene_mesh *mesh = &s->meshes[instance->mesh];
    const uint8_t *texel = texel_at(s, instance, SCENE_SLOT_BASE_COLOR, point);
    double albedo[3];
    for (int i = 0; i < 3; i++) {
        double tint = mesh->colors ? interpolate(mesh, mesh->colors + i, 4, point) : 1;
        albedo[i] = fmin(
            fmax(s->materials[instance->material].base_color[i] * srgb_to_linear(texel[i] / 255.0) * tint, 0),
            1);
    }
    return dvec3_from_doubles(albedo);
}

dvec3 sample_glow(const scene *s, const scene_instance *instance, triangle_point point) {
    const scene_material *material = &s->materials[instance->material];
    if (material->unlit)
        return sample_albedo(s, instance, point);
    const uint8_t *texel = texel_at(s, instance, SCENE_SLOT_EMISSIVE, point);
    double glow[3];
    for (int i = 0; i < 3; i++)
        glow[i] = material->emissive[i] > 0 ? material->emissive[i] * srgb_to_linear(texel[i] / 255.0) : 0;
    return dvec3_from_doubles(glow);
}

// A square is near enough to sRGB's curve for a guess.
static float brightness(const float factor[3], const uint8_t *texel) {
    float color[3];
    for (int i = 0; i < 3; i++)
        color[i] = factor[i] * (float)(texel[i] * texel[i]) / (255 * 255);
    return strongest_channel(color);
}

bool material_may_glow(const scene_material *material) {
    return material->unlit || strongest_channel(material->emissive) > 0;
}

bool sample_is_self_lit(const scene *s, const scene_instance *instance, triangle_point point) {
    const scene_material *material = &s->materials[instance->material];
    if (material->unlit || !material_may_glow(material))
        return material->unlit;
    return brightness(material->emissive, texel_at(s, instance, SCENE_SLOT_EMISSIVE, point)) >=
           LEAST_GLOW * brightness(material->base_color, texel_at(s, instance, SCENE_SLOT_BASE_COLOR, point));
}

bool sample_glows(const scene *s, const scene_instance *instance, triangle_point point) {
    const scene_material *m = &s->materials[instance->material];
    return sample_is_self_lit(s, instance, point) &&
           brightness(m->unlit ? m->base_color : m->emissive,
                      texel_at(s, instance, m->unlit ? SCENE_SLOT_BASE_COLOR : SCENE_SLOT_EMISSIVE, point)) >
               FAINTEST_GLOW;
}
