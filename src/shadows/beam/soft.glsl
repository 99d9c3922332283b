// A soft light by the beam tracer. One widened beam finds the triangles that may hide any of the disc from any ray.
// Each ray keeps a bit for each of its samples, and an edge clears those on its inner side (after Sintorn, Eisemann
// and Assarsson 2008, but with no tables, so that it stays watertight). A leaf deals its pairs of a triangle and a ray
// out to the lanes, and only a pair with an edge across the disc pays for the samples.
#include "shadows/beam/cuts.glsl"
#include "shadows/penumbra/penumbra.glsl"

#define DEPTH_STEPS 1024.0 // of optical depth, for each halving of the light

// For each ray of the packet.
shared uint clear_samples[PACKET];
const uint VEILS = HAS_TRANSLUCENCY ? PACKET : 1;
shared uint veiled_samples[VEILS], optical_depths[VEILS]; // behind something translucent, and summed over those

uvec4 turns, counted_samples; // of this lane's rays

struct soft_ray {
    uint number;
    vec3 origin, central; // the direction to the disc's centre
    vec2 turn;            // scaled to the disc's size
};

vec3 origin_at(vec3 point) {
    return point / (1 + point.z * bundle.light.nearness);
}

vec3 central_direction(vec3 origin) {
    return vec3(0, 0, 1) - origin * bundle.light.nearness;
}

soft_ray ray_numbered(uint number) {
    vec3 origin = origin_at(point_numbered(number));
    uint turn = word_among(subgroupShuffle(turns, number % LANES), number / LANES);
    return soft_ray(number, origin, central_direction(origin), unpackSnorm2x16(turn) * bundle.light.tangent);
}

// Where a plane through a ray's origin cuts the disc.
vec3 line_of(vec3 normal, vec3 central, vec2 turn) {
    precise float constant = fma(normal.x, central.x, fma(normal.y, central.y, normal.z * central.z));
    return turned_back(vec3(normal.xy, constant), turn);
}

