// The scene as the renderer's shaders see it.
#ifndef GNOMON_SHADING_RECORDS_H
#define GNOMON_SHADING_RECORDS_H

#include "gpu/types.h"

// Positions are relative to the camera, and pixels are square.
STRUCT(camera_record) {
    ivec3 anchor;
    vec3 offset;
    vec3 right, down, forward;
    float pixel_size; // at a distance of 1, or everywhere in an orthographic view
    uvec2 size;
    vec2 depth; // clip z is x - |y| * distance; y is negative only in an orthographic view
};
ASSERT_SIZE(camera_record, 80)

// What a texel multiplies.
#define ROLE_BASE_COLOR 0u
#define ROLE_METALLIC_ROUGHNESS 1u
#define ROLE_SPECULAR_GLOSSINESS 2u
#define ROLE_NORMAL 3u
#define ROLE_OCCLUSION 4u
#define ROLE_EMISSIVE 5u
#define ROLE_SPECULAR 6u
#define ROLE_SPECULAR_COLOR 7u
#define ROLE_TRANSMISSION 8u

#define TEXTURE_SRGB 1u
#define TEXTURE_NEAREST 2u
#define TEXTURE_REPEAT_U 4u
#define TEXTURE_REPEAT_V 8u
#define TEXTURE_MIRROR_U 16u
#define TEXTURE_MIRROR_V 32u
#define TEXTURE_MINIFIES_NEAREST 64u
#define TEXTURE_NEAREST_LEVEL 128u

// An image starts with this many words, the index of each level's first texel.
#define MAX_LEVELS 16u

STRUCT(texture_record) {
    POINTER(const_words) image;
    uvec2 size;
    vec3 u_row;
    u32 flags;
    vec3 v_row;
    u32 role;
    u32 uv_set, last_level;
    uvec2 unused;
};
ASSERT_SIZE(texture_record, 64)
CONST_ARRAY(texture_records, texture_record, 16)

// As scene_alpha.
#define ALPHA_MASK 1u
#define ALPHA_BLEND 2u

STRUCT(material_record) {
    vec4 base_color;
    vec3 emissive;
    float metallic;
    vec3 reflectance; // of the dielectric, head on, before `specular`
    float roughness;
    float specular, normal_scale, occlusion_strength, alpha_cutoff;
    POINTER(texture_records) textures; // in the order of their roles
    u32 texture_count, is_unlit;
    float transmission;
    u32 alpha_mode; // an ALPHA_
    uvec2 unused;
};
ASSERT_SIZE(material_record, 96)
CONST_ARRAY(material_records, material_record, 16)

#define MAX_UV_SETS 8

// All that only some materials need of a mesh. Any pointer may be null.
STRUCT(mesh_record) {
    POINTER(const_vec4s) colors;
    POINTER(const_vec4s) tangents;
    POINTER(const_vec2s) uvs[MAX_UV_SETS];
};
ASSERT_SIZE(mesh_record, 80)
CONST_ARRAY(mesh_records, mesh_record, 16)

// No octahedral normal packs to this.
#define ZERO_NORMAL 0x80008000u

STRUCT(vertex_record) {
    vec3 position;
    u32 normal; // octahedral, as two signed 16-bit fractions
};
ASSERT_SIZE(vertex_record, 16)
CONST_ARRAY(vertex_records, vertex_record, 16)

#define PLACED_MIRRORED 1u
#define PLACED_DOUBLE_SIDED 2u
#define PLACED_COLORED 4u // its mesh has vertex colours
#define PLACED_CATCHER 8u

// An instance, at its index in the visibility buffer.
STRUCT(placed_record) {
    vec4 rows[3]; // to the world, from the anchor
    ivec3 anchor;
    u32 flags;
    POINTER(const_uvec3s) triangles;
    POINTER(vertex_records) vertices;
    POINTER(mesh_records) mesh;
    POINTER(material_records) material;
    vec3 lo; // around its vertices
    u32 unused;
    vec3 hi;
    u32 also_unused;
};
ASSERT_SIZE(placed_record, 128)
CONST_ARRAY(placed_records, placed_record, 16)

#define SOURCE_SUN 0u
#define SOURCE_POINT 1u
#define SOURCE_SPOT 2u

// A light, at its id.
STRUCT(source_record) {
    ivec3 anchor;
    u32 kind;
    vec3 offset; // of a sun, the direction to it
    float inverse_range;
    vec3 intensity;
    float cone_scale;
    vec3 axis;
    float cone_cosine;
};
ASSERT_SIZE(source_record, 64)
CONST_ARRAY(source_records, source_record, 16)

STRUCT(sky_record) {
    vec3 zenith, horizon, ground, glow, glow_direction;
    float ambient;
};
ASSERT_SIZE(sky_record, 64)

#endif
