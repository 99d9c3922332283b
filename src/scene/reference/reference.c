#include "scene/reference/reference.h"

#include "scene/reference/builders.h"

#include <string.h>

static const reference_scene scenes[] = {
    {"shadows", "a sphere over a ground, under a sun and a lamp", NULL, reference_build_shadows},
    {"town", "streets at dusk, under a low sun and 1,024 lamps", NULL, reference_build_town},
    {"forest", "2,500 trees of alpha-tested leaves, a low sun and 100 lamps", NULL, reference_build_forest},
    {"forest-blend", "the same forest, with alpha-blended leaves", NULL, reference_build_forest_blend},
    {"helmet", "twelve SciFiHelmets under a sun and four lamps", "SciFiHelmet/SciFiHelmet.gltf",
     reference_build_helmet},
    {"orrery", "planets and gears that all move, under four lamps", NULL, reference_build_orrery},
    {"pbr-sweep", "spheres over roughness and metalness", NULL, reference_build_pbr_sweep},
    {"normal-tangent", "real bumps beside normal-mapped ones", NULL, reference_build_normal_tangent},
    {"uv-grid", "texture orientation and wrap modes", NULL, reference_build_uv_grid},
    {"minification", "a textured floor to the horizon under a grazing lamp", NULL,
     reference_build_minification},
    {"far-coplanar", "nearly coplanar surfaces, up to 20 km away", NULL, reference_build_far_coplanar},
    {"texture-wall", "10,000 distinct textures", NULL, reference_build_texture_wall},
};

const reference_scene *reference_list(uint32_t *count) {
    *count = sizeof scenes / sizeof *scenes;
    return scenes;
}

const reference_scene *reference_find(const char *name) {
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++)
        if (strcmp(scenes[i].name, name) == 0)
            return &scenes[i];
    return NULL;
}
