#version 460
#extension GL_GOOGLE_include_directive : require
// Fills the mask for hard lights with the beam, a subgroup for each packet. At a leaf, each lane projects one triangle
// and looks up the rays that it may hide. A triangle with many goes to all the lanes, which test their own rays. A
// triangle with few stays where it is, and its lane tests them.
#include "shadows/beam/bundle.glsl"
#include "shadows/beam/outline.glsl"
#include "shadows/beam/team.glsl"
#include "shadows/tracers/fill.glsl"
#include "shadows/tracers/passage.glsl"

#define MOST_TESTED_ALONE 10 // One lane tests no more rays than this.
#define LEAST_LOOKED_UP 5    // The tables pay only for this many triangles.

shared uint hidden_rays[4]; // the set of rays that other lanes have found to be hidden

// A blocker is a triangle's edges, and its plane as a function of a projected origin. The function is negative on the
// side away from the light.
struct blocker {
    mat3 edges;
    vec4 plane;
};

float height_of(vec4 plane, vec3 point) {
    return plane.x * point.x + (plane.y * point.y + (plane.z * point.z + plane.w));
}

bool hides(blocker b, vec3 point) {
    return (min3(edge_weights(b.edges, point.xy)) >= 0 ? height_of(b.plane, point) : 0) < 0;
}

blocker blocker_of_lane(blocker own, uint lane) {
    return blocker(of_lane(own.edges, lane), subgroupShuffle(own.plane, lane));
}

void test_own_rays(inout bundle_rays r, blocker b) {
    bvec4 is_hidden = bvec4(false);
    EACH_RAY is_hidden[k] = hides(b, r.projected[k]);
    r.alive &= ~set_of(is_hidden);
}

// Gives each of some lanes' triangles to all the lanes.
void share_out(inout bundle_rays r, blocker own, uint lanes) {
    EACH_LANE_OF(lanes, test_own_rays(r, blocker_of_lane(own, lane)); lanes = has_any(r.alive) ? lanes : 0)
}

void drop_hidden_rays(inout ray_set alive) {
    share();
    EACH_WORD alive[word] &= ~hidden_rays[word];
}

// Tests a lane's triangle against ray k of each of `lanes`.
void test_slice(bundle_rays r, blocker own, uint k, uint lanes) {
    uint hidden = 0;
    vec3 point = r.projected[k % RAYS];
    while (in_any_lane(lanes != 0)) {
        hidden |= hides(own, subgroupShuffle(point, uint(findLSB(lanes)) % LANES)) ? lanes & -lanes : 0;
        lanes &= lanes - 1;
    }
    if (hidden != 0)
        atomicOr(hidden_rays[k * LANES / 32 % 4], hidden << k * LANES % 32);
}

#define TEST_SLICE(k) \
    if (k < RAYS) test_slice(r, own, k, word_of(rays, k * LANES / 32) >> k * LANES % 32 & ~0u >> 32 - min(LANES, 32));

void test_alone(inout bundle_rays r, blocker own, ray_set rays) {
    TEST_SLICE(0) TEST_SLICE(1) TEST_SLICE(2) TEST_SLICE(3)
    drop_hidden_rays(r.alive);
}

// Reading alpha is costly, so the pairs are dealt out to give every lane some to read.
void test_cutouts(inout bundle_rays r, blocker own, deal d, visit leaf) {
    for (uint first = 0; first < d.total; first += LANES) {
        uvec2 pair = dealt_pair(d, first);
        blocker b = blocker_of_lane(own, pair.x);
        vec3 point = fetch_projected(r, pair.y);
        if (hides(b, point)) {
            uint triangle = INSTANCE(leaf.space).triangle_ids.at[REFERENCE_FIRST(leaf.reference) + pair.x];
            if (opacity_of(leaf.space, triangle, normalised_weights(edge_weights(b.edges, point.xy) + 1e-37)) > 0)
                atomicOr(hidden_rays[pair.y / 32], 1u << pair.y % 32);
        }
    }
    drop_hidden_rays(r.alive);
}

// Takes a lane's rays across a face that may not stop them, and so must be met exactly once. Returns the rays that are
// now blocked.
uint cross_face_of(bundle_rays r, inout passage passages[RAYS], uint rays, outline o, vec4 plane, bool is_back,
                   uint instance, uint triangle) {
    uint blocked = 0, flags = INSTANCE(instance).flags;
    for (; rays != 0; rays &= rays - 1) {
        uint ray = uint(findLSB(rays));
        vec3 point = own_projected(r, ray);
        vec3 weights = corner_weights(o, point.xy);
        float opacity = 1;
        if (HAS_ALPHA && (flags & (INSTANCE_CUTOUT | INSTANCE_TRANSLUCENT)) != 0) {
            opacity = opacity_of(instance, INSTANCE(instance).triangle_ids.at[triangle], normalised_weights(weights));
            if (HAS_TRANSLUCENCY && (flags & INSTANCE_TRANSLUCENT) != 0 && !owns_ray(o, point.xy, weights))
                opacity = 0;
        }
        if (HAS_TRANSLUCENCY || HAS_INSIDE_RAYS) {
            // The ray meets the face where its height over the plane is 0.
            float nearness = bundle.light.nearness, w = 1 / (1 + point.z * nearness);
            float height = height_of(plane, point) * w;
            float distance = -height * length(vec3(point.xy * nearness, 1)) * w /
                             max(plane.z - height * nearness, 1e-30);
            EACH_RAY if (k == ray) blocked |= uint(cross_face(passages[k], opacity, distance, is_back)) << k;
        } else {
            blocked |= uint(opacity > 0) << ray;
        }
    }
    return blocked;
}

