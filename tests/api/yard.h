// A scene that is built through render.h and has analytic answers: a square roof over a floor, under one
// lamp.
#ifndef GNOMON_TESTS_API_YARD_H
#define GNOMON_TESTS_API_YARD_H

#include "support/unit.h"

#include <gnomon/render.h>

// The camera looks straight down from y = 10, and sees x and z from -4 to 4.
#define YARD_SIDE 32
#define YARD_AREA ((size_t)YARD_SIDE * YARD_SIDE)
#define YARD_ROOF 1 // The instance, which is 2 wide at y = 1.

extern char error[GNR_ERROR_SIZE];
extern gnr_device *device;

#define assert_works(call)         \
    do {                           \
        if (!(call))               \
            fail_msg("%s", error); \
    } while (0)

// GNOMON_DEVICE chooses the group's device, which is the CPU device by default.
int open_device(void **state);
int close_device(void **state);

// Opens another for a test of what only Vulkan does. It is the same device, unless that is the CPU device.
gnr_device *open_vulkan_device(void);

gnr_scene_info contents_of(const gnr_scene *scene);

// A square of side 2 around the origin, facing up.
gnr_mesh_desc square_mesh(void);

// The lamp is at y = 2. The scene is not staged.
gnr_scene *yard_create(double roof_x, double lamp_x);
gnr_scene *yard_staged(double roof_x, double lamp_x);
gnr_camera yard_camera(void);

// It has YARD_SIDE pixels each way, and 1 sample.
gnr_renderer *yard_renderer(gnr_scene *scene);
gnr_renderer *yard_renderer_on(gnr_device *on, gnr_scene *scene);

#endif
