// Adds, reports, changes and removes whole instances, with all the parts that staging has cut them into.
#include "api/objects.h"

static const double *entries_of(const gnr_instance_desc *d) {
    return (const double *)d->world_from_object;
}

static bool check_instance(const gnr_scene *s, const gnr_instance_desc *d, failure *why) {
    const scene *data = &s->data;
    if (!numbers_check(&s->meshes, "gnr_instance_desc.mesh", d->mesh, "mesh", why) ||
        !check_coordinates("gnr_instance_desc.world_from_object", entries_of(d), 12, why))
        return false;
    EXPECT(d->object == GNR_NONE || d->object < GNR_MAX_OBJECTS,
           "gnr_instance_desc.object is %u, but must be below %d", d->object, GNR_MAX_OBJECTS);
    if (d->material == GNR_NONE)
        return true;
    if (!numbers_check(&s->materials, "gnr_instance_desc.material", d->material, "material", why))
        return false;
    const scene_mesh *mesh = &data->meshes[scene_find_mesh(s, d->mesh)];
    bool has_normal_map = data->materials[d->material].textures[SCENE_SLOT_NORMAL].image != SCENE_NONE;
    EXPECT(!has_normal_map || !mesh->normals || mesh->tangents,
           "gnr_instance_desc.material %u has a normal map, but mesh %u has no tangents", d->material,
           d->mesh);
    return true;
}

static bool resolve_material(gnr_scene *s, gnr_instance_desc *d, failure *why) {
    if (d->material != GNR_NONE)
        return true;
    if (s->default_material == SCENE_NONE && !gnr_add_material(s, NULL, &s->default_material, why->message))
        return false;
    d->material = s->default_material;
    return true;
}

static bool check_number(const gnr_scene *s, uint32_t index, failure *why) {
    return check_scene(s, why) && numbers_check(&s->instances, "index", index, "instance", why);
}

bool gnr_add_instance(gnr_scene *s, const gnr_instance_desc *desc, uint32_t *index, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_instance_desc d;
    if (!check_scene(s, why) || !TAKE(gnr_instance_desc, desc, &d) || !check_instance(s, &d, why) ||
        !resolve_material(s, &d, why))
        return false;
    scene_instance part = {.mesh = scene_find_mesh(s, d.mesh),
                           .material = d.material,
                           .node = SCENE_NONE,
                           .skin = SCENE_NONE,
                           .casts_shadow = d.casts_shadow,
                           .is_shadow_stated = true};
    uint32_t split_part = s->data.meshes[part.mesh].split_part;
    whole_pattern pattern = {{part, part}, split_part ? 2 : 1};
    pattern.parts[1].mesh = split_part;
    return whole_add(s, &pattern, &d, index, why);
}

static gnr_instance_desc report_instance(const gnr_scene *s, uint32_t index) {
    const scene_instance *instance = whole_first_part(s, index);
    gnr_instance_desc d = {.mesh = s->wholes[index].mesh,
                           .material = s->data.materials[instance->material].number,
                           .casts_shadow = instance->casts_shadow,
                           .name =
                               whole_is_ground(s, index) ? GROUND_NAME : instance_name(&s->data, instance),
                           .object = instance->object};
    affine placement = scene_unshifted(s, s->data.nodes[instance->node].world_from_node);
    memcpy(d.world_from_object, placement.m, sizeof d.world_from_object);
    return d;
}

bool gnr_get_instance(const gnr_scene *s, uint32_t index, gnr_instance_desc *desc, char *error) {
    failure *why = FAILURE_IN(error);
    if (!check_number(s, index, why))
        return false;
    gnr_instance_desc own = report_instance(s, index);
    return GIVE(gnr_instance_desc, &own, desc);
}

