// Builds, compacts and refits the driver's acceleration structures, for the query and pipeline tracers.
#include "world/builder.h"

#include "world/driver/members.h"
#include "world/kernels.h"
#include "world/scatter.h"

#define BOTTOM VK_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL_KHR
#define TOP VK_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL_KHR
#define COMPACTED_SIZE VK_QUERY_TYPE_ACCELERATION_STRUCTURE_COMPACTED_SIZE_KHR
#define SHARED_SCRATCH ((VkDeviceSize)64 << 20)
#define USUAL_BATCH 64u

// These are the meshes that were built in one frame, whose compacted sizes are being measured. A query pool
// is slow to create, so a batch of the usual capacity stays when it is done, and is used again.
typedef struct compaction {
    struct compaction *next;
    gpu_range *queries;
    uint64_t frame;
    uint32_t count, capacity;
    gn_mesh meshes[];
} compaction;

typedef struct structure_build {
    VkAccelerationStructureGeometryKHR geometry;
    VkAccelerationStructureBuildGeometryInfoKHR info;
    VkAccelerationStructureBuildSizesInfoKHR sizes;
    uint32_t count;
} structure_build;

VkDeviceAddress gn_structure_address(const gpu *g, VkAccelerationStructureKHR structure) {
    VkAccelerationStructureDeviceAddressInfoKHR info = {
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_DEVICE_ADDRESS_INFO_KHR,
        .accelerationStructure = structure};
    return g->vk.GetAccelerationStructureDeviceAddressKHR(g->device, &info);
}

static gn_result reserve_structure(gn_world *world, VkAccelerationStructureTypeKHR type, VkDeviceSize size,
                                   gpu_range **range) {
    gpu *g = world->g;
    TRY(gn_gpu_reserve(g, size, &world->tree_bytes, range));
    if ((*range)->structure)
        return GN_SUCCESS;
    VkAccelerationStructureCreateInfoKHR info = {.sType =
                                                     VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_CREATE_INFO_KHR,
                                                 .buffer = (*range)->buffer,
                                                 .offset = (*range)->offset,
                                                 .size = (*range)->size,
                                                 .type = type};
    VkAccelerationStructureKHR structure;
    TRY(GPU_CALL(g, CreateAccelerationStructureKHR, &info, g->host.host_allocator, &structure));
    (*range)->structure = structure;
    return GPU_NAME(g, ACCELERATION_STRUCTURE_KHR, structure, type == TOP ? "TLAS" : "BLAS");
}

// Completes a build whose geometry and count are set.
static void measure(const gpu *g, VkAccelerationStructureTypeKHR type,
                    VkBuildAccelerationStructureFlagsKHR flags, structure_build *build) {
    build->geometry.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_KHR;
    build->info = (VkAccelerationStructureBuildGeometryInfoKHR){
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_GEOMETRY_INFO_KHR,
        .type = type,
        .flags = flags | VK_BUILD_ACCELERATION_STRUCTURE_PREFER_FAST_TRACE_BIT_KHR,
        .geometryCount = 1,
        .pGeometries = &build->geometry};
    build->sizes.sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_BUILD_SIZES_INFO_KHR;
    g->vk.GetAccelerationStructureBuildSizesKHR(g->device, VK_ACCELERATION_STRUCTURE_BUILD_TYPE_DEVICE_KHR,
                                                &build->info, &build->count, &build->sizes);
}

static void describe_mesh(const gpu *g, const world_mesh *mesh, structure_build *build) {
    *build = (structure_build){.count = mesh->triangle_count};
    build->geometry.geometryType = VK_GEOMETRY_TYPE_TRIANGLES_KHR;
    build->geometry.geometry.triangles = (VkAccelerationStructureGeometryTrianglesDataKHR){
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_TRIANGLES_DATA_KHR,
        .vertexFormat = VK_FORMAT_R32G32B32_SFLOAT,
        .vertexData.deviceAddress = mesh->geometry->address + mesh->positions_at,
        .vertexStride = sizeof(vec3),
        .maxVertex = mesh->vertex_count - 1,
        .indexType = VK_INDEX_TYPE_UINT32,
        .indexData.deviceAddress = mesh->geometry->address + mesh->indices_at};
    if (mesh->opacity == GN_OPACITY_OPAQUE)
        build->geometry.flags = VK_GEOMETRY_OPAQUE_BIT_KHR;
    else if (mesh->opacity == GN_OPACITY_TRANSLUCENT)
        build->geometry.flags = VK_GEOMETRY_NO_DUPLICATE_ANY_HIT_INVOCATION_BIT_KHR;
    measure(g, BOTTOM,
            mesh->deformable ? VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_UPDATE_BIT_KHR
                             : VK_BUILD_ACCELERATION_STRUCTURE_ALLOW_COMPACTION_BIT_KHR,
            build);
}

