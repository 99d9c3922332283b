#include "stage/framing/sphere.h"

#include "stage/sight/probe.h"

// Equal steps of height cut a sphere into bands of equal area. The spiral starts at the model's front, +Z.
affine sphere_place_camera(const view_sphere *sphere, uint32_t index, uint32_t count) {
    double height = 1 - (sphere->is_halved ? 1 : 2) * (index + 0.5) / count;
    double across = sqrt(1 - height * height), angle = index * GOLDEN_ANGLE;
    dvec3 back = {across * sin(angle), height, across * cos(angle)}, right = {cos(angle), 0, -sin(angle)};
    return affine_from_columns(right, dvec3_cross(back, right), back,
                               dvec3_add(sphere->centre, dvec3_scale(back, sphere->radius)));
}
