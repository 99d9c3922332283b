// gnomon's renderer: loads or builds a scene, and draws it with ray-traced shadows from every light.
// docs/render-library.md is the guide, and this header is the contract. Link libgnomon-render.
//
// Objects. A scene is plain data in host memory, and needs no device. A device is a Vulkan device, or
// the CPU device, which is native code. A renderer holds one scene on one device, at one picture size. The
// scene and the device must outlive it. The calls come in this order:
//
//     gnr_load_scene or gnr_create_scene, gnr_stage_scene, gnr_open_device, gnr_create_renderer,
//     and then for each picture gnr_draw and gnr_read.
//
// Structs. Start each one from its gnr_default_*(), which sets `size`. That includes those that a call
// fills. Later releases add fields only at the end. A null descriptor stands for the defaults. A call copies
// what it needs before it returns. A string that a scene gives out holds until the scene is staged or
// destroyed, or its owner is changed or removed.
//
// Errors. A call that fails returns false or null and changes nothing, unless it says otherwise. It writes
// one line to `error` that names the field or the file at fault. `error` holds GNR_ERROR_SIZE bytes, or is
// null. Where a message advises a setting, it spells it as the gnomon command does: --turn-sun for
// `turn_sun`. Names in messages are as their files have them, so escape them for where they go. The library
// never prints, exits or changes the environment.
//
// Threads. A device and its renderers belong to one thread at a time, and so does a scene, which its
// renderers read while they draw. Only a sky may be shared. A `threads` of 0 uses one thread per core,
// within the process's affinity and its cgroup's CPU quota. At most GNR_MAX_THREADS are used, and no result
// depends on their number.
//
// Space. The conventions are glTF's: right-handed with +Y up, counter-clockwise front faces and linear
// colours. Transforms are three rows of four doubles, with the translation last. A bearing is two angles in
// degrees: the azimuth, clockwise from north (-Z, with east at +X), and the elevation above the horizon. All
// other angles are in radians.
#ifndef GNOMON_RENDER_H
#define GNOMON_RENDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef GNR_BUILD_SHARED
#define GNR_API __attribute__((visibility("default")))
#else
#define GNR_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

#define GNR_ERROR_SIZE 1024
#define GNR_NONE UINT32_MAX // An index that refers to nothing.

#define GNR_MAX_DEVICES 32
#define GNR_MAX_THREADS 1024
#define GNR_MAX_SIZE 16384         // Pixels along each side of a picture or of a material's texture.
#define GNR_MAX_TRIANGLES 32000000 // In one mesh, which may have three times as many vertices.
#define GNR_MAX_OBJECTS 2000000    // Meshes, materials, instances or lights in one scene, of each kind.
#define GNR_MAX_PENUMBRA_RAYS 1024
#define GNR_MAX_SKY_RAYS 1024
#define GNR_STILL_SKY_RAYS 32 // Two qualities for gnr_frame_desc.sky_rays.
#define GNR_REAL_TIME_SKY_RAYS 3
#define GNR_MAX_BRIGHTEN 30
#define GNR_MIN_MEMORY_BUDGET 1048576
#define GNR_MAX_COORDINATE 1e15 // The magnitude of any position, and of any entry of a transform.
#define GNR_MIN_KEY 1e-30       // The range of a key light, in lux.
#define GNR_MAX_KEY 1e30
#define GNR_MAX_SKY_TEXELS 170000000 // In a sky's map. One of 16384 x 8192 has 134 million.
#define GNR_MAX_SKY_SIDE 32767

typedef struct gnr_scene gnr_scene;
typedef struct gnr_sky gnr_sky;
typedef struct gnr_device gnr_device;
typedef struct gnr_renderer gnr_renderer;

// ---- Loading a scene ----

typedef struct gnr_load_desc {
    uint32_t size;
    // Set one of these two.
    const char *path;      // A .gltf or .glb file.
    const char *reference; // The name of a reference scene, or of a scene of the benchmark suite.

    const char *asset_root; // The folder that a file's URIs must stay inside. Null is the file's own.
    const char *models;     // The folder of models, for the reference scenes that are built from one.
    uint32_t town_scale;    // 1, or 10 for a `town` with ten times the instances and lights.
    bool strict;            // Makes the first warning about a file a failure.
    // Gets each warning as one line, on the caller's thread. It may be null.
    void (*warn)(void *user, const char *message);
    void *user;
    uint32_t threads; // Threads that decode, counting the caller.

    // One of the file's KHR_materials_variants. Set at most one of these two. All the variants of a file are
    // framed alike, and only the chosen one's images are decoded.
    const char *variant_name; // An exact name, or else one in another letter case, or else a number.
    uint32_t variant;         // The default, GNR_NONE, takes the materials that the file shows by itself.

    // Names of nodes, each with all that is below it, of meshes and of materials. A name stands for all that
    // have it. If none has it exactly, letter case is ignored and * stands for any run of characters.
    uint32_t hidden_count, glass_count;
    const char *const *hidden; // These are left out of the scene, with their lights. Hiding wins over glass.
    const char *const *glass;  // These become clear window glass.
    bool skips_unknown_names;  // Otherwise a name that nothing has is a failure, which suggests near ones.

    // A file whose buffers, geometry and decoded images need more bytes is refused before it takes them. The
    // machine's memory is always a limit, and the only one with the default of 0.
    uint64_t memory_limit;
} gnr_load_desc;

GNR_API gnr_scene *gnr_load_scene(const gnr_load_desc *desc, char *error);

// Makes an empty scene, to be filled from arrays.
GNR_API gnr_scene *gnr_create_scene(char *error);

// Null is ignored.
GNR_API void gnr_destroy_scene(gnr_scene *scene);

// Gives the name and a one-line summary of each reference scene in turn, and is false past the last.
GNR_API bool gnr_get_reference_scene(uint32_t index, const char **name, const char **summary);

// Calls `take` with each file that belongs to a scene, whether it exists or not, so that a program can avoid
// writing over one. `referrer` is the glTF file that names it, or null for that file itself. Only the JSON
// is read. The listing stops, and fails, once `take` returns false.
GNR_API bool gnr_list_files(const gnr_load_desc *desc,
                            bool (*take)(void *user, const char *path, const char *referrer), void *user,
                            char *error);

