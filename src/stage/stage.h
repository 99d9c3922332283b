// Makes any model come out framed, well exposed and standing on its shadow, by adding to its scene.
#ifndef GNOMON_STAGE_STAGE_H
#define GNOMON_STAGE_STAGE_H

#include "stage/look/sun.h"
#include "stage/notes.h"

typedef struct stage_lamp {
    dvec3 position;
    double candela;
    double range; // INFINITY: no end
} stage_lamp;

typedef enum stage_ground {
    STAGE_GROUND_OFF,
    STAGE_GROUND_ON,
    STAGE_GROUND_UNLESS_FLOORED, // none under a model that stands on a floor of its own
} stage_ground;

// Places are in the file's coordinates, and sizes and fields of view in radians. NAN leaves a choice to the
// stage.
typedef struct stage_options {
    uint32_t animation; // bounds and exposure cover the whole of it; SCENE_NONE is the rest pose
    stage_ground ground;

    bearing sun;                // one sun in place of the scene's
    bearing turn;               // of the scene's sun, as sun_mount_pose will be given it
    double sun_size, lamp_size; // scene_light.size of every sun, and of every lamp
    double key;                 // lux; see sun_mount_set_key

    uint32_t camera;     // SCENE_NONE: the scene's first; with none, or with an eye or a target, a new one
    dvec3 eye, target;   // must differ
    double vertical_fov; // the scene's own camera keeps its own; see stage_lens
    double aspect;       // the picture's width over its height
    bool turntable;      // the camera will circle the model, and a new one keeps it in the picture

    dvec3 shift; // moves the staged scene, camera and all
    stage_listener listener;
} stage_options;

typedef struct stage_view {
    uint32_t camera;
    dvec3 pivot; // a point of the world on the upright axis that a turntable's camera circles
    dbox bounds; // of what can be seen of the model, without the shift
    sun_mount sun;
    double key; // NAN unless it was metered, so that another view could get another
} stage_view;

// The rest pose at 16:9 with no ground, and every choice left to the stage.
stage_options stage_default_options(void);

// The box around all the posed triangles through the whole of `animation`, or empty if there are none. It is
// wider than need be only for a scene of some hundred million instanced vertices. Leaves the scene at rest.
bool stage_bounds(scene *s, uint32_t animation, dbox *bounds, failure *why);

// Adds a white point light, and places the scene.
bool stage_add_lamp(scene *s, stage_lamp lamp, failure *why);

// Gives a placed scene a sun if no light of it shines, and its ground, camera and look, and leaves it at
// rest. A look that is there stays, unless the sun is replaced or a key is given. Fails if nothing can be
// seen.
bool scene_stage(scene *s, const stage_options *options, stage_view *view, failure *why);

// A camera with this field of view in place of its own, or as it is for NAN.
scene_camera stage_lens(scene_camera camera, double vertical_fov);

// A camera's frame, carried counter-clockwise around the upright axis through `pivot`.
affine stage_orbit(const affine *world_from_camera, dvec3 pivot, double angle);

#endif
