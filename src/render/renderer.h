// Draws a scene: visibility, shadows through gnomon.h, shading and tone mapping.
#ifndef GNOMON_RENDER_RENDERER_H
#define GNOMON_RENDER_RENDERER_H

#include "render/device.h"
#include "scene/scene.h"

typedef struct renderer renderer;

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
