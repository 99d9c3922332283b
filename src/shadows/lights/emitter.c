#include "shadows/lights/emitter.h"

#define NO_CONE (-2.0f) // No direction has a lower cosine.
#define ENDLESS 1e60    // A sweep this long leaves any world, and the square of its length is still finite.

static light_record describe_sun(const gn_light_desc *light, dvec3 origin) {
    (void)origin;
    return (light_record){.position = {-light->direction[0], -light->direction[1], -light->direction[2], 0},
                          .cone_cosine = NO_CONE,
                          .range = (float)MAX_COORDINATE,
                          .radius = sinf(light->radius)};
}

static double bound_sun(const gn_light_desc *light, dvec3 *centre) {
    (void)light;
    *centre = (dvec3){0, 0, 0};
    return INFINITY;
}

static light_record describe_ball(const gn_light_desc *light, dvec3 origin) {
    vec3 position = vec3_rounded(dvec3_sub(dvec3_from_doubles(light->position), origin));
    return (light_record){.position = {position.x, position.y, position.z, 1},
                          .cone_cosine = NO_CONE,
                          .range = light->range < MAX_COORDINATE ? light->range : (float)MAX_COORDINATE,
                          .radius = light->radius};
}

static double bound_ball(const gn_light_desc *light, dvec3 *centre) {
    *centre = dvec3_from_doubles(light->position);
    return light->range;
}

// A spot light is a ball that shines only into a cone.
static light_record describe_spot(const gn_light_desc *light, dvec3 origin) {
    light_record record = describe_ball(light, origin);
    if (light->cone_angle < (float)PI) {
        record.axis = (vec3){light->direction[0], light->direction[1], light->direction[2]};
        record.cone_cosine = cosf(light->cone_angle);
        record.cone_sine = sinf(light->cone_angle);
    }
    return record;
}

// A cone that is narrower than a half space fits a smaller ball than its range does.
static double bound_spot(const gn_light_desc *light, dvec3 *centre) {
    double range = bound_ball(light, centre), angle = light->cone_angle;
    if (isinf(range) || angle >= PI / 2)
        return range;
    double ahead = range * (angle < PI / 4 ? 0.5 / cos(angle) : cos(angle));
    *centre = dvec3_add(*centre, dvec3_scale(dvec3_from_floats(light->direction), ahead));
    return angle < PI / 4 ? ahead : range * sin(angle);
}

const emitter *gn_emitter_of(const gn_light_desc *light) {
    static const emitter emitters[] = {
        [GN_LIGHT_SUN] = {.describe = describe_sun, .bound = bound_sun},
        [GN_LIGHT_POINT] = {.describe = describe_ball, .bound = bound_ball, .may_be_cut = true},
        [GN_LIGHT_SPOT] = {.describe = describe_spot, .bound = bound_spot, .may_be_cut = true},
    };
    return &emitters[light->kind];
}

static bool may_touch_cone(const light_record *light, dbox from_lamp, double slack) {
    if (light->cone_cosine == NO_CONE)
        return true;
    dvec3 centre = dbox_centre(from_lamp), axis = dvec3_from_vec3(light->axis);
    double ahead = dvec3_dot(centre, axis), aside = dvec3_length(dvec3_sub(centre, dvec3_scale(axis, ahead)));
    return aside * light->cone_cosine - ahead * light->cone_sine <= dbox_diagonal(from_lamp) / 2 + slack;
}

static double gap_from_zero(double lo, double hi) {
    return lo > 0 ? lo : hi < 0 ? -hi : 0;
}

bool gn_cast_shadow(const light_record *light, dbox box, double slack, shadow_volume *shadow) {
    dvec3 back = {-light->position.x, -light->position.y, -light->position.z};
    if (light->position.w == 0) {
        double tangent = light->radius / sqrt(fmax(1.0 - (double)light->radius * light->radius, 1e-12));
        *shadow = (shadow_volume){box, dbox_widened((dbox){back, back}, 1.01 * tangent), 0, ENDLESS};
        return true;
    }
    // A ray to the lamp's disc passes within the disc's radius of the ray to its centre.
    box = dbox_widened(box, light->radius * (MAX_DISC_RADII * 1.01));
    dbox from_lamp = dbox_sum(box, (dbox){back, back});
    double distance = dvec3_length((dvec3){gap_from_zero(from_lamp.lo.x, from_lamp.hi.x),
                                           gap_from_zero(from_lamp.lo.y, from_lamp.hi.y),
                                           gap_from_zero(from_lamp.lo.z, from_lamp.hi.z)});
    double range = light->range + slack;
    if (distance > range || !may_touch_cone(light, from_lamp, slack))
        return false;
    *shadow = (shadow_volume){box, from_lamp, 0, distance * ENDLESS > range ? range / distance - 1 : ENDLESS};
    return true;
}
