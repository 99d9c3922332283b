// Flies along a valley without end, whose cells a loader thread builds, and saves the last frame. shadows.c
// and flight.c show how to stream a world with no hitch, and lighting.hlsl how to read the mask in HLSL.
//
//     streaming [FILE.ppm [FRAMES [HEIGHT]]]
#include "flight.h"

#include <stdio.h>
#include <stdlib.h>

static void fail(void *user, const char *message) {
    (void)user;
    fprintf(stderr, "gnomon: %s\n", message);
    exit(1);
}

static gn_context *create_context(engine *e) {
    gn_context_desc desc = gn_default_context();
    desc.frames_in_flight = FRAMES_IN_FLIGHT;
    desc.log = fail;
    desc.instance = e->instance;
    desc.physical_device = e->physical_device;
    desc.get_instance_proc_addr = vkGetInstanceProcAddr;
    gn_needs needs = gn_default_needs();
    gn_get_needs(&desc, GN_TRACER_AUTO, &needs);
    // In HLSL, the mask's address is a 64-bit integer.
    VkPhysicalDeviceFeatures2 features = {
        VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &needs.vulkan12, {.shaderInt64 = VK_TRUE}};
    engine_create_device(e, &features, &needs.vulkan13, needs.extensions, needs.extension_count);
    desc.device = e->device;
    desc.device_info = &e->device_info;
    gn_context *context;
    gn_create_context(&desc, &context);
    return context;
}

static uint32_t count_pipelines(const flight *f) {
    gn_stats stats = gn_default_stats();
    gn_get_stats(f->shadows.view, &stats);
    return stats.pipelines;
}

int main(int argc, char **argv) {
    long frames = argc > 2 ? strtol(argv[2], NULL, 10) : 60,
         height = argc > 3 ? strtol(argv[3], NULL, 10) : 540;
    if (argc > 4 || frames < 1 || height < 1 || height > 4320) {
        fputs("usage: streaming [FILE.ppm [FRAMES [HEIGHT]]]\n", stderr);
        return 2;
    }
    engine e;
    engine_open(&e);
    gn_context *context = create_context(&e);
    VkExtent2D size = {(uint32_t)height * 16 / 9, (uint32_t)height};
    flight *f = flight_create(&e, context, (flight_desc){.size = size, .reach = 3, .grid = FLIGHT_GRID});

    uint32_t prepared = count_pipelines(f);
    for (long i = 1; i <= frames; i++) {
        frame now = flight_update(f, FLIGHT_SECONDS * (double)i / (double)frames);
        flight_draw(f, &now);
        engine_submit(&e);
    }
    printf("in flight: %u cells placed, %u dropped, %u pipelines compiled\n",
           f->cells_placed - f->berth_count, f->cells_dropped, count_pipelines(f) - prepared);
    image_save(&e, &f->renderer.targets[PICTURE], argc > 1 ? argv[1] : "streaming.ppm");

    flight_destroy(f);
    gn_destroy_context(context);
    engine_close(&e);
    return 0;
}
