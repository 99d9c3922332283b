#include "render/vulkan/resident/materials.h"

#include "base/anchor.h"
#include "render/vulkan/resident/images.h"
#include "shading/records.h"

_Static_assert(SCENE_ALPHA_MASK == ALPHA_MASK && SCENE_ALPHA_BLEND == ALPHA_BLEND,
               "an ALPHA_ is a scene_alpha");

static const struct slot_use {
    uint32_t role;
    mip_filter filter;
} slot_uses[] = {
    [SCENE_SLOT_BASE_COLOR] = {ROLE_BASE_COLOR, MIP_SRGB},
    [SCENE_SLOT_METALLIC_ROUGHNESS] = {ROLE_METALLIC_ROUGHNESS, MIP_LINEAR},
    [SCENE_SLOT_NORMAL] = {ROLE_NORMAL, MIP_LINEAR},
    [SCENE_SLOT_OCCLUSION] = {ROLE_OCCLUSION, MIP_LINEAR},
    [SCENE_SLOT_EMISSIVE] = {ROLE_EMISSIVE, MIP_SRGB},
    [SCENE_SLOT_SPECULAR] = {ROLE_SPECULAR, MIP_LINEAR},
    [SCENE_SLOT_SPECULAR_COLOR] = {ROLE_SPECULAR_COLOR, MIP_SRGB},
    [SCENE_SLOT_TRANSMISSION] = {ROLE_TRANSMISSION, MIP_LINEAR},
};

static struct slot_use use_of(const scene_material *m, size_t slot) {
    if (slot == SCENE_SLOT_BASE_COLOR && m->alpha != SCENE_ALPHA_OPAQUE)
        return (struct slot_use){ROLE_BASE_COLOR, MIP_SRGB_COVERAGE};
    if (slot == SCENE_SLOT_METALLIC_ROUGHNESS && m->specular_glossiness)
        return (struct slot_use){ROLE_SPECULAR_GLOSSINESS, MIP_SRGB};
    return slot_uses[slot];
}

static uint32_t wrap_flags(scene_wrap wrap, uint32_t repeat, uint32_t mirror) {
    return (wrap == SCENE_WRAP_REPEAT ? repeat : 0) | (wrap == SCENE_WRAP_MIRROR ? mirror : 0);
}

static vec3 scaled(const float *v, double scale) {
    return vec3_rounded(dvec3_scale(dvec3_from_floats(v), scale));
}

static texture_record describe_texture(const scene_texture *t, const scene_image *image, struct slot_use use,
                                       VkDeviceAddress texels) {
    return (texture_record){.image = texels,
                            .size = {image->width, image->height},
                            .u_row = scaled(t->uv_transform[0], 1),
                            .v_row = scaled(t->uv_transform[1], 1),
                            .flags = (use.filter == MIP_LINEAR ? 0 : TEXTURE_SRGB) |
                                     (t->nearest ? TEXTURE_NEAREST : 0) |
                                     (t->minifies_nearest ? TEXTURE_MINIFIES_NEAREST : 0) |
                                     (t->mipmaps == SCENE_MIPMAPS_NEAREST ? TEXTURE_NEAREST_LEVEL : 0) |
                                     wrap_flags(t->wrap_u, TEXTURE_REPEAT_U, TEXTURE_MIRROR_U) |
                                     wrap_flags(t->wrap_v, TEXTURE_REPEAT_V, TEXTURE_MIRROR_V),
                            .role = use.role,
                            .uv_set = t->uv_set,
                            .last_level = t->mipmaps == SCENE_MIPMAPS_NONE ? 0 : mips_last_level(image)};
}

static material_record describe_material(const scene_material *m) {
    double head_on = m->specular_glossiness ? 1 : pow((m->ior - 1.0) / (m->ior + 1.0), 2);
    return (material_record){
        .base_color = {m->base_color[0], m->base_color[1], m->base_color[2], m->base_color[3]},
        .emissive = scaled(m->emissive, 1),
        .metallic = m->specular_glossiness ? 0 : m->metallic,
        .reflectance = scaled(m->specular_color, head_on),
        .roughness = m->roughness,
        .specular = m->specular,
        .normal_scale = m->normal_scale,
        .occlusion_strength = m->occlusion_strength,
        .alpha_cutoff = m->alpha_cutoff,
        .is_unlit = m->unlit,
        .transmission = m->transmission,
        .alpha_mode = m->alpha};
}

static gn_result add_material(backend *b, const scene *s, const scene_material *m, image_copies *copies,
                              material_record *record, uint32_t *roles) {
    texture_record textures[COUNT_OF(slot_uses)];
    material_record made = describe_material(m);
    for (size_t slot = 0; slot < (m->unlit ? 1 : COUNT_OF(slot_uses)); slot++) {
        const scene_texture *t = &m->textures[slot];
        if (t->image == SCENE_NONE)
            continue;
        struct slot_use use = use_of(m, slot);
        TRY(images_reserve(b, &s->images[t->image], use.filter, &copies[t->image]));
        textures[made.texture_count++] =
            describe_texture(t, &s->images[t->image], use, copies[t->image].by_filter[use.filter]->address);
        *roles |= 1u << use.role;
    }
    TRY(backend_copy(b, made.texture_count ? textures : NULL, made.texture_count * sizeof *textures,
                     &made.textures));
    *record = made;
    return GN_SUCCESS;
}

gn_result materials_upload(backend *b, const scene *s, materials *uploaded) {
    image_copies *copies;
    material_record *records;
    TRY(backend_array(b, &copies, s->image_count, sizeof *copies));
    TRY(backend_stage(b, s->material_count * sizeof *records, &uploaded->records, &records));
    for (uint32_t i = 0; i < s->material_count; i++)
        TRY(add_material(b, s, &s->materials[i], copies, &records[i], &uploaded->roles));
    return images_upload(b, s, copies);
}
