// One view of one frame, as its shaders see it. Positions are in trace space (world/records.h). Pixels and
// tiles are those of the view's region, and count from its corner.
#ifndef GNOMON_SHADOWS_FRAME_H
#define GNOMON_SHADOWS_FRAME_H

#include "shadows/jobs/records.h"
#include "world/records.h"

#include "gnomon/layout.h"

// These are the indices of the specialisation constants, which all the kernels share. A team is the set of
// invocations that work on one task: a subgroup for the beam, and one invocation for the driver's tracers.
#define CONSTANT_LANES 0        // invocations in a team
#define CONSTANT_RAYS 1         // rays that each lane holds, or blocks of camera rays
#define CONSTANT_SAMPLES 2      // samples in a pixel
#define CONSTANT_INPUT 3        // one of INPUT_*
#define CONSTANT_FEATURES 4     // a set of FEATURE_*
#define CONSTANT_DISC_SAMPLES 5 // samples in one pass over a soft light
#define CONSTANT_STACK 6        // entries in a BVH walk's stack
#define CONSTANT_TEAMS 7        // teams that share a job
#define CONSTANT_ARRAYS 8       // a set of ARRAYS_*
#define CONSTANT_GROUP 9        // invocations in a workgroup of walks

// Few frames need these, and testing for them at run time would slow all the others.
#define ARRAYS_PAGED 1u  // Some gni_array of the frame has pages.
#define ARRAYS_PACKED 2u // The frame has `packing`.

#define FEATURE_CUTOUTS 1u
#define FEATURE_TRANSLUCENCY 2u
#define FEATURE_COST 4u           // The kernel counts its steps for gn_cost.
#define FEATURE_LAYERS 8u         // Camera rays look for translucent surfaces.
#define FEATURE_SOFT 16u          // The kernel traces the lights that have a size, and not the others.
#define FEATURE_PROBES 32u        // Soft lights start with STAGE_PROBES.
#define FEATURE_LAVAPIPE 64u      // The driver is Mesa's CPU driver.
#define FEATURE_EVERY_BRANCH 128u // The driver runs even a branch that no lane takes.
#define FEATURE_FAN 256u          // The kernel traces a soft light as a fan of narrow beams.
#define FEATURE_PENDING 512u      // The kernel traces more samples for the pending surfaces.
#define FEATURE_SIFTING 1024u     // A walk tests each node against single rays too.
#define FEATURE_BACKWARD 2048u    // The jobs start from the last that was listed.

// An input says how much is known of each surface.
#define INPUT_TRIANGLES 0u
#define INPUT_SURFACE_NORMALS 1u
#define INPUT_ONE_NORMAL 2u
#define INPUT_NO_NORMAL 3u
#define INPUT_POINTS 4u // the host's own points, which no camera sees

// Soft lights are traced in stages, which penumbra/penumbra.glsl explains.
#define STAGE_PROBES 0u
#define STAGE_SAMPLES 1u
#define STAGE_SECOND_LOOK 2u
#define STAGE_PENDING 3u

#define PROBE_SAMPLES 1u
#define REVIEWED_SAMPLES 4u // the samples that a surface has at its first review
#define PENDING_RUN 256u    // A job takes this many of a tile's pending surfaces.
#define PENDING_WORDS(samples) (1u + 2u * GNI_TILE_PIXELS / 32u * (samples))

#define DRIVER_GROUP 32u // invocations in a workgroup of ray queries
#define CAMERA_RAYS 4u   // rays that each lane holds of a block
#define FROXEL_SLICES 64u
#define STACK_ROOM 48u // children that a walk's stack holds before it keeps whole nodes instead
#define MAX_DISC_SAMPLES 32u
#define MAX_DISC_RADII 1.25 // the greatest radius of a lamp's disc, over that of its ball
#define MAX_FAN_SAMPLES 16u
#define FAN_CLASSES 4u     // Neighbouring surfaces take this many patterns of samples in turn.
#define FAN_RUN 16u        // A fan takes or leaves a tile's surfaces in runs of this many.
#define FILTER_RADIUS 2    // in pixels
#define RAY_COUNTERS 1024u // There are many, so that atomic additions seldom collide.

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

// Only lights/emitter.c and lights/emitter.glsl know what the fields from `position` to `radius` mean.
STRUCT(light_record) {
    vec4 position; // homogeneous: a lamp's position and 1, or the unit direction toward a sun and 0
    vec3 axis;     // the way that a spot light points
    float cone_cosine;
    float cone_sine, range;
    float radius; // a lamp's radius, or the sine of a sun's
    u32 mask;
    // A soft light has a word of votes for each tile. This is the index that tile (0, 0)'s would have.
    u32 votes;
    float clearance; // No triangle is this near a soft lamp. beam/clearance.comp sets it.
    u32 unused[2];
};
ASSERT_SIZE(light_record, 64)
CONST_ARRAY(const_lights, light_record, 16)
ARRAY(light_records, light_record, 16)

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
    u32 split_jobs; // the jobs that packets have asked for, beyond one each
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
    uvec2 unused;
};
ASSERT_SIZE(frame_record, 672)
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
    u32 light_id;                // for a light's image
    u32 layer, task_rays, packs; // for camera rays
    u32 stage, known_samples;    // for soft lights
};
ASSERT_SIZE(frame_push, 80)

#endif
