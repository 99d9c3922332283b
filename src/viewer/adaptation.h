// Adapts the viewer's exposure to the view, as `render` meters each of its pictures. The key is kept among
// the settings, so the printed command draws what the window shows.
#ifndef GNOMON_VIEWER_ADAPTATION_H
#define GNOMON_VIEWER_ADAPTATION_H

#include "host/shot.h"

typedef struct adaptation {
    bool is_on; // The key is ours, not the user's.
    // All that the light in a view follows from, as it was last metered.
    struct metered_view {
        double world_from_camera[3][4];
        double fov, aspect, time, turn[2];
    } last;
} adaptation;

// Takes over the key that staging metered, if it did.
adaptation adaptation_begin(const shot *s, shot_settings *settings);

// Meters a view of the current pose, and takes its key if the last one no longer serves. Returns whether it
// did. Call it when the view is at rest.
bool adaptation_settle(adaptation *a, const shot *s, shot_settings *settings, const gnr_camera *camera);

#endif
