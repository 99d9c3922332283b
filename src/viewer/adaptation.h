// Adapts the viewer's exposure and fill to the view, as `render` meters each of its pictures. The key is kept
// among the settings, so the printed command draws what the window shows.
#ifndef GNOMON_VIEWER_ADAPTATION_H
#define GNOMON_VIEWER_ADAPTATION_H

#include "host/shot.h"

typedef struct adaptation {
    bool is_on; // The key is ours, not the user's.
    // All that the light in a view follows from, as the key and the fill were last metered.
    struct metered_view {
        double world_from_camera[3][4];
        double fov, aspect, time, turn[2], key, follows;
    } of_key, of_fill;
} adaptation;

// Takes over the key that staging metered, if it did.
adaptation adaptation_begin(const shot *s, shot_settings *settings);

// Meters a view of the current pose, and takes its key if the last one no longer serves. It always takes its
// fill. Returns whether the picture may have changed. Call it when the view is at rest.
bool adaptation_settle(adaptation *a, shot *s, shot_settings *settings, const gnr_camera *camera);

#endif
