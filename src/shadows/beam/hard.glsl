// Traces the rays to a hard light with narrow beams.
#ifndef GNOMON_SHADOWS_BEAM_HARD_GLSL
#define GNOMON_SHADOWS_BEAM_HARD_GLSL

#include "shadows/beam/narrow.glsl"
#include "shadows/beam/team.glsl"

uint trace_light(packet p, light_record light, inout uint rays, out float shares[RAYS]) {
    passage passages[RAYS];
    EACH_RAY passages[k] = start_passage(own_surfaces[k], HAS_RAY(p.detoured, k));
    uint left = rays, lit = 0;
    do {
        bundle_rays r;
        uint group = start_bundle(p, left, light, r);
        lit |= walk_bundle(r, passages, group, p.detoured, light.mask);
        left &= ~group;
    } while (in_any_lane(left != 0));
    EACH_RAY shares[k] = HAS_RAY(lit, k) ? light_at_end(passages[k]) : 0;
    return uint(bitCount(rays));
}

#endif
