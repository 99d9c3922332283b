// From a scene's name and the flags to what the renderer is given.
#ifndef GNOMON_CLI_SHOT_H
#define GNOMON_CLI_SHOT_H

#include "cli/options.h"
#include "gltf/gltf.h"
#include "render/renderer.h"

// A staged scene.
typedef struct shot {
    scene scene;
    stage_view view;
    uint32_t animation;        // or SCENE_NONE
    uint32_t own_camera_count; // before the stage adds one
    uint32_t shown_light;
} shot;

// One word for each flag that `bench` varies.
typedef struct variant {
    uint32_t choice[AXIS_COUNT];
} variant;

// A reference scene or a file, as it is; warnings go to standard error. `report` may be null. A failure
// leaves both empty.
bool load_scene(const char *name, const options *o, scene *out, gltf_report *report, failure *why);

// Loads and stages. With `animated`, a file plays its first animation unless the flags name one. Afterwards,
// free `scene`; a failure leaves it empty.
bool shot_load(shot *s, const char *name, const options *o, bool animated, failure *why);

// Seconds of the animation or the reference scene's path; 0 if nothing moves.
double shot_duration(const shot *s);

// Half the diagonal of the bounds.
double shot_radius(const shot *s);

// Poses the scene, and gives its frame.
render_frame shot_frame(shot *s, const options *o, variant v, double time);

// Every combination of the lists given; `render` has only number 0.
uint32_t variant_count(const options *o);
variant variant_at(const options *o, uint32_t index);
render_setup variant_setup(const options *o, variant v);

#endif
