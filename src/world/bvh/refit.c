// Refits gnomon's own BVHs on the GPU, and copies the parts of one that a refit changes.
#include "world/bvh/refit.h"

#include "world/batch.h"
#include "world/builder.h"

// Step 0 copies the triangles, and the others bound the levels from the bottom up.
static uint32_t write_job(const world_mesh *mesh, uint32_t step, void *job) {
    if (step > mesh->level_count)
        return 0;
    uint32_t first = 0, count = mesh->triangle_count;
    if (step > 0) {
        uint32_t level = mesh->level_count - step;
        first = level > 0 ? mesh->level_ends[level - 1] : 0;
        count = mesh->level_ends[level] - first;
    }
    VkDeviceAddress geometry = mesh->geometry->address, nodes = mesh->bvh->address;
    *(refit_job *)job = (refit_job){.positions = geometry + mesh->positions_at,
                                    .indices = geometry + mesh->indices_at,
                                    .nodes = nodes,
                                    .triangles = nodes + mesh->triangles_at,
                                    .triangle_ids = nodes + mesh->ids_at,
                                    .first = first,
                                    .count = count};
    return count;
}

gn_result gn_refit_bvhs(gn_world *world, VkCommandBuffer commands, const uint32_t *meshes, uint32_t count) {
    uint32_t levels = 0;
    for (uint32_t i = 0; i < count; i++)
        levels = max_u32(levels, mesh_at(world, meshes[i])->level_count);
    for (uint32_t step = 0; step <= levels; step++) {
        world_kernel kernel = step > 0 ? WORLD_REFIT_NODES : WORLD_REFIT_TRIANGLES;
        TRY(gn_run_batch(world, commands, meshes, count,
                         (mesh_batch){kernel, write_job, sizeof(refit_job), step}));
    }
    return GN_SUCCESS;
}

gn_result gn_copy_bvh(gn_world *world, VkCommandBuffer commands, const world_mesh *source, world_mesh *copy) {
    VkDeviceSize size = source->triangles_at + source->triangle_count * sizeof(bvh_triangle);
    TRY(gn_gpu_allocate(world->g, GPU_HEAP_DEVICE, size, &world->tree_bytes, &copy->bvh));
    gn_gpu_copy(world->g, commands, source->bvh, 0, copy->bvh, 0, size);
    copy->ids_at += source->bvh->address - copy->bvh->address;
    copy->leaf_corners_at += source->bvh->address - copy->bvh->address;
    return GN_SUCCESS;
}
