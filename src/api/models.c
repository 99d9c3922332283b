// Moves the model of one scene into another. Only what its instances use comes along, as it is at rest.
#include "api/objects.h"

#include <gnomon/study.h>
#include <stdlib.h>

typedef struct transfer {
    gnr_scene *to, *from;
    gnr_model_desc desc;
    bool is_one_object;
    // Each of these gives 1 more than what an element of `from` has become, or 0 until it has been moved.
    uint32_t *meshes, *materials, *images, *names, *objects;
    uint32_t first_node, first_skin; // They are SCENE_NONE until the rig has been copied.
    failure *why;
} transfer;

static bool move_name(const transfer *t, uint32_t *name) {
    if (*name == 0)
        return true;
    uint32_t *known = &t->names[*name - 1];
    if (*known == 0)
        *known = scene_add_name(&t->to->data, t->from->data.names[*name - 1]);
    *name = *known;
    return *known || FAIL(t->why, "out of memory");
}

static bool move_image(const transfer *t, uint32_t *image) {
    if (*image == SCENE_NONE)
        return true;
    uint32_t *known = &t->images[*image];
    if (*known == 0) {
        scene_image *moved = scene_add_image(&t->to->data);
        if (!moved)
            return FAIL(t->why, "out of memory");
        *moved = t->from->data.images[*image];
        t->from->data.images[*image].pixels = NULL;
        *known = t->to->data.image_count;
    }
    *image = *known - 1;
    return true;
}

static bool move_material(const transfer *t, uint32_t *index) {
    uint32_t *known = &t->materials[*index];
    if (*known == 0) {
        scene_material m = t->from->data.materials[*index];
        m.properties = 0;
        for (int slot = 0; slot < SCENE_SLOT_COUNT; slot++)
            if (!move_image(t, &m.textures[slot].image))
                return false;
        if (!move_name(t, &m.name) || !scene_take_material(t->to, &m, known, t->why))
            return false;
        ++*known;
    }
    *index = *known - 1;
    return true;
}

static bool move_mesh(const transfer *t, uint32_t index, uint32_t *number) {
    uint32_t *known = &t->meshes[index];
    if (*known == 0) {
        if (!scene_take_mesh(t->to, &t->from->data.meshes[index], known, t->why))
            return false;
        ++*known;
    }
    *number = *known - 1;
    return true;
}

static affine placed(const transfer *t, const scene_node *node) {
    affine world_from_model = affine_from_doubles(t->desc.world_from_model);
    return affine_multiply(&world_from_model, &node->world_from_node);
}

// A skin needs its joints and a morph its weights, so these instances keep their nodes. All become roots.
static bool move_rig(transfer *t) {
    scene *to = &t->to->data, *from = &t->from->data;
    t->first_node = to->node_count;
    t->first_skin = to->skin_count;
    for (scene_node *node = from->nodes; node < from->nodes + from->node_count; node++) {
        const char *name = t->desc.name ? t->desc.name : node->name;
        scene_node *root = scene_add_node(to, SCENE_NONE, placed(t, node));
        if (!root || (node->weight_count > 0 && !scene_add_weights(root, node->weight_count)))
            return FAIL(t->why, "out of memory");
        for (uint32_t i = 0; i < node->weight_count; i++)
            root->weights[i] = root->rest_weights[i] = node->weights[i];
        root->world_from_node = scene_shifted(t->to, root->parent_from_node.m);
        root->name = name ? strdup(name) : NULL;
        if (name && !root->name)
            return FAIL(t->why, "out of memory");
    }
    for (scene_skin *skin = from->skins; skin < from->skins + from->skin_count; skin++) {
        if (!scene_add_skin(to, *skin))
            return FAIL(t->why, "out of memory");
        for (uint32_t i = 0; i < skin->joint_count; i++)
            skin->joints[i] += t->first_node;
        *skin = (scene_skin){0};
    }
    return true;
}

