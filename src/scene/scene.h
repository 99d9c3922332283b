// A scene as plain data, in glTF's conventions: +Y up, right-handed, counter-clockwise fronts, linear
// colours. Every pointer is owned by the scene and comes from malloc.
#ifndef GNOMON_SCENE_SCENE_H
#define GNOMON_SCENE_SCENE_H

#include "base/linear.h"

#include <stddef.h>
#include <stdint.h>

#define SCENE_NONE UINT32_MAX
#define SCENE_MAX_UV_SETS 8

// Offsets from the rest pose. Each may be null, and is where the mesh lacks that attribute.
typedef struct scene_morph_target {
    float *positions, *normals, *tangents; // 3 a vertex
    float *colors;                         // 4 a vertex
    float *uvs[SCENE_MAX_UV_SETS];         // 2 a vertex
} scene_morph_target;

// An indexed list of at least one triangle. Positions are finite and indices are in range.
typedef struct scene_mesh {
    uint32_t vertex_count, triangle_count;
    uint32_t *indices;
    float *positions;              // 3 a vertex
    float *normals;                // 3 a vertex, unit or zero; null is flat
    float *tangents;               // 4 a vertex; there whenever a normal map is used with normals
    float *colors;                 // 4 a vertex, or null
    float *uvs[SCENE_MAX_UV_SETS]; // 2 a vertex; a null set reads as zero
    uint32_t influence_count;      // joints a vertex: 0 without a skin
    uint16_t *joints;              // in range of every skin that the mesh is used with
    float *weights;                // those of a vertex sum to 1
    uint32_t target_count;
    scene_morph_target *targets;
} scene_mesh;

// RGBA, 8 bits a channel, top row first, straight alpha. The slot that uses it says whether it is sRGB.
typedef struct scene_image {
    uint32_t width, height;
    uint8_t *pixels;
} scene_image;

typedef enum scene_wrap {
    SCENE_WRAP_REPEAT,
    SCENE_WRAP_CLAMP,
    SCENE_WRAP_MIRROR,
} scene_wrap;

// Which levels of detail a minified texture is read from.
typedef enum scene_mipmaps {
    SCENE_MIPMAPS_LINEAR, // the two nearest, blended
    SCENE_MIPMAPS_NEAREST,
    SCENE_MIPMAPS_NONE, // the full image alone
} scene_mipmaps;

typedef struct scene_texture {
    uint32_t image; // SCENE_NONE: the slot is empty
    uint32_t uv_set;
    scene_wrap wrap_u, wrap_v;
    bool nearest;          // magnify without blending
    bool minifies_nearest; // within a level
    scene_mipmaps mipmaps;
    float uv_transform[2][3]; // rows, applied to (u, v, 1)
} scene_texture;

typedef enum scene_slot {
    SCENE_SLOT_BASE_COLOR,         // sRGB; or the diffuse colour
    SCENE_SLOT_METALLIC_ROUGHNESS, // linear; or sRGB specular with glossiness in alpha
    SCENE_SLOT_NORMAL,
    SCENE_SLOT_OCCLUSION,
    SCENE_SLOT_EMISSIVE, // sRGB
    SCENE_SLOT_SPECULAR,
    SCENE_SLOT_SPECULAR_COLOR, // sRGB
    SCENE_SLOT_TRANSMISSION,
    SCENE_SLOT_COUNT,
} scene_slot;

typedef enum scene_alpha {
    SCENE_ALPHA_OPAQUE,
    SCENE_ALPHA_MASK,
    SCENE_ALPHA_BLEND,
} scene_alpha;

typedef struct scene_material {
    float base_color[4];
    float metallic, roughness;
    float emissive[3]; // with its strength multiplied in
    float normal_scale, occlusion_strength;
    float ior, specular, specular_color[3];
    float transmission;
    scene_alpha alpha;
    float alpha_cutoff;
    bool double_sided, unlit;
    bool catches_shadows; // where the background is not the sky, only the shadows on it show
    // KHR_materials_pbrSpecularGlossiness: `base_color` is the diffuse factor, `specular_color` the specular
    // factor, and `roughness` is 1 - glossiness.
    bool specular_glossiness;
    scene_texture textures[SCENE_SLOT_COUNT];
} scene_material;

// A parent comes before its children.
typedef struct scene_node {
    char *name;      // or null
    uint32_t parent; // or SCENE_NONE
    dvec3 translation, scale;
    dquat rotation;
    affine parent_from_node; // the rest pose; an animation composes its own from the three parts above
    uint32_t weight_count;
    float *rest_weights; // of morph targets
    bool moving;         // an animation or `scene.drive` moves this node or one above it
    bool shares_weights; // takes the morph weights of its parent, which has as many
    uint32_t next_posed; // written by scene_place: the next node that moves or has weights

    // The current pose, written by scene_pose.
    affine world_from_node;
    float *weights;
} scene_node;

typedef struct scene_skin {
    uint32_t joint_count;
    uint32_t *joints;        // nodes
    affine *joint_from_mesh; // inverse bind matrices
} scene_skin;

