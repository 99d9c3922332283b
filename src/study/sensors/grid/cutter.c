#include "study/sensors/grid/cutter.h"

#include "base/integers.h"

// On a layered chart, a new cell starts beyond a gap this deep, or once the last is this thick, in spacings.
#define LAYER_GAP 0.5
#define THICKEST_LAYER 2

#define SAMPLES_A_CELL 32 // They find the solid share of a cut-out.
#define LEAST_SAMPLES 4

static const chart *chart_of(const cutter *c) {
    return &c->layout->charts.at[c->patch->chart];
}

static uint32_t columns_of(const cutter *c) {
    return c->patch->block.hi[0] - c->patch->block.lo[0];
}

static triangle_point unproject(const cut_triangle *t, lattice_point p) {
    return lattice_unproject(&t->on_lattice, t->member.triangle, p);
}

// Maps the unit square evenly onto a polygon, through the fan of its first corner.
static lattice_point point_in(const polygon *p, double area, double x, double y) {
    polygon blade = {3, {p->corners[0]}};
    double left = x * area, own = 0;
    for (uint32_t i = 2; i < p->count && (i == 2 || left > own); i++) {
        left -= own;
        blade.corners[1] = p->corners[i - 1];
        blade.corners[2] = p->corners[i];
        own = polygon_measure(&blade, &(lattice_point){0});
    }
    double across = own > left ? left / own : 1, out = sqrt(y);
    lattice_point point;
    for (int axis = 0; axis < 2; axis++)
        point.at[axis] =
            (1 - out) * blade.corners[0].at[axis] +
            out * ((1 - across) * blade.corners[1].at[axis] + across * blade.corners[2].at[axis]);
    return point;
}

// Leaves a piece the area that is solid, and moves its centre there. The samples are a Fibonacci lattice.
static void keep_solid(const sheet *s, const cut_triangle *t, const polygon *p, cut_piece *piece) {
    uint32_t count = max_u32((uint32_t)(piece->area * SAMPLES_A_CELL), LEAST_SAMPLES), solid = 0;
    bool is_placed = sheet_is_solid_at(s, unproject(t, piece->centre));
    for (uint32_t i = 0; i < count; i++) {
        double turn = (i + 0.5 + piece->triangle) * 0.6180339887498949;
        lattice_point sample = point_in(p, piece->area, turn - floor(turn), (i + 0.5) / count);
        if (!sheet_is_solid_at(s, unproject(t, sample)))
            continue;
        solid++;
        piece->centre = is_placed ? piece->centre : sample;
        is_placed = true;
    }
    piece->area *= (double)solid / count;
}

// An edge that rounding has moved off a corner of the lattice leaves a crumb in the next cell.
static bool is_crumb(const chart *c, const cut_triangle *t, double area) {
    double snap = greater(c->snap[0], c->snap[1]);
    return area <= 4 * snap * snap && area < 0.01 * fabs(t->on_lattice.area);
}

// The piece is of the last triangle.
static bool add_piece(cutter *c, uint32_t column, uint32_t row, const polygon *p) {
    const cut_triangle *t = &c->triangles.at[c->triangles.count - 1];
    const cell_block *block = &c->patch->block;
    cut_piece piece = {(uint32_t)c->triangles.count - 1,
                       (row - block->lo[1]) * columns_of(c) + column - block->lo[0], .lo = INFINITY,
                       .hi = -INFINITY};
    piece.area = polygon_measure(p, &piece.centre);
    if (is_crumb(chart_of(c), t, piece.area))
        return true;
    if (c->layout->sheet->cut_out)
        keep_solid(c->layout->sheet, t, p, &piece);
    for (uint32_t i = 0; i < p->count && chart_of(c)->is_layered; i++) {
        double depth = lattice_depth(&t->on_lattice, unproject(t, p->corners[i]));
        piece.lo = lesser(piece.lo, depth);
        piece.hi = greater(piece.hi, depth);
    }
    return piece.area == 0 || LIST_ADD(c->loose, piece);
}

// Finds the stretch of a row that a strip fills from its bottom to its top.
static void find_filled(const polygon *strip, uint32_t row, double *from, double *to) {
    double lo[2] = {INFINITY, INFINITY}, hi[2] = {-INFINITY, -INFINITY};
    for (uint32_t i = 0; i < strip->count; i++) {
        const double *corner = strip->corners[i].at;
        for (uint32_t line = 0; line < 2; line++) {
            lo[line] = corner[1] == row + line ? lesser(lo[line], corner[0]) : lo[line];
            hi[line] = corner[1] == row + line ? greater(hi[line], corner[0]) : hi[line];
        }
    }
    *from = greater(lo[0], lo[1]);
    *to = lesser(hi[0], hi[1]);
}