static void record_build(const gpu *g, VkCommandBuffer commands, structure_build *build,
                         const gpu_range *target, VkDeviceAddress scratch) {
    VkAccelerationStructureBuildRangeInfoKHR range = {.primitiveCount = build->count};
    const VkAccelerationStructureBuildRangeInfoKHR *ranges = &range;
    build->info.dstAccelerationStructure = target->structure;
    build->info.scratchData.deviceAddress = scratch;
    g->vk.CmdBuildAccelerationStructuresKHR(commands, 1, &build->info, &ranges);
}

static void record_copy(const gpu *g, VkCommandBuffer commands, const gpu_range *from, const gpu_range *to,
                        VkCopyAccelerationStructureModeKHR mode) {
    VkCopyAccelerationStructureInfoKHR copy = {.sType =
                                                   VK_STRUCTURE_TYPE_COPY_ACCELERATION_STRUCTURE_INFO_KHR,
                                               .src = from->structure,
                                               .dst = to->structure,
                                               .mode = mode};
    g->vk.CmdCopyAccelerationStructureKHR(commands, &copy);
}

// Builds overlap until their shared scratch memory is used up. The first barrier also waits for the geometry.
static gn_result record_builds(gn_world *world, VkCommandBuffer commands, const uint32_t *meshes,
                               uint32_t count, gpu_range **scratch) {
    gpu *g = world->g;
    VkDeviceSize used = 0;
    for (uint32_t i = 0; i < count; i++) {
        world_mesh *mesh = mesh_at(world, meshes[i]);
        structure_build build;
        describe_mesh(g, mesh, &build);
        VkDeviceSize needed = align_up(build.sizes.buildScratchSize, GPU_ALIGNMENT);
        if (!*scratch || used + needed > (*scratch)->size) {
            VkDeviceSize for_the_rest = needed * (count - i),
                         shared = needed > SHARED_SCRATCH ? needed : SHARED_SCRATCH;
            TRY(gn_gpu_reserve(g, for_the_rest < shared ? for_the_rest : shared, NULL, scratch));
            gn_gpu_order(g, commands, GPU_COPIES | GPU_KERNELS | GPU_BUILDS, GPU_BUILDS);
            used = 0;
        }
        TRY(reserve_structure(world, BOTTOM, build.sizes.accelerationStructureSize, &mesh->driver_blas));
        if (mesh->deformable)
            TRY(reserve_structure(world, BOTTOM, build.sizes.accelerationStructureSize, &mesh->rest_blas));
        record_build(g, commands, &build, mesh->deformable ? mesh->rest_blas : mesh->driver_blas,
                     (*scratch)->address + used);
        mesh->driver_blas_address = gn_structure_address(g, mesh->driver_blas->structure);
        used += needed;
    }
    return GN_SUCCESS;
}

static void drop_first_compaction(gn_world *world, compaction **link) {
    compaction *dropped = *link;
    *link = dropped->next;
    gn_gpu_release(world->g, &dropped->queries);
    gn_host_free(world->g, dropped);
}

static void drop_compactions(gn_world *world) {
    while (world->compactions)
        drop_first_compaction(world, &world->compactions);
}

