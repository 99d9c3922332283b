// A deferred renderer for the cells. Only its shaders use gnomon.
#ifndef EXAMPLES_STREAMING_RENDERER_H
#define EXAMPLES_STREAMING_RENDERER_H

#include "engine/pass.h"
#include "land.h"

#define WIND 0.12f // The farthest that a leaf sways.
#define SUN_ID 0   // The lamps have the IDs after it.

typedef struct art {
    geometry models[MODEL_COUNT];
    uint8_t leaves[LEAF_SIDE][LEAF_SIDE];
} art;

enum {
    ALBEDO,
    NORMAL,
    SWAY,
    SURFACE_NORMALS,
    DEPTH,
    PICTURE,
    TARGET_COUNT,
};

typedef struct renderer {
    const art *art;
    uint32_t side; // It holds this many cells each way.
    uint32_t figure_bytes;
    buffer shared, skinned;
    buffer placements[FRAMES_IN_FLIGHT], lamps[FRAMES_IN_FLIGHT];
    image targets[TARGET_COUNT];
    descriptors inputs[FRAMES_IN_FLIGHT];
    kernel skin;
    pass gbuffer, lighting;
} renderer;

// What the commands of one frame have in common.
typedef struct frame {
    VkCommandBuffer commands;
    uint32_t slot; // The engine's.
    double seconds;
    camera lens;
} frame;

renderer renderer_create(const engine *e, const art *shared, uint32_t side, VkExtent2D size);
void renderer_destroy(const engine *e, const renderer *r);

// Poses every figure, and makes the vertices visible to compute and vertex shaders.
void renderer_skin(const renderer *r, const frame *now);

// These take a cell's index among those that the renderer holds, whose rows run along X.
VkDeviceAddress renderer_figures(const renderer *r, uint32_t index);
uint32_t renderer_first_lamp(uint32_t index);

void renderer_begin_gbuffer(renderer *r, const frame *now);
void renderer_draw_cell(const renderer *r, const frame *now, const cell *c, const buffer *ground,
                        uint32_t index);

// Leaves the G-buffer visible to compute and fragment shaders.
void renderer_end_gbuffer(renderer *r, const frame *now);
void renderer_light(renderer *r, const frame *now, VkDeviceAddress mask);

#endif
