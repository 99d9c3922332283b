// Traces a soft light with the driver's tracers, a ray for each sample. Each surface first casts one probe. If its
// neighbours' probes all agree, it is in no penumbra. Only the other surfaces spend all their rays.
#ifndef GNOMON_SHADOWS_DRIVER_SOFT_GLSL
#define GNOMON_SHADOWS_DRIVER_SOFT_GLSL

#include "shadows/driver/trace_ray.glsl"
#include "shadows/lights/disc_lines.glsl"
#include "shadows/lights/emitter.glsl"
#include "shadows/penumbra/penumbra.glsl"

#define LEAST_VOTES 256u // Fewer may miss a faint penumbra.
#define CENTRAL vec3(0, 0, 1)

// This is a light as one ray's origin sees it.
struct seen_light {
    vec3 origin;
    disc d;
    float slack; // the rounding of a lamp's position, as a share of the way to it
    uint mask;
    bool may_be_cut;
};

// A lamp's ray runs a little past its disc, and the ray from the centre runs a little past the sample. The two overlap,
// so no wall slips between them.
float light_from_sample(seen_light light, uint index, vec2 turn) {
    vec3 direction = sample_direction(light.d, index, CENTRAL, turn);
    float size = length(direction), depth = disc_sample(light.d, index).z * light.d.nearness;
    passage p = start_passage(-1);
    float reach = depth != 0 ? size * (1 + light.slack / 2) / depth : 1e30;
    return trace_ray(p, light.origin, direction / size, reach, light.mask, HAS_ALPHA) ? 0 : p.light;
}

// Returns whether nothing stands between a sample and the disc's centre.
bool is_joined_to_centre(seen_light light, uint index, vec2 turn) {
    vec3 at = disc_sample(light.d, index), centre = light.origin + light.d.axes[2] / light.d.nearness;
    float reach = (length(at.xy) / at.z * light.d.tangent * (1 + 1 / 128.0) + light.slack) / light.d.nearness;
    passage p = start_passage(-1);
    return !trace_ray(p, centre, light.d.axes * vec3(normalize(rotated(at.xy, turn)), 0), reach, light.mask, false);
}

// Where all the samples agree, it is enough that one of them counts.
float light_from_samples(seen_light light, surface s, uint samples, vec2 turn) {
    float shares[DISC_SAMPLES], least = 1, most = 0;
    for (uint left = samples; left != 0; left &= left - 1) {
        uint i = uint(findLSB(left)) % DISC_SAMPLES;
        shares[i] = light_from_sample(light, i, turn);
        least = min(least, shares[i]);
        most = max(most, shares[i]);
    }
    vec2 sums = vec2(0);
    for (uint left = samples; left != 0 && (least < most || sums.y == 0); left &= left - 1) {
        uint i = uint(findLSB(left)) % DISC_SAMPLES;
        if (!light.may_be_cut || is_joined_to_centre(light, i, turn))
            sums += vec2(shares[i], 1) * sample_weight(light.d, s, i, sample_direction(light.d, i, CENTRAL, turn));
    }
    if (sums.y == 0)
        return light_from_sample(light, 0, vec2(0));
    return share_of(sums);
}

// Returns the share of a light that reaches the team's one surface, and gives the rays that it spent.
float trace_soft_light(packet p, light_record light, out uint spent) {
    uvec2 votes = votes_around(p, light, 0);
    // A surface's own probe is among the votes, so none is lit on its neighbours' word alone.
    bool is_settled = min(votes.x, votes.y) == 0 && votes.x + votes.y >= LEAST_VOTES;
    float noise = pattern_noise(p, 0);
    uint passes = is_settled || noise < 0 ? 0 : p.work.passes;

    vec3 origin = origin_of(p, 0);
    float end = end_of_ray(light, origin);
    disc d = disc_seen_from(light, origin, end);
    seen_light seen = seen_light(origin, d, 1 - end, light.mask, may_be_cut(light, d, end));
    uint samples = is_probing() ? 1u << p.work.first % DISC_SAMPLES : ALL_SAMPLES;
    bool is_low = may_meet_horizon(d, p.surfaces[0], toward(light, origin));
    vec2 sums = vec2(0);
    for (uint pass = 0; pass < passes; pass++) {
        vec2 turn = pattern_turn(noise, pass, passes);
        uint above = is_low ? samples_above_horizon(d, p.surfaces[0], CENTRAL, turn) : ALL_SAMPLES;
        sums += vec2(light_from_samples(seen, p.surfaces[0], samples & above, turn), 1);
    }
    spent = passes * uint(bitCount(samples));
    return passes > 0 ? share_of(sums) : float(votes.x > 0);
}

#endif
