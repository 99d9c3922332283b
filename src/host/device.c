#include "host/device.h"

#include "host/terminal.h"

const char *device_vulkan_flag(const shot_settings *settings) {
    static const char *const tracers[GNR_TRACER_EMBREE + 1] = {[GNR_TRACER_BEAM] = "--tracer beam",
                                                               [GNR_TRACER_QUERY] = "--tracer query",
                                                               [GNR_TRACER_PIPELINE] = "--tracer pipeline"};
    if (tracers[settings->tracer])
        return tracers[settings->tracer];
    if (settings->visibility == GNR_VISIBILITY_RASTER)
        return "--visibility raster";
    if (settings->shadows == GNR_SHADOWS_CASCADES)
        return "--shadows cascades";
    return shown_outputs(&settings->shown) & GNR_OUTPUT_COST ? "--show cost" : NULL;
}

bool device_is_constrained(const shot_settings *settings) {
    return device_vulkan_flag(settings) || settings->tracer == GNR_TRACER_EMBREE;
}

gnr_device_desc device_describe_need(const char *name, const shot_settings *settings) {
    gnr_device_desc desc = gnr_default_device();
    bool is_named = name && *name;
    desc.name = !is_named && settings->tracer == GNR_TRACER_EMBREE ? "cpu" : name;
    desc.needs_vulkan = !is_named && device_vulkan_flag(settings);
    desc.threads = settings->threads;
    return desc;
}

gnr_device_info device_info_of(const gnr_device *device) {
    gnr_device_info info = gnr_default_device_info();
    gnr_get_device_info(device, &info, NULL);
    return info;
}

bool device_check(const gnr_device *device, const shot_settings *settings, failure *why) {
    gnr_device_info info = device_info_of(device);
    const char *flag = device_vulkan_flag(settings);
    if (info.is_native && flag)
        return FAIL(why, "%s needs a Vulkan device, but --device names the CPU device", flag);
    return info.is_native || settings->tracer != GNR_TRACER_EMBREE ||
           FAIL(why, "--tracer embree needs the CPU device, but --device names %s", info.name);
}

gnr_device *device_accept(gnr_device *device, const shot_settings *settings, failure *why) {
    if (!device || device_check(device, settings, why))
        return device;
    gnr_close_device(device);
    return NULL;
}

bool device_describe_unused_gpu(const gnr_device_info *device, failure *note) {
    failure_set(note, "the default device is the CPU: %s", device->unused_gpu);
    return device->unused_gpu[0] != '\0';
}

void device_note_unused_gpu(const gnr_device_info *device) {
    failure note;
    if (device_describe_unused_gpu(device, &note))
        terminal_complain("note: %s", note.message);
}
