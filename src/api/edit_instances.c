// Adds, reports and changes whole instances, with all the parts that staging has cut them into.
#include "api/objects.h"
#include "base/integers.h"
#include "stage/edits/submesh.h"

static const double *entries_of(const gnr_instance_desc *d) {
    return (const double *)d->world_from_object;
}

static bool check_instance(const gnr_scene *s, const gnr_instance_desc *d, failure *why) {
    const scene *data = &s->data;
    if (!check_index("gnr_instance_desc.mesh", d->mesh, "mesh", scene_count_meshes(s), why) ||
        !check_coordinates("gnr_instance_desc.world_from_object", entries_of(d), 12, why))
        return false;
    EXPECT(d->object == GNR_NONE || d->object < GNR_MAX_OBJECTS,
           "gnr_instance_desc.object is %u, but must be below %d", d->object, GNR_MAX_OBJECTS);
    if (d->material == GNR_NONE)
        return true;
    if (!check_index("gnr_instance_desc.material", d->material, "material", data->material_count, why))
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

static bool add_parts(gnr_scene *s, const gnr_instance_desc *d, uint32_t node, failure *why) {
    scene *data = &s->data;
    uint32_t mesh = scene_find_mesh(s, d->mesh), first_part = data->instance_count;
    uint32_t object_count = data->object_count;
    scene_instance *instance = scene_add_instance(data, mesh, d->material, node);
    EXPECT(instance, "out of memory");
    uint32_t object = instance->object = d->object == GNR_NONE ? object_count : d->object;
    instance->number = s->whole_count;
    instance->casts_shadow = d->casts_shadow;
    instance->is_shadow_stated = true;
    uint32_t split_part = data->meshes[mesh].split_part;
    if (split_part && !submesh_add_instance(data, first_part, split_part)) {
        data->instance_count--;
        return FAIL(why, "out of memory");
    }
    data->object_count = max_u32(object_count, object + 1);
    s->wholes[s->whole_count++] = (whole_instance){first_part, d->mesh};
    return true;
}

bool gnr_add_instance(gnr_scene *s, const gnr_instance_desc *desc, uint32_t *index, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_instance_desc d;
    uint32_t node;
    if (!check_scene(s, why) || !TAKE(gnr_instance_desc, desc, &d) ||
        !check_room("instances", s->whole_count, why) || !check_instance(s, &d, why) ||
        !scene_reserve_wholes(s, 1, why) || !resolve_material(s, &d, why))
        return false;
    scene_revise(s);
    if (!own_node_add(s, d.name, false, &node, why) || !add_parts(s, &d, node, why))
        return false;
    own_node_place(s, node, d.world_from_object);
    if (index)
        *index = s->whole_count - 1;
    return true;
}

// A copy of EXT_mesh_gpu_instancing goes by the name of the node that lists it.
static const char *name_of(const gnr_scene *s, const scene_instance *instance) {
    const scene_node *node = &s->data.nodes[instance->node];
    while (!node->name && node->shares_weights)
        node = &s->data.nodes[node->parent];
    if (s->state == SCENE_STAGED && instance->number == s->staged.ground)
        return GROUND_NAME;
    return node->name || !instance->mesh_name ? node->name : s->data.names[instance->mesh_name - 1];
}

static gnr_instance_desc report_instance(const gnr_scene *s, uint32_t index) {
    const scene_instance *instance = &s->data.instances[s->wholes[index].first_part];
    const scene_node *node = &s->data.nodes[instance->node];
    gnr_instance_desc d = {.mesh = s->wholes[index].mesh,
                           .material = s->data.materials[instance->material].number,
                           .casts_shadow = instance->casts_shadow,
                           .name = name_of(s, instance),
                           .object = instance->object};
    affine placement = scene_unshifted(s, node->world_from_node);
    memcpy(d.world_from_object, placement.m, sizeof d.world_from_object);
    return d;
}

bool gnr_get_instance(const gnr_scene *s, uint32_t index, gnr_instance_desc *desc, char *error) {
    failure *why = FAILURE_IN(error);
    if (!check_scene(s, why) || !check_index("index", index, "instance", s->whole_count, why))
        return false;
    gnr_instance_desc own = report_instance(s, index);
    return GIVE(gnr_instance_desc, &own, desc);
}

// Gives the node that now places the instance.
static bool move_instance(gnr_scene *s, const gnr_instance_desc *d, uint32_t *node, failure *why) {
    if (!own_node_moves(s, *node)) {
        scene_revise(s);
        if (*node >= s->loaded_node_count)
            s->data.nodes[*node].moving = true;
        else if (!own_node_add(s, d->name, s->state == SCENE_STAGED, node, why))
            return false;
    }
    own_node_place(s, *node, d->world_from_object);
    return true;
}

static scene_instance *next_part(gnr_scene *s, const scene_instance *part) {
    return part->next_part ? &s->data.instances[part->next_part] : NULL;
}

bool gnr_set_instance(gnr_scene *s, uint32_t index, const gnr_instance_desc *desc, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_instance_desc d;
    if (!check_scene(s, why) || !check_index("index", index, "instance", s->whole_count, why) ||
        !TAKE(gnr_instance_desc, desc, &d))
        return false;
    scene_instance *first = &s->data.instances[s->wholes[index].first_part];
    uint32_t node = first->node;
    gnr_instance_desc now = report_instance(s, index);
    bool is_moved = !doubles_are_equal(entries_of(&d), entries_of(&now), 12);
    EXPECT(d.mesh == now.mesh, "gnr_instance_desc.mesh is %u, but instance %u cannot change from mesh %u",
           d.mesh, index, now.mesh);
    EXPECT(!is_moved || (first->skin == SCENE_NONE && s->data.nodes[node].weight_count == 0),
           "gnr_instance_desc.world_from_object cannot change, since instance %u is skinned or morphed",
           index);
    d.name = now.name;
    d.object = d.object == GNR_NONE ? now.object : d.object;
    if (!check_instance(s, &d, why) || !resolve_material(s, &d, why) ||
        (is_moved && !move_instance(s, &d, &node, why)))
        return false;

    bool is_switched = d.casts_shadow != now.casts_shadow;
    if (is_switched || d.material != now.material || d.object != now.object)
        scene_revise(s);
    s->data.object_count = max_u32(s->data.object_count, d.object + 1);
    for (scene_instance *part = first; part; part = next_part(s, part)) {
        part->node = node;
        part->material = d.material == now.material ? part->material : d.material;
        part->object = d.object;
        part->is_shadow_stated |= is_switched;
        part->is_mark &= !is_switched;
        part->casts_shadow = is_switched ? d.casts_shadow : part->casts_shadow;
    }
    return true;
}
