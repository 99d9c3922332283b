#include "stage/look/sky.h"

#include <string.h>

// The colours are shares of white. This sky lights level ground at nearly a quarter of the key, and its
// bright horizon between a darker zenith and ground gives metals something to reflect.
static const scene_sky day = {.zenith = {0.12f, 0.16f, 0.24f},
                              .horizon = {0.55f, 0.58f, 0.62f},
                              .ground = {0.28f, 0.26f, 0.23f},
                              .glow = {0.60f, 0.54f, 0.45f}};

// The colours are shares of the daytime sky. The real one fades a millionfold, but eyes adapt, so these fade
// only until it reads as night.
static const struct twilight {
    double elevation;
    float zenith[3], horizon[3], ground[3], glow[3];
} twilights[] = {
    {0, {1, 1, 1}, {1, 1, 1}, {1, 1, 1}, {1, 1, 1}},
    {-1, {0.42f, 0.45f, 0.55f}, {0.48f, 0.36f, 0.34f}, {0.25f, 0.25f, 0.30f}, {1.3f, 0.60f, 0.22f}},
    {-6, {0.17f, 0.21f, 0.34f}, {0.13f, 0.12f, 0.19f}, {0.08f, 0.09f, 0.14f}, {0.45f, 0.16f, 0.05f}},
    {-12, {0.12f, 0.12f, 0.14f}, {0.05f, 0.06f, 0.08f}, {0.06f, 0.07f, 0.11f}, {1e-3f, 1e-3f, 1e-3f}},
};

static void scale_color(float color[3], const float from[3], const float to[3], double share) {
    for (int i = 0; i < 3; i++)
        color[i] = (float)(color[i] * pow(from[i], 1 - share) * pow(to[i], share));
}

scene_sky sky_by_day(double white, dvec3 to_sun) {
    scene_sky sky = {0};
    for (int i = 0; i < 3; i++) {
        sky.zenith[i] = (float)(white * day.zenith[i]);
        sky.horizon[i] = (float)(white * day.horizon[i]);
        sky.ground[i] = (float)(white * day.ground[i]);
        sky.glow[i] = (float)(white * day.glow[i]);
    }
    sky_set_glow(&sky, to_sun);
    return sky;
}

void sky_add_haze(scene_sky *sky) {
    for (int i = 0; i < 3; i++) {
        sky->zenith[i] += 0.35f * sky->horizon[i];
        sky->horizon[i] *= 1.35f;
    }
}

scene_sky sky_even(double luminance) {
    scene_sky sky = {.glow_direction = {0, 1, 0}};
    for (int i = 0; i < 3; i++)
        sky.zenith[i] = sky.horizon[i] = sky.ground[i] = (float)luminance;
    return sky;
}

void sky_set_glow(scene_sky *sky, dvec3 direction) {
    memcpy(sky->glow_direction, (float[]){(float)direction.x, (float)direction.y, (float)direction.z},
           sizeof sky->glow_direction);
}

void sky_darken(scene_sky *sky, double elevation) {
    if (!(elevation < 0))
        return;
    const struct twilight *to = twilights + 1, *last = twilights + sizeof twilights / sizeof *twilights - 1;
    while (to < last && elevation < to->elevation)
        to++;
    const struct twilight *from = to - 1;
    double share = fmin((elevation - from->elevation) / (to->elevation - from->elevation), 1);
    scale_color(sky->zenith, from->zenith, to->zenith, share);
    scale_color(sky->horizon, from->horizon, to->horizon, share);
    scale_color(sky->ground, from->ground, to->ground, share);
    scale_color(sky->glow, from->glow, to->glow, share);
}