// Finds or makes an empty batch with room for `count` meshes.
static gn_result open_batch(gn_world *world, uint32_t count, compaction **opened) {
    gpu *g = world->g;
    for (*opened = world->compactions; *opened; *opened = (*opened)->next)
        if ((*opened)->count == 0 && (*opened)->frame <= g->finished_frame && (*opened)->capacity >= count)
            return GN_SUCCESS;
    uint32_t capacity = max_u32(count, USUAL_BATCH);
    compaction *batch;
    TRY(gn_host_new(g, &batch, 1, sizeof *batch + capacity * sizeof *batch->meshes));
    batch->next = world->compactions;
    *opened = world->compactions = batch;
    TRY(gn_gpu_allocate(g, GPU_HEAP_DEVICE, 0, NULL, &batch->queries));
    TRY(gn_gpu_create_queries(g, batch->queries, COMPACTED_SIZE, capacity));
    batch->capacity = capacity;
    return GN_SUCCESS;
}

static gn_result start_compaction(gn_world *world, VkCommandBuffer commands, const uint32_t *meshes,
                                  uint32_t count) {
    gpu *g = world->g;
    compaction *batch;
    TRY(open_batch(world, count, &batch));
    batch->frame = g->frame;
    g->vk.CmdResetQueryPool(commands, batch->queries->queries, 0, count);
    for (uint32_t i = 0; i < count; i++) {
        const world_mesh *mesh = mesh_at(world, meshes[i]);
        if (mesh->deformable) {
            record_copy(g, commands, mesh->rest_blas, mesh->driver_blas,
                        VK_COPY_ACCELERATION_STRUCTURE_MODE_CLONE_KHR);
            continue;
        }
        g->vk.CmdWriteAccelerationStructuresPropertiesKHR(commands, 1, &mesh->driver_blas->structure,
                                                          COMPACTED_SIZE, batch->queries->queries,
                                                          batch->count);
        batch->meshes[batch->count++] = (gn_mesh){meshes[i], mesh->slot.generation};
    }
    return GN_SUCCESS;
}

static gn_result build_blases(gn_world *world, VkCommandBuffer commands, const uint32_t *meshes,
                              uint32_t count) {
    gpu_range *scratch = NULL;
    gn_result result = record_builds(world, commands, meshes, count, &scratch);
    gn_gpu_release(world->g, &scratch);
    gn_gpu_order(world->g, commands, GPU_BUILDS, GPU_BUILDS);
    return result == GN_SUCCESS ? start_compaction(world, commands, meshes, count) : result;
}

static gn_result compact(gn_world *world, VkCommandBuffer commands, const compaction *batch, uint32_t query) {
    gpu *g = world->g;
    world_mesh *mesh = mesh_at(world, batch->meshes[query].index);
    if (mesh->slot.generation != batch->meshes[query].generation)
        return GN_SUCCESS;
    uint64_t size;
    TRY(GPU_CALL(g, GetQueryPoolResults, batch->queries->queries, query, 1, sizeof size, &size, sizeof size,
                 VK_QUERY_RESULT_64_BIT));
    gpu_range *compacted = NULL;
    gn_result result = reserve_structure(world, BOTTOM, size, &compacted);
    if (result == GN_SUCCESS)
        result = gn_displace_users(world, batch->meshes[query].index);
    if (result != GN_SUCCESS) {
        gn_gpu_release(g, &compacted);
        return result;
    }
    record_copy(g, commands, mesh->driver_blas, compacted, VK_COPY_ACCELERATION_STRUCTURE_MODE_COMPACT_KHR);
    gn_gpu_release(g, &mesh->driver_blas);
    mesh->driver_blas = compacted;
    mesh->driver_blas_address = gn_structure_address(g, compacted->structure);
    return GN_SUCCESS;
}

// A BLAS's compacted size is known only once its build has finished.
static gn_result compact_blases(gn_world *world, VkCommandBuffer commands) {
    for (compaction **link = &world->compactions; *link;) {
        compaction *batch = *link;
        if (batch->frame > world->g->finished_frame) {
            link = &batch->next;
            continue;
        }
        // The structures work as they are, so a batch that fails is not tried again.
        gn_result result = GN_SUCCESS;
        for (; batch->count > 0 && result == GN_SUCCESS; batch->count--)
            result = compact(world, commands, batch, batch->count - 1);
        batch->count = 0;
        if (batch->capacity == USUAL_BATCH)
            link = &batch->next;
        else
            drop_first_compaction(world, link);
        TRY(result);
    }
    return GN_SUCCESS;
}

