// One view of one frame, as its shaders see it. Positions are in trace space (world/records.h). Pixels and
// tiles are those of the view's region, and count from its corner.
#ifndef GNOMON_SHADOWS_FRAME_H
#define GNOMON_SHADOWS_FRAME_H

#include "shadows/jobs/records.h"
#include "shadows/lights/record.h"
#include "shadows/sensors/records.h"
#include "shadows/sums/records.h"
#include "world/records.h"

#include "gnomon/layout.h"

// The camera as a source of primary rays. Let p be a place on the screen, in pixels from the viewport's
// centre, and t a distance along the camera's axis. The ray through p is eye + (p.x dx + p.y dy + forward) t
// in perspective, and eye + p.x dx + p.y dy + forward t in an orthographic view.
STRUCT(ray_camera) {
    vec4 rows[3]; // the inverse of (dx, dy, forward)
    vec3 eye;
    u32 is_orthographic;
    vec3 dx;
    float near_depth;
    vec3 dy;
    float far_depth;
    vec3 forward;
    float beta; // Depth is alpha . (p, 1) + beta / t in perspective, and near_depth + beta t otherwise.
    vec3 alpha;
    float pixel_size;           // a pixel's width at t = 1
    vec2 centre;                // the viewport's centre, in pixels from the region's corner
    float reach;                // an orthographic view's width, which is added to distances from the eye
    float spread;               // the widest that a beam's origins may lie, over their distance from the eye
    float handedness;           // the sign of the determinant of (dx, dy, forward)
    float least_near_closeness; // the near plane's least closeness anywhere in the view
    uvec2 first_pixel;          // the region's corner, in pixels from the viewport's
};
ASSERT_SIZE(ray_camera, 160)

// This says which of a tile's surfaces a fan must trace to one light. beam/fan.glsl explains it.
STRUCT(fan_record) {
    u32 runs[2];     // a bit for each run of surfaces
    u32 end;         // one more than the number of the last of them
    u32 glimpses[2]; // For each class, 16 bits hold the samples that alone have reached some surface.
};
ASSERT_SIZE(fan_record, 20)
ARRAY(fan_records, fan_record, 8)

STRUCT(frame_counters) {
    job_list job_lists[JOB_LISTS];
    u32 covered_pixels;
    u32 split_jobs;      // the jobs that packets have asked for, beyond one each
    u32 split_edge_jobs; // the same, for the edges of each light in each tile
    u32 rays[RAY_COUNTERS];
};
ARRAY(counter_blocks, frame_counters, 8)

// This says how to read a host's G-buffer, and how far rounding may have moved its points.
STRUCT(gbuffer_record) {
    vec4 from_input[3];   // trace space, less the eye, from the space of the positions and normals
    vec3 depth_error;     // the error along the primary ray, as a quadratic in t
    float position_error; // the error of a position, over its distance from its origin
    float gap;
    u32 normal_encoding, has_depth, has_positions;
};
ASSERT_SIZE(gbuffer_record, 80)

#define THIN_TRAIT 0x80000000u

// This says how to find the traits of a G-buffer's points: their own gaps, and which are thin.
STRUCT(traits_record) {
    gni_array words; // for each point, its gap as a float, with THIN_TRAIT for its sign
    float scaled_gap, gap_per_distance;
    u32 has_gap_scales, unused;
};
ASSERT_SIZE(traits_record, 32)

// A surface's index is its tile's index times the samples in a tile, plus its number in the tile.
STRUCT(frame_record) {
    gni_header header; // It comes first, so that the record's address is the mask's.
    world_record world;
    ray_camera camera;
    gbuffer_record gbuffer;
    POINTER(const_lights) lights; // one for each entry of the mask
    // These are bit sets of entries. There is one for each column of tiles and each row, and each slice has
    // one of the lights that have started and one of those that have not ended. A froxel's lights are in all
    // four.
    POINTER(const_words) froxel_sets;
    // Each surface has 16 bits: 2 for its sample, 8 for its pixel, and 4 for the samples that show its
    // triangle.
    gni_array surface_samples;
    // With ARRAYS_BY_SAMPLE, these two have an element for each sample instead.
    gni_array visibility; // a uvec2 for each sample, or with `is_gathered` for each surface
    gni_array points;     // a uvec4 of each surface's position and normals, unless the input is triangles
    POINTER(floats) depth;
    POINTER(words) packing; // for each pixel of a packed layer, or null
    gni_array unpeeled; // a vec2 for each sample: the closenesses of its last layer and of its solid surface
    POINTER(counter_blocks) counters;
    gni_array votes;
    POINTER(relay_records) relay;    // only on lavapipe
    POINTER(words) unfinished_tasks; // It lies in the view's report, so all the calls of a frame add to it.
    float slice_start, slice_scale;
    u32 is_gathered, has_lists;
    uvec2 first_texel; // where the region starts in a host's images
    // A packet with more than `job_lights` lights is split into several jobs, while `spare_jobs` last.
    u32 job_lights, spare_jobs;
    gni_array fans;    // Each soft light has one for each tile, numbered as its votes are.
    gni_array pending; // So it has PENDING_WORDS, which penumbra/pending.glsl explains.
    sum_record sum;
    gni_array sum_marks;
    gni_array edge_marks; // edges/marks.glsl explains them.
    u32 has_edges, spare_edge_jobs;
    u32 has_thin;
    u32 noise_shift; // It turns every pattern of a soft light's samples, by this much of 2^32.
    traits_record traits;
    sensors_record sensors;
};
ASSERT_SIZE(frame_record, 928)
// If this were const, a compiler would read all that a kernel needs of it first, and hold that in registers.
ARRAY(frame_records, frame_record, 16)

STRUCT(frame_push) {
    POINTER(frame_records) frames;
    // These repeat the world's and the header's, because they are read often and a push constant is the
    // quickest to read.
    POINTER(const_instances) instances;
    ivec3 anchor;
    u32 width, height, tiles_across, packet_shift;
    job_push jobs;
    u32 light_id, group_count;   // for a light's image, and for a sum or the edges
    u32 layer, task_rays, packs; // for camera rays
    u32 stage, known_samples;    // for soft lights
    u32 disc_samples;
    u32 channel, unused; // the colour that lights are traced for
};
ASSERT_SIZE(frame_push, 96)

#endif
