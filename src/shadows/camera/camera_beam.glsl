// Traces primary rays as a beam. A subgroup walks the BVHs once for a few blocks of samples, from near to far, and
// draws each leaf into the blocks that it touches. visibility.comp and layers.comp say which hits a block keeps.
#ifndef GNOMON_SHADOWS_CAMERA_CAMERA_BEAM_GLSL
#define GNOMON_SHADOWS_CAMERA_CAMERA_BEAM_GLSL

#include "shadows/beam/checkpoint.glsl"
#include "shadows/beam/outline.glsl"
#include "shadows/camera/footprint.glsl"
#include "shadows/camera/ties.glsl"

const bool FINDS_LAYERS = (FEATURES & FEATURE_LAYERS) != 0;

// A sample's peeling starts from one of these closenesses. The second says that its ray crosses no fringe.
#define BEFORE_FRINGES HUGE
#define BEFORE_GLASS (HUGE / 2)

// These are the hits of a lane's samples in one block.
struct hits {
    vec4 closeness;
    uvec4 instances, triangles;
};

// This is a triangle as the blocks need it.
struct drawn {
    mat3 edges; // For layers it holds the outline instead, as a sample must meet a pane exactly once.
    vec3 plane; // the closeness, as a linear function of a place
    uint id;
};

// This is what a walk looks for.
struct search {
    uint tags;            // An instance is entered only if it has one of these.
    float most_closeness; // Nearer hits have been peeled already.
};

// Each kernel defines these two. The first returns the least closeness at which a block still takes a hit. The second
// draws the triangles of some lanes, of which those in `clipped` may cross the near plane.
float least_closeness(uint block);
void draw_block(screen_footprint f, search s, uint block, drawn own, uint instance, uint lanes, uint clipped);

// Each also defines this, which passes all that draw_block changes to keep().
void keep_found();

shared float walk_enters[STACK_SIZE]; // where the beam enters each entry of the walk's stack

vec4 closeness_at_depth(screen_footprint f, uint block, float depth) {
    vec4 closeness;
    EACH_RAY closeness[k] = closeness_of_depth(f.centre + block_centre(f, block) + f.places[k], depth);
    return closeness;
}

float min4(vec4 v) {
    return min(min(v.x, v.y), min(v.z, v.w));
}

void keep(inout hits h) {
    keep(h.closeness);
    keep(h.instances);
    keep(h.triangles);
}

hits no_hits(vec4 closeness) {
    return hits(closeness, uvec4(0), uvec4(0));
}

// A plane's closeness is linear, so the primary ray through the centre and the two steps across the screen give it.
vec3 closeness_plane(vec2 centre, vec3 normal, vec3 corner, out float facing) {
    primary_ray middle = ray_through(centre);
    float height = dot(normal, corner - middle.origin), slope = dot(normal, middle.direction);
    float divisor = IS_ORTHOGRAPHIC ? slope : height;
    facing = sign(divisor);
    return vec3(dot(normal, CAMERA.dx), dot(normal, CAMERA.dy), IS_ORTHOGRAPHIC ? -height : slope) / divisor;
}

outline outline_in(drawn d) {
    return outline(d.edges[0], d.edges[1], d.edges[2]);
}

vec3 weights_at(drawn d, vec2 place) {
    return FINDS_LAYERS ? corner_weights(outline_in(d), place) : edge_weights(d.edges, place);
}

// Returns the closeness of each of a lane's samples, or -HUGE for one that the triangle misses. A fringed mesh comes
// forward a little, so that its solid parts stay in front of a wall that it lies in.
vec4 cover(screen_footprint f, uint block, drawn d, bool is_clipped, bool is_fringed) {
    vec4 found;
    EACH_RAY {
        vec2 place = block_centre(f, block) + f.places[k];
        vec3 weights = weights_at(d, place);
        precise float closeness = fma(d.plane.x, place.x, fma(d.plane.y, place.y, d.plane.z));
        closeness = is_fringed ? fma(abs(closeness), DECAL_GAP, closeness) : closeness;
        bool is_covered = FINDS_LAYERS ? owns_ray(outline_in(d), place, weights) : min3(weights) >= 0;
        found[k] = is_covered ? closeness : -HUGE;
    }
    if (is_clipped)
        found = mix(found, vec4(-HUGE), greaterThan(found, closeness_at_depth(f, block, CAMERA.near_depth)));
    return found;
}

