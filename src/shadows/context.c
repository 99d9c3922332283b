// The context, its frames, and the end of its worlds.
#include "gpu/features.h"
#include "shadows/view.h"

gn_result gn_get_needs(const gn_context_desc *desc, gn_tracer tracer, gn_needs *needs) {
    return gn_gpu_get_needs(desc, tracer, needs);
}

gn_result gn_create_context(const gn_context_desc *desc, gn_context **context) {
    gpu inspected, *g = &inspected;
    if (context)
        *context = NULL;
    TRY(gn_gpu_inspect(g, desc));
    REQUIRE(g, context, "context is null");
    gn_context *made;
    TRY(gn_host_new(g, &made, 1, sizeof *made));
    gn_result result = gn_gpu_open(&made->g, desc);
    if (result == GN_SUCCESS)
        *context = made;
    else
        gn_destroy_context(made);
    return result;
}

void gn_destroy_context(gn_context *context) {
    if (!context)
        return;
    while (context->worlds)
        gn_destroy_world(context->worlds);
    gn_gpu_close(&context->g);
    gpu closed = context->g;
    gn_host_free(&closed, context);
}

gn_result gn_begin_frame(gn_context *context) {
    if (!context)
        return GN_ERROR_ARGUMENT;
    gn_gpu_begin_frame(&context->g);
    return GN_SUCCESS;
}

gn_result gn_finish_frames(gn_context *context) {
    if (!context)
        return GN_ERROR_ARGUMENT;
    gn_gpu_finish_frames(&context->g);
    return GN_SUCCESS;
}

void gn_destroy_world(gn_world *world) {
    if (!world)
        return;
    while (world->views)
        gn_destroy_view(world->views);
    gn_world_free(world);
}
