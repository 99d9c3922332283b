#include "gltf/parts/object_model.h"

#include "gltf/parts/read_materials.h"

#include <float.h>
#include <string.h>

#define HUGE_FACTOR SCENE_HUGE_FACTOR
#define TINY (1 / SCENE_HUGE_FACTOR) // It stands for 0 where a value must be positive.

#define CORE "pbrMetallicRoughness/"
#define EXTENSION(name) "extensions/KHR_materials_" name "/"
#define GLOSSY EXTENSION("pbrSpecularGlossiness")
#define MATERIAL(field) offsetof(scene_material, field)
#define LIGHT(field) offsetof(scene_light, field)

static const member material_members[] = {
    {"alphaCutoff", MATERIAL(alpha_cutoff), 1, .low = 0, HUGE_FACTOR, EXTREME_LEAST},
    {"emissiveFactor", MATERIAL(emissive), 3, .low = 0, HUGE_FACTOR, EXTREME_GREATEST, PROPERTY_EMISSION},
    {EXTENSION("emissive_strength") "emissiveStrength", MATERIAL(emissive), 1, .low = 0, HUGE_FACTOR,
     EXTREME_GREATEST, PROPERTY_EMISSION, 3},
    {"normalTexture/scale", MATERIAL(normal_scale), 1, .low = -HUGE_FACTOR, HUGE_FACTOR},
    {"occlusionTexture/strength", MATERIAL(occlusion_strength), 1, .low = 0, 1},
    {CORE "baseColorFactor", MATERIAL(base_color), 4, .low = 0, 1, EXTREME_GREATEST},
    {CORE "metallicFactor", MATERIAL(metallic), 1, .low = 0, 1},
    {CORE "roughnessFactor", MATERIAL(roughness), 1, .low = 0, 1},
    {GLOSSY "diffuseFactor", MATERIAL(base_color), 4, .low = 0, 1, EXTREME_GREATEST},
    {GLOSSY "specularFactor", MATERIAL(specular_color), 3, .low = 0, 1},
    {GLOSSY "glossinessFactor", MATERIAL(roughness), 1, .low = 0, 1, EXTREME_NONE, PROPERTY_GLOSSINESS},
    {EXTENSION("ior") "ior", MATERIAL(ior), 1, .low = 0, HUGE_FACTOR},
    {EXTENSION("specular") "specularFactor", MATERIAL(specular), 1, .low = 0, 1},
    {EXTENSION("specular") "specularColorFactor", MATERIAL(specular_color), 3, .low = 0, HUGE_FACTOR},
    {EXTENSION("transmission") "transmissionFactor", MATERIAL(transmission), 1, .low = 0, 1},
    {EXTENSION("volume") "thicknessFactor", MATERIAL(thickness), 1, .low = 0, HUGE_FACTOR},
    {EXTENSION("volume") "attenuationDistance", MATERIAL(attenuation_distance), 1, .low = TINY, FLT_MAX},
    {EXTENSION("volume") "attenuationColor", MATERIAL(attenuation_color), 3, .low = 0, 1},
    {EXTENSION("clearcoat") "clearcoatFactor", MATERIAL(clearcoat), 1, .low = 0, 1},
    {EXTENSION("clearcoat") "clearcoatRoughnessFactor", MATERIAL(clearcoat_roughness), 1, .low = 0, 1},
    {EXTENSION("clearcoat") "clearcoatNormalTexture/scale", MATERIAL(clearcoat_normal_scale), 1,
     .low = -HUGE_FACTOR, HUGE_FACTOR},
    {EXTENSION("sheen") "sheenColorFactor", MATERIAL(sheen_color), 3, .low = 0, 1},
    {EXTENSION("sheen") "sheenRoughnessFactor", MATERIAL(sheen_roughness), 1, .low = 0, 1},
    {EXTENSION("anisotropy") "anisotropyStrength", MATERIAL(anisotropy), 1, .low = 0, 1},
    {EXTENSION("anisotropy") "anisotropyRotation", MATERIAL(anisotropy_rotation), 1, .low = -HUGE_FACTOR,
     HUGE_FACTOR},
    {EXTENSION("iridescence") "iridescenceFactor", MATERIAL(iridescence), 1, .low = 0, 1},
    {EXTENSION("iridescence") "iridescenceIor", MATERIAL(iridescence_ior), 1, .low = 1, MOST_FILM_IOR},
    {EXTENSION("iridescence") "iridescenceThicknessMinimum", MATERIAL(iridescence_thickness_min), 1, .low = 0,
     MOST_FILM_THICKNESS},
    {EXTENSION("iridescence") "iridescenceThicknessMaximum", MATERIAL(iridescence_thickness_max), 1, .low = 0,
     MOST_FILM_THICKNESS},
    {EXTENSION("diffuse_transmission") "diffuseTransmissionFactor", MATERIAL(diffuse_transmission), 1,
     .low = 0, 1},
    {EXTENSION("diffuse_transmission") "diffuseTransmissionColorFactor", MATERIAL(diffuse_transmission_color),
     3, .low = 0, 1},
    {0}};

