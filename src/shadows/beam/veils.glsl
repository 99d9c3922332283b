// A veil is the optical depth that glass has put before each of a ray's samples. The depths are bit-sliced: word i
// holds bit i of them all. So adding a triangle takes a few atomics however many samples it covers, no sum can spill
// into another, and the order of the triangles does not matter.
#ifndef GNOMON_SHADOWS_BEAM_VEILS_GLSL
#define GNOMON_SHADOWS_BEAM_VEILS_GLSL

#include "shadows/beam/bundle.glsl"

#define DEPTH_BITS 8u
#define DEPTH_STEPS 28.0 // This many steps halve the light. What passes a depth that overflows is too little to store.
#define EACH_BIT [[unroll]] for (uint bit = 0; bit < DEPTH_BITS; bit++)

const uint VEILS = HAS_TRANSLUCENCY ? TEAM_RAYS : 1;
shared uint team_veils[GROUP_TEAMS][DEPTH_BITS][VEILS];
#define veils team_veils[own_team]

struct veil {
    uint bits[DEPTH_BITS];
    uint rounded_up; // These samples have one step more.
};

veil no_veil() {
    veil v;
    EACH_BIT v.bits[bit] = 0;
    v.rounded_up = 0;
    return v;
}

// Returns a set of the disc's samples that holds each with the given chance. They are one run, so their count is exact
// to within one.
uint run_of_samples(float chance, uint seed) {
    vec2 noise = unpackUnorm2x16(seed ^ seed >> 16) * (65535.0 / 65536.0);
    uint count = uint(chance * float(DISC_SAMPLES) + noise.x), first = uint(noise.y * float(DISC_SAMPLES));
    uint run = count < 32 ? (1u << count) - 1 : ~0u;
    return run << first | run >> 1 >> (DISC_SAMPLES - 1 - first);
}

// Gives a depth to samples that have none yet, and returns false if it is too great. Only some of them round up, so
// that their mean is much finer than a step. Each layer needs a `seed` of its own, or its error would add to the last.
bool cover(inout veil v, uint samples, float opacity, uint seed) {
    float depth = max(-log2(max(1 - opacity, 1e-6)), 0.0) * DEPTH_STEPS;
    uint steps = uint(depth);
    samples = steps >> DEPTH_BITS == 0 ? samples : 0;
    EACH_BIT v.bits[bit] |= (steps >> bit & 1u) != 0 ? samples : 0;
    v.rounded_up |= samples & run_of_samples(fract(depth), seed);
    return samples != 0;
}

// Adds to a ray's veil, and returns the samples whose depths overflow. Other lanes may add to it at the same time.
uint deepen_veil(uint number, veil added) {
    uint carry = added.rounded_up;
    EACH_BIT {
        uint flips = added.bits[bit] ^ carry;
        carry &= added.bits[bit];
        if (flips != 0)
            carry |= atomicXor(veils[bit][number], flips) & flips;
    }
    return carry;
}

void clear_veil(uint number) {
    EACH_BIT veils[bit][number] = 0;
}

void keep_veil(uint number) {
    EACH_BIT keep(veils[bit][number]);
}

uint veiled_samples(uint number) {
    uint samples = 0;
    EACH_BIT samples |= veils[bit][number];
    return samples;
}

float light_through_veil(uint number, uint index) {
    uint steps = 0;
    EACH_BIT steps |= (veils[bit][number] >> index & 1u) << bit;
    return exp2(float(steps) / -DEPTH_STEPS);
}

#endif