// Takes a descriptor that differs from the instance's own, which is `now`.
static bool take_change(gnr_scene *s, uint32_t index, const gnr_instance_desc *desc, gnr_instance_desc *now,
                        gnr_instance_desc *d, failure *why) {
    if (!check_number(s, index, why) || !TAKE(gnr_instance_desc, desc, d))
        return false;
    *now = report_instance(s, index);
    EXPECT(d->mesh == now->mesh, "gnr_instance_desc.mesh is %u, but instance %u cannot change from mesh %u",
           d->mesh, index, now->mesh);
    return check_instance(s, d, why);
}

// What staging or the reader chose for a part stays, unless the host has changed that field.
static void change_part(scene_instance *part, const gnr_instance_desc *now, const gnr_instance_desc *d) {
    if (d->material != now->material)
        part->material = d->material;
    if (d->casts_shadow != now->casts_shadow) {
        part->casts_shadow = d->casts_shadow;
        part->is_shadow_stated = true;
        part->is_mark = false;
    }
}

bool gnr_copy_instance(gnr_scene *s, uint32_t original, const gnr_instance_desc *desc, uint32_t *index,
                       char *error) {
    failure *why = FAILURE_IN(error);
    gnr_instance_desc now, d;
    if (!take_change(s, original, desc, &now, &d, why))
        return false;
    EXPECT(!instance_has_rig(&s->data, whole_first_part(s, original)),
           "instance %u is skinned or morphed, so it cannot be copied", original);
    if (!resolve_material(s, &d, why))
        return false;
    whole_pattern pattern = {0};
    for (const scene_instance *part = whole_first_part(s, original); part; part = whole_next_part(s, part)) {
        scene_instance *copy = &pattern.parts[pattern.part_count++];
        *copy = *part;
        copy->node = SCENE_NONE;
        copy->is_hidden = false;
        change_part(copy, &now, &d);
    }
    return whole_add(s, &pattern, &d, index, why);
}

// A renderer follows a node from frame to frame only if it knew the node to be moving.
static bool move_instance(gnr_scene *s, uint32_t index, const gnr_instance_desc *d, failure *why) {
    uint32_t node = whole_first_part(s, index)->node;
    if (node != s->wholes[index].own_node || (s->state == SCENE_STAGED && !s->data.nodes[node].moving)) {
        if (!whole_take_node(s, index, d->name, &node, why))
            return false;
        scene_rearrange(s);
        for (scene_instance *part = whole_first_part(s, index); part; part = whole_next_part(s, part))
            part->node = node;
    }
    own_node_place(s, node, d->world_from_object);
    s->view.is_outdated = true;
    return true;
}

bool gnr_set_instance(gnr_scene *s, uint32_t index, const gnr_instance_desc *desc, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_instance_desc now, d;
    if (!take_change(s, index, desc, &now, &d, why))
        return false;
    d.name = now.name;
    d.object = d.object == GNR_NONE ? now.object : d.object;
    bool is_moved = !doubles_are_equal(entries_of(&d), entries_of(&now), 12);
    EXPECT(!is_moved || !instance_has_rig(&s->data, whole_first_part(s, index)),
           "gnr_instance_desc.world_from_object cannot change, since instance %u is skinned or morphed",
           index);
    if (!numbers_reserve(&s->objects, d.object + 1, why) || !resolve_material(s, &d, why) ||
        (is_moved && !move_instance(s, index, &d, why)))
        return false;
    if (d.casts_shadow == now.casts_shadow && d.material == now.material && d.object == now.object)
        return true;
    scene_rearrange(s);
    whole_release(s, index);
    for (scene_instance *part = whole_first_part(s, index); part; part = whole_next_part(s, part)) {
        change_part(part, &now, &d);
        part->object = d.object;
    }
    whole_hold(s, index);
    return true;
}

bool gnr_remove_instance(gnr_scene *s, uint32_t index, char *error) {
    if (!check_number(s, index, FAILURE_IN(error)))
        return false;
    whole_remove(s, index);
    if (whole_is_ground(s, index))
        s->staged.ground = GNR_NONE;
    return true;
}
