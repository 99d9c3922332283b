// Streets at dusk: the picture on the README and the main benchmark.
#include "scene/reference/town/town.h"

#include "base/threads.h"
#include "scene/reference/builders.h"

#define MAX_SCALE 63 // with the sun, under 65,536 lights

static void set_dusk(kit *k) {
    double azimuth = radians(-50);
    double elevation = radians(15);
    dvec3 to_sun = {sin(azimuth) * cos(elevation), sin(elevation), -cos(azimuth) * cos(elevation)};
    kit_sun(k, dvec3_scale(to_sun, -1), (dvec3){1, 0.52, 0.2}, 235);

    scene *s = k->scene;
    s->sky = (scene_sky){.zenith = {0.05f, 1.5f, 6.2f},
                         .horizon = {8, 7.5f, 10},
                         .ground = {1.8f, 1.3f, 1.2f},
                         .glow = {62, 20, 0}};
    // Nearer to the street's axis than the sun is, to be seen behind the tower.
    kit_store(s->sky.glow_direction, dvec3_normalize((dvec3){-0.55, 0, -1}));
    s->exposure_ev100 = 4.75;
    s->emissive_luminance = 32;
}

bool reference_build_town(scene *s, const reference_options *options, failure *why) {
    uint32_t scale = options && options->scale ? options->scale : 1;
    town t = {.kit = kit_begin(s), .lamps_left = scale * TOWN_LAMPS};
    if (scale > MAX_SCALE)
        return FAIL(why, "town: a scale of %u is past the limit of %d", scale, MAX_SCALE);
    t.kit.threads = gn_thread_count(options ? options->threads : 0);
    set_dusk(&t.kit);
    town_make_materials(&t);
    town_make_houses(&t);
    town_make_plants(&t);
    town_make_props(&t);
    town_add_traffic(&t);
    town_lay_out(&t);
    return kit_finish(&t.kit, why);
}
