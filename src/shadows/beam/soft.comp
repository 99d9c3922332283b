#version 460
#extension GL_GOOGLE_include_directive : require
// Fills the mask for soft lights with the beam, a subgroup for each packet. One widened beam finds the triangles that
// may hide any of the disc from any ray. Each ray keeps a bit for each of its samples, and an edge clears those on its
// inner side. That follows Sintorn, Eisemann and Assarsson (2008), but without their tables, so that it stays
// watertight. A leaf deals its pairs of a triangle and a ray out to the lanes, and only a pair with an edge across the
// disc pays for the samples.
//
// A wide beam holds many triangles that no sample meets. So the walk has an allowance, which is what a fan of narrow
// beams would cost. Once that is spent, it leaves the packet to the fan.
#include "shadows/beam/fan.glsl"
#include "shadows/beam/outline.glsl"
#include "shadows/beam/patterns.glsl"
#include "shadows/beam/team.glsl"
#include "shadows/beam/veils.glsl"
#include "shadows/penumbra/penumbra.glsl"
#include "shadows/tracers/fill.glsl"

#define HAND_STEPS 3.0        // One hand of pairs takes about as long as this many steps of a walk.
#define WIDE_ENTRY_STEPS 16.0 // An entry of the stack leads to about this many, under a light of 30 degrees or more.

// Each ray of the team has a set of the samples that some light may still come from.
shared uint team_clear_samples[GROUP_TEAMS][TEAM_RAYS];
#define clear_samples team_clear_samples[own_team]

struct soft_ray {
    uint number;
    vec3 origin, central; // the direction to the disc's centre
    vec2 turn;            // scaled to the disc's size
};

// Fetches any ray from the lane that holds it.
soft_ray fetch_ray(bundle_rays r, uvec4 turns, uint number) {
    vec3 origin = origin_at(fetch_projected(r, number));
    uint turn = word_among(subgroupShuffle(turns, number % LANES), number / LANES);
    return soft_ray(number, origin, central_direction(origin), unpackSnorm2x16(turn) * bundle.light.tangent);
}

// Returns the line in which a plane through a ray's origin cuts the disc.
vec3 line_of(vec3 normal, vec3 central, vec2 turn) {
    precise float constant = fma(normal.x, central.x, fma(normal.y, central.y, normal.z * central.z));
    return turned_back(vec3(normal.xy, constant), turn);
}

// Returns the samples that pass a triangle which is not opaque, and veils them by what it stops.
uint samples_through(uint instance, uint triangle, mat3 lines, uint samples, uint number) {
    alpha_record alpha = INSTANCE(instance).alpha.at[0];
    alpha_corners corners = alpha_corners_in_leaf(instance, alpha, triangle);
    bool is_plain = HAS_TRANSLUCENCY && has_one_opacity(alpha);
    uint through = 0;
    // An edge's line differs from layer to layer and from ray to ray, but not with the order of a world's meshes.
    uvec3 line = floatBitsToUint(lines[0]);
    uint seed = (line.x ^ line.y >> 5 ^ line.z >> 9) * 0x9e3779b9u;
    veil added = no_veil();
    for (uint left = samples; left != 0; left = is_plain ? 0 : left & left - 1) {
        vec3 weights = disc_sample(bundle.light, uint(findLSB(left))) * lines;
        weights /= max(weights.x + weights.y + weights.z, 1e-37);
        float opacity = opacity_at(alpha, corners, weights);
#ifndef WITHOUT_TINTS
        opacity = tinted_opacity_in_leaf(opacity, instance, triangle, weights);
#endif
        uint alike = is_plain ? left : left & -left;
        if (opacity == 0 || (HAS_TRANSLUCENCY && opacity < 1 && cover(added, alike, opacity, seed)))
            through |= alike;
    }
    return HAS_TRANSLUCENCY ? through & ~deepen_veil(number, added) : through;
}

