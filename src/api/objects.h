// What stands behind render.h's opaque types.
#ifndef GNOMON_API_OBJECTS_H
#define GNOMON_API_OBJECTS_H

#include "api/numbers.h"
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
    uint32_t named_node; // The node that it came with, by which it is still found once it has been moved.
    uint32_t own_node;   // It is SCENE_NONE until one is needed, and then stays with the number for good.
} whole_instance;

#define MOST_PARTS 4 // A mesh may be cut for its site, and each half for its bulbs.

// The parts of an instance that is to be added. If their node is SCENE_NONE, it gets one of its own.
typedef struct whole_pattern {
    scene_instance parts[MOST_PARTS];
    uint32_t part_count;
} whole_pattern;

struct gnr_scene {
    scene data; // Its origin is the shift, which no place in render.h includes.
    gltf_report report;
    // An object is held by each of its instances. The rest hold their own numbers, and an instance holds its
    // mesh and its material too.
    numbers meshes, materials, instances, objects, lights;
    whole_instance *wholes;
    uint32_t whole_capacity;
    // The removed instances of the data are linked by `next_part`, and 0 ends the list.
    uint32_t first_vacancy;
    bool has_garbage, is_revised;            // Since the last scene_settle.
    uint32_t first_cut_mesh, cut_mesh_count; // The meshes of the data that are only parts.
    uint32_t loaded_node_count;              // A light at a later node has that node to itself.
    bool was_unlit;            // No file gave it a light that shines, whatever the host has added since.
    uint32_t default_material; // It is SCENE_NONE until an instance needs it.
    uint64_t revision;         // Counts the changes that a renderer cannot follow without a new upload.
    uint64_t arrangement;      // Counts those that render_follow is for.
    uint32_t refusals;         // Counts the times that it has failed.
    uint64_t pose_revision;    // Counts the others that move anything, which a study cannot follow.
    heatmap_cells cells;       // Its `desc` has sensors only if gnr_create_heatmap made the scene.
    probe *probe;              // For metering. It is null until it is needed.

    enum {
        SCENE_UNSTAGED,
        SCENE_STAGED,
        SCENE_SPOILT
    } state;
    stage_view view;
    stage_options options; // Those that it is framed by now, without their listener.
    stage_options first_options;
    // What a pose or a camera falls back on.
    struct staged_choices {
        uint32_t animation, ground;
        bearing turn;
        double vertical_fov, exposure_ev100, emissive_luminance;
        scene_sky day_sky;
        bool has_own_look; // Staging found it there.
        enum {
            EXPOSED_AS_STAGED,
            EXPOSED_FOR_REMOVED_SUN,
            EXPOSED_AGAIN
        } exposure;
    } staged;
    gnr_pose_desc pose;
    // Those that the data was last posed by. A pose that keeps them moves no instance.
    uint32_t posed_animation;
    double posed_time;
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
    gnr_renderer_desc desc;         // At the current size, with the automatic choices made.
    renderer *backend;              // It is null after an upload that failed.
    uint64_t revision, arrangement; // Of the scene, when it was last followed.
    uint64_t uploads;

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

// Call it before a change that renderers must upload again, as any to the meshes or the materials is.
void scene_revise(gnr_scene *s);

// Call it before adding a light, or any change to the instances but a new place for a moving one.
void scene_rearrange(gnr_scene *s);

// Frees what has been removed, if no renderer is up to date. Call it before an upload.
bool scene_settle(gnr_scene *s, failure *why);

// Returns whether a renderer that has the scene's `revision` could follow its arrangement.
bool scene_lead_renderer(gnr_scene *s, renderer *backend);

// Brings the exposure and the fill up to date with the lights. It reads them all, so it is done once for a
// frame and not for each light that is set.
bool scene_follow_lights(gnr_scene *s, failure *why);

// Brings the scene's data to its `pose`, if it is staged.
void scene_apply_pose(gnr_scene *s);

// The bearing that the pose or else staging turns the sun to, or NAN.
bearing scene_sun_turn(const gnr_scene *s);

// The instance of the data that staging added as the ground, or SCENE_NONE.
uint32_t scene_added_ground(const gnr_scene *s);

uint32_t scene_first_light(const gnr_scene *s);

// Numbers the objects of a new scene whose `data` has just been filled.
bool scene_adopt_data(gnr_scene *s, failure *why);

// Numbers the lights as the data has them now.
bool scene_number_lights(gnr_scene *s, failure *why);

// Each of these gives the lowest free number to an element. The scene takes over the arrays of `mesh`, which
// is zeroed.
bool scene_take_mesh(gnr_scene *s, scene_mesh *mesh, uint32_t *number, failure *why);
bool scene_take_material(gnr_scene *s, const scene_material *material, uint32_t *number, failure *why);

// The first numbers an instance that the data has already, and the second adds one. An object of GNR_NONE
// becomes a new one. Of `d`, the material and the shadow are not read. `index` may be null.
bool whole_adopt(gnr_scene *s, uint32_t part, uint32_t mesh, uint32_t *object, uint32_t *number,
                 failure *why);
bool whole_add(gnr_scene *s, const whole_pattern *pattern, gnr_instance_desc *d, uint32_t *index,
               failure *why);
void whole_remove(gnr_scene *s, uint32_t number);

// An instance lets go of its numbers while its material or its object is changed.
void whole_release(gnr_scene *s, uint32_t number);
void whole_hold(gnr_scene *s, uint32_t number);

// Gives the instance's own node a name, and makes it a moving one if the scene is staged.
bool whole_take_node(gnr_scene *s, uint32_t number, const char *name, uint32_t *node, failure *why);

scene_instance *whole_first_part(const gnr_scene *s, uint32_t number);
scene_instance *whole_next_part(const gnr_scene *s, const scene_instance *part);

// Whether it is the ground that staging added.
bool whole_is_ground(const gnr_scene *s, uint32_t number);

// The text of a name that scene_add_name gave, or null for 0.
const char *name_at(const scene *data, uint32_t name);
const char *instance_name(const scene *data, const scene_instance *instance);

// Whether it has a skin or morph weights, which tie it to its node.
bool instance_has_rig(const scene *data, const scene_instance *instance);

uint32_t scene_find_mesh(const gnr_scene *s, uint32_t host_number);

// An object that the host places gets a root node of its own, so that nothing else moves with it and no
// change has to visit the other nodes. It is a moving one if the scene is staged.
bool own_node_add(gnr_scene *s, uint32_t *index, failure *why);
void own_node_place(gnr_scene *s, uint32_t node, const double rows[3][4]);

// Whether a node is a light's own, and every renderer will follow it as it moves.
bool own_node_moves(const gnr_scene *s, uint32_t node);

// Converts between the places of render.h and those of the shifted scene.
affine scene_shifted(const gnr_scene *s, const double rows[3][4]);
affine scene_unshifted(const gnr_scene *s, affine placement);

// Checks a host's camera, and gives it without the shift. Its near plane may be NAN.
bool read_camera(const gnr_camera *given, stage_camera *camera, failure *why);

// Checks a host's camera, or takes the staged view for null, and gives it in the shifted scene.
bool take_camera(const gnr_scene *s, const gnr_camera *given, scene_camera *lens, affine *world_from_camera,
                 failure *why);

#endif
