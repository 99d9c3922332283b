// The overlay's words.
#ifndef GNOMON_VIEWER_READOUT_H
#define GNOMON_VIEWER_READOUT_H

#include "viewer/actions.h"
#include "viewer/overlay.h"

// The figures of the frame in the window.
typedef struct frame_figures {
    gnr_stats stats;
    uint32_t sky_quality; // The frame's `sky_rays`.
    uint32_t size[2];     // It is zero before the first frame.
} frame_figures;

// The seconds until the notice goes, which are not positive once it has gone.
double readout_notice_left(const session *s);

void readout_write(const action_context *c, const frame_figures *figures, overlay_content *content);

#endif
