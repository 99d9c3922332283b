// A soft light by the beam tracer. One widened beam finds the triangles that may hide any of the disc from any ray.
// Each ray keeps a bit for each of its samples, and an edge clears those on its inner side (after Sintorn, Eisemann
// and Assarsson 2008, but with no tables, so that it stays watertight). A leaf deals its pairs of a triangle and a ray
// out to the lanes, and only a pair with an edge across the disc pays for the samples.
#include "shadows/bundle.glsl"
#include "shadows/penumbra.glsl"

#define DEPTH_STEPS 1024.0 // of optical depth, for each halving of the light

// For each ray of the packet.
shared uint clear_samples[PACKET];
const uint VEILS = HAS_TRANSLUCENCY ? PACKET : 1;
shared uint veiled_samples[VEILS], optical_depths[VEILS]; // behind something translucent, and summed over those

uvec4 turns; // of the patterns of this lane's rays

struct soft_ray {
    uint number;
    vec3 origin, central; // the direction to the disc's centre
    vec2 turn;            // scaled to the disc's size
};

vec3 central_direction(vec3 origin) {
    return vec3(0, 0, 1) - origin * bundle.light.nearness;
}

soft_ray ray_numbered(uint number) {
    vec3 point = point_numbered(number), origin = point / (1 + point.z * bundle.light.nearness);
    uint turn = word_among(subgroupShuffle(turns, number % LANES), number / LANES);
    return soft_ray(number, origin, central_direction(origin), unpackSnorm2x16(turn) * bundle.light.tangent);
}

// A line across the disc, as (x, y, constant) for the pattern before its turn. Returns the samples where it is negative.
uint samples_below(vec3 line) {
    uint bits = 0;
    [[unroll]] for (uint i = 0; i < MAX_DISC_SAMPLES; i++) {
        if (i < DISC_SAMPLES) {
            vec2 at = disc_sample(DISC_SAMPLES - 1 - i);
            precise float side = fma(line.x, at.x, fma(line.y, at.y, line.z));
            bits = bits << 1 | floatBitsToUint(side) >> 31;
        }
    }
    return bits;
}

// The plane through a ray's origin and an edge, where it cuts the disc. The same edge reversed gives its negation.
vec3 edge_line(vec3 from, vec3 to, vec3 central, vec2 turn) {
    precise vec3 normal = from.yzx * to.zxy - from.zxy * to.yzx;
    precise vec3 line = vec3(fma(normal.x, turn.x, normal.y * turn.y), fma(normal.y, turn.x, -normal.x * turn.y),
                             fma(normal.x, central.x, fma(normal.y, central.y, normal.z * central.z)));
    return line;
}

bool cuts_disc(vec3 line) {
    return line.z * line.z <= dot(line.xy, line.xy);
}

// The samples whose rays end at the lamp's ball before they reach a plane, which is negative at their origin.
uint samples_short_of(vec4 plane, soft_ray ray, uint samples) {
    uint spared = 0;
    for (; samples != 0; samples &= samples - 1) {
        vec2 at = disc_sample(uint(findLSB(samples)));
        float rise = dot(plane.xyz, ray.central + vec3(rotated(at, ray.turn), 0)) * share_to_ball(bundle.light, at);
        spared |= dot(plane, vec4(ray.origin, 1)) * bundle.light.nearness + rise <= 0 ? samples & -samples : 0;
    }
    return spared;
}

// Returns the samples that pass a triangle which is not opaque. Translucency is read at one sample, and adds up as
// optical depth, so that the triangles of one pane leave no seam.
uint samples_through(uint instance, uint triangle, mat3 lines, uint samples, uint number) {
    bool is_cutout = !HAS_TRANSLUCENCY || (INSTANCE(instance).flags & INSTANCE_CUTOUT) != 0;
    uint id = INSTANCE(instance).triangle_ids.at[triangle], through = 0;
    for (uint left = samples; left != 0; left = is_cutout ? left & left - 1 : 0) {
        vec3 weights = vec3(disc_sample(uint(findLSB(left))), 1) * lines;
        float opacity = opacity_of(instance, id, weights / max(weights.x + weights.y + weights.z, 1e-37));
        if (is_cutout) {
            through |= opacity == 0 ? left & -left : 0;
        } else if (HAS_TRANSLUCENCY && opacity < 0.998) {
            through = samples;
            atomicOr(veiled_samples[number], samples);
            atomicAdd(optical_depths[number], uint(-log2(1 - opacity) * DEPTH_STEPS + 0.5) * uint(bitCount(samples)));
        }
    }
    return through;
}

