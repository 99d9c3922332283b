// The step that sets the exposure, and with it the brightness of the sky, of the fill and of emissive
// surfaces.
#ifndef GNOMON_STAGE_LOOK_METERING_H
#define GNOMON_STAGE_LOOK_METERING_H

#include "stage/staging.h"

// What a camera sees through the whole of an animation, or of the scene's own motion.
typedef struct metered_views {
    scene_camera lens;        // It follows its node.
    affine world_from_camera; // It stays here if its node is SCENE_NONE.
    double aspect;
    const dvec3 *pivot;    // The camera circles it, unless it is null.
    uint32_t listed_count; // If there are any, these take the place of the camera.
    const stage_camera *listed;
    uint32_t animation;
    bearing turn;
} metered_views;

// Gives the mount a new reading for the fill, unless memory runs out. The scene may be left in any pose.
bool meter_bounce(scene *s, sun_mount *sun, const metered_views *views, probe *p);

// Takes the key from the options, from the scene's only sun, or from the light meter. A scene that has a look
// keeps it, unless the options replace its sun or its sky, or give a key. The scene may be left in any pose.
bool staging_choose_exposure(const staging *t);

#endif