static const struct texture_reference {
    const char *path;
    scene_slot slot;
} texture_references[] = {
    {CORE "baseColorTexture", SCENE_SLOT_BASE_COLOR},
    {CORE "metallicRoughnessTexture", SCENE_SLOT_METALLIC_ROUGHNESS},
    {GLOSSY "diffuseTexture", SCENE_SLOT_BASE_COLOR},
    {GLOSSY "specularGlossinessTexture", SCENE_SLOT_METALLIC_ROUGHNESS},
    {"normalTexture", SCENE_SLOT_NORMAL},
    {"occlusionTexture", SCENE_SLOT_OCCLUSION},
    {"emissiveTexture", SCENE_SLOT_EMISSIVE},
    {EXTENSION("specular") "specularTexture", SCENE_SLOT_SPECULAR},
    {EXTENSION("specular") "specularColorTexture", SCENE_SLOT_SPECULAR_COLOR},
    {EXTENSION("transmission") "transmissionTexture", SCENE_SLOT_TRANSMISSION},
    {EXTENSION("volume") "thicknessTexture", SCENE_SLOT_THICKNESS},
    {EXTENSION("clearcoat") "clearcoatTexture", SCENE_SLOT_CLEARCOAT},
    {EXTENSION("clearcoat") "clearcoatRoughnessTexture", SCENE_SLOT_CLEARCOAT_ROUGHNESS},
    {EXTENSION("clearcoat") "clearcoatNormalTexture", SCENE_SLOT_CLEARCOAT_NORMAL},
    {EXTENSION("sheen") "sheenColorTexture", SCENE_SLOT_SHEEN_COLOR},
    {EXTENSION("sheen") "sheenRoughnessTexture", SCENE_SLOT_SHEEN_ROUGHNESS},
    {EXTENSION("anisotropy") "anisotropyTexture", SCENE_SLOT_ANISOTROPY},
    {EXTENSION("iridescence") "iridescenceTexture", SCENE_SLOT_IRIDESCENCE},
    {EXTENSION("iridescence") "iridescenceThicknessTexture", SCENE_SLOT_IRIDESCENCE_THICKNESS},
    {EXTENSION("diffuse_transmission") "diffuseTransmissionTexture", SCENE_SLOT_DIFFUSE_TRANSMISSION},
    {EXTENSION("diffuse_transmission") "diffuseTransmissionColorTexture",
     SCENE_SLOT_DIFFUSE_TRANSMISSION_COLOR}};

#define TEXTURE_REFERENCES (sizeof texture_references / sizeof *texture_references)
_Static_assert(TEXTURE_REFERENCES == SCENE_SLOT_COUNT + 2,
               "each slot has a row, and specular-glossiness has two more");

static const member transform_members[] = {
    {"offset", 0, 2, .low = -HUGE_FACTOR, HUGE_FACTOR, EXTREME_NONE, PROPERTY_UV_TRANSFORM, 0},
    {"rotation", 0, 1, .low = -HUGE_FACTOR, HUGE_FACTOR, EXTREME_NONE, PROPERTY_UV_TRANSFORM, 2},
    {"scale", 0, 2, .low = -HUGE_FACTOR, HUGE_FACTOR, EXTREME_NONE, PROPERTY_UV_TRANSFORM, 3},
    {0}};

