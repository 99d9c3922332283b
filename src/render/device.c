#include "render/device.h"

#include "base/threads.h"
#include "render/cpu/cpu.h"
#include "render/unused_gpu.h"
#include "render/vulkan/vulkan.h"

#include <stdio.h>
#include <stdlib.h>

#define COPY_MESSAGE(field, from) \
    snprintf(field, sizeof(field), "%.*s", (int)sizeof(field) - 1, (from).message)

// Lists all the devices, and leaves Vulkan started if it can be. Close `*vulkan` whether or not this
// succeeds.
static bool survey(const render_extensions *display, uint32_t threads, vulkan_device **vulkan,
                   device_list *list, failure *why) {
    failure no_vulkan = {0}, advice = {0};
    *vulkan = vulkan_start(display, list, &no_vulkan);
    if (!*vulkan)
        return FAIL(why, "%s", no_vulkan.message);
    gnr_device_info *cpu = &list->infos[list->count++];
    *cpu = cpu_describe_device(threads);
    COPY_MESSAGE(cpu->no_vulkan, no_vulkan);
    if (unused_gpu_explain(list, "", &advice))
        COPY_MESSAGE(cpu->unused_gpu, advice);
    gnr_device_info *best = &list->infos[device_list_find(list, NULL, false)];
    best->is_default = !best->missing[0];
    return true;
}

bool render_list_devices(device_list *list, failure *why) {
    vulkan_device *vulkan;
    bool ok = survey(&(render_extensions){0}, 0, &vulkan, list, why);
    vulkan_close_device(vulkan);
    return ok;
}

static bool is_named(const gnr_device_desc *desc) {
    return desc->name && *desc->name;
}

// A GPU that is listed may still not open, as when another program holds all its memory. Where any device
// will do, it gives way to the next best, and the CPU device tells why. A validation error is never passed
// over.
static bool open_best(vulkan_device *vulkan, device_list *list, const gnr_device_desc *desc, uint32_t *number,
                      failure *why) {
    *number = device_list_choose(list, desc->name, desc->needs_vulkan, why);
    while (*number != GNR_NONE && !list->infos[*number].is_native) {
        failure refusal;
        if (vulkan_open_listed(vulkan, *number, desc->threads, &refusal))
            return true;
        if (is_named(desc) || desc->needs_vulkan || vulkan_validation_message(vulkan))
            return FAIL(why, "%s", refusal.message);
        COPY_MESSAGE(list->infos[list->count - 1].unused_gpu, refusal);
        snprintf(list->infos[*number].missing, sizeof list->infos[*number].missing, "a driver that opens it");
        *number = device_list_choose(list, NULL, false, why);
    }
    return *number != GNR_NONE;
}

static bool open_device(render_device *device, const gnr_device_desc *desc, const render_extensions *display,
                        failure *why) {
    if (device_name_is_cpu(desc->name) && !desc->needs_vulkan && !display) {
        device->info = cpu_describe_device(desc->threads);
        return device_check_usable(&device->info, why);
    }
    device_list list;
    uint32_t number;
    if (!survey(display ? display : &(render_extensions){0}, desc->threads, &device->vulkan, &list, why) ||
        !open_best(device->vulkan, &list, desc, &number, why))
        return false;
    device->info = list.infos[number];
    bool stands_in = !is_named(desc) && !device_is_gpu(&device->info);
    snprintf(device->info.unused_gpu, sizeof device->info.unused_gpu, "%s",
             stands_in ? list.infos[list.count - 1].unused_gpu : "");
    if (!device->info.is_native)
        return true;
    if (display)
        return open_best(device->vulkan, &list,
                         &(gnr_device_desc){.threads = desc->threads, .needs_vulkan = true}, &number, why);
    vulkan_close_device(device->vulkan);
    device->vulkan = NULL;
    return true;
}

render_device *render_open_device(const gnr_device_desc *desc, const render_extensions *display,
                                  failure *why) {
    render_device *device = calloc(1, sizeof *device);
    if ((device || FAIL(why, "out of memory")) && open_device(device, desc, display, why)) {
        device->threads = gn_thread_count(desc->threads);
        return device;
    }
    render_close_device(device);
    return NULL;
}

render_device *render_share_device(render_device *device, uint32_t threads, failure *why) {
    render_device *share = malloc(sizeof *share);
    if (!share) {
        failure_set(why, "out of memory");
        return NULL;
    }
    *share = (render_device){.info = device->info, .threads = gn_thread_count(threads)};
    if (device->info.is_native)
        share->info.threads = share->threads;
    else
        share->vulkan = vulkan_share_device(device->vulkan, threads, why);
    if (device->info.is_native || share->vulkan)
        return share;
    free(share);
    return NULL;
}

void render_close_device(render_device *device) {
    if (device)
        vulkan_close_device(device->vulkan);
    free(device);
}

const gnr_device_info *render_describe_device(const render_device *device) {
    return &device->info;
}