typedef enum gnr_name_kind {
    GNR_NAME_VARIANT = 0,
    GNR_NAME_NODE = 1,
    GNR_NAME_MESH = 2,
    GNR_NAME_MATERIAL = 3,
    GNR_NAME_MAX_ENUM = 0x7fffffff
} gnr_name_kind;

// Calls `take` with each name that gnr_load_desc can choose by, and the number of its owner in the file. They
// come in the order of their kinds and numbers, and may repeat. Every variant comes, with null if it has no
// name. A material with none is called "materials[N]". Only the JSON is read, and a reference scene has no
// names. The listing stops, and fails, once `take` returns false.
GNR_API bool gnr_list_names(const gnr_load_desc *desc,
                            bool (*take)(void *user, gnr_name_kind kind, uint32_t index, const char *name),
                            void *user, char *error);

// ---- What a scene holds ----

typedef struct gnr_scene_info {
    uint32_t size;
    uint32_t mesh_count, material_count, image_count, node_count, skin_count;
    uint32_t instance_count, light_count, camera_count, animation_count, extension_count;
    uint64_t triangle_count;                             // Of all the instances.
    uint64_t stored_triangle_count, stored_vertex_count; // Of all the meshes, each counted once.
    const char *generator;                               // The program that wrote the file, or null.
    double path_seconds;   // The length of a reference scene's own motion, or NAN.
    uint32_t object_count; // See gnr_instance_desc.object.
    // The counts above include this many numbers that have been removed and not taken again.
    uint32_t removed_mesh_count, removed_material_count, removed_instance_count, removed_light_count;
} gnr_scene_info;

GNR_API bool gnr_get_scene_info(const gnr_scene *scene, gnr_scene_info *info, char *error);

// Measures the box around all the instances at rest, but for the ground that staging adds. With no
// triangles, `low` is above `high`.
GNR_API bool gnr_measure_bounds(gnr_scene *scene, double low[3], double high[3], char *error);

typedef struct gnr_animation_info {
    uint32_t size;
    uint32_t channel_count;
    const char *name; // It may be null, like every name.
    double seconds;
} gnr_animation_info;

GNR_API bool gnr_get_animation(const gnr_scene *scene, uint32_t index, gnr_animation_info *info, char *error);

// A glTF extension that the scene's file uses.
typedef struct gnr_extension_info {
    uint32_t size;
    const char *name;
    bool required, supported;
} gnr_extension_info;

GNR_API bool gnr_get_extension(const gnr_scene *scene, uint32_t index, gnr_extension_info *info, char *error);

// ---- Building and changing a scene ----
//
// These calls work on any scene, before it is staged or between frames. Each kind of object is numbered from
// 0, and a gnr_add_* call gives the new one's number in `index`, which may be null.
//
// A gnr_remove_* call leaves the others their numbers, and the counts in gnr_scene_info as they are. Any call
// that is given a removed number fails, until a gnr_add_* call takes it again: each takes the lowest that is
// free.
//
// Instances and lights are cheap enough to add, change and remove in every frame. After a change to the
// meshes or the materials, each renderer uploads the scene again when it next draws. docs/render-library.md
// has the costs.

typedef struct gnr_mesh_desc {
    uint32_t size;
    uint32_t vertex_count, triangle_count;
    const uint32_t *indices; // 3 per triangle. Null takes the vertices three at a time.
    const float *positions;  // 3 per vertex. The other attributes are optional.
    const float *normals;    // 3 per vertex. Without them the mesh is flat-shaded.
    const float *colors;     // 4 per vertex, which multiply the base colour.
    const float *uvs;        // 2 per vertex, with (0, 0) at the texture's top left.
    bool makes_tangents;     // From `normals` and `uvs`. A normal map needs them if the mesh has normals.
} gnr_mesh_desc;

GNR_API bool gnr_add_mesh(gnr_scene *scene, const gnr_mesh_desc *desc, uint32_t *index, char *error);

// No instance may be using it.
GNR_API bool gnr_remove_mesh(gnr_scene *scene, uint32_t index, char *error);

typedef enum gnr_alpha_mode {
    GNR_ALPHA_OPAQUE = 0,
    GNR_ALPHA_MASK = 1,  // Opaque where alpha is at least `alpha_cutoff`, and absent elsewhere.
    GNR_ALPHA_BLEND = 2, // Lets through 1 - alpha of the light, to the camera and in shadows.
    GNR_ALPHA_MAX_ENUM = 0x7fffffff
} gnr_alpha_mode;

// glTF's metallic-roughness material. The default is a light grey, rough dielectric.
typedef struct gnr_material_desc {
    uint32_t size;
    float base_color[4], metallic, roughness; // Each is from 0 to 1.
    float emissive[3];                        // 1 shows as white under the key light.
    gnr_alpha_mode alpha_mode;
    float alpha_cutoff;
    bool double_sided; // Cameras see the back faces too. Both sides cast shadows either way.
    bool unlit;
    // An optional texture that multiplies the base colour and repeats, in GNR_FORMAT_SRGB8.
    const uint8_t *texels;
    uint32_t texture_width, texture_height;
    const char *name;
} gnr_material_desc;

GNR_API bool gnr_add_material(gnr_scene *scene, const gnr_material_desc *desc, uint32_t *index, char *error);

// These are glTF's, and so are the meanings of their channels.
typedef enum gnr_slot {
    GNR_SLOT_BASE_COLOR = 0,
    GNR_SLOT_METALLIC_ROUGHNESS = 1,
    GNR_SLOT_NORMAL = 2,
    GNR_SLOT_OCCLUSION = 3,
    GNR_SLOT_EMISSIVE = 4,
    GNR_SLOT_MAX_ENUM = 0x7fffffff
} gnr_slot;

typedef struct gnr_texture_desc {
    uint32_t size;
    gnr_slot slot;
    const uint8_t *texels; // RGBA, top row first. The texture repeats.
    uint32_t width, height;
} gnr_texture_desc;

// Gives a material a texture, in place of any that the slot has. No instance may be using the material.
GNR_API bool gnr_set_texture(gnr_scene *scene, uint32_t index, const gnr_texture_desc *desc, char *error);

// No instance may be using it.
GNR_API bool gnr_remove_material(gnr_scene *scene, uint32_t index, char *error);

