// A scene as plain data: what the glTF reader and the reference scenes produce, and what the stage and the
// renderer consume. It follows glTF's conventions: +Y is up, axes are right-handed, front faces are
// counter-clockwise, and colours are linear. Elements refer to each other by their indices in the scene's
// arrays. The scene owns every pointer in it, and each comes from malloc.
#ifndef GNOMON_SCENE_SCENE_H
#define GNOMON_SCENE_SCENE_H

#include "base/linear.h"

#include <stddef.h>
#include <stdint.h>

// This index refers to no element.
#define SCENE_NONE UINT32_MAX
#define SCENE_MAX_UV_SETS 8

// A morph target holds offsets from the mesh's own attributes. Each array may be null, and is null whenever
// the mesh lacks that attribute.
typedef struct scene_morph_target {
    float *positions, *normals, *tangents; // 3 floats per vertex.
    float *colors;                         // 4 floats per vertex.
    float *uvs[SCENE_MAX_UV_SETS];         // 2 floats per vertex.
} scene_morph_target;

// A mesh is an indexed list of at least one triangle. Its positions are finite and its indices are in range.
typedef struct scene_mesh {
    uint32_t vertex_count, triangle_count;
    uint32_t *indices;
    float *positions;              // 3 floats per vertex.
    float *normals;                // 3 per vertex, of unit length or zero. Null means flat shading.
    float *tangents;               // 4 per vertex. A normal-mapped mesh with normals always has them.
    float *colors;                 // RGBA per vertex, or null.
    float *uvs[SCENE_MAX_UV_SETS]; // 2 per vertex. A set that is null reads as zero.
    uint32_t influence_count;      // The joints and weights per vertex. It is 0 without a skin.
    uint16_t *joints;              // Each is in range for every skin that the mesh is used with.
    float *weights;                // The weights of each vertex sum to 1.
    uint32_t target_count;
    scene_morph_target *targets;
    uint32_t split_part; // The mesh that the stage moved some of these triangles to, or 0.
} scene_mesh;

// An image is RGBA with 8 bits per channel and straight alpha, and its top row comes first. The material slot
// that uses it decides whether it is sRGB or linear.
typedef struct scene_image {
    uint32_t width, height;
    uint8_t *pixels;
} scene_image;

typedef enum scene_wrap {
    SCENE_WRAP_REPEAT,
    SCENE_WRAP_CLAMP,
    SCENE_WRAP_MIRROR,
} scene_wrap;

// The mipmap filter chooses the levels that a minified texture is read from.
typedef enum scene_mipmaps {
    SCENE_MIPMAPS_LINEAR, // The two nearest levels are blended.
    SCENE_MIPMAPS_NEAREST,
    SCENE_MIPMAPS_NONE, // Only the full-size image is read.
} scene_mipmaps;

// A texture is an image together with its sampler and its UV transform.
typedef struct scene_texture {
    uint32_t image; // SCENE_NONE leaves the material's slot empty.
    uint32_t uv_set;
    scene_wrap wrap_u, wrap_v;
    bool nearest;          // The magnification filter is nearest-texel, not bilinear.
    bool minifies_nearest; // The same holds for minification within a mipmap level.
    scene_mipmaps mipmaps;
    float uv_transform[2][3]; // These two rows multiply the column (u, v, 1).
} scene_texture;

// A material has one slot for each of its textures. Their texels are linear unless marked as sRGB here.
typedef enum scene_slot {
    SCENE_SLOT_BASE_COLOR,         // sRGB. With specular-glossiness it is the diffuse colour.
    SCENE_SLOT_METALLIC_ROUGHNESS, // With specular-glossiness it is sRGB specular, and glossiness in alpha.
    SCENE_SLOT_NORMAL,
    SCENE_SLOT_OCCLUSION,
    SCENE_SLOT_EMISSIVE, // sRGB
    SCENE_SLOT_SPECULAR,
    SCENE_SLOT_SPECULAR_COLOR, // sRGB
    SCENE_SLOT_TRANSMISSION,
    SCENE_SLOT_THICKNESS,
    SCENE_SLOT_CLEARCOAT, // This and the rest are read only where a material has further lobes.
    SCENE_SLOT_CLEARCOAT_ROUGHNESS,
    SCENE_SLOT_CLEARCOAT_NORMAL,
    SCENE_SLOT_SHEEN_COLOR, // sRGB
    SCENE_SLOT_SHEEN_ROUGHNESS,
    SCENE_SLOT_ANISOTROPY,
    SCENE_SLOT_IRIDESCENCE,
    SCENE_SLOT_IRIDESCENCE_THICKNESS,
    SCENE_SLOT_DIFFUSE_TRANSMISSION,
    SCENE_SLOT_DIFFUSE_TRANSMISSION_COLOR, // sRGB
    SCENE_SLOT_COUNT,
} scene_slot;

