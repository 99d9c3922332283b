#include "gpu/features.h"

enum {
    FOR_BEAM = 1 << GN_TRACER_BEAM,
    FOR_QUERY = 1 << GN_TRACER_QUERY,
    FOR_PIPELINE = 1 << GN_TRACER_PIPELINE,
    FOR_DRIVER = FOR_QUERY | FOR_PIPELINE,
    FOR_ALL = FOR_BEAM | FOR_DRIVER,
};

// A tracer's own extension comes first, so that it is the one an error names.
static const struct {
    const char *name;
    uint32_t tracers;
} extensions[] = {
    {VK_KHR_RAY_QUERY_EXTENSION_NAME, FOR_QUERY},
    {VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME, FOR_PIPELINE},
    {VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME, FOR_DRIVER},
    {VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME, FOR_DRIVER},
};

// A feature is a bit in one of gn_needs' structs. A host may also enable it in the struct that first had it.
typedef struct feature {
    const char *name;
    uint32_t tracers;
    VkStructureType own_type;
    size_t struct_offset, offset, own_offset;
} feature;

#define TYPE(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name
// NOLINTBEGIN(bugprone-macro-parentheses): it names members
#define FEATURE(tracers, member, name, own_type, own_struct)                                         \
    {                                                                                                \
#name, tracers, TYPE(own_type), offsetof(gn_needs, member), offsetof(gn_needs, member.name), \
            offsetof(VkPhysicalDevice##own_struct, name)                                             \
    }
// NOLINTEND(bugprone-macro-parentheses)

static const feature features[] = {
    FEATURE(FOR_ALL, vulkan12, bufferDeviceAddress, BUFFER_DEVICE_ADDRESS_FEATURES,
            BufferDeviceAddressFeatures),
    FEATURE(FOR_ALL, vulkan12, scalarBlockLayout, SCALAR_BLOCK_LAYOUT_FEATURES, ScalarBlockLayoutFeatures),
    FEATURE(FOR_ALL, vulkan13, subgroupSizeControl, SUBGROUP_SIZE_CONTROL_FEATURES,
            SubgroupSizeControlFeatures),
    FEATURE(FOR_ALL, vulkan13, computeFullSubgroups, SUBGROUP_SIZE_CONTROL_FEATURES,
            SubgroupSizeControlFeatures),
    FEATURE(FOR_DRIVER, acceleration_structure, accelerationStructure, ACCELERATION_STRUCTURE_FEATURES_KHR,
            AccelerationStructureFeaturesKHR),
    FEATURE(FOR_QUERY, ray_query, rayQuery, RAY_QUERY_FEATURES_KHR, RayQueryFeaturesKHR),
    FEATURE(FOR_PIPELINE, ray_tracing_pipeline, rayTracingPipeline, RAY_TRACING_PIPELINE_FEATURES_KHR,
            RayTracingPipelineFeaturesKHR),
    FEATURE(FOR_PIPELINE, ray_tracing_pipeline, rayTracingPipelineTraceRaysIndirect,
            RAY_TRACING_PIPELINE_FEATURES_KHR, RayTracingPipelineFeaturesKHR),
};

static VkBool32 *bit_at(const void *base, size_t offset) {
    return (VkBool32 *)((const char *)base + offset);
}

static void set_types(gn_needs *needs) {
    needs->vulkan12.sType = TYPE(VULKAN_1_2_FEATURES);
    needs->vulkan13.sType = TYPE(VULKAN_1_3_FEATURES);
    needs->acceleration_structure.sType = TYPE(ACCELERATION_STRUCTURE_FEATURES_KHR);
    needs->ray_query.sType = TYPE(RAY_QUERY_FEATURES_KHR);
    needs->ray_tracing_pipeline.sType = TYPE(RAY_TRACING_PIPELINE_FEATURES_KHR);
}

static bool is_listed(const char *const *names, uint32_t count, const char *name) {
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(names[i], name) == 0)
            return true;
    return false;
}

static void add_needs(gn_needs *needs, gn_tracer tracer) {
    set_types(needs);
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (extensions[i].tracers & 1u << tracer &&
            !is_listed(needs->extensions, needs->extension_count, extensions[i].name))
            needs->extensions[needs->extension_count++] = extensions[i].name;
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (features[i].tracers & 1u << tracer)
            *bit_at(needs, features[i].offset) = VK_TRUE;

    void *chain = NULL;
    if (needs->ray_tracing_pipeline.rayTracingPipeline)
        chain = &needs->ray_tracing_pipeline;
    if (needs->ray_query.rayQuery) {
        needs->ray_query.pNext = chain;
        chain = &needs->ray_query;
    }
    if (chain) {
        needs->acceleration_structure.pNext = chain;
        chain = &needs->acceleration_structure;
    }
    needs->vulkan13.pNext = chain;
    needs->vulkan12.pNext = &needs->vulkan13;
}

static bool is_in_chain(const VkBaseInStructure *chain, const feature *wanted) {
    gn_needs types = gn_default_needs();
    set_types(&types);
    VkStructureType type;
    memcpy(&type, (const char *)&types + wanted->struct_offset, sizeof type);
    for (; chain; chain = chain->pNext) {
        if (chain->sType == type)
            return *bit_at(chain, wanted->offset - wanted->struct_offset);
        if (chain->sType == wanted->own_type)
            return *bit_at(chain, wanted->own_offset);
    }
    return false;
}

