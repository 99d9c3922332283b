#include "shadows/tracers/tracers.h"

#include "shadows/beam/beam.h"
#include "shadows/driver/driver.h"
#include "world/builder.h"

static const tracer tracers[] = {
    [GN_TRACER_BEAM] = {.needs = GPU_COMPUTE,
                        .builder = &gn_bvh_builder,
                        .shape = gn_beam_shape,
                        .kernel = gn_beam_kernel,
                        .has_fans = true},
    [GN_TRACER_QUERY] = {.needs = GPU_RAY_QUERY,
                         .builder = &gn_driver_builder,
                         .shape = gn_driver_shape,
                         .kernel = gn_query_kernel,
                         .casts_probes = true},
    [GN_TRACER_PIPELINE] = {.needs = GPU_RAY_PIPELINE,
                            .builder = &gn_driver_builder,
                            .shape = gn_driver_shape,
                            .kernel = gn_pipeline_kernel,
                            .is_launch = true,
                            .casts_probes = true},
};

gn_tracer gn_resolve_tracer(const gpu *g, gn_tracer kind) {
    if (kind != GN_TRACER_AUTO)
        return kind;
    return !is_cpu(g) && !g->missing[tracers[GN_TRACER_QUERY].needs] ? GN_TRACER_QUERY : GN_TRACER_BEAM;
}

const tracer *gn_find_tracer(gn_tracer kind) {
    return (uint32_t)kind < COUNT_OF(tracers) && tracers[kind].kernel ? &tracers[kind] : NULL;
}
