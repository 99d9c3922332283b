// Adds, reports, changes and removes lights.
#include "api/objects.h"
#include "scene/property.h"

#include <float.h>
#include <stdlib.h>

_Static_assert((int)GNR_LIGHT_POINT == (int)SCENE_LIGHT_POINT && (int)GNR_LIGHT_SPOT == (int)SCENE_LIGHT_SPOT,
               "a gnr_light_kind is a scene_light_kind");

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
    light->tag = d->tag;
}

bool scene_number_lights(gnr_scene *s, failure *why) {
    numbers_destroy(&s->lights);
    if (!numbers_extend(&s->lights, s->data.light_count, why))
        return false;
    for (uint32_t i = 0; i < s->data.light_count; i++)
        if (s->data.lights[i].is_removed)
            numbers_release(&s->lights, i);
    return true;
}

static bool check_number(const gnr_scene *s, uint32_t index, failure *why) {
    return check_scene(s, why) && numbers_check(&s->lights, "index", index, "light", why);
}

// A light that takes the place of a removed one takes its nodes too, if it can.
static bool find_place(gnr_scene *s, uint32_t number, failure *why) {
    scene *data = &s->data;
    if (number < data->light_count)
        return own_node_moves(s, data->lights[number].node) ||
               own_node_add(s, &data->lights[number].node, why);
    uint32_t node;
    if (!own_node_add(s, &node, why))
        return false;
    scene_rearrange(s);
    EXPECT(scene_add_light(data, SCENE_LIGHT_POINT, node), "out of memory");
    return true;
}

bool gnr_add_light(gnr_scene *s, const gnr_light_desc *desc, uint32_t *index, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_light_desc d;
    affine placement;
    uint32_t number;
    if (!check_scene(s, why) || !TAKE(gnr_light_desc, desc, &d) ||
        !numbers_find_free(&s->lights, "lights", &number, why) || !check_light(&d, why) ||
        !find_light_placement(&d, &placement, why))
        return false;
    char *name = d.name ? strdup(d.name) : NULL;
    EXPECT(name || !d.name, "out of memory");
    if (!find_place(s, number, why)) {
        free(name);
        return false;
    }
    scene_light *light = &s->data.lights[number];
    *light = (scene_light){name, light->node, (scene_light_kind)d.kind, .is_added = true,
                           .spare_node = light->spare_node};
    store_light(light, &d);
    own_node_place(s, light->node, placement.m);
    numbers_hold(&s->lights, number);
    if (index)
        *index = number;
    return true;
}

static gnr_light_desc report_light(const gnr_scene *s, uint32_t index) {
    const scene_light *light = &s->data.lights[index];
    affine placement = scene_unshifted(s, s->data.nodes[light->node].world_from_node);
    // A sun that has set keeps the strength that it will rise with.
    uint32_t animated = scene_find_property(&s->data, light->properties, offsetof(scene_light, intensity));
    float intensity = is_mounted_sun(s, index) ? s->view.sun.intensity : light->intensity;
    gnr_light_desc d = {.kind = (gnr_light_kind)light->kind,
                        .intensity =
                            animated ? (float)scene_property_at(&s->data, animated)->values[0] : intensity,
                        .range = light->range,
                        .inner_cone = light->inner_cone,
                        .outer_cone = light->outer_cone,
                        .radius = light->size,
                        .casts_shadow = light->casts_shadow,
                        .name = light->name,
                        .tag = light->tag};
    memcpy(d.color, light->color, sizeof d.color);
    dvec3_store(d.position, affine_column(&placement, 3));
    dvec3_store(d.direction, dvec3_normalize(affine_direction(&placement, (dvec3){0, 0, -1})));
    return d;
}

bool gnr_get_light(const gnr_scene *s, uint32_t index, gnr_light_desc *desc, char *error) {
    failure *why = FAILURE_IN(error);
    if (!check_number(s, index, why))
        return false;
    gnr_light_desc own = report_light(s, index);
    return GIVE(gnr_light_desc, &own, desc);
}

static void forget_sun_turn(gnr_scene *s) {
    s->staged.turn = (bearing){NAN, NAN};
    s->pose.turn_sun[0] = s->pose.turn_sun[1] = NAN;
}

// A renderer notices that a light has another node, so this needs no new upload.
static bool move_light(gnr_scene *s, uint32_t index, const gnr_light_desc *d, failure *why) {
    affine placement;
    uint32_t *node = is_mounted_sun(s, index) ? &s->view.sun.own_node : &s->data.lights[index].node;
    if (!find_light_placement(d, &placement, why) ||
        (!own_node_moves(s, *node) && !own_node_add(s, node, why)))
        return false;
    own_node_place(s, *node, placement.m);
    s->data.lights[index].is_hidden = false;
    if (is_mounted_sun(s, index))
        forget_sun_turn(s);
    return true;
}

static bool shines_alike(const gnr_light_desc *a, const gnr_light_desc *b) {
    return a->color[0] == b->color[0] && a->color[1] == b->color[1] && a->color[2] == b->color[2] &&
           a->intensity == b->intensity && a->range == b->range && a->inner_cone == b->inner_cone &&
           a->outer_cone == b->outer_cone;
}

bool gnr_set_light(gnr_scene *s, uint32_t index, const gnr_light_desc *desc, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_light_desc d;
    if (!check_number(s, index, why) || !TAKE(gnr_light_desc, desc, &d) || !check_light(&d, why))
        return false;
    gnr_light_desc now = report_light(s, index);
    EXPECT(d.kind == now.kind, "gnr_light_desc.kind is %d, but light %u cannot change from kind %d",
           (int)d.kind, index, (int)now.kind);
    bool is_moved = (d.kind != GNR_LIGHT_SUN && !doubles_are_equal(d.position, now.position, 3)) ||
                    (d.kind != GNR_LIGHT_POINT && !doubles_are_equal(d.direction, now.direction, 3));
    if (is_moved && !move_light(s, index, &d, why))
        return false;
    if (!shines_alike(&d, &now))
        s->data.lights[index].properties = 0;
    store_light(&s->data.lights[index], &d);
    if (is_mounted_sun(s, index)) {
        s->view.sun.intensity = d.intensity;
        scene_apply_pose(s);
    }
    return true;
}

// The sky stays as it was staged.
static void unmount_sun(gnr_scene *s) {
    s->data.lights[s->view.sun.light].node = s->view.sun.own_node;
    s->view.sun.light = SCENE_NONE;
    forget_sun_turn(s);
    if (s->staged.exposure == EXPOSED_AS_STAGED)
        s->staged.exposure = EXPOSED_FOR_REMOVED_SUN;
    scene_apply_pose(s);
}

// What is left is a dark lamp with no reach, so that the other lights keep their places and it costs no rays.
bool gnr_remove_light(gnr_scene *s, uint32_t index, char *error) {
    if (!check_number(s, index, FAILURE_IN(error)))
        return false;
    if (is_mounted_sun(s, index))
        unmount_sun(s);
    scene_light *light = &s->data.lights[index];
    free(light->name);
    *light = (scene_light){.node = light->node,
                           .kind = SCENE_LIGHT_POINT,
                           .range = FLT_MIN,
                           .is_added = light->is_added,
                           .spare_node = light->spare_node,
                           .is_removed = true};
    numbers_release(&s->lights, index);
    return true;
}
