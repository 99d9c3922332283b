#include "stage/look/sun.h"

#include "stage/look/fill.h"
#include "stage/look/sky.h"

static bearing bearing_of_light(const scene *s, uint32_t light) {
    return bearing_of(affine_column(&s->nodes[s->lights[light].node].world_from_node, 2));
}

bool sun_mount_create(sun_mount *m, scene *s, bool is_placed) {
    *m = (sun_mount){.light = SCENE_NONE, .is_placed = is_placed, .other_elevation = -90, .day_sky = s->sky};
    for (uint32_t i = 0; i < s->light_count; i++)
        if (light_is_shining_sun(&s->lights[i]) &&
            (m->light == SCENE_NONE || s->lights[i].intensity > s->lights[m->light].intensity))
            m->light = i;
    if (m->light == SCENE_NONE)
        return true;
    for (uint32_t i = 0; i < s->light_count; i++)
        if (i != m->light && light_is_shining_sun(&s->lights[i]))
            m->other_elevation = fmax(m->other_elevation, bearing_of_light(s, i).elevation);
    scene_node *node = scene_add_node(s, SCENE_NONE, affine_identity());
    if (!node)
        return false;
    node->moving = true;
    scene_place(s);
    m->own_node = s->lights[m->light].node;
    m->turned_node = s->node_count - 1;
    m->intensity = s->lights[m->light].intensity;
    m->at_rest = sun_mount_bearing(m, s);
    return true;
}

void sun_mount_set_key(sun_mount *m, scene *s, double lux) {
    double white = key_within_limits(lux) / PI;
    s->has_look = true;
    s->exposure_ev100 = log2(white / 1.2);
    s->emissive_luminance = white;
    m->day_sky =
        sky_map_is_shown(s->sky_map)
            ? sky_even(white * PI / m->map_key)
            : sky_by_day(white, bearing_direction(m->light == SCENE_NONE ? DEFAULT_SUN : m->at_rest));
    if (m->light != SCENE_NONE && s->lights[m->light].is_hazy)
        sky_add_haze(&m->day_sky);
    m->day_sky.map = s->sky_map;
    m->day_sky.map_turn = isnan(m->map_turn) ? 0 : (float)(remainder(m->map_turn, 360) / 360);
}

// A map with no sun of its own, such as a studio's, has nothing to do with the scene's.
static bool follows_sun(const sky_map *map) {
    return !sky_map_is_shown(map) || sky_map_has_sun(map);
}

static void pose_sun_and_sky(const sun_mount *m, scene *s, bearing turn, uint32_t animation, double time) {
    bool is_turned = m->light != SCENE_NONE && !isnan(turn.azimuth);
    if (is_turned)
        s->nodes[m->turned_node].parent_from_node =
            affine_look_at((dvec3){0, 0, 0}, dvec3_scale(bearing_direction(turn), -1));
    // An animation may dim the sun or hide its own node, wherever it is turned.
    if (m->light != SCENE_NONE) {
        s->lights[m->light].node = m->own_node;
        s->lights[m->light].intensity = m->intensity;
    }
    scene_pose(s, animation, time);
    s->sky = m->day_sky;
    if (m->light == SCENE_NONE)
        return;

    scene_light *sun = &s->lights[m->light];
    sun->node = is_turned ? m->turned_node : m->own_node;
    bearing now = is_turned ? turn : sun_mount_bearing(m, s);
    bool is_placed = is_turned || m->is_placed;
    sun->intensity = is_placed && now.elevation < 0 ? 0 : sun->intensity;
    const sky_map *map = s->sky.map;
    if (!follows_sun(map))
        return;
    if (map && isnan(m->map_turn)) {
        bearing own = sky_map_has_sun(map) ? bearing_of(map->sun.direction) : DEFAULT_SUN;
        s->sky.map_turn = (float)(remainder(now.azimuth - own.azimuth, 360) / 360);
    }
    if (now.azimuth != m->at_rest.azimuth || now.elevation != m->at_rest.elevation) {
        // A scene may have set its glow beside its sun, and there it stays.
        bearing glow = bearing_of(dvec3_from_floats(m->day_sky.glow_direction));
        sky_set_glow(&s->sky,
                     bearing_direction((bearing){glow.azimuth + now.azimuth - m->at_rest.azimuth,
                                                 glow.elevation + now.elevation - m->at_rest.elevation}));
    }
    sky_darken(&s->sky, is_placed ? now.elevation : fmax(now.elevation, m->other_elevation));
}

void sun_mount_pose(const sun_mount *m, scene *s, bearing turn, uint32_t animation, double time) {
    pose_sun_and_sky(m, s, turn, animation, time);
    sun_mount_set_fill(m, s);
}

void sun_mount_set_fill(const sun_mount *m, scene *s) {
    s->fill = sun_mount_is_studio(m) ? fill_of_studio(&s->sky, m->studio_radius)
                                     : fill_of_reading(&m->bounce, s, &m->day_sky);
}

bearing sun_mount_bearing(const sun_mount *m, const scene *s) {
    return bearing_of_light(s, m->light);
}
