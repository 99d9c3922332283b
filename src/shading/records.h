// The scene as shading sees it. This header compiles as both C and GLSL.
#ifndef GNOMON_SHADING_RECORDS_H
#define GNOMON_SHADING_RECORDS_H

#include "gpu/types.h"
#include "shading/outputs.h"

#ifdef VULKAN
// This must precede the records, or glslang 12 gives local arrays of three rows the stride of those in
// buffers.
#include "gpu/math.glsl"
#endif

// Shading works in camera-relative space, which has the world's axes and its origin at the camera.
STRUCT(camera_record) {
    ivec3 anchor; // With `offset`, this is the camera's position; see base/anchor.h.
    vec3 offset;
    vec3 right, down, forward;
    // A pixel's width and height at a distance of 1, or at any distance in an orthographic view. Such a view
    // is marked by a negative height, so read them with pixel_sides_of.
    vec2 pixel_sides;
    vec2 principal_point; // Where the axis meets the picture, in pixels from its top left corner.
    u32 size;             // The picture's size in pixels, with x in the low half.
};
ASSERT_SIZE(camera_record, 80)

// A texture's role says which of the material's factors it multiplies.
#define ROLE_BASE_COLOR 0u
#define ROLE_METALLIC_ROUGHNESS 1u
#define ROLE_SPECULAR_GLOSSINESS 2u
#define ROLE_NORMAL 3u
#define ROLE_OCCLUSION 4u
#define ROLE_EMISSIVE 5u
#define ROLE_SPECULAR 6u
#define ROLE_SPECULAR_COLOR 7u
#define ROLE_TRANSMISSION 8u
#define ROLE_THICKNESS 9u

// These are the roles of the textures that lobes/ reads.
#define ROLE_CLEARCOAT 16u
#define ROLE_CLEARCOAT_ROUGHNESS 17u
#define ROLE_CLEARCOAT_NORMAL 18u
#define ROLE_SHEEN_COLOR 19u
#define ROLE_SHEEN_ROUGHNESS 20u
#define ROLE_ANISOTROPY 21u
#define ROLE_IRIDESCENCE 22u
#define ROLE_FILM_THICKNESS 23u
#define ROLE_DIFFUSE_TRANSMISSION 24u
#define ROLE_DIFFUSE_TRANSMISSION_COLOR 25u

// These flags describe a texture's sampler. An axis that neither repeats nor mirrors is clamped.
#define TEXTURE_SRGB 1u
#define TEXTURE_NEAREST 2u // The magnification filter is nearest.
#define TEXTURE_REPEAT_U 4u
#define TEXTURE_REPEAT_V 8u
#define TEXTURE_MIRROR_U 16u
#define TEXTURE_MIRROR_V 32u
#define TEXTURE_MINIFIES_NEAREST 64u
#define TEXTURE_NEAREST_LEVEL 128u

// An image is a table of this many mip levels, each of RGBA8 texels.
#define MAX_LEVELS 16u
// glslang 12 takes a bare array of pointers for one of descriptors.
STRUCT(image_level) {
    POINTER(const_words) texels;
};
CONST_ARRAY(image_levels, image_level, 8)

STRUCT(texture_record) {
    POINTER(image_levels) image;
    uvec2 size;
    vec3 u_row; // This and `v_row` are the rows of the UV transform.
    u32 flags;
    vec3 v_row;
    u32 role;
    u32 uv_set, last_level;
    uvec2 unused;
};
ASSERT_SIZE(texture_record, 64)
CONST_ARRAY(texture_records, texture_record, 16)

// These have the values of scene_alpha.
#define ALPHA_MASK 1u
#define ALPHA_BLEND 2u

// These are the kinds of lobe that a material may have beyond the core's, and what else they need.
#define LOBE_CLEARCOAT 1u
#define LOBE_SHEEN 2u
#define LOBE_ANISOTROPY 4u
#define LOBE_IRIDESCENCE 8u
#define LOBE_DIFFUSE_TRANSMISSION 16u
#define LOBE_TEXTURES 32u
#define LOBE_CLEARCOAT_NORMAL 64u

// Only a scene that has such lobes reads this.
STRUCT(lobe_record) {
    u32 kinds;
    u32 texture_count; // They follow those that the material counts.
    u32 tangent_set;   // A mesh with no tangents gets them from this UV set.
    float anisotropy;
    vec2 anisotropy_turn; // The cosine and sine of its rotation.
    vec2 film_thicknesses;
    vec3 sheen_color;
    float sheen_roughness;
    vec3 diffuse_transmission_color;
    float diffuse_transmission;
    vec3 unused;
    float clearcoat, clearcoat_roughness, clearcoat_normal_scale, iridescence, iridescence_ior;
};
ASSERT_SIZE(lobe_record, 96)

STRUCT(material_record) {
    vec4 base_color;
    vec3 emissive;
    float metallic;
    vec3 reflectance; // The dielectric's F0, before `specular` scales it.
    float roughness;
    float specular, normal_scale, occlusion_strength, alpha_cutoff;
    POINTER(texture_records) textures; // They are sorted by role.
    u32 texture_count, is_unlit;
    float transmission;
    u32 alpha_mode;
    vec3 optical_depth; // The volume halves each channel this many times, at its full thickness and a scale
                        // of 1.
    u32 id;             // As GNR_OUTPUT_MATERIAL_IDS shows it.
    uvec2 unused;
    lobe_record lobes;
};
ASSERT_SIZE(material_record, 208)
CONST_ARRAY(material_records, material_record, 16)

