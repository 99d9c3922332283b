// Adapts the viewer's exposure to the view, as `render` meters each of its pictures. The key is kept among
// the flags, so the printed command draws what the window shows.
#ifndef GNOMON_VIEWER_ADAPTATION_H
#define GNOMON_VIEWER_ADAPTATION_H

#include "cli/shot.h"
#include "stage/sight/probe.h"

typedef struct adaptation {
    bool is_on; // the key is ours, not the user's
    // All that the light in a view follows from, as it was last metered.
    struct metered_view {
        affine world_from_camera;
        double fov, aspect, time, turn[2];
    } last;
    probe *probe; // of the shot's scene, or null until it is needed
} adaptation;

// Takes over the key that the stage metered, if it did. Needs adaptation_end before the shot goes.
adaptation adaptation_begin(shot *s, options *o);
void adaptation_end(adaptation *a);

// Meters the view that the options describe, and takes its key if the last one no longer serves. Returns
// whether it did. Call it when the view is at rest.
bool adaptation_settle(adaptation *a, shot *s, options *o, const render_frame *frame);

#endif
