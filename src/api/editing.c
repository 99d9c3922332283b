// Adds, reports and changes instances and lights. An object that the host places gets a root node of its own,
// so that nothing else moves with it, and no change has to visit the other nodes.
#include "api/objects.h"

#include <float.h>
#include <stdlib.h>

_Static_assert((int)GNR_LIGHT_POINT == (int)SCENE_LIGHT_POINT && (int)GNR_LIGHT_SPOT == (int)SCENE_LIGHT_SPOT,
               "a gnr_light_kind is a scene_light_kind");

void scene_revise(gnr_scene *s) {
    probe_destroy(s->probe);
    s->probe = NULL;
    s->revision++;
}

affine scene_shifted(const gnr_scene *s, const double rows[3][4]) {
    affine placement = affine_from_doubles(rows);
    placement.m[0][3] += s->data.origin.x;
    placement.m[1][3] += s->data.origin.y;
    placement.m[2][3] += s->data.origin.z;
    return placement;
}

affine scene_unshifted(const gnr_scene *s, affine placement) {
    placement.m[0][3] -= s->data.origin.x;
    placement.m[1][3] -= s->data.origin.y;
    placement.m[2][3] -= s->data.origin.z;
    return placement;
}

static void place_own_node(gnr_scene *s, uint32_t node, const double rows[3][4]) {
    memcpy(s->data.nodes[node].parent_from_node.m, rows, sizeof(affine));
    s->data.nodes[node].world_from_node = scene_shifted(s, rows);
}

// `name` may be null.
static bool add_own_node(gnr_scene *s, const char *name, bool is_moving, uint32_t *index, failure *why) {
    char *copy = name ? strdup(name) : NULL;
    scene_node *node = copy || !name ? scene_add_node(&s->data, SCENE_NONE, affine_identity()) : NULL;
    if (!node) {
        free(copy);
        return FAIL(why, "out of memory");
    }
    node->name = copy;
    node->moving = is_moving;
    *index = s->data.node_count - 1;
    return true;
}

// A renderer follows a node from frame to frame only if it knew the node to be moving.
static bool moves_freely(const gnr_scene *s, uint32_t node) {
    return node >= s->loaded_node_count && (s->state == SCENE_UNSTAGED || s->data.nodes[node].moving);
}

static bool are_equal(const double *a, const double *b, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (a[i] != b[i])
            return false;
    return true;
}

// ---- Instances ----

static const double *entries_of(const gnr_instance_desc *d) {
    return (const double *)d->world_from_object;
}

