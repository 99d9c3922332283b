// A soft light by the driver's tracers. Each surface first casts one probe, and one whose neighbours' probes agree
// is in no penumbra. Only the others spend all their rays.
#include "shadows/penumbra.glsl"

#define LEAST_VOTES 256u // fewer may miss a faint penumbra

float light_from_sample(light_record light, disc d, vec2 on_disc, out vec3 direction) {
    direction = d.axes * vec3(on_disc * d.tangent, 1);
    float size = length(direction);
    float reach = light.place.w != 0 ? size * share_to_ball(d, on_disc) / d.nearness : 1e30;
    passage p = start_passage(-1);
    return trace_ray(p, origin_of(0), direction / size, reach, light.mask) ? 0 : p.light;
}

uint answer_rays(job j, uvec4 entry, light_record light, uint rays, out bool is_stored) {
    bool is_probe = push.passes == 0;
    uvec2 votes = uvec2(0); // for light and for shadow
    if (!is_probe && push.has_probes != 0)
        votes = votes_around(j.first, entry, light);
    bool is_settled = min(votes.x, votes.y) == 0 && votes.x + votes.y >= LEAST_VOTES;
    uint count = is_probe ? 1 : is_settled ? 0 : push.passes * DISC_SAMPLES;

    disc d = disc_seen_from(light, origin_of(0));
    float noise = surface_noise(j.first), horizon = horizon_of(surfaces[0], d.axes[2]);
    vec2 sums = vec2(0);
    for (uint i = 0; i < count; i++) {
        vec2 on_disc = is_probe ? disc_sample(j.first % DISC_SAMPLES) : disc_sample(i % DISC_SAMPLES);
        vec3 direction;
        on_disc = rotated(on_disc, pattern_turn(noise, i / DISC_SAMPLES, max(push.passes, 1)));
        float left = light_from_sample(light, d, on_disc, direction);
        sums += vec2(left, 1) * sample_weight(surfaces[0], horizon, direction);
    }
    is_stored = !was_cut_off();
    if (is_stored && is_probe)
        atomicAdd(FRAME.votes.at[votes_word(entry, light, tile_at(j.first / TILE_PLACES))],
                  (sums.x > 0 ? VOTE_LIGHT : 0) + (sums.x < sums.y ? VOTE_SHADOW : 0));
    else if (is_stored)
        store_byte(answer_place(j, entry, 0), is_settled ? float(votes.x > 0) : sums.x / sums.y);
    if (is_stored && !is_probe && sums.x > 0 && sums.x < sums.y)
        mark_penumbra(j, entry, light);
    return count;
}
