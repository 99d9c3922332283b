#include "gpu/features.h"

enum {
    FOR_QUERY = 1 << GPU_RAY_QUERY,
    FOR_PIPELINE = 1 << GPU_RAY_PIPELINE,
    FOR_RAYS = FOR_QUERY | FOR_PIPELINE,
    FOR_ALL = 1 << GPU_COMPUTE | FOR_RAYS,
};

// A capability's own extension comes first, so that it is the one an error names.
static const struct {
    const char *name;
    uint32_t capabilities;
} extensions[GPU_MOST_EXTENSIONS] = {
    {VK_KHR_RAY_QUERY_EXTENSION_NAME, FOR_QUERY},
    {VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME, FOR_PIPELINE},
    {VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME, FOR_RAYS},
    {VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME, FOR_RAYS},
};

// A feature is a bit in one of gn_needs' structs. A host may also enable it in the struct that first had it.
typedef struct feature {
    const char *name;
    uint32_t capabilities;
    VkStructureType own_type;
    size_t struct_offset, offset, own_offset;
} feature;

#define TYPE(name) VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name
// NOLINTBEGIN(bugprone-macro-parentheses): it names members
#define FEATURE(capabilities, member, name, own_type, own_struct)                                         \
    {                                                                                                     \
#name, capabilities, TYPE(own_type), offsetof(gn_needs, member), offsetof(gn_needs, member.name), \
            offsetof(VkPhysicalDevice##own_struct, name)                                                  \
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
    FEATURE(FOR_RAYS, acceleration_structure, accelerationStructure, ACCELERATION_STRUCTURE_FEATURES_KHR,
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

void gn_gpu_add_needs(gn_needs *needs, gpu_capability capability) {
    set_types(needs);
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (extensions[i].capabilities & 1u << capability &&
            !is_listed(needs->extensions, needs->extension_count, extensions[i].name))
            needs->extensions[needs->extension_count++] = extensions[i].name;
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (features[i].capabilities & 1u << capability)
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

static const char *missing_extension(const char *const *names, uint32_t count, gpu_capability capability) {
    for (size_t i = 0; i < COUNT_OF(extensions); i++)
        if (extensions[i].capabilities & 1u << capability && !is_listed(names, count, extensions[i].name))
            return extensions[i].name;
    return NULL;
}

static const char *missing_feature(const void *chain, gpu_capability capability) {
    for (size_t i = 0; i < COUNT_OF(features); i++)
        if (features[i].capabilities & 1u << capability && !is_in_chain(chain, &features[i]))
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

// Lists those of our extensions that the device has.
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
                                       gpu_capability capability) {
    const char *missing = missing_extension(offered, count, capability);
    if (missing)
        return missing;
    gn_needs supported = gn_default_needs();
    gn_gpu_add_needs(&supported, capability);
    VkPhysicalDeviceFeatures2 all = {.sType = TYPE(FEATURES_2), .pNext = &supported.vulkan12};
    g->vk.GetPhysicalDeviceFeatures2(g->host.physical_device, &all);
    return missing_feature(&supported.vulkan12, capability);
}

gn_result gn_gpu_check_offered(gpu *g) {
    TRY(check_subgroups(g));
    const char *offered[COUNT_OF(extensions)];
    uint32_t count = 0;
    TRY(list_offered(g, offered, &count));
    for (gpu_capability i = 0; i < GPU_CAPABILITIES; i++)
        g->missing[i] = missing_from_device(g, offered, count, i);
    return GN_SUCCESS;
}

static const char *missing_from_host(const VkDeviceCreateInfo *info, gpu_capability capability) {
    const char *missing =
        missing_extension(info->ppEnabledExtensionNames, info->enabledExtensionCount, capability);
    return missing ? missing : missing_feature(info->pNext, capability);
}

gn_result gn_gpu_check_enabled(gpu *g) {
    TRY(check_subgroups(g));
    for (gpu_capability i = 0; i < GPU_CAPABILITIES; i++)
        g->missing[i] = missing_from_host(g->host.device_info, i);
    if (g->missing[GPU_COMPUTE])
        return GPU_FAIL(g, GN_ERROR_UNSUPPORTED, "desc.device_info does not enable %s",
                        g->missing[GPU_COMPUTE]);
    g->has_query = !g->missing[GPU_RAY_QUERY];
    g->has_ray_pipeline = !g->missing[GPU_RAY_PIPELINE];
    return GN_SUCCESS;
}
