// The devices of a machine, and the rules for choosing among them. Nothing here calls a driver.
#ifndef GNOMON_RENDER_DEVICE_LIST_H
#define GNOMON_RENDER_DEVICE_LIST_H

#include "base/failure.h"

#include <gnomon/render.h>

// The Vulkan devices come in the loader's order, and then the CPU device.
typedef struct device_list {
    uint32_t count;
    gnr_device_info infos[GNR_MAX_DEVICES];
} device_list;

// A Vulkan driver that runs on the CPU is not one.
bool device_is_gpu(const gnr_device_info *device);

// Whether a name stands for the CPU device whatever Vulkan lists, so that Vulkan need not be asked.
bool device_name_is_cpu(const char *name);

// Gives the number of the device that `name` picks as in gnr_device_desc, or GNR_NONE. The device may lack
// something, if no match lacks nothing.
uint32_t device_list_find(const device_list *list, const char *name, bool needs_vulkan);

// Does the same, but gives only a device that can run gnomon, and otherwise says why there is none.
uint32_t device_list_choose(const device_list *list, const char *name, bool needs_vulkan, failure *why);

// Sets a message that says what the device lacks, if it lacks anything.
bool device_check_usable(const gnr_device_info *device, failure *why);

#endif
