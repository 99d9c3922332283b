#include "scene/reference/reference.h"

#include "scene/reference/builders.h"

#include <string.h>

static const reference_scene scenes[] = {
    {"shadows", "a sphere over a ground, under a sun and a lamp", NULL, reference_build_shadows},
    {"town", "streets at dusk, under a low sun and 1,024 lamps", NULL, reference_build_town},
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
