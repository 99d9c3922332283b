// Turns a scene's name and the settings into calls of render.h. The command and the viewer both draw through
// it, so that the command line which the viewer prints gives the picture in its window.
#ifndef GNOMON_HOST_SHOT_H
#define GNOMON_HOST_SHOT_H

#include "base/failure.h"
#include "host/settings.h"

// A staged scene, with the settings' selectors resolved.
typedef struct shot {
    gnr_scene *scene;
    gnr_stage_info staging;
    uint32_t animation; // It is GNR_NONE for the rest pose.
    uint32_t camera;
    uint32_t shown_light;      // It is GNR_NONE where only the sky gives light.
    uint32_t own_camera_count; // Staging may add one more.
    double view[2];            // The bearing that the scene is staged for, or NAN.
} shot;

typedef struct shot_motion {
    bool is_animated; // A file plays its first animation, unless the settings name one.
    bool is_turntable;
} shot_motion;

// The reference scene that has this name in any letter case, as the library spells it, or null.
const char *shot_find_reference(const char *name);

// Describes a reference scene if one is spelt exactly so, and otherwise a file. Warnings go to standard
// error.
gnr_load_desc shot_source(const char *name, const shot_settings *settings);

// Describes the built-in sky if it is spelt exactly so, and otherwise a file.
gnr_sky_desc shot_sky_source(const shot_settings *settings);

// Sets `sky`, if the settings name one. Afterwards, destroy it.
bool shot_load_sky(shot_settings *settings, failure *why);

// Loads the scene as it is, with no staging.
gnr_scene *shot_load_scene(const char *name, const shot_settings *settings, failure *why);

// Loads and stages, with notes on standard error. Afterwards, destroy `scene`. A failure leaves it null.
bool shot_load(shot *s, const char *name, const shot_settings *settings, shot_motion motion, failure *why);

// Gets each warning and note, as a line that starts with the scene's name.
typedef struct shot_listener {
    void (*hear)(void *user, bool is_warning, const char *message);
    void *user;
} shot_listener;

extern const shot_listener shot_printer; // It prints them to standard error.

// Does the same, but prints nothing.
bool shot_load_telling(shot_listener listener, shot *s, const char *name, const shot_settings *settings,
                       shot_motion motion, failure *why);

// Stages a scene that the caller has made, and keeps.
bool shot_stage(shot *s, gnr_scene *scene, const char *name, const shot_settings *settings, failure *why);

// The two halves of shot_load_telling.
gnr_scene *shot_load_scene_telling(shot_listener listener, const char *name, const shot_settings *settings,
                                   failure *why);
bool shot_stage_telling(shot_listener listener, shot *s, gnr_scene *scene, const char *name,
                        const shot_settings *settings, shot_motion motion, failure *why);

// Describes the camera of other settings than those that the scene was staged with, for gnr_stage_camera.
bool shot_describe_camera(const shot *s, const shot_settings *settings, shot_motion motion,
                          gnr_stage_desc *desc, failure *why);

// Takes the shown light of other settings than those that the scene was staged with.
bool shot_select_light(shot *s, const shot_settings *settings, failure *why);

// Checks that the scene has the camera that the settings name, if they name one.
bool shot_check_camera(const gnr_scene *scene, const shot_settings *settings, failure *why);

// Poses the scene at `time`, and gives its camera. It frames the model again if the settings have another
// view.
bool shot_pose(shot *s, const shot_settings *settings, double time, gnr_camera *camera, failure *why);

gnr_renderer_desc shot_renderer(const shot_settings *settings);
gnr_frame_desc shot_frame(const shot *s, const shot_settings *settings);

// Whether the settings place the camera by themselves.
bool shot_is_aimed(const shot_settings *settings);
void shot_drop_aim(shot_settings *settings);

// Whether the settings pick one of the scene's own cameras.
bool shot_names_camera(const shot_settings *settings);

#endif
