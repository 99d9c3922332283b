// A bundle is a narrow group of a packet's rays to one light, which walk the BVHs together as one beam.
//
// Projected from the light, each ray is a point of a plane. Both of its coordinates are cut into bins, and a table
// holds the set of rays at or past each bin. Four lookups then give the live rays that a rectangle may hide, however
// many rays there are. So a lane culls its triangle against single rays, even where the beam is fat.
#ifndef GNOMON_SHADOWS_BEAM_BUNDLE_GLSL
#define GNOMON_SHADOWS_BEAM_BUNDLE_GLSL

#include "shadows/beam/checkpoint.glsl"
#include "shadows/beam/ray_set.glsl"
#include "shadows/lights/emitter.glsl"

const bool SIFTS = (FEATURES & FEATURE_SIFTING) != 0;
#define BINS (LANES >= 32 ? 32u : 16u)

const bool IS_WIDENED = IS_SOFT && !IS_FAN; // The beam holds the rays to all of the light's disc.

struct bundle_shape {
    vec3 centre, half_size; // the box around the origins, in trace space
    disc light;             // The rest is in this disc's axes.
    vec3 reach;             // how far the projected origins lie from 0
    vec2 bin_scale;
    float span; // the beam's length
    float end;  // the share of the way to the light at which the rays stop
};

// aim_bundle sets the shape. It is the same for all lanes, and shared memory keeps it out of their registers.
shared bundle_shape team_bundle[GROUP_TEAMS];
#define bundle team_bundle[own_team]

vec2 leg; // In a sum, the distances at which the rays start and stop.

// Each table has a ray_set for each bin, in as few pairs of words as it needs.
const uint TABLE_PAIRS = TEAM_RAYS > 64 ? 2 : 1;
shared uvec2 team_tables[GROUP_TEAMS][TABLE_PAIRS * 2 * 32];
#define tables team_tables[own_team]

// This is what each lane holds of a bundle.
struct bundle_rays {
    // Each is a ray's origin in the light's axes, over its w. So xy is the ray's point in the projection, and z is a
    // depth in which planes stay linear.
    vec3 projected[RAYS];
    ray_set alive;   // the rays of all the lanes that nothing has hidden yet
    bool has_tables; // `tables` are filled.
};

void keep_alive(inout bundle_rays r) {
    EACH_WORD keep(r.alive[word]);
}

float along_axis(vec3 v, uint axis) {
    return axis == 0 ? v.x : axis == 1 ? v.y : v.z;
}

