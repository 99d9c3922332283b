// The functions of present.h.
#include "api/objects.h"
#include "render/vulkan/present/screen.h"

#include <stdlib.h>

struct gnr_swapchain {
    const gnr_device *device;
    screen screen;
};

static bool check_display(const gnr_display_desc *d, failure *why) {
    EXPECT(d->presents, "gnr_display_desc.presents is null");
    EXPECT(d->extensions || d->extension_count == 0, "gnr_display_desc.extensions is null");
    return true;
}

gnr_device *gnr_open_display_device(const gnr_device_desc *desc, const gnr_display_desc *display,
                                    char *error) {
    failure *why = FAILURE_IN(error);
    gnr_device_desc d;
    gnr_display_desc needs;
    if (!TAKE(gnr_device_desc, desc, &d) || !TAKE(gnr_display_desc, display, &needs) ||
        !check_display(&needs, why))
        return NULL;
    render_extensions extensions = {needs.extensions, needs.extension_count, needs.presents};
    return device_wrap(render_open_device(&d, &extensions, why), true, why);
}

static bool check_swapchain(const gnr_device *device, const gnr_swapchain_desc *d, failure *why) {
    EXPECT(device, "device is null");
    EXPECT(device->presents, "the device was not opened with gnr_open_display_device");
    EXPECT(d->create_surface, "gnr_swapchain_desc.create_surface is null");
    return true;
}

gnr_swapchain *gnr_create_swapchain(gnr_device *device, const gnr_swapchain_desc *desc, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_swapchain_desc d;
    if (!TAKE(gnr_swapchain_desc, desc, &d) || !check_swapchain(device, &d, why))
        return NULL;
    gnr_swapchain *s = calloc(1, sizeof *s);
    if ((s || FAIL(why, "out of memory")) && screen_open(&s->screen, device->backend->vulkan, &d, why)) {
        s->device = device;
        return s;
    }
    gnr_destroy_swapchain(s);
    return NULL;
}

void gnr_destroy_swapchain(gnr_swapchain *s) {
    if (s)
        screen_close(&s->screen);
    free(s);
}

bool gnr_wait_for_device(gnr_swapchain *s, char *error) {
    failure *why = FAILURE_IN(error);
    EXPECT(s, "swapchain is null");
    return screen_wait(&s->screen, why);
}

static bool check_overlay(const gnr_overlay *o, failure *why) {
    EXPECT(o->pixels, "gnr_overlay.pixels is null");
    EXPECT(o->x <= INT32_MAX && o->y <= INT32_MAX,
           "gnr_overlay.x and y are %u and %u, which no window reaches", o->x, o->y);
    return check_sides("gnr_overlay.", o->width, o->height, why);
}

bool gnr_present(gnr_swapchain *s, const gnr_present_desc *desc, bool *shown, char *error) {
    failure *why = FAILURE_IN(error);
    gnr_present_desc d;
    EXPECT(s && shown, "%s is null", s ? "shown" : "swapchain");
    *shown = false;
    if (!TAKE(gnr_present_desc, desc, &d) || (d.renderer && !check_frame_drawn(d.renderer, why)))
        return false;
    EXPECT(!d.renderer || d.renderer->device == s->device, "gnr_present_desc.renderer is of another device");
    EXPECT(d.overlays || d.overlay_count == 0, "gnr_present_desc.overlays is null");
    for (uint32_t i = 0; i < d.overlay_count; i++)
        if (!check_overlay(&d.overlays[i], why))
            return false;
    return screen_show(&s->screen, d.renderer ? d.renderer->backend : NULL, &d, shown, why);
}
