#include "study/blockers.h"

#include <stdlib.h>

// A shadow that neither the file nor the host has stated can only have been turned off by a guess.
static bool blocks(const scene *s, const scene_instance *instance) {
    return (instance->casts_shadow || !instance->is_shadow_stated) && !instance->is_mark &&
           !scene_hides_instance(s, instance);
}

bool blockers_choose(const scene *s, uint32_t added_ground, scene *blockers) {
    *blockers = *s;
    blockers->instance_count = blockers->light_count = 0;
    blockers->instances = malloc(((size_t)s->instance_count + 1) * sizeof(scene_instance));
    if (!blockers->instances)
        return false;
    for (uint32_t i = 0; i < s->instance_count; i++) {
        if (i == added_ground || !blocks(s, &s->instances[i]))
            continue;
        scene_instance *kept = &blockers->instances[blockers->instance_count++];
        *kept = s->instances[i];
        kept->casts_shadow = true;
        kept->next_part = 0;
    }
    return true;
}

void blockers_free(scene *blockers) {
    free(blockers->instances);
    *blockers = (scene){0};
}
