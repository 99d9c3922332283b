#include "gltf/parts/read_materials.h"

#include "gltf/names.h"
#include "gltf/parts/read_pointers.h"
#include "gltf/parts/read_textures.h"

#include <float.h>
#include <inttypes.h>

static const float huge_factor = SCENE_HUGE_FACTOR;

enum {
    GL_NEAREST = 9728,
    GL_LINEAR = 9729,
    GL_NEAREST_MIPMAP_NEAREST = 9984,
    GL_LINEAR_MIPMAP_NEAREST = 9985,
    GL_NEAREST_MIPMAP_LINEAR = 9986,
    GL_REPEAT = 10497,
    GL_CLAMP_TO_EDGE = 33071,
    GL_MIRRORED_REPEAT = 33648
};

static float get_signed(reader *r, const json_t *owner, const char *key, float fallback) {
    return (float)fmin(fmax(get_number(r, owner, key, fallback), -huge_factor), huge_factor);
}

static scene_wrap get_wrap(reader *r, const json_t *sampler, const char *key) {
    uint64_t code = get_size(r, sampler, key, GL_REPEAT);
    if (code == GL_CLAMP_TO_EDGE)
        return SCENE_WRAP_CLAMP;
    if (code == GL_MIRRORED_REPEAT)
        return SCENE_WRAP_MIRROR;
    if (code != GL_REPEAT)
        reader_fail(r, sampler, key, "%" PRIu64 " is not a value that glTF defines", code);
    return SCENE_WRAP_REPEAT;
}

// A value that glTF does not define counts as none, which is the best filter.
static void read_filters(reader *r, const json_t *sampler, scene_texture *out) {
    out->nearest = get_number(r, sampler, "magFilter", 0) == GL_NEAREST;
    double code = json_number_value(json_object_get(sampler, "minFilter"));
    out->minifies_nearest =
        code == GL_NEAREST || code == GL_NEAREST_MIPMAP_NEAREST || code == GL_NEAREST_MIPMAP_LINEAR;
    if (code == GL_NEAREST || code == GL_LINEAR)
        out->mipmaps = SCENE_MIPMAPS_NONE;
    else if (code == GL_NEAREST_MIPMAP_NEAREST || code == GL_LINEAR_MIPMAP_NEAREST)
        out->mipmaps = SCENE_MIPMAPS_NEAREST;
}

void read_uv_transform_parts(reader *r, const json_t *reference, double parts[5]) {
    json_t *transform = get_extension(r, reference, "KHR_texture_transform");
    parts[0] = parts[1] = 0;
    parts[2] = get_number(r, transform, "rotation", 0);
    parts[3] = parts[4] = 1;
    get_numbers(r, transform, "offset", 2, parts);
    get_numbers(r, transform, "scale", 2, parts + 3);
}

// Returns the reference to the texture, which may hold a factor of its own, or null.
static json_t *read_texture(reader *r, const json_t *owner, const char *key, scene_texture *out) {
    json_t *reference = get_object(r, owner, key);
    if (!reference)
        return NULL;
    entry texture = require_entry(r, reference, "index", LIST_TEXTURES);
    json_t *transform = get_extension(r, reference, "KHR_texture_transform");
    uint64_t uv_set = get_size(r, transform, "texCoord", get_size(r, reference, "texCoord", 0));
    if (uv_set >= SCENE_MAX_UV_SETS) {
        reader_warn(r, "textures[%u]: uses UV set %" PRIu64 ", and only the first %d are read", texture.index,
                    uv_set, SCENE_MAX_UV_SETS);
        return reference;
    }
    json_t *sampler = get_entry(r, texture.json, "sampler", LIST_SAMPLERS).json;
    out->image = read_texture_sources(r, texture) ? texture.index : SCENE_NONE;
    out->uv_set = (uint32_t)uv_set;
    out->wrap_u = get_wrap(r, sampler, "wrapS");
    out->wrap_v = get_wrap(r, sampler, "wrapT");
    read_filters(r, sampler, out);
    if (transform) {
        double parts[5];
        read_uv_transform_parts(r, reference, parts);
        scene_compose_uv_transform(parts, out->uv_transform);
    }
    return reference;
}

