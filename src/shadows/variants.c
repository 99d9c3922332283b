#include "shadows/variants.h"

#include "gpu/compile.h"

#define USUAL_LEVELS 31 // Few worlds are deeper, however they grow.
#define MOST_LEVELS (2 * BVH_MAX_DEPTH)

static uint32_t stack_step(const gpu *g) {
    return g->lanes < BVH_MAX_WIDTH ? 96 : 16;
}

// Past its room, a walk's stack grows by one entry for each level. It is rounded up, since each size needs
// its own pipelines.
uint32_t gn_stack_size(const gpu *g, uint32_t levels) {
    return (uint32_t)align_up(STACK_ROOM + levels + 1, stack_step(g));
}

static gpu_kernel with_room_for(const gpu *g, gpu_kernel kernel, uint32_t levels) {
    uint32_t *stack = &kernel.constants[CONSTANT_STACK];
    if (*stack > STACK_ROOM)
        *stack = max_u32(*stack, gn_stack_size(g, levels));
    return kernel;
}

gn_result gn_choose_variant(const recording *r, gpu_kernel *kernel) {
    gpu *g = r->g;
    uint32_t *features = &kernel->constants[CONSTANT_FEATURES];
    // A kernel for glass tests every alpha, so cut-outs make no difference to it.
    if (*features & FEATURE_TRANSLUCENCY)
        *features &= ~FEATURE_CUTOUTS;
    gpu_kernel general = with_room_for(g, *kernel, MOST_LEVELS);
    if (*features & FEATURE_SOFT)
        general.constants[CONSTANT_DISC_SAMPLES] = ANY_DISC_SAMPLES;

    if (!r->commands) {
        *kernel = r->rehearses_usual_rays ? with_room_for(g, *kernel, USUAL_LEVELS) : general;
        return gn_gpu_list_kernel(g, &general);
    }
    for (gpu_kernel larger = *kernel; larger.constants[CONSTANT_STACK] <= general.constants[CONSTANT_STACK];
         larger.constants[CONSTANT_STACK] += stack_step(g)) {
        if (gn_gpu_is_compiled(g, &larger)) {
            *kernel = larger;
            return GN_SUCCESS;
        }
    }
    if (gn_gpu_is_compiled(g, &general))
        *kernel = general;
    return GN_SUCCESS;
}
