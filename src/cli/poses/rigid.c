#include "cli/poses/rigid.h"

#include "base/linear.h"

#include <string.h>

#define MOST_SKEW 0.02 // It allows for a matrix that was rounded to two decimals.

static double axes_difference(const affine *a, const affine *b) {
    double most = 0;
    for (int i = 0; i < 3; i++)
        most = fmax(most, dvec3_length(dvec3_sub(affine_column(a, i), affine_column(b, i))));
    return most;
}

static affine rigid_part(const affine *a) {
    dvec3 back = dvec3_normalize(affine_column(a, 2));
    dvec3 right = dvec3_normalize(dvec3_cross(affine_column(a, 1), back));
    return affine_from_columns(right, dvec3_cross(back, right), back, affine_column(a, 3));
}

void rigid_straighten(gnr_camera *camera) {
    affine given = affine_from_doubles(camera->world_from_camera);
    affine rigid = rigid_part(&given);
    if (axes_difference(&given, &rigid) > 1e-12)
        memcpy(camera->world_from_camera, rigid.m, sizeof rigid.m);
}

bool rigid_place(gnr_camera *camera, const double *rows, const char *name, failure *why) {
    if (fabs(rows[12]) + fabs(rows[13]) + fabs(rows[14]) + fabs(rows[15] - 1) > 1e-4)
        return FAIL(why, "the last row of %s is not 0, 0, 0, 1; is it transposed?", name);
    affine given;
    memcpy(given.m, rows, sizeof given.m);
    affine rigid = rigid_part(&given),
           unit = affine_from_columns(dvec3_normalize(affine_column(&given, 0)),
                                      dvec3_normalize(affine_column(&given, 1)),
                                      dvec3_normalize(affine_column(&given, 2)), affine_column(&given, 3));
    if (affine_determinant(&unit) < -0.5)
        return FAIL(why, "%s is mirrored, so its axes are not right-handed", name);
    if (!(affine_determinant(&unit) > 0.5) || axes_difference(&unit, &rigid) > MOST_SKEW)
        return FAIL(why, "the axes of %s are not at right angles", name);
    if (dvec3_length(affine_column(&given, 3)) > GNR_MAX_COORDINATE)
        return FAIL(why, "%s puts the camera beyond %g", name, GNR_MAX_COORDINATE);
    memcpy(camera->world_from_camera, given.m, sizeof given.m);
    rigid_straighten(camera);
    return true;
}

void rigid_turn_z_up(gnr_camera *camera) {
    for (int column = 0; column < 4; column++) {
        double y = camera->world_from_camera[1][column];
        camera->world_from_camera[1][column] = camera->world_from_camera[2][column];
        camera->world_from_camera[2][column] = -y;
    }
}
