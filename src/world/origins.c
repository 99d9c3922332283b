// Gives the meshes that are new their local origins, which their uploads then subtract.
#include "world/world.h"

void gn_set_origin(gn_world *world, world_mesh *mesh, dbox bounds, vec3 origin) {
    mesh->bounds = dbox_less_origin(bounds, origin);
    mesh->origin = origin;
    mesh->has_origin = true;
    world->has_origins |= !is_zero_origin(origin);
}

// Lists the new meshes, and then the others that have an origin and may touch them. Returns how many. The new
// ones are those that wait to be imported, and those that wait to be uploaded from place `first` on.
static uint32_t list_choices(const gn_world *world, uint32_t first, origin_choice *choices) {
    uint32_t count = 0;
    dbox around_new = dbox_empty();
    const handle_queue *waiting = &world->waiting_meshes;
    const index_list *imports = &world->queues[QUEUE_IMPORT];
    for (uint32_t i = first; i < waiting->count + imports->count; i++) {
        uint32_t index =
            i < waiting->count ? waiting->handles[i].index : imports->indices[i - waiting->count];
        if (mesh_at(world, index)->has_origin)
            continue;
        choices[count++] = (origin_choice){.core = mesh_at(world, index)->core, .mesh = index};
        around_new = dbox_union(around_new, mesh_at(world, index)->core);
    }
    for (uint32_t i = 1; world->has_origins && i < world->meshes.count; i++) {
        const world_mesh *mesh = mesh_at(world, i);
        if (!is_zero_origin(mesh->origin) && dbox_touches(mesh->core, around_new))
            choices[count++] = (origin_choice){mesh->core, mesh->origin, true, i};
    }
    return count;
}

gn_result gn_place_origins(gn_world *world) {
    const handle_queue *waiting = &world->waiting_meshes;
    uint32_t first = waiting->count;
    while (first > 0 && !mesh_at(world, waiting->handles[first - 1].index)->has_origin)
        first--;
    uint32_t new_count = waiting->count - first + world->queues[QUEUE_IMPORT].count;
    if (new_count == 0)
        return GN_SUCCESS;
    // There is room for every mesh but few are listed, so it is not zeroed.
    uint32_t most = world->has_origins ? world->meshes.count : new_count;
    origin_choice *choices = gn_host_allocate(world->g, most, sizeof *choices);
    if (!choices)
        return GPU_FAIL(world->g, GN_ERROR_HOST_MEMORY, "out of memory for the origins of %u meshes", most);
    uint32_t count = list_choices(world, first, choices);
    gn_choose_origins(choices, count);
    for (uint32_t i = 0; i < count; i++) {
        world_mesh *mesh = mesh_at(world, choices[i].mesh);
        if (!choices[i].is_fixed)
            gn_set_origin(world, mesh, mesh->bounds, choices[i].origin);
    }
    gn_host_free(world->g, choices);
    return GN_SUCCESS;
}
