// How the surfaces of a tile share what they learn of a soft light. No answer depends on another tile. The stages are:
//
// - STAGE_PROBES is for a tracer that cannot widen a ray. Each surface traces its first sample, and votes for light or
//   shadow in its tile. A tile whose votes all agree is in no penumbra, and is settled.
// - STAGE_SAMPLES finds the answers, and lists the tiles that have a penumbra for filter.comp. After probes it only
//   brings the tiles that are not settled to REVIEWED_SAMPLES.
// - STAGE_PENDING doubles the samples, in several rounds, for the surfaces that review.comp leaves pending.
// - STAGE_SECOND_LOOK is for few samples. The filter leaves an answer of 0 alone, because that surface may lie behind
//   a wall, but with few samples much of a penumbra has that answer too. So a dark surface tries the pattern of its
//   nearest lit neighbour. If any light arrives it stores the least share, which the filter may raise.
#ifndef GNOMON_SHADOWS_PENUMBRA_PENUMBRA_GLSL
#define GNOMON_SHADOWS_PENUMBRA_PENUMBRA_GLSL

#include "shadows/answers/answers.glsl"
#include "shadows/lights/emitter.glsl"
#include "shadows/penumbra/verdict.glsl"

// A tile's word of votes has these flags for the answers, above its two counts of probes.
#define SAW_CLASSES 0x20000000u // Some answers come from interleaved patterns.
#define SAW_LIGHT 0x40000000u
#define SAW_SHADOW 0x80000000u
#define HAS_PENUMBRA (SAW_LIGHT | SAW_SHADOW)

const bool HAS_PROBES = (FEATURES & FEATURE_PROBES) != 0;

bool is_second_look() {
    return DISC_SAMPLES < MAX_DISC_SAMPLES && push.stage == STAGE_SECOND_LOOK;
}

uint votes_word(uvec4 entry, light_record light, uvec2 tile) {
    return light.first_block + tile.y * GNI_ENTRY_PITCH(entry) + tile.x;
}

// Returns the samples of each pass that the stored answers already hold.
uint known_samples() {
    return HAS_PROBES ? push.known_samples : 0;
}

// Returns the samples of each pass that they hold after this stage.
uint wanted_samples() {
    return HAS_PROBES && !is_second_look() ? min(samples_after(known_samples()), DISC_SAMPLES) : DISC_SAMPLES;
}

bool is_settled(packet p, light_record light) {
    if (!HAS_PROBES || push.stage != STAGE_SAMPLES)
        return false;
    uint votes = ELEMENT(words, FRAME.votes, votes_word(entry_at(p.work.entry), light, p.tile)) & ~HAS_PENUMBRA;
    return settles_tile(votes);
}

// Returns the answer that the earlier stages have left for a ray.
float known_share(packet p, uint ray) {
    return known_samples() > 0 ? read_share(p.work.entry, p.tile, surface_index(p, ray) % TILE_SAMPLES) : 0;
}

// Returns the noise of a dark surface's nearest lit neighbour, or -1 if the surface needs no second look. What other
// second looks store in the meantime does not count as lit.
float neighbour_noise(uint entry_index, uint index, uvec2 pixel) {
    uvec2 tile = pixel / GNI_TILE;
    uint votes = ELEMENT(words, FRAME.votes, votes_word(entry_at(entry_index), FRAME.lights.at[entry_index], tile));
    float noise = -1;
    if ((votes & HAS_PENUMBRA) != HAS_PENUMBRA || read_share(entry_index, tile, index % TILE_SAMPLES) > 0)
        return noise;
    const int side = 2 * FILTER_RADIUS + 1;
    int nearest = side * side;
    [[dont_unroll]] for (int i = 0; i < side * side; i++) {
        ivec2 step = ivec2(i % side, i / side) - FILTER_RADIUS;
        uvec2 other = pixel + uvec2(step);
        int square = step.x * step.x + step.y * step.y;
        if (square > 0 && square < nearest && other / GNI_TILE == tile &&
            read_share(entry_index, tile, gn_surface(uvec2(push.frames), other, 0)) > 1.5 * LEAST_SHARE) {
            nearest = square;
            noise = pixel_noise(other + CAMERA.first_pixel, FRAME.noise_shift);
        }
    }
    return noise;
}

// Returns the noise that turns a ray's pattern of samples. It is negative if the ray is not needed in this stage.
float pattern_noise(packet p, uint ray) {
    uint index = surface_index(p, ray), sample_index;
    uvec2 pixel = uvec2(index, 0);
    if (INPUT != INPUT_POINTS)
        find_sample(index, pixel, sample_index);
    if (is_second_look())
        return neighbour_noise(p.work.entry, index, pixel);
    return pixel_noise(pixel + CAMERA.first_pixel, FRAME.noise_shift);
}

float stored_share(float share) {
    return is_second_look() && share > 0 ? LEAST_SHARE : share;
}

// One sample gives no partial answer, so its penumbra is a tile that has answers of both kinds.
uint penumbra_signs(float share) {
    uint signs = (share > 0 ? SAW_LIGHT : 0) | (share < 1 ? SAW_SHADOW : 0);
    return !is_second_look() && (DISC_SAMPLES == 1 || signs == HAS_PENUMBRA) ? signs : 0;
}

// The first team to find a penumbra in a tile leaves the filter a job.
void mark_penumbra(packet p, uint word, uint signs) {
    if (signs == 0 || JOB_LIST(JOBS_PENUMBRAE).capacity == 0)
        return;
    uint before = atomicOr(ELEMENT(words, FRAME.votes, word),
                           signs | (IS_INTERLEAVED ? SAW_CLASSES : 0)) & HAS_PENUMBRA;
    if (before != HAS_PENUMBRA && (before | signs) == HAS_PENUMBRA)
        write_job(JOBS_PENUMBRAE, reserve_jobs(JOBS_PENUMBRAE, 1),
                  job(p.work.first / TILE_SAMPLES, 1, p.work.entry, p.work.entry + 1));
}

// A team that casts probes holds one surface. Every tile that is not settled is reviewed.
void store_round(packet p, light_record light, uint word, float share) {
    replace_share(p.work.entry, p.tile, surface_index(p, 0) % TILE_SAMPLES, known_share(p, 0), share);
    if (push.stage == STAGE_PROBES) {
        float tangent = disc_seen_from(light, own_surfaces[0].origin, 1).tangent;
        atomicAdd(ELEMENT(words, FRAME.votes, word), vote_of_probe(share, tangent));
    } else if (push.stage == STAGE_SAMPLES) {
        mark_penumbra(p, word, HAS_PENUMBRA);
    }
}

// Stores what this stage found for a set of rays.
void store_soft_shares(packet p, uvec4 entry, light_record light, uint rays, float shares[RAYS]) {
    uint word = votes_word(entry, light, p.tile), signs = 0;
    if (HAS_PROBES && !is_second_look()) {
        if (HAS_RAY(rays, 0))
            store_round(p, light, word, shares[0]);
        return;
    }
    EACH_RAY {
        signs |= HAS_RAY(rays, k) ? penumbra_signs(shares[k]) : 0;
        shares[k] = stored_share(shares[k]);
    }
    store_shares(p, entry, shares);
    bool saw_light = in_any_lane((signs & SAW_LIGHT) != 0), saw_shadow = in_any_lane((signs & SAW_SHADOW) != 0);
    if (own_lane() == 0)
        mark_penumbra(p, word, (saw_light ? SAW_LIGHT : 0) | (saw_shadow ? SAW_SHADOW : 0));
}

#endif
