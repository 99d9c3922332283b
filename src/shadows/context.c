// Makes and ends contexts and worlds, which is where a tracer is matched with a device.
#include "shadows/tracers/tracers.h"

gn_result gn_get_needs(const gn_context_desc *desc, gn_tracer tracer, gn_needs *needs) {
    gpu inspected, *g = &inspected;
    TRY(gn_gpu_inspect(g, desc));
    REQUIRE(g, needs && needs->size == sizeof *needs, "needs.size is wrong: start from gn_default_needs()");
    REQUIRE(g, needs->extension_count <= COUNT_OF(needs->extensions) - GPU_MOST_EXTENSIONS,
            "needs.extension_count leaves no room");
    REQUIRE(g, tracer == GN_TRACER_AUTO || gn_find_tracer(tracer), "tracer is %d, which is no gn_tracer",
            (int)tracer);
    TRY(gn_gpu_check_offered(g));
    gpu_capability capability = gn_find_tracer(gn_resolve_tracer(g, tracer))->needs;
    if (g->missing[capability])
        return GPU_FAIL(g, GN_ERROR_UNSUPPORTED, "the device lacks %s", g->missing[capability]);
    gn_gpu_add_needs(needs, capability);
    return GN_SUCCESS;
}

// Describes a device that has just the needs of the `enabled_tracers`.
static gn_result describe_enabled(const gpu *g, gn_needs *needs, VkDeviceCreateInfo *info) {
    uint32_t bits = g->host.enabled_tracers;
    REQUIRE(g, !g->host.device_info, "desc.device_info and desc.enabled_tracers are both set");
    *needs = gn_default_needs();
    for (gn_tracer kind = GN_TRACER_AUTO; bits != 0; kind++, bits >>= 1) {
        REQUIRE(g, kind == GN_TRACER_AUTO || gn_find_tracer(kind),
                "desc.enabled_tracers is %#x, which has a bit of no gn_tracer", g->host.enabled_tracers);
        if (bits & 1)
            TRY(gn_get_needs(&g->host, kind, needs));
    }
    *info = (VkDeviceCreateInfo){.pNext = &needs->vulkan12,
                                 .enabledExtensionCount = needs->extension_count,
                                 .ppEnabledExtensionNames = needs->extensions};
    return GN_SUCCESS;
}

gn_result gn_create_context(const gn_context_desc *desc, gn_context **context) {
    gpu inspected, *g = &inspected;
    if (context)
        *context = NULL;
    TRY(gn_gpu_inspect(g, desc));
    REQUIRE(g, context, "context is null");
    gn_needs needs;
    VkDeviceCreateInfo enabled;
    if (g->host.enabled_tracers) {
        TRY(describe_enabled(g, &needs, &enabled));
        g->host.device_info = &enabled;
    }
    gn_context *made;
    TRY(gn_host_new(g, &made, 1, sizeof *made));
    gn_result result = gn_gpu_open(&made->g, &g->host);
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

gn_result gn_create_world(gn_context *context, const gn_world_desc *desc, gn_world **world) {
    if (!context)
        return GN_ERROR_ARGUMENT;
    gpu *g = &context->g;
    gn_world_desc d = gn_default_world();
    REQUIRE(g, world, "world is null");
    *world = NULL;
    TRY(GPU_READ_DESC(g, &d, desc));
    d.tracer = gn_resolve_tracer(g, d.tracer);
    const tracer *chosen = gn_find_tracer(d.tracer);
    REQUIRE(g, chosen, "desc.tracer is %d, which is no gn_tracer", (int)d.tracer);
    if (g->missing[chosen->needs])
        return GPU_FAIL(g, GN_ERROR_UNSUPPORTED, "desc.tracer needs %s, which is not enabled",
                        g->missing[chosen->needs]);
    return gn_world_new(context, &d, chosen->builder, world);
}

void gn_destroy_world(gn_world *world) {
    if (!world)
        return;
    while (world->views)
        gn_destroy_view(world->views);
    gn_world_free(world);
}
