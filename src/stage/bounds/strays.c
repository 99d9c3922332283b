#include "stage/bounds/strays.h"

#define SLICES 100
#define MOST_ROUNDS 16

// These are shares of the model's diagonal. A picture is about a thousand pixels across.
#define SPECK_SIZE (1.0 / 700)
#define HAIR_WIDTH (1.0 / 2000)
#define LEAST_GAP 0.02

#define SPIKE_WIDTH 0.01     // It is a share of the spike's own length.
#define MOST_STRAY_BULK 0.25 // It is a share of the model's bulk.

piece piece_empty(void) {
    return (piece){dbox_empty(), dbox_empty(), 0, 0, 0};
}

piece piece_of_triangle(const dvec3 corners[3]) {
    double squares[3];
    int shortest = 0, longest = 0;
    for (int i = 0; i < 3; i++) {
        dvec3 edge = dvec3_sub(corners[(i + 1) % 3], corners[i]);
        squares[i] = dvec3_dot(edge, edge);
        shortest = squares[i] < squares[shortest] ? i : shortest;
        longest = squares[i] > squares[longest] ? i : longest;
    }
    dbox base = dbox_with_point((dbox){corners[shortest], corners[shortest]}, corners[(shortest + 1) % 3]);
    double twice =
        dvec3_length(dvec3_cross(dvec3_sub(corners[1], corners[0]), dvec3_sub(corners[2], corners[0])));
    if (!(twice > 0 && isfinite(twice)))
        return piece_empty();
    return (piece){dbox_with_point(base, corners[(shortest + 2) % 3]), base, twice / 2,
                   twice * twice / squares[longest], 1};
}

void piece_add(piece *sum, const piece *p) {
    *sum = (piece){dbox_union(sum->box, p->box), dbox_union(sum->base, p->base), sum->area + p->area,
                   sum->bulk + p->bulk, sum->triangles + p->triangles};
}

// Finds how far a box reaches toward each of its six sides.
static void reach_of_box(dbox box, double reach[6]) {
    const double sides[6] = {-box.lo.x, -box.lo.y, -box.lo.z, box.hi.x, box.hi.y, box.hi.z};
    for (int side = 0; side < 6; side++)
        reach[side] = sides[side];
}

typedef struct slice {
    double area, bulk;
} slice;

// A census has a histogram for each side of the model, which counts each piece in the slice where it ends.
typedef struct census {
    piece whole;
    double size, base_size;
    double reach[6], base_reach[6];
    slice slices[6][SLICES];
    double spike_widths, spike_triangles;
} census;

static int slice_of(const census *c, int side, double reach) {
    double depth = (c->reach[side] - reach) * (SLICES / c->size);
    return depth < SLICES - 1 ? (int)depth : SLICES - 1;
}

// Returns how far a piece sticks out of the model's base box, or 0 if that is no more than the box's own
// size.
static double spike_length(const census *c, const double reach[6]) {
    double length = 0;
    for (int side = 0; side < 6; side++)
        length = reach[side] - c->base_reach[side] > length ? reach[side] - c->base_reach[side] : length;
    return length > c->base_size ? length : 0;
}

static void take_census(census *c, piece_list pieces, const uint8_t *kinds) {
    c->size = dbox_diagonal(c->whole.box);
    c->base_size = dbox_diagonal(c->whole.base);
    reach_of_box(c->whole.box, c->reach);
    reach_of_box(c->whole.base, c->base_reach);
    for (uint32_t i = 0; i < pieces.count; i++) {
        if (kinds[i] != PIECE_BODY)
            continue;
        piece p = pieces.at(pieces.user, i);
        double reach[6];
        reach_of_box(p.box, reach);
        for (int side = 0; side < 6; side++) {
            slice *in = &c->slices[side][slice_of(c, side, reach[side])];
            *in = (slice){in->area + p.area, in->bulk + p.bulk};
        }
        double length = spike_length(c, reach);
        if (length > 0) {
            c->spike_widths += p.area / (length * length);
            c->spike_triangles += p.triangles;
        }
    }
}

// Returns the number of outer slices that hold only strays: what is both thin and slight, with a gap behind
// it. The gap keeps a cut out of the model's own middle.
static int stray_slices(const census *c, int side) {
    slice outer = {0, 0};
    int gap = 0;
    for (int i = 0; i < SLICES; i++) {
        const slice *next = &c->slices[side][i];
        if (next->area == 0) {
            gap++;
            continue;
        }
        if (gap >= LEAST_GAP * SLICES) {
            double length = i * c->size / SLICES;
            double width = length > c->size / 2 ? SPIKE_WIDTH * length : HAIR_WIDTH * c->size;
            if (outer.area < width * length && outer.bulk < pow(SPECK_SIZE * c->size, 2) &&
                outer.bulk < MOST_STRAY_BULK * c->whole.bulk)
                return i;
        }
        gap = 0;
        outer = (slice){outer.area + next->area, outer.bulk + next->bulk};
    }
    return 0;
}

// Returns false if there are no strays.
static bool mark_strays(piece whole, piece_list pieces, uint8_t *kinds) {
    census c = {.whole = whole};
    take_census(&c, pieces, kinds);
    bool has_spikes =
        c.spike_triangles > 0 && c.spike_triangles <= whole.triangles / 2 && c.spike_widths < SPIKE_WIDTH;
    int cuts[6];
    bool is_cut = false;
    for (int side = 0; side < 6; side++) {
        cuts[side] = has_spikes ? 0 : stray_slices(&c, side);
        is_cut |= cuts[side] > 0;
    }
    for (uint32_t i = 0; (has_spikes || is_cut) && i < pieces.count; i++) {
        if (kinds[i] != PIECE_BODY)
            continue;
        double reach[6];
        reach_of_box(pieces.at(pieces.user, i).box, reach);
        bool is_stray = has_spikes && spike_length(&c, reach) > 0;
        for (int side = 0; side < 6; side++)
            is_stray |= slice_of(&c, side, reach[side]) < cuts[side];
        kinds[i] = is_stray ? PIECE_STRAY : PIECE_BODY;
    }
    return has_spikes || is_cut;
}

static piece sum_body(piece_list pieces, uint8_t *kinds) {
    piece sum = piece_empty();
    for (uint32_t i = 0; i < pieces.count; i++) {
        if (kinds[i] != PIECE_BODY)
            continue;
        piece p = pieces.at(pieces.user, i);
        if (p.area > 0)
            piece_add(&sum, &p);
        else
            kinds[i] = PIECE_UNSEEN;
    }
    return sum;
}

// The farthest strays go first, and the nearer ones are then judged at the smaller size.
piece strays_find(piece_list pieces, uint8_t *kinds) {
    piece body = sum_body(pieces, kinds);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        double size = dbox_diagonal(body.box);
        if (!(size > 0 && isfinite(size)) || !mark_strays(body, pieces, kinds))
            break;
        body = sum_body(pieces, kinds);
    }
    if (body.area > 0)
        return body;
    // Slivers that point every way are the model.
    for (uint32_t i = 0; i < pieces.count; i++)
        kinds[i] = kinds[i] == PIECE_STRAY ? PIECE_BODY : kinds[i];
    return sum_body(pieces, kinds);
}