// The arrays of one vkCmdBuildAccelerationStructuresKHR.
typedef struct refit_list {
    VkAccelerationStructureBuildGeometryInfoKHR *infos;
    VkAccelerationStructureGeometryKHR *geometries;
    const VkAccelerationStructureBuildRangeInfoKHR **range_lists;
    VkAccelerationStructureBuildRangeInfoKHR *ranges;
} refit_list;

// Refits as many of the meshes as one range of scratch memory can serve, and says how many in `done`. A refit
// always starts from the rest pose, so that no earlier pose affects the result.
static gn_result record_refits(gn_world *world, VkCommandBuffer commands, const uint32_t *meshes,
                               uint32_t count, const refit_list *list, uint32_t *done) {
    gpu *g = world->g;
    VkDeviceSize used = 0, limit = gn_gpu_largest_range(g);
    uint32_t i = 0;
    for (; i < count; i++) {
        const world_mesh *mesh = mesh_at(world, meshes[i]);
        structure_build build;
        describe_mesh(g, mesh, &build);
        VkDeviceSize needed = align_up(build.sizes.updateScratchSize, GPU_ALIGNMENT);
        if (i > 0 && used + needed > limit)
            break;
        build.info.mode = VK_BUILD_ACCELERATION_STRUCTURE_MODE_UPDATE_KHR;
        build.info.srcAccelerationStructure = mesh->rest_blas->structure;
        build.info.dstAccelerationStructure = mesh->driver_blas->structure;
        build.info.pGeometries = &list->geometries[i];
        build.info.scratchData.deviceAddress = used;
        list->infos[i] = build.info;
        list->geometries[i] = build.geometry;
        list->ranges[i] = (VkAccelerationStructureBuildRangeInfoKHR){.primitiveCount = build.count};
        list->range_lists[i] = &list->ranges[i];
        used += needed;
    }
    *done = i;
    TRY(gn_gpu_reserve(g, used, &world->tree_bytes, &world->refit_scratch));
    for (i = 0; i < *done; i++)
        list->infos[i].scratchData.deviceAddress += world->refit_scratch->address;
    gn_gpu_order(g, commands, GPU_COPIES | GPU_KERNELS | GPU_BUILDS, GPU_BUILDS);
    g->vk.CmdBuildAccelerationStructuresKHR(commands, *done, list->infos, list->range_lists);
    return GN_SUCCESS;
}

static gn_result refit_blases(gn_world *world, VkCommandBuffer commands, const uint32_t *meshes,
                              uint32_t count) {
    refit_list list;
    TRY(gn_host_new(world->g, &list.infos, count,
                    sizeof *list.infos + sizeof *list.geometries + sizeof(void *) + sizeof *list.ranges));
    list.geometries = (void *)(list.infos + count);
    list.range_lists = (void *)(list.geometries + count);
    list.ranges = (void *)(list.range_lists + count);
    gn_result result = GN_SUCCESS;
    for (uint32_t first = 0, done = 0; first < count && result == GN_SUCCESS; first += done)
        result = record_refits(world, commands, meshes + first, count - first, &list, &done);
    gn_host_free(world->g, list.infos);
    return result;
}

static gn_result copy_blas(gn_world *world, VkCommandBuffer commands, const world_mesh *source,
                           world_mesh *copy) {
    TRY(reserve_structure(world, BOTTOM, source->driver_blas->size, &copy->driver_blas));
    record_copy(world->g, commands, source->driver_blas, copy->driver_blas,
                VK_COPY_ACCELERATION_STRUCTURE_MODE_CLONE_KHR);
    copy->driver_blas_address = gn_structure_address(world->g, copy->driver_blas->structure);
    return GN_SUCCESS;
}

static driver_member member_at(const gn_world *world, const top_level *top, uint32_t place) {
    uint32_t index = *paged_word(&top->members, place);
    const world_instance *instance = instance_at(world, index);
    return (driver_member){.index_and_mask = index | (uint32_t)instance->mask << TAG_MASK_SHIFT,
                           .blas = split_address(mesh_at(world, instance->mesh)->driver_blas_address)};
}

