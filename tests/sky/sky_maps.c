// A map's filtered levels, its sun and its key, beside sums over its texels.
#include "base/anchor.h"
#include "sky/map.h"
#include "sky/painting.h"
#include "sky/studio.h"
#include "stage/look/clouds.h"
#include "stage/look/sky.h"
#include "support/unit.h"

#include "shading/sky_calls.h"

static const dvec3 white = {1, 1, 1};

static sky_map *map_on_threads(painting p, uint32_t threads) {
    failure why;
    sky_source source = sky_source_of_floats(p.colors, p.width, p.height);
    sky_map *map = sky_map_create(&source, threads, &why);
    if (!map)
        fail_msg("%s", why.message);
    return map;
}

// It frees the painting.
static sky_map *map_of(painting p) {
    sky_map *map = map_on_threads(p, 1);
    free(p.colors);
    return map;
}

// It is in the painting's units.
static double filtered_red(const sky_map *map, dvec3 direction, double alpha) {
    scene_sky sky = sky_even(1 / map->picture_scale);
    sky.map = map;
    sky_record record = describe_sky(&sky);
    vec3 rounded = vec3_rounded(direction), luminance;
    shading_sample_sky(&record, &rounded, (float)alpha, &luminance);
    return luminance.x;
}

// The lobe is the one that is seen along the normal.
static double summed_red(painting p, dvec3 axis, double alpha) {
    double sum = 0, total = 0;
    for (uint32_t y = 0; y < p.height; y++) {
        double solid_angle = painted_solid_angle(p, y);
        for (uint32_t x = 0; x < p.width; x++) {
            dvec3 direction = painted_direction(p, x, y);
            double n_dot_h = dvec3_dot(axis, dvec3_normalize(dvec3_add(axis, direction)));
            double weight = fmax(dvec3_dot(axis, direction), 0) * solid_angle /
                            pow(n_dot_h * n_dot_h * (alpha * alpha - 1) + 1, 2);
            sum += weight * p.colors[3 * ((size_t)y * p.width + x)];
            total += weight;
        }
    }
    return sum / total;
}

TEST(the_levels_follow_ggx_lobes_up_to_the_poles_and_across_the_seam) {
    const double elevations[] = {0, 50, 88, -90};
    for (int i = 0; i < 4; i++) {
        painting p = paint_even(256, 128, white);
        paint_disc(p, toward(175, elevations[i]), 15, (dvec3){100, 0, 0});
        sky_map *map = map_on_threads(p, 1);
        assert_false(sky_map_has_sun(map));
        for (int level = 0; level <= 5; level++) {
            double alpha = exp2(-level), peak = summed_red(p, toward(175, elevations[i]), alpha);
            for (int away = 0; away <= 60; away += away + 10) {
                dvec3 axis = toward(175 + away / 2.0, elevations[i] + away);
                assert_near(filtered_red(map, axis, alpha), summed_red(p, axis, alpha),
                            (level == 0 ? 0.015 : 0.05) * peak);
            }
        }
        sky_map_release(map);
        free(p.colors);
    }
}

TEST(a_sun_has_its_direction_size_colour_and_light) {
    const struct {
        uint32_t width;
        double azimuth, elevation, radius;
    } suns[] = {{512, 60, 35, 2}, {500, 180, 10, 5}, {512, -100, 89, 3}, {2100, -20, 50, 0.27}};
    for (int i = 0; i < 4; i++) {
        painting p = paint_even(suns[i].width, suns[i].width / 2 + 1, white);
        dvec3 direction = toward(suns[i].azimuth, suns[i].elevation);
        double red = 20 / (PI * pow(radians(suns[i].radius), 2));
        double lux = red * paint_disc(p, direction, suns[i].radius, (dvec3){red, 0.8 * red, 0.5 * red});
        sky_map *map = map_of(p);
        assert_true(sky_map_has_sun(map));
        assert_near(degrees_between(map->sun.direction, direction), 0, 0.1);
        assert_near(map->sun.radius / radians(suns[i].radius), 1, 0.1);
        assert_near(map->sun.illuminance.z / map->sun.illuminance.x, 0.5, 0.01);
        // The light has left the map, and none is lost.
        double split = map->sun.illuminance.x / map->picture_scale;
        assert_near(split / lux, 1, 0.02);
        assert_near((split + PI * filtered_red(map, direction, 1)) / (lux + PI), 1, 0.005);
        sky_map_release(map);
    }
}

TEST(a_soft_box_a_bright_cloud_a_star_and_a_glint_on_the_ground_are_no_suns) {
    const struct {
        double elevation, radius, luminance;
    } patches[] = {{40, 9, 1000}, {40, 25, 1000}, {40, 4, 15}, {40, 0.8, 200}, {-30, 2, 5000}};
    for (int i = 0; i < 5; i++) {
        painting p = paint_even(256, 128, white);
        paint_disc(p, toward(30, patches[i].elevation), patches[i].radius,
                   dvec3_scale(white, patches[i].luminance));
        sky_map *map = map_of(p);
        assert_false(sky_map_has_sun(map));
        sky_map_release(map);
    }
    sky_map *map = sky_map_create_studio(1, &(failure){0});
    assert_true(map && !sky_map_has_sun(map));
    sky_map_release(map);
}

