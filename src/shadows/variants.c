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

static bool walks(const gpu_kernel *kernel) {
    return kernel->constants[CONSTANT_STACK] > STACK_ROOM;
}

// Shared memory limits how many walks a GPU runs at once, so each usual depth has a pipeline of its own.
static gn_result list_usual(gpu *g, gpu_kernel kernel) {
    uint32_t *stack = &kernel.constants[CONSTANT_STACK];
    if (!walks(&kernel))
        return GN_SUCCESS;
    for (*stack = gn_stack_size(g, 0); *stack <= gn_stack_size(g, USUAL_LEVELS); *stack += stack_step(g))
        TRY(gn_gpu_list_kernel(g, &kernel));
    return GN_SUCCESS;
}

gn_result gn_choose_variant(const recording *r, gpu_kernel *kernel) {
    gpu *g = r->g;
    uint32_t *features = &kernel->constants[CONSTANT_FEATURES];
    // A kernel for glass tests every alpha, so cut-outs make no difference to it.
    if (*features & FEATURE_TRANSLUCENCY)
        *features &= ~FEATURE_CUTOUTS;
    gpu_kernel general = *kernel;
    if (walks(kernel))
        general.constants[CONSTANT_STACK] = gn_stack_size(g, MOST_LEVELS);
    if (*features & FEATURE_SOFT)
        general.constants[CONSTANT_DISC_SAMPLES] = ANY_DISC_SAMPLES;

    if (!r->commands) {
        if (!r->rehearses_usual_rays)
            *kernel = general;
        else
            TRY(list_usual(g, *kernel));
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
