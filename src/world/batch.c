#include "world/batch.h"

gn_result gn_run_batch(gn_world *world, VkCommandBuffer commands, const uint32_t *meshes, uint32_t count,
                       mesh_batch batch) {
    gpu *g = world->g;
    VkDeviceSize size = 0;
    gpu_pack(&size, count * sizeof(uint32_t));
    VkDeviceSize jobs_at = gpu_pack(&size, count * batch.job_size);

    // Every workgroup searches the table, which would be slow across the bus.
    gpu_range *table;
    char *staged;
    TRY(gn_gpu_allocate(g, GPU_HEAP_DEVICE, size, NULL, &table));
    batch_push push = {
        .first_groups = table->address, .jobs = table->address + jobs_at, .bvh_width = bvh_width(g)};
    gn_result result = gn_gpu_begin_upload(g, commands, table, 0, size, &staged);
    gn_gpu_release(g, &table);
    TRY(result);

    uint32_t groups = 0;
    for (uint32_t i = 0; i < count; i++) {
        char *job = staged + jobs_at + push.job_count * batch.job_size;
        uint32_t items = batch.write_job(mesh_at(world, meshes[i]), batch.step, job);
        if (items > 0)
            ((uint32_t *)staged)[push.job_count++] = groups;
        groups += divide_up(items, BATCH_GROUP);
    }
    gn_gpu_order(g, commands, GPU_COPIES | GPU_KERNELS | GPU_BUILDS, GPU_KERNELS);
    return gn_gpu_dispatch_flat(g, commands, gn_world_kernel(batch.kernel), &push, sizeof push, groups);
}