typedef enum scene_alpha {
    SCENE_ALPHA_OPAQUE,
    SCENE_ALPHA_MASK,
    SCENE_ALPHA_BLEND,
} scene_alpha;

// A material has the factors of glTF's metallic-roughness model and of the extensions that gnomon draws.
typedef struct scene_material {
    float base_color[4];
    float metallic, roughness;
    float emissive[3]; // KHR_materials_emissive_strength is already multiplied in.
    float normal_scale, occlusion_strength;
    float ior, specular, specular_color[3];
    float transmission;
    // A thickness of 0 is a thin wall, and any other bounds a volume. It is in the mesh's own units. White
    // light has the attenuation colour after the attenuation distance, which is in the world's, or INFINITY.
    float thickness, attenuation_distance, attenuation_color[3];
    float clearcoat, clearcoat_roughness, clearcoat_normal_scale;
    float sheen_color[3], sheen_roughness;
    float anisotropy, anisotropy_rotation; // The rotation is in radians, from the tangent to the bitangent.
    float iridescence, iridescence_ior;
    float iridescence_thickness_min, iridescence_thickness_max; // They are in nanometres.
    float diffuse_transmission, diffuse_transmission_color[3];
    scene_alpha alpha;
    float alpha_cutoff;
    bool double_sided, unlit;
    bool adds_emission; // It is unlit and animated, and shows its emission added to its base colour.
    // It is a shadow catcher: against any background but the sky, only its shadows show.
    bool catches_shadows;
    bool is_blank; // It is the unlit white of points or lines to which their file gives no colour.
    // With KHR_materials_pbrSpecularGlossiness, `base_color` is the diffuse factor, `specular_color` is the
    // specular factor, and `roughness` is 1 - glossiness.
    bool specular_glossiness;
    scene_texture textures[SCENE_SLOT_COUNT];
    uint32_t properties; // The first of those that animations change, or 0. See scene/property.h.
    uint32_t number;     // The host's number for it: its own index, or that of the one it was copied from.
    uint32_t name;       // An index in `scene.names` plus one, or 0.
} scene_material;

// A node is one transform in the scene's hierarchy. A parent always comes before its children.
typedef struct scene_node {
    char *name;      // It may be null.
    uint32_t parent; // A root has SCENE_NONE.
    dvec3 translation, scale;
    dquat rotation;
    // This is the rest pose. An animation composes its own from the three parts above, replacing those that
    // it drives.
    affine parent_from_node;
    uint32_t weight_count;
    float *rest_weights; // These are the morph target weights of the rest pose.
    bool moving;         // An animation or `scene.drive` moves this node or an ancestor.
    bool shares_weights; // It takes the morph weights of its parent, which has as many.
    uint32_t next_posed; // scene_place links it to the next node that moves or has weights.
    uint32_t properties; // As a material's. The only one is its visibility, which makes it a moving node.

    // scene_pose writes the current pose here.
    bool is_hidden; // Its meshes and lights are not in the picture.
    affine world_from_node;
    float *weights;
} scene_node;

typedef struct scene_skin {
    uint32_t joint_count;
    uint32_t *joints;        // Each joint is the index of a node.
    affine *joint_from_mesh; // These are glTF's inverse bind matrices.
} scene_skin;

// An instance draws one mesh with one material at one node.
typedef struct scene_instance {
    uint32_t mesh, material, node;
    uint32_t skin; // It may be SCENE_NONE. With a skin, the joints alone place the mesh.
    bool casts_shadow;
    bool is_shadow_stated;   // The file chose `casts_shadow`, so the stage's guesses may not change it.
    bool is_bulb;            // It surrounds a lamp, so it blocks the light of suns but not of lamps.
    bool is_mark;            // It is lines or scattered points, whose thickness is only for the eye.
    bool is_backdrop;        // It is drawn, but the stage leaves it out of the model's bounds.
    bool is_framed_whole;    // Its transparent regions count in those bounds too.
    bool is_points_or_lines; // Its triangles are only the body that the reader has given them.
    bool is_removed;         // It is hidden for good, and another instance may take its place.
    bool is_hidden;          // It is a ground that the current framing leaves out.
    // The host's numbers for it and for its object. Its parts have the same.
    uint32_t number, object;
    // The names that its file gives its mesh and its material, as an index in `scene.names` plus one, or 0.
    uint32_t mesh_name, material_name;
    uint32_t next_part; // The next of the instances that the stage cut from this one, or 0.
} scene_instance;