static const member light_members[] = {
    {"color", LIGHT(color), 3, .low = 0, FLT_MAX, EXTREME_GREATEST},
    {"intensity", LIGHT(intensity), 1, .low = 0, FLT_MAX, EXTREME_GREATEST},
    {"range", LIGHT(range), 1, .low = TINY, FLT_MAX, EXTREME_GREATEST},
    {"spot/innerConeAngle", LIGHT(inner_cone), 1, .low = 0, (float)(PI / 2), EXTREME_GREATEST, PROPERTY_CONES,
     0},
    {"spot/outerConeAngle", LIGHT(inner_cone), 1, .low = 0, (float)(PI / 2), EXTREME_GREATEST, PROPERTY_CONES,
     1},
    {0}};

static const member camera_members[] = {
    {"perspective/yfov", 0, 1, .low = 1e-6f, (float)(PI - 1e-6), EXTREME_NONE, PROPERTY_LENS, 0},
    {"perspective/aspectRatio", 0, 1, .low = 0, HUGE_FACTOR, EXTREME_NONE, PROPERTY_LENS, 1},
    {"perspective/znear", 0, 1, .low = TINY, FLT_MAX, EXTREME_NONE, PROPERTY_LENS, 2},
    {"perspective/zfar", 0, 1, .low = 0, FLT_MAX, EXTREME_NONE, PROPERTY_LENS, 3},
    {"orthographic/ymag", 0, 1, .low = TINY, FLT_MAX, EXTREME_NONE, PROPERTY_LENS, 0},
    {"orthographic/xmag", 0, 1, .low = 0, FLT_MAX, EXTREME_NONE, PROPERTY_LENS, 1},
    {"orthographic/znear", 0, 1, .low = -FLT_MAX, FLT_MAX, EXTREME_NONE, PROPERTY_LENS, 2},
    {"orthographic/zfar", 0, 1, .low = 0, FLT_MAX, EXTREME_NONE, PROPERTY_LENS, 3},
    {0}};

static const member node_members[] = {{"translation", .width = 3, .drives = SCENE_PATH_TRANSLATION},
                                      {"rotation", .width = 4, .drives = SCENE_PATH_ROTATION},
                                      {"scale", .width = 3, .drives = SCENE_PATH_SCALE},
                                      {"weights", .drives = SCENE_PATH_WEIGHTS},
                                      {"extensions/KHR_node_visibility/visible", 0, 1, .low = 0, 1,
                                       EXTREME_GREATEST, PROPERTY_VISIBILITY, .drives = SCENE_PATH_PROPERTY},
                                      {0}};

bool take_prefix(const char **text, const char *prefix) {
    size_t length = strlen(prefix);
    bool has_it = strncmp(*text, prefix, length) == 0;
    *text += has_it ? length : 0;
    return has_it;
}

// RFC 6901 allows no sign and no leading zero.
bool take_pointer_index(const char **text, uint64_t *index) {
    size_t digits = strspn(*text, "0123456789");
    if (digits == 0 || digits > 18 || (digits > 1 && **text == '0'))
        return false;
    for (*index = 0; digits > 0; digits--)
        *index = 10 * *index + (uint64_t)(*(*text)++ - '0');
    return true;
}

static bool look_up(const member *table, const char *path, member *found) {
    while (table->path && strcmp(table->path, path) != 0)
        table++;
    *found = *table;
    return table->path != NULL;
}

static bool find_transform_member(const char *path, member *found) {
    for (size_t i = 0; i < TEXTURE_REFERENCES; i++) {
        const char *rest = path;
        if (take_prefix(&rest, texture_references[i].path) &&
            take_prefix(&rest, "/extensions/KHR_texture_transform/") &&
            look_up(transform_members, rest, found)) {
            found->path = texture_references[i].path;
            found->offset = (uint32_t)scene_uv_transform_field(texture_references[i].slot);
            return true;
        }
    }
    return false;
}