uint bits_of(bvec4 set) {
    uvec4 bits = uvec4(set) << uvec4(0, 1, 2, 3);
    return bits.x | bits.y | bits.z | bits.w;
}

// Returns a triangle's opacity at a set of a lane's samples, and 0 at the others.
vec4 opacities_at(screen_footprint f, uint block, drawn d, uint instance, uint rays) {
    vec4 opacities = vec4(0);
    for (; rays != 0; rays &= rays - 1) {
        uint ray = uint(findLSB(rays));
        vec2 place = f.places[0];
        EACH_RAY place = k == ray ? f.places[k] : place;
        float opacity = opacity_of(instance, d.id, normalised_weights(weights_at(d, block_centre(f, block) + place)));
        EACH_RAY opacities[k] = k == ray ? opacity : opacities[k];
    }
    // A camera asks only what is clear and what is solid, and no tinted face is solid.
    return (INSTANCE(instance).flags & INSTANCE_TINTED) != 0 ? opacities / 2 : opacities;
}

drawn drawn_by_lane(drawn own, uint lane) {
    return drawn(of_lane(own.edges, lane), subgroupShuffle(own.plane, lane), subgroupShuffle(own.id, lane));
}

void write_hit(screen_footprint f, uint block, hits h, uint k, uint number) {
    ELEMENT(uvec2s, FRAME.visibility, number) = uvec2(h.instances[k], h.triangles[k]);
    if (!IS_NULL(FRAME.depth)) {
        float depth = depth_of_closeness(f.centre + block_centre(f, block) + f.places[k], h.closeness[k]);
        FRAME.depth.at[number] = h.instances[k] != 0 ? clamp(depth, 0.0, 1.0) : CAMERA.far_depth;
    }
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

void draw_leaf(screen_footprint f, search s, visit leaf) {
    vec2 reach = reach_of(PATCH_RAYS);
    leaf_triangle t = place_triangle(leaf, CAMERA.eye);
    mat3 seen = transpose(in_axes(t.corners, mat3(CAMERA.rows[0].xyz, CAMERA.rows[1].xyz, CAMERA.rows[2].xyz)));
    vec3 w = IS_ORTHOGRAPHIC ? vec3(1) : seen[2];
    precise vec3 x = fma(-f.centre.xxx, w, seen[0]), y = fma(-f.centre.yyy, w, seen[1]);
    outline in_window = outline(x - f.window.centre.x * w, y - f.window.centre.y * w, w);
    uint lanes = lanes_with(bounds_touch(in_window, f.window.reach + 0.01)) & lanes_with(t.is_own);
    if (lanes == 0)
        return;

    bool is_ahead = min3(w) > 1e-30;
    vec2 lo = is_ahead ? vec2(min3(x / w), min3(y / w)) - 0.002 : -reach - 1;
    vec2 hi = is_ahead ? vec2(max3(x / w), max3(y / w)) + 0.002 : reach + 1;
    float closest = IS_ORTHOGRAPHIC ? -min3(seen[2]) : is_ahead ? 1 / min3(w) : HUGE / 2, facing;
    closest += abs(closest) / 8192;
    vec3 plane = closeness_plane(f.centre, place_normal(leaf.space, t.normal), t.corners[0], facing);
    uint flags = INSTANCE(leaf.space).flags;
    lanes &= lanes_with(((flags & INSTANCE_DOUBLE_SIDED) != 0 ? abs(facing) : -facing) > 0) &
             lanes_with(holds_a_sample(f, lo, hi));
    if (lanes == 0)
        return;

    mat3 edges = edges_of(outline(x, y, w), reach, facing * winding_of(leaf.space) * CAMERA.handedness);
    drawn own = drawn(FINDS_LAYERS ? mat3(x, y, w) : edges, plane, INSTANCE(leaf.space).triangle_ids.at[t.index]);
    uint clipped = lanes_with(closest >= CAMERA.least_near_closeness);
    float rise = dot(abs(plane.xy), window_in_block(f, 0).reach + 0.01) + abs(plane.z) / 8192;
    uint block = 0;
    do {
        rectangle r = window_in_block(f, block);
        vec2 gap = max(lo - r.centre, r.centre - hi) - r.reach;
        float middle = dot(plane, vec3(r.centre, 1)), lead = min(closest, middle + rise) - least_closeness(block);
        uint touching = lanes & lanes_with(max3(vec3(gap, -lead)) <= 0) &
                        lanes_with(edges_touch(edges, r.centre, r.reach + 0.01));
        if (FINDS_LAYERS)
            touching &= lanes_with(middle - rise <= s.most_closeness);
        if (touching != 0)
            draw_block(f, s, block, own, leaf.space, touching, clipped);
    } while (!FINDS_LAYERS && BLOCKS > 1 && ++block < f.block_count);
}

float farthest_hit(uint block_count) {
    float least_close = HUGE;
    [[unroll]] for (uint block = 0; block < BLOCKS; block++)
        least_close = min(least_close, least_closeness(min(block, block_count - 1)));
    return distance_of_closeness(least_close) * 1.0001;
}

// Pushes children so that the nearest comes off first. Each key holds its lane in its low bits, so no two are equal.
void push_by_distance(inout walk w, child c, uint chosen) {
    uint key = (floatBitsToUint(c.enter) & 0x7fffffe0u) | LANE % 32, place = w.size + count_greater(key, chosen);
    if (is_among(chosen)) {
        walk_stack[place] = uvec2(c.below.reference, c.below.space);
        walk_enters[place] = c.enter;
    }
    w.size += uint(bitCount(chosen));
}

// Returns the beam through the window, from the distance `from` to `length` beyond that.
beam camera_beam(screen_footprint f, float from, float length) {
    primary_ray middle = ray_through(f.centre + f.window.centre);
    vec3 start = CAMERA.eye + middle.origin + middle.direction * from;
    vec3 across = abs(CAMERA.dx) * (f.window.reach.x + 0.01) + abs(CAMERA.dy) * (f.window.reach.y + 0.01);
    return beam(start, across * (IS_ORTHOGRAPHIC ? 1 : from), middle.direction * length,
                across * (IS_ORTHOGRAPHIC ? 1 : from + length));
}

// Draws every triangle that the search asks for and that a sample may still take.
void find_hits(screen_footprint f, search s) {
    vec3 start = CAMERA.eye + ray_through(f.centre + f.window.centre).origin;
    float length = max3(max(abs(WORLD.lo - start), abs(WORLD.hi - start))) * 2 + 1e-30;
    float from = FINDS_LAYERS ? max(distance_of_closeness(s.most_closeness) * 0.9999, 0.0) : 0;
    walk w = start_walk(s.tags, camera_beam(f, from, length), false);
    walk_enters[0] = walk_enters[1] = 0;
    if (restores(w)) {
        keep_found();
        for (uint i = LANE; i < w.size; i += LANES)
            walk_enters[i] = 0;
    }
    float limit = min((farthest_hit(f.block_count) - from) / length, 1.0);
    while (has_steps(w)) {
        visit next = pop(w);
        bool is_hidden = in_all_lanes(walk_enters[w.size] > limit);
        if (!is_hidden && REFERENCE_IS_LEAF(next.reference)) {
            draw_leaf(f, s, next);
            limit = min((farthest_hit(f.block_count) - from) / length, 1.0);
        } else if (!is_hidden) {
            ENTER_SPACE(w, next.space, camera_beam(f, from, length))
            child c = test_child(w, next.reference);
            walk_enters[w.size] = 0;
            uint chosen = make_room(w, next.reference, lanes_with(c.is_met && c.enter <= limit));
            share();
            push_by_distance(w, c, chosen);
        }
    }
    if (saves(w))
        keep_found();
}

#endif
