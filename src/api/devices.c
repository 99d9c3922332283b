// Lists, opens and closes devices.
#include "api/objects.h"

#include <stdlib.h>

bool gnr_list_devices(gnr_device_info *infos, uint32_t capacity, uint32_t *count, char *error) {
    failure *why = FAILURE_IN(error);
    EXPECT(count, "count is null");
    EXPECT(infos || capacity == 0, "infos is null, but capacity is %u", capacity);
    device_list found;
    if (!render_list_devices(&found, why))
        return false;
    for (uint32_t i = 0; i < capacity && i < found.count; i++) {
        if (i > 0)
            infos[i].size = infos[0].size;
        if (!GIVE(gnr_device_info, &found.infos[i], &infos[i]))
            return false;
    }
    *count = found.count;
    return true;
}

gnr_device *device_wrap(render_device *backend, bool presents, failure *why) {
    gnr_device *device = backend ? malloc(sizeof *device) : NULL;
    if (device) {
        *device = (gnr_device){backend, presents};
    } else if (backend) {
        render_close_device(backend);
        failure_set(why, "out of memory");
    }
    return device;
}

gnr_device *gnr_open_device(const gnr_device_desc *desc, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_device_desc d;
    return TAKE(gnr_device_desc, desc, &d) ? device_wrap(render_open_device(&d, NULL, why), false, why)
                                           : NULL;
}

gnr_device *gnr_share_device(gnr_device *device, uint32_t threads, char *error) {
    failure *why = FAILURE_IN(error);
    if (!(device || FAIL(why, "device is null")) ||
        !(!device->presents || FAIL(why, "device presents to a window, so it cannot be shared")))
        return NULL;
    return device_wrap(render_share_device(device->backend, threads, why), false, why);
}

bool gnr_get_device_info(const gnr_device *device, gnr_device_info *info, char *error) {
    failure *why = FAILURE_IN(error);
    EXPECT(device, "device is null");
    return GIVE(gnr_device_info, render_describe_device(device->backend), info);
}

void gnr_close_device(gnr_device *device) {
    if (device)
        render_close_device(device->backend);
    free(device);
}
