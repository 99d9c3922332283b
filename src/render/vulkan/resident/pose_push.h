// The inputs and outputs of pose.comp: one instance's skin and morph targets, and its posed vertices.
#ifndef GNOMON_VULKAN_RESIDENT_POSE_PUSH_H
#define GNOMON_VULKAN_RESIDENT_POSE_PUSH_H

#include "shading/records.h"

#define POSE_GROUP 64u

// A morph target's offsets. Any pointer may be null.
STRUCT(morph_target_record) {
    POINTER(const_vec3s) positions;
    POINTER(const_vec3s) normals;
    POINTER(const_vec3s) tangents;
};
CONST_ARRAY(morph_target_records, morph_target_record, 8)
ARRAY(posed_vertices, vertex_record, 16)

STRUCT(pose_push) {
    POINTER(vertex_records) rest_vertices;
    POINTER(const_vec4s) rest_tangents;
    POINTER(const_words) joints; // Each word holds two 16-bit indices.
    POINTER(const_floats) joint_weights;
    POINTER(morph_target_records) targets;
    POINTER(const_vec4s) joint_rows;
    POINTER(const_floats) target_weights;
    POINTER(posed_vertices) vertices;
    POINTER(vec3s) normals; // libgnomon reads these, unpacked. It may be null.
    POINTER(vec4s) tangents;
    u32 vertex_count, influence_count, target_count, unused;
};
ASSERT_SIZE(pose_push, 96)

#endif
