// Draws on the test device. Any failure of the renderer fails the test.
#ifndef GNOMON_TESTS_DRAW_H
#define GNOMON_TESTS_DRAW_H

#include "picture.h"
#include "render/renderer.h"
#include "support/device.h"

#define MAX_PATHS 6

// Beam and traced, which every device has.
render_setup plain_setup(uint32_t width, uint32_t height, uint32_t samples);

// The setup with each tracer and each kind of visibility that the device offers. Returns how many.
uint32_t offered_paths(render_setup setup, render_setup paths[MAX_PATHS]);

// The same with the beam alone, for what does not depend on the tracer.
uint32_t offered_visibilities(render_setup setup, render_setup paths[MAX_PATHS]);

// Such as "contact-beam-traced-4". It holds until the next call.
const char *path_name(const char *name, const render_setup *setup);

renderer *start_renderer(const scene *s, const render_setup *setup);
void submit_frame(renderer *r, const render_frame *frame);
scene_image draw_frame(renderer *r, const render_frame *frame);

// Camera 0 in the current pose, with the scene's look.
scene_image draw_pose(renderer *r, const scene *s);
scene_image draw_once(const scene *s, const render_setup *setup);

#endif
