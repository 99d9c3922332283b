// Adds, reports and changes lights.
#include "api/objects.h"
#include "scene/property.h"

#include <float.h>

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
    if (!own_node_add(s, NULL, false, &node, why))
        return false;
    own_node_place(s, node, placement.m);
    scene_light *light = scene_add_light(&s->data, (scene_light_kind)d.kind, node);
    EXPECT(light, "out of memory");
    store_light(light, &d);
    light->is_added = true;
    if (index)
        *index = s->data.light_count - 1;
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
    gnr_light_desc own = report_light(s, index);
    return GIVE(gnr_light_desc, &own, desc);
}

// A renderer notices that a light has another node, so this needs no new upload.
static bool move_light(gnr_scene *s, uint32_t index, const gnr_light_desc *d, failure *why) {
    affine placement;
    uint32_t *node = is_mounted_sun(s, index) ? &s->view.sun.own_node : &s->data.lights[index].node;
    if (!find_light_placement(d, &placement, why) ||
        (!own_node_moves(s, *node) && !own_node_add(s, NULL, s->state == SCENE_STAGED, node, why)))
        return false;
    own_node_place(s, *node, placement.m);
    s->data.lights[index].is_hidden = false;
    if (is_mounted_sun(s, index)) {
        s->staged.turn = (bearing){NAN, NAN};
        s->pose.turn_sun[0] = s->pose.turn_sun[1] = NAN;
    }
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
    if (!check_scene(s, why) || !check_index("index", index, "light", s->data.light_count, why) ||
        !TAKE(gnr_light_desc, desc, &d) || !check_light(&d, why))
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