static void read_metallic_roughness(reader *r, const json_t *material, scene_material *m) {
    json_t *pbr = get_object(r, material, "pbrMetallicRoughness");
    get_factors(r, pbr, "baseColorFactor", 1, 4, m->base_color);
    get_factor(r, pbr, "metallicFactor", 1, &m->metallic);
    get_factor(r, pbr, "roughnessFactor", 1, &m->roughness);
    read_texture(r, pbr, "baseColorTexture", &m->textures[SCENE_SLOT_BASE_COLOR]);
    read_texture(r, pbr, "metallicRoughnessTexture", &m->textures[SCENE_SLOT_METALLIC_ROUGHNESS]);

    get_factor(r, get_extension(r, material, "KHR_materials_ior"), "ior", huge_factor, &m->ior);

    json_t *specular = get_extension(r, material, "KHR_materials_specular");
    get_factor(r, specular, "specularFactor", 1, &m->specular);
    get_factors(r, specular, "specularColorFactor", huge_factor, 3, m->specular_color);
    read_texture(r, specular, "specularTexture", &m->textures[SCENE_SLOT_SPECULAR]);
    read_texture(r, specular, "specularColorTexture", &m->textures[SCENE_SLOT_SPECULAR_COLOR]);

    json_t *transmission = get_extension(r, material, "KHR_materials_transmission");
    get_factor(r, transmission, "transmissionFactor", 1, &m->transmission);
    read_texture(r, transmission, "transmissionTexture", &m->textures[SCENE_SLOT_TRANSMISSION]);
}

static void read_specular_glossiness(reader *r, const json_t *pbr, scene_material *m) {
    float glossiness = 1;
    get_factors(r, pbr, "diffuseFactor", 1, 4, m->base_color);
    get_factors(r, pbr, "specularFactor", 1, 3, m->specular_color);
    get_factor(r, pbr, "glossinessFactor", 1, &glossiness);
    read_texture(r, pbr, "diffuseTexture", &m->textures[SCENE_SLOT_BASE_COLOR]);
    read_texture(r, pbr, "specularGlossinessTexture", &m->textures[SCENE_SLOT_METALLIC_ROUGHNESS]);
    m->specular_glossiness = true;
    m->metallic = 0;
    m->roughness = 1 - glossiness;
}

void read_emission_parts(reader *r, const json_t *material, float parts[4]) {
    parts[0] = parts[1] = parts[2] = 0;
    parts[3] = 1;
    json_t *extension = get_extension(r, material, "KHR_materials_emissive_strength");
    get_factor(r, extension, "emissiveStrength", huge_factor, &parts[3]);
    // Before that extension, exporters wrote strong emission as a factor above 1.
    get_factors(r, material, "emissiveFactor", huge_factor, 3, parts);
}

static void read_emission(reader *r, const json_t *material, scene_material *m) {
    float parts[4];
    read_emission_parts(r, material, parts);
    for (int i = 0; i < 3; i++)
        m->emissive[i] = parts[i] * parts[3];
    read_texture(r, material, "emissiveTexture", &m->textures[SCENE_SLOT_EMISSIVE]);
}

static void read_volume(reader *r, const json_t *volume, scene_material *m) {
    get_factor(r, volume, "thicknessFactor", huge_factor, &m->thickness);
    read_texture(r, volume, "thicknessTexture", &m->textures[SCENE_SLOT_THICKNESS]);
    get_factors(r, volume, "attenuationColor", 1, 3, m->attenuation_color);
    // Exporters write 0 for a distance that was never set.
    double distance = get_number(r, volume, "attenuationDistance", 0);
    m->attenuation_distance = distance > 0 && distance < FLT_MAX ? (float)distance : INFINITY;
}

static void read_clearcoat(reader *r, const json_t *coat, scene_material *m) {
    get_factor(r, coat, "clearcoatFactor", 1, &m->clearcoat);
    get_factor(r, coat, "clearcoatRoughnessFactor", 1, &m->clearcoat_roughness);
    read_texture(r, coat, "clearcoatTexture", &m->textures[SCENE_SLOT_CLEARCOAT]);
    read_texture(r, coat, "clearcoatRoughnessTexture", &m->textures[SCENE_SLOT_CLEARCOAT_ROUGHNESS]);
    json_t *normal =
        read_texture(r, coat, "clearcoatNormalTexture", &m->textures[SCENE_SLOT_CLEARCOAT_NORMAL]);
    m->clearcoat_normal_scale = get_signed(r, normal, "scale", 1);
}

static void read_sheen(reader *r, const json_t *sheen, scene_material *m) {
    get_factors(r, sheen, "sheenColorFactor", 1, 3, m->sheen_color);
    get_factor(r, sheen, "sheenRoughnessFactor", 1, &m->sheen_roughness);
    read_texture(r, sheen, "sheenColorTexture", &m->textures[SCENE_SLOT_SHEEN_COLOR]);
    read_texture(r, sheen, "sheenRoughnessTexture", &m->textures[SCENE_SLOT_SHEEN_ROUGHNESS]);
}

