#include "render/vulkan/device/instance.h"
#include "render/vulkan/device/physical_devices.h"
#include "render/vulkan/device/queue.h"

#include <stdlib.h>

struct vulkan_device {
    // The owner holds the instance, the VkDevice and `shared`, and lasts until it and all its shares are
    // closed. A device that is no share is its own.
    struct vulkan_device *owner;
    atomic_uint open_count;
    shared_gpu shared;
    vulkan_instance instance;
    physical_devices found;
    bool presents;

    gnr_device_info info;
    render_vulkan vulkan;
    render_queue queue;

    // The device's create info is kept, because gn_create_context reads it.
    gn_needs needs;
    VkPhysicalDeviceFeatures features;
    VkDeviceQueueCreateInfo queue_info;
    VkDeviceCreateInfo device_info;
};

vulkan_device *vulkan_start(const render_extensions *extensions, device_list *list, failure *why) {
    vulkan_device *d = calloc(1, sizeof *d);
    if (!d) {
        failure_set(why, "out of memory");
        return NULL;
    }
    d->owner = d;
    d->open_count = 1;
    d->presents = extensions->presents != NULL;
    bool is_listed = vulkan_open_instance(&d->instance, extensions, why) &&
                     physical_devices_list(&d->instance, extensions, &d->found, why) &&
                     (d->found.count > 0 || vulkan_explain_no_device(why));
    list->count = is_listed ? d->found.count : 0;
    for (uint32_t i = 0; i < list->count; i++)
        list->infos[i] = d->found.devices[i].info;
    if (!d->instance.lacks_validation)
        return d;
    vulkan_close_device(d);
    return NULL;
}

static bool gather_needs(vulkan_device *d, failure *why) {
    const bool offered[] = {[GN_TRACER_BEAM] = true,
                            [GN_TRACER_QUERY] = d->info.has_query,
                            [GN_TRACER_PIPELINE] = d->info.has_pipeline};
    d->needs = gn_default_needs();
    for (gn_tracer tracer = GN_TRACER_BEAM; tracer <= GN_TRACER_PIPELINE; tracer++)
        if (offered[tracer] && gn_get_needs(&d->vulkan.context, tracer, &d->needs) != GN_SUCCESS)
            return FAIL(why, "cannot read the features of the Vulkan device %s", d->info.name);
    if (d->presents)
        d->needs.extensions[d->needs.extension_count++] = VK_KHR_SWAPCHAIN_EXTENSION_NAME;
    VkBool32 raster = d->info.has_raster;
    VkPhysicalDeviceFeatures supported;
    d->instance.vk.GetPhysicalDeviceFeatures(d->vulkan.physical_device, &supported);
    // The tests read masks in HLSL on this device, which takes 64-bit integers.
    d->features = (VkPhysicalDeviceFeatures){.geometryShader = raster,
                                             .multiDrawIndirect = raster,
                                             .drawIndirectFirstInstance = raster,
                                             .shaderInt64 = supported.shaderInt64};
    d->needs.vulkan13.dynamicRendering = raster;
    return true;
}

static bool create_device(vulkan_device *d, failure *why) {
    static const float priority = 1;
    render_vulkan *v = &d->vulkan;
    d->queue_info = (VkDeviceQueueCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                              .queueFamilyIndex = v->queue_family,
                                              .queueCount = 1,
                                              .pQueuePriorities = &priority};
    d->device_info = (VkDeviceCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                          .pNext = &d->needs.vulkan12,
                                          .queueCreateInfoCount = 1,
                                          .pQueueCreateInfos = &d->queue_info,
                                          .enabledExtensionCount = d->needs.extension_count,
                                          .ppEnabledExtensionNames = d->needs.extensions,
                                          .pEnabledFeatures = &d->features};
    VkDevice device;
    VkResult result = d->instance.vk.CreateDevice(v->physical_device, &d->device_info, NULL, &device);
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY)
        return FAIL(why, "out of memory while opening the Vulkan device %s", d->info.name);
    if (result != VK_SUCCESS)
        return FAIL(why, "cannot open the Vulkan device %s: VkResult %d", d->info.name, (int)result);
    v->device = v->context.device = device;
    v->context.device_info = &d->device_info;
    d->instance.vk.GetDeviceQueue(device, v->queue_family, 0, &v->queue);
    return true;
}

