// Gives any device 16 or 64 samples. Its renderer draws the picture 2 or 4 times as wide and high, at 4
// samples, one crop at a time, and each crop is reduced to its pixels on the CPU.
#ifndef GNOMON_RENDER_SUPERSAMPLING_H
#define GNOMON_RENDER_SUPERSAMPLING_H

#include "render/renderer.h"

#define MOST_DEVICE_SAMPLES 4u

renderer *supersampling_create_renderer(render_device *device, const scene *s, const gnr_renderer_desc *setup,
                                        failure *why);

#endif
