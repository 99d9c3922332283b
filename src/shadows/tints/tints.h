// Coloured shadows. Every ray carries one float, so no kernel pays for colour in registers. The lights are
// first traced for red, and a ray that meets a tinted face marks its tile. Only the marked tiles then go
// through all the stages again, for green and for blue. In any other tile, those would find what red did.
#ifndef GNOMON_SHADOWS_TINTS_TINTS_H
#define GNOMON_SHADOWS_TINTS_TINTS_H

#include "shadows/tracers/tracers.h"

// Returns the FEATURE_* bits that a kind of kernel needs if its rays may cross glass, or else none.
uint32_t gn_glass_features(const recording *r, kernel_kind kind);

static inline bool meets_tints(const recording *r, kernel_kind kind) {
    return (gn_glass_features(r, kind) & FEATURE_TINTS) != 0;
}

void gn_plan_tints(recording *r);

// Moves the marked tiles' answers to the colours of `push.channel`, and readies those tiles for the next.
// After the last channel, it makes the answers luminances.
gn_result gn_keep_channel(const recording *r);

#endif
