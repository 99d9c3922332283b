// The world as shaders see it. Rays are traced in trace space, which is world space less an anchor near the
// focus, so that floats are precise enough.
#ifndef GNOMON_WORLD_RECORDS_H
#define GNOMON_WORLD_RECORDS_H

#include "base/anchor.h"
#include "gpu/types.h"

// A BVH's node is a run of up to BVH_MAX_WIDTH children, and a leaf a run of as many triangles. A reference
// holds where the run starts, its length, and which of the two it is.
#define BVH_MAX_WIDTH 32u
#define BVH_MAX_DEPTH 64u
#define REFERENCE(first, count, is_leaf) ((first) << 6 | ((count)-1u) << 1 | (is_leaf))
#define REFERENCE_FIRST(reference) ((reference) >> 6)
#define REFERENCE_COUNT(reference) (((reference) >> 1 & 31u) + 1u)
#define REFERENCE_IS_LEAF(reference) (((reference)&1u) != 0u)

// In a TLAS, a child's tag says what lies below it. If it names an instance, the reference is into its BLAS.
#define TAG_INSTANCE 0x1fffffu
#define TAG_FRINGED 0x200000u // It comes with TAG_SOLID, in place of TAG_TRANSLUCENT.
#define TAG_TRANSLUCENT 0x400000u
#define TAG_SOLID 0x800000u // opaque or cut out
#define TAG_MASK_SHIFT 24

STRUCT(bvh_child) {
    vec3 lo;
    u32 reference;
    vec3 hi;
    u32 tag;
};
ASSERT_SIZE(bvh_child, 32)

// The w's hold the normal, which a cross product in floats gets badly wrong for a sliver. It is zero for a
// triangle with no area.
STRUCT(bvh_triangle) {
    vec4 a, b, c;
};

#define ALPHA_IS_TESTED 1u // against the cutoff
#define ALPHA_AT_VERTICES 2u
#define ALPHA_NEAREST 4u
#define ALPHA_TINTED_VERTICES 8u

#define TINT_STRIDE 5u

// A ray that reads alpha waits for each load in turn, so no index stands between a triangle and its corners.
// Each triangle has `corner_stride` vec2s: three UVs if there are texels, then TINT_STRIDE that hold three
// transmittances if the vertices are tinted, and then two that hold three alphas.
STRUCT(alpha_record) {
    POINTER(const_vec2s) corners;
    POINTER(const_words) texels;
    u32 width, height, corner_stride, flags;
    float alpha, cutoff;
    u32 wrap_u, wrap_v;
    POINTER(const_words) colors; // an sRGB word for each texel, or null
    vec3 transmittance;
    u32 unused[3];
};
ASSERT_SIZE(alpha_record, 80)
CONST_ARRAY(const_alpha_records, alpha_record, 16)

#define INSTANCE_DOUBLE_SIDED 1u
#define INSTANCE_CUTOUT 2u
#define INSTANCE_TRANSLUCENT 4u
#define INSTANCE_MIRRORED 8u
#define INSTANCE_FRINGED 16u // It is translucent, and its alpha is coverage.
#define INSTANCE_THIN 32u
#define INSTANCE_TINTED 64u // It is translucent, and has a transmittance.

STRUCT(instance_record) {
    vec4 rows[3];         // world from object, with the offset from the anchor in w
    vec4 inverse_rows[3]; // These invert the linear part. The first w bounds a placed vertex's rounding.
    ivec3 anchor;
    u32 flags;
    POINTER(const_vec4s) nodes;
    POINTER(const_vec4s) triangles;
    POINTER(const_words) triangle_ids; // the host's number for each of `triangles`
    POINTER(const_alpha_records) alpha;
    POINTER(const_vec3s) positions;
    POINTER(const_vec3s) normals;
    POINTER(const_uvec3s) indices;
    u32 triangle_count;
    u32 leaf_corners_at; // This many vec2s past `triangle_ids`, the alpha's corners are in that order too.
};
ASSERT_SIZE(instance_record, 176)
CONST_ARRAY(const_instances, instance_record, 16)

#define TOP_STATIC 0
#define TOP_MOVING 1
#define TOP_LEVELS 2

STRUCT(top_record) {
    POINTER(const_vec4s) nodes; // gnomon's TLAS, or null
    uvec2 driver_tlas;          // the address of the driver's TLAS, or zero
    vec3 shift;                 // from trace space to the space of the nodes
    u32 root;
};
ASSERT_SIZE(top_record, 32)

STRUCT(world_record) {
    top_record tops[TOP_LEVELS];
    ivec3 anchor;
    u32 instance_count; // one more than the highest index
    vec3 lo;            // The world's bounds in trace space run from here to `hi`.
    float top_rounding; // It bounds the rounding that a TLAS's shift adds.
    vec3 hi;
    u32 unused;
    POINTER(const_instances) instances;
    uvec2 padding;
};
ASSERT_SIZE(world_record, 128)

#ifndef VULKAN
static inline uvec2 split_address(uint64_t address) {
    return (uvec2){(uint32_t)address, (uint32_t)(address >> 32)};
}
#endif

#endif
