// What stands behind render.h's opaque types.
#ifndef GNOMON_API_OBJECTS_H
#define GNOMON_API_OBJECTS_H

#include "api/arguments.h"
#include "gltf/gltf.h"
#include "render/series.h"
#include "stage/sight/probe.h"
#include "stage/stage.h"
#include "study/heatmap/heatmap.h"

_Static_assert(GNR_NONE == SCENE_NONE, "indices pass through as they are");

#define GROUND_NAME "ground" // Of the instance and the material that staging adds.

// Staging may cut an instance and its mesh into parts, which are more instances and meshes of the scene's
// data. The host sees only whole objects, so its numbers are not the data's.
typedef struct whole_instance {
    uint32_t first_part; // Its instance in the data, which links to the other parts.
    uint32_t mesh;       // As the host numbers it.
} whole_instance;

struct gnr_scene {
    scene data; // Its origin is the shift, which no place in render.h includes.
    gltf_report report;
    whole_instance *wholes;
    uint32_t whole_count, whole_capacity;
    uint32_t first_cut_mesh, cut_mesh_count; // The meshes of the data that are only parts.
    uint32_t loaded_node_count; // Each later node is a root, and places only the object that it was made for.
    bool was_unlit;             // No file gave it a light that shines, whatever the host has added since.
    uint32_t default_material;  // It is SCENE_NONE until an instance needs it.
    uint64_t revision;          // Counts the changes that a renderer cannot follow without a new upload.
    uint64_t pose_revision;     // Counts the others that move anything, which a study cannot follow.
    heatmap_cells cells;        // Its `desc` has sensors only if gnr_create_heatmap made the scene.
    probe *probe;               // For metering. It is null until it is needed.

    enum {
        SCENE_UNSTAGED,
        SCENE_STAGED,
        SCENE_SPOILT
    } state;
    stage_view view;
    stage_options options; // Those that it was staged with, without their listener.
    // What a pose or a camera falls back on.
    struct staged_choices {
        uint32_t animation, ground;
        bearing turn;
        double vertical_fov, exposure_ev100, emissive_luminance;
        scene_sky day_sky;
    } staged;
    gnr_pose_desc pose;
};

struct gnr_sky {
    sky_map *map;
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

    plane_set planes; // Those of the last frame. There are none if there is no frame.
};

// Takes over a device that has just been opened, or is null with its reason in `why` already.
gnr_device *device_wrap(render_device *backend, bool presents, failure *why);

// Each fails for a null scene, and for one that a failed staging has spoilt.
bool check_scene(const gnr_scene *s, failure *why);
bool check_staged(const gnr_scene *s, failure *why);

bool check_frame_drawn(const gnr_renderer *r, failure *why);

// The steps of a frame: check the host's descriptor and resolve all but the camera, upload the scene again if
// it has changed too much, and draw.
bool take_frame(gnr_scene *s, const gnr_frame_desc *d, render_frame *frame, failure *why);
bool follow_scene(gnr_renderer *r, failure *why);
bool draw_turned(gnr_renderer *r, render_frame *frame, const gnr_frame_desc *d, failure *why);

// Call it before adding an object, or making any other change that renderers must upload again.
void scene_revise(gnr_scene *s);

// Brings the scene's data to its `pose`, if it is staged.
void scene_apply_pose(gnr_scene *s);

// The bearing that the pose or else staging turns the sun to, or NAN.
bearing scene_sun_turn(const gnr_scene *s);

uint32_t scene_first_light(const gnr_scene *s);

// Numbers the objects of a new scene whose `data` has just been filled.
bool scene_adopt_data(gnr_scene *s, failure *why);

// Makes room for `more` whole instances.
bool scene_reserve_wholes(gnr_scene *s, uint32_t more, failure *why);

uint32_t scene_count_meshes(const gnr_scene *s);
uint32_t scene_find_mesh(const gnr_scene *s, uint32_t host_number);

// An object that the host places gets a root node of its own, so that nothing else moves with it and no
// change has to visit the other nodes. `name` may be null.
bool own_node_add(gnr_scene *s, const char *name, bool is_moving, uint32_t *index, failure *why);
void own_node_place(gnr_scene *s, uint32_t node, const double rows[3][4]);

// Whether a node is an object's own, and every renderer will follow it as it moves.
bool own_node_moves(const gnr_scene *s, uint32_t node);

// Converts between the places of render.h and those of the shifted scene.
affine scene_shifted(const gnr_scene *s, const double rows[3][4]);
affine scene_unshifted(const gnr_scene *s, affine placement);

// Checks a host's camera, or takes the staged view for null, and gives it in the shifted scene.
bool take_camera(const gnr_scene *s, const gnr_camera *given, scene_camera *lens, affine *world_from_camera,
                 failure *why);

#endif
