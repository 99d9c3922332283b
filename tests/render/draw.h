// Draws on the test device. Any failure of the renderer fails the test.
#ifndef GNOMON_TESTS_DRAW_H
#define GNOMON_TESTS_DRAW_H

#include "picture.h"
#include "render/renderer.h"
#include "support/device.h"

#define MAX_PATHS 6

// Returns a setup with traced visibility and the plain tracer: the beam on Vulkan, and Embree on the CPU
// device.
gnr_renderer_desc plain_setup(uint32_t width, uint32_t height, uint32_t samples);

// A frame from one of the scene's cameras in the current pose, with the scene's look and render.h's defaults.
render_frame plain_frame(const scene *s, uint32_t camera);

// The first keeps the frame's formats, and the second its outputs.
void show_only(render_frame *frame, uint32_t outputs);
void keep_floats(render_frame *frame);

// These read the last frame's lowest output.
bool read_bytes(renderer *r, uint8_t *pixels, failure *why);
bool read_floats(renderer *r, float *pixels, failure *why);

// Returns one plane of the last frame, which the caller frees.
void *read_plane(renderer *r, gnr_output output, gnr_format format);

// Compares these planes of two renderers' last frames, byte for byte.
void assert_planes_match(renderer *got, renderer *wanted, plane_set planes);

// Returns all the outputs that the device draws.
uint32_t offered_outputs(void);

// A path is a tracer with a kind of visibility. This copies the setup for each path that the device offers,
// and returns how many there are.
uint32_t offered_paths(gnr_renderer_desc setup, gnr_renderer_desc paths[MAX_PATHS]);

// Does the same with the plain tracer alone, for tests that do not depend on the tracer.
uint32_t offered_visibilities(gnr_renderer_desc setup, gnr_renderer_desc paths[MAX_PATHS]);

const char *tracer_word(gnr_tracer tracer);

// Returns a name such as "contact-beam-traced-4", which is valid until the next call.
const char *path_name(const char *name, const gnr_renderer_desc *setup);

renderer *start_renderer(const scene *s, const gnr_renderer_desc *setup);
void submit_frame(renderer *r, const render_frame *frame);
gnr_stats finish_frame(renderer *r);
scene_image draw_frame(renderer *r, const render_frame *frame);

// These draw from camera 0 in the current pose, with the scene's sky and exposure.
scene_image draw_pose(renderer *r, const scene *s);
scene_image draw_once(const scene *s, const gnr_renderer_desc *setup);

#endif