#define MAX_UV_SETS 8

// The vertex attributes that only some materials read. Any pointer may be null.
STRUCT(mesh_record) {
    POINTER(const_vec4s) colors;
    POINTER(const_vec4s) tangents;
    POINTER(const_vec2s) uvs[MAX_UV_SETS];
};
ASSERT_SIZE(mesh_record, 80)
CONST_ARRAY(mesh_records, mesh_record, 16)

// This marks a vertex that has no normal. No unit vector packs to it.
#define ZERO_NORMAL 0x80008000u

STRUCT(vertex_record) {
    vec3 position;
    u32 normal; // It is octahedral, in two SNORM16 values.
};
ASSERT_SIZE(vertex_record, 16)
CONST_ARRAY(vertex_records, vertex_record, 16)

#define MESH_MIRRORED 1u // The transform has a negative determinant.
#define MESH_DOUBLE_SIDED 2u
#define MESH_COLORED 4u        // The mesh has vertex colours.
#define MESH_SHADOW_CATCHER 8u // Without the sky as background, only the shadows on it show.
#define MESH_FRINGED 16u       // Its alpha is an outline, and is read at each sample without a filter.
#define MESH_BACKLIT 32u       // It transmits diffusely, so light from either side shows.

// A mesh with its transform and material. A visibility buffer holds indices into an array of these.
STRUCT(mesh_instance) {
    vec4 rows[3]; // The transform from object space to the world, relative to `anchor`.
    ivec3 anchor;
    u32 flags;
    POINTER(const_uvec3s) triangles;
    POINTER(vertex_records) vertices;
    POINTER(mesh_records) mesh;
    POINTER(material_records) material;
    vec3 lo;         // This and `hi` bound the vertices in object space.
    u32 instance_id; // This and `object_id` are as their outputs show them.
    vec3 hi;
    u32 object_id;
};
ASSERT_SIZE(mesh_instance, 128)
CONST_ARRAY(mesh_instances, mesh_instance, 16)

#define PUNCTUAL_SUN 0u
#define PUNCTUAL_POINT 1u
#define PUNCTUAL_SPOT 2u

// A light of KHR_lights_punctual. Its index in the array is its id in the shadow mask.
STRUCT(punctual_light) {
    ivec3 anchor;
    u32 kind;
    vec3 offset;         // The position relative to `anchor`, or the direction toward a sun.
    float inverse_range; // It is 0 for a light with no range.
    vec3 intensity;
    float cone_scale; // 1 / (cos inner angle - cos outer angle).
    vec3 axis;
    float cone_cosine; // The cosine of the outer angle.
};
ASSERT_SIZE(punctual_light, 64)
CONST_ARRAY(punctual_lights, punctual_light, 16)

// A sky's map has levels that are twice as wide as high. The first is sharp. Each of the others is filtered
// by a GGX lobe with twice the alpha of the one before, up to 1. Their widths halve, down to the narrowest.
#define WIDEST_SKY_LEVEL 1024u
#define NARROWEST_SKY_LEVEL 64u
#define SKY_LEVEL_TEXELS 4u // A level's width times its alpha, for as long as the widths halve.

STRUCT(sky_map_record) {
    POINTER(const_vec3s) levels;
    POINTER(const_words) picture; // It is what the background shows.
    uvec2 picture_size;           // It is 0 if there is no picture.
    u32 width;                    // That of the first level: a power of two, or 0 if there is no map.
    float turn, picture_scale, unused;
};
ASSERT_SIZE(sky_map_record, 40)

// The fields of scene_sky, and a factor for all of its light.
STRUCT(sky_record) {
    vec3 zenith, horizon, ground, glow, glow_direction, fill;
    float ambient, boost; // `fill`, `boost` and `falloff` are those of scene_fill.
    sky_map_record map;
    float falloff;
    u32 has_tints; // The scene has tinted glass, which may colour this light and any other.
};
ASSERT_SIZE(sky_record, 128)

// These have the values of gnr_background.
#define BACKGROUND_SKY 0u
#define BACKGROUND_COLOR 1u

// How a frame is lit, exposed and displayed.
STRUCT(look_record) {
    sky_record sky;
    float exposure, emissive_luminance;
    u32 is_tone_mapped;
    u32 background;
    vec3 background_color; // It is white unless the background is a colour.
    u32 outputs;           // Each has its SHOW_ bit.
    vec2 shown_depths;     // The depths that SHOW_DEPTH displays as lightest and darkest.
    u32 shown_light;
    u32 draws_subpixels; // See pack_subpixel, and linear_pixel in show.glsl.
    // The size of the whole picture once it is downsampled by `downsampling` each way, and the corner of the
    // crop that is being drawn, in its own pixels. Both have x in the low half.
    u32 finished_size, crop_corner;
    float downsampling;
    float contact_depth; // It is that of scene_fill.
};
ASSERT_SIZE(look_record, 192)

#endif
