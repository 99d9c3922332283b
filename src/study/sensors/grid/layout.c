// Chooses the charts of a layout.
#include "base/integers.h"
#include "study/sensors/grid/faces.h"
#include "study/sensors/grid/polygon.h"

#include <float.h>

#define LEVEL_SINE 0.05 // A roof that falls by less, to drain, has its rows along its edges.
#define PLUMB_SINE 0.01f
#define MOST_SNAP 0.01   // Of a cell.
#define PIECES_A_CELL 16 // Long, thin triangles count as a cell for every so many pieces that they make.

typedef LIST_OF(chart_member) member_list;

// Some triangles as seen from one side.
typedef struct view {
    affine view_from_mesh;
    dbox bounds;
} view;

dvec3 layout_area_vector(const layout *l, uint32_t triangle, double *longest_edge) {
    dvec3 first = sheet_corner(l->sheet, triangle, 0);
    dvec3 a = affine_direction(&l->upright_from_mesh, dvec3_sub(sheet_corner(l->sheet, triangle, 1), first));
    dvec3 b = affine_direction(&l->upright_from_mesh, dvec3_sub(sheet_corner(l->sheet, triangle, 2), first));
    dvec3 c = dvec3_sub(a, b);
    if (longest_edge)
        *longest_edge = sqrt(greater(dvec3_dot(a, a), greater(dvec3_dot(b, b), dvec3_dot(c, c))));
    return dvec3_scale(dvec3_cross(a, b), affine_determinant(&l->upright_from_mesh) < 0 ? -0.5 : 0.5);
}

void layout_measure(layout *l) {
    dbox bounds = dbox_empty();
    double length = 0;
    for (uint32_t t = 0; t < l->sheet->mesh.triangle_count; t++) {
        double longest, area = dvec3_length(layout_area_vector(l, t, &longest));
        l->area += area;
        length += area > 0 ? longest : 0;
        for (int corner = 0; corner < 3 && area > 0; corner++)
            bounds = dbox_with_point(bounds, sheet_corner(l->sheet, t, corner));
    }
    if (dbox_is_empty(bounds))
        return;
    dbox reach = dbox_union(bounds, dbox_scaled(bounds, -1));
    l->rounding = FLT_EPSILON * dbox_diagonal(dbox_mapped(reach, &l->upright_from_mesh)) / 2;
    length = greater(length / PIECES_A_CELL, dbox_diagonal(dbox_mapped(bounds, &l->upright_from_mesh)));
    l->demand = greater(l->area / l->spacing, length) / l->spacing;
}

static view view_of(const layout *l, dvec3 normal, dvec3 along, const chart_member *members, size_t count) {
    dvec3 up = dvec3_normalize(dvec3_cross(normal, along)), right = dvec3_cross(up, normal);
    affine view_from_upright = {
        {{right.x, right.y, right.z, 0}, {up.x, up.y, up.z, 0}, {normal.x, normal.y, normal.z, 0}}};
    view v = {affine_multiply(&view_from_upright, &l->upright_from_mesh), dbox_empty()};
    for (size_t i = 0; i < count; i++)
        for (int corner = 0; corner < 3; corner++)
            v.bounds =
                dbox_with_point(v.bounds, affine_point(&v.view_from_mesh,
                                                       sheet_corner(l->sheet, members[i].triangle, corner)));
    return v;
}

// The lattice is centred on the bounds, so the cells at a rectangle's edges are at least half as wide as the
// rest. It is fitted to bounds that rounding has made a little too wide, and so is a single row or column,
// which then keeps its precision at any spacing.
static chart chart_of(const layout *l, const view *v) {
    chart c = {0};
    double centre[3], extent[3];
    dvec3_store(centre, dbox_centre(v->bounds));
    dvec3_store(extent, dvec3_sub(v->bounds.hi, v->bounds.lo));
    for (int axis = 0; axis < 3; axis++) {
        double scale = 1 / l->spacing, middle = 0;
        if (axis < 2) {
            double slack = lesser(2 * l->rounding * scale, MOST_SNAP);
            c.size[axis] = (uint32_t)greater(ceil(extent[axis] * scale - slack), 1);
            bool is_fitted = extent[axis] * scale > c.size[axis] || (c.size[axis] == 1 && extent[axis] > 0);
            scale = is_fitted ? c.size[axis] / extent[axis] : scale;
            c.snap[axis] = c.size[axis] == 1 ? 0 : (float)slack;
            middle = c.size[axis] / 2.0;
        }
        for (int i = 0; i < 3; i++)
            c.lattice_from_mesh.m[axis][i] = v->view_from_mesh.m[axis][i] * scale;
        c.lattice_from_mesh.m[axis][3] = middle - centre[axis] * scale;
    }
    return c;
}

static dvec3 level_across(dvec3 normal) {
    return (dvec3){normal.z, 0, -normal.x};
}