// Returns the height of the disc's centre over a plane, for a disc at a distance of 1.
float centre_height(vec4 plane) {
    return plane.z + plane.w * bundle.light.nearness;
}

// Returns how far the disc reaches to each side of a plane of unit normal.
vec2 light_heights(vec4 plane) {
    return centre_height(plane) + vec2(-1, 1) * (length(plane.xy) * bundle.light.tangent);
}

// Clears the samples of one ray that one triangle hides.
void test_pair(bool is_pair, soft_ray ray, mat3 corners, vec4 plane, uint instance, uint triangle) {
    uint number = ray.number;
    float side = -sign(dot(plane, vec4(ray.origin, 1)));
    vec2 heights = light_heights(plane) * side;
    uint hit = is_pair && max(heights.x, heights.y) > 0 ? clear_samples[number] : 0;
    if (!in_any_lane(hit != 0))
        return;
    precise mat3 from = corners - mat3(ray.origin, ray.origin, ray.origin);
    mat3 lines;
    [[unroll]] for (uint i = 0; i < 3; i++) {
        lines[i] = line_of(edge_normal(from[(i + 1) % 3], from[(i + 2) % 3]), ray.central * side, ray.turn * side);
        hit = lines[i].z < 0 && !cuts_disc(lines[i]) ? 0 : hit;
    }
    // Each lane samples only the edges that cut its own disc, so most leave after one turn.
    uint cutting = uint(cuts_disc(lines[0])) | uint(cuts_disc(lines[1])) << 1 | uint(cuts_disc(lines[2])) << 2;
    for (cutting = hit != 0 ? cutting : 0; cutting != 0; cutting = hit != 0 ? cutting & cutting - 1 : 0) {
        vec3 line = (cutting & 1u) != 0 ? lines[0] : (cutting & 2u) != 0 ? lines[1] : lines[2];
        if (IS_LAVAPIPE || bundle.light.bulge != 0)
            hit &= ~samples_below(line, bundle.light, true);
        else
            hit &= ~samples_below(line, bundle.light, false);
    }
    // A lamp's rays end on its disc, and those on this side of the triangle's plane never reach it.
    if (bundle.light.nearness != 0 && min(heights.x, heights.y) < 0 && hit != 0) {
        vec3 line = turned_back(vec3(plane.xy, centre_height(plane)) * side, ray.turn);
        hit &= ~samples_below(line, bundle.light, true);
    }
    if (HAS_ALPHA && (INSTANCE(instance).flags & (INSTANCE_CUTOUT | INSTANCE_TRANSLUCENT)) != 0 && hit != 0)
        hit &= ~samples_through(instance, triangle, lines, hit, number);
    if (hit != 0)
        atomicAnd(clear_samples[number], ~hit);
}

// Returns the least and the greatest value that an edge's line takes, over all the origins and the whole disc.
vec2 edge_range(vec3 from, vec3 to) {
    vec3 along = to - from, normal = cross(from, along), half_size = bundle.reach;
    vec3 slope = vec3(-along.y, along.x, 0) - normal * bundle.light.nearness;
    vec2 sideways = abs(normal.xy) + abs(along.yx) * half_size.z + abs(along.z) * half_size.yx;
    float rounding = max3(abs(along)) * (max3(abs(from)) + max3(abs(to))) / 1048576.0;
    float reach = (dot(abs(slope), half_size) + length(sideways) * bundle.light.tangent) * 1.001 + rounding;
    return normal.z + vec2(-reach, reach);
}

void test_pairs(inout bundle_rays r, uvec4 turns, deal d, mat3 corners, vec4 plane, visit leaf) {
    for (uint first = 0; first < d.total; first += LANES) {
        uvec2 pair = dealt_pair(d, first);
        mat3 dealt_corners = of_lane(corners, pair.x);
        vec4 dealt_plane = subgroupShuffle(plane, pair.x);
        test_pair(first + LANE < d.total, fetch_ray(r, turns, pair.y), dealt_corners, dealt_plane, leaf.space,
                  REFERENCE_FIRST(leaf.reference) + pair.x);
        share();
    }
    bvec4 is_lit = bvec4(false);
    EACH_RAY is_lit[k] = clear_samples[ray_number(k)] != 0;
    r.alive = set_of(is_lit);
}

