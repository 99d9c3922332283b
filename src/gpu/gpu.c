#include "gpu/gpu.h"

#include "gpu/compile.h"
#include "gpu/features.h"
#include "gpu/memory.h"

#include <stdarg.h>
#include <stdio.h>

void gn_gpu_log(const gpu *g, const char *format, ...) {
    if (!g->host.log)
        return;
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    g->host.log(g->host.user, message);
}

gn_result gn_gpu_check(const gpu *g, VkResult result, const char *what) {
    switch (result) {
    case VK_SUCCESS:
        return GN_SUCCESS;
    case VK_ERROR_OUT_OF_HOST_MEMORY:
        return GPU_FAIL(g, GN_ERROR_HOST_MEMORY, "out of memory in %s", what);
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return GPU_FAIL(g, GN_ERROR_DEVICE_MEMORY, "out of device memory in %s", what);
    case VK_ERROR_DEVICE_LOST:
        return GPU_FAIL(g, GN_ERROR_VULKAN, "the device was lost in %s", what);
    default:
        return GPU_FAIL(g, GN_ERROR_VULKAN, "%s failed with VkResult %d", what, (int)result);
    }
}

gn_result gn_gpu_read_desc(const gpu *g, void *into, size_t size, const void *from, const char *name) {
    REQUIRE(g, from, "%s is null", name);
    uint32_t given;
    memcpy(&given, from, sizeof given);
    REQUIRE(g, given >= 2 * sizeof given, "%s.size is %u: start from its gn_default_ function", name, given);
    REQUIRE(g, given <= size, "%s.size is %u: the header is newer than this library", name, given);
    memcpy(into, from, given);
    return GN_SUCCESS;
}

typedef struct function_slot {
    const char *name;
    size_t offset;
} function_slot;

#define SLOT(name) {"vk" #name, offsetof(gpu_functions, name)},
static const function_slot instance_functions[] = {GPU_INSTANCE_FUNCTIONS(SLOT)};
static const function_slot device_functions[] = {GPU_DEVICE_FUNCTIONS(SLOT)};
static const function_slot structure_functions[] = {GPU_STRUCTURE_FUNCTIONS(SLOT)};
static const function_slot ray_pipeline_functions[] = {GPU_RAY_PIPELINE_FUNCTIONS(SLOT)};

// Loads from the device once there is one, and from the instance until then.
static gn_result load(gpu *g, const function_slot *slots, size_t count) {
    for (size_t i = 0; i < count; i++) {
        PFN_vkVoidFunction function = g->device
                                          ? g->vk.GetDeviceProcAddr(g->device, slots[i].name)
                                          : g->host.get_instance_proc_addr(g->host.instance, slots[i].name);
        if (!function)
            return GPU_FAIL(g, GN_ERROR_UNSUPPORTED,
                            "the loader has no %s: is the instance made for Vulkan 1.3?", slots[i].name);
        memcpy((char *)&g->vk + slots[i].offset, &function, sizeof function);
    }
    return GN_SUCCESS;
}

static void read_properties(gpu *g, void *chain) {
    VkPhysicalDeviceProperties2 properties = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                              .pNext = chain};
    g->vk.GetPhysicalDeviceProperties2(g->host.physical_device, &properties);
    g->properties = properties.properties;
}

gn_result gn_gpu_inspect(gpu *g, const gn_context_desc *desc) {
    *g = (gpu){.host = gn_default_context()};
    // A descriptor from a newer header is refused below, but its log callback must still be told why.
    if (desc && desc->size > sizeof g->host)
        g->host = *desc;
    TRY(GPU_READ_DESC(g, &g->host, desc));
    REQUIRE(g, g->host.get_instance_proc_addr, "desc.get_instance_proc_addr is null");
    REQUIRE(g, g->host.instance, "desc.instance is null");
    REQUIRE(g, g->host.physical_device, "desc.physical_device is null");
    TRY(load(g, instance_functions, COUNT_OF(instance_functions)));

    read_properties(g, NULL);
    if (g->properties.apiVersion < VK_API_VERSION_1_3)
        return GPU_FAIL(g, GN_ERROR_UNSUPPORTED, "the device lacks Vulkan 1.3");
    g->properties11.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES;
    g->properties12.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES;
    g->properties13.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_PROPERTIES;
    read_properties(g, &g->properties11);
    read_properties(g, &g->properties12);
    read_properties(g, &g->properties13);
    g->vk.GetPhysicalDeviceMemoryProperties(g->host.physical_device, &g->memory_properties);

    g->lanes = max_u32(g->properties13.minSubgroupSize, min_u32(32, g->properties13.maxSubgroupSize));
    if (!(g->properties13.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT))
        g->lanes = g->properties11.subgroupSize;
    g->busy_subgroups = is_cpu(g) ? 64 : 8192;
    g->limits_loops = g->properties12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE;
    g->runs_every_branch = g->limits_loops && VK_API_VERSION_MAJOR(g->properties.driverVersion) < 24;
    return GN_SUCCESS;
}

static gn_result load_device(gpu *g) {
    g->device = g->host.device;
    TRY(load(g, device_functions, COUNT_OF(device_functions)));
    gn_gpu_load_debug_utils(g);
    if (g->has_query || g->has_ray_pipeline) {
        TRY(load(g, structure_functions, COUNT_OF(structure_functions)));
        g->structure_properties.sType =
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_PROPERTIES_KHR;
        read_properties(g, &g->structure_properties);
    }
    if (g->has_ray_pipeline) {
        TRY(load(g, ray_pipeline_functions, COUNT_OF(ray_pipeline_functions)));
        g->ray_pipeline_properties.sType =
            VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_PROPERTIES_KHR;
        read_properties(g, &g->ray_pipeline_properties);
    }
    return GN_SUCCESS;
}

gn_result gn_gpu_open(gpu *g, const gn_context_desc *desc) {
    TRY(gn_gpu_inspect(g, desc));
    REQUIRE(g, g->host.device, "desc.device is null");
    REQUIRE(g, g->host.device_info, "desc.device_info is null, and desc.enabled_tracers is 0");
    REQUIRE(g, g->host.frames_in_flight >= 1 && g->host.frames_in_flight <= GN_MAX_FRAMES_IN_FLIGHT,
            "desc.frames_in_flight is %u, not 1 to %d", g->host.frames_in_flight, GN_MAX_FRAMES_IN_FLIGHT);
    REQUIRE(g, !g->host.allocate_memory == !g->host.free_memory,
            "desc.allocate_memory and desc.free_memory go together");
    TRY(gn_gpu_check_enabled(g));
    g->host.device_info = NULL;
    TRY(load_device(g));
    return gn_gpu_create_layouts(g);
}

void gn_gpu_close(gpu *g) {
    gn_gpu_destroy_pipelines(g);
    gn_gpu_destroy_descriptors(g);
    gn_gpu_destroy_memory(g);
}

void gn_gpu_begin_frame(gpu *g) {
    gn_gpu_end_staging(g);
    g->frame++;
    if (g->frame > g->finished_frame + g->host.frames_in_flight)
        g->finished_frame = g->frame - g->host.frames_in_flight;
    gn_gpu_recycle(g);
}

void gn_gpu_finish_frames(gpu *g) {
    gn_gpu_end_staging(g);
    g->finished_frame = g->frame;
    gn_gpu_collect(g);
}
