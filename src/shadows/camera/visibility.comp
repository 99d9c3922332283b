#version 460
#extension GL_GOOGLE_include_directive : require
// Finds the triangle that each sample shows.
#include "shadows/camera/camera_beam.glsl"
#include "shadows/jobs/runner.glsl"

uvec2 pixel_of(uint ray) {
    return tile_at(ray / TILE_PLACES) * GNI_TILE + pixel_in_tile(ray % TILE_PLACES / SAMPLES);
}

// A lane whose rays are not the job's traces copies of its block's last.
uint ray_of(job j, uint block, uint k) {
    return j.first + block * BLOCK_RAYS + min(LANE * CAMERA_RAYS + k, j.count - 1);
}

// A job's count is that of one block.
void aim_rays(job j) {
    vec2 size = vec2(pixel_in_tile((j.count - 1) / SAMPLES)), margin = vec2(SAMPLES > 1 && j.count > 1 ? 0.375 : 0);
    vec2 first = j.count > 1 ? vec2(0.5) : sample_place(SAMPLES, j.first % SAMPLES);
    block_count = j.count > 1 ? BLOCKS : 1;
    block_reach = size / 2 + margin;
    reach = block_reach + vec2(pixel_in_tile((block_count - 1) * (BLOCK_RAYS / SAMPLES))) / 2;
    centre = vec2(pixel_of(j.first)) + first - margin + reach - CAMERA.centre;
    EACH_RAY {
        uint ray = min(LANE * CAMERA_RAYS + k, j.count - 1);
        places[k] = vec2(pixel_in_tile(ray / SAMPLES)) + sample_place(SAMPLES, ray % SAMPLES) - 0.5 - size / 2;
        places[k] = j.count > 1 ? places[k] : vec2(0);
    }
    for (uint block = 0; block < block_count; block++) {
        hit_instances[block] = hit_triangles[block] = uvec4(0);
        set_closeness(block, closeness_at_depth(block, CAMERA.far_depth));
    }
}

// Rays that did not find the layer before start past the end.
vec4 start_of_layers(job j) {
    vec4 starts = vec4(-HUGE);
    EACH_RAY {
        uint ray = ray_of(j, 0, k);
        if (is_in_view(pixel_of(ray)) &&
            (push.layer == 1 || FRAME.visibility.at[sample_number(pixel_of(ray), ray % SAMPLES)].x != 0))
            starts[k] = HUGE;
    }
    return starts;
}

// Step 0 only asks whether the block sees anything translucent. Step 1 finds the solid surfaces, which end the rays,
// and each later one peels a layer. Glass that lies in a solid surface, as a decal does, is in front of it.
void find_layer(vec4 starts) {
    vec4 ends = closenesses[LANE];
    peeled_closeness = starts;
    peeled_instances = peeled_triangles = uvec4(0);
    bool is_any = in_any_lane(any(greaterThan(starts, vec4(0))));
    for (uint step = push.layer == 1 ? 0 : 1; step <= push.layer + 1 && is_any; step++) {
        vec4 closeness = closenesses[LANE];
        if (step > 2) {
            peeled_closeness = mix(closeness, vec4(-HUGE), equal(hit_instances[0], uvec4(0)));
            peeled_instances = hit_instances[0];
            peeled_triangles = hit_triangles[0];
        }
        ends = step == 2 ? closeness - abs(closeness) / 1048576.0 : ends;
        set_closeness(0, ends);
        hit_instances[0] = hit_triangles[0] = uvec4(0);
        find_hits(step == 1 ? TAG_SOLID : TAG_TRANSLUCENT);
        is_any = in_any_lane(step == 1 || hit_instances[0] != uvec4(0));
    }
}

void store_hits(job j, uint block) {
    vec4 closeness = closenesses[block * LANES + LANE];
    uvec4 instances = hit_instances[block], triangles = hit_triangles[block];
    EACH_RAY {
        uint ray = ray_of(j, block, k);
        uvec2 pixel = pixel_of(ray_of(j, block, SAMPLES == 1 ? k : 0));
        if (LANE * CAMERA_RAYS + k < j.count && is_in_view(pixel)) {
            uint number = sample_number(pixel, ray % SAMPLES);
            FRAME.visibility.at[number] = uvec2(instances[k], triangles[k]);
            if (!IS_NULL(FRAME.depth)) {
                float depth = depth_of_closeness(centre + block_centre(block) + places[k], closeness[k]);
                FRAME.depth.at[number] = instances[k] != 0 ? clamp(depth, 0.0, 1.0) : CAMERA.far_depth;
            }
        }
    }
}

void main() {
    uint ray_count = FRAME.header.tiles_across * FRAME.header.tiles_down * TILE_PLACES;
    job j = job(flat_workgroup() * BLOCK_RAYS * BLOCKS, BLOCK_RAYS, 0);
    bool has_job = j.first < ray_count;
    if (LIMITS_LOOPS && push.round > 0) {
        uint piece;
        has_job = read_job(flat_workgroup(), true, j, piece);
        j = job(j.first + piece, 1, 0);
    }
    if (has_job && is_in_view(pixel_of(j.first))) {
        aim_rays(j);
        if (FINDS_LAYER)
            find_layer(start_of_layers(j));
        else
            find_hits(TAG_SOLID);
        // A loop may not run after a cut.
        bool is_finished = !was_cut_off();
        [[unroll]] for (uint block = 0; block < BLOCKS; block++)
            if (block < block_count && (is_finished || push.round > 0))
                store_hits(j, block);
        if (!is_finished && LANE == 0)
            leave_for_next_round(j);
    }
}