typedef enum scene_light_kind {
    SCENE_LIGHT_SUN,
    SCENE_LIGHT_POINT,
    SCENE_LIGHT_SPOT,
} scene_light_kind;

// A light stands at its node's origin and shines along the node's -Z axis. A sun is glTF's directional light,
// and point and spot lights are both called lamps.
typedef struct scene_light {
    char *name; // It may be null.
    uint32_t node;
    scene_light_kind kind;
    float color[3];
    float intensity;              // It is in lux for a sun, and in candela for a lamp.
    float range;                  // With INFINITY the light is never cut off.
    float inner_cone, outer_cone; // A spot light's angles from its axis, in radians.
    float size; // This is a sun's angular radius in radians, or a lamp's radius. With 0 the shadows are hard.
    bool casts_shadow;
    bool is_hazy;        // It is the stage's default sun, part of whose light the sky has taken over.
    bool is_of_map;      // It is the sun that was split out of the sky's map.
    bool is_added;       // The host added it, so it is no part of the model.
    uint32_t spare_node; // The stage carries it around the model on this node. It is 0 until then.
    bool is_hidden;      // The pose hides its node, so it gives no light.
    bool is_removed;     // It is dark and reaches nothing, and another light may take its place.
    uint32_t properties; // As a material's.
    uint64_t tag;        // It is the host's.
} scene_light;

// The rectangle that a picture shows of the plane at a distance of 1, or of any plane in an orthographic
// view. It is measured from the camera's axis, to the right and down.
typedef struct view_window {
    double centre[2], half[2];
} view_window;

// A camera stands at its node's origin and looks along the node's -Z axis.
typedef struct scene_camera {
    char *name; // It may be null.
    uint32_t node;
    bool orthographic;
    double vertical_fov; // A perspective view's angle, in radians.
    double half_height;  // Half the height of an orthographic view.
    double aspect;       // The width over the height of what must be shown, or 0 for any shape.
    double near, far;    // Distances along the view axis. A `far` of 0 means no far plane.
    uint32_t properties; // As a material's.
    // A calibrated lens shows this at any aspect ratio. The fields above then give its height. It is zero for
    // other lenses.
    view_window window;
} scene_camera;

// A path names what an animation channel drives.
typedef enum scene_path {
    SCENE_PATH_TRANSLATION,
    SCENE_PATH_ROTATION,
    SCENE_PATH_SCALE,
    SCENE_PATH_WEIGHTS,
    SCENE_PATH_WEIGHT,   // Only the weight numbered `first`.
    SCENE_PATH_PROPERTY, // Some values of a scene_property. The channel's node is SCENE_NONE.
} scene_path;

typedef enum scene_interpolation {
    SCENE_STEP,
    SCENE_LINEAR,
    SCENE_CUBIC,
} scene_interpolation;

// A channel holds the keyframes of one path.
typedef struct scene_channel {
    uint32_t node;
    scene_path path;
    scene_interpolation interpolation;
    uint32_t key_count;
    float *times, *values; // They are laid out as the input and output of a glTF sampler.
    // It drives `width` values of a property from `first` on, and keeps them between `low` and `high`.
    uint32_t property, first, width;
    float low, high;
} scene_channel;

typedef struct scene_animation {
    char *name; // It may be null.
    double duration;
    uint32_t channel_count;
    scene_channel *channels; // scene_place sorts them by node.
} scene_animation;

typedef struct scene_property scene_property; // See scene/property.h.
typedef struct sky_map sky_map;               // See scene/sky.h.

// The sky is both the background and the ambient light. It is a gradient, whose colours are luminances in
// cd/m^2, times a map if it has one.
typedef struct scene_sky {
    float zenith[3], horizon[3], ground[3];
    float glow[3];           // It is added around `glow_direction`, most strongly near the horizon.
    float glow_direction[3]; // It has unit length.
    float map_turn;          // The map is turned clockwise from above, by this share of a whole turn.
    const sky_map *map;      // It is null, or the scene's `sky_map`.
} scene_sky;

// The fill stands in for bounce light where the sky is shadowed.
typedef struct scene_fill {
    // Whatever hides the sky from beyond the reach has this luminance. With a reach of 0, all that hides it
    // does.
    float luminance[3], contact_reach;
    // The sky gives this much more light, as a share of its own, since an eye adapts to shade.
    float sky_boost;
    float falloff;       // This share of the fill fades where little of the sky is open.
    float enclosure;     // It is 0 out of doors, and 1 in a room.
    float contact_depth; // From 0 to 1, it darkens a shadow catcher beyond nature within the reach.
} scene_fill;

