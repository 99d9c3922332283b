#include "render/device_list.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

bool device_is_gpu(const gnr_device_info *device) {
    return strcmp(device->kind, "CPU") != 0;
}

bool device_name_is_cpu(const char *name) {
    return name && (strcasecmp(name, "cpu") == 0 || strcasecmp(name, "embree") == 0);
}

// A higher rank is a better device. The CPU device is several times faster than a Vulkan driver on the CPU.
static uint32_t rank_of(const gnr_device_info *device) {
    static const char *const gpu_kinds[] = {"other", "virtual GPU", "integrated GPU", "discrete GPU"};
    // Of the devices that cannot run gnomon, a GPU is the one whose lack is worth naming.
    if (device->missing[0])
        return device_is_gpu(device);
    for (uint32_t i = 0; i < sizeof gpu_kinds / sizeof *gpu_kinds; i++)
        if (strcmp(device->kind, gpu_kinds[i]) == 0)
            return 4 + i;
    return device->is_native ? 3 : 2;
}

static bool holds_word(const char *name, const char *word) {
    for (; *name; name++)
        if (strncasecmp(name, word, strlen(word)) == 0)
            return true;
    return false;
}

// A small number is an index into the list, not part of a name. If several names match, the best device wins.
uint32_t device_list_find(const device_list *list, const char *name, bool needs_vulkan) {
    const char *word = name ? name : "";
    char *end;
    long long number = strtoll(word, &end, 10);
    bool is_number = end > word && *end == '\0' && number >= 0 && number < GNR_MAX_DEVICES;
    uint32_t best = GNR_NONE;
    for (uint32_t i = 0; i < list->count; i++) {
        const gnr_device_info *device = &list->infos[i];
        bool matches = is_number                  ? i == number
                       : device_name_is_cpu(word) ? device->is_native
                                                  : holds_word(device->name, word);
        if (matches && !(needs_vulkan && device->is_native) &&
            (best == GNR_NONE || rank_of(device) > rank_of(&list->infos[best])))
            best = i;
    }
    return best;
}

bool device_check_usable(const gnr_device_info *device, failure *why) {
    return !device->missing[0] || FAIL(why, "the %sdevice %s cannot run gnomon: it lacks %s",
                                       device->is_native ? "" : "Vulkan ", device->name, device->missing);
}

uint32_t device_list_choose(const device_list *list, const char *name, bool needs_vulkan, failure *why) {
    uint32_t number = device_list_find(list, name, needs_vulkan);
    if (number != GNR_NONE)
        return device_check_usable(&list->infos[number], why) ? number : GNR_NONE;
    const char *no_vulkan = list->count == 1 ? list->infos[0].no_vulkan : "";
    if (!name || !*name)
        failure_set(why, "%s", no_vulkan);
    else if (device_list_find(list, name, false) != GNR_NONE)
        failure_set(why, "gnr_device_desc.needs_vulkan is set, but '%s' is the CPU device", name);
    else
        failure_set(why, "no device '%s'; %s", name, *no_vulkan ? no_vulkan : "'gnomon devices' lists them");
    return GNR_NONE;
}
