#include "scene/sweep.h"

#include "base/integers.h"

#include <stdlib.h>
#include <string.h>

// In all three sweeps, `kept` starts zeroed, and gets 1 more than the new index of each element that stays.

static void sweep_instances(scene *s, uint32_t *kept) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < s->instance_count; i++) {
        if (s->instances[i].is_removed)
            continue;
        s->instances[count++] = s->instances[i];
        kept[i] = count;
    }
    s->instance_count = count;
    for (scene_instance *instance = s->instances; instance < s->instances + count; instance++)
        instance->next_part = instance->next_part ? kept[instance->next_part] - 1 : 0;
}

static uint32_t *image_of(scene *s, size_t slot) {
    return &s->materials[slot / SCENE_SLOT_COUNT].textures[slot % SCENE_SLOT_COUNT].image;
}

static void sweep_images(scene *s, uint32_t *kept) {
    size_t slot_count = (size_t)s->material_count * SCENE_SLOT_COUNT;
    for (size_t slot = 0; slot < slot_count; slot++)
        if (*image_of(s, slot) != SCENE_NONE)
            kept[*image_of(s, slot)] = true;
    uint32_t count = 0;
    for (uint32_t i = 0; i < s->image_count; i++) {
        if (kept[i]) {
            s->images[count++] = s->images[i];
            kept[i] = count;
        } else {
            free(s->images[i].pixels);
        }
    }
    s->image_count = count;
    for (size_t slot = 0; slot < slot_count; slot++)
        if (*image_of(s, slot) != SCENE_NONE)
            *image_of(s, slot) = kept[*image_of(s, slot)] - 1;
}

static uint32_t *name_of(scene *s, size_t use) {
    if (use < s->material_count)
        return &s->materials[use].name;
    scene_instance *instance = &s->instances[(use - s->material_count) / 2];
    return use % 2 ? &instance->mesh_name : &instance->material_name;
}

static void sweep_names(scene *s, uint32_t *kept) {
    size_t use_count = s->material_count + 2 * (size_t)s->instance_count;
    for (size_t use = 0; use < use_count; use++)
        if (*name_of(s, use))
            kept[*name_of(s, use) - 1] = true;
    uint32_t count = 0;
    for (uint32_t i = 0; i < s->name_count; i++) {
        if (kept[i]) {
            s->names[count++] = s->names[i];
            kept[i] = count;
        } else {
            free(s->names[i]);
        }
    }
    s->name_count = count;
    for (size_t use = 0; use < use_count; use++)
        if (*name_of(s, use))
            *name_of(s, use) = kept[*name_of(s, use) - 1];
}

bool scene_sweep(scene *s) {
    void (*const sweeps[])(scene *, uint32_t *) = {sweep_instances, sweep_images, sweep_names};
    size_t bytes =
        (max_u32(s->instance_count, max_u32(s->image_count, s->name_count)) + 1) * sizeof(uint32_t);
    uint32_t *kept = malloc(bytes);
    if (!kept)
        return false;
    for (size_t i = 0; i < sizeof sweeps / sizeof *sweeps; i++)
        sweeps[i](s, memset(kept, 0, bytes));
    free(kept);
    return true;
}