static bool cut_row(cutter *c, const polygon *whole, uint32_t row) {
    polygon strip, part;
    polygon_clip(whole, 1, row, row + 1, &strip);
    cell_block cells = polygon_cells(&strip);
    double from, to, y = row;
    find_filled(&strip, row, &from, &to);
    uint32_t end = min_u32(cells.hi[0], c->patch->block.hi[0]);
    for (uint32_t column = max_u32(cells.lo[0], c->patch->block.lo[0]); column < end; column++) {
        double x = column;
        if (x >= from && x + 1 <= to) {
            part.count = 4;
            memcpy(part.corners, (lattice_point[]){{{x, y}}, {{x + 1, y}}, {{x + 1, y + 1}}, {{x, y + 1}}},
                   sizeof(lattice_point[4]));
        } else {
            polygon_clip(&strip, 0, x, x + 1, &part);
        }
        if (!add_piece(c, column, row, &part))
            return false;
    }
    return true;
}

static bool cut_member(cutter *c, chart_member member) {
    const layout *l = c->layout;
    cut_triangle t = {member, .on_lattice = chart_project(chart_of(c), l->sheet, member.triangle)};
    dvec3 front = layout_area_vector(l, member.triangle, NULL);
    double area = dvec3_length(front);
    t.normal = dvec3_scale(front, 1 / area);
    t.stretch = area / fabs(t.on_lattice.area);
    if (!LIST_ADD(c->triangles, t))
        return false;

    polygon whole;
    polygon_of_triangle(&t.on_lattice, &whole);
    cell_block cells =
        member.home == SCENE_NONE ? polygon_cells(&whole) : chart_find_home(chart_of(c), l->sheet, member);
    if (cells.hi[0] == cells.lo[0] + 1 && cells.hi[1] == cells.lo[1] + 1)
        return add_piece(c, cells.lo[0], cells.lo[1], &whole);
    uint32_t end = min_u32(cells.hi[1], c->patch->block.hi[1]);
    for (uint32_t row = max_u32(cells.lo[1], c->patch->block.lo[1]); row < end; row++)
        if (!cut_row(c, &whole, row))
            return false;
    return true;
}

// This is a counting sort.
static bool sort_by_square(cutter *c) {
    size_t squares = (size_t)columns_of(c) * (c->patch->block.hi[1] - c->patch->block.lo[1]);
    if (!LIST_RESERVE(c->square_ends, squares + 1) || !LIST_RESERVE(c->pieces, c->loose.count) ||
        !LIST_RESERVE(c->cell_ends, c->loose.count))
        return false;
    c->square_ends.count = squares;
    uint32_t *ends = memset(c->square_ends.at, 0, (squares + 1) * sizeof *ends);
    for (size_t i = 0; i < c->loose.count; i++)
        ends[c->loose.at[i].square + 1]++;
    for (size_t i = 0; i < squares; i++)
        ends[i + 1] += ends[i];
    for (size_t i = 0; i < c->loose.count; i++)
        c->pieces.at[ends[c->loose.at[i].square]++] = c->loose.at[i];
    return true;
}

static int by_depth(const void *a, const void *b) {
    const cut_piece *p = a, *q = b;
    return p->lo != q->lo ? (p->lo < q->lo ? -1 : 1) : (p->triangle < q->triangle ? -1 : 1);
}

// Ends a cell after each layer of one square's pieces but the last.
static void part_layers(cutter *c, uint32_t first, uint32_t end) {
    cut_piece *pieces = c->pieces.at;
    double last_start = -INFINITY, first_end = INFINITY;
    for (uint32_t i = first; i < end; i++) {
        last_start = greater(last_start, pieces[i].lo);
        first_end = lesser(first_end, pieces[i].hi);
    }
    if (last_start - first_end <= LAYER_GAP)
        return;
    qsort(pieces + first, end - first, sizeof *pieces, by_depth);
    double lo = pieces[first].lo, hi = pieces[first].hi;
    for (uint32_t i = first + 1; i < end; i++) {
        bool is_apart = pieces[i].lo > lesser(hi + LAYER_GAP, lo + THICKEST_LAYER);
        if (is_apart)
            c->cell_ends.at[c->cell_ends.count++] = i;
        lo = is_apart ? pieces[i].lo : lo;
        hi = is_apart ? pieces[i].hi : greater(hi, pieces[i].hi);
    }
}