typedef struct scene_instance {
    uint32_t mesh, material, node;
    uint32_t skin; // or SCENE_NONE; with a skin, only its joints place the mesh
    bool casts_shadow;
    bool is_shadow_stated; // the file chose `casts_shadow`, so no guess may change it
    bool is_bulb;          // it shadows suns, but no lamp
    bool is_backdrop;      // it is drawn, but the stage found it to be no part of the model
} scene_instance;

typedef enum scene_light_kind {
    SCENE_LIGHT_SUN,
    SCENE_LIGHT_POINT,
    SCENE_LIGHT_SPOT,
} scene_light_kind;

// Stands at its node's origin and shines along its -Z.
typedef struct scene_light {
    char *name; // or null
    uint32_t node;
    scene_light_kind kind;
    float color[3];
    float intensity;              // lux for a sun, otherwise candela
    float range;                  // INFINITY: no end
    float inner_cone, outer_cone; // radians from the axis
    float size;                   // a sun's angular radius in radians, a lamp's radius; 0 is hard
    bool casts_shadow;
} scene_light;

// Stands at its node's origin and looks along its -Z.
typedef struct scene_camera {
    char *name; // or null
    uint32_t node;
    bool orthographic;
    double vertical_fov; // radians
    double half_height;  // of an orthographic view
    double aspect;       // the width over the height of what it must show; 0 takes any
    double near, far;    // along its axis; a `far` of 0 is no end
} scene_camera;

typedef enum scene_path {
    SCENE_PATH_TRANSLATION,
    SCENE_PATH_ROTATION,
    SCENE_PATH_SCALE,
    SCENE_PATH_WEIGHTS,
} scene_path;

typedef enum scene_interpolation {
    SCENE_STEP,
    SCENE_LINEAR,
    SCENE_CUBIC,
} scene_interpolation;

typedef struct scene_channel {
    uint32_t node;
    scene_path path;
    scene_interpolation interpolation;
    uint32_t key_count;
    float *times, *values; // laid out as in glTF
} scene_channel;

typedef struct scene_animation {
    char *name; // or null
    double duration;
    uint32_t channel_count;
    scene_channel *channels; // scene_place orders them by node
} scene_animation;

// Luminances in cd/m^2. The sky is both the background and the ambient light.
typedef struct scene_sky {
    float zenith[3], horizon[3], ground[3];
    float glow[3];           // added around `glow_direction`, most of all near the horizon
    float glow_direction[3]; // unit
} scene_sky;

typedef struct scene {
    uint32_t mesh_count, image_count, material_count, node_count, skin_count;
    uint32_t instance_count, light_count, camera_count, animation_count;
    scene_mesh *meshes;
    scene_image *images;
    scene_material *materials;
    scene_node *nodes;
    scene_skin *skins;
    scene_instance *instances;
    scene_light *lights;
    scene_camera *cameras;
    scene_animation *animations;

    dvec3 origin; // added to every root node

    // Written by scene_place: the nodes that scene_pose visits, linked by `next_posed`.
    uint32_t posed_count, first_posed;

    // A reference scene's motion, a function of time alone: sets `parent_from_node` of its moving nodes.
    void (*drive)(struct scene *scene, double time);
    void *drive_data;
    double drive_duration;

    // The look. A reference scene sets it; scene_stage chooses it for a file.
    bool has_look;
    scene_sky sky;
    double exposure_ev100;
    double emissive_luminance; // cd/m^2 of an emissive value of 1
} scene;

// Frees all that the scene owns and zeroes it. A zeroed scene is empty.
void scene_free(scene *s);

// Frees what one mesh owns, for another to take its place.
void scene_free_mesh(scene_mesh *mesh);

// Each appends one element with glTF's defaults and returns it, or null when memory runs out. The pointer
// holds until the next append of its kind.
scene_mesh *scene_add_mesh(scene *s);
scene_image *scene_add_image(scene *s);
scene_material *scene_add_material(scene *s);
scene_node *scene_add_node(scene *s, uint32_t parent, affine parent_from_node);
scene_instance *scene_add_instance(scene *s, uint32_t mesh, uint32_t material, uint32_t node);
scene_light *scene_add_light(scene *s, scene_light_kind kind, uint32_t node);
scene_camera *scene_add_camera(scene *s, uint32_t node);

// The camera for a picture of that width over height, with an `aspect` of 0. Where the picture is too narrow
// for all that the camera must show, the view grows taller, so nothing is cropped.
scene_camera scene_camera_fitted(scene_camera camera, double picture_aspect);

// Gives a node `count` morph weights, zero at rest. False when memory runs out.
bool scene_add_weights(scene_node *node, uint32_t count);

// Places every node at rest, and marks as moving each node that an animation moves or that is below a moving
// one. Call it once the scene is built, and again after changing `origin` or adding a moving node.
void scene_place(scene *s);

// Poses the moving nodes and the morph weights at `time` seconds into an animation, which holds its ends;
// SCENE_NONE is the rest pose. A reference scene follows its `drive`. No earlier pose shows through.
void scene_pose(scene *s, uint32_t animation, double time);

#endif
