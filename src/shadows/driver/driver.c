#include "shadows/driver/driver.h"

static const uint32_t query_code[] = {
#include "query.comp.inc"
};
static const uint32_t generation_code[] = {
#include "pipeline.rgen.inc"
};
static const uint32_t miss_code[] = {
#include "pipeline.rmiss.inc"
};
static const uint32_t any_hit_code[] = {
#include "pipeline.rahit.inc"
};

// No rays share a walk, so a packet is as small as it can be, which keeps its list of lights short.
team_shape gn_driver_shape(const gpu *g) {
    (void)g;
    return (team_shape){.packet_shift = 5, .lanes = 1, .rays = 1, .group_teams = DRIVER_GROUP};
}

// One shader serves all the kinds of kernel, by their features.
gpu_kernel gn_query_kernel(const recording *r, kernel_kind kind) {
    (void)kind;
    return gn_view_kernel(r, GPU_SHADER(query_code));
}

gpu_kernel gn_pipeline_kernel(const recording *r, kernel_kind kind) {
    (void)kind;
    gpu_kernel kernel = gn_view_kernel(r, GPU_SHADER(generation_code));
    kernel.miss = GPU_SHADER(miss_code);
    kernel.any_hit = GPU_SHADER(any_hit_code);
    return kernel;
}
