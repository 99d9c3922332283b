// Takes the alpha maps and meshes that wait to the GPU: the urgent ones at once, and the rest in their order,
// as far as a frame's budget goes.
#include "world/builder.h"
#include "world/uploads/shipment.h"

// The budget is in bytes, so other work counts as the bytes that could be copied in about the same time.
#define RANGE_COST ((uint64_t)16 << 10)
#define BUILD_COST ((uint64_t)64 << 10) // recording the build of one of the driver's BLASes
#define BLOCK_COST ((uint64_t)2 << 20)

// A driver's BLAS and its scratch memory each take roughly this many bytes for a triangle.
#define DRIVER_BYTES_A_TRIANGLE 64

#define KEPT_CHILDREN 2048 // The nodes below these are too small to be worth re-braiding.

typedef struct allowance {
    uint64_t left;
    bool is_touched;
} allowance;

gn_result gn_check_upload(const gpu *g, VkDeviceSize size) {
    if (size <= gn_gpu_largest_range(g))
        return GN_SUCCESS;
    return GPU_FAIL(g, GN_ERROR_DEVICE_MEMORY,
                    "out of device memory: built needs %.0f bytes in one piece, and the limit is %.0f",
                    (double)size, (double)gn_gpu_largest_range(g));
}

static void spend(allowance *a, uint64_t cost) {
    a->left -= min_u64(a->left, cost);
    a->is_touched = true;
}

// Returns whether a step that allocates `size` bytes may be taken in this frame, and pays for it. If it needs
// a new block that the frame cannot afford, it waits for the start of the next.
static bool admit(const gpu *g, allowance *a, VkDeviceSize size, uint64_t cost) {
    if (a->left == 0)
        return false;
    bool needs_block = !gn_gpu_has_room(g, GPU_HEAP_DEVICE, size);
    bool is_admitted = !needs_block || !a->is_touched || a->left >= BLOCK_COST;
    spend(a, needs_block ? BLOCK_COST : cost);
    return is_admitted;
}

static bool has_arrived(const cargo *c) {
    return *c->sent == c->size;
}

// Sends as much of a cargo as is allowed. Unless all of it arrives, that leaves nothing of the allowance.
static gn_result send_cargo(shipment *s, allowance *a, const cargo *c) {
    gpu *g = s->world->g;
    if (!*c->range && admit(g, a, c->size, RANGE_COST))
        TRY(gn_gpu_allocate(g, GPU_HEAP_DEVICE, c->size, c->account, c->range));
    VkDeviceSize rest = c->size - *c->sent,
                 size = min_u64(rest, align_up(min_u64(rest, a->left), CARGO_GRAIN));
    if (size == 0)
        return GN_SUCCESS;
    spend(a, size);
    return gn_ship(s, c, size);
}

static bool is_urgent(const world_mesh *mesh) {
    return mesh->is_urgent || mesh->users > 0 || is_deformed(mesh);
}

static gn_result send_map(shipment *s, allowance *a, world_alpha_map *map) {
    return send_cargo(s, a,
                      &(cargo){CARGO_TEXELS, (const char *)map->built->texels, texel_bytes(map->peaks), NULL,
                               &map->texels, &s->world->geometry_bytes, &map->texels_sent});
}

static bool has_driver_blases(const gn_world *world) {
    return world->builders[world->builder_count - 1]->build_blases != NULL;
}

// Adds the mesh to `arrived` once all of it is sent, and the allowance covers its build.
static gn_result send_mesh(shipment *s, allowance *a, uint32_t index, index_list *arrived) {
    gn_world *world = s->world;
    world_mesh *mesh = mesh_at(world, index);
    const gn_built_mesh *built = mesh->built;
    const cargo cargoes[] = {{CARGO_GEOMETRY, built->geometry, mesh->geometry_size, mesh, &mesh->geometry,
                              &world->geometry_bytes, &mesh->geometry_sent},
                             {CARGO_BLAS, built->blas.bytes, built->blas.size, mesh, &mesh->bvh,
                              &world->tree_bytes, &mesh->bvh_sent}};
    for (int i = 0; i < (world->has_bvhs ? 2 : 1); i++) {
        TRY(send_cargo(s, a, &cargoes[i]));
        if (!has_arrived(&cargoes[i]))
            return GN_SUCCESS;
    }
    if (has_driver_blases(world) &&
        !admit(world->g, a, (VkDeviceSize)DRIVER_BYTES_A_TRIANGLE * mesh->triangle_count, BUILD_COST))
        return GN_SUCCESS;
    TRY(index_list_reserve(world->g, arrived, 1));
    arrived->indices[arrived->count++] = index;
    return GN_SUCCESS;
}

