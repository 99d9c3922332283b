#include "viewer/adaptation.h"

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

bool adaptation_settle(adaptation *a, const shot *s, shot_settings *settings, const gnr_camera *camera) {
    struct metered_view view = {.fov = camera->vertical_fov,
                                .aspect = (double)settings->size[0] / settings->size[1],
                                .time = settings->time,
                                .turn = {settings->turn_sun[0], settings->turn_sun[1]}};
    memcpy(view.world_from_camera, camera->world_from_camera, sizeof view.world_from_camera);
    // The same bits are meant, NAN included.
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c)
    if (!a->is_on || !isnan(settings->exposure) || memcmp(&view, &a->last, sizeof view) == 0)
        return false;
    a->last = view;
    // Without the memory to meter, the key stays as it is.
    double key;
    bool is_off = gnr_meter_view(s->scene, camera, view.aspect, &key, NULL) &&
                  fabs(log2(key / settings->key)) > TOLERATED_STOPS;
    if (is_off)
        settings->key = round_key(key);
    return is_off;
}
