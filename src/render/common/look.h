// Describes a frame's sky, exposure and display for shading.
#ifndef GNOMON_RENDER_LOOK_H
#define GNOMON_RENDER_LOOK_H

#include "render/renderer.h"
#include "scene/sky.h"

#include <gnomon/gnomon.h>

// Fills only what turns samples into pixels.
look_record describe_display(const render_frame *frame);

// `model_bounds` leaves out backdrops. It is read only for a frame that shows depth.
look_record describe_look(const scene *s, const render_frame *frame, const camera_record *camera,
                          dbox model_bounds);

// Chooses the picture of the sky's map that the frame shows, and points `look` to it in host memory. Returns
// null if it shows none.
const sky_picture *show_sky_picture(const scene *s, const camera_record *camera, look_record *look);

#define BRIGHTNESS_WIDTH 64u
#define BRIGHTNESS_HEIGHT 32u

typedef struct sky_brightness {
    float texels[BRIGHTNESS_WIDTH * BRIGHTNESS_HEIGHT];
} sky_brightness;

// These two give the picture's sky, which may point to `table`, and that of GNR_OUTPUT_SKY, which is even.
// The `rays` of each are 0 if the frame needs none.
gn_sky_desc describe_sky_rays(const scene *s, const render_frame *frame, sky_brightness *table);
gn_sky_desc describe_shown_sky(const render_frame *frame);

// Returns whether the rays of the picture's sky serve GNR_OUTPUT_SKY too.
static inline bool is_even_sky(const gn_sky_desc *desc) {
    return desc->rays > 0 && !desc->brightness;
}

#endif
