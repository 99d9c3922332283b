// A batch runs one kernel over the items of many meshes in a single dispatch. Each mesh has a job in a table,
// and a run of workgroups.
#ifndef GNOMON_WORLD_BATCH_H
#define GNOMON_WORLD_BATCH_H

#include "gpu/types.h"

#define BATCH_GROUP 64

STRUCT(batch_push) {
    POINTER(const_words) first_groups; // of each job
    POINTER(const_words) jobs;         // The kernel knows their type.
    u32 job_count;
    u32 bvh_width;
};
ASSERT_SIZE(batch_push, 24)

#ifndef VULKAN

#include "world/kernels.h"

// Fills in a mesh's job, and returns its number of items. With 0, the mesh takes no part.
typedef uint32_t job_writer(const world_mesh *mesh, uint32_t step, void *job);

typedef struct mesh_batch {
    world_kernel kernel;
    job_writer *write_job;
    size_t job_size; // a multiple of 8
    uint32_t step;   // It is passed to `write_job`.
} mesh_batch;

// Records a batch over at least one mesh. It waits for the world's earlier work.
gn_result gn_run_batch(gn_world *world, VkCommandBuffer commands, const uint32_t *meshes, uint32_t count,
                       mesh_batch batch);

#endif

#endif
