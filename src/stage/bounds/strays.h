// Tells a model from the strays around it: spikes and specks that widen its bounds, yet would be too thin to
// see in a picture that held them.
#ifndef GNOMON_STAGE_BOUNDS_STRAYS_H
#define GNOMON_STAGE_BOUNDS_STRAYS_H

#include "base/linear.h"

#include <stdint.h>

// A triangle, or the sum of many.
typedef struct piece {
    dbox box;
    dbox base;   // around the triangles' shortest edges, which leaves out the tips of spikes
    double area; // 0 for what cannot be seen at all
    double
        bulk; // the sum of the triangles' squared widths: about their area, but next to nothing for slivers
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

// Looks at the pieces whose `kinds` are PIECE_BODY, and changes those that are not. Returns the sum of the
// rest, which is empty only if none has any area.
piece strays_find(piece_list pieces, uint8_t *kinds);

#endif
