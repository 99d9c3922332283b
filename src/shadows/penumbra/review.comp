#version 460
#extension GL_GOOGLE_include_directive : require
// Decides which surfaces of one tile need more samples of one light. verdict.glsl has the rules.
#include "shadows/penumbra/pending.glsl"
#include "shadows/penumbra/window.glsl"

struct reviewed {
    uint number;
    float before, after;
    uint reasons;
    bool is_even;
};

shared uint tile_reasons, ignored_reasons, pending_count, pending_bits[TILE_SAMPLES / 32], calm_bits[TILE_SAMPLES / 32];

reviewed review(task work, tap own) {
    plane fit = fit_plane(own, false);
    float tangent = disc_seen_from(FRAME.lights.at[work.entry], own.origin, 1).tangent;
    verdict v = judge(fit, own.light, tangent, push.known_samples, DISC_SAMPLES, work.passes);
    if (v.raised != 0)
        atomicOr(tile_reasons, v.raised);
    if (v.ignored != 0)
        atomicOr(ignored_reasons, v.ignored);
    return reviewed(own.number, own.light, v.answer, v.reasons, fit.is_even);
}

void carry_out(task work, reviewed v) {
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
    reviewed verdicts[SAMPLES];
    [[unroll]] for (uint s = 0; s < SAMPLES; s++)
        verdicts[s] = reviewed(GN_NO_SURFACE, 0, 0, 0, false);
    while (own.number != GN_NO_SURFACE) {
        if (own.light != NO_ANSWER && (is_first || is_pending(set, own.number))) {
            [[unroll]] for (uint s = SAMPLES - 1; s > 0; s--)
                verdicts[s] = verdicts[s - 1];
            verdicts[0] = review(work, own);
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