static bool find_node_member(const char *path, member *found) {
    uint64_t weight;
    if (look_up(node_members, path, found))
        return true;
    if (!take_prefix(&path, "weights/") || !take_pointer_index(&path, &weight) || *path ||
        weight >= SCENE_NONE)
        return false;
    *found = (member){"weights", .width = 1, .first = (uint32_t)weight, .drives = SCENE_PATH_WEIGHT};
    return true;
}

bool find_member(list which, const char *path, member *found) {
    if (which == LIST_NODES)
        return find_node_member(path, found);
    bool is_found = which == LIST_MATERIALS
                        ? look_up(material_members, path, found) || find_transform_member(path, found)
                        : look_up(which == LIST_LIGHTS ? light_members : camera_members, path, found);
    found->drives = SCENE_PATH_PROPERTY;
    return is_found;
}

// Specular-glossiness takes the place of the core model, and of three extensions to that.
static bool is_material_member_used(const member *m, const scene_material *material) {
    const char *path = m->path;
    if (take_prefix(&path, GLOSSY))
        return material->specular_glossiness;
    return !material->specular_glossiness ||
           !(take_prefix(&path, CORE) || take_prefix(&path, EXTENSION("ior")) ||
             take_prefix(&path, EXTENSION("specular")) || take_prefix(&path, EXTENSION("transmission")));
}

bool is_member_used(list which, const member *m, const void *element) {
    const char *path = m->path;
    if (which == LIST_MATERIALS)
        return is_material_member_used(m, element);
    if (which == LIST_CAMERAS)
        return take_prefix(&path, "orthographic/") == ((const scene_camera *)element)->orthographic;
    return which != LIST_LIGHTS || m->offset != LIGHT(range) ||
           ((const scene_light *)element)->kind != SCENE_LIGHT_SUN;
}

// Returns null if anything on the way is absent.
static const json_t *object_at_path(const json_t *json, const char *path) {
    for (size_t length; json && *path; path += length + (path[length] == '/')) {
        length = strcspn(path, "/");
        json = json_object_getn(json, path, length);
    }
    return json;
}

static void copy_floats(scene_property *p, const float *values, uint32_t count) {
    for (p->count = 0; p->count < count; p->count++)
        p->rest[p->count] = values[p->count];
}

static void copy_lens(scene_property *p, const scene_camera *camera) {
    p->count = 4;
    p->rest[0] = camera->orthographic ? camera->half_height : camera->vertical_fov;
    p->rest[1] = camera->aspect * (camera->orthographic ? camera->half_height : 1);
    p->rest[2] = camera->near;
    p->rest[3] = camera->far;
}

// The scene keeps only the products of an emission's parts and of a UV transform's, so those are read again.
scene_property property_of_member(reader *r, const member *m, const json_t *json, const void *element) {
    scene_property p = {.form = m->form, .offset = m->offset, .count = 1, .fullest = m->fullest};
    const void *field = (const char *)element + m->offset;
    const scene_light *light = element;
    float emission[4];
    switch (m->form) {
    case PROPERTY_FLOATS:
        copy_floats(&p, field, m->width);
        break;
    case PROPERTY_GLOSSINESS:
        p.rest[0] = 1.0 - *(const float *)field;
        break;
    case PROPERTY_EMISSION:
        read_emission_parts(r, json, emission);
        copy_floats(&p, emission, 4);
        break;
    case PROPERTY_UV_TRANSFORM:
        p.count = 5;
        read_uv_transform_parts(r, object_at_path(json, m->path), p.rest);
        break;
    case PROPERTY_CONES:
        copy_floats(&p, (float[]){light->inner_cone, light->outer_cone}, 2);
        break;
    case PROPERTY_LENS:
        copy_lens(&p, element);
        break;
    case PROPERTY_VISIBILITY:
        p.rest[0] = !((const scene_node *)element)->is_hidden;
        break;
    }
    return p;
}
