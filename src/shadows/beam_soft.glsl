// A soft light by the beam tracer. One widened beam finds the triangles that may hide any of the disc from any ray.
// Each ray keeps a bit for each of its samples, and an edge clears those on its inner side (after Sintorn, Eisemann
// and Assarsson 2008, but with no tables, so that it stays watertight). An edge that misses a ray's disc costs it no
// samples, so only penumbrae pay for them.
#include "shadows/beam_group.glsl"
#include "shadows/outline.glsl"
#include "shadows/penumbra.glsl"

// Rays that share a beam, in the axes of the disc seen from their centre.
struct cone {
    vec3 centre;
    disc d;
    vec3 lo, hi;           // around the origins
    vec2 spot_lo, spot_hi; // around where their lines to the disc's centre cross z = 0
};

// Each lane reads only its own. They are not in registers so that the loop over rays need not be unrolled.
shared vec4 ray_states[RAYS * LANES]; // the origin, and the bits of the samples that are clear
shared vec4 ray_extras[RAYS * LANES]; // the pattern's turn, and the translucent layers crossed and their optical depth

// As in place_point, each corner goes through the same operations.
vec3 rotate_point(mat3 axes, vec3 p) {
    return place_point(vec4[3](vec4(axes[0], 0), vec4(axes[1], 0), vec4(axes[2], 0)), p);
}