// Gives a material's name, or null. One that the file leaves unnamed is "materials[N]".
GNR_API bool gnr_get_material_name(const gnr_scene *scene, uint32_t index, const char **name, char *error);

// A mesh with a material and a transform.
typedef struct gnr_instance_desc {
    uint32_t size;
    uint32_t mesh;     // It cannot be changed once the instance is added.
    uint32_t material; // GNR_NONE is the default material.
    bool casts_shadow;
    double world_from_object[3][4];
    const char *name; // Of its glTF node, or else of its mesh. gnr_set_instance does not read it.
    // The instances that share this number are one thing in GNR_OUTPUT_OBJECT_IDS, as the primitives of a
    // glTF node are. It is below GNR_MAX_OBJECTS. The default, GNR_NONE, gives a new instance a new number,
    // and leaves any other the one that it has.
    uint32_t object;
} gnr_instance_desc;

// A gnr_get_* call reports the current pose. An instance or a light that a gnr_set_* call gives another
// place stays there, and no longer follows an animation. One that is skinned or morphed cannot be moved.
GNR_API bool gnr_add_instance(gnr_scene *scene, const gnr_instance_desc *desc, uint32_t *index, char *error);
GNR_API bool gnr_get_instance(const gnr_scene *scene, uint32_t index, gnr_instance_desc *desc, char *error);
GNR_API bool gnr_set_instance(gnr_scene *scene, uint32_t index, const gnr_instance_desc *desc, char *error);
GNR_API bool gnr_remove_instance(gnr_scene *scene, uint32_t index, char *error);

// Adds an instance of the same mesh as `original`, which keeps what the reader and staging have learnt of
// that one, such as which of its parts are bulbs. `desc` is as for gnr_set_instance, but an `object` of
// GNR_NONE makes a new one. An instance that is skinned or morphed cannot be copied.
GNR_API bool gnr_copy_instance(gnr_scene *scene, uint32_t original, const gnr_instance_desc *desc,
                               uint32_t *index, char *error);

// Sets one of `marks` for each of the scene's `instance_count`, to whether the name stands for it, as one in
// gnr_load_desc.hidden would. A name that nothing has is a failure, which suggests near ones.
GNR_API bool gnr_find_instances(const gnr_scene *scene, const char *name, bool *marks, char *error);

typedef struct gnr_model_desc {
    uint32_t size;
    double world_from_model[3][4];
    const char *name; // For all its instances. With null they keep their own.
} gnr_model_desc;

// Moves the instances of a scene that is not staged into `scene`, as one new object, and destroys `other`
// whether it succeeds or not. They stand at rest, without the lights, cameras and animations of their file.
// `indices` may be null. It gets the new number of each of the other's `instance_count`, or GNR_NONE for one
// that is hidden. If memory runs out, some may have been added.
GNR_API bool gnr_add_model(gnr_scene *scene, gnr_scene *other, const gnr_model_desc *desc, uint32_t *indices,
                           char *error);

typedef enum gnr_light_kind {
    GNR_LIGHT_SUN = 0,
    GNR_LIGHT_POINT = 1,
    GNR_LIGHT_SPOT = 2,
    GNR_LIGHT_MAX_ENUM = 0x7fffffff
} gnr_light_kind;

// A light of KHR_lights_punctual, with a radius. The default is a white sun of 100,000 lux, overhead.
typedef struct gnr_light_desc {
    uint32_t size;
    gnr_light_kind kind; // It cannot be changed once the light is added.
    double position[3];  // Of a point or spot light.
    double direction[3]; // In which a sun or a spot light shines. It may have any length but zero.
    float color[3];
    float intensity;              // In lux for a sun, and in candela otherwise.
    float range;                  // Of a point or spot light. It may be INFINITY.
    float inner_cone, outer_cone; // Of a spot light, from its axis.
    float radius; // An angle below pi / 2 for a sun, and a length otherwise. 0 casts a hard shadow.
    bool casts_shadow;
    const char *name; // gnr_set_light does not read it.
    uint64_t tag;     // The host's own, by which it can find the light again if staging renumbers it.
} gnr_light_desc;

// The sky follows the staged sun, so setting that light below the horizon brings on dusk and then night.
// A light is reported in the current pose. Once its colour, intensity, range or cones are set to other
// values, no animation changes any of them.
GNR_API bool gnr_add_light(gnr_scene *scene, const gnr_light_desc *desc, uint32_t *index, char *error);
GNR_API bool gnr_get_light(const gnr_scene *scene, uint32_t index, gnr_light_desc *desc, char *error);
GNR_API bool gnr_set_light(gnr_scene *scene, uint32_t index, const gnr_light_desc *desc, char *error);

// If it is the staged sun, the sky stays, and the first frame in which another light shines calls
// gnr_meter_scene.
GNR_API bool gnr_remove_light(gnr_scene *scene, uint32_t index, char *error);

// ---- Skies ----

// A map is equirectangular, whatever its shape, and its units do not matter. Its rows run from +Y down to -Y.
// The middle of a row faces north, and east is a quarter of the row to the right of that. A negative value
// counts as 0, and one that is not finite takes its neighbour's.
typedef struct gnr_sky_desc {
    uint32_t size;
    // Set one of these three.
    const char *path;     // A Radiance .hdr or an OpenEXR .exr file.
    const char *built_in; // "studio", which has soft boxes over a grey sweep.
    const float *texels;  // Linear red, green and blue, top row first.

    uint32_t width, height; // Of `texels`.
    uint32_t threads;       // Threads that decode and filter, counting the caller.
} gnr_sky_desc;

// Reads a map, splits out its sun if it has one, and filters the rest by roughness. A sky never changes, so
// scenes on any threads may be staged with the same one.
GNR_API gnr_sky *gnr_load_sky(const gnr_sky_desc *desc, char *error);

// Scenes that were staged with it keep what they need. Null is ignored.
GNR_API void gnr_destroy_sky(gnr_sky *sky);

// ---- Staging ----

typedef enum gnr_ground {
    GNR_GROUND_AUTO = 0, // On, unless the model has a floor or its file has a light.
    GNR_GROUND_ON = 1,
    GNR_GROUND_OFF = 2,
    GNR_GROUND_MAX_ENUM = 0x7fffffff
} gnr_ground;