static const char *missing_extension(const char *const *names, uint32_t count, gn_tracer tracer) {
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (extensions[i].tracers & 1u << tracer && !is_listed(names, count, extensions[i].name))
            return extensions[i].name;
    return NULL;
}

static const char *missing_feature(const void *chain, gn_tracer tracer) {
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (features[i].tracers & 1u << tracer && !is_in_chain(chain, &features[i]))
            return features[i].name;
    return NULL;
}

static gn_result check_subgroups(const gpu *g) {
    VkSubgroupFeatureFlags operations = VK_SUBGROUP_FEATURE_VOTE_BIT | VK_SUBGROUP_FEATURE_BALLOT_BIT |
                                        VK_SUBGROUP_FEATURE_ARITHMETIC_BIT | VK_SUBGROUP_FEATURE_SHUFFLE_BIT;
    if ((g->properties11.subgroupSupportedOperations & operations) != operations)
        return GPU_FAIL(g, GN_ERROR_UNSUPPORTED,
                        "the device lacks subgroup vote, ballot, arithmetic or shuffle");
    if (g->lanes < 4 || g->lanes > 128)
        return GPU_FAIL(g, GN_ERROR_UNSUPPORTED, "the device lacks subgroups of 4 to 128 lanes");
    return GN_SUCCESS;
}

// Those of our extensions that the device has.
static gn_result list_offered(const gpu *g, const char **names, uint32_t *count) {
    const char *call = "vkEnumerateDeviceExtensionProperties";
    VkPhysicalDevice device = g->host.physical_device;
    uint32_t total = 0;
    VkExtensionProperties *all;
    TRY(gn_gpu_check(g, g->vk.EnumerateDeviceExtensionProperties(device, NULL, &total, NULL), call));
    TRY(gn_host_new(g, &all, total, sizeof *all));
    gn_result result =
        gn_gpu_check(g, g->vk.EnumerateDeviceExtensionProperties(device, NULL, &total, all), call);
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        for (uint32_t j = 0; j < total; j++)
            if (strcmp(all[j].extensionName, extensions[i].name) == 0) {
                names[(*count)++] = extensions[i].name;
                break;
            }
    gn_host_free(g, all);
    return result;
}

static const char *missing_from_device(const gpu *g, const char *const *offered, uint32_t count,
                                       gn_tracer tracer) {
    const char *missing = missing_extension(offered, count, tracer);
    if (missing)
        return missing;
    gn_needs supported = gn_default_needs();
    add_needs(&supported, tracer);
    VkPhysicalDeviceFeatures2 all = {.sType = TYPE(FEATURES_2), .pNext = &supported.vulkan12};
    g->vk.GetPhysicalDeviceFeatures2(g->host.physical_device, &all);
    return missing_feature(&supported.vulkan12, tracer);
}

gn_result gn_gpu_get_needs(const gn_context_desc *desc, gn_tracer tracer, gn_needs *needs) {
    gpu inspected, *g = &inspected;
    TRY(gn_gpu_inspect(g, desc));
    REQUIRE(g, needs && needs->size == sizeof *needs, "needs.size is wrong: start from gn_default_needs()");
    REQUIRE(g, needs->extension_count <= COUNT_OF(needs->extensions) - COUNT_OF(extensions),
            "needs.extension_count leaves no room");
    REQUIRE(g, (uint32_t)tracer <= GN_TRACER_PIPELINE, "tracer is %d, which is no gn_tracer", (int)tracer);
    TRY(check_subgroups(g));

    const char *offered[COUNT_OF(extensions)];
    uint32_t count = 0;
    TRY(list_offered(g, offered, &count));
    if (tracer == GN_TRACER_AUTO) {
        bool is_gpu = g->properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_CPU;
        bool has_query = !missing_from_device(g, offered, count, GN_TRACER_QUERY);
        tracer = is_gpu && has_query ? GN_TRACER_QUERY : GN_TRACER_BEAM;
    }
    const char *missing = missing_from_device(g, offered, count, tracer);
    if (missing)
        return GPU_FAIL(g, GN_ERROR_UNSUPPORTED, "the device lacks %s", missing);
    add_needs(needs, tracer);
    return GN_SUCCESS;
}

static const char *missing_from_host(const VkDeviceCreateInfo *info, gn_tracer tracer) {
    const char *missing =
        missing_extension(info->ppEnabledExtensionNames, info->enabledExtensionCount, tracer);
    return missing ? missing : missing_feature(info->pNext, tracer);
}

gn_result gn_gpu_check_enabled(gpu *g) {
    TRY(check_subgroups(g));
    const char *missing = missing_from_host(g->host.device_info, GN_TRACER_BEAM);
    if (missing)
        return GPU_FAIL(g, GN_ERROR_UNSUPPORTED, "desc.device_info does not enable %s", missing);
    g->query_missing = missing_from_host(g->host.device_info, GN_TRACER_QUERY);
    g->ray_pipeline_missing = missing_from_host(g->host.device_info, GN_TRACER_PIPELINE);
    g->has_query = !g->query_missing;
    g->has_ray_pipeline = !g->ray_pipeline_missing;
    return GN_SUCCESS;
}