static gn_result send_changed_members(gn_world *world, VkCommandBuffer commands, const top_level *top) {
    const index_list *changed = &top->changed_members;
    // A place may have been given up since it changed.
    uint32_t count = 0;
    for (uint32_t i = 0; i < changed->count; i++)
        count += changed->indices[i] < top->count;
    scatter to;
    TRY(gn_begin_scatter(world->g, commands, top->driver_members, sizeof(driver_member),
                         sizeof(driver_member), count, &to));
    for (const uint32_t *place = changed->indices; count > 0; place++) {
        if (*place >= top->count)
            continue;
        driver_member member = member_at(world, top, *place);
        scatter_put(&to, *place, &member, sizeof member);
        count--;
    }
    return GN_SUCCESS;
}

// For each instance whose mask is 0, lavapipe leaves one of the last ones unwritten, and rays then miss that
// one or follow a wild pointer. So it gets only the others.
static gn_result send_casting_members(gn_world *world, VkCommandBuffer commands, const top_level *top,
                                      uint32_t *count) {
    *count = 0;
    for (uint32_t place = 0; place < top->count; place++)
        *count += instance_at(world, *paged_word(&top->members, place))->mask != 0;
    scatter to;
    TRY(gn_begin_scatter(world->g, commands, top->driver_members, sizeof(driver_member),
                         sizeof(driver_member), *count, &to));
    for (uint32_t place = 0, sent = 0; sent < *count; place++) {
        driver_member member = member_at(world, top, place);
        if (member.index_and_mask >> TAG_MASK_SHIFT != 0)
            scatter_put(&to, sent++, &member, sizeof member);
    }
    return GN_SUCCESS;
}

// The GPU writes the instances and builds the TLAS anew, so the CPU pays only for the members that change.
static gn_result update_tlas(gn_world *world, VkCommandBuffer commands, top_level *top) {
    gpu *g = world->g;
    if (!top->is_stale && !top->is_displaced)
        return GN_SUCCESS;
    uint32_t count = top->count;
    TRY(gn_grow_array(g, commands, count * sizeof(driver_member), &world->tree_bytes, &top->driver_members));
    TRY(g->limits_loops ? send_casting_members(world, commands, top, &count)
                        : send_changed_members(world, commands, top));
    if (count == 0) {
        top->driver_tlas_address = 0;
        return GN_SUCCESS;
    }
    TRY(gn_gpu_reserve(g, count * sizeof(VkAccelerationStructureInstanceKHR), &world->tree_bytes,
                       &top->driver_instances));
    members_push push = {top->driver_members->address, world->instance_buffer->address,
                         top->driver_instances->address, world->record.anchor, count};
    gn_gpu_order(g, commands, GPU_KERNELS, GPU_KERNELS);
    TRY(gn_gpu_dispatch_flat(g, commands, gn_world_kernel(WORLD_DRIVER_INSTANCES), &push, sizeof push,
                             divide_up(count, MEMBERS_GROUP)));

    structure_build build = {.count = count};
    build.geometry.geometryType = VK_GEOMETRY_TYPE_INSTANCES_KHR;
    build.geometry.geometry.instances = (VkAccelerationStructureGeometryInstancesDataKHR){
        .sType = VK_STRUCTURE_TYPE_ACCELERATION_STRUCTURE_GEOMETRY_INSTANCES_DATA_KHR,
        .data.deviceAddress = push.instances};
    measure(g, TOP, 0, &build);
    TRY(gn_gpu_reserve(g, build.sizes.buildScratchSize, &world->tree_bytes, &top->scratch));
    TRY(reserve_structure(world, TOP, build.sizes.accelerationStructureSize, &top->driver_tlas));
    gn_gpu_order(g, commands, GPU_KERNELS | GPU_BUILDS, GPU_BUILDS);
    record_build(g, commands, &build, top->driver_tlas, top->scratch->address);
    top->driver_tlas_address = gn_structure_address(g, top->driver_tlas->structure);
    return GN_SUCCESS;
}

const builder gn_driver_builder = {.build_blases = build_blases,
                                   .compact_blases = compact_blases,
                                   .build_device_blases = build_blases,
                                   .refit_blases = refit_blases,
                                   .copy_blas = copy_blas,
                                   .update_tlas = update_tlas,
                                   .forget = drop_compactions,
                                   .takes_host_tlas = true};
