#include "scene/reference/suite.h"

#include "scene/reference/kit.h"

#include <string.h>

#define MAX_LAMPS 12

// What a model lacks to be a scene. Lengths are in the model's own unit.
struct suite_scene {
    const char *name, *model_path;
    kit_swing camera;
    dvec3 sun_travel;        // It is zero where there is no sun.
    double ground_half_size; // It is 0 for a model that has a ground of its own.
    bool has_outlines;       // They are its only single-sided material.
    double lamp_range;
    uint32_t lamp_count;
    dvec3 lamps[MAX_LAMPS];
};

static const suite_scene suite[] = {
    {.name = "bistro",
     .model_path = "BistroStreet/BistroStreet.glb",
     .camera = {{-4, 2, 3}, {4, 3.2, -8}, 60, 18, 12},
     .sun_travel = {0.6, -0.6, -0.5},
     .lamp_range = 20,
     .lamp_count = 9,
     .lamps = {{-6, 4, 2},
               {0, 5, 4},
               {4, 3.5, 0},
               {-3, 6, -5},
               {3, 4.5, -7},
               {-2, 3.5, -12},
               {3, 7, -14},
               {-9, 5, -11},
               {1, 4, 11}}},
    {.name = "street",
     .model_path = "BistroStreet/BistroStreet.glb",
     .camera = {{-4, 2, 3}, {4, 3.2, -8}, 60, 0, 12},
     .sun_travel = {0.5, -0.7, -0.3}},
    {.name = "street-lamp",
     .model_path = "BistroStreet/BistroStreet.glb",
     .camera = {{-4, 2, 3}, {4, 3.2, -8}, 60, 0, 12},
     .lamp_range = 15,
     .lamp_count = 1,
     .lamps = {{0, 4.2, -2}}},
    {.name = "tokyo",
     .model_path = "LittlestTokyo/LittlestTokyo.glb",
     .camera = {{205, -145, 290}, {-20, -105, 40}, 55, 20, 12},
     .sun_travel = {-0.35, -0.7, -0.62},
     .has_outlines = true,
     .lamp_range = 450,
     .lamp_count = 9,
     .lamps = {{190, -100, 250},
               {40, -100, 250},
               {-80, -130, 245},
               {-200, -90, 250},
               {195, -90, 90},
               {190, -60, -30},
               {195, -70, -140},
               {180, 20, 200},
               {-20, 40, 260}}},
    {.name = "garden",
     .model_path = "JapaneseBridgeGarden-Meshopt/scene.glb",
     .camera = {{6, 5, 7}, {0, 2.5, 0}, 50, 40, 12},
     .sun_travel = {0.5, -0.7, -0.4},
     .ground_half_size = 40,
     .lamp_range = 18,
     .lamp_count = 5,
     .lamps = {{4, 5, 4}, {-4, 5, 4}, {4, 6, -4}, {-4, 8, -4}, {0, 4.5, 2}}},
    {.name = "flight-helmet",
     .model_path = "FlightHelmet/FlightHelmet.gltf",
     .camera = {{0.25, 0.62, 0.6}, {0, 0.42, 0}, 45, 50, 12},
     .sun_travel = {0.5, -0.6, -0.6},
     .ground_half_size = 6,
     .lamp_range = 4,
     .lamp_count = 5,
     .lamps = {{0.7, 0.8, 0.6}, {-0.7, 0.6, 0.6}, {0.6, 1, -0.6}, {-0.6, 0.9, -0.6}, {0, 0.3, 0.9}}},
};

// A toon outline is a shell turned inside out. It would stop nearly every ray at once, and leave no picture.
static void drop_outlines(scene *s) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < s->instance_count; i++)
        if (s->materials[s->instances[i].material].double_sided)
            s->instances[kept++] = s->instances[i];
    s->instance_count = kept;
}

bool suite_build(const suite_scene *set, scene *model, scene *s, failure *why) {
    static const dvec3 colors[] = {{1, 0.6, 0.3}, {0.4, 0.6, 1}, {1, 0.9, 0.7}};
    kit k = kit_begin(s);
    *s = *model;
    *model = (scene){0};
    scene_drop_animations(s); // Only the camera follows the time.
    if (set->has_outlines)
        drop_outlines(s);
    if (set->ground_half_size > 0)
        kit_ground(&k, set->ground_half_size, paint_grey(0.4));
    if (dvec3_length(set->sun_travel) > 0)
        kit_sun(&k, set->sun_travel, (dvec3){1, 0.95, 0.88}, 32000);
    for (uint32_t i = 0; i < set->lamp_count; i++)
        kit_lamp_at(&k, set->lamps[i], colors[i % COUNT_OF(colors)], 2000 * set->lamp_range * set->lamp_range,
                    set->lamp_range);
    kit_daylight(&k, 14.6);
    kit_swinging_camera(&k, set->camera);
    return kit_finish(&k, why);
}

const suite_scene *suite_find(const char *name) {
    for (const suite_scene *set = suite; set < suite + COUNT_OF(suite); set++)
        if (strcmp(set->name, name) == 0)
            return set;
    return NULL;
}

const char *suite_model_path(const suite_scene *set) {
    return set->model_path;
}
