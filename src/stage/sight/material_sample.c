#include "stage/sight/material_sample.h"

#include "base/srgb.h"
#include "scene/glass.h"
#include "scene/material.h"
#include "scene/sky.h"

#define FAINTEST_GLOW 0.01
#define LEAST_GLOW 0.25 // of the base colour

double sample_vertex_alpha(const scene_mesh *mesh, triangle_point point) {
    return mesh->colors ? sample_attribute(mesh, mesh->colors + 3, 4, point) : 1;
}

double material_coverage(const scene_material *material, double alpha) {
    if (material->alpha == SCENE_ALPHA_BLEND)
        return fmin(fmax(alpha * material->base_color[3], 0), 1);
    return material->alpha == SCENE_ALPHA_OPAQUE || material_passes_cutoff(material, alpha);
}

double sample_coverage(const scene *s, const scene_instance *instance, triangle_point point) {
    const scene_material *material = &s->materials[instance->material];
    if (material->alpha == SCENE_ALPHA_OPAQUE)
        return 1;
    return material_coverage(material, texel_at(s, instance, SCENE_SLOT_BASE_COLOR, point)[3] / 255.0 *
                                           sample_vertex_alpha(&s->meshes[instance->mesh], point));
}

dvec3 sample_transmittance(const scene *s, const scene_instance *instance, triangle_point point) {
    const scene_material *m = &s->materials[instance->material];
    const scene_mesh *mesh = &s->meshes[instance->mesh];
    if (material_transmittance(m) == 0)
        return (dvec3){0, 0, 0};
    double scale = thickness_scale(s, instance, triangle_area_vector(mesh, point.triangle)), through[3];
    for (int channel = 0; channel < 3; channel++) {
        double tint = mesh->colors ? sample_attribute(mesh, mesh->colors + channel, 4, point) : 1;
        through[channel] = glass_factor(m, channel) * fmin(fmax(tint, 0), 1);
        for (glass_filter f = 0; f < GLASS_FILTER_COUNT; f++) {
            const uint8_t *texel = texel_at(s, instance, glass_filter_slot(f), point);
            through[channel] *=
                glass_filter_passes(m, f, channel, texel[glass_filter_byte(f, channel)], scale);
        }
    }
    return dvec3_from_doubles(through);
}

double sample_opacity(const scene *s, const scene_instance *instance, triangle_point point) {
    return sample_coverage(s, instance, point) * (1 - luminance_of(sample_transmittance(s, instance, point)));
}

static dvec3 sample_base_color(const scene *s, const scene_instance *instance, triangle_point point) {
    const scene_mesh *mesh = &s->meshes[instance->mesh];
    const uint8_t *texel = texel_at(s, instance, SCENE_SLOT_BASE_COLOR, point);
    double albedo[3];
    for (int i = 0; i < 3; i++) {
        double tint = mesh->colors ? sample_attribute(mesh, mesh->colors + i, 4, point) : 1;
        albedo[i] = fmin(
            fmax(s->materials[instance->material].base_color[i] * srgb_to_linear(texel[i] / 255.0) * tint, 0),
            1);
    }
    return dvec3_from_doubles(albedo);
}

// What glass transmits it does not scatter, and most of the rest it absorbs.
dvec3 sample_albedo(const scene *s, const scene_instance *instance, triangle_point point) {
    const scene_material *m = &s->materials[instance->material];
    dvec3 color = sample_base_color(s, instance, point);
    if (material_transmittance(m) == 0)
        return color;
    double dielectric =
        1 - (double)m->metallic * texel_at(s, instance, SCENE_SLOT_METALLIC_ROUGHNESS, point)[2] / 255.0;
    double glassy = dielectric * texel_at(s, instance, SCENE_SLOT_TRANSMISSION, point)[0] / 255.0;
    double mirrored = glassy * (m->transmission - material_clarity(m));
    dvec3 reflected =
        dvec3_add(dvec3_scale(color, 1 - glassy * m->transmission), (dvec3){mirrored, mirrored, mirrored});
    double stopped = 1 - luminance_of(sample_transmittance(s, instance, point));
    return dvec3_scale(reflected, 1 / fmax(stopped, fmax(strongest_of(reflected), 1e-6)));
}

dvec3 sample_glow(const scene *s, const scene_instance *instance, triangle_point point) {
    const scene_material *material = &s->materials[instance->material];
    if (material->unlit)
        return sample_base_color(s, instance, point);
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

double sample_backlight(const scene *s, const scene_instance *instance, triangle_point point) {
    const scene_material *m = &s->materials[instance->material];
    if (!material_is_backlit(m))
        return 0;
    return (double)m->diffuse_transmission *
           texel_at(s, instance, SCENE_SLOT_DIFFUSE_TRANSMISSION, point)[3] / 255.0 *
           brightness(m->diffuse_transmission_color,
                      texel_at(s, instance, SCENE_SLOT_DIFFUSE_TRANSMISSION_COLOR, point));
}

bool sample_is_diffuser(const scene *s, const scene_instance *instance, triangle_point point) {
    return sample_backlight(s, instance, point) > FAINTEST_GLOW;
}
