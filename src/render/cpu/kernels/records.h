// What the CPU device's kernels read. This header compiles as both C and GLSL, and a POINTER is a host
// address. Rays are traced in trace space, which is world space less the camera's anchor.
#ifndef GNOMON_CPU_KERNELS_RECORDS_H
#define GNOMON_CPU_KERNELS_RECORDS_H

#include "shading/pose_records.h"
#include "shadows/lights/record.h"
#include "shadows/sums/records.h"
#include "world/records.h"

// A ray meets an instance if their masks share a bit. Lights have the bits below these.
#define MASK_OF_LIGHTS 0xffu
#define MASK_OF_SOLIDS 0x100u
#define MASK_OF_GLASS 0x200u

#define TILE_SIDE 16u

// The alpha of a mesh that is not opaque. The record's own corners are null, since they are read from here.
STRUCT(alpha_source) {
    alpha_record record;
    POINTER(const_vec2s) uvs; // It is null if the map's set reads as zero.
    POINTER(const_vec4s) colors;
    vec3 u_row, v_row;
    u32 halves_colors, unused; // With the first, the vertices pass the square roots of their colours.
};
ASSERT_SIZE(alpha_source, 128)
CONST_ARRAY(alpha_sources, alpha_source, 8)

// What rays need of an instance, beside its mesh_instance.
STRUCT(caster_record) {
    vec4 inverse_rows[3];
    POINTER(const_vec3s) normals;
    POINTER(alpha_sources) alpha; // It is null for an opaque one.
    // This is the sign of the dot product of a ray and Embree's normal where a camera culls the face. It is 0
    // if the face is double-sided.
    float culled_side;
    u32 flags; // A set of INSTANCE_CUTOUT, _TRANSLUCENT, _FRINGED, _THIN and _TINTED.
    u32 mask;
    float blas_scale; // Unless it is merged, Embree has its vertices times this power of two.
};
ASSERT_SIZE(caster_record, 80)
CONST_ARRAY(caster_records, caster_record, 8)

// Instances are numbered from 1, as in a visibility buffer.
STRUCT(cpu_world) {
    // These are Embree's scenes. The second has only what is translucent, and is null if nothing is.
    POINTER(const_words) everything;
    POINTER(const_words) glass;
    POINTER(mesh_instances) instances;
    POINTER(caster_records) casters;
    // Geometry g of Embree's instance i is the instance members[first_members[i] + g].
    POINTER(const_words) members;
    POINTER(const_words) first_members;
    ivec3 anchor;
    float scale; // Embree's space is trace space times this power of two.
    u32 packet_width, has_fringes;
};
ASSERT_SIZE(cpu_world, 72)

STRUCT(cpu_frame) {
    cpu_world world;
    camera_record camera;
    look_record look;
    POINTER(punctual_lights) lights;
    POINTER(const_lights) emitters; // One that casts no shadow has a mask of 0.
    POINTER(const_vec4s)
    light_spheres; // The centre is relative to the camera, and the radius may be infinite.
    POINTER(plane_records) planes;
    // These are the picture's sky and that of SHOW_SKY. One has no directions if nothing blocks it.
    sum_record sky, shown_sky;
    float near_plane, far_plane;
    u32 light_count, has_light_lists, samples, penumbra_rays;
    u32 has_edges; // It antialiases hard shadows.
    u32 counts_glass;
    u32 has_even_sky, unused; // With the first, the rays of `sky` serve SHOW_SKY too.
};
ASSERT_SIZE(cpu_frame, 496)

// What one thread has done of a frame.
STRUCT(cpu_tally) {
    double visibility_seconds, list_seconds, shadow_seconds, sky_seconds, shading_seconds;
    uint64_t shadow_rays, sky_rays, covered_pixels, glass_layers;
};

#endif
