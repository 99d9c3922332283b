#include "render/common/material_records.h"

#include "base/anchor.h"
#include "scene/material.h"

_Static_assert(SCENE_ALPHA_MASK == ALPHA_MASK && SCENE_ALPHA_BLEND == ALPHA_BLEND,
               "an ALPHA_ is a scene_alpha");

static const texture_use slot_uses[SCENE_SLOT_COUNT] = {
    [SCENE_SLOT_BASE_COLOR] = {ROLE_BASE_COLOR, MIP_SRGB},
    [SCENE_SLOT_METALLIC_ROUGHNESS] = {ROLE_METALLIC_ROUGHNESS, MIP_LINEAR},
    [SCENE_SLOT_NORMAL] = {ROLE_NORMAL, MIP_LINEAR},
    [SCENE_SLOT_OCCLUSION] = {ROLE_OCCLUSION, MIP_LINEAR},
    [SCENE_SLOT_EMISSIVE] = {ROLE_EMISSIVE, MIP_SRGB},
    [SCENE_SLOT_SPECULAR] = {ROLE_SPECULAR, MIP_LINEAR},
    [SCENE_SLOT_SPECULAR_COLOR] = {ROLE_SPECULAR_COLOR, MIP_SRGB},
    [SCENE_SLOT_TRANSMISSION] = {ROLE_TRANSMISSION, MIP_LINEAR},
    [SCENE_SLOT_THICKNESS] = {ROLE_THICKNESS, MIP_LINEAR},
    [SCENE_SLOT_CLEARCOAT] = {ROLE_CLEARCOAT, MIP_LINEAR},
    [SCENE_SLOT_CLEARCOAT_ROUGHNESS] = {ROLE_CLEARCOAT_ROUGHNESS, MIP_LINEAR},
    [SCENE_SLOT_CLEARCOAT_NORMAL] = {ROLE_CLEARCOAT_NORMAL, MIP_LINEAR},
    [SCENE_SLOT_SHEEN_COLOR] = {ROLE_SHEEN_COLOR, MIP_SRGB},
    [SCENE_SLOT_SHEEN_ROUGHNESS] = {ROLE_SHEEN_ROUGHNESS, MIP_LINEAR},
    [SCENE_SLOT_ANISOTROPY] = {ROLE_ANISOTROPY, MIP_LINEAR},
    [SCENE_SLOT_IRIDESCENCE] = {ROLE_IRIDESCENCE, MIP_LINEAR},
    [SCENE_SLOT_IRIDESCENCE_THICKNESS] = {ROLE_FILM_THICKNESS, MIP_LINEAR},
    [SCENE_SLOT_DIFFUSE_TRANSMISSION] = {ROLE_DIFFUSE_TRANSMISSION, MIP_LINEAR},
    [SCENE_SLOT_DIFFUSE_TRANSMISSION_COLOR] = {ROLE_DIFFUSE_TRANSMISSION_COLOR, MIP_SRGB},
};

bool material_reads_slot(const scene_material *m, scene_slot slot) {
    return m->textures[slot].image != SCENE_NONE && (!m->unlit || slot == SCENE_SLOT_BASE_COLOR);
}

texture_use texture_use_of(const scene_material *m, scene_slot slot) {
    if (slot == SCENE_SLOT_BASE_COLOR && m->alpha != SCENE_ALPHA_OPAQUE)
        return (texture_use){ROLE_BASE_COLOR, MIP_SRGB_COVERAGE};
    if (slot == SCENE_SLOT_METALLIC_ROUGHNESS && m->specular_glossiness)
        return (texture_use){ROLE_SPECULAR_GLOSSINESS, MIP_SRGB};
    return slot_uses[slot];
}

static uint32_t wrap_flags(scene_wrap wrap, uint32_t repeat, uint32_t mirror) {
    return (wrap == SCENE_WRAP_REPEAT ? repeat : 0) | (wrap == SCENE_WRAP_MIRROR ? mirror : 0);
}

texture_record describe_texture(const scene_texture *t, const scene_image *image, texture_use use,
                                uint64_t levels) {
    return (texture_record){.image = levels,
                            .size = {image->width, image->height},
                            .u_row = vec3_from_floats(t->uv_transform[0]),
                            .v_row = vec3_from_floats(t->uv_transform[1]),
                            .flags = (use.filter == MIP_LINEAR ? 0 : TEXTURE_SRGB) |
                                     (t->nearest ? TEXTURE_NEAREST : 0) |
                                     (t->minifies_nearest ? TEXTURE_MINIFIES_NEAREST : 0) |
                                     (t->mipmaps == SCENE_MIPMAPS_NEAREST ? TEXTURE_NEAREST_LEVEL : 0) |
                                     wrap_flags(t->wrap_u, TEXTURE_REPEAT_U, TEXTURE_MIRROR_U) |
                                     wrap_flags(t->wrap_v, TEXTURE_REPEAT_V, TEXTURE_MIRROR_V),
                            .role = use.role,
                            .uv_set = t->uv_set,
                            .last_level = t->mipmaps == SCENE_MIPMAPS_NONE ? 0 : mipmaps_last_level(image)};
}

