#include "render/common/punctual.h"

#include "base/anchor.h"
#include "render/common/instance_records.h"

#include <string.h>

static const uint32_t kinds[] = {
    [SCENE_LIGHT_SUN] = PUNCTUAL_SUN,
    [SCENE_LIGHT_POINT] = PUNCTUAL_POINT,
    [SCENE_LIGHT_SPOT] = PUNCTUAL_SPOT,
};

static const gn_light_kind shadow_kinds[] = {
    [SCENE_LIGHT_SUN] = GN_LIGHT_SUN,
    [SCENE_LIGHT_POINT] = GN_LIGHT_POINT,
    [SCENE_LIGHT_SPOT] = GN_LIGHT_SPOT,
};

// A node that is scaled to nothing has no direction, and its light shines down.
static vec3 axis_of(const light_pose *pose) {
    bool has_direction = dvec3_length(pose->back) > 0;
    return has_direction ? vec3_rounded(dvec3_scale(dvec3_normalize(pose->back), -1)) : (vec3){0, -1, 0};
}

punctual_light punctual_light_of(const scene_light *light, const light_pose *pose) {
    double edge = cos((double)light->outer_cone);
    punctual_light record = {
        .kind = kinds[light->kind],
        .intensity = vec3_rounded(dvec3_scale(dvec3_from_floats(light->color), scene_light_intensity(light))),
        .cone_scale = (float)(1 / fmax(cos((double)light->inner_cone) - edge, 1e-6)),
        .axis = axis_of(pose),
        .cone_cosine = (float)edge};
    if (light->kind == SCENE_LIGHT_SUN) {
        record.offset = (vec3){-record.axis.x, -record.axis.y, -record.axis.z};
    } else {
        record.anchor = anchor_near(pose->position);
        record.offset = vec3_rounded(dvec3_sub(pose->position, anchor_position(record.anchor)));
        record.inverse_range = light->range > 0 ? 1 / light->range : 0;
    }
    return record;
}

gn_light_desc shadow_light_of(const scene_light *light, const light_pose *pose) {
    gn_light_desc desc = gn_default_light();
    vec3 axis = axis_of(pose);
    desc.kind = shadow_kinds[light->kind];
    desc.mask = light->kind == SCENE_LIGHT_SUN ? MASK_OF_SUNS : MASK_OF_LAMPS;
    desc.casts_shadow = light->casts_shadow;
    dvec3_store(desc.position, pose->position);
    memcpy(desc.direction, &axis, sizeof desc.direction);
    desc.range = light->range > 0 ? light->range : INFINITY;
    desc.cone_angle = light->outer_cone;
    desc.radius = light->size;
    return desc;
}