// How far the ball or disc reaches to each side of a plane of unit normal, from where its centre is.
vec2 light_heights(vec4 plane) {
    float reach = bundle.light.nearness != 0 ? bundle.light.sine : length(plane.xy) * bundle.light.tangent;
    return plane.z + plane.w * bundle.light.nearness + vec2(-reach, reach);
}

void shade_pair(bool is_pair, uint number, mat3 corners, vec4 plane, uint instance, uint triangle) {
    soft_ray ray = ray_numbered(number);
    float side = -sign(dot(plane, vec4(ray.origin, 1)));
    vec2 heights = light_heights(plane) * side;
    uint hit = is_pair && max(heights.x, heights.y) > 0 ? clear_samples[number] : 0;
    if (!in_any_lane(hit != 0))
        return;
    precise mat3 from = corners - mat3(ray.origin, ray.origin, ray.origin);
    mat3 lines;
    [[unroll]] for (uint i = 0; i < 3; i++) {
        lines[i] = edge_line(from[(i + 1) % 3], from[(i + 2) % 3], ray.central * side, ray.turn * side);
        hit = lines[i].z < 0 && !cuts_disc(lines[i]) ? 0 : hit;
    }
    // Each lane samples only the edges that cut its own disc, so most leave after one turn.
    uint cutting = uint(cuts_disc(lines[0])) | uint(cuts_disc(lines[1])) << 1 | uint(cuts_disc(lines[2])) << 2;
    for (cutting = hit != 0 ? cutting : 0; cutting != 0; cutting = hit != 0 ? cutting & cutting - 1 : 0)
        hit &= ~samples_below((cutting & 1u) != 0 ? lines[0] : (cutting & 2u) != 0 ? lines[1] : lines[2]);
    if (bundle.light.nearness != 0 && min(heights.x, heights.y) < 0)
        hit &= ~samples_short_of(plane * side, ray, hit);
    if (HAS_ALPHA && (INSTANCE(instance).flags & (INSTANCE_CUTOUT | INSTANCE_TRANSLUCENT)) != 0)
        hit &= ~samples_through(instance, triangle, lines, hit, number);
    if (hit != 0)
        atomicAnd(clear_samples[number], ~hit);
}

// The least and the greatest that an edge's line takes, over all the origins and the whole disc.
vec2 edge_range(vec3 from, vec3 to) {
    vec3 along = to - from, normal = cross(from, along), half_size = bundle.reach;
    vec3 slope = vec3(-along.y, along.x, 0) - normal * bundle.light.nearness;
    vec2 sideways = abs(normal.xy) + abs(along.yx) * half_size.z + abs(along.z) * half_size.yx;
    float rounding = max3(abs(along)) * (max3(abs(from)) + max3(abs(to))) / 1048576.0;
    float reach = (dot(abs(slope), half_size) + length(sideways) * bundle.light.tangent) * 1.001 + rounding;
    return normal.z + vec2(-reach, reach);
}

void shade_pairs(deal d, mat3 corners, vec4 plane, visit leaf) {
    for (uint first = 0; first < d.total; first += LANES) {
        uvec2 pair = dealt_pair(d, first);
        shade_pair(first + LANE < d.total, pair.y, of_lane(corners, pair.x), subgroupShuffle(plane, pair.x), leaf.space,
                   REFERENCE_FIRST(leaf.reference) + pair.x);
        share();
    }
    bvec4 is_lit = bvec4(false);
    EACH_RAY is_lit[k] = clear_samples[RAY_NUMBER(k)] != 0;
    alive = set_of(is_lit);
}

void trace_leaf(visit leaf) {
    leaf_triangle t = place_triangle(leaf, bundle.centre);
    float reach;
    vec4 plane = plane_of(t, leaf.space, reach);
    // A plane that cuts the light may hide some of it from either side.
    vec2 heights = light_heights(plane);
    bvec2 may_hide = bvec2(heights.y > 0 && plane.w < reach, heights.x < 0 && plane.w > -reach);
    mat3 corners = in_axes(t.corners, bundle.light.axes);
    ray_set rays = t.is_own && any(may_hide) ? rays_behind(corners) : ray_set(0);
    if (!in_any_lane(has_any(rays)))
        return;
    mat2x3 ranges = transpose(mat3x2(edge_range(corners[0], corners[1]), edge_range(corners[1], corners[2]),
                                     edge_range(corners[2], corners[0])));
    bool is_near = (may_hide.x && min3(ranges[1]) >= 0) || (may_hide.y && max3(ranges[0]) <= 0);
    shade_pairs(start_deal(is_near ? rays : ray_set(0)), corners, plane, leaf);
}

