#include "stage/look/lights.h"

#include "scene/shapes.h"

#include <stdlib.h>

dvec3 bearing_direction(bearing b) {
    double azimuth = radians(b.azimuth), elevation = radians(b.elevation);
    return (dvec3){sin(azimuth) * cos(elevation), sin(elevation), -cos(azimuth) * cos(elevation)};
}

bearing bearing_of(dvec3 toward) {
    return (bearing){atan2(toward.x, -toward.z) / radians(1),
                     atan2(toward.y, hypot(toward.x, toward.z)) / radians(1)};
}

uint32_t lights_first_shining(const scene *s) {
    for (uint32_t i = 0; i < s->light_count; i++)
        if (light_strength(&s->lights[i]) > 0)
            return i;
    return SCENE_NONE;
}

static void remove_lights(scene *s, bool (*goes)(const scene_light *)) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < s->light_count; i++) {
        if (goes(&s->lights[i]))
            free(s->lights[i].name);
        else
            s->lights[kept++] = s->lights[i];
    }
    s->light_count = kept;
}

static bool is_sun(const scene_light *light) {
    return light->kind == SCENE_LIGHT_SUN;
}

static bool is_own(const scene_light *light) {
    return !light->is_added;
}

void lights_remove_suns(scene *s) {
    remove_lights(s, is_sun);
}

void lights_remove_own(scene *s) {
    remove_lights(s, is_own);
}

static bool add_root_light(scene *s, scene_light_kind kind, affine place, double intensity, double range) {
    scene_light *light =
        scene_add_node(s, SCENE_NONE, place) ? scene_add_light(s, kind, s->node_count - 1) : NULL;
    if (light) {
        light->intensity = (float)intensity;
        light->range = (float)range;
    }
    return light != NULL;
}

bool lights_add_sun(scene *s, bearing b) {
    affine place = affine_look_at((dvec3){0, 0, 0}, dvec3_scale(bearing_direction(b), -1));
    return add_root_light(s, SCENE_LIGHT_SUN, place, STAGE_SUN_LUX, INFINITY);
}

bool lights_add_lamp(scene *s, dvec3 position, double candela, double range) {
    return add_root_light(s, SCENE_LIGHT_POINT, shape_placed(position, 0, 1), candela, range);
}
