// Rays that share a point or a direction are points of a plane, and a triangle seen along them is an outline on
// it. The test of one against the other is Woop, Benthin and Wald's (2013), in homogeneous coordinates so that
// one projection serves a whole beam. It is watertight: an edge's sign depends only on its two corners.
#ifndef GNOMON_SHADOWS_BEAM_OUTLINE_GLSL
#define GNOMON_SHADOWS_BEAM_OUTLINE_GLSL

#include "shadows/beam/lanes.glsl"

// Each field holds one coordinate of the three corners. A corner lies on the ray at (x / w, y / w).
struct outline {
    vec3 x, y, w;
};

// Returns whether an outline's bounds come within `reach` of the plane's origin, on each axis.
bool bounds_touch(outline o, vec2 reach) {
    vec2 lo = vec2(min3(o.x - reach.x * o.w), min3(o.y - reach.y * o.w));
    vec2 hi = vec2(max3(o.x + reach.x * o.w), max3(o.y + reach.y * o.w));
    return max(max(lo.x, lo.y), -min(hi.x, hi.y)) <= 0;
}

// Returns the edge functions: the corners' weights as linear functions of a ray's (x, y, 1), none of which is negative
// inside the outline. They cost a ray half of what corner_weights does. Each is raised by its rounding error over
// `reach`, so neighbours overlap a little rather than leave a gap. `winding` is the sign of the outline's determinant.
mat3 edges_of(outline o, vec2 reach, float winding) {
    precise vec3 dx = (o.x.zxy - o.x.yzx) * winding, dy = (o.y.zxy - o.y.yzx) * winding,
                 dw = (o.w.zxy - o.w.yzx) * winding;
    // The error grows with the end that an edge is measured from. From its far one, a long sliver would be wide.
    vec3 size = abs(o.w) * reach.x + abs(o.x) + abs(o.y);
    bvec3 is_second_nearer = lessThan(size.zxy, size.yzx);
    vec3 x = mix(o.x.yzx, o.x.zxy, is_second_nearer), y = mix(o.y.yzx, o.y.zxy, is_second_nearer),
         w = mix(o.w.yzx, o.w.zxy, is_second_nearer);
    vec3 error = abs(dy) * (abs(w) * reach.x + abs(x)) + abs(dx) * (abs(w) * reach.y + abs(y)) +
                 abs(dw) * (abs(y) * reach.x + abs(x) * reach.y);
    // No term is rounded more than six times, here and in edge_weights, however a driver fuses or orders them.
    return mat3(y * dw - w * dy, w * dx - x * dw, x * dy - y * dx + error * (6 / 16777216.0));
}

vec3 edge_weights(mat3 edges, vec2 ray) {
    return edges[0] * ray.x + (edges[1] * ray.y + edges[2]);
}

// Returns whether a triangle may touch a rectangle, which is given by its centre and half its size.
bool edges_touch(mat3 edges, vec2 centre, vec2 reach) {
    return min3(edge_weights(edges, centre) + (abs(edges[0]) * reach.x + abs(edges[1]) * reach.y) * 1.0001) >= 0;
}

// Returns the barycentric weights where a ray crosses the triangle's plane, times a common factor.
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