#define GNR_AUTO_CAMERA (GNR_NONE - 1) // A new camera that frames the model, whatever cameras the scene has.
#define GNR_MAX_MARGIN 0.45

// NAN and GNR_NONE, which are the defaults, leave a choice to the library. docs/staging.md has its rules.
typedef struct gnr_stage_desc {
    uint32_t size;
    uint32_t animation; // Framing and exposure cover the whole of it. GNR_NONE is the rest pose.
    gnr_ground ground;

    double sun[2];      // The bearing of a sun of 100,000 lux that replaces the scene's suns.
    double turn_sun[2]; // A bearing to turn the scene's strongest sun to, keeping its strength and colour.
    double sun_radius;  // Replaces the radius of every sun.
    double lamp_radius; // Replaces the radius of every other light.
    double key;         // The illuminance in lux that shows a white surface as white. It sets the sky too.

    uint32_t camera; // One of the scene's. By default it is the first, or a new one if there is none.
    double eye[3], target[3]; // Either of these makes a new camera, so neither goes with `camera`.
    double vertical_fov;
    double aspect;  // The pictures' width over their height, to frame the model for. It defaults to 16 / 9.
    bool turntable; // Frames and meters the model for a camera that gnr_orbit_camera will carry around it.

    // Moves everything by this much as it is drawn, to test large worlds. The places that this interface
    // takes and gives do not change, and the picture should not either.
    double shift[3];

    // Gets one line for each guess that overrules the file. It may be null.
    void (*note)(void *user, const char *message);
    void *user;

    uint32_t threads; // Threads that measure the model, counting the caller.

    // A map in place of the sky, as light, reflection and background. Its sun, if it has one, replaces the
    // scene's suns, unless `sun` does. It may be null.
    const gnr_sky *sky;
    // Turns the sky clockwise from above. By default, a sky that has a sun turns with the staged one.
    double turn_sky;

    // These four make a new camera, so none goes with one of the scene's. It centres the model, or `target`.
    // The bearing of the camera from the model, which cannot go with `eye`. A model's front faces +Z, so it
    // is seen from {180, 0}. From {180, 90} it is seen from above, with north up.
    double view[2];
    double margin;       // The share of the picture's width and height that stays clear at each edge.
    double ortho_height; // The height of an orthographic view. By default it fits the model.
    bool orthographic;   // It cannot go with `vertical_fov`.

    // Gives every model one look: the file's own lights and cameras are left out, and the model is centred on
    // a ground. The sky turns with the camera of each frame, so that all views are lit alike. A null `sky` is
    // then the built-in studio, which is faster to load once for a batch. The other fields still hold.
    bool studio;

    // Frames and meters the model for gnr_get_sphere_camera: from one distance at which it fits every view of
    // its centre or `target`. The automatic ground is off, and a studio's sky stands still, so that a surface
    // looks the same in all views. It cannot go with `camera`, `eye`, `view` or `turntable`.
    bool sphere;
    // The cameras that will be drawn, if the host knows them. The key and the fill are then metered through
    // some of them, spread over the list, and not through the staged view. All have the `size` of the first.
    uint32_t camera_count;
    const struct gnr_camera *cameras;
} gnr_stage_desc;

// Gives a scene what it lacks for a good picture: a sun if no light shines, a ground, a camera that frames
// the model, a sky and an exposure. A scene is staged once, when it has an instance and before any renderer
// is made for it. If staging itself fails, as for a scene with nothing visible, the scene can only be
// destroyed.
//
// Staging adds objects after the scene's own. Only `sun`, `sky` and `studio` change numbers: the lights close
// up over those that they remove.
GNR_API bool gnr_stage_scene(gnr_scene *scene, const gnr_stage_desc *desc, char *error);

// Frames and meters a staged scene again, as staging would have with this gnr_stage_desc.view. Its camera
// must be one that staging added, with no `eye`. Renderers need not upload the scene again.
GNR_API bool gnr_stage_view(gnr_scene *scene, const double view[2], char *error);

// Frames and meters a staged scene again for any camera, as staging would have. Of `desc` it takes `camera`,
// `eye`, `target`, `vertical_fov`, `aspect`, `turntable`, `view`, `margin`, `ortho_height`, `orthographic`,
// `sphere` and `cameras`. `ground` hides or shows the ground that staging added, but adds none. Null goes
// back to what gnr_stage_scene was given. Renderers upload the scene again if the ground comes or goes, or
// if this adds the scene's first automatic camera. After a failure the framing is unknown until a call works.
GNR_API bool gnr_stage_camera(gnr_scene *scene, const gnr_stage_desc *desc, char *error);

// Chooses the exposure, the sky's brightness and the fill again, as staging would for the lights and the
// instances that the scene has now. If it has no staged sun, the strongest becomes that. Renderers need not
// upload it again.
GNR_API bool gnr_meter_scene(gnr_scene *scene, char *error);

// What staging chose.
typedef struct gnr_stage_info {
    uint32_t size;
    uint32_t camera;        // The one that it picked or added.
    uint32_t ground;        // The instance that it added as a ground, or GNR_NONE.
    uint32_t first_light;   // The first light that shines or is `sun`, or else the first there is, or 0.
    uint32_t sun;           // The light that `turn_sun` turns, or GNR_NONE.
    double sun_bearing[2];  // Of that light in the current pose, or NAN.
    double low[3], high[3]; // The box around the model through its animation, without backdrops.
    double seconds;         // The length of that animation or of a reference scene's path, or 0.
    double metered_key;     // The key, if it was metered from the view and so depends on it, or NAN.
    double exposure;        // In EV100, as the current key sets it.
    // An instance has been added, moved or removed since the model was measured. gnr_stage_view and
    // gnr_stage_camera measure it again.
    bool is_outdated;
} gnr_stage_info;

GNR_API bool gnr_get_stage_info(const gnr_scene *scene, gnr_stage_info *info, char *error);

// By default a scene is at the start of the animation that it was staged for, or at rest if there is none.
typedef struct gnr_pose_desc {
    uint32_t size;
    uint32_t animation; // GNR_NONE is the staged one, or else the first if `time` is set.
    double time; // Seconds into the animation, which holds its ends, or along a reference scene's path.
    double turn_sun[2]; // As in gnr_stage_desc. The sky follows the sun through dusk into night.
    double key;         // As in gnr_stage_desc.
    bool rests;         // No animation plays, not even the staged one, and `time` is ignored.
} gnr_pose_desc;

