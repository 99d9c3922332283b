// Finds the samples of a soft light that count for each of a bundle's rays, while the bundle is aimed at its whole
// disc.
#ifndef GNOMON_SHADOWS_BEAM_PATTERNS_GLSL
#define GNOMON_SHADOWS_BEAM_PATTERNS_GLSL

#include "shadows/beam/cuts.glsl"

// These are the patterns of one pass, with a component for each of a lane's rays.
struct patterns {
    uvec4 turns;   // the cosine and the sine of the pattern's turn, in 16 bits each
    uvec4 counted; // the set of samples that count
};

vec3 origin_at(vec3 point) {
    return point / (1 + point.z * bundle.light.nearness);
}

vec3 central_direction(vec3 origin) {
    return vec3(0, 0, 1) - origin * bundle.light.nearness;
}

vec3 own_central(bundle_rays r, uint ray) {
    return central_direction(origin_at(own_projected(r, ray)));
}

patterns choose_samples(packet p, bundle_rays r, uint group, light_record light, uvec4 turns) {
    uvec4 counted = uvec4(0);
    uint low = 0; // the rays that see the light near their horizon
    EACH_RAY {
        counted[k] = HAS_RAY(group, k) ? ALL_SAMPLES : 0;
        low |= uint(may_meet_horizon(bundle.light, own_surfaces[k], toward(light, origin_of(p, k)))) << k;
    }
    for (low &= group; low != 0; low &= low - 1) {
        uint ray = uint(findLSB(low)) % RAYS;
        vec2 turn = unpackSnorm2x16(word_among(turns, ray));
        uint above = samples_above_horizon(bundle.light, own_surfaces[ray], own_central(r, ray), turn);
        EACH_RAY counted[k] = k == ray ? above : counted[k];
    }
    if (in_any_lane(may_be_cut(light, bundle.light, bundle.end)))
        counted = joined_samples(counted, turns, light.mask);
    return patterns(turns, counted);
}

#endif
