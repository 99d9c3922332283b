// Traces primary rays as a beam. A subgroup walks the BVHs once for a few blocks of samples, from near to far, and
// draws each leaf into the blocks that it touches. A lane holds four samples of each block.
#ifndef GNOMON_SHADOWS_CAMERA_CAMERA_BEAM_GLSL
#define GNOMON_SHADOWS_CAMERA_CAMERA_BEAM_GLSL

#include "shadows/beam/outline.glsl"
#include "shadows/beam/walk.glsl"
#include "shadows/camera/camera.glsl"

layout(constant_id = CONSTANT_RAYS) const uint BLOCKS = 1;
const bool FINDS_LAYER = (FEATURES & FEATURE_LAYERS) != 0;

#define EACH_RAY [[unroll]] for (uint k = 0; k < CAMERA_RAYS; k++)
#define BLOCK_RAYS min(LANES * CAMERA_RAYS, TILE_SAMPLES)

// This says where a subgroup's samples lie on the screen.
struct screen_footprint {
    uint block_count;
    vec2 centre, reach;       // the middle of all the blocks, and half their size
    vec2 block_reach;         // half the size of one block
    vec2 places[CAMERA_RAYS]; // this lane's samples, from a block's centre
};

// These are the hits of a lane's samples in one block.
struct hits {
    vec4 closeness;
    uvec4 instances, triangles;
};

// The nearest hits so far are the subgroup's depth buffer, which load_hits and store_hits reach. Its arrays have a
// variable index, so they lie in memory, and passing them as arguments would copy them.
shared vec4 closenesses[BLOCKS * LANES];
shared float least_closenesses[BLOCKS];
uvec4 hit_instances[BLOCKS], hit_triangles[BLOCKS];

shared float walk_enters[STACK_SIZE]; // where the beam enters each entry of the walk's stack

// Returns a block's centre, from the centre of them all.
vec2 block_centre(screen_footprint f, uint block) {
    return vec2(pixel_in_tile(block * (BLOCK_RAYS / SAMPLES))) + (f.block_reach - f.reach);
}

vec4 closeness_at_depth(screen_footprint f, uint block, float depth) {
    vec4 closeness;
    EACH_RAY closeness[k] = closeness_of_depth(f.centre + block_centre(f, block) + f.places[k], depth);
    return closeness;
}

float min4(vec4 v) {
    return min(min(v.x, v.y), min(v.z, v.w));
}

hits no_hits(vec4 closeness) {
    return hits(closeness, uvec4(0), uvec4(0));
}

hits load_hits(uint block) {
    return hits(closenesses[block * LANES + LANE], hit_instances[block], hit_triangles[block]);
}

void store_hits(uint block, hits h) {
    hit_instances[block] = h.instances;
    hit_triangles[block] = h.triangles;
    closenesses[block * LANES + LANE] = h.closeness;
    least_closenesses[block] = least(min4(h.closeness));
}

// This is a triangle as the blocks need it.
struct drawn {
    mat3 edges; // For a layer it holds the outline instead, as a sample must meet a pane exactly once.
    vec3 plane; // the closeness, as a linear function of a place
    uint id;
};

// A plane's closeness is linear, so the primary ray through the centre and the two steps across the screen give it.
vec3 closeness_plane(vec2 centre, vec3 normal, vec3 corner, out float facing) {
    primary_ray middle = ray_through(centre);
    float height = dot(normal, corner - middle.origin), slope = dot(normal, middle.direction);
    float divisor = IS_ORTHOGRAPHIC ? slope : height;
    facing = sign(divisor);
    return vec3(dot(normal, CAMERA.dx), dot(normal, CAMERA.dy), IS_ORTHOGRAPHIC ? -height : slope) / divisor;
}

bool comes_first(uint instance, uint triangle, uint other_instance, uint other_triangle) {
    return instance < other_instance || (instance == other_instance && triangle < other_triangle);
}

outline outline_in(drawn d) {
    return outline(d.edges[0], d.edges[1], d.edges[2]);
}

vec3 weights_at(drawn d, vec2 place) {
    return FINDS_LAYER ? corner_weights(outline_in(d), place) : edge_weights(d.edges, place);
}

