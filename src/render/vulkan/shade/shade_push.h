// The inputs of the kernels that read a layer's visibility. This header compiles as both C and GLSL.
#ifndef GNOMON_VULKAN_SHADE_SHADE_PUSH_H
#define GNOMON_VULKAN_SHADE_SHADE_PUSH_H

#include "render/vulkan/counts.h"
#include "shading/records.h"

// A workgroup of shade.comp shades a square of SHADE_TILE pixels a side, whatever its size. The
// other kernels have one invocation per pixel, in squares of PIXEL_GROUP.
#define LEAST_SHADE_GROUP 128u
#define MOST_SHADE_GROUP 512u
#define SHADE_TILE 16u
#define PIXEL_GROUP 8u

// These are the IDs of the specialisation constants.
#define SPEC_SAMPLES 0
#define SPEC_HAS_TEXTURES 1
#define SPEC_HAS_NORMAL_MAPS 2
#define SPEC_HAS_SUPPLIED_LIGHT 3
#define SPEC_MODE 4
#define SPEC_GROUP 5
#define SPEC_SHADOWS_SKY 6
#define SPEC_HAS_SKY_MAP 7
#define SPEC_HAS_SKY_PICTURE 8
#define SPEC_LOBES 9
#define SPEC_GLASS 10

// These bits say what the scene's glass has.
#define GLASS_TINTS 1u
#define GLASS_VOLUMES 2u

// The mode says what shade.comp writes.
#define MODE_OPAQUE 0u    // It writes a picture that has no glass, and the sky as its background.
#define MODE_COMPOSITE 1u // It writes a picture that is seen through glass, or has another background.
#define MODE_GLASS 2u     // It adds one layer of glass to the glass buffer.

// How a frame's picture looks, and where the piece that is being drawn goes.
STRUCT(picture_record) {
    look_record look;
    POINTER(punctual_lights) lights;
    // These two point at the region's first pixel, and each has a pitch in pixels.
    POINTER(words) pixels; // They are sRGB, with straight alpha.
    POINTER(vec4s) linear; // It is null unless the frame keeps linear values.
    u32 pitch, linear_pitch;
    uvec2 first_texel;     // The region starts here in the rasteriser's image.
    POINTER(uvec4s) glass; // It is null in a frame with no glass; see glass_buffer.glsl.
    // It is null except while a layer of glass is drawn; see gnomon/packing.glsl.
    POINTER(const_words) packing;
    POINTER(counts_pointer) counts;
    // Each is null, or holds the surfaces' sums over some batches of lights; see light_batches.glsl.
    POINTER(vec4s) earlier_sums;
    POINTER(vec4s) later_sums;
    POINTER(uvec2s) far_sky;       // Only a scene with backlit sheets has it; see far_sky.glsl.
    POINTER(plane_records) planes; // They point at the region's first pixel, for the other outputs.
};
ASSERT_SIZE(picture_record, 288)
CONST_ARRAY(picture_records, picture_record, 16)

// A layer is one surface for each sample: the nearest that is opaque, or the n-th nearest that is glass.
// It covers one region of the picture, and its pixels count from the region's corner.
STRUCT(layer_record) {
    camera_record camera;
    POINTER(uvec2) mask;
    POINTER(const_uvec2s) visibility; // It is null where the rasteriser has drawn visibility into an image.
    POINTER(mesh_instances) instances;
    POINTER(picture_records) picture;
    u32 corner, size; // These are the region's, with x in the low half.
};
ASSERT_SIZE(layer_record, 120)

// Lets another pass shadow one light in place of the shadow mask, which must report that light as lit.
STRUCT(supplied_light) {
    POINTER(words) visibility; // Each pixel has a word, with a UNORM8 for each sample.
    u32 id, unused;
};
ASSERT_SIZE(supplied_light, 16)
CONST_ARRAY(supplied_lights, supplied_light, 16)

STRUCT(shade_push) {
    layer_record layer;
    POINTER(supplied_lights) supplied; // It may be null.
};
ASSERT_SIZE(shade_push, 128)

STRUCT(nearest_push) {
    layer_record layer;
    POINTER(uvec2s) nearest;
};
ASSERT_SIZE(nearest_push, 128)

#endif
