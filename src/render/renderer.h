// Draws a scene: visibility, shadows through gnomon.h, shading and tone mapping.
#ifndef GNOMON_RENDER_RENDERER_H
#define GNOMON_RENDER_RENDERER_H

#include "render/device.h"
#include "scene/scene.h"

#define RENDER_MAX_SIZE 16384
#define RENDER_MAX_PENUMBRA_RAYS 1024
#define RENDER_MAX_GLASS_LAYERS 255 // that show in one sample; a frame with more fails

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

typedef enum render_shadows {
    RENDER_SHADOWS_OFF,
    RENDER_SHADOWS_RAYS,
    RENDER_SHADOWS_CASCADES, // a shadow map for the first sun that casts shadows, and rays for all other
                             // lights
} render_shadows;

// All but the picture show the nearest surface that is not glass, with no exposure or tone mapping. In
// brackets is what render_read_linear gives.
typedef enum render_show {
    RENDER_SHOW_PICTURE,
    RENDER_SHOW_LIGHT,   // the visibility of `shown_light`, as grey [0 to 1]
    RENDER_SHOW_LIGHTS,  // the lights listed for a pixel, as a heat map [their number]
    RENDER_SHOW_COST,    // the steps that its shadows took through the trees, as a heat map [their number]
    RENDER_SHOW_NORMALS, // shading normals in the world's frame, as 0.5 + 0.5 n [n]
    RENDER_SHOW_DEPTH,   // the distance along the camera's axis, nearer being lighter [in the scene's units]
} render_show;

typedef enum render_background {
    RENDER_BACKGROUND_SKY,
    // With these two the sky still lights the scene, and the stage's ground shows only the shadows on it.
    RENDER_BACKGROUND_COLOR,
    RENDER_BACKGROUND_TRANSPARENT,
} render_background;

// What may change from one frame to the next, beside the scene's pose and lights.
typedef struct render_frame {
    scene_camera camera; // its node and name are not read
    affine world_from_camera;
    double exposure_ev100;
    double ambient; // scales the sky's light
    render_tonemap tonemap;
    render_shadows shadows;
    uint32_t penumbra_rays; // for each surface in a soft shadow's edge: 1 to RENDER_MAX_PENUMBRA_RAYS
    render_show show;
    uint32_t shown_light; // its index in the scene
    render_background background;
    float background_color[3]; // linear, from 0 to 1; it is displayed as it is
    bool forgets_culling; // no earlier frame sways the order of raster draws, so not one byte of this one
    bool keeps_linear;    // for render_read_linear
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

// The scene's look and its camera `camera` in the current pose, with traced shadows and the sky behind.
render_frame render_default_frame(const scene *s, uint32_t camera);

// The device and the scene must outlive the renderer. The scene must be placed; afterwards only its pose, its
// look and its lights' fields may change.
renderer *render_create(render_device *device, const scene *s, const render_setup *setup, failure *why);
void render_destroy(renderer *r);

// The setup with its automatic choices made.
const render_setup *render_get_setup(const renderer *r);

// Waits for the frames in flight, and makes the next ones this size. The scene is not uploaded again. After a
// failure the renderer draws nothing until a resize succeeds.
bool render_resize(renderer *r, uint32_t width, uint32_t height, failure *why);

// Submits a frame of the scene's current pose, and waits only when too many are in flight, and for each layer
// of glass.
bool render_draw(renderer *r, const render_frame *frame, failure *why);

// Waits for the last frame drawn. Fails if it could not be completed exactly. `stats` may be null.
bool render_finish(renderer *r, render_stats *stats, failure *why);

// Finishes the last frame and copies it: sRGB with straight alpha, 4 bytes a pixel, top row first.
bool render_read(renderer *r, uint8_t *pixels, failure *why);

// The same for a frame drawn with `keeps_linear`, as 4 floats a pixel: exposed but not tone-mapped, with
// premultiplied alpha.
bool render_read_linear(renderer *r, float *pixels, failure *why);

#endif
