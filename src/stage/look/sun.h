// Ties the sky to a scene's sun, and lets the sun be turned while it keeps its strength and colour.
#ifndef GNOMON_STAGE_LOOK_SUN_H
#define GNOMON_STAGE_LOOK_SUN_H

#include "stage/look/bounce.h"
#include "stage/look/lights.h"

typedef struct sun_mount {
    uint32_t light; // The strongest sun that shines, or SCENE_NONE.
    uint32_t own_node, turned_node;
    float intensity;
    // The user or a map placed it, so the earth hides it below the horizon. A file's own light shines from
    // any side.
    bool is_placed;
    bearing at_rest;
    double other_elevation; // The elevation of the highest other sun, at rest.
    scene_sky day_sky;
    double map_turn;      // In degrees. With NAN, a map keeps its own sun at the azimuth of this one.
    double map_key;       // What shows as white, in the units of a map that is the whole sky.
    double studio_radius; // That of a model in the studio, and otherwise 0.
    bounce_meter bounce;
} sun_mount;

// A studio's sky turns with the camera of each view, and its fill is not metered.
static inline bool sun_mount_is_studio(const sun_mount *m) {
    return m->studio_radius > 0;
}

// Finds the sun of a scene at rest, and takes the scene's sky for the daytime one. Returns false when memory
// runs out.
bool sun_mount_create(sun_mount *m, scene *s, bool is_placed);

// Sets the exposure, the daytime sky and the strength of emission from the key: the illuminance under which a
// white surface shows as white. The sky shows from the next pose on.
void sun_mount_set_key(sun_mount *m, scene *s, double lux);

// Calls scene_pose with the sun turned to `turn`, unless that is NAN. It then sets the sky to day, dusk or
// night by the sun's elevation, and the fill to match.
void sun_mount_pose(const sun_mount *m, scene *s, bearing turn, uint32_t animation, double time);

// Brings the fill up to date with the lights' strengths.
void sun_mount_set_fill(const sun_mount *m, scene *s);

// Returns where the sun stands in the current pose.
bearing sun_mount_bearing(const sun_mount *m, const scene *s);

#endif