// The share of the light that reaches one of this lane's rays.
float light_of(uint k) {
    soft_ray ray = ray_numbered(RAY_NUMBER(k));
    uint clear = clear_samples[ray.number], veiled = HAS_TRANSLUCENCY ? veiled_samples[ray.number] : 0;
    float through = veiled != 0 ? exp2(float(optical_depths[ray.number]) / (-DEPTH_STEPS * float(bitCount(veiled)))) : 1;
    vec3 to_centre = normalize(bundle.light.axes * ray.central);
    surface s = surface_of(k);
    vec2 cosine = cosines(s, to_centre);
    vec2 sums = vec2(float(bitCount(clear & ~veiled)) + float(bitCount(clear & veiled)) * through, DISC_SAMPLES);
    // A small light well above the horizon has even weights, to within a hundredth.
    bool is_even = clear == 0 || (clear == ALL_SAMPLES && (veiled == 0 || veiled == ALL_SAMPLES));
    if (!is_even && bundle.light.tangent > min(cosine.x / 24, cosine.y / 2)) {
        float horizon = horizon_of(s, to_centre);
        sums = vec2(0);
        [[dont_unroll]] for (uint i = 0; i < DISC_SAMPLES; i++) {
            vec3 direction = bundle.light.axes * (ray.central + vec3(rotated(disc_sample(i), ray.turn), 0));
            sums += vec2(float(clear >> i & 1u) * ((veiled >> i & 1u) != 0 ? through : 1), 1) *
                    sample_weight(s, horizon, direction);
        }
    }
    return sums.x / sums.y;
}

float shares[RAYS];

void trace_pass(job j, uint group, uint mask, uint pass) {
    EACH_RAY {
        vec2 turn = pattern_turn(surface_noise(place_of(j, k)), pass, push.passes);
        turns[k] = packSnorm2x16(turn);
        clear_samples[RAY_NUMBER(k)] = HAS_RAY(group, k) ? ALL_SAMPLES : 0;
        if (HAS_TRANSLUCENCY)
            veiled_samples[RAY_NUMBER(k)] = optical_depths[RAY_NUMBER(k)] = 0;
    }
    walk_bundle(group, mask);
    [[dont_unroll]] for (uint ray = 0; ray < RAYS && has_any(alive); ray++) {
        float light = light_of(ray);
        EACH_RAY shares[k] += k == ray && HAS_RAY(group, k) ? light : 0;
    }
    share();
}

// Each pass rounds its share at a point of its own, so that full light sums to exactly 255.
void add_pass(uvec2 place, float light) {
    uint steps = uint(min(light, 1.0) * 255 + 0.5 + float(push.pass)) / push.passes;
    if (steps > 0)
        atomicAdd(words(FRAME.header.answers).at[place.x], steps << place.y);
}

uint answer_rays(job j, uvec4 entry, light_record light, uint rays, out bool is_stored) {
    EACH_RAY shares[k] = 0;
    bool takes_one = LIMITS_LOOPS && push.round == ROUNDS - 1;
    uint left = rays, first_pass = takes_one ? push.pass : 0, passes = takes_one ? 1 : push.passes;
    do {
        // The rays of a group share one disc, so they must see it from nearly the same side.
        uint group = start_bundle(left, light, 0.1);
        need_tables();
        for (uint pass = 0; pass < passes; pass++)
            trace_pass(j, group, light.mask, first_pass + pass);
        left &= ~group;
    } while (in_any_lane(left != 0));
    is_stored = !was_cut_off();

    uint partial = 0;
    EACH_RAY {
        float light = is_stored ? shares[k] / float(passes) : 0;
        uvec2 place = answer_place(j, entry, RAY_NUMBER(k));
        if (takes_one)
            add_pass(place, light);
        else
            store_byte(place, light);
        partial += uint(light > 0 && light < 1);
    }
    if (in_any_lane(partial != 0) && LANE == 0)
        mark_penumbra(j, entry, light);
    return (first_pass == 0 ? uint(bitCount(rays)) - partial : 0) + partial * passes * DISC_SAMPLES;
}
