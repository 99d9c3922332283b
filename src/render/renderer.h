// A renderer on any device. src/api builds render.h on this interface, and has checked every
// field against render.h's ranges before it gets here.
#ifndef GNOMON_RENDER_RENDERER_H
#define GNOMON_RENDER_RENDERER_H

#include "base/vectors.h"
#include "render/device.h"
#include "render/planes.h"
#include "scene/scene.h"

typedef struct renderer renderer;

// A gnr_frame_desc and its camera, with every default resolved.
typedef struct render_frame {
    scene_camera camera; // Its node and name are not read.
    affine world_from_camera;
    double exposure_ev100, ambient;
    gnr_tonemap tonemap;
    gnr_shadows shadows;
    uint32_t penumbra_rays, sky_rays;
    bool antialiases_shadows;
    plane_set planes; // Those that the frame keeps. There is at least one.
    bool counts_glass;
    uint32_t shown_light; // Its index in the scene.
    gnr_background background;
    float background_color[3];
    bool forgets_culling; // No earlier frame affects the order of raster draws, and so no byte of this one.
    // If `whole_size` is set, the renderer draws only a crop of a picture of that size. Both sizes are even.
    uvec2 whole_size, crop_corner;
    // Unless it is 0, the pixels are left in forms of their own, to be downsampled by this factor each way.
    // Such a frame has no labels.
    uint32_t downsampling;
    bool (*progress)(void *user, double done);
    void *user;
} render_frame;

// Returns whether the frame keeps any of the outputs, in any format.
static inline bool frame_shows(const render_frame *frame, uint32_t outputs) {
    return (outputs_in(frame->planes) & outputs) != 0;
}

// The device and the scene must outlive the renderer, and the scene must be placed. The renderer follows the
// transforms of its moving nodes, its morph weights, its properties, its look and its lights' fields. After
// any other change it must not draw again, unless render_follow takes that.
renderer *render_create(render_device *device, const scene *s, const gnr_renderer_desc *setup, failure *why);
void render_destroy(renderer *r);

// Takes the lights and the rigid instances that have been added, and the changes to any instance's fields or
// to whether its node moves. The meshes, materials and images must be as they were, and no instance may have
// stopped moving. If it returns false, only a new renderer can draw the scene.
bool render_follow(renderer *r);

// Gives the setup with its automatic choices made.
const gnr_renderer_desc *render_get_setup(const renderer *r);

// Waits for the frames in flight, and makes the next ones this size. The scene is not uploaded again. After a
// failure the renderer draws nothing until a resize succeeds.
bool render_resize(renderer *r, uint32_t width, uint32_t height, failure *why);

// Submits a frame of the scene's current pose, and waits only when too many are in flight, and between the
// submissions of a frame that has glass or is drawn in pieces.
bool render_draw(renderer *r, const render_frame *frame, failure *why);

// Waits for the last frame drawn. Fails if it could not be completed exactly. `stats` may be null.
bool render_finish(renderer *r, gnr_stats *stats, failure *why);

// Finishes the last frame, and copies one of its planes. Fails for one that it did not keep.
bool render_read(renderer *r, gnr_output output, gnr_format format, void *pixels, failure *why);

// The last frame's presented_plane. One of the two is set, and it stays in place until the next frame or
// resize. There must be a frame.
typedef struct render_picture {
    uint64_t address;      // On the Vulkan device.
    const uint8_t *pixels; // In host memory.
} render_picture;

// Commands that are submitted to a Vulkan device's queue between two calls of render_draw may read it with no
// barrier of their own.
render_picture render_get_picture(const renderer *r);

#endif
