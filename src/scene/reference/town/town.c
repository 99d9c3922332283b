// Streets at dusk: the picture on the README and the main benchmark.
#include "scene/reference/town/town.h"

#include "scene/reference/builders.h"

#define MAX_SCALE 63 // with the sun, under 65,536 lights

static void set_dusk(kit *k) {
    double azimuth = radians(-58);
    double elevation = radians(13);
    dvec3 to_sun = {sin(azimuth) * cos(elevation), sin(elevation), -cos(azimuth) * cos(elevation)};
    kit_sun(k, dvec3_scale(to_sun, -1), (dvec3){1, 0.52, 0.22}, 130);

    scene *s = k->scene;
    s->sky = (scene_sky){.zenith = {0.5f, 1.5f, 5.2f},
                         .horizon = {7.5f, 5.6f, 7.2f},
                         .ground = {1.8f, 1.3f, 1.2f},
                         .glow = {60, 22, 2}};
    kit_store(s->sky.glow_direction, to_sun);
    s->exposure_ev100 = 4;
    s->emissive_luminance = 19;
}

bool reference_build_town(scene *s, const reference_options *options, failure *why) {
    uint32_t scale = options && options->scale ? options->scale : 1;
    town t = {.kit = kit_begin(s), .lamps_left = scale * TOWN_LAMPS};
    if (scale > MAX_SCALE)
        return FAIL(why, "town: a scale of %u is past the limit of %d", scale, MAX_SCALE);
    set_dusk(&t.kit);
    town_make_materials(&t);
    town_make_houses(&t);
    town_make_plants(&t);
    town_make_props(&t);
    town_add_traffic(&t);
    town_lay_out(&t);
    return kit_finish(&t.kit, why);
}
