#include "scene/sky.h"

#define HAZE_DEPTH 0.06

static dvec3 blend(dvec3 from, dvec3 to, double share) {
    return dvec3_add(dvec3_scale(from, 1 - share), dvec3_scale(to, share));
}

dvec3 sky_luminance_toward(const scene_sky *sky, dvec3 direction) {
    double up = fmin(fmax(direction.y, 0), 1);
    double glow = pow(fmax(dvec3_dot(direction, dvec3_from_floats(sky->glow_direction)), 0), 8) * pow(1 - up, 3);
    dvec3 above = dvec3_add(blend(dvec3_from_floats(sky->horizon), dvec3_from_floats(sky->zenith), sqrt(up)),
                            dvec3_scale(dvec3_from_floats(sky->glow), glow));
    double clear = fmin(fmax(direction.y / HAZE_DEPTH + 1, 0), 1);
    return blend(dvec3_from_floats(sky->ground), above, clear * clear * (3 - 2 * clear));
}