static bool check_instance(const scene *data, const gnr_instance_desc *d, failure *why) {
    if (!check_index("gnr_instance_desc.mesh", d->mesh, "mesh", data->mesh_count, why) ||
        !check_coordinates("gnr_instance_desc.world_from_object", entries_of(d), 12, why))
        return false;
    if (d->material == GNR_NONE)
        return true;
    if (!check_index("gnr_instance_desc.material", d->material, "material", data->material_count, why))
        return false;
    const scene_mesh *mesh = &data->meshes[d->mesh];
    EXPECT(data->materials[d->material].textures[SCENE_SLOT_NORMAL].image == SCENE_NONE || !mesh->normals ||
               mesh->tangents,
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

bool gnr_add_instance(gnr_scene *s, const gnr_instance_desc *desc, uint32_t *index, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_instance_desc d;
    uint32_t node;
    if (!check_scene(s, why) || !TAKE(gnr_instance_desc, desc, &d) ||
        !check_room("instances", s->data.instance_count, why) || !check_instance(&s->data, &d, why) ||
        !resolve_material(s, &d, why))
        return false;
    scene_revise(s);
    if (!add_own_node(s, NULL, false, &node, why))
        return false;
    place_own_node(s, node, d.world_from_object);
    scene_instance *instance = scene_add_instance(&s->data, d.mesh, d.material, node);
    EXPECT(instance, "out of memory");
    instance->casts_shadow = d.casts_shadow;
    instance->is_shadow_stated = true;
    if (index)
        *index = s->data.instance_count - 1;
    return true;
}

static gnr_instance_desc describe_instance(const gnr_scene *s, uint32_t index) {
    const scene_instance *instance = &s->data.instances[index];
    const scene_node *node = &s->data.nodes[instance->node];
    gnr_instance_desc d = {.mesh = instance->mesh,
                           .material = instance->material,
                           .casts_shadow = instance->casts_shadow,
                           .name = node->name};
    affine placement = scene_unshifted(s, node->world_from_node);
    memcpy(d.world_from_object, placement.m, sizeof d.world_from_object);
    return d;
}

bool gnr_get_instance(const gnr_scene *s, uint32_t index, gnr_instance_desc *desc, char *error) {
    failure *why = FAILURE_IN(error);
    if (!check_scene(s, why) || !check_index("index", index, "instance", s->data.instance_count, why))
        return false;
    gnr_instance_desc own = describe_instance(s, index);
    return GIVE(gnr_instance_desc, &own, desc);
}

static bool move_instance(gnr_scene *s, uint32_t index, const gnr_instance_desc *d, failure *why) {
    scene_instance *instance = &s->data.instances[index];
    bool is_staged = s->state == SCENE_STAGED;
    if (!moves_freely(s, instance->node)) {
        scene_revise(s);
        // The parts that staging cut from an instance share its node, and so move with it if that is its own.
        if (instance->node >= s->loaded_node_count)
            s->data.nodes[instance->node].moving = true;
        else if (!add_own_node(s, s->data.nodes[instance->node].name, is_staged, &instance->node, why))
            return false;
    }
    place_own_node(s, instance->node, d->world_from_object);
    return true;
}

bool gnr_set_instance(gnr_scene *s, uint32_t index, const gnr_instance_desc *desc, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_instance_desc d;
    if (!check_scene(s, why) || !check_index("index", index, "instance", s->data.instance_count, why) ||
        !TAKE(gnr_instance_desc, desc, &d))
        return false;
    scene_instance *instance = &s->data.instances[index];
    gnr_instance_desc now = describe_instance(s, index);
    bool is_moved = !are_equal(entries_of(&d), entries_of(&now), 12);
    EXPECT(d.mesh == now.mesh, "gnr_instance_desc.mesh is %u, but instance %u has mesh %u for good", d.mesh,
           index, now.mesh);
    EXPECT(!is_moved || (instance->skin == SCENE_NONE && s->data.nodes[instance->node].weight_count == 0),
           "gnr_instance_desc.world_from_object cannot change, since instance %u is skinned or morphed",
           index);
    if (!check_instance(&s->data, &d, why) || !resolve_material(s, &d, why) ||
        (is_moved && !move_instance(s, index, &d, why)))
        return false;
    if (d.material != now.material || d.casts_shadow != now.casts_shadow)
        scene_revise(s);
    instance->material = d.material;
    instance->is_shadow_stated |= d.casts_shadow != now.casts_shadow;
    instance->casts_shadow = d.casts_shadow;
    return true;
}

// ---- Lights ----

static bool is_mounted_sun(const gnr_scene *s, uint32_t index) {
    return s->state == SCENE_STAGED && index == s->view.sun.light;
}

static bool check_light(const gnr_light_desc *d, failure *why) {
    double widest = d->kind == GNR_LIGHT_SUN ? WIDEST_SUN : GNR_MAX_COORDINATE;
    EXPECT(d->range > 0, "gnr_light_desc.range is %g, but must be above 0", d->range);
    return check_choice("gnr_light_desc.kind", d->kind, GNR_LIGHT_SPOT, why) &&
           check_floats("gnr_light_desc.color", d->color, 3, 0, FLT_MAX, why) &&
           check_floats("gnr_light_desc.intensity", &d->intensity, 1, 0, FLT_MAX, why) &&
           check_floats("gnr_light_desc.outer_cone", &d->outer_cone, 1, 0, (float)(PI / 2), why) &&
           check_floats("gnr_light_desc.inner_cone", &d->inner_cone, 1, 0, d->outer_cone, why) &&
           check_floats("gnr_light_desc.radius", &d->radius, 1, 0, widest, why);
}

static bool find_light_placement(const gnr_light_desc *d, affine *placement, failure *why) {
    if (!check_coordinates("gnr_light_desc.position", d->position, 3, why) ||
        !check_coordinates("gnr_light_desc.direction", d->direction, 3, why))
        return false;
    bool has_axis = d->kind != GNR_LIGHT_POINT;
    EXPECT(!has_axis || dvec3_length(dvec3_from_doubles(d->direction)) > 0,
           "gnr_light_desc.direction is zero");
    *placement =
        has_axis ? affine_look_at((dvec3){0, 0, 0}, dvec3_from_doubles(d->direction)) : affine_identity();
    for (int row = 0; row < 3; row++)
        placement->m[row][3] = d->position[row];
    return true;
}

static void store_light(scene_light *light, const gnr_light_desc *d) {
    memcpy(light->color, d->color, sizeof light->color);
    light->intensity = d->intensity;
    light->range = d->kind == GNR_LIGHT_SUN ? INFINITY : d->range;
    light->inner_cone = d->inner_cone;
    light->outer_cone = d->outer_cone;
    light->size = d->radius;
    light->casts_shadow = d->casts_shadow;
}

bool gnr_add_light(gnr_scene *s, const gnr_light_desc *desc, uint32_t *index, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_light_desc d;
    affine placement;
    uint32_t node;
    if (!check_scene(s, why) || !TAKE(gnr_light_desc, desc, &d) ||
        !check_room("lights", s->data.light_count, why) || !check_light(&d, why) ||
        !find_light_placement(&d, &placement, why))
        return false;
    scene_revise(s);
    if (!add_own_node(s, NULL, false, &node, why))
        return false;
    place_own_node(s, node, placement.m);
    scene_light *light = scene_add_light(&s->data, (scene_light_kind)d.kind, node);
    EXPECT(light, "out of memory");
    store_light(light, &d);
    if (index)
        *index = s->data.light_count - 1;
    return true;
}

static gnr_light_desc describe_light(const gnr_scene *s, uint32_t index) {
    const scene_light *light = &s->data.lights[index];
    affine placement = scene_unshifted(s, s->data.nodes[light->node].world_from_node);
    // A sun that has set keeps the strength that it will rise with.
    gnr_light_desc d = {.kind = (gnr_light_kind)light->kind,
                        .intensity = is_mounted_sun(s, index) ? s->view.sun.intensity : light->intensity,
                        .range = light->range,
                        .inner_cone = light->inner_cone,
                        .outer_cone = light->outer_cone,
                        .radius = light->size,
                        .casts_shadow = light->casts_shadow,
                        .name = light->name};
    memcpy(d.color, light->color, sizeof d.color);
    dvec3_store(d.position, affine_column(&placement, 3));
    dvec3_store(d.direction, dvec3_normalize(affine_direction(&placement, (dvec3){0, 0, -1})));
    return d;
}

bool gnr_get_light(const gnr_scene *s, uint32_t index, gnr_light_desc *desc, char *error) {
    failure *why = FAILURE_IN(error);
    if (!check_scene(s, why) || !check_index("index", index, "light", s->data.light_count, why))
        return false;
    gnr_light_desc own = describe_light(s, index);
    return GIVE(gnr_light_desc, &own, desc);
}

// A renderer notices that a light has another node, so this needs no new upload.
static bool move_light(gnr_scene *s, uint32_t index, const gnr_light_desc *d, failure *why) {
    affine placement;
    uint32_t *node = is_mounted_sun(s, index) ? &s->view.sun.own_node : &s->data.lights[index].node;
    if (!find_light_placement(d, &placement, why) ||
        (!moves_freely(s, *node) && !add_own_node(s, NULL, s->state == SCENE_STAGED, node, why)))
        return false;
    place_own_node(s, *node, placement.m);
    if (is_mounted_sun(s, index)) {
        s->staged.turn = (bearing){NAN, NAN};
        s->pose.turn_sun[0] = s->pose.turn_sun[1] = NAN;
    }
    return true;
}

bool gnr_set_light(gnr_scene *s, uint32_t index, const gnr_light_desc *desc, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_light_desc d;
    if (!check_scene(s, why) || !check_index("index", index, "light", s->data.light_count, why) ||
        !TAKE(gnr_light_desc, desc, &d) || !check_light(&d, why))
        return false;
    gnr_light_desc now = describe_light(s, index);
    EXPECT(d.kind == now.kind, "gnr_light_desc.kind is %d, but light %u is of kind %d for good", (int)d.kind,
           index, (int)now.kind);
    bool is_moved = (d.kind != GNR_LIGHT_SUN && !are_equal(d.position, now.position, 3)) ||
                    (d.kind != GNR_LIGHT_POINT && !are_equal(d.direction, now.direction, 3));
    if (is_moved && !move_light(s, index, &d, why))
        return false;
    store_light(&s->data.lights[index], &d);
    if (is_mounted_sun(s, index)) {
        s->view.sun.intensity = d.intensity;
        scene_apply_pose(s);
    }
    return true;
}
