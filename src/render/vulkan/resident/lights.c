#include "render/vulkan/resident/lights.h"

#include "base/refresh.h"

gn_result lights_create(workspace *w, const scene *s, gn_world *world, lights *all) {
    *all = (lights){.s = s, .world = world};
    return lights_reserve(w, all);
}

gn_result lights_reserve(workspace *w, lights *all) {
    uint32_t old = all->capacity, room = max_u32(all->s->light_count, 2 * old);
    if (all->range && all->s->light_count <= old)
        return GN_SUCCESS;
    TRY(workspace_grow_array(w, &all->known, old, room, sizeof *all->known));
    TRY(workspace_grow_array(w, &all->poses, old, room, sizeof *all->poses));
    TRY(workspace_grow_array(w, &all->records, old, room, sizeof *all->records));
    TRY(workspace_array(w, &all->changed, room, sizeof *all->changed));
    TRY(workspace_range(w, GPU_HEAP_DEVICE, GNR_MEMORY_GEOMETRY, room * sizeof *all->records, &all->range));
    all->capacity = room;
    return old ? gn_gpu_upload(w->g, w->commands, all->range, 0, all->records, old * sizeof *all->records)
               : GN_SUCCESS;
}

static gn_result send_light(lights *all, uint32_t id) {
    struct known_light *known = &all->known[id];
    const scene_light *light = &known->light;
    all->records[id] = punctual_light_of(light, &all->poses[id]);
    gn_light_desc desc = shadow_light_of(light, &all->poses[id]);
    desc.id = id;
    desc.casts_shadow = all->shadows && light->casts_shadow && id != all->untraced;
    return known->handle.index ? gn_set_light(all->world, known->handle, &desc)
                               : gn_add_light(all->world, &desc, &known->handle);
}

// Returns whether the light has changed. A static light's node is not read, because thousands of nodes would
// not stay in the cache.
static bool refresh_light(lights *all, uint32_t id) {
    struct known_light *known = &all->known[id];
    bool is_changed =
        refresh(&known->light, &all->s->lights[id], sizeof known->light) || !known->handle.index;
    if (!is_changed && !known->moves)
        return false;
    const scene_node *node = &all->s->nodes[known->light.node];
    light_pose pose = light_pose_of(node);
    known->moves = node->moving;
    return refresh(&all->poses[id], &pose, sizeof pose) || is_changed;
}

gn_result lights_update(workspace *w, lights *all, bool shadows, uint32_t untraced) {
    bool is_switched = refresh(&all->shadows, &shadows, sizeof shadows);
    is_switched |= refresh(&all->untraced, &untraced, sizeof untraced);
    uint32_t changed_count = 0;
    for (uint32_t id = 0; id < all->s->light_count; id++) {
        if (refresh_light(all, id) || is_switched) {
            TRY(send_light(all, id));
            all->changed[changed_count++] = id;
        }
    }
    return gn_gpu_upload_elements(w->g, w->commands, all->range, all->records, sizeof *all->records,
                                  all->changed, changed_count);
}
