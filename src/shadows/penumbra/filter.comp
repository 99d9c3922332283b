#version 460
#extension GL_GOOGLE_include_directive : require
// Takes the noise out of one light's penumbra in one tile. An answer of 0 always stays, since a wall may stand between
// two neighbours.
#include "shadows/penumbra/pending.glsl"
#include "shadows/penumbra/window.glsl"

float filtered(tap own, bool has_classes) {
    uint samples = has_classes ? min(DISC_SAMPLES, MAX_FAN_SAMPLES) : DISC_SAMPLES;
    return filtered(fit_plane(own, has_classes), own.light, push.jobs.passes * samples);
}

void main() {
    task work;
    bool has_task = find_task(flat_workgroup(), 1, work);
    uvec4 numbers = surfaces_of_pixel(work, has_task);
    tap own = take_tap(work, numbers);
    share_tap(own);
    uint word = votes_word(entry_at(work.entry), FRAME.lights.at[work.entry], tile_at(work.first));
    bool has_classes = has_task && (ELEMENT(words, FRAME.votes, word) & SAW_CLASSES) != 0;
    bool was_reviewed = FRAME.pending.address != uvec2(0);
    barrier();
    while (own.number != GN_NO_SURFACE) {
        bool is_final = own.light <= 0;
        if (was_reviewed && !is_final)
            is_final = is_calm(pending_set(work.entry, tile_at(work.first)), own.number);
        if (!is_final)
            replace_share(work.entry, tile_at(work.first), own.number, own.light, filtered(own, has_classes));
        own = take_next_tap(work, numbers);
    }
}