// Poses a staged scene for the frames that follow. No earlier pose shows through.
GNR_API bool gnr_pose_scene(gnr_scene *scene, const gnr_pose_desc *desc, char *error);

// ---- Cameras ----

// A camera looks along its -Z, with +Y up. Only the directions of those two axes are read, so a scale or a
// mirror has no effect.
typedef struct gnr_camera {
    uint32_t size;
    bool orthographic;
    double world_from_camera[3][4];
    double vertical_fov; // Of a perspective camera.
    double half_height;  // Of an orthographic camera's view.
    // The width over the height of what the camera must show, or 0. A narrower picture shows more above and
    // below, so that nothing is cropped.
    double aspect;
    // Distances along its axis. `far_plane` may be INFINITY. A `near_plane` of NAN suits the staged scene.
    double near_plane, far_plane;
    const char *name; // It is reported, and never read.
    // A calibrated lens, as fx, fy, cx and cy in the pixels of a picture of `intrinsics_size`. They count
    // from its top left corner, so the first pixel's centre is at (0.5, 0.5). Unless that size is 0, the
    // default, they replace `vertical_fov`, `half_height` and `aspect`. A picture of another size shows the
    // same view. The principal point may lie outside the picture. An orthographic camera's fx and fy are its
    // pixels to the scene's unit.
    double intrinsics[4];
    uint32_t intrinsics_size[2];
} gnr_camera;

// Gives one of the scene's cameras in the current pose. GNR_NONE gives the view that was staged, with the
// `vertical_fov` that staging was given.
GNR_API bool gnr_get_camera(const gnr_scene *scene, uint32_t index, gnr_camera *camera, char *error);

// Fills in any camera's `intrinsics` for a picture of this size, of which its view stays the same.
GNR_API bool gnr_calibrate_camera(gnr_camera *camera, uint32_t width, uint32_t height, char *error);

// Gives one of `count` level cameras that are spread evenly around a scene that was staged with `sphere`.
// They run from its top down, along a Fibonacci spiral. With a ground, they keep to the upper half.
GNR_API bool gnr_get_sphere_camera(const gnr_scene *scene, uint32_t index, uint32_t count, gnr_camera *camera,
                                   char *error);

// Makes a camera level at `eye` and turns it to `target`, with a near plane that suits the staged scene. Its
// other fields stay as they are.
GNR_API bool gnr_aim_camera(const gnr_scene *scene, const double eye[3], const double target[3],
                            gnr_camera *camera, char *error);

// Carries a camera counter-clockwise around the vertical axis through the staged model or `target`.
GNR_API bool gnr_orbit_camera(const gnr_scene *scene, double angle, gnr_camera *camera, char *error);

// Meters the light in a view of the current pose, as staging does, for a picture of this width over height.
// `key` is for gnr_pose_desc. It is NAN if the camera sees no surface. Lights that the staged animation dims
// or hides count at their brightest.
GNR_API bool gnr_meter_view(gnr_scene *scene, const gnr_camera *camera, double aspect, double *key,
                            char *error);

// Meters the fill, which stands in for bounce light, exactly as staging would have for this camera: through
// the whole staged animation. The scene keeps it for later frames, and it follows the lights' intensities.
// Call it when a camera has moved to a place that is lit differently, such as a room, or when lights have
// been added or moved. `follows` is the scene's camera whose path `camera` takes, or GNR_NONE if it stands
// still.
GNR_API bool gnr_meter_fill(gnr_scene *scene, const gnr_camera *camera, uint32_t follows, double aspect,
                            char *error);

// ---- Devices ----

typedef struct gnr_device_info {
    uint32_t size;
    char name[256], driver[520];
    const char *kind;  // "discrete GPU", "integrated GPU", "virtual GPU", "CPU" or "other".
    char missing[128]; // The first thing that it lacks to run gnomon, or an empty string.
    uint32_t subgroup_size;
    uint64_t memory_bytes;
    double waking_seconds; // How long a benchmark must keep it busy for it to leave its idle clocks.
    bool has_query, has_pipeline, has_raster; // The tracers and visibility that not every device offers.
    bool is_default;
    bool is_native;   // It is the CPU device, which needs no Vulkan and has only the Embree tracer.
    uint32_t threads; // Those that the CPU device draws with, or 0.
    // These two are lines for the user, or empty. In a list, only the CPU device has them.
    char no_vulkan[512]; // Why there is no Vulkan device, with the remedy.
    // The machine has a GPU, but gnomon cannot draw on it: the cause, with the remedy. An open device has it
    // only if it was taken by default in that GPU's place, so a host can show it whenever it is set.
    char unused_gpu[512];
} gnr_device_info;

// Describes the first `capacity` devices, and counts all of them. Only `infos[0].size` need be set. The
// Vulkan devices come first. The CPU device is always there, and last.
GNR_API bool gnr_list_devices(gnr_device_info *infos, uint32_t capacity, uint32_t *count, char *error);

typedef struct gnr_device_desc {
    uint32_t size;
    // A part of a device's name, or its number in the list. "cpu" and "embree" take the CPU device without
    // loading Vulkan. Null takes the best GPU that opens, or else the CPU device.
    const char *name;
    uint32_t threads; // Threads that work for the device, counting the caller. A Vulkan driver has its own.
    // Rules out the CPU device, which refuses Vulkan's three tracers, GNR_VISIBILITY_RASTER,
    // GNR_SHADOWS_CASCADES and GNR_OUTPUT_COST. With no GPU, a Vulkan driver that runs on the CPU then
    // serves.
    bool needs_vulkan;
} gnr_device_desc;

// With GNOMON_VALIDATE=1 in the environment, the Vulkan validation layer runs, and its first complaint makes
// the device's calls fail. If the layer is missing, any call that loads Vulkan fails.
GNR_API gnr_device *gnr_open_device(const gnr_device_desc *desc, char *error);
GNR_API bool gnr_get_device_info(const gnr_device *device, gnr_device_info *info, char *error);

