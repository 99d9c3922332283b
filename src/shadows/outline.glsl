// Rays that share a point or a direction are points of a plane, and a triangle seen along them is an outline on
// it. The test of one against the other is Woop, Benthin and Wald's (2013), in homogeneous coordinates so that
// one projection serves a whole beam. It is watertight: an edge's sign depends only on its two corners.
#ifndef GNOMON_SHADOWS_OUTLINE_GLSL
#define GNOMON_SHADOWS_OUTLINE_GLSL

#include "gpu/math.glsl"

// Each holds the three corners. A corner lies on the ray at (x / w, y / w).
struct outline {
    vec3 x, y, w;
};

struct rectangle {
    vec2 lo, hi;
};

rectangle rectangle_around(vec2 lo, vec2 hi) {
    vec2 margin = max(abs(lo), abs(hi)) / 262144.0;
    return rectangle(lo - margin, hi + margin);
}

bool bounds_touch(outline o, rectangle r) {
    return min3(o.x - r.hi.x * o.w) <= 0 && max3(o.x - r.lo.x * o.w) >= 0 && min3(o.y - r.hi.y * o.w) <= 0 &&
           max3(o.y - r.lo.y * o.w) >= 0;
}

// False where one edge has the whole rectangle on its left and another has it on its right.
bool edges_touch(outline o, rectangle r) {
    vec2 centre = (r.lo + r.hi) / 2, half_size = (r.hi - r.lo) / 2;
    vec3 x = o.x - centre.x * o.w, y = o.y - centre.y * o.w;
    vec3 left = x.yzx * y.zxy, right = y.yzx * x.zxy;
    vec3 reach = abs(y.yzx * o.w.zxy - o.w.yzx * y.zxy) * half_size.x +
                 abs(o.w.yzx * x.zxy - x.yzx * o.w.zxy) * half_size.y;
    reach = reach * 1.001 + (abs(left) + abs(right)) / 262144.0;
    return !(min3(left - right + reach) < 0 && max3(left - right - reach) > 0);
}

// The corners' weights where a ray crosses the triangle's plane, times a common factor.
vec3 corner_weights(outline o, vec2 ray) {
    precise vec3 x = fma(vec3(-ray.x), o.w, o.x), y = fma(vec3(-ray.y), o.w, o.y);
    precise vec3 weights = x.yzx * y.zxy - y.yzx * x.zxy;
    return weights;
}

bool are_inside(vec3 weights) {
    return (min3(weights) >= 0) != (max3(weights) <= 0);
}

// A ray exactly on an edge belongs to only one of the triangles that share it.
bool owns_ray(outline o, vec2 ray, vec3 weights) {
    precise vec3 x = fma(vec3(-ray.x), o.w, o.x), y = fma(vec3(-ray.y), o.w, o.y);
    vec3 run = mix(x.zxy - x.yzx, y.zxy - y.yzx, notEqual(y.zxy, y.yzx));
    vec3 sides = mix(weights, run, equal(weights, vec3(0)));
    return min3(sides) > 0 || max3(sides) < 0;
}

vec3 normalised_weights(vec3 weights) {
    return weights / (weights.x + weights.y + weights.z);
}

outline outline_of_lane(outline o, uint lane) {
    return outline(subgroupShuffle(o.x, lane), subgroupShuffle(o.y, lane), subgroupShuffle(o.w, lane));
}

#endif
