// Draws a scene: visibility, shadows through gnomon.h, shading and tone mapping.
#ifndef GNOMON_RENDER_RENDERER_H
#define GNOMON_RENDER_RENDERER_H

#include "render/device.h"
#include "scene/scene.h"

#define RENDER_MAX_SIZE 16384

typedef struct renderer renderer;

typedef enum render_tracer {
    RENDER_TRACER_AUTO,
    RENDER_TRACER_BEAM,
    RENDER_TRACER_QUERY,
    RENDER_TRACER_PIPELINE,
} render_tracer;

typedef enum render_visibility {
    RENDER_VISIBILITY_AUTO,
    RENDER_VISIBILITY_TRACED,
    RENDER_VISIBILITY_RASTER,
} render_visibility;

// What a renderer is built for.
typedef struct render_setup {
    uint32_t width, height;
    uint32_t samples; // 1 or 4
    render_tracer tracer;
    render_visibility visibility;
    bool light_lists, culling;
} render_setup;

typedef enum render_tonemap {
    RENDER_TONEMAP_NEUTRAL,
    RENDER_TONEMAP_NONE,
} render_tonemap;

// What may change from one frame to the next, beside the scene's pose and lights.
typedef struct render_frame {
    scene_camera camera; // its node and name are not read
    affine world_from_camera;
    double exposure_ev100;
    double ambient; // scales the sky's light
    render_tonemap tonemap;
    bool shadows;
} render_frame;

typedef enum render_pass {
    RENDER_PASS_UPDATE,
    RENDER_PASS_VISIBILITY,
    RENDER_PASS_LIGHT_LISTS,
    RENDER_PASS_SHADOWS,
    RENDER_PASS_SHADING,
    RENDER_PASS_COUNT,
} render_pass;

typedef enum render_memory {
    RENDER_MEMORY_GEOMETRY, // vertices, indices, instances, materials
    RENDER_MEMORY_TEXTURES,
    RENDER_MEMORY_TREES, // ours and the driver's
    RENDER_MEMORY_TARGETS,
    RENDER_MEMORY_LISTS,
    RENDER_MEMORY_MASK,
    RENDER_MEMORY_STAGING,
    RENDER_MEMORY_COUNT,
} render_memory;

typedef struct render_stats {
    double frame_ms; // on the GPU, from the first pass to the last
    double pass_ms[RENDER_PASS_COUNT];
    double cpu_ms; // updating and recording, without waiting
    uint64_t shadow_rays;
    uint64_t covered_pixels;
    uint32_t instances_drawn, instances_culled;
    uint64_t memory_bytes[RENDER_MEMORY_COUNT];
} render_stats;

// 1280 x 720 at 4 samples, with every choice automatic and every switch on.
render_setup render_default_setup(void);

// The scene's look and its camera `camera` in the current pose, with shadows on.
render_frame render_default_frame(const scene *s, uint32_t camera);

// The device and the scene must outlive the renderer. The scene must be placed; afterwards only its pose and
// its lights' fields may change.
renderer *render_create(render_device *device, const scene *s, const render_setup *setup, failure *why);
void render_destroy(renderer *r);

// The setup with its automatic choices made.
const render_setup *render_get_setup(const renderer *r);

// Submits a frame of the scene's current pose, and waits only when too many are in flight.
bool render_draw(renderer *r, const render_frame *frame, failure *why);

// Waits for the last frame drawn. Fails if it could not be completed exactly. `stats` may be null.
bool render_finish(renderer *r, render_stats *stats, failure *why);

// Finishes the last frame and copies it: sRGB with straight alpha, 4 bytes a pixel, top row first.
bool render_read(renderer *r, uint8_t *pixels, failure *why);

#endif
