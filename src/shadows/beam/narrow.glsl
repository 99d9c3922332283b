// Walks the BVHs with a narrow beam, whose rays all share one point or one direction. At a leaf, each lane projects one
// triangle and looks up the rays that it may hide. A triangle with many goes to all the lanes, which test their own
// rays. A triangle with few stays where it is, and its lane tests them.
#ifndef GNOMON_SHADOWS_BEAM_NARROW_GLSL
#define GNOMON_SHADOWS_BEAM_NARROW_GLSL

#include "shadows/beam/alpha_leaf.glsl"
#include "shadows/beam/blocker.glsl"

#define MOST_TESTED_ALONE 10 // One lane tests no more rays than this.
#define LEAST_LOOKED_UP 6    // The tables pay only for this many triangles.

void test_own_rays(inout bundle_rays r, blocker b) {
    bvec4 is_hidden = bvec4(false);
    EACH_RAY is_hidden[k] = hides(b, r.projected[k]);
    r.alive &= ~set_of(is_hidden);
}

// Gives each of some lanes' triangles to all the lanes.
void share_out(inout bundle_rays r, blocker own, uint lanes) {
    EACH_LANE_OF(lanes, test_own_rays(r, blocker_of_lane(own, lane)); lanes = has_any(r.alive) ? lanes : 0)
}

// Tests a lane's triangle against ray k of each of `lanes`.
void test_slice(bundle_rays r, blocker own, uint k, uint lanes) {
    uint hidden = 0;
    vec3 point = r.projected[k % RAYS];
    do {
        hidden |= hides(own, subgroupShuffle(point, uint(findLSB(lanes)) % LANES)) ? lanes & -lanes : 0;
        lanes &= lanes - 1;
    } while (in_any_lane(lanes != 0));
    if (hidden != 0)
        atomicOr(hidden_rays[k * LANES / 32 % 4], hidden << k * LANES % 32);
}

#define TEST_SLICE(k) \
    if (k < RAYS) { \
        uint lanes = word_of(rays, k * LANES / 32) >> k * LANES % 32 & ~0u >> 32 - min(LANES, 32); \
        if (!IS_SENSORS || in_any_lane(lanes != 0)) \
            test_slice(r, own, k, lanes); \
    }

void test_alone(inout bundle_rays r, blocker own, ray_set rays) {
    TEST_SLICE(0) TEST_SLICE(1) TEST_SLICE(2) TEST_SLICE(3)
    drop_hidden_rays(r.alive);
}

// Returns those of some lanes whose triangles may hide so few `rays` that they had better stay where they are.
uint lanes_to_test_alone(uint lanes, ray_set rays) {
    uint alone = lanes & lanes_with(count_of(rays) <= MOST_TESTED_ALONE);
    return bitCount(alone) > 1 && LANES <= 32 ? alone : 0;
}

void test_opaque(inout bundle_rays r, blocker own, uint lanes, uint alone, ray_set rays) {
    if (lanes != alone)
        share_out(r, own, lanes & ~alone);
    if (alone != 0)
        test_alone(r, own, is_among(alone) ? rays & r.alive : ray_set(0));
}

// Takes the rays that some lanes' triangles hide out of the live ones. `side` is 1 where they meet a triangle's back.
void test_triangles(inout bundle_rays r, inout passage passages[RAYS], bool has_inside_rays, visit leaf, mat3 corners,
                    outline o, vec4 plane, float side, uint lanes) {
    blocker own = blocker(edges_of(o, bundle.reach.xy, side * winding_of(leaf.space)), plane);
    lanes &= lanes_with(edges_touch(own.edges, vec2(0), bundle.reach.xy));
    uint alone = 0;
    ray_set rays = r.alive;
    if (!RUNS_EVERY_BRANCH && bitCount(lanes) >= LEAST_LOOKED_UP) {
        need_tables(r);
        rays = rays_behind(r.alive, corners);
        lanes &= lanes_with(has_any(rays));
        alone = lanes_to_test_alone(lanes, rays);
    }
    uint flags = HAS_ALPHA ? INSTANCE(leaf.space).flags & ALPHA_FLAGS : 0;
    if (flags != 0 || has_inside_rays) {
        if (lanes != 0)
            cross_faces(r, passages, alpha_leaf_at(leaf, flags, has_inside_rays), own, o, side > 0, lanes);
    } else {
        test_opaque(r, own, lanes, alone, rays);
    }
}

void trace_leaf(inout bundle_rays r, inout passage passages[RAYS], bool has_inside_rays, visit leaf) {
    leaf_triangle t = place_triangle(leaf, bundle.centre);
    float reach, nearness = bundle.light.nearness;
    mat3 corners = in_axes(t.corners, bundle.light.axes), axes = transpose(corners);
    precise vec3 w = fma(axes[2], vec3(-nearness), vec3(1));
    outline o = outline(axes[0], axes[1], w);
    uint lanes = lanes_with(all(bvec2(t.is_own, bounds_touch(o, bundle.reach.xy))));
    if (lanes != 0) {
        vec4 plane = plane_of(t, leaf.space, false, reach);
        float light_height = plane.z * (IS_SUM ? 1 : bundle.end) + plane.w * nearness, side = light_height < 0 ? -1 : 1;
        plane = vec4(plane.xy, plane.z + plane.w * nearness, plane.w) * side;
        lanes &= lanes_with(all(bvec2(light_height != 0, plane.w < reach)));
        if (IS_SUM)
            lanes &= lanes_with(plane.w + plane.z * leg.y > -reach);
        if (lanes != 0)
            test_triangles(r, passages, has_inside_rays, leaf, corners, o, plane, side, lanes);
    }
}

void keep_rays(inout bundle_rays r, inout passage passages[RAYS]) {
    keep_alive(r);
    if (HAS_TINTS && TAKES_CHANNELS)
        keep(has_met_tint);
    EACH_RAY {
        if (HAS_TRANSLUCENCY || HAS_INSIDE_RAYS)
            keep(passages[k].light);
        if (HAS_INSIDE_RAYS) {
            keep(passages[k].nearest);
            keep(passages[k].farthest);
            keep(passages[k].has_left);
        }
    }
}

// Returns the rays of a group that nothing blocks.
uint walk_bundle(inout bundle_rays r, inout passage passages[RAYS], uint group, uint detoured, uint mask) {
    hidden_rays[LANE % 4] = 0;
    bool has_inside_rays = HAS_INSIDE_RAYS && in_any_lane((group & detoured) != 0);
    r.alive = set_of(group);
    walk w = start_walk(mask);
    if (restores(w))
        keep_rays(r, passages);
    if (has_steps(w)) do {
        visit next = pop(w);
        if (REFERENCE_IS_LEAF(next.reference)) {
            trace_leaf(r, passages, has_inside_rays, next);
            w.size = has_any(r.alive) ? w.size : 0;
        } else {
            descend(w, next, r);
        }
    } while (has_steps(w));
    if (saves(w))
        keep_rays(r, passages);
    return group & own_rays(r.alive);
}

#endif
