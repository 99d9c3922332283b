// The rules of the rounds, which decide who needs more samples of a soft light. Where a plane through its neighbours'
// answers is accurate enough, a surface takes its answer from that plane and is done. The others stay pending, so the
// rays go to narrow penumbrae and to surfaces with few neighbours. As in the filter, an answer of 0 is never raised.
#ifndef GNOMON_SHADOWS_PENUMBRA_VERDICT_GLSL
#define GNOMON_SHADOWS_PENUMBRA_VERDICT_GLSL

#include "shadows/constants.h"
#include "shadows/penumbra/plane.glsl"

// A tile's votes are two counts of probes.
#define VOTE_LIGHT 1u
#define VOTE_SHADOW 0x8000u

#define LEAST_VOTES 256u // Fewer may miss a faint penumbra.
#define WIDEST_PROBED 0.012 // a tangent. Under a wider light, a wire's shadow is too faint for one tile's probes.

#define LEAST_TAPS 6 // Fewer say little about a plane.
#define FAINT 0.12   // Light or shadow below this share reaches only a few of a window's first samples.
#define FAINT_SLOPE 0.008 // The faint edge of a steeper penumbra lies within the window of a surface that has seen it.

// Under a narrower light, few surfaces are in a penumbra, and a lone partial answer is likelier a thin shadow than
// noise, so it always goes on. Under a wider one, half of the samples are enough for any.
#define WIDE_TANGENT 0.06

// These are the reasons to stay pending. Faint light or shadow must be sought in all of the tile, since seeking it only
// where it has been seen would lose the rest.
#define IS_UNSURE 1u
#define FAINT_LIGHT 2u
#define FAINT_SHADOW 4u
#define THIN_SHADOW 8u // a faint shadow of a narrow light, which counts only in a tile that has no deep shadow

// A tile starts with the reason IS_UNSURE. It gains those that its verdicts raise, and loses those that they ignore.
struct verdict {
    float answer; // the one that the surface takes if it is done
    uint reasons; // It stays pending if the tile has any of these.
    uint raised, ignored;
};

uint vote_of_probe(float share, float tangent) {
    bool is_unsure = tangent > WIDEST_PROBED;
    return (share > 0 || is_unsure ? VOTE_LIGHT : 0) + (share < 1 || is_unsure ? VOTE_SHADOW : 0);
}

// Returns whether the probes have found that a tile is in no penumbra.
bool settles_tile(uint votes) {
    uint for_light = votes % VOTE_SHADOW, for_shadow = votes / VOTE_SHADOW;
    return min(for_light, for_shadow) == 0 && for_light + for_shadow >= LEAST_VOTES;
}

// Returns the samples of each pass that a surface has after its next round.
uint samples_after(uint known) {
    return known == 0 ? PROBE_SAMPLES : max(2 * known, REVIEWED_SAMPLES);
}

// Returns the variance that an answer may keep. A wide light's shadows have little fine detail to lose.
float allowed_variance(float tangent, uint rays) {
    float deviation = 0.02 + 0.05 * min(tangent, 0.5);
    return deviation * deviation * float(MAX_DISC_SAMPLES) / float(rays);
}

// The answer `light` holds `known` of the `samples` of each pass. `tangent` is that of the light's disc.
verdict judge(plane fit, float light, float tangent, uint known, uint samples, uint passes) {
    float noise = min(fit.residual, most_noise(fit, passes * known));
    // A steep penumbra is a narrow one, and bends away from a plane by up to this much.
    float steepness = dot(fit.slope, fit.slope), bend = 15 * steepness, misfit = bend * bend + fit.residual - noise;
    bool is_first = known == REVIEWED_SAMPLES, has_few_taps = fit.count < LEAST_TAPS;
    bool has_penumbra = (fit.mean - fit.mean_square) * fit.count > LEAST_SHARE / 2 && (!fit.is_even || has_few_taps);
    bool is_partial = light > 0 && light < 1, is_wide = tangent > WIDE_TANGENT;
    bool is_inexact = noise * fit.leverage + misfit > allowed_variance(tangent, passes * samples);
    bool has_half = 2 * known >= MAX_DISC_SAMPLES;

    bool needs_own_samples = light == 0 || (is_partial && !is_wide);
    // An edge with no partial answer is probably narrower than a pixel, which one more round confirms.
    bool is_unsure = has_penumbra ? has_few_taps || is_inexact || needs_own_samples
                                  : is_first && (has_few_taps || !fit.is_even);
    uint faintness = fit.mean < FAINT ? FAINT_LIGHT : is_first && fit.mean > 1 - FAINT ? FAINT_SHADOW : 0;
    uint thinness = !is_wide && fit.mean > 1 - FAINT ? THIN_SHADOW : 0;
    bool is_sought = steepness < FAINT_SLOPE * FAINT_SLOPE && (faintness == FAINT_LIGHT || is_inexact);

    float fitted = clamp(light + fit.height * noise / (noise + misfit + 1e-12), LEAST_SHARE, 1.0);
    bool has_enough = is_wide && has_half && passes == 1;
    return verdict(has_penumbra && light > 0 ? fitted : light,
                   has_enough ? 0 : faintness | thinness | (is_unsure ? IS_UNSURE : 0),
                   is_partial ? (is_sought ? faintness : 0) | thinness : 0, fit.mean < 0.5 ? THIN_SHADOW : 0);
}

#endif
