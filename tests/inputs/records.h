// What the rasterising host and its shaders share.
#ifndef GNOMON_TESTS_INPUTS_RECORDS_H
#define GNOMON_TESTS_INPUTS_RECORDS_H

#include "gpu/types.h"

// One instance.
STRUCT(draw_record) {
    vec4 clip_from_relative[4]; // columns
    vec4 relative_from_object[3], normal_from_object[3], input_from_relative[3];
    vec4 to_camera; // homogeneous, relative to the camera
    POINTER(const_words) indices;
    POINTER(const_vec3s) positions;
    POINTER(const_vec3s) normals;
    u32 instance, normal_encoding;
    float albedo, coverage_flag, sheet_flag;
    u32 unused;
};
ASSERT_SIZE(draw_record, 272)
CONST_ARRAY(const_draws, draw_record, 16)

STRUCT(draw_push) {
    POINTER(const_draws) draws;
};

STRUCT(drawn_sample) {
    vec3 position; // in the input's frame
    vec3 normal;   // the smooth one, in the world's
    float albedo;  // negative where nothing was drawn
    vec3 rebuilt;  // the library's own point for the sample's surface, from the eye
};
ARRAY(drawn_samples, drawn_sample, 8)

STRUCT(dump_push) {
    POINTER(uvec2s) mask;
    POINTER(drawn_samples) samples;
    u32 has_points, unused;
};

#endif