static uint32_t count_textures(const scene_material *m, scene_slot first, scene_slot end) {
    uint32_t count = 0;
    for (scene_slot slot = first; slot < end; slot++)
        count += material_reads_slot(m, slot);
    return count;
}

static lobe_record describe_lobes(const scene_material *m) {
    uint32_t kinds = (m->clearcoat > 0 ? LOBE_CLEARCOAT : 0) |
                     (strongest_channel(m->sheen_color) > 0 ? LOBE_SHEEN : 0) |
                     (m->anisotropy > 0 ? LOBE_ANISOTROPY : 0) | (m->iridescence > 0 ? LOBE_IRIDESCENCE : 0) |
                     (material_is_backlit(m) ? LOBE_DIFFUSE_TRANSMISSION : 0);
    if (kinds == 0 || m->unlit)
        return (lobe_record){0};
    uint32_t texture_count = count_textures(m, SCENE_SLOT_CLEARCOAT, SCENE_SLOT_COUNT),
             tangent_set = material_tangent_set(m);
    return (lobe_record){
        .kinds = kinds | (texture_count > 0 ? LOBE_TEXTURES : 0) |
                 (material_reads_slot(m, SCENE_SLOT_CLEARCOAT_NORMAL) ? LOBE_CLEARCOAT_NORMAL : 0),
        .texture_count = texture_count,
        .tangent_set = tangent_set == SCENE_NONE ? 0 : tangent_set,
        .anisotropy = m->anisotropy,
        .anisotropy_turn = {cosf(m->anisotropy_rotation), sinf(m->anisotropy_rotation)},
        .film_thicknesses = {m->iridescence_thickness_min, m->iridescence_thickness_max},
        .sheen_color = vec3_from_floats(m->sheen_color),
        .sheen_roughness = m->sheen_roughness,
        .diffuse_transmission_color = vec3_from_floats(m->diffuse_transmission_color),
        .diffuse_transmission = m->diffuse_transmission,
        .clearcoat = m->clearcoat,
        .clearcoat_roughness = m->clearcoat_roughness,
        .clearcoat_normal_scale = m->clearcoat_normal_scale,
        .iridescence = m->iridescence,
        .iridescence_ior = fmaxf(m->iridescence_ior, 1)};
}

material_record describe_material(const scene_material *m) {
    double f0 = m->specular_glossiness ? 1 : pow((m->ior - 1.0) / (m->ior + 1.0), 2);
    vec3 added = m->adds_emission ? vec3_from_floats(m->emissive) : (vec3){0, 0, 0};
    return (material_record){
        .base_color = {m->base_color[0] + added.x, m->base_color[1] + added.y, m->base_color[2] + added.z,
                       m->base_color[3]},
        .emissive = vec3_from_floats(m->emissive),
        .metallic = m->specular_glossiness ? 0 : m->metallic,
        .reflectance = vec3_rounded(dvec3_scale(dvec3_from_floats(m->specular_color), f0)),
        .roughness = m->roughness,
        .specular = m->specular,
        .normal_scale = m->normal_scale,
        .occlusion_strength = m->occlusion_strength,
        .alpha_cutoff = m->alpha_cutoff,
        .texture_count = count_textures(m, SCENE_SLOT_BASE_COLOR, SCENE_SLOT_CLEARCOAT),
        .is_unlit = m->unlit,
        .transmission = m->transmission,
        .alpha_mode = m->alpha,
        .optical_depth = vec3_rounded((dvec3){material_optical_depth(m, 0), material_optical_depth(m, 1),
                                              material_optical_depth(m, 2)}),
        .id = m->number + 1,
        .lobes = describe_lobes(m)};
}

void follow_material(const scene_material *m, material_record *record, texture_record *textures) {
    material_record fresh = describe_material(m);
    fresh.textures = record->textures;
    for (scene_slot slot = 0; slot < SCENE_SLOT_COUNT; slot++) {
        if (!material_reads_slot(m, slot))
            continue;
        textures->u_row = vec3_from_floats(m->textures[slot].uv_transform[0]);
        textures->v_row = vec3_from_floats(m->textures[slot].uv_transform[1]);
        textures++;
    }
    *record = fresh;
}
