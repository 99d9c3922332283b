#include "study/sensors/grid/polygon.h"

#include "base/integers.h"

static double cross(lattice_point from, lattice_point a, lattice_point b) {
    return (a.at[0] - from.at[0]) * (b.at[1] - from.at[1]) - (a.at[1] - from.at[1]) * (b.at[0] - from.at[0]);
}

// A triangle that snapping would crush is left as it is, since its area would be lost.
lattice_triangle chart_project(const chart *c, const sheet *s, uint32_t triangle) {
    lattice_triangle t;
    lattice_point snapped[3];
    for (int i = 0; i < 3; i++) {
        dvec3 p = affine_point(&c->lattice_from_mesh, sheet_corner(s, triangle, i));
        for (int axis = 0; axis < 2; axis++) {
            double value = lesser(greater(axis ? p.y : p.x, 0), c->size[axis]),
                   line = (uint32_t)(value + 0.5);
            t.corners[i].at[axis] = value;
            snapped[i].at[axis] = fabs(value - line) <= c->snap[axis] ? line : value;
        }
        t.depths[i] = p.z;
    }
    t.area = cross(t.corners[0], t.corners[1], t.corners[2]) / 2;
    double snapped_area = cross(snapped[0], snapped[1], snapped[2]) / 2;
    if (fabs(snapped_area - t.area) < fabs(t.area) / 2) {
        memcpy(t.corners, snapped, sizeof snapped);
        t.area = snapped_area;
    }
    return t;
}

cell_block chart_find_home(const chart *c, const sheet *s, chart_member member) {
    lattice_triangle t = chart_project(c, s, member.home);
    cell_block home;
    for (int axis = 0; axis < 2; axis++) {
        double centre = (t.corners[0].at[axis] + t.corners[1].at[axis] + t.corners[2].at[axis]) / 3;
        home.lo[axis] = min_u32((uint32_t)centre, c->size[axis] - 1);
        home.hi[axis] = home.lo[axis] + 1;
    }
    return home;
}

void polygon_of_triangle(const lattice_triangle *t, polygon *p) {
    p->count = 3;
    p->corners[0] = t->corners[0];
    p->corners[1] = t->corners[t->area < 0 ? 2 : 1];
    p->corners[2] = t->corners[t->area < 0 ? 1 : 2];
}

// This is Sutherland and Hodgman's step. It keeps what lies on the `side` of the line, which is 1 or -1.
static void cut(const polygon *p, int axis, double line, double side, polygon *part) {
    part->count = 0;
    for (uint32_t i = 0; i < p->count; i++) {
        lattice_point a = p->corners[i], b = p->corners[i + 1 < p->count ? i + 1 : 0];
        double from = side * (a.at[axis] - line), to = side * (b.at[axis] - line);
        if (from >= 0)
            part->corners[part->count++] = a;
        if (from * to < 0) {
            lattice_point *crossing = &part->corners[part->count++];
            crossing->at[axis] = line;
            crossing->at[!axis] = a.at[!axis] + (b.at[!axis] - a.at[!axis]) * from / (from - to);
        }
    }
}

void polygon_clip(const polygon *p, int axis, double lo, double hi, polygon *part) {
    polygon half;
    cut(p, axis, lo, 1, &half);
    cut(&half, axis, hi, -1, part);
}

void polygon_clip_to_block(const polygon *p, cell_block block, polygon *part) {
    polygon rows;
    polygon_clip(p, 1, block.lo[1], block.hi[1], &rows);
    polygon_clip(&rows, 0, block.lo[0], block.hi[0], part);
}

cell_block polygon_cells(const polygon *p) {
    cell_block cells = {0};
    for (int axis = 0; axis < 2 && p->count > 0; axis++) {
        double lo = INFINITY, hi = 0;
        for (uint32_t i = 0; i < p->count; i++) {
            lo = lesser(lo, p->corners[i].at[axis]);
            hi = greater(hi, p->corners[i].at[axis]);
        }
        cells.lo[axis] = (uint32_t)greater(lo, 0);
        cells.hi[axis] = (uint32_t)hi + ((uint32_t)hi < hi);
    }
    return cells;
}

double polygon_measure(const polygon *p, lattice_point *centroid) {
    double twice = 0, moment[2] = {0, 0};
    const lattice_point *c = p->corners;
    for (uint32_t i = 2; i < p->count; i++) {
        double part = cross(c[0], c[i - 1], c[i]);
        twice += part;
        for (int axis = 0; axis < 2; axis++)
            moment[axis] += part * ((c[i - 1].at[axis] - c[0].at[axis]) + (c[i].at[axis] - c[0].at[axis]));
    }
    if (!(twice > 0))
        return 0;
    for (int axis = 0; axis < 2; axis++)
        centroid->at[axis] = c[0].at[axis] + moment[axis] / (3 * twice);
    return twice / 2;
}