// Returns whether a leaf lies in the way to the light's centre, and so about whether it lies in the way to any sample.
bool is_before_centre(mat3 corners) {
    mat3 axes = transpose(corners);
    return in_any_lane(bounds_touch(outline(axes[0], axes[1], 1 - axes[2] * bundle.light.nearness), bundle.reach.xy));
}

// A ray stays alive while any of its samples is clear. Returns the steps that a fan would have spent on the leaf, less
// those that its pairs have taken.
float trace_leaf(inout bundle_rays r, uvec4 turns, visit leaf) {
    leaf_triangle t = place_triangle(leaf, bundle.centre);
    float reach;
    vec4 plane = plane_of(t, leaf.space, true, reach);
    // A plane that cuts the light may hide some of it from either side.
    vec2 heights = light_heights(plane);
    bvec2 may_hide = bvec2(heights.y > 0 && plane.w < reach, heights.x < 0 && plane.w > -reach);
    mat3 corners = in_axes(t.corners, bundle.light.axes);
    ray_set rays = t.is_own && any(may_hide) ? rays_behind(r.alive, corners) : ray_set(0);
    float saved = is_before_centre(corners) ? FAN_LEAF_STEPS * fan_price(bundle.light) : 0;
    if (!in_any_lane(has_any(rays)))
        return saved;
    mat2x3 ranges = transpose(mat3x2(edge_range(corners[0], corners[1]), edge_range(corners[1], corners[2]),
                                     edge_range(corners[2], corners[0])));
    bool is_near = (may_hide.x && min3(ranges[1]) >= 0) || (may_hide.y && max3(ranges[0]) <= 0);
    deal d = start_deal(is_near ? rays : ray_set(0));
    test_pairs(r, turns, d, corners, plane, leaf);
    return saved - float((d.total + LANES - 1) / LANES) * HAND_STEPS;
}

// Returns the share of the light that reaches one of this lane's rays.
float light_of(packet p, bundle_rays r, patterns samples, uint k) {
    uint clear = clear_samples[ray_number(k)], counted = word_among(samples.counted, k);
    uint veiled = HAS_TRANSLUCENCY ? veiled_samples(ray_number(k)) & clear : 0;
    vec3 central = own_central(r, k);
    surface s = own_surfaces[k];
    vec2 sums = vec2(bitCount(clear), bitCount(counted));
    // A small light well above the horizon has even weights, to within a hundredth.
    bool is_even = clear == 0 || clear == counted ||
                   bundle.light.tangent <= cosines(s, normalize(bundle.light.axes * central)).x / 24;
    if (veiled != 0 || !is_even) {
        vec2 turn = unpackSnorm2x16(word_among(samples.turns, k));
        sums = vec2(0);
        [[dont_unroll]] for (uint i = 0; i < DISC_SAMPLES; i++) {
            float through = HAS_TRANSLUCENCY && (veiled >> i & 1u) != 0 ? light_through_veil(ray_number(k), i) : 1;
            sums += vec2(float(clear >> i & 1u) * through, counted >> i & 1u) *
                    sample_weight(bundle.light, s, i, sample_direction(bundle.light, i, central, turn));
        }
    }
    return share_of(sums);
}

void keep_samples(inout bundle_rays r, inout float allowance, inout bool has_given_up) {
    keep_alive(r);
    keep(allowance);
    keep(has_given_up);
    EACH_RAY {
        keep(clear_samples[ray_number(k)]);
        if (HAS_TRANSLUCENCY)
            keep_veil(ray_number(k));
    }
}

