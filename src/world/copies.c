// Copies of a deformable mesh. Each has vertices, triangles and boxes of its own, and finds the rest in the
// ranges of the first mesh of its family: its offsets simply reach that far, as unsigned sums wrap around.
#include "world/builder.h"

// What a family of meshes shares. It stays until the last of them is removed.
struct mesh_topology {
    uint32_t users;
    gpu_range *geometry, *bvh, *rest_blas;
    uint32_t *level_ends;
};

// Gives a mesh another's contents. It keeps its handle, its instances, its new pose and its places in queues.
static void take_contents(world_mesh *mesh, const world_mesh *from) {
    world_mesh own = *mesh;
    *mesh = *from;
    mesh->slot = own.slot;
    mesh->users = own.users;
    mesh->first_user = own.first_user;
    mesh->pose = own.pose;
    memcpy(mesh->queue_places, own.queue_places, sizeof own.queue_places);
}

// Returns all that describes a mesh, and nothing that it owns.
static world_mesh likeness_of(const world_mesh *source) {
    world_mesh likeness = *source;
    likeness.built = NULL;
    likeness.import = NULL;
    likeness.topology = NULL;
    likeness.level_ends = NULL;
    likeness.geometry = likeness.bvh = likeness.driver_blas = likeness.rest_blas = NULL;
    likeness.was_copied = false;
    return likeness;
}

gn_result gn_copy_mesh(gn_world *world, gn_mesh source, gn_mesh *copy) {
    if (!world)
        return GN_ERROR_ARGUMENT;
    gpu *g = world->g;
    world_mesh *found;
    REQUIRE(g, copy, "copy is null");
    *copy = (gn_mesh){0};
    TRY(POOL_FIND(g, &world->meshes, source, &found));
    REQUIRE(g, found->deformable, "source was not added as deformable");
    TRY(index_list_reserve(g, &world->queues[QUEUE_COPY], 1));
    TRY(index_list_reserve(g, &world->queues[QUEUE_DEFORM], 1));
    TRY(gn_pool_add(g, &world->meshes, &copy->index, &copy->generation));

    world_mesh *added = mesh_at(world, copy->index), likeness = likeness_of(found);
    take_contents(added, &likeness);
    added->source = is_queued(found, QUEUE_COPY) ? found->source : source.index;
    mesh_at(world, added->source)->was_copied = true;
    if (added->alpha_map)
        alpha_map_at(world, added->alpha_map)->users++;
    gn_queue_mesh(world, QUEUE_COPY, copy->index);
    // A recording that failed may have left the source between two poses, so the copy takes the second too.
    if (world->is_mid_deformation && is_deformed(found)) {
        added->pose = found->pose;
        gn_queue_mesh(world, QUEUE_DEFORM, copy->index);
    }
    return GN_SUCCESS;
}

void gn_hurry_sources(gn_world *world) {
    const index_list *copies = &world->queues[QUEUE_COPY];
    for (uint32_t i = 0; i < copies->count; i++) {
        const world_mesh *copy = mesh_at(world, copies->indices[i]);
        if (copy->users > 0 || is_deformed(copy))
            mesh_at(world, copy->source)->is_urgent = true;
    }
}

static gn_result copy_ranges(gn_world *world, VkCommandBuffer commands, const world_mesh *source,
                             world_mesh *copy) {
    gpu *g = world->g;
    // The alpha record and the vertices come first.
    VkDeviceSize size =
        max_u64(source->positions_at, source->normals_at) + source->vertex_count * sizeof(vec3);
    TRY(gn_gpu_allocate(g, GPU_HEAP_DEVICE, size, &world->geometry_bytes, &copy->geometry));
    gn_gpu_copy(g, commands, source->geometry, 0, copy->geometry, 0, size);
    VkDeviceSize to_source = source->geometry->address - copy->geometry->address;
    copy->indices_at += to_source;
    copy->corners_at += to_source;
    copy->sources_at += source->sources_at ? to_source : 0;
    for (uint32_t i = 0; i < world->builder_count; i++)
        TRY(world->builders[i]->copy_blas(world, commands, source, copy));
    return GN_SUCCESS;
}