// Returns the samples that pass a triangle which is not opaque. Translucency is read at one sample, and adds up as
// optical depth, so that the triangles of one pane leave no seam.
uint samples_through(uint instance, uint triangle, mat3 lines, uint samples, uint number) {
    bool is_cutout = !HAS_TRANSLUCENCY || (INSTANCE(instance).flags & INSTANCE_CUTOUT) != 0;
    uint id = INSTANCE(instance).triangle_ids.at[triangle], through = 0;
    for (uint left = samples; left != 0; left = is_cutout ? left & left - 1 : 0) {
        vec3 weights = disc_sample(bundle.light, uint(findLSB(left))) * lines;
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

// Of the disc's centre over a plane, for a disc at a distance of 1.
float centre_height(vec4 plane) {
    return plane.z + plane.w * bundle.light.nearness;
}

// How far the disc reaches to each side of a plane of unit normal.
vec2 light_heights(vec4 plane) {
    return centre_height(plane) + vec2(-1, 1) * (length(plane.xy) * bundle.light.tangent);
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
        lines[i] = line_of(edge_normal(from[(i + 1) % 3], from[(i + 2) % 3]), ray.central * side, ray.turn * side);
        hit = lines[i].z < 0 && !cuts_disc(lines[i]) ? 0 : hit;
    }
    // Each lane samples only the edges that cut its own disc, so most leave after one turn.
    uint cutting = uint(cuts_disc(lines[0])) | uint(cuts_disc(lines[1])) << 1 | uint(cuts_disc(lines[2])) << 2;
    for (cutting = hit != 0 ? cutting : 0; cutting != 0; cutting = hit != 0 ? cutting & cutting - 1 : 0) {
        vec3 line = (cutting & 1u) != 0 ? lines[0] : (cutting & 2u) != 0 ? lines[1] : lines[2];
        if (IS_LAVAPIPE || bundle.light.bulge != 0)
            hit &= ~samples_below(line, bundle.light.bulge, true);
        else
            hit &= ~samples_below(line, 0, false);
    }
    // A lamp's rays end on its disc, and those on this side of the triangle's plane never reach it.
    if (bundle.light.nearness != 0 && min(heights.x, heights.y) < 0 && hit != 0)
        hit &= ~samples_below(turned_back(vec3(plane.xy, centre_height(plane)) * side, ray.turn), bundle.light.bulge, true);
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

vec3 own_central(uint ray) {
    vec3 point = points[0];
    EACH_RAY point = k == ray ? points[k] : point;
    return central_direction(origin_at(point));
}

// The share of the light that reaches one of this lane's rays.
float light_of(uint k) {
    uint clear = clear_samples[RAY_NUMBER(k)], counted = word_among(counted_samples, k);
    uint veiled = HAS_TRANSLUCENCY ? veiled_samples[RAY_NUMBER(k)] : 0;
    float through = veiled != 0 ? exp2(float(optical_depths[RAY_NUMBER(k)]) / (-DEPTH_STEPS * float(bitCount(veiled)))) : 1;
    vec3 central = own_central(k);
    surface s = surface_of(k);
    vec2 sums = vec2(float(bitCount(clear & ~veiled)) + float(bitCount(clear & veiled)) * through, bitCount(counted));
    // A small light well above the horizon has even weights, to within a hundredth.
    bool is_even = clear == 0 || (clear == counted && (veiled == 0 || veiled == counted));
    if (!is_even && bundle.light.tangent > cosines(s, normalize(bundle.light.axes * central)).x / 24) {
        vec2 turn = unpackSnorm2x16(word_among(turns, k));
        sums = vec2(0);
        [[dont_unroll]] for (uint i = 0; i < DISC_SAMPLES; i++)
            sums += vec2(float(clear >> i & 1u) * ((veiled >> i & 1u) != 0 ? through : 1), counted >> i & 1u) *
                    sample_weight(bundle.light, s, i, sample_direction(bundle.light, i, central, turn));
    }
    return share_of(sums);
}

void choose_samples(job j, uint group, light_record light, uint pass) {
    turns = counted_samples = uvec4(0);
    uint low = 0; // the rays that see the light near their horizon
    EACH_RAY {
        turns[k] = packSnorm2x16(pattern_turn(pattern_noise(j, place_of(j, k)), pass, push.passes));
        counted_samples[k] = HAS_RAY(group, k) ? ALL_SAMPLES : 0;
        low |= uint(may_meet_horizon(bundle.light, surfaces[k], toward(light, origin_of(k)))) << k;
    }
    for (low &= group; low != 0; low &= low - 1) {
        uint ray = uint(findLSB(low));
        vec2 turn = unpackSnorm2x16(word_among(turns, ray));
        uint above = samples_above_horizon(bundle.light, surface_of(ray), own_central(ray), turn);
        EACH_RAY counted_samples[k] = k == ray ? above : counted_samples[k];
    }
    if (in_any_lane(may_be_cut(bundle.light, light, bundle.end)))
        counted_samples = joined_samples(counted_samples, turns, light.mask);
    // A turn of no length puts a sample at the centre.
    EACH_RAY {
        turns[k] = counted_samples[k] != 0 ? turns[k] : 0;
        counted_samples[k] = max(counted_samples[k], 1);
    }
}

float shares[RAYS];

void trace_pass(job j, uint group, light_record light, uint pass) {
    choose_samples(j, group, light, pass);
    EACH_RAY {
        clear_samples[RAY_NUMBER(k)] = HAS_RAY(group, k) ? counted_samples[k] : 0;
        if (HAS_TRANSLUCENCY)
            veiled_samples[RAY_NUMBER(k)] = optical_depths[RAY_NUMBER(k)] = 0;
    }
    walk_bundle(group, light.mask);
    [[dont_unroll]] for (uint ray = 0; ray < RAYS && has_any(alive); ray++) {
        float arrived = light_of(ray);
        EACH_RAY shares[k] += k == ray && HAS_RAY(group, k) ? arrived : 0;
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
    EACH_RAY {
        shares[k] = 0;
        if (IS_RETRY)
            rays &= ~(uint(pattern_noise(j, place_of(j, k)) < 0) << k);
    }
    bool takes_one = LIMITS_LOOPS && push.round == ROUNDS - 1;
    uint left = rays, first_pass = takes_one ? push.pass : 0, passes = takes_one ? 1 : push.passes;
    while (in_any_lane(left != 0)) {
        // The rays of a group share one disc, so they must see it from nearly the same side.
        uint group = start_bundle(left, light, 0.1);
        need_tables();
        for (uint pass = 0; pass < passes; pass++)
            trace_pass(j, group, light, first_pass + pass);
        left &= ~group;
    }
    is_stored = !was_cut_off();

    uint partial = 0, signs = 0;
    EACH_RAY {
        float light = is_stored ? stored_share(share_of(vec2(shares[k], passes))) : 0;
        uvec2 place = answer_place(j, entry, RAY_NUMBER(k));
        if (takes_one)
            add_pass(place, light);
        else
            store_byte(place, light);
        partial += uint(light > 0 && light < 1);
        signs |= is_stored && HAS_RAY(rays, k) ? penumbra_signs(light) : 0;
    }
    signs = (in_any_lane((signs & SAW_LIGHT) != 0) ? SAW_LIGHT : 0) | (in_any_lane((signs & SAW_SHADOW) != 0) ? SAW_SHADOW : 0);
    if (LANE == 0)
        mark_penumbra(j, entry, light, signs);
    return (first_pass == 0 ? uint(bitCount(rays)) - partial : 0) + partial * passes * DISC_SAMPLES;
}