// Returns the closeness of each of a lane's samples, or -HUGE for one that the triangle misses. A layer's hits must lie
// behind those of the layer before, which are `peeled`.
vec4 cover(screen_footprint f, hits peeled, drawn d, uint instance, vec2 at) {
    vec4 found;
    EACH_RAY {
        vec2 place = at + f.places[k];
        vec3 weights = weights_at(d, place);
        found[k] = fma(d.plane.x, place.x, fma(d.plane.y, place.y, d.plane.z));
        bool is_covered = min3(weights) >= 0;
        if (FINDS_LAYER) {
            bool is_later = comes_first(peeled.instances[k], peeled.triangles[k], instance, d.id);
            is_covered = owns_ray(outline_in(d), place, weights) &&
                         (is_later ? found[k] <= peeled.closeness[k] : found[k] < peeled.closeness[k]);
        }
        found[k] = is_covered ? found[k] : -HUGE;
    }
    return found;
}

vec4 cut_out(screen_footprint f, drawn d, uint instance, vec2 at, vec4 found, vec4 closeness) {
    uvec4 bits = uvec4(greaterThanEqual(found, closeness)) << uvec4(0, 1, 2, 3);
    for (uint left = bits.x | bits.y | bits.z | bits.w; left != 0; left &= left - 1) {
        uint ray = uint(findLSB(left));
        vec2 place = f.places[0];
        EACH_RAY place = k == ray ? f.places[k] : place;
        bool is_cut = opacity_of(instance, d.id, normalised_weights(weights_at(d, at + place))) == 0;
        EACH_RAY found[k] = k == (is_cut ? ray : 4) ? -HUGE : found[k];
    }
    return found;
}

void draw_triangle(inout hits h, screen_footprint f, hits peeled, uint block, drawn d, uint instance, bool is_clipped,
                   bool is_cutout) {
    vec2 at = block_centre(f, block);
    vec4 found = cover(f, peeled, d, instance, at);
    if (is_clipped)
        found = mix(found, vec4(-HUGE), greaterThan(found, closeness_at_depth(f, block, CAMERA.near_depth)));
    if (HAS_ALPHA && is_cutout)
        found = cut_out(f, d, instance, at, found, h.closeness);
    if (in_any_lane(any(equal(found, h.closeness)))) {
        EACH_RAY {
            if (found[k] == h.closeness[k] && comes_first(instance, d.id, h.instances[k], h.triangles[k]))
                h.closeness[k] = -HUGE;
        }
    }
    bvec4 is_nearer = greaterThan(found, h.closeness);
    h = hits(max(found, h.closeness), mix(h.instances, uvec4(instance), is_nearer),
             mix(h.triangles, uvec4(d.id), is_nearer));
}

drawn drawn_by_lane(drawn own, uint lane) {
    return drawn(of_lane(own.edges, lane), subgroupShuffle(own.plane, lane), subgroupShuffle(own.id, lane));
}

// `clipped` are the lanes whose triangles may cross the near plane.
void draw_block(screen_footprint f, hits peeled, uint block, drawn own, uint instance, uint lanes, uint clipped,
                bool is_cutout) {
    hits h = load_hits(block);
    EACH_LANE_OF(lanes, draw_triangle(h, f, peeled, block, drawn_by_lane(own, lane), instance,
                                      (clipped >> lane & 1u) != 0, is_cutout))
    store_hits(block, h);
}

// Returns whether any sample lies in a rectangle. Far away, most triangles fall between the samples.
bool holds_a_sample(screen_footprint f, vec2 lo, vec2 hi) {
    float most = -1;
    [[unroll]] for (uint k = 0; k < SAMPLES; k++) {
        vec2 phase = block_centre(f, 0) + f.places[k], room = floor(hi - phase) - (lo - phase);
        most = max(most, min(room.x, room.y));
    }
    return most >= 0;
}

