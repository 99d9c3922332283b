// Traces a soft light with the driver's tracers, a ray for each sample. A stage traces a run of the samples, and merges
// them with the answer of the runs before it.
#ifndef GNOMON_SHADOWS_DRIVER_SOFT_GLSL
#define GNOMON_SHADOWS_DRIVER_SOFT_GLSL

#include "shadows/driver/trace_ray.glsl"
#include "shadows/lights/disc_lines.glsl"
#include "shadows/lights/rays.glsl"
#include "shadows/penumbra/pending.glsl"

float light_from_sample(seen_light light, uint index, vec2 turn) {
    shadow_ray ray = ray_to_sample(light, disc_sample(light.d, index), turn);
    passage p = start_passage(-1);
    return trace_ray(p, ray.origin, ray.direction, ray.reach, light.mask, HAS_ALPHA) ? 0 : p.light;
}

// Returns whether nothing stands between a sample and the disc's centre.
bool is_joined_to_centre(seen_light light, uint index, vec2 turn) {
    shadow_ray ray = ray_from_centre(light, disc_sample(light.d, index), turn);
    passage p = start_passage(-1);
    return !trace_ray(p, ray.origin, ray.direction, ray.reach, light.mask, false);
}

uint start_of_order(packet p) {
    uint sample_index;
    uvec2 pixel;
    if (!HAS_PROBES)
        return 0;
    find_sample(surface_index(p, 0), pixel, sample_index);
    return start_of_order(pixel);
}

uint nth_sample(uint start, uint n) {
    if (HAS_PROBES && DISC_SAMPLES == MAX_DISC_SAMPLES)
        return nth_in_order(start, n);
    return (start * DISC_SAMPLES / MAX_DISC_SAMPLES + n) % DISC_SAMPLES;
}

// The known samples are not traced again, but are weighed with the share that they gave together. They come last,
// since their weights do not matter if the new samples agree with them.
float light_from_samples(seen_light light, surface s, uint above, vec2 turn, uint start, float known) {
    vec2 sums = vec2(0);
    for (uint n = wanted_samples(); n-- > 0;) {
        if (n + 1 == known_samples() && (sums.y == 0 || byte_of(share_of(sums)) == byte_of(known)))
            return known;
        uint i = nth_sample(start, n);
        if ((above >> i & 1u) != 0 && (!light.may_be_cut || is_joined_to_centre(light, i, turn))) {
            float weight = sample_weight(light.d, s, i, sample_direction(light.d, i, CENTRAL, turn));
            sums += vec2(n < known_samples() ? known : light_from_sample(light, i, turn), 1) * weight;
        }
    }
    return !IS_PENDING && sums.y == 0 ? light_from_sample(light, 0, vec2(0)) : share_of(sums);
}

// Returns the share of a light that reaches the team's one surface, and gives the rays that it spent. It spends none
// where the stage has nothing to add.
float trace_soft_light(packet p, light_record light, out uint spent) {
    spent = 0;
    float noise = pattern_noise(p, 0);
    if (noise < 0)
        return 0;

    vec3 origin = origin_of(p, 0);
    float known = known_share(p, 0);
    seen_light seen = see_light(light, origin);
    bool is_low = may_meet_horizon(seen.d, own_surfaces[0], toward(light, origin));
    uint start = start_of_order(p);
    vec2 sums = vec2(0);
    for (uint pass = 0; pass < p.work.passes; pass++) {
        vec2 turn = pattern_turn(noise, pass, p.work.passes);
        uint above = is_low ? samples_above_horizon(seen.d, own_surfaces[0], CENTRAL, turn) : ALL_SAMPLES;
        sums += vec2(light_from_samples(seen, own_surfaces[0], above, turn, start, known), 1);
    }
    spent = p.work.passes * (wanted_samples() - known_samples());
    return share_of(sums);
}

#endif
