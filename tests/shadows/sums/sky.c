// gn_record_sky against formulas.
#include "base/random.h"
#include "shadows/room.h"
#include "shadows/site.h"
#include "suite.h"
#include "support/disc.h"

#define FINE 1024 // rays
#define COLUMNS 16
#define ROWS 8

static const float glint[ROWS][COLUMNS] = {[2][5] = 1};

// A sample with no sure surface repeats the point of the view's middle.
static survey survey_site(const site *s, const mirror *m, survey_input input) {
    if (input != SURVEY_POINTS)
        return input == SURVEY_TRACED ? survey_traced(m, &s->sight) : survey_hosted(m, &s->sight, &s->seen);
    uint32_t count = (uint32_t)sight_sample_count(&s->sight);
    truth_point *points = zeroed(count, sizeof *points);
    for (uint32_t i = 0; i < count; i++) {
        const truth_sample *seen = &s->seen.samples[s->seen.samples[i].hair > 0 ? i : count / 2];
        points[i] = (truth_point){seen->point, seen->normal};
    }
    survey made = survey_points(m, &s->sight, points, count);
    free(points);
    return made;
}

static openness sky_over(const site *s, gn_tracer tracer, survey_input input, gn_sky_desc sky) {
    mirror m = mirror_whole(&test_host, tracer, &s->scene, NULL);
    survey v = survey_site(s, &m, input);
    openness found = survey_sky(&v, sky);
    survey_close(&v);
    mirror_close(&m);
    return found;
}

// Frees the site.
static void check_site(site s, survey_input input, gn_sky_desc sky) {
    gn_tracer tracers[3];
    for (uint32_t i = 0, count = offered_tracers(tracers); i < count; i++) {
        openness found = sky_over(&s, tracers[i], input, sky);
        assert_site_is_right(&s, &found, NORMALS_EXACT, sky.rays, tracer_name(tracers[i]));
        openness_free(&found);
    }
    site_free(&s);
}

static gn_sky_desc bright_sky_of(uint32_t rays, const float brightness[ROWS][COLUMNS]) {
    gn_sky_desc sky = sky_of(rays);
    sky.brightness = brightness[0];
    sky.brightness_width = COLUMNS;
    sky.brightness_height = ROWS;
    return sky;
}

static void check_shares(survey_input input, uint32_t samples) {
    for (site_kind kind = SITE_CANYON; kind <= SITE_UNDER_SPHERE; kind++) {
        check_site(site_make(kind, 5, samples, kind == SITE_WALL), input, sky_of(FINE));
        check_site(site_make(kind, 21, samples, kind == SITE_CANYON), input, sky_of(32));
        check_site(site_make(kind, 37, samples, kind == SITE_UNDER_SPHERE), input, gn_default_sky());
    }
}

// The rays lie on either side of each change of method. Under the second sky, most surfaces face only black.
static void check_extremes(survey_input input, uint32_t samples) {
    static const uint32_t rays[] = {1, 5, 16, 17, 256};
    for (site_kind kind = SITE_SMOOTH_SPHERE; kind <= SITE_SEALED_ROOM; kind++) {
        for (uint32_t i = 0; i < COUNT_OF(rays); i++) {
            uint32_t side = rays[i] < 256 ? 19 : 4;
            check_site(site_make(kind, side, samples, i % 2), input, sky_of(rays[i]));
            check_site(site_make(kind, side, samples, i % 2 == 0), input, bright_sky_of(rays[i], glint));
        }
    }
}

SUM_TEST(the_sky_has_its_analytic_share) {
    check_shares(SURVEY_HOSTED, 1);
}

SUM_TEST(a_lone_sphere_is_open_and_a_sealed_room_is_not) {
    check_extremes(SURVEY_HOSTED, 1);
}

SUM_TEST(slow_sites_hold_from_every_buffer_at_four_samples) {
    for (survey_input input = SURVEY_TRACED; input <= SURVEY_HOSTED; input++) {
        check_shares(input, 4);
        check_extremes(input, 4);
    }
    check_shares(SURVEY_TRACED, 1);
    check_extremes(SURVEY_TRACED, 1);
}

SUM_TEST(slow_points_have_the_same_sky) {
    for (site_kind kind = SITE_CANYON; kind <= SITE_UNDER_SPHERE; kind++)
        check_site(site_make(kind, 5, 1, kind != SITE_WALL), SURVEY_POINTS, sky_of(FINE));
    check_site(site_make(SITE_SEALED_ROOM, 19, 1, true), SURVEY_POINTS, sky_of(1));
    check_site(site_make(SITE_SEALED_ROOM, 7, 1, false), SURVEY_POINTS, sky_of(256));

    // A point's normal is rounded, so a ray that grazes the surface may enter it.
    site ball = site_make(SITE_FACETED_SPHERE, 9, 1, true);
    openness found = sky_over(&ball, GN_TRACER_AUTO, SURVEY_POINTS, sky_of(256));
    assert_near(site_measure(&ball, &found).worst, 0, 0.001);
    openness_free(&found);
    site_free(&ball);
}

