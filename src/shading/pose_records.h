// The inputs and outputs of pose.glsl. This header compiles as both C and GLSL.
#ifndef GNOMON_SHADING_POSE_RECORDS_H
#define GNOMON_SHADING_POSE_RECORDS_H

#include "shading/records.h"

#define POSE_GROUP 64u // A GPU's workgroup takes this many vertices, or values of a plain attribute.

// Plain attributes are morphed but not skinned. They are the UV sets, followed by the colours.
#define PLAIN_ATTRIBUTES (MAX_UV_SETS + 1)

// A morph target's offsets. Any pointer may be null.
STRUCT(morph_target_record) {
    POINTER(const_vec3s) positions;
    POINTER(const_vec3s) normals;
    POINTER(const_vec3s) tangents;
};
CONST_ARRAY(morph_target_records, morph_target_record, 8)
ARRAY(posed_vertices, vertex_record, 16)

// One instance's skin and morph targets, and its posed vertices.
STRUCT(pose_push) {
    POINTER(vertex_records) rest_vertices;
    POINTER(const_vec4s) rest_tangents;
    POINTER(const_words) joints; // Each word holds two 16-bit indices.
    POINTER(const_floats) joint_weights;
    POINTER(morph_target_records) targets;
    POINTER(const_vec4s) joint_rows;
    POINTER(const_floats) target_weights;
    POINTER(posed_vertices) vertices;
    POINTER(vec3s) normals; // Shadows read these, unpacked. It may be null.
    POINTER(vec4s) tangents;
    u32 vertex_count, influence_count, target_count, unused;
};
ASSERT_SIZE(pose_push, 96)

STRUCT(morph_offsets_record) {
    POINTER(const_floats) values; // It is null for a target that leaves the attribute alone.
};
CONST_ARRAY(morph_offsets_records, morph_offsets_record, 8)

// One plain attribute of an instance, as an array of floats.
STRUCT(morph_push) {
    POINTER(const_floats) rest;
    POINTER(morph_offsets_records) targets;
    POINTER(const_floats) target_weights;
    POINTER(floats) morphed;
    u32 value_count, target_count;
    u32 is_clamped, unused; // Colours are clamped to [0, 1].
};
ASSERT_SIZE(morph_push, 48)

#endif