// Gives another thread a device of its own on the same GPU, in a small part of the time that opening one
// takes. Threads that each have one prepare their scenes side by side, and their frames take turns on the
// GPU. `device` may be in use meanwhile. The two are closed like any devices, in either order.
// `threads` is as in gnr_device_desc. A device that presents to a window cannot be shared.
GNR_API gnr_device *gnr_share_device(gnr_device *device, uint32_t threads, char *error);

// Null is ignored.
GNR_API void gnr_close_device(gnr_device *device);

// ---- Drawing ----

// What traces the shadow rays. All give the same hard shadows, and soft ones that differ only in noise.
typedef enum gnr_tracer {
    GNR_TRACER_AUTO = 0,
    GNR_TRACER_BEAM = 1,     // gnomon's own BVH traversal.
    GNR_TRACER_QUERY = 2,    // The driver's ray queries.
    GNR_TRACER_PIPELINE = 3, // The driver's ray-tracing pipeline.
    GNR_TRACER_EMBREE = 4,   // The CPU device's, which has no other.
    GNR_TRACER_MAX_ENUM = 0x7fffffff
} gnr_tracer;

// What finds the surfaces that the camera sees.
typedef enum gnr_visibility {
    GNR_VISIBILITY_AUTO = 0,
    GNR_VISIBILITY_TRACED = 1,
    GNR_VISIBILITY_RASTER = 2,
    GNR_VISIBILITY_MAX_ENUM = 0x7fffffff
} gnr_visibility;

// The default is 1280 x 720 with 4 samples, with every choice automatic and both switches on.
typedef struct gnr_renderer_desc {
    uint32_t size;
    uint32_t width, height;
    // 1, 4, 16 or 64 per pixel. The last two are for stills: the device draws 4 or 16 subpixels for each
    // pixel, which the CPU averages. Below 256, a subpixel takes half of `sky_rays` and `penumbra_rays`.
    uint32_t samples;
    gnr_tracer tracer;
    gnr_visibility visibility;
    bool light_lists; // Without them, every pixel considers every light.
    bool culling;     // Without it, raster visibility draws every instance.
    // The device memory that a frame works in, in bytes: at least GNR_MIN_MEMORY_BUDGET. A frame that needs
    // more is drawn in regions and in batches of lights, with the same result. The picture stays on the
    // device if it fits as much again. The scene, raster visibility's images and shadow maps are not counted.
    // Nor is the 128 KiB or so that lavapipe needs for each core. The default, 0, is 256 MiB, but leaves an
    // ordinary frame whole if that takes up to 1 GiB. Any budget is cut to a quarter of the device's memory,
    // and to its largest buffer. The CPU device works in tiles, and ignores it.
    uint64_t memory_budget;
} gnr_renderer_desc;

// Uploads a staged scene. Several renderers may share a scene, a device or both.
GNR_API gnr_renderer *gnr_create_renderer(gnr_device *device, gnr_scene *scene, const gnr_renderer_desc *desc,
                                          char *error);

// Null is ignored.
GNR_API void gnr_destroy_renderer(gnr_renderer *renderer);

// Gives the current size, and the choices that were automatic as they were made.
GNR_API bool gnr_get_renderer_desc(const gnr_renderer *renderer, gnr_renderer_desc *desc, char *error);

// Drops the last frame, and keeps the scene on the device. If the device has no room for the new size, the
// renderer draws nothing until a resize succeeds.
GNR_API bool gnr_resize_renderer(gnr_renderer *renderer, uint32_t width, uint32_t height, char *error);

// All but the picture show the nearest surface, with no exposure or tone mapping. A translucent one counts
// only with gnr_frame_desc.counts_glass. In brackets is what each holds as numbers. The values are bits.
//
// Depth, normals, albedo and ids are labels. They are those of the one ray through the pixel's centre,
// whatever the samples, so they agree with each other and are never blended. Labels, lights and cost are 0,
// alpha included, where there is no surface. Light, shadow and sky are means of the pixel's samples.
//
// Unless the background is the sky, the ground that staging adds is no surface for labels, lights and cost.
// In light, shadow and sky only its shadows show then, but their GNR_FORMAT_VALUES are as under the sky.
typedef enum gnr_output {
    GNR_OUTPUT_PICTURE = 1,  // [Linear colour, exposed but not tone-mapped.]
    GNR_OUTPUT_LIGHT = 2,    // The visibility of one light, as grey. [From 0 to 1. The sky is 1.]
    GNR_OUTPUT_LIGHTS = 4,   // The number of lights that are listed for a pixel, as a heat map. [The number.]
    GNR_OUTPUT_COST = 8,     // The BVH traversal steps of a pixel's shadows, as a heat map. [The number.]
    GNR_OUTPUT_NORMALS = 16, // The shading normal n in world space, as 0.5 + 0.5 n. [n.]
    GNR_OUTPUT_DEPTH = 32,   // The distance along the camera's axis, nearer being lighter. [The distance.]
    // The share of all the directions around the smooth normal that are open, weighted by the cosine, as
    // linear grey. [From 0 to 1. The sky is 1.]
    GNR_OUTPUT_SKY = 64,
    // Cast shadows alone: the share that is blocked of all the direct light that would reach a surface, as
    // linear grey. [From 0 to 1. It is 0 for the sky, and for a surface that faces no light.]
    GNR_OUTPUT_SHADOW = 128,
    GNR_OUTPUT_ALBEDO = 256,         // The base colour, with its texture and vertex colours. [Linear colour.]
    GNR_OUTPUT_CAMERA_NORMALS = 512, // As GNR_OUTPUT_NORMALS, in the camera's axes: x right, y up and z back.
    // Each id has a colour of its own: 0xRRGGBB is the low 24 bits of id * 0xD1AB8D. [1 more than the number
    // of the object, the instance or the material.]
    GNR_OUTPUT_OBJECT_IDS = 1024,
    GNR_OUTPUT_INSTANCE_IDS = 2048,
    GNR_OUTPUT_MATERIAL_IDS = 4096,
    GNR_OUTPUT_MAX_ENUM = 0x7fffffff
} gnr_output;

typedef enum gnr_shadows {
    GNR_SHADOWS_OFF = 0,
    GNR_SHADOWS_RAYS = 1,
    GNR_SHADOWS_CASCADES =
        2, // For comparison: a cascaded shadow map for the first sun, and rays for the rest.
    GNR_SHADOWS_MAX_ENUM = 0x7fffffff
} gnr_shadows;