// The camera's near plane cuts the room, so the floor on both sides of a wall is in neighbouring pixels.
static void assert_room_is_dark(gn_tracer tracer, uint32_t rays, double filter_pixels) {
    room r = room_make(SCENE_ALPHA_OPAQUE, true);
    r.scene.light_count = 0;
    r.sight.width = r.sight.height = rays < 256 ? 48 : 12;
    truth seen = truth_trace(&r.scene, NULL, &r.sight);
    mirror m = mirror_whole(&test_host, tracer, &r.scene, NULL);
    survey v = survey_hosted(&m, &r.sight, &seen);
    openness found = survey_sky(&v, sky_of(rays));
    double pixel = 2 * r.sight.lens.half_height / r.sight.height;
    size_t dark = 0;
    for (size_t i = 0; i < found.count; i++) {
        dvec3 place = affine_point(&r.room_from_world, dvec3_add(sight_eye(&r.sight), seen.samples[i].point));
        double inside = 1 - fmax(fabs(place.x), fabs(place.z));
        if (seen.samples[i].hair > 0 && inside > filter_pixels * pixel) {
            assert_near(found.at[i].share, 0, 0);
            dark++;
        }
        assert_true(inside > 0 || found.at[i].share > 0.1);
    }
    assert_in_range(dark, 25, found.count);
    openness_free(&found);
    survey_close(&v);
    mirror_close(&m);
    truth_free(&seen);
    scene_free(&r.scene);
}

static void assert_rooms_are_dark(gn_tracer tracer) {
    assert_room_is_dark(tracer, 256, 0);
    assert_room_is_dark(tracer, 32, 7);
    assert_room_is_dark(tracer, gn_default_sky().rays, 7);
}

SUM_TEST(the_filter_alone_crosses_a_wall_that_the_camera_cuts) {
    for_each_tracer(assert_rooms_are_dark);
}

// Returns the share of the sky in which a wall lies within a reach that is less than its height. The
// directions make a cone about the wall's normal, and half of it is above the ground.
static double hidden_within(double distance, double reach) {
    double half_angle = acos(fmin(distance / reach, 1));
    return (half_angle - sin(2 * half_angle) / 2) / PI;
}

static void assert_reaches_hold(gn_tracer tracer) {
    site s = site_make(SITE_WALL, 5, 1, true);
    gn_sky_desc sky = sky_of(FINE);
    sky.reach = 0.9f;
    sky.contact_reach = 0.4f;
    openness found = sky_over(&s, tracer, SURVEY_HOSTED, sky);
    size_t touched = 0;
    for (size_t i = 0; i < found.count; i++) {
        dvec3 place;
        if (site_find_ground(&s, i, &place)) {
            assert_near(found.at[i].share, 1 - hidden_within(0.5 - place.x, sky.reach), 0.01);
            assert_near(found.at[i].contact_share, 1 - hidden_within(0.5 - place.x, sky.contact_reach), 0.01);
            assert_near(found.at[i].sum, found.at[i].share / 4, 0.001);
            touched += found.at[i].contact_share < 0.9;
        }
    }
    assert_true(touched > 0);
    openness_free(&found);
    site_free(&s);
}

SUM_TEST(a_reach_gives_ambient_occlusion) {
    for_each_tracer(assert_reaches_hold);
}

// The four texels of a row, from left to right, face +Z to -X, -X to -Z, -Z to +X, and +X to +Z.
SUM_TEST(a_bright_texel_lies_where_the_header_says) {
    static const dvec3 quarters[] = {{-1, 0, 1}, {-1, 0, -1}, {1, 0, -1}, {1, 0, 1}};
    scene nothing = {0};
    sight v = {1, 1, 1, {0}, affine_identity()};
    mirror m = mirror_whole(&test_host, GN_TRACER_AUTO, &nothing, NULL);
    survey probe = survey_points(&m, &v, &(truth_point){{0, 0, 0}, {0, 0, 0}}, 1);
    for (uint32_t texel = 0; texel < 8; texel++) {
        float brightness[8] = {0};
        brightness[texel] = 1e30f;
        gn_sky_desc sky = sky_of(256);
        sky.brightness = brightness;
        sky.brightness_width = 4;
        sky.brightness_height = 2;
        openness found = survey_sky(&probe, sky);
        dvec3 octant = dvec3_add(quarters[texel % 4], (dvec3){0, texel < 4 ? 1 : -1, 0});
        assert_near(dvec3_dot(dvec3_from_floats(&found.at->direction.x), dvec3_normalize(octant)), 1, 1e-3);
        openness_free(&found);
    }
    survey_close(&probe);
    mirror_close(&m);
}

