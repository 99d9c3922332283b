// Makes any model come out framed, well exposed and standing on its shadow, by adding to its scene.
#ifndef GNOMON_SCENE_STAGE_H
#define GNOMON_SCENE_STAGE_H

#include "base/failure.h"
#include "scene/scene.h"

#define STAGE_SUN_LUX 100000

typedef struct stage_lamp {
    dvec3 position;
    double candela;
    double range; // INFINITY: no end
} stage_lamp;

// Angles are in radians and places are in the file's coordinates. NAN leaves a choice to the stage.
typedef struct stage_options {
    uint32_t animation; // bounds cover the whole of it; SCENE_NONE is the rest pose
    bool ground;

    double sun_azimuth, sun_elevation; // one sun in place of the scene's, clockwise from -Z seen from above
    double sun_size, lamp_size;        // scene_light.size of every sun, and of every lamp

    uint32_t camera;   // SCENE_NONE: the scene's first; with none, or with an eye or a target, a new one
    dvec3 eye, target; // must differ
    double vertical_fov;
    double aspect;  // the picture's width over its height
    bool turntable; // a new camera keeps the model in the picture all the way around

    dvec3 shift; // moves the staged scene, camera and all
} stage_options;

typedef struct stage_view {
    uint32_t camera;
    dvec3 pivot; // with `turntable`, a point of the world on the upright axis that the camera circles
} stage_view;

// The rest pose at 16:9 with no ground, and every choice left to the stage.
stage_options stage_default_options(void);

// The box around the posed triangles through the whole of `animation`, or empty if there are none. It is
// wider than need be only for a scene of over about 50 million instanced triangles. Leaves the scene at rest.
bool stage_bounds(scene *s, uint32_t animation, dbox *bounds, failure *why);

// Adds a white point light, and places the scene.
bool stage_add_lamp(scene *s, stage_lamp lamp, failure *why);

// Gives a placed scene a sun if it has no light, and its ground, camera and look, and leaves it at rest. The
// look follows from the scene alone, not from the view asked for. One that is there stays, unless the sun is
// replaced.
bool scene_stage(scene *s, const stage_options *options, stage_view *view, failure *why);

// A camera's frame, carried counter-clockwise around the upright axis through `pivot`.
affine stage_orbit(const affine *world_from_camera, dvec3 pivot, double angle);

#endif
