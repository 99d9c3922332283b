// A rasteriser that knows nothing of the library's tracers, and draws every input that the library takes.
#ifndef GNOMON_TESTS_INPUTS_GBUFFER_H
#define GNOMON_TESTS_INPUTS_GBUFFER_H

#include "habits.h"
#include "shadows/host.h"
#include "shadows/mirror.h"

// In the order of draw.frag's outputs.
enum {
    TARGET_VISIBILITY,
    TARGET_SURFACE_NORMALS,
    TARGET_NORMAL,
    TARGET_POSITION,
    TARGET_SHADING,
    TARGET_DEPTH,
    TARGET_COUNT,
};

typedef struct gbuffer {
    gn_image as_read[TARGET_COUNT];
    gn_image sheets; // Its red is TARGET_NORMAL's alpha, which is 1 on double-sided surfaces.
    VkImage images[TARGET_COUNT];
    VkDeviceMemory memories[TARGET_COUNT];
} gbuffer;

// Draws a scene, which is the mirror's or one with the same instances, on `test_host`.
gbuffer gbuffer_draw(VkCommandBuffer commands, const scene *s, const mirror *m, const sight *v,
                     const habits *h);

// Call this once its frame has finished.
void gbuffer_free(const gbuffer *g);

#endif
