// Traces lifts, the short steps from a triangle to its smooth surface. They share neither a point nor a direction, so
// their beam is only the box around them.
#ifndef GNOMON_SHADOWS_BEAM_LIFT_GLSL
#define GNOMON_SHADOWS_BEAM_LIFT_GLSL

#include "shadows/beam/checkpoint.glsl"
#include "shadows/beam/outline.glsl"
#include "shadows/camera/camera.glsl"

// Returns the share of a step that lies before a triangle, or 1 if it misses.
float meet_triangle(mat3 corners, vec3 normal, vec3 origin, vec3 step) {
    precise vec3 a = corners[0] - origin, b = corners[1] - origin, c = corners[2] - origin;
    float height = dot(normal, a), slope = dot(normal, step);
    mat3 axes = transpose(mat3(a, b, c));
    vec3 size = abs(step);
    // The triangle is seen along the step, with the axis that the step mostly follows as z.
    axes = size.x > max(size.y, size.z) ? mat3(axes[1], axes[2], axes[0])
           : size.y > size.z            ? mat3(axes[2], axes[0], axes[1])
                                        : axes;
    step = size.x > max(size.y, size.z) ? step.yzx : size.y > size.z ? step.zxy : step;
    bool is_met = are_inside(corner_weights(outline(axes[0], axes[1], axes[2]), step.xy / step.z));
    return is_met && height * sign(slope) > 0 && abs(height) < abs(slope) ? height / slope : 1;
}

float shorten_at_leaf(visit leaf, beam box, vec3 origin, vec3 step) {
    leaf_triangle t = place_triangle(leaf, vec3(0));
    vec3 normal = place_normal(leaf.space, t.normal);
    vec3 lo = least_of(t.corners), hi = greatest_of(t.corners);
    float gap = max3(max(lo - (box.start + box.start_half), (box.start - box.start_half) - hi)), clear = 1;
    for (uint left = lanes_with((t.is_own ? gap : 1) <= 0); left != 0; left &= left - 1) {
        uint lane = uint(findLSB(left));
        clear = min(clear, meet_triangle(of_lane(t.corners, lane), subgroupShuffle(normal, lane), origin, step));
    }
    return clear;
}

// Steps walk together only with those near the first, so the box stays small across a silhouette.
float trace_lift(bool is_wanted, vec3 origin, vec3 step) {
    float clear = 1;
    do {
        uint first = first_lane_with(is_wanted) % LANES;
        float near = 8 * pixel_size_at(distance_along_axis(origin - CAMERA.eye)) + max3(abs(step));
        float gap = max3(abs(origin - subgroupShuffle(origin, first)));
        bool is_taken = (is_wanted && gap <= near) || LANE == first;
        vec3 lo = is_taken ? min(origin, origin + step) : vec3(HUGE);
        vec3 hi = is_taken ? max(origin, origin + step) : vec3(-HUGE);
        merge_boxes(lo, hi);
        beam box = box_beam((lo + hi) / 2, (hi - lo) / 2, 0);
        walk w = start_walk(0xffu << TAG_MASK_SHIFT, box, true);
        if (restores(w))
            keep(clear);
        while (has_steps(w)) {
            visit next = pop(w);
            if (REFERENCE_IS_LEAF(next.reference)) {
                float share = shorten_at_leaf(next, box, origin, step);
                clear = is_taken ? min(clear, share) : clear;
            } else {
                descend(w, next, box);
            }
        }
        if (saves(w))
            keep(clear);
        is_wanted = is_wanted && !is_taken;
    } while (in_any_lane(is_wanted));
    return clear;
}

#endif