typedef enum gnr_tonemap {
    GNR_TONEMAP_NEUTRAL = 0, // Khronos PBR Neutral.
    GNR_TONEMAP_NONE = 1,    // A clamp.
    GNR_TONEMAP_MAX_ENUM = 0x7fffffff
} gnr_tonemap;

// The sky lights the scene in any case. Where it is not shown, or is a map, the staged ground shows only its
// shadows. Without the sky they fade out toward the picture's edge, and its outermost pixels have none.
typedef enum gnr_background {
    GNR_BACKGROUND_SKY = 0,
    GNR_BACKGROUND_COLOR = 1,
    GNR_BACKGROUND_TRANSPARENT = 2,
    GNR_BACKGROUND_MAX_ENUM = 0x7fffffff
} gnr_background;

// The default is the picture alone, with ray-traced shadows and the sky behind.
typedef struct gnr_frame_desc {
    uint32_t size;
    uint32_t outputs; // One or more gnr_output, joined by |. They share one frame's rays.
    uint32_t light;   // For GNR_OUTPUT_LIGHT. The default, GNR_NONE, is gnr_stage_info's `first_light`.
    gnr_shadows shadows;
    uint32_t penumbra_rays; // For each surface in the edge of a soft shadow. It defaults to 32.
    gnr_tonemap tonemap;
    double exposure; // In EV100, where one more is half as bright. The default, NAN, follows the key.
    double ambient;  // Scales the sky's light. It defaults to 1.
    gnr_background background;
    float background_color[3]; // Linear, from 0 to 1. It is shown with no exposure or tone mapping.
    bool keeps_floats;         // Lets the outputs be read in the other formats than GNR_FORMAT_SRGB8.
    // Lets raster visibility start from what the last frame saw, which is faster in a sequence. Where two
    // surfaces lie at the very same depth, the picture may then depend on that frame.
    bool reuses_culling;
    // A frame that takes several submissions calls this between them, on the caller's thread, with the share
    // of the picture that is done. The CPU device calls it about every 20 ms. It must not use the renderer or
    // change the scene. If it returns false, gnr_draw stops and fails. It may be null.
    bool (*progress)(void *user, double done);
    void *user;
    // The rays from each surface that shadow the sky. It defaults to GNR_STILL_SKY_RAYS. With 0, or with
    // GNR_SHADOWS_OFF, nothing blocks the sky. From 256 up the result is not filtered.
    uint32_t sky_rays;
    // Antialiases the edges of hard shadows, unless the renderer has one sample. It defaults to true.
    bool antialiases_shadows;
    // Shows the model turned clockwise from above, around the axis of gnr_orbit_camera. The camera, the sky,
    // the suns and the lamps that the host has added stay, and a file's lamps turn with their model. Normals
    // are those of the unturned model.
    double turn_model;
    // Stops from `exposure`, or from the metered one, up to GNR_MAX_BRIGHTEN either way. 1 is twice as
    // bright.
    double brighten;
    // Lets glass and other translucent surfaces count as the nearest, for all the outputs but the picture.
    // Where their alpha is 0 they do not count.
    bool counts_glass;
} gnr_frame_desc;

// Starts a frame of the scene as it is now. A null `camera` is the view that was staged. The call may return
// before the device has finished, and the scene may be changed at once. A failure drops the last frame. A
// frame that is predicted to keep a GPU busy for more than a quarter of a second is cut into shorter
// submissions, since systems reset a GPU that seems to hang. The call waits for all but the last of them. On
// the CPU device, and with more than 4 samples, it returns once the frame is drawn.
GNR_API bool gnr_draw(gnr_renderer *renderer, const gnr_camera *camera, const gnr_frame_desc *desc,
                      char *error);

// The top row comes first, and there is no gap between rows.
typedef enum gnr_format {
    GNR_FORMAT_SRGB8 = 0, // RGBA as 4 bytes per pixel, with straight alpha.
    GNR_FORMAT_FLOAT = 1, // RGBA as 4 floats, with premultiplied alpha. A single number fills R, G and B.
    // The output's own numbers alone: 4 floats for the picture, 3 for normals and albedo, an int32_t for an
    // id, and 1 float for the rest.
    GNR_FORMAT_VALUES = 2,
    GNR_FORMAT_MAX_ENUM = 0x7fffffff
} gnr_format;

// The bytes that a pixel of an output takes in a format, or 0 if either is unknown.
GNR_API size_t gnr_measure_pixel(gnr_output output, gnr_format format);

// Waits for the last frame, and copies one of its outputs to `pixels`, which holds `bytes` bytes.
GNR_API bool gnr_read(gnr_renderer *renderer, gnr_output output, gnr_format format, void *pixels,
                      size_t bytes, char *error);

// Where one output of all the views goes, each view's picture straight after the last.
typedef struct gnr_target {
    uint32_t size;
    gnr_output output;
    gnr_format format;
    void *pixels;
    size_t bytes; // That `pixels` holds.
} gnr_target;

typedef struct gnr_views_desc {
    uint32_t size;
    uint32_t camera_count;
    uint32_t target_count; // From 1 up to the number of outputs times that of formats.
    // In each of these arrays, all have the `size` of the first.
    const gnr_camera *cameras;
    const gnr_target *targets;
} gnr_views_desc;

// Draws the scene as it is now from each camera, and gives the bytes that gnr_draw and gnr_read would. It is
// faster, since the device draws while earlier views are copied. The targets take the place of `frame`'s
// `outputs` and `keeps_floats`, and its `progress` hears of the share of all the views, about every 20 ms.
// Every camera and target is checked first. A call that fails later, or is stopped, may have written some of
// the views. The library's threads may write the targets, but none does once the call has returned.
// Afterwards the renderer holds no frame.
GNR_API bool gnr_draw_views(gnr_renderer *renderer, const gnr_views_desc *desc, const gnr_frame_desc *frame,
                            char *error);

typedef enum gnr_pass {
    GNR_PASS_UPDATE = 0, // Skinning, uploads, and building or refitting BVHs.
    GNR_PASS_VISIBILITY = 1,
    GNR_PASS_LIGHT_LISTS = 2,
    GNR_PASS_SHADOWS = 3,
    GNR_PASS_SHADING = 4,
    GNR_PASS_SKY = 5,
    GNR_PASS_COUNT = 6
} gnr_pass;

