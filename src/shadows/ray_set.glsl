// Sets of a packet's rays, a bit each. Ray k of a lane is number k * LANES + LANE.
#ifndef GNOMON_SHADOWS_RAY_SET_GLSL
#define GNOMON_SHADOWS_RAY_SET_GLSL

#include "shadows/lanes.glsl"
#include "shadows/rays.glsl"

#define ray_set uvec4
#define PACKET (RAYS * LANES)
#define EACH_WORD [[unroll]] for (uint word = 0; word < 4; word++) if (word * 32 < PACKET)
#define RAY_NUMBER(k) ((k)*LANES + LANE)

// Adds ray k of the lanes where the condition holds.
void gather(inout ray_set set, uint k, bool condition) {
    uvec4 ballot = subgroupBallot(condition);
    [[unroll]] for (uint i = 0; i < 4; i++)
        if (i * 32 < LANES)
            set[(k * LANES / 32 + i) & 3u] |= ballot[i] << k * LANES % 32;
}

ray_set set_of(uint rays) {
    ray_set set = ray_set(0);
    EACH_RAY gather(set, k, HAS_RAY(rays, k));
    return set;
}

uint word_of(ray_set set, uint word) {
    return PACKET <= 32 ? set.x : word < 2 ? (word == 0 ? set.x : set.y) : word == 2 ? set.z : set.w;
}

// This lane's rays among the set.
uint own_rays(ray_set set) {
    uint rays = 0;
    EACH_RAY rays |= (word_of(set, LANES <= 32 ? k * LANES / 32 : RAY_NUMBER(k) / 32) >> RAY_NUMBER(k) % 32 & 1u) << k;
    return rays;
}

bool has_any(ray_set set) {
    return (set.x | set.y | set.z | set.w) != 0;
}

uint count_of(ray_set set) {
    ivec4 counts = bitCount(set);
    return uint(counts.x + counts.y + counts.z + counts.w);
}

// Keeps the unused words of a set from memory or another lane known to be zero.
ray_set trimmed(ray_set set) {
    return ray_set(set.x, PACKET > 32 ? set.y : 0, PACKET > 64 ? set.zw : uvec2(0));
}

#endif
