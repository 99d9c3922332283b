// Gives the meshes that are new their local origins.
#include "world/world.h"

static void move_to_origin(world_mesh *mesh, vec3 origin) {
    vec3 *positions = (vec3 *)(mesh->unbuilt + mesh->positions_at);
    for (uint32_t i = 0; i < mesh->vertex_count && !is_zero_origin(origin); i++)
        positions[i] = vertex_less_origin(positions[i], origin);
    mesh->bounds = dbox_less_origin(mesh->bounds, origin);
    mesh->origin = origin;
    mesh->has_origin = true;
}

// Lists the new meshes, and then those of the rest that may touch them. Returns how many.
static uint32_t list_choices(const gn_world *world, origin_choice *choices) {
    uint32_t count = 0;
    dbox around_new = dbox_empty();
    for (uint32_t i = 1; i < world->meshes.count; i++) {
        const world_mesh *mesh = mesh_at(world, i);
        if (mesh->unbuilt && !mesh->has_origin) {
            choices[count++] = (origin_choice){.core = mesh->core, .mesh = i};
            around_new = dbox_union(around_new, mesh->core);
        }
    }
    for (uint32_t i = 1; i < world->meshes.count; i++) {
        const world_mesh *mesh = mesh_at(world, i);
        if (!is_zero_origin(mesh->origin) && dbox_touches(mesh->core, around_new))
            choices[count++] = (origin_choice){mesh->core, mesh->origin, true, i};
    }
    return count;
}

gn_result gn_place_origins(gn_world *world) {
    if (world->unbuilt_meshes == 0)
        return GN_SUCCESS;
    origin_choice *choices;
    TRY(gn_host_new(world->g, &choices, world->meshes.count, sizeof *choices));
    uint32_t count = list_choices(world, choices);
    gn_choose_origins(choices, count);
    for (uint32_t i = 0; i < count; i++)
        if (!choices[i].is_fixed)
            move_to_origin(mesh_at(world, choices[i].mesh), choices[i].origin);
    gn_host_free(world->g, choices);
    return GN_SUCCESS;
}