void cross_faces(inout bundle_rays r, inout passage passages[RAYS], outline own, vec4 own_plane, bool is_back,
                 uint instance, uint triangle, uint lanes) {
    uint backs = lanes_with(is_back), rays = own_rays(r.alive);
    for (; lanes != 0; lanes &= lanes - 1) {
        uint lane = uint(findLSB(lanes)), hit = 0;
        outline o = outline_of_lane(own, lane);
        vec4 plane = subgroupShuffle(own_plane, lane);
        EACH_RAY {
            vec3 point = r.projected[k];
            hit |= uint(are_inside(corner_weights(o, point.xy))) * uint(height_of(plane, point) < 0) << k;
        }
        rays &= ~cross_face_of(r, passages, hit & rays, o, plane, (backs >> lane & 1u) != 0, instance,
                               subgroupShuffle(triangle, lane));
    }
    r.alive = set_of(rays);
}

// Takes the rays that a leaf hides out of the live ones.
void trace_leaf(inout bundle_rays r, inout passage passages[RAYS], bool has_inside_rays, visit leaf) {
    leaf_triangle t = place_triangle(leaf, bundle.centre);
    float reach, nearness = bundle.light.nearness;
    vec4 plane = plane_of(t, leaf.space, reach);
    float side = sign(plane.z * bundle.end + plane.w * nearness);
    plane = vec4(plane.xy, plane.z + plane.w * nearness, plane.w) * side;
    uint lanes = lanes_with((t.is_own ? plane.w : HUGE) < reach * abs(side));
    if (lanes == 0)
        return;
    mat3 corners = in_axes(t.corners, bundle.light.axes), axes = transpose(corners);
    precise vec3 w = fma(axes[2], vec3(-nearness), vec3(1));
    outline o = outline(axes[0], axes[1], w);
    lanes &= lanes_with(bounds_touch(o, bundle.reach.xy));
    if (lanes == 0)
        return;
    blocker own = blocker(edges_of(o, bundle.reach.xy, side), plane);
    lanes &= lanes_with(edges_touch(own.edges, vec2(0), bundle.reach.xy));

    uint flags = HAS_ALPHA ? INSTANCE(leaf.space).flags : 0, alone = 0;
    ray_set rays = r.alive;
    if (!RUNS_EVERY_BRANCH && bitCount(lanes) >= LEAST_LOOKED_UP) {
        need_tables(r);
        rays = rays_behind(r.alive, corners);
        lanes &= lanes_with(has_any(rays));
        alone = lanes & lanes_with(count_of(rays) <= MOST_TESTED_ALONE);
        alone = bitCount(alone) > 1 && LANES <= 32 ? alone : 0;
    }
    if ((HAS_INSIDE_RAYS && has_inside_rays) || (HAS_TRANSLUCENCY && (flags & INSTANCE_TRANSLUCENT) != 0)) {
        cross_faces(r, passages, o, plane, side * winding_of(leaf.space) > 0, leaf.space, t.index, lanes);
    } else if ((flags & INSTANCE_CUTOUT) != 0) {
        test_cutouts(r, own, start_deal(is_among(lanes) ? rays : ray_set(0)), leaf);
    } else {
        if (lanes != alone)
            share_out(r, own, lanes & ~alone);
        if (alone != 0)
            test_alone(r, own, is_among(alone) ? rays & r.alive : ray_set(0));
    }
}

// Returns the rays of a group that nothing blocks.
uint walk_bundle(bundle_rays r, inout passage passages[RAYS], uint group, uint detoured, uint mask) {
    hidden_rays[LANE % 4] = 0;
    bool has_inside_rays = HAS_INSIDE_RAYS && in_any_lane((group & detoured) != 0);
    r.alive = set_of(group);
    walk w = start_walk(mask << TAG_MASK_SHIFT);
    while (w.size > 0) {
        visit next = pop(w);
        if (REFERENCE_IS_LEAF(next.reference)) {
            trace_leaf(r, passages, has_inside_rays, next);
            w.size = has_any(r.alive) ? w.size : 0;
        } else {
            descend(w, next, r);
        }
    }
    return group & own_rays(r.alive);
}

uint trace_light(packet p, light_record light, inout uint rays, out float shares[RAYS]) {
    passage passages[RAYS];
    EACH_RAY passages[k] = start_passage(p.surfaces[k], HAS_RAY(p.detoured, k));
    uint left = rays, lit = 0;
    do {
        bundle_rays r;
        uint group = start_bundle(p, left, light, 0.6, r);
        lit |= walk_bundle(r, passages, group, p.detoured, light.mask);
        left &= ~group;
    } while (in_any_lane(left != 0));
    EACH_RAY shares[k] = HAS_RAY(lit, k) ? light_at_end(passages[k]) : 0;
    return uint(bitCount(rays));
}

void main() {
    fill_mask(flat_workgroup());
}