typedef struct scene {
    uint32_t mesh_count, image_count, material_count, node_count, skin_count;
    uint32_t instance_count, light_count, camera_count, animation_count, property_count;
    scene_mesh *meshes;
    scene_image *images;
    scene_material *materials;
    scene_node *nodes;
    scene_skin *skins;
    scene_instance *instances;
    scene_light *lights;
    scene_camera *cameras;
    scene_animation *animations;
    scene_property *properties;

    // A file's meshes and materials may be shared or replaced as it is read, so their names are kept apart.
    uint32_t name_count;
    char **names;

    uint32_t object_count; // Every instance's `object` is below it.
    // The host keeps changing instances that stood still, so a renderer should not join them to each other.
    bool is_restless;

    dvec3 origin; // It is added to the translation of every root node.

    // scene_place lists the nodes that scene_pose must visit, and links them by `next_posed`.
    uint32_t posed_count, first_posed;

    // See scene_rest_at_fullest.
    bool rests_at_fullest;
    uint32_t fullest_animation;

    // A reference scene moves by code instead of keyframes. `drive` sets `parent_from_node` of its moving
    // nodes as a function of the time alone.
    void (*drive)(struct scene *scene, double time);
    void *drive_data;
    double drive_duration;

    // The look is the sky, the exposure and the brightness of emission. A reference scene sets its own, and
    // scene_stage chooses one for a file.
    bool has_look;
    scene_sky sky;
    sky_map *sky_map; // The scene is one of its holders. It may be null.
    scene_fill fill;
    double exposure_ev100;
    double emissive_luminance; // An emissive value of 1 has this luminance, in cd/m^2.
} scene;

// Frees all that the scene owns and zeroes it. A zeroed scene is empty.
void scene_free(scene *s);

// Frees the animations. The nodes that they drove stay marked as moving.
void scene_drop_animations(scene *s);

// Frees the arrays of one mesh, so that another can take its place.
void scene_free_mesh(scene_mesh *mesh);

scene_material scene_default_material(void);

// Each of these appends one element with glTF's defaults and returns it, or returns null when memory runs
// out. The pointer is valid until the next element of its kind is added. An instance is a new object, unless
// the one before it has the same node.
scene_mesh *scene_add_mesh(scene *s);
scene_image *scene_add_image(scene *s);
scene_material *scene_add_material(scene *s);
scene_node *scene_add_node(scene *s, uint32_t parent, affine parent_from_node);
scene_instance *scene_add_instance(scene *s, uint32_t mesh, uint32_t material, uint32_t node);
scene_light *scene_add_light(scene *s, scene_light_kind kind, uint32_t node);
scene_camera *scene_add_camera(scene *s, uint32_t node);

// The scene takes over the skin's arrays. Returns false when memory runs out.
bool scene_add_skin(scene *s, scene_skin skin);

// Adds a copy of a name, and returns its index plus one, or 0 when memory runs out.
uint32_t scene_add_name(scene *s, const char *name);

// Returns the camera fitted to a picture of that aspect ratio, with its own `aspect` set to 0. Where the
// picture is too narrow for all that the camera must show, the view grows taller, so nothing is cropped.
scene_camera scene_camera_fitted(scene_camera camera, double picture_aspect);

view_window scene_camera_window(const scene_camera *camera, double picture_aspect);

static inline double scene_light_intensity(const scene_light *light) {
    return light->is_hidden ? 0 : light->intensity;
}

static inline bool scene_hides_instance(const scene *s, const scene_instance *instance) {
    return instance->is_removed || instance->is_hidden || s->nodes[instance->node].is_hidden;
}

// Gives a node `count` morph weights, which are zero at rest. Returns false when memory runs out.
bool scene_add_weights(scene_node *node, uint32_t count);

// Computes every node's world transform in the rest pose, and marks as moving each node that an animation
// moves or that has a moving ancestor. Call it once the scene is built, and again after changing `origin` or
// adding a moving node.
void scene_place(scene *s);

// Poses the moving nodes, the morph weights and the properties at `time` seconds into an animation, which
// holds its first and last poses outside its keyframes. An animation of SCENE_NONE is the rest pose, and a
// reference scene follows its `drive`. The result never depends on an earlier pose.
void scene_pose(scene *s, uint32_t animation, double time);

#endif
