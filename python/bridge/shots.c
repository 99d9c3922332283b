// Loads, stages and poses a scene as the command does.
#include "private/objects.h"

#include "cli/flags/sequence.h"
#include "cli/poses/camera_file.h"
#include "host/names.h"
#include "host/sunlight.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

void gnp_get_source(const gnp_options *parsed, gnr_load_desc *desc) {
    *desc = shot_source(parsed->o.scenes.words[0], &parsed->settings);
    desc->warn = NULL;
}

gnr_sky *gnp_load_sky(const gnp_options *parsed, char *error) {
    shot_settings settings = parsed->settings;
    return shot_load_sky(&settings, (failure *)error) ? settings.sky : NULL;
}

gnr_scene *gnp_load(const gnp_options *parsed, uint32_t variant,
                    void (*hear)(void *user, bool is_warning, const char *message), char *error) {
    shot_settings settings = parsed->settings;
    if (names_ask_all_variants(&settings))
        settings.variant = (selector){.has_number = variant != GNR_NONE, .number = variant};
    return shot_load_scene_telling((shot_listener){hear, NULL}, parsed->o.scenes.words[0], &settings,
                                   (failure *)error);
}

gnp_shot *gnp_stage(const gnp_options *parsed, gnr_scene *scene, gnr_sky *sky, const gnr_camera *cameras,
                    uint32_t camera_count, bool lasts,
                    void (*hear)(void *user, bool is_warning, const char *message), char *error) {
    failure *why = (failure *)error;
    shot_settings settings = parsed->settings;
    settings.sky = sky;
    if (camera_count > 0)
        settings.listed = (camera_list){camera_count, cameras, .is_metered = true};
    settings.when = sunlight_highest(&settings);
    // Each frame chooses it, so a wrong name cannot fail a staging that has taken place.
    settings.shown_light = (selector){0};
    // Each frame sets its key, which must not stay. But a reference scene is metered only if it is given one.
    if (lasts && !shot_source(parsed->o.scenes.words[0], &settings).reference)
        settings.key = NAN;
    gnp_shot *s = calloc(1, sizeof *s);
    if ((s || FAIL(why, "out of memory")) &&
        shot_stage_telling((shot_listener){hear, NULL}, &s->staged, scene, parsed->o.scenes.words[0],
                           &settings, sequence_motion(&parsed->o), why) &&
        framing_start(s, &parsed->o, &settings, why))
        return s;
    gnp_destroy_shot(s);
    return NULL;
}

void gnp_destroy_shot(gnp_shot *staged) {
    if (staged)
        free(staged->metered);
    free(staged);
}

// A scene that was staged at rest still plays its first animation when a time is asked for.
static bool adapt(shot *s, const gnp_options *parsed, failure *why) {
    gnr_scene_info info = gnr_default_scene_info();
    if (!gnr_get_scene_info(s->scene, &info, why->message))
        return false;
    if (s->staging.sun == GNR_NONE && !isnan(parsed->settings.turn_sun[0]))
        return FAIL(why, "--turn-sun or a later --sun needs a sun; give --sun to Scene(), or call "
                         "add_light(\"sun\") and then meter()");
    if (s->animation == GNR_NONE && info.animation_count > 0 && sequence_motion(&parsed->o).is_animated)
        s->animation = 0;
    return shot_select_light(s, &parsed->settings, why);
}

// This poses the scene once, which for a large one takes as long as a GPU takes to draw a view.
static bool list_cameras(const options *o, shot *s, shot_settings *settings, struct frame_range frames,
                         gnr_camera *cameras, failure *why) {
    frame_state *states = malloc(frames.count * sizeof *states);
    bool ok = (states || FAIL(why, "out of memory")) &&
              sequence_record(o, s, settings, frames, cameras, states, why);
    free(states);
    return ok;
}

bool gnp_pose(gnp_shot *staged, const gnp_options *parsed, bool has_cameras, uint32_t view, uint32_t first,
              uint32_t count, gnr_camera *cameras, gnr_frame_desc *frame, char *error) {
    failure *why = (failure *)error;
    shot_settings settings = parsed->settings;
    if (settings.views.count > 0)
        settings.views = (view_list){1, &settings.views.views[view]};
    shot s;
    bool ok = framing_follow(staged, &parsed->o, &settings, has_cameras, &s, why) && adapt(&s, parsed, why);
    uint32_t last = count - 1;
    return ok &&
           (last == 0 ||
            list_cameras(&parsed->o, &s, &settings, (struct frame_range){first, last}, cameras, why)) &&
           sequence_pose(&parsed->o, &s, &settings, first + last, &cameras[last], frame, why);
}

bool gnp_write_poses(gnp_shot *staged, const gnp_options *parsed, const char *path, char *error) {
    failure *why = (failure *)error;
    shot s;
    if (!framing_follow(staged, &parsed->o, &parsed->settings, false, &s, why) || !adapt(&s, parsed, why))
        return false;
    transforms t;
    bool ok = camera_file_record(&t, &parsed->o, &s, options_frames(&parsed->o), why) &&
              transforms_write(&t, path, (transforms_extras){0}, why);
    // That has gone through each of the views.
    if (parsed->settings.views.count > 1)
        staged->now = (framing){0};
    transforms_free(&t);
    return ok;
}

bool gnp_progress(void *stop, double done) {
    (void)done;
    return atomic_load((atomic_int *)stop) == 0;
}
