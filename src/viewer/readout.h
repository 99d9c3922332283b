// The overlay's words.
#ifndef GNOMON_VIEWER_READOUT_H
#define GNOMON_VIEWER_READOUT_H

#include "viewer/actions.h"
#include "viewer/overlay.h"

// Of the frame in the window.
typedef struct frame_figures {
    gnr_stats stats;
    uint32_t size[2]; // zero before the first
} frame_figures;

// Seconds until the notice goes: not positive if it has.
double readout_notice_left(const session *s);

void readout_write(const action_context *c, const frame_figures *figures, overlay_content *content);

#endif
