// The test is the generalised winding number (Jacobson, Kavan and Sorkine-Hornung 2013). From a point of a
// closed surface, the rest of it fills half of all directions. From a point of a flat sheet, it fills none.
#include "scene/closure.h"

#define WITNESSES 7u

// These are shares of that half. A hemisphere has 0.5.
#define LEAST_NEARLY_CLOSED 0.75
#define LEAST_CLOSED 0.99

static dvec3 corner_of(const scene_mesh *mesh, uint32_t triangle, uint32_t corner) {
    return dvec3_from_floats(mesh->positions + 3 * (size_t)mesh->indices[3 * (size_t)triangle + corner]);
}

dvec3 triangle_area_vector(const scene_mesh *mesh, uint32_t triangle) {
    dvec3 first = corner_of(mesh, triangle, 0);
    return dvec3_cross(dvec3_sub(corner_of(mesh, triangle, 1), first),
                       dvec3_sub(corner_of(mesh, triangle, 2), first));
}

// Within a triangle, the points follow the R2 sequence (Roberts 2018).
void mesh_spread_points(const scene_mesh *mesh, uint32_t count, triangle_point *points) {
    double whole = 0, passed = dvec3_length(triangle_area_vector(mesh, 0));
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        whole += dvec3_length(triangle_area_vector(mesh, i));
    for (uint32_t i = 0, triangle = 0; i < count; i++) {
        while (passed < whole * (i + 0.5) / count && triangle + 1 < mesh->triangle_count)
            passed += dvec3_length(triangle_area_vector(mesh, ++triangle));
        double u = fmod(0.3 + i * 0.7548776662466927, 1), v = fmod(0.3 + i * 0.5698402909980532, 1);
        points[i] = u + v > 1 ? (triangle_point){triangle, 1 - u, 1 - v} : (triangle_point){triangle, u, v};
    }
}

// Returns half of a triangle's signed solid angle (Van Oosterom and Strackee 1983). Most are so small that
// the tangent is as good.
static double half_solid_angle(const scene_mesh *mesh, uint32_t triangle, dvec3 from) {
    dvec3 a = dvec3_sub(corner_of(mesh, triangle, 0), from),
          b = dvec3_sub(corner_of(mesh, triangle, 1), from),
          c = dvec3_sub(corner_of(mesh, triangle, 2), from);
    double to_a = dvec3_length(a), to_b = dvec3_length(b), to_c = dvec3_length(c);
    double y = dvec3_dot(a, dvec3_cross(b, c)),
           x = to_a * to_b * to_c + dvec3_dot(a, b) * to_c + dvec3_dot(b, c) * to_a + dvec3_dot(c, a) * to_b;
    return fabs(y) < 0.03 * x ? y / x : atan2(y, x);
}

// Each other shell around the point adds a whole number to the winding number.
static double closed_share_at(const scene_mesh *mesh, triangle_point point) {
    double place[3], sum = 0;
    for (int axis = 0; axis < 3; axis++)
        place[axis] = sample_attribute(mesh, mesh->positions + axis, 3, point);
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        sum += i == point.triangle ? 0 : half_solid_angle(mesh, i, dvec3_from_doubles(place));
    return 2 * fabs(remainder(sum / (2 * PI), 1));
}

closure mesh_closure(const scene_mesh *mesh) {
    triangle_point witnesses[WITNESSES];
    mesh_spread_points(mesh, WITNESSES, witnesses);
    uint32_t closed = 0, open = 0;
    for (uint32_t i = 0; i < WITNESSES && 2 * open < WITNESSES; i++) {
        double share = closed_share_at(mesh, witnesses[i]);
        closed += share >= LEAST_CLOSED;
        open += share < LEAST_NEARLY_CLOSED;
    }
    return closed == WITNESSES    ? CLOSURE_CLOSED
           : 2 * open < WITNESSES ? CLOSURE_NEARLY_CLOSED
                                  : CLOSURE_SHEET;
}
