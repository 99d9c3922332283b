#include "viewer/adaptation.h"

#include "host/sunlight.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define TOLERATED_STOPS 1.5 // Within them the exposure holds still as the camera moves.

// Three decimal digits keep the printed command short.
static double round_key(double lux) {
    char digits[32];
    snprintf(digits, sizeof digits, "%.3g", fmin(fmax(lux, GNR_MIN_KEY), GNR_MAX_KEY));
    return strtod(digits, NULL);
}

adaptation adaptation_begin(const shot *s, shot_settings *settings) {
    bool is_metered = !isnan(s->staging.metered_key);
    if (is_metered)
        settings->key = round_key(s->staging.metered_key);
    return (adaptation){.is_on = is_metered};
}

// Returns whether `last` was another view.
static bool replace_view(struct metered_view *last, struct metered_view view) {
    // The same bits are meant, NAN included.
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c)
    bool differs = memcmp(&view, last, sizeof view) != 0;
    *last = view;
    return differs;
}

static bool adapt_key(adaptation *a, const shot *s, shot_settings *settings, const gnr_camera *camera,
                      struct metered_view view) {
    double key;
    bool is_off = a->is_on && isnan(settings->exposure) && replace_view(&a->of_key, view) &&
                  gnr_meter_view(s->scene, camera, view.aspect, &key, NULL) &&
                  fabs(log2(key / settings->key)) > TOLERATED_STOPS;
    if (is_off)
        settings->key = round_key(key);
    return is_off;
}

// The fill covers the whole animation, so neither the time nor a place along a camera's path changes it.
static bool adapt_fill(adaptation *a, shot *s, const shot_settings *settings, const gnr_camera *camera,
                       struct metered_view view) {
    uint32_t follows = shot_is_aimed(settings) ? GNR_NONE : s->camera;
    if (follows != GNR_NONE)
        memset(view.world_from_camera, 0, sizeof view.world_from_camera);
    view.time = 0;
    view.key = settings->key;
    view.follows = follows;
    // A new pose brings in a new key.
    return replace_view(&a->of_fill, view) &&
           shot_pose(s, settings, settings->time, &(gnr_camera){0}, &(failure){0}) &&
           gnr_meter_fill(s->scene, camera, follows, view.aspect, NULL);
}

// Without the memory to meter, the key and the fill stay as they are.
bool adaptation_settle(adaptation *a, shot *s, shot_settings *settings, const gnr_camera *camera) {
    struct metered_view view = {.fov = camera->vertical_fov,
                                .aspect = (double)settings->size[0] / settings->size[1],
                                .time = settings->time};
    sunlight_turned(settings, view.turn);
    memcpy(view.world_from_camera, camera->world_from_camera, sizeof view.world_from_camera);
    bool has_new_key = adapt_key(a, s, settings, camera, view);
    return adapt_fill(a, s, settings, camera, view) || has_new_key;
}