// The maps go first, so that a mesh never starts before its map has arrived.
static gn_result send_all(shipment *s, uint64_t budget, index_list *arrived) {
    gn_world *world = s->world;
    const handle_queue *maps = &world->waiting_maps, *meshes = &world->waiting_meshes;
    allowance paced = {budget, false}, unlimited = {UINT64_MAX, false};
    for (uint32_t i = 0; i < meshes->count && maps->count > 0; i++) {
        const world_mesh *mesh = mesh_at(world, meshes->handles[i].index);
        if (mesh->alpha_map && is_urgent(mesh))
            alpha_map_at(world, mesh->alpha_map)->is_urgent = true;
    }
    for (uint32_t i = 0; i < maps->count; i++) {
        world_alpha_map *map = alpha_map_at(world, maps->handles[i].index);
        TRY(send_map(s, map->is_urgent ? &unlimited : &paced, map));
    }
    for (uint32_t i = 0; i < meshes->count; i++) {
        allowance *a = is_urgent(mesh_at(world, meshes->handles[i].index)) ? &unlimited : &paced;
        if (a->left > 0)
            TRY(send_mesh(s, a, meshes->handles[i].index, arrived));
    }
    return GN_SUCCESS;
}

// Gives a mesh what it keeps of its BLAS on the CPU.
static gn_result adopt_blas(gn_world *world, world_mesh *mesh) {
    const built_blas *blas = &mesh->built->blas;
    const wide_bvh *tree = &blas->tree;
    world->mesh_levels = max_u32(world->mesh_levels, tree->level_count);
    mesh->triangles_at = blas->triangles_at;
    mesh->ids_at = blas->ids_at;
    mesh->leaf_corners_at = blas->leaf_corners_at;
    mesh->root = tree->root;
    if (mesh->deformable && !mesh->level_ends) {
        TRY(gn_host_new(world->g, &mesh->level_ends, 1, sizeof tree->level_ends));
        memcpy(mesh->level_ends, tree->level_ends, sizeof tree->level_ends);
        mesh->level_count = tree->level_count;
    }
    if (!mesh->deformable && !mesh->children && tree->child_count > 0) {
        uint32_t kept = min_u32(tree->child_count, KEPT_CHILDREN);
        TRY(gn_host_new(world->g, &mesh->children, kept, sizeof *mesh->children));
        for (; mesh->child_count < kept; mesh->child_count++)
            mesh->children[mesh->child_count] =
                child_less_origin(tree->children[mesh->child_count], mesh->origin);
    }
    return GN_SUCCESS;
}

static gn_result make_ready(gn_world *world, VkCommandBuffer commands, const index_list *arrived) {
    for (uint32_t i = 0; i < arrived->count && world->has_bvhs; i++)
        TRY(adopt_blas(world, mesh_at(world, arrived->indices[i])));
    for (uint32_t i = 0; i < world->builder_count && arrived->count > 0; i++)
        if (world->builders[i]->build_blases)
            TRY(world->builders[i]->build_blases(world, commands, arrived->indices, arrived->count));
    for (uint32_t i = 0; i < arrived->count; i++) {
        world_mesh *mesh = mesh_at(world, arrived->indices[i]);
        gn_release_built_mesh(mesh->built);
        mesh->built = NULL;
    }
    return GN_SUCCESS;
}

// Drops from the queues what was removed or is ready.
static void tidy_queues(gn_world *world) {
    handle_queue *maps = &world->waiting_maps, *meshes = &world->waiting_meshes;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < maps->count; i++) {
        queued_handle handle = maps->handles[i];
        if (!pool_holds(&world->alpha_maps, handle.index, handle.generation))
            continue;
        world_alpha_map *map = alpha_map_at(world, handle.index);
        if (map->texels_sent < texel_bytes(map->peaks)) {
            maps->handles[kept++] = handle;
        } else {
            gn_release_built_alpha_map(map->built);
            map->built = NULL;
        }
    }
    maps->count = kept;
    kept = 0;
    for (uint32_t i = 0; i < meshes->count; i++) {
        queued_handle handle = meshes->handles[i];
        if (pool_holds(&world->meshes, handle.index, handle.generation) &&
            mesh_at(world, handle.index)->built)
            meshes->handles[kept++] = handle;
    }
    meshes->count = kept;
}

// Only gn_add_mesh leaves a mesh without its BLAS, and then nothing but this world holds it.
static gn_result build_missing_blases(gn_world *world) {
    const handle_queue *waiting = &world->waiting_meshes;
    gn_built_mesh **unbuilt = NULL;
    uint32_t count = 0;
    for (uint32_t i = 0; i < waiting->count && world->has_bvhs; i++) {
        const world_mesh *mesh = mesh_at(world, waiting->handles[i].index);
        if (!mesh->is_urgent || mesh->built->blas.bytes)
            continue;
        if (!unbuilt)
            TRY(gn_host_new(world->g, &unbuilt, waiting->count, sizeof(gn_built_mesh *)));
        unbuilt[count++] = mesh->built;
    }
    if (count == 0)
        return GN_SUCCESS;
    gn_result result = gn_pack_blases(world->g, bvh_width(world->g), world->threads, unbuilt, count);
    gn_host_free(world->g, unbuilt);
    return result;
}

gn_result gn_upload_meshes(gn_world *world, VkCommandBuffer commands, uint64_t budget) {
    tidy_queues(world);
    TRY(gn_place_origins(world));
    TRY(build_missing_blases(world));
    shipment s = {.world = world, .commands = commands};
    index_list arrived = {0};
    gn_result result = send_all(&s, budget, &arrived);
    gn_finish_shipment(&s);
    if (result == GN_SUCCESS)
        result = make_ready(world, commands, &arrived);
    gn_host_free(world->g, arrived.indices);
    tidy_queues(world);
    return result;
}
