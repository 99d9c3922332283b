// A ray_set has a bit for each ray of a whole subgroup, in the order of ray_number().
#ifndef GNOMON_SHADOWS_BEAM_RAY_SET_GLSL
#define GNOMON_SHADOWS_BEAM_RAY_SET_GLSL

#include "shadows/beam/lanes.glsl"
#include "shadows/tracers/packet.glsl"

#define ray_set uvec4
#define TEAM_RAYS (RAYS * LANES)
#define EACH_WORD [[unroll]] for (uint word = 0; word < 4; word++) if (word * 32 < TEAM_RAYS)

// Each component says whether that ray of this lane is in the set.
ray_set set_of(bvec4 has) {
    if (VOTES_BY_SHUFFLE && TEAM_RAYS <= 32) {
        uint bits = 0;
        EACH_RAY bits |= uint(has[k]) << k * LANES % 32;
        return ray_set(bits_of_all(bits << LANE), 0, 0, 0);
    }
    uvec4 first = subgroupBallot(has.x), second = subgroupBallot(has.y);
    if (LANES > 32)
        return LANES > 64 ? first : ray_set(first.xy, second.xy);
    uvec4 runs = uvec4(first.x, second.x, subgroupBallot(has.z).x, subgroupBallot(has.w).x);
    ray_set set = ray_set(0);
    EACH_RAY set[k * LANES / 32 % 4] |= runs[k] << k * LANES % 32;
    return set;
}

ray_set set_of(uint rays) {
    return set_of(notEqual(rays & uvec4(1, 2, 4, 8), uvec4(0)));
}

uint word_among(uvec4 words, uint index) {
    return index < 2 ? (index == 0 ? words.x : words.y) : index == 2 ? words.z : words.w;
}

uint word_of(ray_set set, uint word) {
    return TEAM_RAYS <= 32 ? set.x : word_among(set, word);
}

// Returns this lane's rays among a set.
uint own_rays(ray_set set) {
    uint rays = 0;
    EACH_RAY {
        uint number = ray_number(k);
        rays |= (word_of(set, LANES <= 32 ? k * LANES / 32 : number / 32) >> number % 32 & 1u) << k;
    }
    return rays;
}

bool has_any(ray_set set) {
    return (set.x | set.y | set.z | set.w) != 0;
}

uint count_of(ray_set set) {
    ivec4 counts = bitCount(set);
    return uint(counts.x + counts.y + counts.z + counts.w);
}

// Tells the compiler that the unused words are zero, in a set that came from memory or from another lane.
ray_set trimmed(ray_set set) {
    return ray_set(set.x, TEAM_RAYS > 32 ? set.y : 0, TEAM_RAYS > 64 ? set.zw : uvec2(0));
}

// Returns the number of the ray in a set that has `before` others before it.
uint ray_after(ray_set set, uint before) {
    uint number = 0, bits = set.x;
    EACH_WORD if (word > 0) {
        uint count = uint(bitCount(bits));
        bool is_later = before >= count;
        before -= is_later ? count : 0;
        number += is_later ? 32 : 0;
        bits = is_later ? set[word] : bits;
    }
    return (number + nth_bit(bits, before)) % TEAM_RAYS;
}

// Each lane has a triangle and a set of rays for it. A deal hands those pairs out, one to each lane at a time.
struct deal {
    ray_set rays;
    uint first, end; // where this lane's pairs lie among them all
    uint total;
};

uint from_below(uint value, uint step) {
    uint below = subgroupShuffle(value, (LANE - step) % LANES);
    return LANE >= step ? below : 0;
}

deal start_deal(ray_set rays) {
    uint count = count_of(rays), end = count;
    EACH_STEP(end += from_below(end, step))
    return deal(rays, end - count, end, subgroupBroadcastFirst(subgroupShuffle(end, LANES - 1)));
}

// Returns this lane's pair in the hand that starts at `first`: the triangle's lane, and the ray's number. A lane past
// the end gets the last pair again.
uvec2 dealt_pair(deal d, uint first) {
    uint pair = min(first + LANE, d.total - 1), lane = 0;
    EACH_STEP(lane += subgroupShuffle(d.end, lane + LANES / 2 / step - 1) <= pair ? LANES / 2 / step : 0)
    return uvec2(lane, ray_after(trimmed(subgroupShuffle(d.rays, lane)), pair - subgroupShuffle(d.first, lane)));
}

#endif
