#version 460
#extension GL_GOOGLE_include_directive : require
// Decides which surfaces of one tile need more samples of one light. Where a plane through its neighbours' answers is
// accurate enough, a surface takes its answer from that plane and is done. The others stay pending, so the rays go to
// narrow penumbrae and to surfaces with few neighbours. As in the filter, an answer of 0 is never raised.
#include "shadows/penumbra/pending.glsl"
#include "shadows/penumbra/window.glsl"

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

struct verdict {
    uint number;
    float before, after; // the surface's answer, and the one that it takes if it is done
    uint reasons;        // It stays pending if the tile has any of these.
    bool is_even;        // All of its window has the same answer.
};

shared uint tile_reasons, ignored_reasons, pending_count, pending_bits[TILE_SAMPLES / 32], calm_bits[TILE_SAMPLES / 32];

// Returns the variance that an answer may keep. A wide light's shadows have little fine detail to lose.
float allowed_variance(task work, float tangent) {
    float deviation = 0.02 + 0.05 * min(tangent, 0.5);
    return deviation * deviation * MAX_DISC_SAMPLES / float(work.passes * DISC_SAMPLES);
}

verdict judge(task work, tap own) {
    plane fit = fit_plane(own, false);
    float tangent = disc_seen_from(FRAME.lights.at[work.entry], own.origin, 1).tangent;
    float noise = min(fit.residual, most_noise(fit, work.passes * push.known_samples));
    // A steep penumbra is a narrow one, and bends away from a plane by up to this much.
    float steepness = dot(fit.slope, fit.slope), bend = 15 * steepness, misfit = bend * bend + fit.residual - noise;
    bool is_first = push.known_samples == REVIEWED_SAMPLES, has_few_taps = fit.count < LEAST_TAPS;
    bool has_penumbra = (fit.mean - fit.mean_square) * fit.count > LEAST_SHARE / 2 && (!fit.is_even || has_few_taps);
    bool is_partial = own.light > 0 && own.light < 1, is_wide = tangent > WIDE_TANGENT;
    bool is_inexact = noise * fit.leverage + misfit > allowed_variance(work, tangent);
    bool has_half = 2 * push.known_samples >= MAX_DISC_SAMPLES;

    bool needs_own_samples = own.light == 0 || (is_partial && !is_wide);
    // An edge with no partial answer is probably narrower than a pixel, which one more round confirms.
    bool is_unsure = has_penumbra ? has_few_taps || is_inexact || needs_own_samples
                                  : is_first && (has_few_taps || !fit.is_even);
    uint faintness = fit.mean < FAINT ? FAINT_LIGHT : is_first && fit.mean > 1 - FAINT ? FAINT_SHADOW : 0;
    if (is_partial && steepness < FAINT_SLOPE * FAINT_SLOPE && (faintness == FAINT_LIGHT || is_inexact))
        atomicOr(tile_reasons, faintness);
    uint thinness = !is_wide && fit.mean > 1 - FAINT ? THIN_SHADOW : 0;
    if (is_partial && thinness != 0)
        atomicOr(tile_reasons, THIN_SHADOW);
    if (fit.mean < 0.5)
        atomicOr(ignored_reasons, THIN_SHADOW);

    float fitted = clamp(own.light + fit.height * noise / (noise + misfit + 1e-12), LEAST_SHARE, 1.0);
    bool has_enough = is_wide && has_half && work.passes == 1;
    return verdict(own.number, own.light, has_penumbra && own.light > 0 ? fitted : own.light,
                   has_enough ? 0 : faintness | thinness | (is_unsure ? IS_UNSURE : 0), fit.is_even);
}

void carry_out(task work, verdict v) {
    if ((v.reasons & tile_reasons & ~ignored_reasons) != 0) {
        atomicOr(pending_bits[v.number / 32], 1u << v.number % 32);
        atomicAdd(pending_count, 1);
    } else {
        replace_share(work.entry, tile_at(work.first), v.number, v.before, v.after);
        if (v.is_even)
            atomicOr(calm_bits[v.number / 32], 1u << v.number % 32);
    }
}

void list_pending(task work) {
    uint runs = (pending_count + PENDING_RUN - 1) / PENDING_RUN, first = reserve_jobs(JOBS_PENDING, runs);
    [[unroll]] for (uint i = 0; i < TILE_SAMPLES / PENDING_RUN; i++)
        if (i < runs)
            write_job(JOBS_PENDING, first + i,
                      job(work.first * TILE_SAMPLES + i * PENDING_RUN,
                          min(pending_count - i * PENDING_RUN, PENDING_RUN),
                          work.entry, work.entry + 1));
}

void main() {
    task work;
    bool has_task = find_task(flat_workgroup(), 1, work), is_first = push.known_samples == REVIEWED_SAMPLES;
    uint set = pending_set(work.entry, tile_at(work.first)), thread = gl_LocalInvocationIndex;
    if (!has_task || (!is_first && PENDING_COUNT(set) == 0))
        return;
    if (thread < TILE_SAMPLES / 32) {
        pending_bits[thread] = 0;
        calm_bits[thread] = is_first ? 0 : CALM_BITS(set, thread);
    }
    if (thread == 0) {
        tile_reasons = IS_UNSURE;
        pending_count = ignored_reasons = 0;
    }
    uvec4 numbers = surfaces_of_pixel(work, true);
    tap own = take_tap(work, numbers);
    share_tap(own);
    barrier();

    // Each verdict pushes the others along, so that no index is a variable.
    verdict verdicts[SAMPLES];
    [[unroll]] for (uint s = 0; s < SAMPLES; s++)
        verdicts[s] = verdict(GN_NO_SURFACE, 0, 0, 0, false);
    while (own.number != GN_NO_SURFACE) {
        if (own.light != NO_ANSWER && (is_first || is_pending(set, own.number))) {
            [[unroll]] for (uint s = SAMPLES - 1; s > 0; s--)
                verdicts[s] = verdicts[s - 1];
            verdicts[0] = judge(work, own);
        }
        own = take_next_tap(work, numbers);
    }
    barrier();
    [[unroll]] for (uint s = 0; s < SAMPLES; s++)
        if (verdicts[s].number != GN_NO_SURFACE)
            carry_out(work, verdicts[s]);
    barrier();

    if (thread < TILE_SAMPLES / 32) {
        PENDING_BITS(set, thread) = pending_bits[thread];
        CALM_BITS(set, thread) = calm_bits[thread];
    }
    if (thread == 0)
        PENDING_COUNT(set) = pending_count;
    if (thread == 0 && is_first && pending_count > 0)
        list_pending(work);
}