typedef enum gnr_memory_use {
    GNR_MEMORY_GEOMETRY = 0, // Vertices, indices, instances and materials.
    GNR_MEMORY_TEXTURES = 1,
    GNR_MEMORY_TREES = 2, // gnomon's BVHs and the driver's acceleration structures.
    GNR_MEMORY_TARGETS = 3,
    GNR_MEMORY_LISTS = 4,
    GNR_MEMORY_MASK = 5,
    GNR_MEMORY_STAGING = 6,
    GNR_MEMORY_COUNT = 7
} gnr_memory_use;

// The arrays have room for later releases. The figures are those of the whole frame, with all its outputs.
// More than 4 samples are drawn in crops. Their times, rays and passes are summed, the instances are those of
// the fullest crop, and a pixel counts as covered by the share of its subpixels that are.
typedef struct gnr_stats {
    uint32_t size;
    uint32_t instances_drawn, instances_culled;
    double frame_ms;    // On the device, from the first pass to the last, summed over the submissions.
    double pass_ms[16]; // By gnr_pass.
    double cpu_ms;      // Spent in updating and recording, without the waits.
    uint64_t shadow_rays, covered_pixels;
    uint64_t memory_bytes[16]; // On the device, by gnr_memory_use.
    // The passes that shadowed and shaded glass. Each takes one layer, or several sparse ones.
    uint64_t glass_passes;
    uint64_t sky_rays; // They are no part of `shadow_rays`.
    uint64_t uploads;  // How often this renderer has uploaded the whole scene, counting the first time.
} gnr_stats;

// Waits for the last frame, and gives its figures in `stats`, which may be null.
GNR_API bool gnr_finish(gnr_renderer *renderer, gnr_stats *stats, char *error);

// ---- Image files ----

// What a kind of file holds.
typedef struct gnr_file_info {
    uint32_t size;
    gnr_format format;
    bool has_alpha;
} gnr_file_info;

// Checks that a path ends in .png, .jpg, .jpeg, .webp or .exr, in any letter case, and that such a file can
// hold a picture of this size. It touches no file. `info` may be null.
GNR_API bool gnr_check_image(const char *path, uint32_t width, uint32_t height, gnr_file_info *info,
                             char *error);

// Writes pixels in the file's own format, which is GNR_FORMAT_FLOAT for .exr and GNR_FORMAT_SRGB8 otherwise.
// The file appears whole or not at all: it is written beside its place as `.gnomon-*`, and then renamed.
GNR_API bool gnr_write_image(const char *path, uint32_t width, uint32_t height, gnr_format format,
                             const void *pixels, char *error);

// Writes the same file on several threads, counting the caller, where gnr_write_image uses only the caller's.
GNR_API bool gnr_write_image_on_threads(const char *path, uint32_t width, uint32_t height, gnr_format format,
                                        const void *pixels, uint32_t threads, char *error);

// One output of a frame, as gnr_read gives it in GNR_FORMAT_VALUES.
typedef struct gnr_values_desc {
    uint32_t size;
    uint32_t width, height;
    gnr_output output;
    const void *values;
    double depth_scale; // A PNG's steps of depth to the scene's unit. It defaults to 1000, for millimetres.
    uint32_t threads;   // Threads that compress, counting the caller.
} gnr_values_desc;

// Writes the numbers themselves, whole or not at all. A path that ends in .npy gets a NumPy array of float32
// or int32, of the shape (height, width) or (height, width, channels). One that ends in .png gets 16-bit
// grey, and takes only ids or depth. Depth is scaled and rounded, though never down to 0, and the text chunk
// "depth_scale" has the scale. A number above 65535 is a failure.
GNR_API bool gnr_write_values(const char *path, const gnr_values_desc *desc, char *error);

// ---- Defaults ----

// Fills the first `size` bytes of a struct with its defaults, and sets its `size`. `type` is its name, such
// as "gnr_frame_desc". This is for other languages. C calls the functions below, which are inline so that a
// compiled program keeps the sizes that it was built with.
GNR_API bool gnr_get_defaults(const char *type, void *value, size_t size, char *error);

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names
#define GNR_DEFAULT(type, function)                          \
    static inline type function(void) {                      \
        type value;                                          \
        value.size = 0;                                      \
        gnr_get_defaults(#type, &value, sizeof value, NULL); \
        return value;                                        \
    }
// NOLINTEND(bugprone-macro-parentheses)

GNR_DEFAULT(gnr_load_desc, gnr_default_load)
GNR_DEFAULT(gnr_scene_info, gnr_default_scene_info)
GNR_DEFAULT(gnr_animation_info, gnr_default_animation_info)
GNR_DEFAULT(gnr_extension_info, gnr_default_extension_info)
GNR_DEFAULT(gnr_mesh_desc, gnr_default_mesh)
GNR_DEFAULT(gnr_material_desc, gnr_default_material)
GNR_DEFAULT(gnr_texture_desc, gnr_default_texture)
GNR_DEFAULT(gnr_model_desc, gnr_default_model)
GNR_DEFAULT(gnr_instance_desc, gnr_default_instance)
GNR_DEFAULT(gnr_light_desc, gnr_default_light)
GNR_DEFAULT(gnr_sky_desc, gnr_default_sky)
GNR_DEFAULT(gnr_stage_desc, gnr_default_stage)
GNR_DEFAULT(gnr_stage_info, gnr_default_stage_info)
GNR_DEFAULT(gnr_pose_desc, gnr_default_pose)
GNR_DEFAULT(gnr_camera, gnr_default_camera)
GNR_DEFAULT(gnr_device_info, gnr_default_device_info)
GNR_DEFAULT(gnr_device_desc, gnr_default_device)
GNR_DEFAULT(gnr_renderer_desc, gnr_default_renderer)
GNR_DEFAULT(gnr_frame_desc, gnr_default_frame)
GNR_DEFAULT(gnr_target, gnr_default_target)
GNR_DEFAULT(gnr_views_desc, gnr_default_views)
GNR_DEFAULT(gnr_stats, gnr_default_stats)
GNR_DEFAULT(gnr_file_info, gnr_default_file_info)
GNR_DEFAULT(gnr_values_desc, gnr_default_values)

#ifdef __cplusplus
}
#endif

#endif