static view view_of_face(const face_set *set, const flat_face *face, const chart_member *members) {
    dvec3 normal = {0, 0, 0};
    for (uint32_t i = 0; i < face->count; i++)
        normal = dvec3_add(normal, layout_area_vector(set->layout, members[i].triangle, NULL));
    normal = dvec3_normalize(normal);
    dvec3 along = level_across(normal);
    return view_of(set->layout, normal, dvec3_length(along) < LEVEL_SINE ? face_direction(set, face) : along,
                   members, face->count);
}

// A facet has its own lattice only if it is a wall or a roof in its own right, such as one with rounded
// edges or a low pitch. If every facet of a terrain had one, the count would follow the triangles.
static bool facet_stands_alone(const layout *l, const flat_face *face, const view *v, double cells,
                               double fill) {
    double share = face->area / face->smooth_area, thickness = v->bounds.hi.z - v->bounds.lo.z;
    bool is_flat = thickness <= 1e-4 * dbox_diagonal(v->bounds) + 2 * l->rounding;
    return is_flat && (share >= 1.0 / 8 || (fill >= 0.6 && (share >= 1.0 / 32 || cells >= 64)));
}

// Walls, floors and panels stand plumb, lie level, or are rectangles with a level edge. Leaves do not.
static bool is_set_square(const flat_face *face, const view *v, vec3 normal) {
    dvec3 size = dvec3_sub(v->bounds.hi, v->bounds.lo);
    return fabsf(normal.y) < PLUMB_SINE || hypotf(normal.x, normal.z) < PLUMB_SINE ||
           face->area >= 0.99 * size.x * size.y;
}

// Returns the side that a normal is nearest to: up, down, and then along X and Z. Up and down win ties.
static int side_of(vec3 n) {
    if (fabsf(n.y) >= 0.999f * fabsf(n.x) && fabsf(n.y) >= 0.999f * fabsf(n.z))
        return n.y < 0;
    return fabsf(n.x) >= 0.999f * fabsf(n.z) ? 2 + (n.x < 0) : 4 + (n.z < 0);
}

// Gives a face a chart, or else adds it to the triangles of the six sides. `members` is scratch.
static bool chart_face(layout *l, const face_set *set, const flat_face *face, chart_member *members,
                       member_list sides[6]) {
    const uint32_t *triangles = set->triangles + face->first;
    double cells = face->area / l->spacing / l->spacing;
    bool goes_whole = false;
    if (!face->is_facet || (cells >= 1 && (face->count > 1 || face->area >= face->smooth_area / 8))) {
        for (uint32_t i = 0; i < face->count; i++)
            members[i] = (chart_member){triangles[i], SCENE_NONE};
        view v = view_of_face(set, face, members);
        chart c = chart_of(l, &v);
        double fill = cells / c.size[0] / c.size[1];
        bool is_square = is_set_square(face, &v, set->normals[triangles[0]]);
        uint32_t span = max_u32(c.size[0], c.size[1]);
        goes_whole = !face->is_facet && (span == 1 || (!is_square && span == 2 && cells <= 2));
        // Edges add cells, so a small face stands alone only if it fills a fair share of its own.
        bool is_worth = is_square ? cells >= 2 || fill >= (span == 1 ? 0.5 : 0.25) : cells >= 8;
        if (face->is_facet ? facet_stands_alone(l, face, &v, cells, fill) : is_worth || set->faces.count == 1)
            return layout_add_chart(l, &c, members, face->count);
    }
    member_list *side = &sides[side_of(set->normals[triangles[0]])];
    for (uint32_t i = 0; i < face->count; i++) {
        chart_member member = {triangles[i], goes_whole ? triangles[0] : SCENE_NONE};
        if (!LIST_ADD(*side, member))
            return false;
    }
    return true;
}

static bool chart_side(layout *l, int side, const member_list *members) {
    static const dvec3 normals[6] = {{0, 1, 0}, {0, -1, 0}, {1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}};
    dvec3 along = side < 2 ? (dvec3){1, 0, 0} : level_across(normals[side]);
    view v = view_of(l, normals[side], along, members->at, members->count);
    chart c = chart_of(l, &v);
    c.is_layered = true;
    return layout_add_chart(l, &c, members->at, members->count);
}

bool layout_plan(layout *l) {
    face_set set;
    member_list sides[6] = {0};
    chart_member *members = malloc(l->sheet->mesh.triangle_count * sizeof *members);
    bool ok = faces_find(&set, l) && members;
    for (size_t i = 0; ok && i < set.faces.count; i++)
        ok = chart_face(l, &set, &set.faces.at[i], members, sides);
    faces_free(&set);
    free(members);
    for (int side = 0; side < 6; side++) {
        ok = ok && (sides[side].count == 0 || chart_side(l, side, &sides[side]));
        free(sides[side].at);
    }
    return ok;
}

void layout_free(layout *l) {
    for (size_t i = 0; i < l->patches.count; i++)
        free(l->patches.at[i].cells);
    free(l->charts.at);
    free(l->patches.at);
    free(l->members.at);
}
