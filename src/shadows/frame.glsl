// The frame's records, which every kernel of a view reads.
#ifndef GNOMON_SHADOWS_FRAME_GLSL
#define GNOMON_SHADOWS_FRAME_GLSL

#include "gpu/types.h"

#include "gnomon/gnomon.glsl"
#include "gnomon/packing.glsl"
#include "gpu/math.glsl"
#include "shadows/constants.glsl"
#include "shadows/frame.h"
#include "world/alpha.glsl"

const uint TILE_SAMPLES = GNI_TILE_PIXELS * SAMPLES;

PUSH_CONSTANTS(frame_push)
#define FRAME push.frames.at[0]
#define CAMERA FRAME.camera
#define WORLD FRAME.world
#define COUNTERS FRAME.counters.at[0]
#define INSTANCE(index) push.instances.at[index]

gni_words page_of(gni_array array, uint index) {
    if (IS_PAGED)
        return gni_page(array, index);
    return gni_words(array.address);
}

uint index_in_page(gni_array array, uint index) {
    return IS_PAGED ? gni_index_in_page(array, index) : index;
}

// This names an element of a gni_array, to read or to write. `type` is a buffer reference to such elements.
#define ELEMENT(type, array, index) type(page_of(array, index)).at[index_in_page(array, index)]

uvec2 tile_at(uint index) {
    return uvec2(index % push.tiles_across, index / push.tiles_across);
}

bool is_in_view(uvec2 pixel) {
    return pixel.x < push.width && pixel.y < push.height;
}

uint sample_number(uvec2 pixel, uint sample_index) {
    return (pixel.y * push.width + pixel.x) * SAMPLES + sample_index;
}

// Returns the rows that take an instance's object space to trace space, less `from`.
vec4[3] placement(uint instance, vec3 from) {
    vec4 x = INSTANCE(instance).rows[0], y = INSTANCE(instance).rows[1], z = INSTANCE(instance).rows[2];
    precise vec3 origin = anchored(INSTANCE(instance).anchor, vec3(x.w, y.w, z.w), push.anchor) - from;
    return vec4[3](vec4(x.xyz, origin.x), vec4(y.xyz, origin.y), vec4(z.xyz, origin.z));
}

// Returns an instance's origin, less a point of trace space.
vec3 instance_origin(uint instance, vec3 from) {
    vec4 rows[3] = placement(instance, from);
    return vec3(rows[0].w, rows[1].w, rows[2].w);
}

// The result is not of unit length. It stays on the front side under a mirroring transform.
vec3 place_normal(uint instance, vec3 normal) {
    return transpose_times(INSTANCE(instance).inverse_rows, normal);
}

// The triangle has its place in gnomon's BLAS, not the host's number.
alpha_corners alpha_corners_in_leaf(uint instance, alpha_record record, uint triangle) {
    return load_alpha_corners(record, const_vec2s(INSTANCE(instance).triangle_ids),
                              INSTANCE(instance).leaf_corners_at + triangle * record.corner_stride);
}

// The triangle has the host's number.
float opacity_of(uint instance, uint triangle, vec3 weights) {
    alpha_record record = INSTANCE(instance).alpha.at[0];
    return opacity_at(record, load_alpha_corners(record, record.corners, triangle * record.corner_stride), weights);
}

#endif
