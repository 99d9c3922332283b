// The outputs of a frame, their kinds, and the planes that they go to. This header compiles as both C and
// GLSL.
#ifndef GNOMON_SHADING_OUTPUTS_H
#define GNOMON_SHADING_OUTPUTS_H

#include "gpu/types.h"

// These have the values of gnr_output.
#define SHOW_PICTURE 1u
#define SHOW_LIGHT 2u
#define SHOW_LIGHTS 4u
#define SHOW_COST 8u
#define SHOW_NORMALS 16u
#define SHOW_DEPTH 32u
#define SHOW_SKY 64u
#define SHOW_SHADOW 128u
#define SHOW_ALBEDO 256u
#define SHOW_CAMERA_NORMALS 512u
#define SHOW_OBJECT_IDS 1024u
#define SHOW_INSTANCE_IDS 2048u
#define SHOW_MATERIAL_IDS 4096u
#define OUTPUT_COUNT 13u
#define ALL_OUTPUTS ((1u << OUTPUT_COUNT) - 1u)

// As values, a vector is three floats, an id is an integer, and any other but the picture is one float.
#define SHOW_VECTORS (SHOW_NORMALS | SHOW_CAMERA_NORMALS | SHOW_ALBEDO)
#define SHOW_IDS (SHOW_OBJECT_IDS | SHOW_INSTANCE_IDS | SHOW_MATERIAL_IDS)

// Each output but the picture is of one of three kinds. A share is the mean of a pixel's samples. A count is
// displayed as that mean, but its number is the nearest sample's. A label is of the ray through the centre.
#define SHOW_SHARES (SHOW_LIGHT | SHOW_SHADOW | SHOW_SKY)
#define SHOW_COUNTS (SHOW_LIGHTS | SHOW_COST)
#define SHOW_LABELS (SHOW_DEPTH | SHOW_VECTORS | SHOW_IDS)

// Shares and counts are measured from the shadows of the samples.
#define SHOW_MEASURES (SHOW_SHARES | SHOW_COUNTS)

// These have the values of gnr_format.
#define FORMAT_SRGB8 0u
#define FORMAT_FLOAT 1u
#define FORMAT_VALUES 2u
#define FORMAT_COUNT 3u

// `bit` counts the zeros below the output's bit.
#define PLANE_NUMBER(bit, format) ((format)*OUTPUT_COUNT + (bit))
#define PLANE_COUNT (FORMAT_COUNT * OUTPUT_COUNT)

// A frame has an array of PLANE_COUNT of these.
STRUCT(plane_record) {
    POINTER(words) pixels; // It is null for a plane that the frame does not keep.
    u32 pitch, unused;     // The first counts the pixels from each row to the next.
};
ASSERT_SIZE(plane_record, 16)
CONST_ARRAY(plane_records, plane_record, 8)

#endif
