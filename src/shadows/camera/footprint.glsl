// Says where a task's primary rays lie on the screen. Rays are numbered in the order of their tiles, and a lane holds
// four of each block. A task is an aligned run of them: a patch of BLOCKS blocks, or any half of a task.
//
// Triangles are always projected about the centre of the whole patch, so a hit rounds alike in every size of task.
#ifndef GNOMON_SHADOWS_CAMERA_FOOTPRINT_GLSL
#define GNOMON_SHADOWS_CAMERA_FOOTPRINT_GLSL

#include "shadows/beam/lanes.glsl"
#include "shadows/camera/camera.glsl"
#include "shadows/jobs/runner.glsl"

layout(constant_id = CONSTANT_RAYS) const uint BLOCKS = 1;

#define EACH_RAY [[unroll]] for (uint k = 0; k < CAMERA_RAYS; k++)
#define BLOCK_RAYS min(LANES * CAMERA_RAYS, TILE_SAMPLES)
#define PATCH_RAYS (BLOCKS * BLOCK_RAYS)

struct rectangle {
    vec2 centre, reach; // `reach` is half the size.
};

struct screen_footprint {
    vec2 centre;      // The patch's centre is the origin of all the other places.
    rectangle window; // It holds the samples that need a hit.
    uint first_block, block_count;
    vec2 places[CAMERA_RAYS]; // this lane's samples, from a block's centre
};

uvec2 pixel_of(uint ray) {
    return tile_at(ray / TILE_SAMPLES) * GNI_TILE + pixel_in_tile(ray % TILE_SAMPLES / SAMPLES);
}

// Returns half the size of an aligned run of the samples of whole pixels.
vec2 reach_of(uint rays) {
    return vec2(pixel_in_tile((rays - 1) / SAMPLES)) / 2 + (SAMPLES > 1 ? 0.375 : 0);
}

// Returns the centre of such a run, from its patch's.
vec2 centre_of(uint first, uint rays) {
    return vec2(pixel_in_tile(rays < PATCH_RAYS ? first % PATCH_RAYS / SAMPLES : 0)) +
           (reach_of(rays) - reach_of(PATCH_RAYS));
}

// Blocks are counted from the task's first.
vec2 block_centre(screen_footprint f, uint block) {
    return centre_of((f.first_block + block) * BLOCK_RAYS, BLOCK_RAYS);
}

rectangle window_in_block(screen_footprint f, uint block) {
    bool is_alone = f.block_count == 1;
    return rectangle(is_alone ? f.window.centre : block_centre(f, block),
                     is_alone ? f.window.reach : reach_of(BLOCK_RAYS));
}

uint ray_in_block(uint k) {
    return min(LANE * CAMERA_RAYS + k, BLOCK_RAYS - 1);
}

uint ray_of(task t, uint block, uint k) {
    return (t.first / BLOCK_RAYS + block) * BLOCK_RAYS + ray_in_block(k);
}

uvec2 pixel_of(task t, uint block, uint k) {
    uint ray = ray_of(t, block, SAMPLES == 1 ? k : 0);
    return tile_at(t.first / TILE_SAMPLES) * GNI_TILE + pixel_in_tile(ray % TILE_SAMPLES / SAMPLES);
}

// Returns whether a lane's ray is one of the task's, and in the view.
bool is_own_ray(task t, uint block, uint k) {
    return LANE * CAMERA_RAYS + k < BLOCK_RAYS && (t.count >= BLOCK_RAYS || ray_of(t, block, k) - t.first < t.count) &&
           is_in_view(pixel_of(t, block, k));
}

uint sample_of(task t, uint block, uint k) {
    return sample_number(pixel_of(t, block, k), k % SAMPLES);
}

screen_footprint footprint_of(task t) {
    screen_footprint f;
    f.centre = vec2(pixel_of(t.first / PATCH_RAYS * PATCH_RAYS)) + (SAMPLES > 1 ? 0.125 : 0.5) + reach_of(PATCH_RAYS) -
               CAMERA.centre;
    f.window = rectangle(centre_of(t.first, t.count), reach_of(t.count));
    f.first_block = t.count < PATCH_RAYS ? t.first % PATCH_RAYS / BLOCK_RAYS : 0;
    f.block_count = BLOCKS > 1 ? max(t.count / BLOCK_RAYS, 1) : 1;
    vec2 middle = vec2(pixel_in_tile((BLOCK_RAYS - 1) / SAMPLES)) / 2 + 0.5;
    EACH_RAY f.places[k] = vec2(pixel_in_tile(ray_in_block(k) / SAMPLES)) + sample_place(SAMPLES, k % SAMPLES) - middle;
    return f;
}

// Takes this workgroup's task. Returns false if it has none in the view.
bool take_camera_task(uint rays, out task t) {
    uint ray_count = push.tiles_across * FRAME.header.tiles_down * TILE_SAMPLES;
    return take_numbered_task(flat_workgroup(), rays, ray_count, t) && is_in_view(pixel_of(t.first));
}

#endif
