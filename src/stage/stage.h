// Staging adds to a scene what a good picture needs and the file leaves out: a sun, a ground, a camera that
// frames the model, and an exposure. It runs on the CPU, and docs/staging.md describes its choices.
#ifndef GNOMON_STAGE_STAGE_H
#define GNOMON_STAGE_STAGE_H

#include "stage/framing/sphere.h"
#include "stage/look/sun.h"
#include "stage/notes.h"

typedef enum stage_ground {
    STAGE_GROUND_OFF,
    STAGE_GROUND_ON,
    STAGE_GROUND_UNLESS_FLOORED, // A model that stands on a floor of its own gets no ground.
} stage_ground;

#define STAGE_AUTO_CAMERA (SCENE_NONE - 1)
#define MOST_METERED_VIEWS 16

typedef struct stage_camera {
    scene_camera lens;
    affine world_from_camera;
} stage_camera;

// Positions are in the file's coordinates, and angular sizes and fields of view are in radians. NAN leaves a
// choice to the stage.
typedef struct stage_options {
    uint32_t animation; // The bounds and the exposure cover all of it. SCENE_NONE is the rest pose.
    stage_ground ground;
    stage_ground framed_ground; // A camera that is not centred leaves room for a shadow on this one.
    bool studio;                // The file's lights and cameras are left out, and `sky` follows the camera.

    bearing sun;                // One sun in this direction replaces the scene's suns.
    bearing turn;               // The scene's own sun is turned to here, as by sun_mount_pose.
    double sun_size, lamp_size; // They set scene_light.size of every sun and of every lamp.
    double key;                 // The illuminance that shows as white, in lux. See sun_mount_set_key.
    sky_map *sky;               // A map in place of the stage's own sky, or null. The scene holds it.
    double sky_turn;            // In degrees, clockwise from above. With NAN the map follows the sun.

    // SCENE_NONE takes the scene's first camera. A new one is added if the scene has none, if the other
    // options describe one, or for STAGE_AUTO_CAMERA.
    uint32_t camera;
    dvec3 eye, target;   // The two must differ.
    double vertical_fov; // It is not written to a camera of the scene's own. See stage_lens.
    double aspect;       // The picture's width over its height.
    bool turntable;      // The camera will circle the model, so a new one frames it from all sides.
    // With any of these, a new camera centres the model. They are as in gnr_stage_desc.
    bearing view;
    double margin, ortho_height;
    bool orthographic;
    bool sphere; // A new camera frames the model from every direction.

    // If there are any, these are metered in place of the staged view.
    uint32_t metered_count;
    stage_camera metered[MOST_METERED_VIEWS];

    dvec3 shift; // It moves the staged scene, together with its camera.
    stage_listener listener;
    uint32_t threads; // 0 uses one per core.
} stage_options;

// What the stage chose, which the caller needs to pose and draw the scene.
typedef struct stage_view {
    uint32_t camera;
    bool is_fitted;     // The stage added the camera, and chose its place.
    bool has_camera;    // The stage has added one, which is the last.
    double floor;       // The height of the model's own floor, or NAN.
    bool has_ground;    // The ground is then the last instance, and has the last mesh.
    dvec3 pivot;        // A turntable's camera circles the vertical axis through this point of the world.
    dbox bounds;        // The box around what can be seen of the model, without the shift.
    view_sphere sphere; // It is set only if the options ask for one, and is without the shift too.
    bool is_outdated;   // The host has added, moved or removed an instance since that was measured.
    sun_mount sun;
    double key; // It is NAN unless it was metered, in which case another view could get another key.
} stage_view;

// Returns options for the rest pose at 16:9 with no ground, which leave every choice to the stage.
stage_options stage_default_options(void);

// Finds the box around all the posed triangles through the whole of `animation`, which is empty if there are
// none. The box is tight, except in a scene of some hundred million instanced vertices. The scene is left at
// rest.
bool stage_bounds(scene *s, uint32_t animation, dbox *bounds, failure *why);

// Gives a placed scene its ground, camera and look, and a sun if none of its lights shines. The scene is left
// at rest. A look that it already has stays, unless the sun or the sky is replaced or a key is given. Fails
// if nothing can be seen.
bool scene_stage(scene *s, const stage_options *options, stage_view *view, failure *why);

// Frames and meters a staged scene as if it had been staged with these options, which differ only in the
// camera and the ground. An outdated box is measured again. The scene may be left in any pose.
bool scene_stage_view(scene *s, const stage_options *options, stage_view *view, failure *why);

// Meters a staged scene again for the lights that it has now, and mounts a sun if it has none. The scene may
// be left in any pose.
bool scene_stage_exposure(scene *s, const stage_options *options, stage_view *view, failure *why);

// Returns the camera with this field of view in place of its own, or unchanged for NAN.
scene_camera stage_lens(scene_camera camera, double vertical_fov);

// Returns the camera with a near plane that suits a model in this box, if its own is NAN.
scene_camera stage_near_plane(scene_camera camera, dbox bounds);

// Returns a camera's transform turned counter-clockwise by `angle` around the vertical axis through `pivot`.
affine stage_orbit(const affine *world_from_camera, dvec3 pivot, double angle);

#endif
