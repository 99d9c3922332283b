// Describes a frame's sky, exposure and display for shading.
#ifndef GNOMON_RENDER_LOOK_H
#define GNOMON_RENDER_LOOK_H

#include "render/renderer.h"
#include "shading/records.h"

#include <gnomon/gnomon.h>

// Fills only what turns samples into pixels.
look_record describe_display(const render_frame *frame);

// `model_bounds` leaves out backdrops. It is read only for a frame that shows depth.
look_record describe_look(const scene *s, const render_frame *frame, dbox model_bounds);

// Its `rays` are 0 if the frame needs none.
gn_sky_desc describe_sky_rays(const scene *s, const render_frame *frame);

#endif