vec3 central_direction(cone c, vec3 origin) {
    return vec3(0, 0, 1) - origin * c.d.nearness;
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

// A triangle as all lanes see it. It is wound, and its plane turned, to face the light that it may hide.
struct blocker {
    mat3 corners;
    vec4 plane;
    uint instance, triangle;
    bool is_turned, cuts_lamp;
};

// The samples whose rays end at the lamp's ball before they reach the plane.
uint samples_short_of(cone c, vec4 plane, vec3 origin, vec2 turn, uint samples) {
    uint spared = 0;
    for (; samples != 0; samples &= samples - 1) {
        vec2 at = disc_sample(uint(findLSB(samples)));
        vec3 direction = central_direction(c, origin) + vec3(rotated(at, turn), 0);
        if (dot(plane, vec4(origin, 1)) * c.d.nearness + dot(plane.xyz, direction) * share_to_ball(c.d, at) <= 0)
            spared |= samples & ~(samples - 1);
    }
    return spared;
}

// Returns the samples that pass a triangle which is not opaque. Translucency is read at one sample, and adds up as
// optical depth, so that the triangles of one pane leave no seam.
uint samples_through(blocker t, mat3 lines, uint samples, uint clear, uint slot) {
    bool is_cutout = !HAS_TRANSLUCENCY || (INSTANCE(t.instance).flags & INSTANCE_CUTOUT) != 0;
    uint id = INSTANCE(t.instance).triangle_ids.at[t.triangle], through = 0;
    for (uint left = samples; left != 0; left = is_cutout ? left & left - 1 : 0) {
        vec3 weights = vec3(disc_sample(uint(findLSB(left))), 1) * lines;
        weights /= max(weights.x + weights.y + weights.z, 1e-37);
        float opacity = opacity_of(t.instance, id, t.is_turned ? weights.xzy : weights);
        if (is_cutout) {
            through |= opacity == 0 ? left & ~(left - 1) : 0;
        } else if (opacity < 0.998) {
            through = samples;
            float share = float(bitCount(samples)) / float(bitCount(clear));
            ray_extras[slot].zw += vec2(1, -log2(1 - opacity)) * share;
        }
    }
    return through;
}

// Returns whether this lane's ray has any sample left.
bool shade_ray(cone c, blocker t, uint slot) {
    vec4 state = ray_states[slot];
    uint clear = floatBitsToUint(state.w);
    uint hit = dot(t.plane.xyz, state.xyz) < -t.plane.w ? clear : 0;
    if (subgroupAny(hit != 0)) {
        vec3 central = central_direction(c, state.xyz);
        vec2 turn = ray_extras[slot].xy;
        precise mat3 from = t.corners - mat3(state.xyz, state.xyz, state.xyz);
        mat3 lines = mat3(edge_line(from[1], from[2], central, turn), edge_line(from[2], from[0], central, turn),
                          edge_line(from[0], from[1], central, turn));
        [[unroll]] for (uint i = 0; i < 3; i++)
            hit = lines[i].z < 0 && !cuts_disc(lines[i]) ? 0 : hit;
        [[unroll]] for (uint i = 0; i < 3; i++)
            if (subgroupAny(hit != 0 && cuts_disc(lines[i])))
                hit &= ~samples_below(lines[i]);
        if (t.cuts_lamp)
            hit &= ~samples_short_of(c, t.plane, state.xyz, turn, hit);
        if (HAS_ALPHA && (INSTANCE(t.instance).flags & (INSTANCE_CUTOUT | INSTANCE_TRANSLUCENT)) != 0)
            hit &= ~samples_through(t, lines, hit, clear, slot);
        clear &= ~hit;
        ray_states[slot].w = uintBitsToFloat(clear);
    }
    return clear != 0;
}

bool touches_cone(cone c, mat3 corners) {
    mat3 axes = transpose(corners);
    vec3 w = 1 - axes[2] * c.d.nearness;
    vec3 widening = (axes[2] - c.lo.z) * (c.d.tangent * 1.001 / (1 - c.hi.z * c.d.nearness));
    return min3(axes[0] - c.spot_hi.x * w - widening) <= 0 && max3(axes[0] - c.spot_lo.x * w + widening) >= 0 &&
           min3(axes[1] - c.spot_hi.y * w - widening) <= 0 && max3(axes[1] - c.spot_lo.y * w + widening) >= 0;
}

// The least and the greatest that an edge's line takes, over all the origins and the whole disc.
vec2 edge_range(cone c, vec3 from, vec3 to) {
    vec3 middle = (c.lo + c.hi) / 2, half_size = (c.hi - c.lo) / 2, along = to - from;
    vec3 normal = cross(from - middle, along), central = central_direction(c, middle);
    vec3 slope = cross(central, along) - normal * c.d.nearness;
    vec2 sideways = abs(normal.xy) + abs(along.yx) * half_size.z + abs(along.z) * half_size.yx;
    float rounding = max3(abs(along)) * (max3(abs(from)) + max3(abs(to))) / 1048576.0;
    float reach = (dot(abs(slope), half_size) + length(sideways) * c.d.tangent) * 1.001 + rounding;
    return dot(normal, central) + vec2(-reach, reach);
}

// `open` has a bit for each of a lane's rays that is still lit in some lane. Returns what is left of it.
uint shade_leaf(uint open, cone c, uint instance, uint triangle, bool is_own) {
    triangle_corners t = place_triangle(instance, triangle, placement(instance, c.centre));
    mat3 corners = mat3(rotate_point(c.d.axes, t.a), rotate_point(c.d.axes, t.b), rotate_point(c.d.axes, t.c));
    uint touching = subgroupBallot(is_own && touches_cone(c, corners)).x;
    if (touching == 0)
        return open;
    vec3 normal = unit(place_normal(instance, t.normal));
    normal = (INSTANCE(instance).flags & INSTANCE_MIRRORED) != 0 ? -normal : normal;
    vec4 plane = vec4(normal * c.d.axes, -dot(normal, t.a));
    float light_side = plane.z + plane.w * c.d.nearness;
    float light_reach = c.d.nearness != 0 ? c.d.sine : length(plane.xy) * c.d.tangent;
    float height = dot(plane, vec4((c.lo + c.hi) / 2, 1)), reach = dot(abs(plane.xyz), c.hi - c.lo) * 0.5001;
    mat3x2 ranges = mat3x2(edge_range(c, corners[0], corners[1]), edge_range(c, corners[1], corners[2]),
                           edge_range(c, corners[2], corners[0]));
    // A plane that cuts the light may hide some of it from either side.
    uint forward = subgroupBallot(light_side > -light_reach && height < reach && normal != vec3(0) &&
                                  min3(transpose(ranges)[1]) >= 0).x & touching;
    uint backward = subgroupBallot(light_side < light_reach && height > -reach && normal != vec3(0) &&
                                   max3(transpose(ranges)[0]) <= 0).x & touching;
    uint cutting = subgroupBallot(c.d.nearness != 0 && abs(light_side) < light_reach).x;
    while ((forward | backward) != 0 && open != 0) {
        bool is_turned = forward == 0;
        uint lane = uint(findLSB(is_turned ? backward : forward));
        backward &= is_turned ? backward - 1 : backward;
        forward &= forward - 1;
        mat3 its = mat3(subgroupShuffle(corners[0], lane), subgroupShuffle(is_turned ? corners[2] : corners[1], lane),
                        subgroupShuffle(is_turned ? corners[1] : corners[2], lane));
        blocker b = blocker(its, subgroupShuffle(is_turned ? -plane : plane, lane), instance,
                            subgroupShuffle(triangle, lane), is_turned, (cutting >> lane & 1u) != 0);
        [[dont_unroll]] for (uint left = open; left != 0; left &= left - 1) {
            uint ray = uint(findLSB(left));
            open &= ~(uint(!subgroupAny(shade_ray(c, b, ray * LANES + LANE))) << ray);
        }
    }
    return open;
}

cone cone_around(uint rays, light_record light, vec3 centre) {
    cone c = cone(centre, disc_seen_from(light, centre), vec3(HUGE), vec3(-HUGE), vec2(HUGE), vec2(-HUGE));
    EACH_RAY {
        vec3 origin = (ray_origins[k] - centre) * c.d.axes;
        vec2 spot = origin.xy / (1 - origin.z * c.d.nearness);
        ray_states[k * LANES + LANE].xyz = origin;
        if (HAS_RAY(rays, k))
            c = cone(centre, c.d, min(c.lo, origin), max(c.hi, origin), min(c.spot_lo, spot), max(c.spot_hi, spot));
    }
    rectangle spots = rectangle_around(least(c.spot_lo), greatest(c.spot_hi));
    return cone(centre, c.d, least(c.lo), greatest(c.hi), spots.lo, spots.hi);
}

void walk_cone(uint open, cone c, light_record light, vec3 half_size) {
    beam whole = beam_to(light, c.centre, half_size);
    vec3 across = sqrt(max(1 - c.d.axes[2] * c.d.axes[2], 0.0) + 1e-6);
    whole.end_half += across * (c.d.tangent * dot(whole.sweep, c.d.axes[2]));
    uint tags = light.mask << TAG_MASK_SHIFT;
    for (uint level = 0; level < TOP_LEVELS && open != 0 && tags != 0; level++) {
        cursor top = walk_top_level(level, whole);
        uint instance, root, triangle;
        bool is_own;
        while (open != 0 && next_instance(top, tags, HUGE, instance, root)) {
            cursor mesh = walk_mesh(instance, root, whole);
            while (open != 0 && next_leaf(mesh, HUGE, triangle, is_own))
                open = shade_leaf(open, c, instance, triangle, is_own);
        }
    }
}

// The share of the light in a ray's clear samples.
float clear_share(cone c, uint ray, uint slot) {
    vec4 state = ray_states[slot], extra = ray_extras[slot];
    uint clear = floatBitsToUint(state.w);
    surface s = surface_of(ray);
    vec3 central = central_direction(c, state.xyz), to_centre = normalize(c.d.axes * central);
    vec2 cosine = cosines(s, to_centre), sums = vec2(bitCount(clear), DISC_SAMPLES);
    // A small light well above the horizon has even weights, to within a hundredth.
    if (clear != 0 && clear != ALL_SAMPLES && c.d.tangent > min(cosine.x / 24, cosine.y / 2)) {
        float horizon = horizon_of(s, to_centre);
        sums = vec2(0);
        [[dont_unroll]] for (uint i = 0; i < DISC_SAMPLES; i++)
            sums += vec2(clear >> i & 1u, 1) *
                    sample_weight(s, horizon, c.d.axes * (central + vec3(rotated(disc_sample(i), extra.xy), 0)));
    }
    float veiled = min(extra.z, 1.0);
    return sums.x / sums.y * (HAS_TRANSLUCENCY && veiled > 0 ? mix(1.0, exp2(-extra.w / veiled), veiled) : 1);
}

float shares[RAYS];

void trace_pass(job j, uint rays, cone c, light_record light, vec3 half_size, uint pass) {
    uint open = 0;
    EACH_RAY {
        vec2 turn = pattern_turn(surface_noise(place_of(j, k)), pass, push.passes) * c.d.tangent;
        ray_states[k * LANES + LANE].w = uintBitsToFloat(HAS_RAY(rays, k) ? ALL_SAMPLES : 0);
        ray_extras[k * LANES + LANE] = vec4(turn, 0, 0);
        open |= uint(subgroupAny(HAS_RAY(rays, k))) << k;
    }
    walk_cone(open, c, light, half_size);
    [[dont_unroll]] for (; open != 0; open &= open - 1) {
        uint ray = uint(findLSB(open));
        float share = clear_share(c, ray, ray * LANES + LANE);
        EACH_RAY shares[k] += k == ray ? share : 0;
    }
}

uint answer_rays(job j, uvec4 entry, light_record light, question q, out bool is_stored) {
    EACH_RAY shares[k] = 0;
    uint rays = q.rays;
    do {
        uint group = rays;
        vec3 centre, half_size;
        // The rays of a group share one disc, so they must see it from nearly the same side.
        narrow_group(group, light, 1.0 / 16, centre, half_size);
        cone c = cone_around(group, light, centre);
        for (uint pass = 0; pass < push.passes; pass++)
            trace_pass(j, group, c, light, half_size, pass);
        rays &= ~group;
    } while (subgroupAny(rays != 0));
    is_stored = !was_cut_off();

    uint partial = 0;
    EACH_RAY {
        float share = is_stored ? shares[k] / float(push.passes) : 0;
        store_byte(answer_place(j, entry, k), share);
        partial += uint(share > 0 && share < 1);
    }
    if (subgroupAny(partial != 0) && LANE == 0)
        mark_penumbra(j, entry, light);
    return uint(bitCount(q.rays)) + partial * (push.passes * DISC_SAMPLES - 1);
}
