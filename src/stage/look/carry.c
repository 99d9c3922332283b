#include "stage/look/carry.h"

#include "sky/studio.h"
#include "stage/look/sky.h"
#include "stage/stage.h"

// A camera that looks straight down faces the way that the top of its picture points.
double carry_studio_turn(const affine *world_from_camera) {
    dvec3 up = dvec3_normalize(affine_column(world_from_camera, 1));
    dvec3 back = dvec3_normalize(affine_column(world_from_camera, 2));
    return radians(STUDIO_CAMERA_AZIMUTH - bearing_of(dvec3_sub(back, dvec3_scale(up, back.y))).azimuth);
}

static double turn_of(const scene_light *light, carriage c) {
    if (light->is_of_map)
        return c.sky_turn;
    return light->kind == SCENE_LIGHT_SUN || light->is_added ? c.lights_turn : 0;
}

// A light's own node may place other things too, so it is carried on a spare one.
static bool add_spare_nodes(scene *s, carriage c) {
    for (scene_light *light = s->lights; light < s->lights + s->light_count; light++) {
        if (turn_of(light, c) == 0 || light->spare_node != 0)
            continue;
        scene_node *node = scene_add_node(s, SCENE_NONE, affine_identity());
        if (!node)
            return false;
        node->moving = true;
        light->spare_node = s->node_count - 1;
    }
    return true;
}

static void swap_nodes(scene *s, carriage c, bool places) {
    for (scene_light *light = s->lights; light < s->lights + s->light_count; light++) {
        double turn = turn_of(light, c);
        if (turn == 0)
            continue;
        uint32_t from = light->node, to = light->spare_node;
        if (places)
            s->nodes[to].world_from_node = stage_orbit(&s->nodes[from].world_from_node, c.pivot, turn);
        light->node = to;
        light->spare_node = from;
    }
}

static bool is_at_rest(carriage c) {
    return c.lights_turn == 0 && c.sky_turn == 0;
}

bool carry_lights(scene *s, carriage c, scene_sky *sky) {
    *sky = s->sky;
    if (is_at_rest(c))
        return true;
    if (!add_spare_nodes(s, c))
        return false;
    swap_nodes(s, c, true);
    affine identity = affine_identity(), turn = stage_orbit(&identity, (dvec3){0, 0, 0}, c.sky_turn);
    sky_set_glow(&s->sky, affine_direction(&turn, dvec3_from_floats(sky->glow_direction)));
    s->sky.map_turn = (float)remainder(sky->map_turn - c.sky_turn / (2 * PI), 1);
    return true;
}

void carry_back(scene *s, carriage c, const scene_sky *sky) {
    if (!is_at_rest(c))
        swap_nodes(s, c, false);
    s->sky = *sky;
}
