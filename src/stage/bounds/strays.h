// Tells a model from the strays around it: spikes and specks that widen its bounds, yet would be too thin to
// see in a picture that held them.
#ifndef GNOMON_STAGE_BOUNDS_STRAYS_H
#define GNOMON_STAGE_BOUNDS_STRAYS_H

#include "base/linear.h"

#include <stdint.h>

// A piece describes one triangle, or the sum of many.
typedef struct piece {
    dbox box;
    dbox base;   // The box around the triangles' shortest edges, without the tips of spikes.
    double area; // It is 0 for what cannot be seen at all.
    // The sum of the triangles' squared widths is about their area, but next to nothing for slivers.
    double bulk;
    double triangles;
} piece;

piece piece_empty(void);
piece piece_of_triangle(const dvec3 corners[3]);
void piece_add(piece *sum, const piece *p);

typedef struct piece_list {
    uint32_t count;
    piece (*at)(const void *user, uint32_t index);
    const void *user;
} piece_list;

typedef enum piece_kind {
    PIECE_BODY,
    PIECE_STRAY,
    PIECE_UNSEEN,
} piece_kind;

// Examines the pieces whose `kinds` are PIECE_BODY, and relabels those that are strays or have no area.
// Returns the sum of the rest, which is empty only if no piece has any area.
piece strays_find(piece_list pieces, uint8_t *kinds);

#endif