static gn_result make_copy(gn_world *world, VkCommandBuffer commands, world_mesh *source, world_mesh *copy) {
    gpu *g = world->g;
    if (!source->topology) {
        TRY(gn_host_new(g, &source->topology, 1, sizeof *source->topology));
        *source->topology =
            (mesh_topology){1, source->geometry, source->bvh, source->rest_blas, source->level_ends};
    }
    world_mesh made = likeness_of(source);
    gn_result result = copy_ranges(world, commands, source, &made);
    if (result != GN_SUCCESS) {
        gn_gpu_release(g, &made.geometry);
        gn_gpu_release(g, &made.bvh);
        gn_gpu_release(g, &made.driver_blas);
        return result;
    }
    made.topology = source->topology;
    made.topology->users++;
    made.rest_blas = source->rest_blas;
    made.level_ends = source->level_ends;
    take_contents(copy, &made);
    gn_unqueue_mesh(world, QUEUE_COPY, copy);
    return GN_SUCCESS;
}

gn_result gn_make_copies(gn_world *world, VkCommandBuffer commands) {
    const index_list *copies = &world->queues[QUEUE_COPY];
    bool has_waited = false;
    for (uint32_t i = copies->count; i > 0; i--) {
        world_mesh *copy = mesh_at(world, copies->indices[i - 1]), *source = mesh_at(world, copy->source);
        if (!is_ready(source))
            continue;
        if (!has_waited)
            gn_gpu_order(world->g, commands, GPU_COPIES | GPU_KERNELS | GPU_BUILDS, GPU_COPIES | GPU_BUILDS);
        has_waited = true;
        TRY(make_copy(world, commands, source, copy));
    }
    return GN_SUCCESS;
}

// The heir's wait for its source ends, and it takes over whatever the source was waiting for.
static void trade_places(gn_world *world, uint32_t source_index, uint32_t heir_index) {
    world_mesh *source = mesh_at(world, source_index), *heir = mesh_at(world, heir_index), unmade = *heir;
    take_contents(heir, source);
    take_contents(source, &unmade);
    gn_unqueue_mesh(world, QUEUE_COPY, heir);
    if (is_queued(source, QUEUE_IMPORT)) {
        gn_unqueue_mesh(world, QUEUE_IMPORT, source);
        gn_queue_mesh(world, QUEUE_IMPORT, heir_index);
    }
    const handle_queue *waiting = &world->waiting_meshes;
    for (uint32_t i = 0; heir->built && i < waiting->count; i++)
        if (waiting->handles[i].index == source_index &&
            waiting->handles[i].generation == source->slot.generation)
            waiting->handles[i] = (queued_handle){heir_index, heir->slot.generation};
}

void gn_bequeath_mesh(gn_world *world, uint32_t index) {
    const index_list *copies = &world->queues[QUEUE_COPY];
    uint32_t heir = 0;
    for (uint32_t i = 0; mesh_at(world, index)->was_copied && i < copies->count; i++) {
        world_mesh *copy = mesh_at(world, copies->indices[i]);
        if (copy->source == index)
            copy->source = heir = heir ? heir : copies->indices[i];
    }
    if (heir)
        trade_places(world, index, heir);
}

void gn_leave_topology(gn_world *world, world_mesh *mesh) {
    mesh_topology *shared = mesh->topology;
    if (!shared)
        return;
    if (mesh->geometry == shared->geometry)
        mesh->geometry = mesh->bvh = NULL;
    if (--shared->users > 0) {
        mesh->rest_blas = NULL;
        mesh->level_ends = NULL;
        return;
    }
    gn_gpu_release(world->g, &shared->geometry);
    gn_gpu_release(world->g, &shared->bvh);
    gn_host_free(world->g, shared);
}
