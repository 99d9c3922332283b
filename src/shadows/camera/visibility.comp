#version 460
#extension GL_GOOGLE_include_directive : require
// Finds the triangle that each sample shows. A task's items are samples, in the order of their tiles.
#include "shadows/camera/camera_beam.glsl"
#include "shadows/jobs/runner.glsl"

uvec2 pixel_of(uint ray) {
    return tile_at(ray / TILE_SAMPLES) * GNI_TILE + pixel_in_tile(ray % TILE_SAMPLES / SAMPLES);
}

// A task is either BLOCKS whole blocks or a single sample.
uint rays_in_block(task t) {
    return min(t.count, BLOCK_RAYS);
}

// A lane whose rays are past the task's end traces copies of its block's last.
uint ray_of(task t, uint block, uint k) {
    return t.first + block * BLOCK_RAYS + min(LANE * CAMERA_RAYS + k, rays_in_block(t) - 1);
}

screen_footprint footprint_of(task t) {
    screen_footprint f;
    uint count = rays_in_block(t);
    vec2 size = vec2(pixel_in_tile((count - 1) / SAMPLES)), margin = vec2(SAMPLES > 1 && count > 1 ? 0.375 : 0);
    vec2 first = count > 1 ? vec2(0.5) : sample_place(SAMPLES, t.first % SAMPLES);
    f.block_count = count > 1 ? BLOCKS : 1;
    f.block_reach = size / 2 + margin;
    f.reach = f.block_reach + vec2(pixel_in_tile((f.block_count - 1) * (BLOCK_RAYS / SAMPLES))) / 2;
    f.centre = vec2(pixel_of(t.first)) + first - margin + f.reach - CAMERA.centre;
    EACH_RAY {
        uint ray = min(LANE * CAMERA_RAYS + k, count - 1);
        vec2 place = vec2(pixel_in_tile(ray / SAMPLES)) + sample_place(SAMPLES, ray % SAMPLES) - 0.5 - size / 2;
        f.places[k] = count > 1 ? place : vec2(0);
    }
    return f;
}

// Returns the closeness at which each ray starts. One that did not find the layer before starts past the end.
vec4 start_of_layers(task t) {
    vec4 starts = vec4(-HUGE);
    EACH_RAY {
        uint ray = ray_of(t, 0, k);
        if (is_in_view(pixel_of(ray)) &&
            (push.layer == 1 || ELEMENT(uvec2s, FRAME.visibility, sample_number(pixel_of(ray), ray % SAMPLES)).x != 0))
            starts[k] = HUGE;
    }
    return starts;
}

// Step 0 only asks whether the block sees anything translucent. Step 1 finds the solid surfaces, which end the rays,
// and each later one peels a layer. Glass that lies in a solid surface, as a decal does, is in front of it.
void find_layer(screen_footprint f, vec4 starts) {
    vec4 ends = load_hits(0).closeness;
    hits peeled = no_hits(starts);
    bool is_any = in_any_lane(any(greaterThan(starts, vec4(0))));
    for (uint step = push.layer == 1 ? 0 : 1; step <= push.layer + 1 && is_any; step++) {
        hits h = load_hits(0);
        if (step > 2)
            peeled = hits(mix(h.closeness, vec4(-HUGE), equal(h.instances, uvec4(0))), h.instances, h.triangles);
        ends = step == 2 ? h.closeness - abs(h.closeness) / 1048576.0 : ends;
        store_hits(0, no_hits(ends));
        find_hits(f, peeled, step == 1 ? TAG_SOLID : TAG_TRANSLUCENT);
        is_any = in_any_lane(step == 1 || load_hits(0).instances != uvec4(0));
    }
}

void write_samples(task t, screen_footprint f, uint block) {
    hits h = load_hits(block);
    EACH_RAY {
        uint ray = ray_of(t, block, k);
        uvec2 pixel = pixel_of(ray_of(t, block, SAMPLES == 1 ? k : 0));
        if (LANE * CAMERA_RAYS + k < rays_in_block(t) && is_in_view(pixel)) {
            uint number = sample_number(pixel, ray % SAMPLES);
            ELEMENT(uvec2s, FRAME.visibility, number) = uvec2(h.instances[k], h.triangles[k]);
            if (!IS_NULL(FRAME.depth)) {
                float depth = depth_of_closeness(f.centre + block_centre(f, block) + f.places[k], h.closeness[k]);
                FRAME.depth.at[number] = h.instances[k] != 0 ? clamp(depth, 0.0, 1.0) : CAMERA.far_depth;
            }
        }
    }
}

void main() {
    task t;
    uint ray_count = FRAME.header.tiles_across * FRAME.header.tiles_down * TILE_SAMPLES;
    if (take_numbered_task(flat_workgroup(), BLOCK_RAYS * BLOCKS, ray_count, t) && is_in_view(pixel_of(t.first))) {
        screen_footprint f = footprint_of(t);
        for (uint block = 0; block < f.block_count; block++)
            store_hits(block, no_hits(closeness_at_depth(f, block, CAMERA.far_depth)));
        if (FINDS_LAYER)
            find_layer(f, start_of_layers(t));
        else
            find_hits(f, no_hits(vec4(HUGE)), TAG_SOLID);
        bool is_stored = may_store(t);
        [[unroll]] for (uint block = 0; block < BLOCKS; block++)
            if (block < f.block_count && is_stored)
                write_samples(t, f, block);
        finish_task(t, LANE == 0);
    }
}
