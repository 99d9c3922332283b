#include "render/vulkan/choices.h"

render_setup render_default_setup(void) {
    return (render_setup){.width = 1280, .height = 720, .samples = 4, .light_lists = true, .culling = true};
}

render_frame render_default_frame(const scene *s, uint32_t camera) {
    return (render_frame){.camera = s->cameras[camera],
                          .world_from_camera = s->nodes[s->cameras[camera].node].world_from_node,
                          .exposure_ev100 = s->exposure_ev100,
                          .ambient = 1,
                          .shadows = RENDER_SHADOWS_RAYS,
                          .penumbra_rays = gn_default_shadows().penumbra_rays};
}

static bool is_cpu(const gpu *g) {
    return g->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
}

// No property says so, and a measurement would make the picture depend on timing. These are data-centre
// parts with a token rasteriser.
static bool rasterises_slowly(const render_device_info *device) {
    static const char *const models[] = {"H100", "H200", "H800", " H20", "B100", "B200", "B300"};
    for (size_t i = 0; i < COUNT_OF(models); i++)
        if (strstr(device->name, "NVIDIA") && strstr(device->name, models[i]))
            return true;
    return false;
}

static gn_result resolve_tracer(const gpu *g, const render_device_info *device, render_setup *setup) {
    if (setup->tracer == RENDER_TRACER_AUTO)
        setup->tracer = device->has_query && !is_cpu(g) ? RENDER_TRACER_QUERY : RENDER_TRACER_BEAM;
    REQUIRE(g, setup->tracer != RENDER_TRACER_QUERY || device->has_query,
            "the query tracer needs %s, which %s lacks", VK_KHR_RAY_QUERY_EXTENSION_NAME, device->name);
    REQUIRE(g, setup->tracer != RENDER_TRACER_PIPELINE || device->has_pipeline,
            "the pipeline tracer needs %s, which %s lacks", VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME,
            device->name);
    return GN_SUCCESS;
}

static gn_result resolve_visibility(const gpu *g, const render_device_info *device, render_setup *setup) {
    const VkPhysicalDeviceLimits *limits = &g->properties.limits;
    bool fits = setup->width <= limits->maxFramebufferWidth && setup->height <= limits->maxFramebufferHeight;
    if (setup->visibility == RENDER_VISIBILITY_AUTO)
        setup->visibility = device->has_raster && fits && !is_cpu(g) && !rasterises_slowly(device)
                                ? RENDER_VISIBILITY_RASTER
                                : RENDER_VISIBILITY_TRACED;
    if (setup->visibility == RENDER_VISIBILITY_TRACED)
        return GN_SUCCESS;
    REQUIRE(g, device->has_raster, "%s cannot rasterise a visibility buffer; use traced visibility",
            device->name);
    REQUIRE(g, fits, "%s rasterises at most %ux%u; use traced visibility", device->name,
            limits->maxFramebufferWidth, limits->maxFramebufferHeight);
    return GN_SUCCESS;
}

gn_result setup_resolve(const gpu *g, const render_device_info *device, render_setup *setup) {
    REQUIRE(
        g, setup->width >= 1 && setup->height >= 1 && max_u32(setup->width, setup->height) <= RENDER_MAX_SIZE,
        "a picture's sides are 1 to %d, not %ux%u", RENDER_MAX_SIZE, setup->width, setup->height);
    REQUIRE(g, setup->samples == 1 || setup->samples == 4, "a pixel has 1 or 4 samples, not %u",
            setup->samples);
    TRY(resolve_tracer(g, device, setup));
    return resolve_visibility(g, device, setup);
}

gn_result setup_check_frame(const gpu *g, const render_device_info *device, const scene *s,
                            const render_frame *frame) {
    REQUIRE(g, frame->shadows != RENDER_SHADOWS_CASCADES || device->has_raster,
            "%s cannot rasterise, so it cannot draw cascades", device->name);
    REQUIRE(g, frame->penumbra_rays >= 1 && frame->penumbra_rays <= RENDER_MAX_PENUMBRA_RAYS,
            "a penumbra takes 1 to %d rays, not %u", RENDER_MAX_PENUMBRA_RAYS, frame->penumbra_rays);
    REQUIRE(g, frame->show != RENDER_SHOW_LIGHT || frame->shown_light < s->light_count,
            "there is no light %u to show: the scene has %u", frame->shown_light, s->light_count);
    return GN_SUCCESS;
}
