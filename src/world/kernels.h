// The table of the world's kernels. gn_prepare_pipelines compiles from it, so every kernel that
// gn_record_world runs must have a row in it.
#ifndef GNOMON_WORLD_KERNELS_H
#define GNOMON_WORLD_KERNELS_H

#include "world/world.h"

typedef enum world_kernel {
    WORLD_SCATTER,
    WORLD_SHIFT,
    WORLD_DRIVER_INSTANCES,
    WORLD_DEFORM,
    WORLD_REFIT_TRIANGLES,
    WORLD_REFIT_NODES,
    WORLD_IMPORT,
    WORLD_SORT_KEYS,
    WORLD_SORT_MERGE,
    WORLD_SHAPE,
    WORLD_KERNELS,
} world_kernel;

const gpu_kernel *gn_world_kernel(world_kernel which);

// Returns whether a world can run a kernel, if its host uses only these gn_feature bits.
bool gn_world_may_run(const gn_world *world, uint32_t features, world_kernel which);

#endif
