#include "stage/look/lighting.h"

bool staging_choose_lights(const staging *t) {
    scene *s = t->scene;
    const stage_options *o = t->options;
    bool ok = true;
    if (!isnan(o->sun.azimuth)) {
        lights_remove_suns(s);
        ok = lights_add_sun(s, o->sun);
    } else if (lights_first_shining(s) == SCENE_NONE) {
        if (s->light_count > 0)
            note_say(o->listener, "every light is dark, so a sun is added; --sun AZ,EL places it");
        ok = lights_add_sun(s, DEFAULT_SUN);
        if (ok)
            s->lights[s->light_count - 1].size = (float)radians(DEFAULT_SUN_RADIUS);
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
    if (!sun_mount_create(sun, s, !isnan(o->sun.azimuth)))
        return staging_out_of_memory(t);
    if (sun->light == SCENE_NONE && !isnan(o->turn.azimuth))
        return FAIL(t->why, "the scene has no sun to turn; --sun AZ,EL adds one");
    if (sun->light != SCENE_NONE && !sun->is_placed && isnan(o->turn.azimuth) &&
        fmax(sun->at_rest.elevation, sun->other_elevation) < -0.1)
        note_say(o->listener, "its sun is below the horizon, so the sky is dark; --turn-sun AZ,EL raises it");
    return true;
}
