#include "shadows/lights/emitter.h"

#define NO_CONE (-2.0f) // No direction has a lower cosine.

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
