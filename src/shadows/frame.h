// One view of one frame, as its shaders see it. Positions are in the trees' frame.
#ifndef GNOMON_SHADOWS_FRAME_H
#define GNOMON_SHADOWS_FRAME_H

#include "world/records.h"

#include "gnomon/layout.h"

// The specialisation constants of every kernel, by index.
#define CONSTANT_LANES 0
#define CONSTANT_RAYS 1 // for each lane; for camera rays, blocks of them
#define CONSTANT_SAMPLES 2
#define CONSTANT_INPUT 3
#define CONSTANT_FEATURES 4
#define CONSTANT_DISC_SAMPLES 5 // in one pass over a soft light
#define CONSTANT_STACK 6        // entries

#define FEATURE_CUTOUTS 1u
#define FEATURE_TRANSLUCENCY 2u
#define FEATURE_LOOP_LIMIT 4u
#define FEATURE_EVERY_BRANCH 32u
#define FEATURE_COST 8u
#define FEATURE_LAYERS 16u // camera rays look for translucent surfaces

// What is known of a surface.
#define INPUT_TRIANGLES 0u
#define INPUT_SURFACE_NORMALS 1u
#define INPUT_ONE_NORMAL 2u
#define INPUT_NO_NORMAL 3u
#define INPUT_POINTS 4u // a host's own, which no camera sees

#define DRIVER_PACKET 32u // surfaces
#define CAMERA_RAYS 4u    // for each lane
#define FROXEL_SLICES 64u
#define STACK_ROOM 48u // for children; a node with more waits there itself
#define MAX_DISC_SAMPLES 32u
#define MAX_DISC_RADII 1.25 // of a lamp's disc, in those of its ball
#define FILTER_RADIUS 2     // pixels
#define RAY_COUNTERS 1024u  // many, so that atomic additions seldom meet

// A ray through place p, in pixels from the viewport's centre, is eye + (p.x dx + p.y dy + forward) t in
// perspective and eye + p.x dx + p.y dy + forward t otherwise. `t` is a length along the camera's axis.
STRUCT(camera_record) {
    vec4 rows[3]; // the inverse of (dx, dy, forward)
    vec3 eye;
    u32 is_orthographic;
    vec3 dx;
    float near_depth;
    vec3 dy;
    float far_depth;
    vec3 forward;
    float beta; // depth is alpha . (p, 1) + beta / t in perspective, and near_depth + beta t otherwise
    vec3 alpha;
    float pixel_size;           // at t = 1
    vec2 centre;                // half the viewport's size
    float reach;                // added to distances from the eye: an orthographic view's width
    float spread;               // the widest that a beam's origins may lie, over their distance from the eye
    float handedness;           // the sign of the determinant of (dx, dy, forward)
    float least_near_closeness; // of the near plane, anywhere in the view
    u32 unused[2];
};
ASSERT_SIZE(camera_record, 160)

STRUCT(light_record) {
    vec4 place; // homogeneous: a lamp's position and 1, or the unit direction toward a sun and 0
    vec3 axis;  // of a spot
    float cone_cosine;
    float cone_sine, range;
    float radius; // a lamp's, or the sine of a sun's
    u32 mask;
    // A soft light has a word of votes for each tile. This is where tile (0, 0)'s would be.
    u32 votes;
    float clearance;           // around a soft lamp, known to hold no triangle; clearance.comp sets it
    u32 first_tile, last_tile; // of its rectangle, each as a column and, 16 bits up, a row
};
ASSERT_SIZE(light_record, 64)
CONST_ARRAY(const_lights, light_record, 16)
ARRAY(light_records, light_record, 16)

// Work that one kernel leaves for the next. A job is a first surface, a count, and a light to start from.
STRUCT(job_list) {
    u32 width, height, depth; // of the indirect command
    u32 count, capacity;
    u32 fan;       // workgroups for each job
    u32 is_launch; // of a ray-tracing pipeline, which counts invocations
    u32 unused;
    POINTER(words) jobs;
};
ASSERT_SIZE(job_list, 40)

// A driver that limits loops gets later rounds, which split what the one before could not finish.
#define ROUNDS 3u
#define FILTER_ROUND ROUNDS // whose jobs are a tile and a light
#define JOB_LISTS (ROUNDS + 1u)

STRUCT(frame_counters) {
    job_list rounds[JOB_LISTS];
    u32 covered_pixels, unused;
    u32 rays[RAY_COUNTERS];
};
ARRAY(counter_blocks, frame_counters, 8)

// Of a host's images.
STRUCT(image_record) {
    vec4 from_input[3];   // the trees' frame from that of the positions and normals
    vec3 depth_error;     // along the camera's ray, as a quadratic in t
    float position_error; // relative to a position's distance from its origin
    float gap;
    u32 normal_encoding, has_depth, has_positions;
};
ASSERT_SIZE(image_record, 80)

STRUCT(frame_record) {
    gni_header header; // first, so that the record's address is the mask's
    world_record world;
    camera_record camera;
    image_record images;
    POINTER(const_lights) lights; // one for each entry
    // Sets of entries, a bit each: for each column of tiles, each row, and each slice those that have started
    // by it and those that have not yet ended. A froxel's lights are the intersection of its own four.
    POINTER(const_words) froxel_sets;
    POINTER(words) places;      // 16 bits a surface: 2 of its sample, 8 of its pixel, and a set of its twins
    POINTER(uvec2s) visibility; // for each sample, or with `is_gathered` for each surface
    POINTER(uvec4s) points;     // for each surface of a depth or position input: where it is, and its normals
    POINTER(floats) depth;
    POINTER(counter_blocks) counters;
    POINTER(words) votes;
    POINTER(words) unfinished_walks; // in the view's report, so that all the calls of a frame add to it
    float slice_start, slice_scale;
    u32 is_gathered, has_lists;
    uvec2 first_texel; // of the viewport, in a host's images
};
ASSERT_SIZE(frame_record, 560)
// Not const, or a compiler reads all that a kernel needs of it at the start, and holds that in registers.
ARRAY(frame_records, frame_record, 16)

STRUCT(frame_push) {
    POINTER(frame_records) frames;
    // The world's again, because every leaf needs them and a push constant is the quickest to read.
    POINTER(const_instances) instances;
    ivec3 anchor;
    u32 round;
    u32 light_id;
    u32 layer;
    u32 passes; // over a soft light; 0 casts the probes of the driver's tracers
    u32 pass;   // the only one that the last round traces
    u32 has_probes;
    u32 is_retry; // of the dark surfaces in a penumbra; see penumbra.glsl
};

#endif
