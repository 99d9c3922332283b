#include "render/vulkan/choices.h"

// These data-centre GPUs have very few raster units. No Vulkan property says so, and measuring it would make
// the picture depend on timing.
static bool rasterises_slowly(const gnr_device_info *device) {
    static const char *const models[] = {"H100", "H200", "H800", " H20", "B100", "B200", "B300"};
    for (size_t i = 0; i < COUNT_OF(models); i++)
        if (strstr(device->name, "NVIDIA") && strstr(device->name, models[i]))
            return true;
    return false;
}

gn_result choices_check_tracer(const gpu *g, const gnr_device_info *device, gnr_tracer tracer) {
    REQUIRE(g, tracer != GNR_TRACER_EMBREE, "the embree tracer needs the CPU device, not %s", device->name);
    REQUIRE(g, tracer != GNR_TRACER_QUERY || device->has_query, "the query tracer needs %s, which %s lacks",
            VK_KHR_RAY_QUERY_EXTENSION_NAME, device->name);
    REQUIRE(g, tracer != GNR_TRACER_PIPELINE || device->has_pipeline,
            "the pipeline tracer needs %s, which %s lacks", VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME,
            device->name);
    return GN_SUCCESS;
}

static gn_result resolve_visibility(const gpu *g, const gnr_device_info *device, gnr_renderer_desc *setup) {
    const VkPhysicalDeviceLimits *limits = &g->properties.limits;
    bool fits = setup->width <= limits->maxFramebufferWidth && setup->height <= limits->maxFramebufferHeight;
    if (setup->visibility == GNR_VISIBILITY_AUTO)
        setup->visibility = device->has_raster && fits && !is_cpu(g) && !rasterises_slowly(device)
                                ? GNR_VISIBILITY_RASTER
                                : GNR_VISIBILITY_TRACED;
    if (setup->visibility == GNR_VISIBILITY_TRACED)
        return GN_SUCCESS;
    REQUIRE(g, device->has_raster, "%s cannot rasterise a visibility buffer; use traced visibility",
            device->name);
    REQUIRE(g, fits, "%s rasterises at most %ux%u; use traced visibility", device->name,
            limits->maxFramebufferWidth, limits->maxFramebufferHeight);
    return GN_SUCCESS;
}

gn_result choices_resolve(const gpu *g, const gnr_device_info *device, gnr_renderer_desc *setup) {
    REQUIRE(g, max_u32(setup->width, setup->height) <= GN_MAX_VIEW_SIZE, "%ux%u is wider or higher than %d",
            setup->width, setup->height, GN_MAX_VIEW_SIZE);
    TRY(choices_check_tracer(g, device, setup->tracer));
    return resolve_visibility(g, device, setup);
}