bool cutter_cut(cutter *c, const layout *l, const patch *p) {
    c->layout = l;
    c->patch = p;
    c->triangles.count = c->loose.count = c->cell_ends.count = 0;
    for (uint32_t i = 0; i < p->member_count; i++)
        if (!cut_member(c, l->members.at[p->first_member + i]))
            return false;
    if (!sort_by_square(c))
        return false;
    for (uint32_t i = 0, first = 0; i < c->square_ends.count; first = c->square_ends.at[i++]) {
        uint32_t end = c->square_ends.at[i];
        if (end > first + 1 && chart_of(c)->is_layered)
            part_layers(c, first, end);
        if (end > first)
            c->cell_ends.at[c->cell_ends.count++] = end;
    }
    return true;
}

void cutter_free(cutter *c) {
    free(c->triangles.at);
    free(c->loose.at);
    free(c->pieces.at);
    free(c->square_ends.at);
    free(c->cell_ends.at);
}

// Rounding may put a point of a piece just outside its triangle.
static triangle_point clamped(triangle_point p) {
    p.u = lesser(greater(p.u, 0), 1);
    p.v = lesser(greater(p.v, 0), 1 - p.u);
    return p;
}

// The sensor is at the centroid of the cell if a piece lies there. Otherwise, as beside a hole, it is at the
// centre of a piece that is large and near.
static const cut_piece *place_sensor(const cutter *c, const cut_piece *pieces, uint32_t count,
                                     lattice_point *place) {
    dvec3 sum = {0, 0, 0};
    double total = 0;
    const double *origin = pieces[0].centre.at;
    for (const cut_piece *p = pieces; p < pieces + count; p++) {
        double depth = chart_of(c)->is_layered ? (p->lo + p->hi) / 2 : 0;
        dvec3 offset = {p->centre.at[0] - origin[0], p->centre.at[1] - origin[1], depth};
        sum = dvec3_add(sum, dvec3_scale(offset, p->area));
        total += p->area;
    }
    lattice_point centroid = {{origin[0] + sum.x / total, origin[1] + sum.y / total}};

    const cut_piece *under = NULL, *near = pieces;
    double least_depth = INFINITY, least_cost = INFINITY;
    for (const cut_piece *p = pieces; p < pieces + count; p++) {
        double depth = chart_of(c)->is_layered ? fabs((p->lo + p->hi) / 2 - sum.z / total) : 0;
        dvec3 offset = {p->centre.at[0] - centroid.at[0], p->centre.at[1] - centroid.at[1], depth};
        double cost = dvec3_dot(offset, offset) / p->area;
        near = cost < least_cost ? p : near;
        least_cost = lesser(cost, least_cost);
        triangle_point at = unproject(&c->triangles.at[p->triangle], centroid);
        if (depth < least_depth && lesser(lesser(at.u, at.v), 1 - at.u - at.v) >= -1e-9 &&
            sheet_is_solid_at(c->layout->sheet, at)) {
            under = p;
            least_depth = depth;
        }
    }
    *place = under ? centroid : near->centre;
    return under ? under : near;
}

grid_cell cutter_cell(const cutter *c, uint32_t cell) {
    uint32_t first = cutter_first_piece(c, cell), count = c->cell_ends.at[cell] - first;
    const cut_piece *pieces = c->pieces.at + first;
    double area = 0;
    for (uint32_t i = 0; i < count; i++)
        area += pieces[i].area * c->triangles.at[pieces[i].triangle].stretch;
    lattice_point place = pieces->centre;
    const cut_triangle *t =
        &c->triangles.at[(count > 1 ? place_sensor(c, pieces, count, &place) : pieces)->triangle];
    return (grid_cell){sheet_point(c->layout->sheet, clamped(unproject(t, place))),
                       {(float)t->normal.x, (float)t->normal.y, (float)t->normal.z},
                       (float)area};
}

uint32_t cutter_outline(const cutter *c, const cut_piece *piece, dvec3 corners[MOST_CORNERS]) {
    const cut_triangle *t = &c->triangles.at[piece->triangle];
    uint32_t column = c->patch->block.lo[0] + piece->square % columns_of(c);
    uint32_t row = c->patch->block.lo[1] + piece->square / columns_of(c);
    polygon p;
    polygon_of_triangle(&t->on_lattice, &p);
    if (t->member.home == SCENE_NONE)
        polygon_clip_to_block(&p, (cell_block){{column, row}, {column + 1, row + 1}}, &p);
    for (uint32_t i = 0; i < p.count; i++)
        corners[i] = sheet_point(c->layout->sheet, clamped(unproject(t, p.corners[i])));
    return p.count;
}
