#include "cli/sun.h"

#include <string.h>

static bearing bearing_of(dvec3 toward) {
    return (bearing){atan2(toward.x, -toward.z) / radians(1),
                     atan2(toward.y, hypot(toward.x, toward.z)) / radians(1)};
}

static dvec3 direction_of(bearing b) {
    double azimuth = radians(b.azimuth), elevation = radians(b.elevation);
    return (dvec3){sin(azimuth) * cos(elevation), sin(elevation), -cos(azimuth) * cos(elevation)};
}

bool sun_mount_create(sun_mount *m, scene *s, failure *why) {
    *m = (sun_mount){.light = SCENE_NONE};
    for (uint32_t i = 0; i < s->light_count; i++)
        if (s->lights[i].kind == SCENE_LIGHT_SUN &&
            (m->light == SCENE_NONE || s->lights[i].intensity > s->lights[m->light].intensity))
            m->light = i;
    if (m->light == SCENE_NONE)
        return true;
    scene_node *node = scene_add_node(s, SCENE_NONE, affine_identity());
    if (!node)
        return FAIL(why, "out of memory");
    node->moving = true;
    scene_place(s);
    m->own_node = s->lights[m->light].node;
    m->turned_node = s->node_count - 1;
    m->at_rest = sun_mount_bearing(m, s);
    memcpy(m->own_glow, s->sky.glow_direction, sizeof m->own_glow);
    return true;
}

void sun_mount_turn(const sun_mount *m, scene *s, bearing to) {
    if (m->light == SCENE_NONE)
        return;
    s->lights[m->light].node = isnan(to.azimuth) ? m->own_node : m->turned_node;
    memcpy(s->sky.glow_direction, m->own_glow, sizeof m->own_glow);
    if (isnan(to.azimuth))
        return;
    s->nodes[m->turned_node].parent_from_node =
        affine_look_at((dvec3){0, 0, 0}, dvec3_scale(direction_of(to), -1));
    // A scene may have set its glow beside its sun, and there it stays.
    bearing own = bearing_of(dvec3_from_floats(m->own_glow));
    dvec3 glow = direction_of((bearing){own.azimuth + to.azimuth - m->at_rest.azimuth,
                                        own.elevation + to.elevation - m->at_rest.elevation});
    memcpy(s->sky.glow_direction, (float[]){(float)glow.x, (float)glow.y, (float)glow.z}, sizeof m->own_glow);
}

bearing sun_mount_bearing(const sun_mount *m, const scene *s) {
    return bearing_of(affine_column(&s->nodes[s->lights[m->light].node].world_from_node, 2));
}