// Integrates over the upper half of the map, for a place on the canyon's floor.
static double bright_share_in_canyon(const float brightness[ROWS][COLUMNS], double x) {
    const uint32_t steps = 12; // across a texel
    double open = 0, all = 0;
    for (uint32_t i = 0; i < ROWS / 2 * steps; i++) {
        double from_zenith = PI * (i + 0.5) / (ROWS * steps), height = cos(from_zenith),
               radius = sin(from_zenith);
        for (uint32_t j = 0; j < COLUMNS * steps; j++) {
            double along_x = radius * sin(2 * PI * ((j + 0.5) / (COLUMNS * steps) - 0.5));
            double weight = brightness[i / steps][j / steps] * height * radius;
            all += weight;
            open += fabs(x + along_x / height) < 0.5 ? weight : 0;
        }
    }
    return open / all;
}

// Returns the RMS error.
static double measure_bright_canyon(uint32_t side, uint32_t rays, double tolerance) {
    float brightness[ROWS][COLUMNS];
    rng random = {5};
    for (uint32_t i = 0; i < ROWS * COLUMNS; i++)
        brightness[i / COLUMNS][i % COLUMNS] = (float)rng_between(&random, 0, i % COLUMNS / 4 == 2 ? 20 : 1);
    site s = site_make(SITE_CANYON, side, 1, false);
    openness found = sky_over(&s, GN_TRACER_AUTO, SURVEY_HOSTED, bright_sky_of(rays, brightness));
    double squares = 0, count = 0;
    for (size_t i = 0; i < found.count; i++) {
        dvec3 place;
        if (site_find_ground(&s, i, &place)) {
            double expected = bright_share_in_canyon(brightness, place.x);
            assert_near(found.at[i].share, expected, tolerance);
            squares += pow(found.at[i].share - expected, 2);
            count++;
        }
    }
    openness_free(&found);
    site_free(&s);
    return sqrt(squares / count);
}

SUM_TEST(brightness_weighs_the_sky) {
    assert_near(measure_bright_canyon(5, FINE, 0.01), 0, 0.01);
    assert_near(measure_bright_canyon(21, 32, 1), 0, 0.025);
}

// A point has no neighbours to make up for directions that all miss its side.
SUM_TEST(every_normal_faces_some_of_the_sky) {
    truth_point points[200];
    for (uint32_t i = 0; i < COUNT_OF(points); i++)
        points[i] = (truth_point){{1, 2, 3}, disc_direction((dvec3){0, 1, 0}, PI, i, COUNT_OF(points))};
    scene nothing = {0};
    sight v = {1, 1, 1, {0}, affine_identity()};
    mirror m = mirror_whole(&test_host, GN_TRACER_AUTO, &nothing, NULL);
    survey probes = survey_points(&m, &v, points, COUNT_OF(points));
    const gn_sky_desc skies[] = {sky_of(1), bright_sky_of(1, glint), bright_sky_of(8, glint)};
    for (uint32_t i = 0; i < 20 * COUNT_OF(skies); i++) {
        gn_sky_desc sky = skies[i % COUNT_OF(skies)];
        sky.noise_seed = i / COUNT_OF(skies);
        openness found = survey_sky(&probes, sky);
        for (size_t k = 0; k < found.count; k++)
            assert_near(found.at[k].share, 1, 0);
        openness_free(&found);
    }
    survey_close(&probes);
    mirror_close(&m);
}

SUM_TEST(the_noise_of_seeds_averages_out) {
    const uint32_t seeds = 16;
    site s = site_make(SITE_CANYON, 33, 1, false);
    gn_sky_desc sky = gn_default_sky();
    openness first = sky_over(&s, GN_TRACER_AUTO, SURVEY_HOSTED, sky);
    open_sample *means = zeroed(first.count, sizeof *means);
    for (sky.noise_seed = 0; sky.noise_seed < seeds; sky.noise_seed++) {
        openness found = sky_over(&s, GN_TRACER_AUTO, SURVEY_HOSTED, sky);
        for (size_t i = 0; i < found.count; i++)
            means[i].share += found.at[i].share / (float)seeds;
        openness_free(&found);
    }
    double one = site_measure(&s, &first).rms;
    double many = site_measure(&s, &(openness){.at = means, .count = first.count}).rms;
    print_message("one seed is within %.4f RMS, and %u within %.4f\n", one, seeds, many);
    assert_true(many < 0.7 * one);
    free(means);
    openness_free(&first);
    site_free(&s);
}

SUM_TEST(a_black_sky_is_an_even_one) {
    static const float black[ROWS][COLUMNS];
    site s = site_make(SITE_CANYON, 9, 1, false);
    assert_same_openness(sky_over(&s, GN_TRACER_AUTO, SURVEY_HOSTED, bright_sky_of(8, black)),
                         sky_over(&s, GN_TRACER_AUTO, SURVEY_HOSTED, sky_of(8)));
    site_free(&s);
}
