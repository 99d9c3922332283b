// What stands behind render.h's three opaque types.
#ifndef GNOMON_API_OBJECTS_H
#define GNOMON_API_OBJECTS_H

#include "api/arguments.h"
#include "gltf/gltf.h"
#include "render/renderer.h"
#include "stage/sight/probe.h"
#include "stage/stage.h"

_Static_assert(GNR_NONE == SCENE_NONE, "indices pass through as they are");

#define OUTPUT_COUNT (GNR_OUTPUT_DEPTH + 1)
#define FORMAT_COUNT (GNR_FORMAT_FLOAT + 1)

struct gnr_scene {
    scene data; // Its origin is the shift, which no place in render.h includes.
    gltf_report report;
    uint32_t loaded_node_count; // Each later node is a root, and places only the object that it was made for.
    bool was_unlit;             // It was loaded with no light that shines, whatever the host has added since.
    uint32_t default_material;  // It is SCENE_NONE until an instance needs it.
    uint64_t revision;          // Counts the changes that a renderer cannot follow without a new upload.
    probe *probe;               // For metering. It is null until it is needed.

    enum {
        SCENE_UNSTAGED,
        SCENE_STAGED,
        SCENE_SPOILT
    } state;
    stage_view view;
    // What a pose or a camera falls back on.
    struct staged_choices {
        uint32_t animation;
        bearing turn;
        double vertical_fov, exposure_ev100, emissive_luminance;
        scene_sky day_sky;
    } staged;
    gnr_pose_desc pose;
};

struct gnr_device {
    render_device *backend;
    bool presents;
};

struct gnr_renderer {
    gnr_device *device;
    gnr_scene *scene;
    gnr_renderer_desc desc; // At the current size, with the automatic choices made.
    renderer *backend;      // It is null after an upload that failed.
    uint64_t revision;      // Of the scene, when it was uploaded.

    // The last frame. Its first output is on the device, and the others have been copied from there.
    uint32_t outputs; // It is 0 if there is no frame.
    bool has_floats;
    void *copies[OUTPUT_COUNT][FORMAT_COUNT];
};

// Takes over a device that has just been opened, or is null with its reason in `why` already.
gnr_device *device_wrap(render_device *backend, bool presents, failure *why);

// Each fails for a null scene, and for one that a failed staging has spoilt.
bool check_scene(const gnr_scene *s, failure *why);
bool check_staged(const gnr_scene *s, failure *why);

bool check_frame_drawn(const gnr_renderer *r, failure *why);

// Call it before adding an object, or making any other change that renderers must upload again.
void scene_revise(gnr_scene *s);

// Brings the scene's data to its `pose`, if it is staged.
void scene_apply_pose(gnr_scene *s);

uint32_t scene_first_light(const gnr_scene *s);

// Converts between the places of render.h and those of the shifted scene.
affine scene_shifted(const gnr_scene *s, const double rows[3][4]);
affine scene_unshifted(const gnr_scene *s, affine placement);

// Checks a host's camera, or takes the staged view for null, and gives it in the shifted scene.
bool take_camera(const gnr_scene *s, const gnr_camera *given, scene_camera *lens, affine *world_from_camera,
                 failure *why);

#endif
