#include "study/blockers.h"

#include "scene/property.h"
#include "study/append.h"

#include <stdlib.h>
#include <string.h>

// A shadow that neither the file nor the host has stated can only have been turned off by a guess.
static bool blocks(const scene *s, const scene_instance *instance) {
    return (instance->casts_shadow || !instance->is_shadow_stated) && !instance->is_mark &&
           !scene_hides_instance(s, instance);
}

static void *copy_of(const void *elements, uint32_t count, size_t size) {
    void *copy = calloc((size_t)count + 1, size);
    return copy && count > 0 ? memcpy(copy, elements, count * size) : copy;
}

#define COPY(array, count) (blockers->array = copy_of(s->array, s->count, sizeof *s->array))

// These are all that scene_append moves or renumbers.
static bool copy_lists(const scene *s, scene *blockers) {
    const void *copies[] = {COPY(meshes, mesh_count),         COPY(images, image_count),
                            COPY(materials, material_count),  COPY(nodes, node_count),
                            COPY(skins, skin_count),          COPY(instances, instance_count),
                            COPY(properties, property_count), COPY(names, name_count)};
    bool ok = true;
    for (size_t i = 0; i < sizeof copies / sizeof *copies; i++)
        ok &= copies[i] != NULL;
    for (uint32_t i = 0; blockers->skins && i < s->skin_count; i++)
        ok &= COPY(skins[i].joints, skins[i].joint_count) != NULL;
    return ok;
}

bool blockers_choose(const scene *s, uint32_t added_ground, scene *blockers) {
    *blockers = *s;
    blockers->instance_count = blockers->light_count = 0;
    if (!copy_lists(s, blockers))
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

bool blockers_add(scene *blockers, const scene *other, uint32_t added_ground) {
    scene added;
    bool ok = blockers_choose(other, added_ground, &added);
    affine shift =
        affine_from_trs(dvec3_sub(blockers->origin, other->origin), (dquat){0, 0, 0, 1}, (dvec3){1, 1, 1});
    for (uint32_t i = 0; ok && i < added.node_count; i++)
        added.nodes[i].world_from_node = affine_multiply(&shift, &added.nodes[i].world_from_node);
    ok = ok && scene_append(blockers, &added);
    blockers_free(&added);
    return ok;
}

void blockers_free(scene *blockers) {
    for (uint32_t i = 0; blockers->skins && i < blockers->skin_count; i++)
        free(blockers->skins[i].joints);
    free(blockers->meshes);
    free(blockers->images);
    free(blockers->materials);
    free(blockers->nodes);
    free(blockers->skins);
    free(blockers->instances);
    free(blockers->properties);
    free(blockers->names);
    *blockers = (scene){0};
}
