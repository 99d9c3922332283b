// A soft light by the driver's tracers. Each surface first casts one probe, and one whose neighbours' probes agree
// is in no penumbra. Only the others spend all their rays.
#include "shadows/lights/disc_lines.glsl"
#include "shadows/penumbra/penumbra.glsl"

#define LEAST_VOTES 256u // fewer may miss a faint penumbra
#define CENTRAL vec3(0, 0, 1)

// `slack` is the rounding of a lamp's place, as a share of the way to it.
struct source {
    disc d;
    float slack;
    uint mask;
    bool may_be_cut;
};

// A lamp's rays run a little past its disc, and the way from the centre a little past the sample. The two overlap, so
// no wall slips between them.
float light_from_sample(source from, uint index, vec2 turn) {
    vec3 direction = sample_direction(from.d, index, CENTRAL, turn);
    float size = length(direction), depth = disc_sample(from.d, index).z * from.d.nearness;
    passage p = start_passage(-1);
    float reach = depth != 0 ? size * (1 + from.slack / 2) / depth : 1e30;
    return trace_ray(p, origin_of(0), direction / size, reach, from.mask, HAS_ALPHA) ? 0 : p.light;
}

bool is_cut_off(source from, uint index, vec2 turn) {
    vec3 at = disc_sample(from.d, index), centre = origin_of(0) + from.d.axes[2] / from.d.nearness;
    float reach = (length(at.xy) / at.z * from.d.tangent * (1 + 1 / 128.0) + from.slack) / from.d.nearness;
    passage p = start_passage(-1);
    return trace_ray(p, centre, from.d.axes * vec3(normalize(rotated(at.xy, turn)), 0), reach, from.mask, false);
}

// Where all the samples agree, it is enough that one of them counts.
float light_from_samples(source from, uint samples, vec2 turn) {
    float lights[DISC_SAMPLES], least = 1, most = 0;
    for (uint left = samples; left != 0; left &= left - 1) {
        uint i = uint(findLSB(left)) % DISC_SAMPLES;
        lights[i] = light_from_sample(from, i, turn);
        least = min(least, lights[i]);
        most = max(most, lights[i]);
    }
    vec2 sums = vec2(0);
    for (uint left = samples; left != 0 && (least < most || sums.y == 0); left &= left - 1) {
        uint i = uint(findLSB(left)) % DISC_SAMPLES;
        if (!from.may_be_cut || !is_cut_off(from, i, turn))
            sums += vec2(lights[i], 1) * sample_weight(from.d, surfaces[0], i, sample_direction(from.d, i, CENTRAL, turn));
    }
    if (sums.y == 0)
        return light_from_sample(from, 0, vec2(0));
    return share_of(sums);
}

uint answer_rays(job j, uvec4 entry, light_record light, uint rays, out bool is_stored) {
    bool is_probe = push.passes == 0;
    uvec2 votes = uvec2(0); // for light and for shadow
    if (!is_probe && push.has_probes != 0)
        votes = votes_around(j.first, entry, light);
    // A surface's own probe is among the votes, so none is lit on its neighbours' word alone.
    bool is_settled = min(votes.x, votes.y) == 0 && votes.x + votes.y >= LEAST_VOTES;
    float noise = pattern_noise(j, j.first);
    uint passes = is_probe ? 1 : is_settled || noise < 0 ? 0 : push.passes;

    float end = light.place.w != 0 ? end_of_ray(light.place.xyz, toward(light, origin_of(0))) : 1;
    disc d = disc_seen_from(light, origin_of(0), end);
    source from = source(d, 1 - end, light.mask, may_be_cut(d, light, end));
    uint samples = is_probe ? 1u << j.first % DISC_SAMPLES : ALL_SAMPLES;
    bool is_low = may_meet_horizon(from.d, surfaces[0], toward(light, origin_of(0)));
    vec2 sums = vec2(0);
    for (uint pass = 0; pass < passes; pass++) {
        vec2 turn = pattern_turn(noise, pass, passes);
        uint above = is_low ? samples_above_horizon(from.d, surfaces[0], CENTRAL, turn) : ALL_SAMPLES;
        sums += vec2(light_from_samples(from, samples & above, turn), 1);
    }
    float share = passes > 0 ? share_of(sums) : float(votes.x > 0);
    is_stored = !was_cut_off();
    if (is_stored && is_probe) {
        atomicAdd(FRAME.votes.at[votes_word(entry, light, tile_at(j.first / TILE_PLACES))],
                  (share > 0 ? VOTE_LIGHT : 0) + (share < 1 ? VOTE_SHADOW : 0));
    } else if (is_stored) {
        store_byte(answer_place(j, entry, 0), stored_share(share));
        mark_penumbra(j, entry, light, penumbra_signs(share));
    }
    return passes * uint(bitCount(samples));
}
