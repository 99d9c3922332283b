// Refuses a setup or a frame that no device could draw.
#ifndef GNOMON_RENDER_CHECKS_H
#define GNOMON_RENDER_CHECKS_H

#include "render/renderer.h"

bool check_setup(const render_setup *setup, failure *why);
bool check_frame(const scene *s, const render_setup *setup, const render_frame *frame, failure *why);

#endif