static void read_anisotropy(reader *r, const json_t *anisotropy, scene_material *m) {
    get_factor(r, anisotropy, "anisotropyStrength", 1, &m->anisotropy);
    m->anisotropy_rotation = get_signed(r, anisotropy, "anisotropyRotation", 0);
    read_texture(r, anisotropy, "anisotropyTexture", &m->textures[SCENE_SLOT_ANISOTROPY]);
}

static void read_iridescence(reader *r, const json_t *film, scene_material *m) {
    get_factor(r, film, "iridescenceFactor", 1, &m->iridescence);
    get_factor(r, film, "iridescenceIor", MOST_FILM_IOR, &m->iridescence_ior);
    get_factor(r, film, "iridescenceThicknessMinimum", MOST_FILM_THICKNESS, &m->iridescence_thickness_min);
    get_factor(r, film, "iridescenceThicknessMaximum", MOST_FILM_THICKNESS, &m->iridescence_thickness_max);
    read_texture(r, film, "iridescenceTexture", &m->textures[SCENE_SLOT_IRIDESCENCE]);
    read_texture(r, film, "iridescenceThicknessTexture", &m->textures[SCENE_SLOT_IRIDESCENCE_THICKNESS]);
}

static void read_diffuse_transmission(reader *r, const json_t *sheet, scene_material *m) {
    get_factor(r, sheet, "diffuseTransmissionFactor", 1, &m->diffuse_transmission);
    get_factors(r, sheet, "diffuseTransmissionColorFactor", 1, 3, m->diffuse_transmission_color);
    read_texture(r, sheet, "diffuseTransmissionTexture", &m->textures[SCENE_SLOT_DIFFUSE_TRANSMISSION]);
    read_texture(r, sheet, "diffuseTransmissionColorTexture",
                 &m->textures[SCENE_SLOT_DIFFUSE_TRANSMISSION_COLOR]);
}

static void fill_material(reader *r, const json_t *material, scene_material *m) {
    static const char *const alpha_modes[] = {"OPAQUE", "MASK", "BLEND", NULL};
    json_t *specular_glossiness = get_extension(r, material, "KHR_materials_pbrSpecularGlossiness");
    if (specular_glossiness)
        read_specular_glossiness(r, specular_glossiness, m);
    else
        read_metallic_roughness(r, material, m);
    read_emission(r, material, m);
    read_clearcoat(r, get_extension(r, material, "KHR_materials_clearcoat"), m);
    read_sheen(r, get_extension(r, material, "KHR_materials_sheen"), m);
    read_anisotropy(r, get_extension(r, material, "KHR_materials_anisotropy"), m);
    read_iridescence(r, get_extension(r, material, "KHR_materials_iridescence"), m);
    read_volume(r, get_extension(r, material, "KHR_materials_volume"), m);
    read_diffuse_transmission(r, get_extension(r, material, "KHR_materials_diffuse_transmission"), m);

    json_t *normal = read_texture(r, material, "normalTexture", &m->textures[SCENE_SLOT_NORMAL]);
    m->normal_scale = get_signed(r, normal, "scale", 1);
    json_t *occlusion = read_texture(r, material, "occlusionTexture", &m->textures[SCENE_SLOT_OCCLUSION]);
    get_factor(r, occlusion, "strength", 1, &m->occlusion_strength);

    m->alpha = (scene_alpha)get_choice(r, material, "alphaMode", alpha_modes, SCENE_ALPHA_OPAQUE);
    get_factor(r, material, "alphaCutoff", huge_factor, &m->alpha_cutoff);
    m->double_sided = get_bool(r, material, "doubleSided");
    m->unlit = get_extension(r, material, "KHR_materials_unlit") != NULL;
}

uint32_t read_material(reader *r, entry material) {
    // It holds the index plus one.
    uint32_t *known = reader_slot(r, LIST_MATERIALS, material.index, sizeof *known);
    if (!known)
        return SCENE_NONE;
    if (*known == 0) {
        scene_material *m = reader_allocated(r, scene_add_material(r->scene));
        if (!m)
            return SCENE_NONE;
        *known = r->scene->material_count;
        m->name = keep_name(r, LIST_MATERIALS, material.index);
        fill_material(r, material.json, m);
        m->properties = animate_element(r, LIST_MATERIALS, material, m);
    }
    return *known - 1;
}
