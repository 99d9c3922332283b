// Finds the samples of a lamp that no triangle cuts off from its centre. A triangle that crosses the disc hides a wedge
// of it, which lies within four lines: its three edges as the centre sees them, and its own plane.
#ifndef GNOMON_SHADOWS_BEAM_CUTS_GLSL
#define GNOMON_SHADOWS_BEAM_CUTS_GLSL

#include "shadows/beam/bundle.glsl"
#include "shadows/lights/disc_lines.glsl"

// A wedge is four lines of the unit disc, none of which is negative inside it. Only the first misses the centre.
struct wedge {
    vec4 x, y;
    float constant;
};

// Returns whether the triangle may cross the disc. Its plane is moved toward the centre by a bound on its rounding, so
// a sample that lies in a wall is cut off, whichever side of it the sample's ray ends on.
bool find_wedge(leaf_triangle t, uint instance, out wedge hidden) {
    float unused, radius = bundle.light.tangent * bundle.span;
    vec4 plane = plane_of(t, instance, true, unused);
    vec3 centre = vec3(0, 0, bundle.span);
    precise mat3 from = in_axes(t.corners, bundle.light.axes) - mat3(centre, centre, centre);
    vec3 lo = least_of(from), hi = greatest_of(from);
    float height = plane.z * bundle.span + plane.w, rounding = (bundle.span + max3(max(-lo, hi))) / 1048576.0;
    mat4x2 lines = mat4x2(plane.xy * radius, edge_normal(from[0], from[1]).xy, edge_normal(from[1], from[2]).xy,
                          edge_normal(from[2], from[0]).xy);
    mat2x4 slopes = transpose(lines) * -sign(height);
    hidden = wedge(slopes[0], slopes[1], rounding - abs(height));
    return t.is_own && height != 0 && max3(max(lo, -hi) - vec3(radius, radius, 0)) <= rounding &&
           length(lines[0]) + hidden.constant >= 0;
}

uint samples_within(wedge w, uint samples, vec2 turn) {
    [[dont_unroll]] for (uint i = 0; i < 4 && samples != 0; i++) {
        samples &= ~samples_below(turned_back(vec3(w.x.x, w.y.x, w.constant), turn), bundle.light, true);
        w = wedge(w.x.yzwx, w.y.yzwx, 0);
    }
    return samples;
}

// Takes the samples of each of this lane's rays, and returns those that are joined to the centre.
uvec4 joined_samples(uvec4 samples, uvec4 turns, uint mask) {
    vec3 half_size = disc_half_size(), centre = bundle.centre + bundle.light.axes[2] * bundle.span;
    beam box = box_beam(centre, half_size, bundle.span / 524288.0);
    walk w = start_walk(mask << TAG_MASK_SHIFT, box, true);
    if (restores(w))
        keep(samples);
    while (has_steps(w)) {
        visit next = pop(w);
        if (REFERENCE_IS_LEAF(next.reference)) {
            wedge own;
            bool crosses = find_wedge(place_triangle(next, bundle.centre), next.space, own);
            for (uint left = lanes_with(crosses); left != 0; left &= left - 1) {
                uint lane = uint(findLSB(left)) % LANES;
                wedge hidden = wedge(subgroupShuffle(own.x, lane), subgroupShuffle(own.y, lane),
                                     subgroupShuffle(own.constant, lane));
                [[dont_unroll]] for (uint ray = 0; ray < RAYS; ray++) {
                    vec2 turn = unpackSnorm2x16(word_among(turns, ray));
                    uint cut = samples_within(hidden, word_among(samples, ray), turn);
                    EACH_RAY samples[k] &= k == ray ? ~cut : ~0u;
                }
            }
        } else {
            descend(w, next, box);
        }
    }
    if (saves(w))
        keep(samples);
    return samples;
}

#endif
