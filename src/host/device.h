// Chooses the device that can draw what the settings ask for.
#ifndef GNOMON_HOST_DEVICE_H
#define GNOMON_HOST_DEVICE_H

#include "base/failure.h"
#include "host/settings.h"

// The first of the settings that only a Vulkan device can serve, as its flag is typed, or null.
const char *device_vulkan_flag(const shot_settings *settings);

// Whether some device cannot serve the settings.
bool device_is_constrained(const shot_settings *settings);

// `name` is the value of --device, or null.
gnr_device_desc device_describe_need(const char *name, const shot_settings *settings);

// Fails, naming the flag, if the device cannot draw what the settings ask for.
bool device_check(const gnr_device *device, const shot_settings *settings, failure *why);

// Passes on a device that was just opened for the settings. If it cannot serve them, this closes it, names
// the flag and returns null. Null is passed on too.
gnr_device *device_accept(gnr_device *device, const shot_settings *settings, failure *why);

gnr_device_info device_info_of(const gnr_device *device);

// Prints a note on standard error if the device stands in for a GPU that the machine has.
void device_note_unused_gpu(const gnr_device_info *device);

// Gives that note instead, and returns whether there is one.
bool device_describe_unused_gpu(const gnr_device_info *device, failure *note);

#endif
