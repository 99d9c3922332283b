#include "shadows/tints/tints.h"

static const uint32_t keep_code[] = {
#include "keep_channel.comp.inc"
};

uint32_t gn_glass_features(const recording *r, kernel_kind kind) {
    bool crosses_glass = kind >= KERNEL_SUM    ? r->view->world->has_translucency
                         : kind == KERNEL_SOFT ? r->soft_lights_cross_glass
                                               : r->hard_lights_cross_glass;
    return crosses_glass ? FEATURE_TRANSLUCENCY | (r->view->world->has_tints ? FEATURE_TINTS : 0) : 0;
}

void gn_plan_tints(recording *r) {
    r->job_plans[JOBS_TINTS] = (job_plan){.jobs = (uint32_t)r->color_tiles,
                                          .items = 1,
                                          .task_items = 1,
                                          .group_teams = 1,
                                          .is_short = true,
                                          .always_runs = true};
}

gn_result gn_keep_channel(const recording *r) {
    gpu_kernel kernel = gn_view_kernel(r, GPU_SHADER(keep_code));
    kernel.constants[CONSTANT_INPUT] = INPUT_TRIANGLES;
    kernel.constants[CONSTANT_ARRAYS] &= ARRAYS_PAGED;
    kernel.constants[CONSTANT_FEATURES] = 0;
    // It empties lists that the kernels before it were dispatched by.
    gn_gpu_order(r->g, r->commands, GPU_INDIRECT, GPU_KERNELS);
    return GPU_PASS(r->g, r->commands, "keeping a channel", gn_run_jobs(r, &kernel, JOBS_TINTS, 1));
}
