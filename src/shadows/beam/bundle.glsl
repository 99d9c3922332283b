// The rays from a packet of surfaces to one light, which walk the trees as one beam.
//
// Seen from the light, each ray is a spot. Both of its coordinates are cut into bins, and a table holds the set of
// rays at or past each bin. Four lookups then give the live rays that a rectangle may hide, however many rays there
// are, so a lane culls its triangle against single rays even where the beam is fat.
//
// The file that includes this one defines trace_leaf.
#ifndef GNOMON_SHADOWS_BEAM_BUNDLE_GLSL
#define GNOMON_SHADOWS_BEAM_BUNDLE_GLSL

#include "shadows/lights/disc.glsl"
#include "shadows/beam/ray_set.glsl"
#include "shadows/beam/walk.glsl"

#define BINS (LANES >= 32 ? 32u : 16u)

struct bundle_record {
    vec3 centre, half_size; // of the origins, in the trees' frame
    disc light;             // whose axes the rest is in
    vec3 reach;             // of the spots and the depths, from 0
    vec2 bin_scale;
    float span;   // the beam's length
    float end;    // the share of the way to a lamp at which its rays stop
};

shared bundle_record bundle;
shared ray_set rays_past[2 * 32];
bool has_tables;
ray_set alive;

// Each ray's origin in the light's axes, over its w: its spot, and a depth in which planes stay linear.
vec3 points[RAYS];

// Takes the rays that a leaf hides out of `alive`.
void trace_leaf(visit leaf);

