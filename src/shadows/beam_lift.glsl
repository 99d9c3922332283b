// Short steps off a surface share neither a point nor a direction, so their beam is only the box around them.
#include "shadows/outline.glsl"
#include "shadows/walk.glsl"

// The share of a step before it meets a triangle, or 1.
float meet_triangle(mat3 corners, vec3 normal, vec3 origin, vec3 step) {
    precise vec3 a = corners[0] - origin, b = corners[1] - origin, c = corners[2] - origin;
    float height = dot(normal, a), slope = dot(normal, step);
    mat3 axes = transpose(mat3(a, b, c));
    vec3 size = abs(step);
    // Seen along the step, with the axis that it mostly follows as z.
    axes = size.x > max(size.y, size.z) ? mat3(axes[1], axes[2], axes[0])
           : size.y > size.z            ? mat3(axes[2], axes[0], axes[1])
                                        : axes;
    step = size.x > max(size.y, size.z) ? step.yzx : size.y > size.z ? step.zxy : step;
    bool is_met = are_inside(corner_weights(outline(axes[0], axes[1], axes[2]), step.xy / step.z));
    return is_met && height * sign(slope) > 0 && abs(height) < abs(slope) ? height / slope : 1;
}

float trace_lift(bool is_wanted, vec3 origin, vec3 step) {
    vec3 lo = least(is_wanted ? min(origin, origin + step) : vec3(HUGE));
    vec3 hi = greatest(is_wanted ? max(origin, origin + step) : vec3(-HUGE));
    beam box = padded(beam((lo + hi) / 2, (hi - lo) / 2, vec3(0), (hi - lo) / 2), 0);
    float clear = 1;
    for (uint level = 0; level < TOP_LEVELS; level++) {
        cursor top = walk_top_level(level, box);
        uint instance, root, triangle;
        bool is_own;
        while (next_instance(top, 0xffu << TAG_MASK_SHIFT, HUGE, instance, root)) {
            cursor mesh = walk_mesh(instance, root, box);
            while (next_leaf(mesh, HUGE, triangle, is_own)) {
                triangle_corners t = place_triangle(instance, triangle, placement(instance, vec3(0)));
                vec3 normal = place_normal(instance, t.normal);
                bool touches = all(lessThanEqual(min(t.a, min(t.b, t.c)), box.start + box.start_half)) &&
                               all(greaterThanEqual(max(t.a, max(t.b, t.c)), box.start - box.start_half));
                for (uint left = subgroupBallot(is_own && touches).x; left != 0; left &= left - 1) {
                    uint lane = uint(findLSB(left));
                    mat3 corners =
                        mat3(subgroupShuffle(t.a, lane), subgroupShuffle(t.b, lane), subgroupShuffle(t.c, lane));
                    clear = min(clear, meet_triangle(corners, subgroupShuffle(normal, lane), origin, step));
                }
            }
        }
    }
    return clear;
}
