#include "stage/look/lighting.h"

#include "stage/look/clouds.h"

// Beside lights that set the key, a map gives at most this share of it.
#define MOST_BESIDE_LIGHTS 0.5

// The sky's own sun turns with it.
static bool add_sun_of_sky(const staging *t, bearing place) {
    place.azimuth += isnan(t->options->sky_turn) ? 0 : t->options->sky_turn;
    return lights_add_sun(t->scene, place);
}

static bool add_sun_of_map(const staging *t) {
    scene *s = t->scene;
    const stage_options *o = t->options;
    bool has_sun = false;
    for (uint32_t i = 0; i < s->light_count; i++)
        has_sun |= light_is_shining_sun(&s->lights[i]);
    if (has_sun)
        note_say(o->listener, "the sky's sun takes the place of its own; --sun AZ,EL places another");
    lights_remove_suns(s);
    if (!add_sun_of_sky(t, bearing_of(o->sky->sun.direction)))
        return false;
    scene_light *sun = &s->lights[s->light_count - 1];
    dvec3 lux = o->sky->sun.illuminance;
    double strongest = strongest_of(lux);
    sun->color[0] = (float)(lux.x / strongest);
    sun->color[1] = (float)(lux.y / strongest);
    sun->color[2] = (float)(lux.z / strongest);
    sun->intensity = (float)(STAGE_SUN_LUX * strongest / o->sky->key);
    sun->size = (float)o->sky->sun.radius;
    sun->is_of_map = true;
    return true;
}

static bool add_default_sun(const staging *t) {
    scene *s = t->scene;
    if (!add_sun_of_sky(t, DEFAULT_SUN))
        return false;
    scene_light *sun = &s->lights[s->light_count - 1];
    sun->size = (float)radians(DEFAULT_SUN_RADIUS);
    sun->intensity *= (float)DEFAULT_SUN_SHARE;
    sun->is_hazy = true;
    return true;
}

bool staging_choose_lights(const staging *t) {
    scene *s = t->scene;
    const stage_options *o = t->options;
    bool ok = true;
    if (o->studio)
        lights_remove_own(s);
    if (!isnan(o->sun.azimuth)) {
        lights_remove_suns(s);
        ok = lights_add_sun(s, o->sun);
    } else if (sky_map_has_sun(o->sky)) {
        ok = add_sun_of_map(t);
    } else if (!o->sky && lights_first_shining(s) == SCENE_NONE) {
        if (s->light_count > 0)
            note_say(o->listener, "every light is dark, so a sun is added; --sun AZ,EL places it");
        ok = add_default_sun(t);
    }
    for (uint32_t i = 0; i < s->light_count; i++) {
        double size = s->lights[i].kind == SCENE_LIGHT_SUN ? o->sun_size : o->lamp_size;
        if (!isnan(size))
            s->lights[i].size = (float)size;
    }
    return ok || staging_out_of_memory(t);
}

bool staging_mount_sun(const staging *t) {
    scene *s = t->scene;
    const stage_options *o = t->options;
    sun_mount *sun = &t->view->sun;
    if (!sun_mount_create(sun, s, !isnan(o->sun.azimuth) || sky_map_has_sun(o->sky)))
        return staging_out_of_memory(t);
    if (sun->light == SCENE_NONE && !isnan(o->turn.azimuth))
        return FAIL(t->why, "the scene has no sun to turn; --sun AZ,EL adds one");
    if (sun->light != SCENE_NONE && !sun->is_placed && !o->sky && isnan(o->turn.azimuth) &&
        fmax(sun->at_rest.elevation, sun->other_elevation) < -0.1)
        note_say(o->listener, "its sun is below the horizon, so the sky is dark; --turn-sun AZ,EL raises it");
    return true;
}

bool staging_mount_sky(const staging *t) {
    scene *s = t->scene;
    const stage_options *o = t->options;
    sun_mount *sun = &t->view->sun;
    if (!o->sky && s->has_look) {
        if (!isnan(o->sky_turn))
            note_say(o->listener, "its sky has no map to turn; --turn-sun AZ,EL turns its sun");
        return true;
    }
    s->sky_map = o->sky ? sky_map_hold(o->sky) : clouds_create(t->why);
    sun->map_turn = o->sky_turn;
    sun->studio_radius = o->studio ? t->radius : 0;
    if (o->sky) {
        bool is_alone = sun->light == SCENE_NONE ? lights_first_shining(s) == SCENE_NONE
                                                 : s->lights[sun->light].is_of_map;
        sun->map_key = fmax(o->sky->key, is_alone ? 0 : o->sky->sunless_key / MOST_BESIDE_LIGHTS);
    }
    return s->sky_map != NULL;
}
