// Traces a soft light with the driver's tracers, a ray for each sample. A stage traces a run of the samples, and merges
// them with the answer of the runs before it.
#ifndef GNOMON_SHADOWS_DRIVER_SOFT_GLSL
#define GNOMON_SHADOWS_DRIVER_SOFT_GLSL

#include "shadows/driver/trace_ray.glsl"
#include "shadows/lights/disc_lines.glsl"
#include "shadows/lights/emitter.glsl"
#include "shadows/penumbra/pending.glsl"

#define CENTRAL vec3(0, 0, 1)

// These are the spiral's samples, ordered so that each aligned run of 4, 8 or 16 covers the disc evenly. Annealing
// found the order, with the runs' errors under straight edges as its cost.
const uint SAMPLE_ORDER[MAX_DISC_SAMPLES] = {3, 26, 14, 7, 5,  28, 24, 17, 29, 1,  23, 30, 19, 10, 8,  12,
                                             6, 25, 21, 2, 15, 22, 11, 18, 13, 20, 16, 9,  0,  4,  27, 31};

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

// Neighbouring surfaces start at places far apart in the order, so that their first runs complement each other.
uint start_of_order(packet p) {
    uint sample_index;
    uvec2 pixel;
    if (!HAS_PROBES)
        return 0;
    find_sample(surface_index(p, 0), pixel, sample_index);
    uint across = pixel.x ^ pixel.y;
    return (across & 1u) << 4 | (pixel.y & 1u) << 3 | (across & 2u) << 1 | (pixel.y & 2u) | (across >> 2 & 1u);
}

uint nth_sample(uint start, uint n) {
    if (HAS_PROBES && DISC_SAMPLES == MAX_DISC_SAMPLES)
        return SAMPLE_ORDER[(start ^ n) % MAX_DISC_SAMPLES];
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
    float end = end_of_ray(light, origin), known = known_share(p, 0);
    disc d = disc_seen_from(light, origin, end);
    seen_light seen = seen_light(origin, d, 1 - end, light.mask, may_be_cut(light, d, end));
    bool is_low = may_meet_horizon(d, own_surfaces[0], toward(light, origin));
    uint start = start_of_order(p);
    vec2 sums = vec2(0);
    for (uint pass = 0; pass < p.work.passes; pass++) {
        vec2 turn = pattern_turn(noise, pass, p.work.passes);
        uint above = is_low ? samples_above_horizon(d, own_surfaces[0], CENTRAL, turn) : ALL_SAMPLES;
        sums += vec2(light_from_samples(seen, own_surfaces[0], above, turn, start, known), 1);
    }
    spent = p.work.passes * (wanted_samples() - known_samples());
    return share_of(sums);
}

#endif
