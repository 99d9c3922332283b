#include "study/heatmap/heatmap.h"

#include "study/heatmap/cells.h"
#include "study/heatmap/clay.h"
#include "study/heatmap/cutaway.h"

#include <stdlib.h>
#include <string.h>

#define FRAMED_SURROUNDINGS 0.08 // Of the sensors' extent, on each side of them.

// The light on clay that faces it, and the sky's, as shares of white.
#define KEY_SHARE 0.42
#define SKY_SHARE 0.68

uint32_t heatmap_add_node(heatmap *map, affine world_from_node, const char *name) {
    for (int i = 0; i < 3; i++)
        world_from_node.m[i][3] -= map->scene.nodes[0].parent_from_node.m[i][3];
    scene_node *node = scene_add_node(&map->scene, 0, world_from_node);
    if (node && name)
        node->name = strdup(name);
    return node && (node->name || !name) ? map->scene.node_count - 1 : SCENE_NONE;
}

// The light casts no shadow, which a reader would take for the sun's. It only tells the faces apart.
static bool add_look(heatmap *map) {
    scene *s = &map->scene;
    uint32_t node = heatmap_add_node(map, affine_look_at((dvec3){0, 0, 0}, (dvec3){0.3, -1, -0.6}), NULL);
    scene_light *light = node == SCENE_NONE ? NULL : scene_add_light(s, SCENE_LIGHT_SUN, node);
    if (!light)
        return false;
    s->has_look = true;
    s->exposure_ev100 = 15;
    double white = s->emissive_luminance = 1.2 * exp2(s->exposure_ev100);
    light->intensity = (float)(KEY_SHARE * PI * white);
    light->casts_shadow = false;
    for (int i = 0; i < 3; i++)
        s->sky.zenith[i] = s->sky.horizon[i] = s->sky.ground[i] = (float)(SKY_SHARE * white);
    s->sky.glow_direction[1] = 1;
    return true;
}

static bool copy_cameras(const scene *model, heatmap *map) {
    for (const scene_camera *from = model->cameras; from && from < model->cameras + model->camera_count;
         from++) {
        affine placement = model->nodes[from->node].world_from_node;
        placement = affine_from_columns(affine_column(&placement, 0), affine_column(&placement, 1),
                                        affine_column(&placement, 2),
                                        dvec3_sub(affine_column(&placement, 3), model->origin));
        uint32_t node = heatmap_add_node(map, placement, NULL);
        scene_camera *to = node == SCENE_NONE ? NULL : scene_add_camera(&map->scene, node);
        if (!to)
            return false;
        *to = *from;
        to->node = node;
        to->properties = 0;
        to->name = from->name ? strdup(from->name) : NULL;
        if (from->name && !to->name)
            return false;
    }
    return true;
}

static bool fill(const heatmap_source *source, const census *sensors, model_parts *parts, heatmap *map,
                 failure *why) {
    dbox bounds = sensors->bounds;
    map->cells = cells_describe(source, sensors, parts);
    affine middle = affine_from_trs(dbox_centre(bounds), (dquat){.w = 1}, (dvec3){1, 1, 1});
    if (!scene_add_node(&map->scene, SCENE_NONE, middle) ||
        (source->desc->is_lit && !cutaway_choose(source, sensors, map->cells.lift, parts)))
        return FAIL(why, "out of memory");
    if (!cells_add(source, sensors, parts, map, why))
        return false;
    dbox framed = dbox_widened(bounds, FRAMED_SURROUNDINGS * dbox_diagonal(bounds));
    if (!clay_add(source->model, parts, framed, map) ||
        (!source->is_for_export && (!add_look(map) || !copy_cameras(source->model, map))))
        return FAIL(why, "out of memory");
    scene_place(&map->scene);
    return true;
}

bool heatmap_build(const heatmap_source *source, heatmap *map, failure *why) {
    *map = (heatmap){0};
    census sensors;
    model_parts parts = {0};
    bool ok = census_take(source->desc->sensors, &sensors, why) &&
              (parts_gather(source, &parts) || FAIL(why, "out of memory")) &&
              fill(source, &sensors, &parts, map, why);
    free(sensors.samples);
    parts_free(&parts);
    return ok;
}

void heatmap_free(heatmap *map) {
    scene_free(&map->scene);
    for (uint32_t i = 0; i < map->value_count; i++)
        free(map->values[i]);
    free(map->values);
}