static bool move_instance(transfer *t, const scene_instance *instance, uint32_t *index) {
    const scene *from = &t->from->data;
    whole_pattern pattern = {{*instance}, 1};
    scene_instance *part = pattern.parts;
    uint32_t *object = &t->objects[t->is_one_object ? 0 : instance->object];
    gnr_instance_desc d = {.name = t->desc.name ? t->desc.name : instance_name(from, instance),
                           .object = *object - 1};
    affine placement = placed(t, &from->nodes[instance->node]);
    memcpy(d.world_from_object, placement.m, sizeof d.world_from_object);
    bool has_rig = instance_has_rig(from, instance);
    if (!move_mesh(t, instance->mesh, &d.mesh) || !move_material(t, &part->material) ||
        !move_name(t, &part->mesh_name) || !move_name(t, &part->material_name) ||
        (has_rig && t->first_node == SCENE_NONE && !move_rig(t)))
        return false;
    part->mesh = scene_find_mesh(t->to, d.mesh);
    part->node = has_rig ? part->node + t->first_node : SCENE_NONE;
    part->skin += part->skin == SCENE_NONE ? 0 : t->first_skin;
    if (!whole_add(t->to, &pattern, &d, index, t->why))
        return false;
    *object = d.object + 1;
    return true;
}

static bool move_instances(transfer *t, uint32_t *indices) {
    const scene *from = &t->from->data;
    for (uint32_t i = 0; indices && i < t->from->instances.count; i++)
        indices[i] = GNR_NONE;
    for (const scene_instance *each = from->instances; each < from->instances + from->instance_count; each++)
        if (!scene_hides_instance(from, each) &&
            !move_instance(t, each, indices ? &indices[each->number] : NULL))
            return false;
    t->to->report.requires_volume |= t->from->report.requires_volume;
    return true;
}

static bool check_sum(const char *plural, const numbers *own, const numbers *added, failure *why) {
    uint32_t a = own->count - own->free_count, b = added->count - added->free_count;
    EXPECT(a + b <= GNR_MAX_OBJECTS, "scene has %u %s and other has %u, but a scene holds at most %d", a,
           plural, b, GNR_MAX_OBJECTS);
    return true;
}

static bool check_transfer(const transfer *t, failure *why) {
    if (!check_scene(t->to, why))
        return false;
    EXPECT(t->from, "other is null");
    EXPECT(t->from->state == SCENE_UNSTAGED, "other is staged; add it as it was loaded");
    return check_coordinates("gnr_model_desc.world_from_model", (const double *)t->desc.world_from_model, 12,
                             why) &&
           check_sum("meshes", &t->to->meshes, &t->from->meshes, why) &&
           check_sum("materials", &t->to->materials, &t->from->materials, why) &&
           check_sum("instances", &t->to->instances, &t->from->instances, why) &&
           check_sum("objects", &t->to->objects, &t->from->objects, why);
}

static bool take_over(transfer *t, uint32_t *indices, failure *why) {
    const scene *from = &t->from->data;
    scene_revise(t->to);
    if (!scene_settle(t->to, why))
        return false;
    t->meshes = calloc((size_t)from->mesh_count + from->material_count + from->image_count +
                           from->name_count + t->from->objects.count + 1,
                       sizeof *t->meshes);
    EXPECT(t->meshes, "out of memory");
    t->materials = t->meshes + from->mesh_count;
    t->images = t->materials + from->material_count;
    t->names = t->images + from->image_count;
    t->objects = t->names + from->name_count;
    bool ok = move_instances(t, indices);
    free(t->meshes);
    return ok;
}

static bool add_model(gnr_scene *s, gnr_scene *other, const gnr_model_desc *desc, bool is_one_object,
                      uint32_t *indices, failure *why) {
    EXPECT(!other || s != other, "other is the scene itself; load the file twice");
    transfer t = {s, other, .is_one_object = is_one_object, .first_node = SCENE_NONE, .why = why};
    bool is_added =
        TAKE(gnr_model_desc, desc, &t.desc) && check_transfer(&t, why) && take_over(&t, indices, why);
    gnr_destroy_scene(other);
    return is_added;
}

bool gnr_add_model(gnr_scene *s, gnr_scene *other, const gnr_model_desc *desc, uint32_t *indices,
                   char *error) {
    return add_model(s, other, desc, true, indices, FAILURE_IN(error));
}

bool gnr_add_context(gnr_scene *s, gnr_scene *other, char *error) {
    return add_model(s, other, NULL, false, NULL, FAILURE_IN(error));
}
