// A light with no size, by the beam tracer. At a leaf each lane projects a triangle and looks up the rays that it may
// hide. A triangle with many goes to all the lanes, which test their own rays. One with few stays, and its lane tests them.
#include "shadows/beam/bundle.glsl"
#include "shadows/beam/outline.glsl"

#define MOST_TESTED_ALONE 10 // rays, by one lane
#define LEAST_LOOKED_UP 5 // triangles, for the tables to pay

shared uint hidden_rays[4];
bool has_inside_rays;

// A triangle's edges, and its plane as a function of a ray's point that is negative on the side away from the light.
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

void test_own_rays(blocker b) {
    bvec4 is_hidden = bvec4(false);
    EACH_RAY is_hidden[k] = hides(b, points[k]);
    alive &= ~set_of(is_hidden);
}

void share_out(blocker own, uint lanes) {
    EACH_LANE_OF(lanes, test_own_rays(blocker_of_lane(own, lane)); lanes = has_any(alive) ? lanes : 0)
}

void drop_hidden_rays() {
    share();
    EACH_WORD alive[word] &= ~hidden_rays[word];
}

// Tests a lane's triangle against those rays k of any lane that `lanes` names.
void test_slice(blocker own, uint k, uint lanes) {
    uint hidden = 0;
    while (in_any_lane(lanes != 0)) {
        hidden |= hides(own, subgroupShuffle(points[k % RAYS], uint(findLSB(lanes)) % LANES)) ? lanes & -lanes : 0;
        lanes &= lanes - 1;
    }
    if (hidden != 0)
        atomicOr(hidden_rays[k * LANES / 32 % 4], hidden << k * LANES % 32);
}

#define TEST_SLICE(k) if (k < RAYS) test_slice(own, k, word_of(rays, k * LANES / 32) >> k * LANES % 32 & ~0u >> 32 - min(LANES, 32));

void test_alone(blocker own, ray_set rays) {
    TEST_SLICE(0) TEST_SLICE(1) TEST_SLICE(2) TEST_SLICE(3)
    drop_hidden_rays();
}

// Reading alpha is dear, so every lane should have some to read.
void test_cutouts(blocker own, deal d, visit leaf) {
    for (uint first = 0; first < d.total; first += LANES) {
        uvec2 pair = dealt_pair(d, first);
        blocker b = blocker_of_lane(own, pair.x);
        vec3 point = point_numbered(pair.y);
        if (hides(b, point)) {
            uint triangle = INSTANCE(leaf.space).triangle_ids.at[REFERENCE_FIRST(leaf.reference) + pair.x];
            if (opacity_of(leaf.space, triangle, normalised_weights(edge_weights(b.edges, point.xy) + 1e-37)) > 0)
                atomicOr(hidden_rays[pair.y / 32], 1u << pair.y % 32);
        }
    }
    drop_hidden_rays();
}

// For faces that may not stop a ray, and so must be met exactly once. Returns the rays now blocked.
uint cross_face_of(uint rays, outline o, vec4 plane, bool is_back, uint instance, uint triangle) {
    uint blocked = 0, flags = INSTANCE(instance).flags;
    for (; rays != 0; rays &= rays - 1) {
        uint ray = uint(findLSB(rays));
        vec3 point = points[0];
        EACH_RAY point = k == ray ? points[k] : point;
        vec3 weights = corner_weights(o, point.xy);
        float opacity = 1;
        if (HAS_ALPHA && (flags & (INSTANCE_CUTOUT | INSTANCE_TRANSLUCENT)) != 0) {
            opacity = opacity_of(instance, INSTANCE(instance).triangle_ids.at[triangle], normalised_weights(weights));
            if (HAS_TRANSLUCENCY && (flags & INSTANCE_TRANSLUCENT) != 0 && !owns_ray(o, point.xy, weights))
                opacity = 0;
        }
        if (HAS_TRANSLUCENCY || HAS_INSIDE_RAYS) {
            // The share of the way to the light, or for a sun the distance, at which the height is 0.
            float nearness = bundle.light.nearness, w = 1 / (1 + point.z * nearness), height = height_of(plane, point) * w;
            float distance = -height * length(vec3(point.xy * nearness, 1)) * w / max(plane.z - height * nearness, 1e-30);
            EACH_RAY if (k == ray) blocked |= uint(cross_face(passages[k], opacity, distance, is_back)) << k;
        } else {
            blocked |= uint(opacity > 0) << ray;
        }
    }
    return blocked;
}

void cross_faces(outline own, vec4 own_plane, bool is_back, uint instance, uint triangle, uint lanes) {
    uint backs = lanes_with(is_back), rays = own_rays(alive);
    for (; lanes != 0; lanes &= lanes - 1) {
        uint lane = uint(findLSB(lanes)), hit = 0;
        outline o = outline_of_lane(own, lane);
        vec4 plane = subgroupShuffle(own_plane, lane);
        EACH_RAY hit |= uint(are_inside(corner_weights(o, points[k].xy))) * uint(height_of(plane, points[k]) < 0) << k;
        rays &= ~cross_face_of(hit & rays, o, plane, (backs >> lane & 1u) != 0, instance, subgroupShuffle(triangle, lane));
    }
    alive = set_of(rays);
}

void trace_leaf(visit leaf) {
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
    ray_set rays = alive;
    if (!RUNS_EVERY_BRANCH && bitCount(lanes) >= LEAST_LOOKED_UP) {
        need_tables();
        rays = rays_behind(corners);
        lanes &= lanes_with(has_any(rays));
        alone = lanes & lanes_with(count_of(rays) <= MOST_TESTED_ALONE);
        alone = bitCount(alone) > 1 && LANES <= 32 ? alone : 0;
    }
    if ((HAS_INSIDE_RAYS && has_inside_rays) || (HAS_TRANSLUCENCY && (flags & INSTANCE_TRANSLUCENT) != 0)) {
        cross_faces(o, plane, side * winding_of(leaf.space) > 0, leaf.space, t.index, lanes);
    } else if ((flags & INSTANCE_CUTOUT) != 0) {
        test_cutouts(own, start_deal(is_among(lanes) ? rays : ray_set(0)), leaf);
    } else {
        if (lanes != alone)
            share_out(own, lanes & ~alone);
        if (alone != 0)
            test_alone(own, is_among(alone) ? rays & alive : ray_set(0));
    }
}

uint trace_to_light(uint rays, light_record light) {
    uint blocked = 0;
    do {
        uint group = start_bundle(rays, light, 0.6);
        hidden_rays[LANE % 4] = 0;
        has_inside_rays = HAS_INSIDE_RAYS && in_any_lane((group & detoured) != 0);
        walk_bundle(group, light.mask);
        blocked |= group & ~own_rays(alive);
        rays &= ~group;
    } while (in_any_lane(rays != 0));
    return blocked;
}