static void close_queue(vulkan_device *d) {
    if (d->vulkan.device)
        queue_close(&d->queue);
    d->queue = (render_queue){0};
}

static void destroy_device(vulkan_device *d) {
    if (d->vulkan.device)
        d->instance.vk.DestroyDevice(d->vulkan.device, NULL);
    d->vulkan = (render_vulkan){0};
}

static bool is_valid(const vulkan_device *d, failure *why) {
    const char *complaint = vulkan_validation_message(d);
    return !complaint || FAIL(why, "validation: %s", complaint);
}

bool vulkan_explain(const vulkan_device *device, gn_result result, failure *why) {
    return (result == GN_SUCCESS || FAIL(why, "%s", device->queue.why.message)) && is_valid(device, why);
}

static bool open_queue(vulkan_device *d, failure *why) {
    return vulkan_explain(d, queue_open(&d->queue, &d->vulkan, &d->owner->instance.vk, &d->owner->shared),
                          why);
}

bool vulkan_open_listed(vulkan_device *d, uint32_t number, uint32_t threads, failure *why) {
    const physical_device *chosen = &d->found.devices[number];
    d->info = chosen->info;
    d->vulkan = (render_vulkan){.instance = d->instance.handle,
                                .physical_device = chosen->handle,
                                .queue_family = chosen->queue_family,
                                .has_timestamps = chosen->has_timestamps,
                                .context = physical_device_context(&d->instance, chosen->handle)};
    d->vulkan.context.build_threads = threads;
    d->shared = (shared_gpu){PTHREAD_MUTEX_INITIALIZER, device_is_gpu(&d->info),
                             memory_cache_create(d->info.memory_bytes)};
    bool ok = gather_needs(d, why) && create_device(d, why) && open_queue(d, why);
    if (!ok) {
        close_queue(d);
        destroy_device(d);
    }
    return ok;
}

vulkan_device *vulkan_open_device(const char *choice, const render_extensions *extensions, failure *why) {
    device_list list;
    vulkan_device *device = vulkan_start(extensions, &list, why);
    uint32_t number = device && list.count > 0 ? device_list_choose(&list, choice, true, why) : GNR_NONE;
    if (number != GNR_NONE && vulkan_open_listed(device, number, 0, why))
        return device;
    vulkan_close_device(device);
    return NULL;
}

vulkan_device *vulkan_share_device(vulkan_device *device, uint32_t threads, failure *why) {
    vulkan_device *share = calloc(1, sizeof *share);
    if (!share) {
        failure_set(why, "out of memory");
        return NULL;
    }
    share->owner = device->owner;
    share->owner->open_count++;
    share->info = device->info;
    share->vulkan = device->vulkan;
    share->vulkan.context.build_threads = threads;
    if (open_queue(share, why))
        return share;
    vulkan_close_device(share);
    return NULL;
}

bool vulkan_close_validated(vulkan_device *device, failure *why) {
    if (!device)
        return true;
    vulkan_device *owner = device->owner;
    close_queue(device);
    bool ok = is_valid(owner, why);
    if (device != owner)
        free(device);
    if (--owner->open_count > 0)
        return ok;
    destroy_device(owner);
    vulkan_close_instance(&owner->instance);
    ok = is_valid(owner, why);
    free(owner);
    return ok;
}

void vulkan_close_device(vulkan_device *device) {
    vulkan_close_validated(device, &(failure){0});
}

const gnr_device_info *vulkan_describe_device(const vulkan_device *device) {
    return &device->info;
}

const render_vulkan *vulkan_get_objects(const vulkan_device *device) {
    return &device->vulkan;
}

render_queue *vulkan_get_queue(vulkan_device *device) {
    return &device->queue;
}

const char *vulkan_validation_message(const vulkan_device *device) {
    const vulkan_instance *instance = &device->owner->instance;
    return instance->is_complaint_whole ? instance->complaint.message : NULL;
}