void draw_leaf(screen_footprint f, hits peeled, visit leaf) {
    vec2 centre = f.centre, reach = f.reach, block_reach = f.block_reach;
    leaf_triangle t = place_triangle(leaf, CAMERA.eye);
    mat3 seen = transpose(in_axes(t.corners, mat3(CAMERA.rows[0].xyz, CAMERA.rows[1].xyz, CAMERA.rows[2].xyz)));
    vec3 w = IS_ORTHOGRAPHIC ? vec3(1) : seen[2];
    precise vec3 x = fma(-centre.xxx, w, seen[0]), y = fma(-centre.yyy, w, seen[1]);
    outline o = outline(x, y, w);
    uint lanes = lanes_with(bounds_touch(o, reach + 0.01)) & lanes_with(t.is_own);
    if (lanes == 0)
        return;

    bool is_ahead = min3(w) > 1e-30;
    vec2 lo = is_ahead ? vec2(min3(x / w), min3(y / w)) - 0.002 : -reach - 1;
    vec2 hi = is_ahead ? vec2(max3(x / w), max3(y / w)) + 0.002 : reach + 1;
    float closest = IS_ORTHOGRAPHIC ? -min3(seen[2]) : is_ahead ? 1 / min3(w) : HUGE / 2, facing;
    closest += abs(closest) / 8192;
    vec3 plane = closeness_plane(centre, place_normal(leaf.space, t.normal), t.corners[0], facing);
    uint flags = INSTANCE(leaf.space).flags;
    lanes &= lanes_with(((flags & INSTANCE_DOUBLE_SIDED) != 0 ? abs(facing) : -facing) > 0) &
             lanes_with(holds_a_sample(f, lo, hi));
    if (lanes == 0)
        return;

    mat3 edges = edges_of(o, reach, facing * winding_of(leaf.space) * CAMERA.handedness);
    drawn own = drawn(FINDS_LAYER ? mat3(x, y, w) : edges, plane, INSTANCE(leaf.space).triangle_ids.at[t.index]);
    uint clipped = lanes_with(closest >= CAMERA.least_near_closeness);
    float rise = dot(abs(plane.xy), block_reach + 0.01) + abs(plane.z) / 8192;
    uint block = 0;
    do {
        vec2 at = block_centre(f, block), gap = max(lo - at, at - hi) - block_reach;
        float lead = min(closest, dot(plane, vec3(at, 1)) + rise) - least_closenesses[block];
        uint touching = lanes & lanes_with(max3(vec3(gap, -lead)) <= 0) &
                        lanes_with(edges_touch(edges, at, block_reach + 0.01));
        if (touching != 0)
            draw_block(f, peeled, block, own, leaf.space, touching, clipped, (flags & INSTANCE_CUTOUT) != 0);
    } while (BLOCKS > 1 && ++block < f.block_count);
}

float farthest_hit(uint block_count) {
    float least_close = HUGE;
    [[unroll]] for (uint block = 0; block < BLOCKS; block++)
        least_close = min(least_close, least_closenesses[min(block, block_count - 1)]);
    return distance_of_closeness(least_close) * 1.0001;
}

// Pushes children so that the nearest comes off first. Each key holds its lane in its low bits, so no two are equal.
void push_by_distance(inout walk w, child c, uint chosen) {
    uint key = (floatBitsToUint(c.enter) & 0x7fffffe0u) | LANE % 32, place = w.size;
    if (IS_LAVAPIPE) {
        [[unroll]] for (uint lane = 0; lane < min(LANES, 32); lane++)
            place += uint(subgroupShuffle(key, lane) > key) & chosen >> lane;
    } else {
        for (uint left = chosen; left != 0; left &= left - 1)
            place += uint(subgroupShuffle(key, findLSB(left)) > key);
    }
    if (is_among(chosen)) {
        walk_stack[place] = uvec2(c.below.reference, c.below.space);
        walk_enters[place] = c.enter;
    }
    w.size += uint(bitCount(chosen));
}

beam camera_beam(screen_footprint f, float length) {
    primary_ray middle = ray_through(f.centre);
    vec3 start = CAMERA.eye + middle.origin;
    vec3 across = abs(CAMERA.dx) * (f.reach.x + 0.01) + abs(CAMERA.dy) * (f.reach.y + 0.01);
    return IS_ORTHOGRAPHIC ? beam(start, across, middle.direction * length, across)
                           : beam(start, vec3(0), middle.direction * length, across * length);
}

// Brings each sample's hit nearer, to the nearest triangle of an instance that has one of the tags.
void find_hits(screen_footprint f, hits peeled, uint tags) {
    vec3 start = CAMERA.eye + ray_through(f.centre).origin;
    float length = max3(max(abs(WORLD.lo - start), abs(WORLD.hi - start))) * 2 + 1e-30;
    float limit = min(farthest_hit(f.block_count) / length, 1.0);
    walk w = start_walk(tags);
    walk_enters[0] = walk_enters[1] = 0;
    while (w.size > 0) {
        visit next = pop(w);
        bool is_hidden = in_all_lanes(walk_enters[w.size] > limit);
        if (!is_hidden && REFERENCE_IS_LEAF(next.reference)) {
            draw_leaf(f, peeled, next);
            limit = min(farthest_hit(f.block_count) / length, 1.0);
        } else if (!is_hidden) {
            if (next.space != w.space)
                enter_space(w, next.space, camera_beam(f, length));
            child c = test_child(w, next.reference);
            walk_enters[w.size] = 0;
            uint chosen = make_room(w, next.reference, lanes_with(c.enter <= limit));
            share();
            push_by_distance(w, c, chosen);
        }
    }
}

#endif
