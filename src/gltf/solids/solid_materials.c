#include "gltf/solids/solid_materials.h"

#include <stdio.h>

// Each of these returns whether it changed the material.

// What is unlit shows the sum of its base colour and its emission.
static bool unlight(scene_material *m) {
    if (m->unlit)
        return false;
    bool is_even = m->textures[SCENE_SLOT_EMISSIVE].image == SCENE_NONE;
    m->adds_emission = is_even && m->properties;
    for (int i = 0; i < 3 && is_even && !m->adds_emission; i++)
        m->base_color[i] += m->emissive[i];
    m->unlit = true;
    return true;
}

static bool drop_texture(scene_material *m, scene_slot slot) {
    bool had_one = m->textures[slot].image != SCENE_NONE;
    m->textures[slot].image = SCENE_NONE;
    return had_one;
}

// A solid's far side would be a second layer of a translucent point or line.
static bool drop_far_side(scene_material *m) {
    bool shows = m->double_sided && (m->alpha == SCENE_ALPHA_BLEND || m->transmission > 0);
    m->double_sided &= !shows;
    return shows;
}

uint32_t solid_material(reader *r, json_t *copies, uint32_t material, bool is_default,
                        const json_t *primitive) {
    const json_t *attributes = get_object(r, primitive, "attributes");
    bool has_normals = has(attributes, "NORMAL"), has_tangents = has_normals && has(attributes, "TANGENT");
    if (r->failed)
        return material;
    scene_material m = r->scene->materials[material];
    m.is_blank = is_default && !has_normals && !has(attributes, "COLOR_0");
    bool is_changed = drop_far_side(&m);
    is_changed |= !has_normals && unlight(&m);
    is_changed |= !has_tangents && drop_texture(&m, SCENE_SLOT_NORMAL);
    is_changed |= !has_tangents && drop_texture(&m, SCENE_SLOT_CLEARCOAT_NORMAL);
    if (!is_changed)
        return material;

    char key[24];
    snprintf(key, sizeof key, "%u %d", material, has_normals + has_tangents - m.is_blank);
    if (json_object_get(copies, key))
        return (uint32_t)json_integer_value(json_object_get(copies, key));
    uint32_t copy = r->scene->material_count;
    if (json_object_set_new(copies, key, json_integer(copy)) != 0 || !scene_add_material(r->scene))
        reader_out_of_memory(r);
    else
        r->scene->materials[copy] = m;
    return copy;
}