float along_axis(vec3 v, uint axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

// Halves a set of rays until their origins lie close together, as seen both from the camera and from the light.
// That keeps the beam thin across a step in depth, and its arithmetic within the origins' offsets. `widest` is the
// greatest half width, over the distance to a lamp.
void narrow_group(inout uint group, vec3 origins[RAYS], vec4 light, float widest, out vec3 centre, out vec3 half_size) {
    bool is_narrow;
    do {
        vec3 lo = vec3(HUGE), hi = vec3(-HUGE);
        EACH_RAY {
            lo = HAS_RAY(group, k) ? min(lo, origins[k]) : lo;
            hi = HAS_RAY(group, k) ? max(hi, origins[k]) : hi;
        }
        merge_boxes(lo, hi);
        centre = (lo + hi) / 2;
        half_size = max(hi - centre, centre - lo);
        float limit = CAMERA.spread * (IS_ORTHOGRAPHIC ? CAMERA.reach : max3(abs(centre - CAMERA.eye)));
        bool is_near_lamp = length(half_size) * light.w > distance(light.xyz, centre) * widest;
        is_narrow = in_all_lanes(!(max3(half_size) > limit || is_near_lamp));
        if (!is_narrow) {
            uint axis = half_size.x > max(half_size.y, half_size.z) ? 0 : half_size.y > half_size.z ? 1 : 2;
            float middle = along_axis(centre, axis), lowest = along_axis(lo, axis);
            EACH_RAY {
                float coordinate = along_axis(origins[k], axis);
                group &= ~(uint(coordinate >= middle && coordinate > lowest) << k);
            }
        }
    } while (!is_narrow);
}

// The rays' bins leave the first and the last empty, for whatever lies outside.
uint bin_of(float coordinate, float scale, float margin) {
    return uint(clamp(fma(coordinate, scale, BINS / 2 + margin), 0.0, BINS - 1.0));
}

ray_set rays_with_bit(uvec4 bins, uint bit) {
    return bit < BINS ? set_of(notEqual(bins & bit, uvec4(0))) : ray_set(0);
}

// Compares all the rays' bins with a lane's own at once, a bit of them at a time.
void fill_table(uint axis, uvec4 bins) {
    ray_set planes[5] = ray_set[5](rays_with_bit(bins, 1), rays_with_bit(bins, 2), rays_with_bit(bins, 4),
                                   rays_with_bit(bins, 8), rays_with_bit(bins, 16));
    [[unroll]] for (uint first = 0; first < 16; first += 4) {
        uint bin = (first + LANE) % BINS;
        ray_set past = ray_set(~0u);
        [[unroll]] for (uint bit = 0; bit < 5; bit++) {
            uint is_clear = (bin >> bit & 1u) - 1;
            past = planes[bit] & past | (planes[bit] | past) & is_clear;
        }
        if (first % LANES == 0)
            rays_past[axis * 32 + bin] = past;
    }
}

// Takes the next narrow group from `rays`, and makes it the bundle.
uint start_bundle(uint rays, light_record light, float widest) {
    vec3 origins[RAYS];
    bundle_record b;
    EACH_RAY origins[k] = origin_of(k);
    narrow_group(rays, origins, light.place, widest, b.centre, b.half_size);
    b.end = light.place.w != 0 ? end_of_ray(light.place.xyz, toward(light, b.centre)) : 1;
    if (IS_SOFT)
        b.light = disc_seen_from(light, b.centre, b.end);
    else
        b.light = centre_seen_from(light, b.centre, 1);
    b.reach = b.half_size * mat3(abs(b.light.axes[0]), abs(b.light.axes[1]), abs(b.light.axes[2]));
    b.reach = b.reach * 1.0001 + (max3(abs(b.centre) + b.half_size) / 1048576.0 + 1e-18);
    b.reach /= max(1 - b.reach.z * b.light.nearness, 0.25);
    b.bin_scale = (BINS / 2 - 1.01) / b.reach.xy;
    // A sun's beam ends past the world's bounds.
    b.span = light.place.w != 0 ? 1 / b.light.nearness
                                  : max3(max(abs(WORLD.lo - b.centre), abs(WORLD.hi - b.centre)) + b.half_size) * 2;
    share();
    bundle = b;
    has_tables = false;
    EACH_RAY {
        vec3 origin = (origins[k] - b.centre) * b.light.axes;
        points[k] = origin / (1 - origin.z * b.light.nearness);
    }
    return rays;
}

// Many walks never need them.
void need_tables() {
    if (has_tables)
        return;
    uvec4 x = uvec4(0), y = uvec4(0);
    EACH_RAY {
        x[k] = bin_of(points[k].x, bundle.bin_scale.x, 0);
        y[k] = bin_of(points[k].y, bundle.bin_scale.y, 0);
    }
    fill_table(0, x);
    fill_table(1, y);
    has_tables = true;
    share();
}

// Any ray's, from the lane that holds it.
vec3 point_numbered(uint number) {
    uint lane = number % LANES, k = number / LANES;
    vec3 first = subgroupShuffle(points[0], lane), second = subgroupShuffle(points[1 % RAYS], lane);
    vec3 third = subgroupShuffle(points[2 % RAYS], lane), fourth = subgroupShuffle(points[3 % RAYS], lane);
    return k < 2 || RAYS <= 2 ? (k == 0 ? first : second) : k == 2 ? third : fourth;
}

ray_set rays_between(uint axis, float lo, float hi) {
    float scale = bundle.bin_scale[axis];
    return rays_past[axis * 32 + bin_of(lo, scale, -0.001)] & ~rays_past[axis * 32 + bin_of(hi, scale, 1.001)];
}

// The live rays that may cross a box in the light's axes.
ray_set rays_behind(vec3 lo, vec3 hi) {
    float nearness = bundle.light.nearness;
    if (IS_SOFT) {
        float depth = max(min(hi.z, bundle.span) + bundle.reach.z, 0.0);
        float widening = depth * bundle.light.tangent * 1.001 * (1 + bundle.reach.z * nearness);
        lo.xy -= widening;
        hi.xy += widening;
    }
    float least_scale = 1 / max(1 - lo.z * nearness, 1e-9), greatest_scale = 1 / max(1 - hi.z * nearness, 1e-9);
    vec2 from = min(lo.xy * least_scale, lo.xy * greatest_scale), to = max(hi.xy * least_scale, hi.xy * greatest_scale);
    return trimmed(alive & rays_between(0, from.x, to.x) & rays_between(1, from.y, to.y));
}

ray_set rays_behind(mat3 corners) {
    return rays_behind(min(corners[0], min(corners[1], corners[2])), max(corners[0], max(corners[1], corners[2])));
}

// Of the box around the light's disc, at the beam's end.
vec3 disc_half_size() {
    vec3 normal = bundle.light.axes[2];
    return sqrt(max(1 - normal * normal, 0.0) + 1e-6) * (bundle.light.tangent * bundle.span);
}

beam bundle_beam() {
    vec3 direction = bundle.light.axes[2], end_half = bundle.light.nearness != 0 ? vec3(0) : bundle.half_size;
    if (IS_SOFT)
        end_half += disc_half_size();
    return beam(bundle.centre, bundle.half_size, direction * bundle.span, end_half);
}

// The live rays that may cross a child's box.
ray_set rays_behind(child c, uint space) {
    vec3 centre = (c.lo + c.hi) / 2, half_size = (c.hi - c.lo) / 2;
    float size = max3(abs(centre) + half_size);
    mat3 axes = bundle.light.axes;
    if (space > TAG_INSTANCE) {
        vec3 start = bundle.centre + WORLD.tops[space & 1u].shift;
        size += max3(abs(start) + abs(bundle.centre));
        centre = (centre - start) * axes;
    } else {
        vec4 rows[3] = placement(space, bundle.centre);
        size = max3(abs_times(rows, vec3(size)) + abs(vec3(rows[0].w, rows[1].w, rows[2].w)));
        centre = place_point(rows, centre) * axes;
        axes = mat3(transpose_times(rows, axes[0]), transpose_times(rows, axes[1]), transpose_times(rows, axes[2]));
    }
    half_size = half_size * mat3(abs(axes[0]), abs(axes[1]), abs(axes[2])) + size / 262144.0;
    return rays_behind(centre - half_size, centre + half_size);
}

// Once the tables exist, they also sift out the children that lie in the beam but over no live ray. That pays only in
// the deep trees of narrow subgroups, and only where a branch can skip it.
void push_needed_children(inout walk w, uint node) {
    child c = test_child(w, node);
    uint chosen = lanes_with(c.enter <= 1);
    if (LANES <= 16 && !RUNS_EVERY_BRANCH && has_tables && chosen != 0)
        chosen &= lanes_with(has_any(rays_behind(c, w.space)));
    push_chosen(w, node, c, chosen);
}

// Leaves in `alive` the rays of the group that nothing hides.
void walk_bundle(uint group, uint mask) {
    alive = set_of(group);
    walk w = start_walk(mask << TAG_MASK_SHIFT);
    while (w.size > 0) {
        visit next = pop(w);
        if (REFERENCE_IS_LEAF(next.reference)) {
            trace_leaf(next);
            w.size = has_any(alive) ? w.size : 0;
        } else {
            if (next.space != w.space)
                enter_space(w, next.space, bundle_beam());
            push_needed_children(w, next.reference);
        }
    }
}

// A leaf's triangle as a plane in the light's axes, turned so that it follows the winding. `reach` is how far the
// origins' heights may lie from the centre's.
vec4 plane_of(leaf_triangle t, uint instance, out float reach) {
    vec3 normal = place_normal(instance, t.normal) * winding_of(instance);
    if (IS_SOFT)
        normal = unit(normal);
    reach = dot(abs(normal), bundle.half_size) * 1.0001;
    return vec4(normal * bundle.light.axes, -dot(normal, t.corners[0]));
}

#endif