// Halves a set of rays until their origins lie close together, as seen both from the camera and from the light.
// That keeps the beam thin across a step in depth, and its arithmetic within the origins' offsets. `widest` is the
// greatest half width, over the distance to a lamp.
void narrow_group(inout uint group, vec3 origins[RAYS], light_record light, float widest, out vec3 centre,
                  out vec3 half_size) {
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
        bool is_near_lamp = looks_wide(light, centre, half_size, widest);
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
vec2 bin_scale_of(vec2 reach) {
    return (BINS / 2 - 1.01) / reach;
}

uint bin_of(float coordinate, float scale, float margin) {
    return uint(clamp(fma(coordinate, scale, BINS / 2 + margin), 0.0, BINS - 1.0));
}

ray_set rays_with_bit(uvec4 bins, uint bit) {
    return set_of(notEqual(bins & bit, uvec4(0)));
}

// Compares all the rays' bins with a lane's own at once, a bit of them at a time.
void fill_table(uint axis, uvec4 bins) {
    ray_set planes[5] = ray_set[5](rays_with_bit(bins, 1), rays_with_bit(bins, 2), rays_with_bit(bins, 4),
                                   rays_with_bit(bins, 8), rays_with_bit(bins, BINS > 16 ? 16 : 0));
    [[unroll]] for (uint first = 0; first < 16; first += 4) {
        uint bin = (first + LANE) % BINS;
        ray_set past = ray_set(~0u);
        [[unroll]] for (uint bit = 0; bit < 5; bit++) {
            uint is_clear = (bin >> bit & 1u) - 1;
            past = planes[bit] & past | (planes[bit] | past) & is_clear;
        }
        if (first % LANES == 0)
            tables[axis * 32 + bin] = past.xy;
        if (first % LANES == 0 && TABLE_PAIRS > 1)
            tables[(TABLE_PAIRS - 1) * 64 + axis * 32 + bin] = past.zw;
    }
}

// Returns the length of a beam from a box to a light's disc. A sun's beam ends past the world's bounds.
float length_of_beam(light_record light, disc d, vec3 centre, vec3 half_size) {
    return is_lamp(light) ? 1 / d.nearness : max3(max(abs(WORLD.lo - centre), abs(WORLD.hi - centre)) + half_size) * 2;
}

// Makes a beam from a box to a disc the bundle, and projects the rays. `d` is the light, or a part of it.
void aim_bundle(vec3 origins[RAYS], vec3 centre, vec3 half_size, light_record light, disc d, float end,
                out bundle_rays r) {
    bundle_shape b;
    b.centre = centre;
    b.half_size = half_size;
    b.light = d;
    b.end = end;
    b.reach = half_size * mat3(abs(d.axes[0]), abs(d.axes[1]), abs(d.axes[2]));
    b.reach = b.reach * 1.0001 + (max3(abs(centre) + half_size) / 1048576.0 + 1e-18);
    b.reach /= max(1 - b.reach.z * d.nearness, 0.25);
    b.bin_scale = bin_scale_of(b.reach.xy);
    b.span = length_of_beam(light, d, centre, half_size);
    share();
    bundle = b;
    r.alive = ray_set(0);
    r.has_tables = false;
    EACH_RAY {
        vec3 origin = (origins[k] - centre) * d.axes;
        r.projected[k] = origin / (1 - origin.z * d.nearness);
    }
}

// Makes the next narrow group of `rays` the bundle, and returns that group. The rays to a soft lamp share one disc, so
// they must see it from nearly the same side.
uint start_bundle(packet p, uint rays, light_record light, out bundle_rays r) {
    vec3 origins[RAYS], centre, half_size;
    EACH_RAY origins[k] = origin_of(p, k);
    narrow_group(rays, origins, light, IS_SOFT ? 0.1 : 0.6, centre, half_size);
    float end = end_of_ray(light, centre);
    disc d = IS_SOFT ? disc_seen_from(light, centre, end) : centre_seen_from(light, centre, 1);
    aim_bundle(origins, centre, half_size, light, d, end, r);
    return rays;
}

// The tables are filled on demand, because many walks never need them.
void need_tables(inout bundle_rays r) {
    if (!r.has_tables) {
        uvec4 x = uvec4(0), y = uvec4(0);
        EACH_RAY {
            x[k] = bin_of(r.projected[k].x, bundle.bin_scale.x, 0);
            y[k] = bin_of(r.projected[k].y, bundle.bin_scale.y, 0);
        }
        fill_table(0, x);
        fill_table(1, y);
        share();
    }
    r.has_tables = true;
}

vec3 own_projected(bundle_rays r, uint ray) {
    vec3 point = r.projected[0];
    EACH_RAY point = k == ray ? r.projected[k] : point;
    return point;
}

// Fetches any ray's projected origin from the lane that holds it.
vec3 fetch_projected(bundle_rays r, uint number) {
    uint lane = number % LANES, k = number / LANES;
    vec3 first = subgroupShuffle(r.projected[0], lane), second = subgroupShuffle(r.projected[1 % RAYS], lane);
    vec3 third = subgroupShuffle(r.projected[2 % RAYS], lane), fourth = subgroupShuffle(r.projected[3 % RAYS], lane);
    return k < 2 || RAYS <= 2 ? (k == 0 ? first : second) : k == 2 ? third : fourth;
}

ray_set rays_past(uint axis, uint bin) {
    return trimmed(ray_set(tables[axis * 32 + bin], tables[(TABLE_PAIRS - 1) * 64 + axis * 32 + bin]));
}

// Returns the first and the end of the bins that a range touches.
uvec2 bins_between(uint axis, float lo, float hi) {
    float scale = bundle.bin_scale[axis];
    return uvec2(bin_of(lo, scale, -0.001), bin_of(hi, scale, 1.001));
}

ray_set rays_in_bins(uint axis, uvec2 bins) {
    return rays_past(axis, bins.x) & ~rays_past(axis, bins.y);
}

ray_set rays_between(uint axis, float lo, float hi) {
    return rays_in_bins(axis, bins_between(axis, lo, hi));
}

// Returns the live rays that may cross a box in the light's axes.
ray_set rays_behind(ray_set alive, vec3 lo, vec3 hi) {
    float nearness = bundle.light.nearness;
    if (IS_WIDENED) {
        float depth = max(min(hi.z, bundle.span) + bundle.reach.z, 0.0);
        float widening = depth * bundle.light.tangent * 1.001 * (1 + bundle.reach.z * nearness);
        lo.xy -= widening;
        hi.xy += widening;
    }
    float least_scale = 1 / max(1 - lo.z * nearness, 1e-9), greatest_scale = 1 / max(1 - hi.z * nearness, 1e-9);
    vec2 from = min(lo.xy * least_scale, lo.xy * greatest_scale), to = max(hi.xy * least_scale, hi.xy * greatest_scale);
    return trimmed(alive & rays_between(0, from.x, to.x) & rays_between(1, from.y, to.y));
}

ray_set rays_behind(ray_set alive, mat3 corners) {
    return rays_behind(alive, least_of(corners), greatest_of(corners));
}

// Returns half the size of the box around the light's disc, at the beam's end.
vec3 disc_half_size() {
    vec3 normal = bundle.light.axes[2];
    return sqrt(max(1 - normal * normal, 0.0) + 1e-6) * (bundle.light.tangent * bundle.span);
}

beam bundle_beam() {
    vec3 direction = bundle.light.axes[2], end_half = bundle.light.nearness != 0 ? vec3(0) : bundle.half_size;
    if (IS_WIDENED)
        end_half += disc_half_size();
    if (IS_SUM) {
        float span = min(bundle.span, leg.y * 1.0001), skip = min(leg.x, span / 2);
        vec3 half_size = bundle.half_size + skip / 1048576.0;
        return beam(bundle.centre + direction * skip, half_size, direction * (span - skip), half_size);
    }
    return beam(bundle.centre, bundle.half_size, direction * bundle.span, end_half);
}

// Starts a walk for the instances of a light's mask.
walk start_walk(uint mask) {
    return start_walk(mask << TAG_MASK_SHIFT, bundle_beam(), !IS_WIDENED);
}

// Gives the box around a child's in the light's axes, measured from the bundle's centre.
void box_in_axes(child c, uint space, out vec3 lo, out vec3 hi) {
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
    lo = centre - half_size;
    hi = centre + half_size;
}

// Returns the live rays that may cross a child's box.
ray_set rays_behind(ray_set alive, child c, uint space) {
    vec3 lo, hi;
    box_in_axes(c, space, lo, hi);
    return rays_behind(alive, lo, hi);
}

// Pushes the children of a node that the bundle enters. Once the tables exist, they also sift out the children that
// lie in the beam but over no live ray.
void descend(inout walk w, visit node, bundle_rays r) {
    ENTER_SPACE(w, node.space, bundle_beam())
    child c = test_child(w, node.reference);
    uint chosen = lanes_with(c.is_met);
    if (SIFTS && r.has_tables && chosen != 0)
        chosen &= lanes_with(has_any(rays_behind(r.alive, c, w.space)));
    push_chosen(w, node.reference, c, chosen);
}

// Returns a leaf's triangle as a plane in the light's axes. `reach` is how far the origins' heights may lie from the
// centre's. For a widened beam its normal is of unit length, and follows the winding.
vec4 plane_of(leaf_triangle t, uint instance, const bool is_widened, out float reach) {
    vec3 normal = place_normal(instance, t.normal);
    if (is_widened)
        normal = unit(normal) * winding_of(instance);
    reach = dot(abs(normal), bundle.half_size) * 1.0001;
    return vec4(normal * bundle.light.axes, -dot(normal, t.corners[0]));
}

#endif
