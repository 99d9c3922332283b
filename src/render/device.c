#include "render/device.h"

#include "render/cpu/cpu.h"
#include "render/vulkan/vulkan.h"

#include <stdlib.h>
#include <string.h>

bool render_list_devices(gnr_device_info infos[GNR_MAX_DEVICES], uint32_t *count, failure *why) {
    return vulkan_list_devices(infos, count, why);
}

render_device *render_open_device(const gnr_device_desc *desc, const render_extensions *display,
                                  failure *why) {
    render_device *device = calloc(1, sizeof *device);
    if (device && desc->name && strcmp(desc->name, "cpu") == 0) {
        device->info = cpu_describe_device(desc->threads);
        return device;
    }
    if (device || FAIL(why, "out of memory"))
        device->vulkan = vulkan_open_device(desc->name, display ? display : &(render_extensions){0}, why);
    if (device && device->vulkan)
        return device;
    free(device);
    return NULL;
}

void render_close_device(render_device *device) {
    if (device)
        vulkan_close_device(device->vulkan);
    free(device);
}

const gnr_device_info *render_describe_device(const render_device *device) {
    return device->vulkan ? vulkan_describe_device(device->vulkan) : &device->info;
}
