#include "world/kernels.h"

#include "world/builder.h"
#include "world/bvh/hilbert.h"

static const uint32_t scatter_code[] = {
#include "scatter.comp.inc"
};
static const uint32_t shift_code[] = {
#include "shift.comp.inc"
};
static const uint32_t members_code[] = {
#include "members.comp.inc"
};
static const uint32_t deform_code[] = {
#include "deform.comp.inc"
};
static const uint32_t refit_code[] = {
#include "refit.comp.inc"
};
static const uint32_t import_code[] = {
#include "import.comp.inc"
};
static const uint32_t hilbert_code[] = {
#include "hilbert.comp.inc"
};

static const struct {
    gpu_kernel kernel;
    uint32_t features;      // It runs only with these gn_feature bits.
    const builder *builder; // It runs only in a world that has this builder. Null is any world.
} kernels[WORLD_KERNELS] = {
    [WORLD_SCATTER] = {{.shader = GPU_SHADER_FIELDS(scatter_code)}, 0, NULL},
    [WORLD_SHIFT] = {{.shader = GPU_SHADER_FIELDS(shift_code)}, 0, &gn_bvh_builder},
    [WORLD_DRIVER_INSTANCES] = {{.shader = GPU_SHADER_FIELDS(members_code)}, 0, &gn_driver_builder},
    [WORLD_DEFORM] = {{.shader = GPU_SHADER_FIELDS(deform_code)}, GN_FEATURE_DEFORMING, NULL},
    [WORLD_REFIT_TRIANGLES] = {{.shader = GPU_SHADER_FIELDS(refit_code)},
                               GN_FEATURE_DEFORMING,
                               &gn_bvh_builder},
    [WORLD_REFIT_NODES] = {{.shader = GPU_SHADER_FIELDS(refit_code), .constants = {true}},
                           GN_FEATURE_DEFORMING,
                           &gn_bvh_builder},
    [WORLD_IMPORT] = {{.shader = GPU_SHADER_FIELDS(import_code)}, GN_FEATURE_DEFORMING, NULL},
    [WORLD_SORT_KEYS] = {{.shader = GPU_SHADER_FIELDS(hilbert_code), .constants = {HILBERT_KEYS}},
                         GN_FEATURE_DEFORMING,
                         &gn_bvh_builder},
    [WORLD_SORT_MERGE] = {{.shader = GPU_SHADER_FIELDS(hilbert_code), .constants = {HILBERT_MERGE}},
                          GN_FEATURE_DEFORMING,
                          &gn_bvh_builder},
    [WORLD_SHAPE] = {{.shader = GPU_SHADER_FIELDS(hilbert_code), .constants = {HILBERT_SHAPE}},
                     GN_FEATURE_DEFORMING,
                     &gn_bvh_builder},
};

const gpu_kernel *gn_world_kernel(world_kernel which) {
    return &kernels[which].kernel;
}

bool gn_world_may_run(const gn_world *world, uint32_t features, world_kernel which) {
    bool has_builder = !kernels[which].builder;
    for (uint32_t i = 0; i < world->builder_count; i++)
        has_builder |= world->builders[i] == kernels[which].builder;
    return has_builder && (kernels[which].features & ~features) == 0;
}