// Returns false if the walk has run out of its allowance. What it has done is then lost, so it counts the entries of
// its stack as debts, and gives up early. The wider the light, the fewer of them would lie in a fan's way too.
bool walk_bundle(inout bundle_rays r, uvec4 turns, uint group, uint mask, bool may_give_up) {
    r.alive = set_of(group);
    float allowance = may_give_up ? FAN_START_STEPS * fan_price(bundle.light) : HUGE;
    float debt = min(bundle.light.tangent * WIDE_ENTRY_STEPS * 4, WIDE_ENTRY_STEPS);
    walk w = start_walk(mask);
    bool has_given_up = false;
    if (restores(w))
        keep_samples(r, allowance, has_given_up);
    while (has_steps(w) && in_all_lanes(allowance > debt * float(w.size))) {
        visit next = pop(w);
        allowance -= 1;
        if (REFERENCE_IS_LEAF(next.reference)) {
            allowance += trace_leaf(r, turns, next);
            w.size = has_any(r.alive) ? w.size : 0;
        } else {
            descend(w, next, r);
        }
    }
    if (w.size > 0 && (!IS_LAVAPIPE || allowance <= debt * float(w.size))) {
        has_given_up = true;
        w.size = 0;
    }
    if (saves(w))
        keep_samples(r, allowance, has_given_up);
    return !has_given_up;
}

// Adds the light that one pass finds to the `sums` of a group's rays. Returns false if it has given up.
bool trace_pass(packet p, bundle_rays r, uint group, light_record light, uint pass, inout float sums[RAYS]) {
    uvec4 turns = uvec4(0);
    EACH_RAY turns[k] = packSnorm2x16(pattern_turn(pattern_noise(p, k), pass, push.jobs.passes));
    patterns samples = choose_samples(p, r, group, light, turns);
    // Where no sample counts, a turn of no length puts one at the centre.
    EACH_RAY {
        samples.turns[k] = samples.counted[k] != 0 ? samples.turns[k] : 0;
        samples.counted[k] = max(samples.counted[k], 1);
        clear_samples[ray_number(k)] = HAS_RAY(group, k) ? samples.counted[k] : 0;
        if (HAS_TRANSLUCENCY)
            clear_veil(ray_number(k));
    }
    bool is_done = walk_bundle(r, samples.turns, group, light.mask, may_hand_over(p.work));
    [[dont_unroll]] for (uint ray = 0; ray < RAYS && is_done && has_any(r.alive); ray++) {
        float arrived = light_of(p, r, samples, ray);
        EACH_RAY sums[k] += k == ray && HAS_RAY(group, k) ? arrived : 0;
    }
    share();
    return is_done;
}

uint trace_light(packet p, light_record light, inout uint rays, out float shares[RAYS]) {
    EACH_RAY {
        shares[k] = 0;
        if (is_second_look())
            rays &= ~(uint(pattern_noise(p, k) < 0) << k);
    }
    uint left = rays;
    bool is_kept = true;
    while (is_kept && in_any_lane(left != 0)) {
        bundle_rays r;
        uint group = start_bundle(p, left, light, r);
        need_tables(r);
        for (uint pass = 0; pass < p.work.passes && is_kept; pass++)
            is_kept = trace_pass(p, r, group, light, p.work.first_pass + pass, shares);
        left &= ~group;
    }
    if (!is_kept) {
        if (may_store(p.work) && !is_second_look() && LANE == 0)
            hand_to_fan(p, light);
        rays = 0;
    }

    // A ray in a penumbra is counted once for each of its samples, and any other ray once.
    uint partial = 0;
    EACH_RAY {
        shares[k] = is_kept ? share_of(vec2(shares[k], p.work.passes)) : 0;
        partial += uint(shares[k] > 0 && stored_share(shares[k]) < 1);
    }
    return (p.work.first_pass == 0 ? uint(bitCount(rays)) - partial : 0) + partial * p.work.passes * DISC_SAMPLES;
}

void main() {
    fill_mask(join_team());
}