TEST(the_studios_panels_show_in_reflections_but_not_in_the_background) {
    sky_map *map = sky_map_create_studio(1, &(failure){0});
    assert_non_null(map);
    assert_true(filtered_red(map, toward(STUDIO_CAMERA_AZIMUTH + 42, 36), 0) > 4);
    assert_near(filtered_red(map, toward(STUDIO_CAMERA_AZIMUTH + 180, -21), 0), 0.12, 0.02);
    for (const sky_picture *p = map->pictures; p < map->pictures + map->picture_count; p++)
        for (uint32_t i = 0; i < p->width * p->height; i += 7) {
            float color[3];
            shading_unpack_rgbe(&p->texels[i], 1, color);
            assert_near(color[1], 0.7, 0.11);
        }
    sky_map_release(map);
}

TEST(an_even_map_of_any_shape_and_unit_shows_as_white) {
    const uint32_t sizes[][2] = {{1, 1}, {3, 7}, {100, 33}, {9000, 2}};
    const double units[] = {1e-30, 1, 1e4, 3e38};
    for (int i = 0; i < 4; i++) {
        sky_map *map = map_of(paint_even(sizes[i][0], sizes[i][1], dvec3_scale(white, units[i])));
        for (int level = 0; level < 8; level++)
            assert_near(PI * filtered_red(map, toward(50 * level, 90 - 25 * level), exp2(-level)) *
                            map->picture_scale / map->key,
                        1, 1e-3);
        sky_map_release(map);
    }
    sky_map *black = map_of(paint_even(8, 4, (dvec3){0, 0, 0}));
    assert_true(black->key > 0 && black->levels[black->texel_count - 1].x == 0);
    sky_map_release(black);
}

TEST(stray_values_are_mended_and_an_overflowed_sun_stays) {
    painting p = paint_even(128, 64, white);
    const float strays[] = {NAN, INFINITY, -INFINITY, NAN};
    for (size_t i = 0; i < 12; i++)
        p.colors[3 * (20 * (size_t)p.width + 127) + i] = strays[i / 3];
    p.colors[0] = NAN;
    p.colors[3 * (size_t)p.width * 60] = -1e9f;
    sky_map *map = map_on_threads(p, 1);
    assert_false(sky_map_has_sun(map));
    assert_near(filtered_red(map, painted_direction(p, 0, 20), 0.03), 1, 0.01);
    assert_near(filtered_red(map, toward(0, -90), 1), 1, 0.01);
    sky_map_release(map);

    for (size_t i = 0; i < 6; i++)
        p.colors[3 * (10 * (size_t)p.width + 50) + i] = i < 3 ? 500 : INFINITY;
    double lux = 65504 * painted_solid_angle(p, 10);
    map = map_of(p);
    assert_near(map->sun.illuminance.y / map->picture_scale / lux, 1, 0.02);
    sky_map_release(map);
}

TEST(the_threads_change_no_byte) {
    painting p = paint_even(600, 301, white);
    paint_disc(p, toward(10, 20), 30, (dvec3){1, 2, 3});
    sky_map *one = map_on_threads(p, 1), *three = map_on_threads(p, 3);
    assert_memory_equal(one->levels, three->levels, one->texel_count * sizeof *one->levels);
    sky_map_release(one);
    sky_map_release(three);
    free(p.colors);
}

TEST(the_clouds_have_highlights_and_keep_the_light_on_the_ground) {
    scene_sky plain = sky_by_day(1, toward(0, 45)), cloudy = plain;
    sky_map *clouds = clouds_create(&(failure){0});
    cloudy.map = clouds;
    painting grid = {64, 32, NULL};
    double with = 0, without = 0, brightest = 0;
    for (uint32_t y = 0; y < grid.height / 2; y++) {
        for (uint32_t x = 0; x < grid.width; x++) {
            dvec3 direction = painted_direction(grid, x, y);
            double luminance = luminance_of(sky_luminance_toward(&cloudy, direction));
            double weight = direction.y * painted_solid_angle(grid, y);
            with += weight * luminance;
            without += weight * luminance_of(sky_luminance_toward(&plain, direction));
            brightest = fmax(brightest, luminance);
        }
    }
    assert_true(brightest > 1);
    assert_near(with / without, 1, 0.15);
    assert_near(filtered_red(&(sky_map){.width = clouds->width, .levels = clouds->levels, .picture_scale = 1},
                             toward(0, 90), 1),
                1, 0.25);
    sky_map_release(clouds);
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_levels_follow_ggx_lobes_up_to_the_poles_and_across_the_seam),
        cmocka_unit_test(a_sun_has_its_direction_size_colour_and_light),
        cmocka_unit_test(a_soft_box_a_bright_cloud_a_star_and_a_glint_on_the_ground_are_no_suns),
        cmocka_unit_test(the_studios_panels_show_in_reflections_but_not_in_the_background),
        cmocka_unit_test(an_even_map_of_any_shape_and_unit_shows_as_white),
        cmocka_unit_test(stray_values_are_mended_and_an_overflowed_sun_stays),
        cmocka_unit_test(the_threads_change_no_byte),
        cmocka_unit_test(the_clouds_have_highlights_and_keep_the_light_on_the_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
