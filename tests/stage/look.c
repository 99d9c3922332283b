// The sun, the sky and the exposure.
#include "props.h"
#include "stage/look/meter.h"
#include "support/properties.h"

#include <string.h>

// What a white surface under so many lux shows as, before tone mapping.
static double shown(const scene *s, double lux) {
    return lux / PI / (1.2 * exp2(s->exposure_ev100));
}

TEST(a_sun_goes_by_the_compass_and_replaces_only_suns) {
    const struct {
        double azimuth, elevation;
        dvec3 toward;
    } suns[] = {
        {0, 0, {0, 0, -1}}, {90, 30, {sqrt(0.75), 0.5, 0}}, {180, 0, {0, 0, 1}}, {270, 90, {0, 1, 0}}};
    for (size_t i = 0; i < sizeof suns / sizeof *suns; i++) {
        scene s = unit_box();
        scene_add_light(&s, SCENE_LIGHT_SUN, 0)->name = strdup("old");
        assert_non_null(scene_add_light(&s, SCENE_LIGHT_SPOT, 0));
        stage_options options = stage_default_options();
        options.sun = (bearing){suns[i].azimuth, suns[i].elevation};
        options.sun_size = 0.25;
        options.lamp_size = 0.5;
        stage(&s, options);
        assert_int_equal(s.light_count, 2);
        assert_true(s.lights[0].kind == SCENE_LIGHT_SPOT && s.lights[0].size == 0.5f);
        assert_true(s.lights[1].intensity == 100000 && s.lights[1].size == 0.25f);
        assert_point(axis_of(&s, s.lights[1].node, 2), suns[i].toward);
        scene_free(&s);
    }
}

TEST(the_look_is_in_proportion_to_any_sun) {
    for (int power = -3; power <= 9; power += 3) {
        scene s = unit_box();
        double lux = pow(10, power);
        scene_add_light(&s, SCENE_LIGHT_SUN, 0)->intensity = (float)lux;
        stage(&s, stage_default_options());
        assert_int_equal(s.light_count, 1);
        assert_near(shown(&s, lux), 1, 0.1);
        assert_near(shown(&s, PI * s.emissive_luminance), 1, 0.1);
        // Level ground sees the zenith's colour with a weight of 4/5.
        assert_near(PI * (0.8 * s.sky.zenith[1] + 0.2 * s.sky.horizon[1]) / lux, 0.2, 0.05);
        scene_free(&s);
    }
}

// A wide floor, and a lamp 2 above the small part of it that the scene's camera sees.
static scene lamp_over_floor(double unit, dvec3 place, double candela, bool orthographic) {
    scene s = box_scene((dvec3){-1000, -1, -1000}, (dvec3){1000, 0, 1000}, shape_placed(place, 0, unit));
    dvec3 spot = dvec3_add(place, (dvec3){700 * unit, 0, 0});
    assert_true(lights_add_lamp(&s, dvec3_add(spot, (dvec3){0, 2 * unit, 0}), candela, INFINITY));
    assert_non_null(
        scene_add_node(&s, SCENE_NONE, affine_look_at(dvec3_add(spot, (dvec3){0, unit, unit}), spot)));
    scene_camera *camera = scene_add_camera(&s, s.node_count - 1);
    camera->orthographic = orthographic;
    camera->half_height = 0.5 * unit;
    camera->near = 0.05 * unit;
    scene_place(&s);
    return s;
}

TEST(a_lantern_is_exposed_for_the_light_that_comes_through_it) {
    scene s;
    kit k = kit_begin(&s);
    uint32_t lantern = add_ball(&k, (dvec3){0, 0, 0}, 0.5);
    material_of(&s, lantern)->diffuse_transmission = 0.25f;
    kit_lamp_at(&k, (dvec3){0, 0, 0}, paint_grey(1), 100, INFINITY);
    stage(&s, stage_default_options());
    assert_near(shown(&s, 0.25 * 100 / (0.5 * 0.5)), 1.05, 0.15);
    scene_free(&s);
}

TEST(a_lamp_is_exposed_for_what_the_camera_sees_in_any_unit) {
    rng r = {3};
    for (int round = 0; round < 40; round++) {
        double unit = pow(10, rng_between(&r, -3, 3)), candela = pow(10, rng_between(&r, -2, 9));
        scene s = lamp_over_floor(unit, (dvec3){rng_between(&r, -1e6, 1e6), 50, 4e6}, candela, round % 2);
        stage(&s, stage_default_options());
        assert_int_equal(s.light_count, 1);
        assert_near(shown(&s, candela / (4 * unit * unit)), 1.05, 0.1);
        scene_free(&s);
    }
}

TEST(the_look_does_not_depend_on_the_shift) {
    scene plain = lamp_over_floor(1, ZERO, 50, false), moved = lamp_over_floor(1, ZERO, 50, false);
    stage_options options = stage_default_options();
    options.eye = (dvec3){701, 2, 3};
    options.target = (dvec3){701, 2, -3};
    stage(&plain, options);
    options.shift = (dvec3){100032, 0, 64};
    stage_view view = stage(&moved, options);
    assert_true(plain.exposure_ev100 == moved.exposure_ev100);
    assert_memory_equal(&plain.sky, &moved.sky, offsetof(scene_sky, map));
    assert_memory_equal(plain.sky.map->levels, moved.sky.map->levels,
                        plain.sky.map->texel_count * sizeof(vec3));
    assert_point(axis_of(&moved, moved.cameras[view.camera].node, 3), (dvec3){100733, 2, 67});
    assert_point(axis_of(&moved, moved.cameras[view.camera].node, 2), (dvec3){0, 0, 1});
    scene_free(&plain);
    scene_free(&moved);
}

// Two rooms in a field, under a high sun of 100,000 lx. The lamps are 2 above the floors' middles, which they
// light with 25 and with 2,500 lux. Instances 0 and 1 are the rooms.
static void build_house(kit *k) {
    inside_out(k->scene, add_box(k, (dvec3){-3, 0, -3}, (dvec3){3, 3, 3}));
    inside_out(k->scene, add_box(k, (dvec3){3.1, 0, -3}, (dvec3){9.1, 3, 3}));
    add_sheet(k, -0.1, 30);
    kit_lamp_at(k, (dvec3){0, 2, 0}, ONE, 100, INFINITY);
    kit_lamp_at(k, (dvec3){6.1, 2, 0}, ONE, 1e4, INFINITY);
    kit_sun(k, (dvec3){0.6, -1, 0}, ONE, 1e5);
}

// Looks down on a floor's middle, or on the field.
static stage_options looking_down_at(double x, int round) {
    stage_options options = stage_default_options();
    affine map = disguise(round);
    options.eye = affine_point(&map, (dvec3){x, 1, 0.3});
    options.target = affine_point(&map, (dvec3){x, 0, 0});
    return options;
}

static double key_of(scene *s, stage_options options) {
    stage(s, options);
    double key = 1 / shown(s, 1);
    assert_near(PI * s->emissive_luminance / key, 1, 1e-9);
    scene_free(s);
    return key;
}

TEST(a_room_is_exposed_for_the_light_that_enters_it) {
    // The last is in the house's shade, where only the sky's light arrives.
    const struct { double x, lux; } views[] = {{0, 25}, {6.1, 2500}, {-20, 1e5}, {10, 1e5}};
    for (int i = 0; i < 4 * 6; i++) {
        scene s;
        kit k = kit_begin(&s);
        build_house(&k);
        // A weak lamp in the shade must not turn the day into night.
        kit_lamp_at(&k, (dvec3){10, 2, 0}, ONE, 1, INFINITY);
        affine map = disguise(i / 4);
        double unit = dvec3_length(affine_column(&map, 0));
        for (uint32_t light = 0; light < s.light_count; light++)
            s.lights[light].intensity *= s.lights[light].kind == SCENE_LIGHT_SUN ? 1 : (float)(unit * unit);
        disguise_scene(&s, i / 4);
        stage_options options = looking_down_at(views[i % 4].x, i / 4);
        options.vertical_fov = radians(20);
        assert_near(key_of(&s, options) / views[i % 4].lux, 1, 0.03);
    }
}

TEST(light_is_metered_through_what_does_not_stop_it) {
    enum {
        FREED_LIGHT,
        FREED_ROOM,
        CLEAR_ROOM,
        TINTED_ROOM,
        GIVEN_KEY,
        CASES
    };
    const double lux[CASES] = {1e5 / sqrt(1.36), 1e5, 1e5, 0.25e5 / sqrt(1.36), 777};
    for (int i = 0; i < CASES; i++) {
        scene s;
        kit k = kit_begin(&s);
        build_house(&k);
        add_sheet(&k, 0.01, 2);
        s.lights[2].casts_shadow = i != FREED_LIGHT;
        s.instances[0].casts_shadow = i != FREED_ROOM;
        if (i == CLEAR_ROOM || i == TINTED_ROOM) {
            s.materials[0].alpha = i == CLEAR_ROOM ? SCENE_ALPHA_MASK : SCENE_ALPHA_BLEND;
            s.materials[0].base_color[3] = i == CLEAR_ROOM ? 0.25f : 0.75f;
        }
        stage_options options = looking_down_at(0, 0);
        options.key = i == GIVEN_KEY ? 777 : NAN;
        assert_near(key_of(&s, options) / lux[i], 1, 0.01);
    }
}

TEST(lamps_past_the_strongest_still_count) {
    scene s;
    kit k = kit_begin(&s);
    add_sheet(&k, 0, 10);
    // A hundred lamps shine on the floor, and a hundred stronger ones are above the ceiling.
    add_sheet(&k, 3, 10);
    for (int i = 0; i < 200; i++)
        kit_lamp_at(&k, (dvec3){1e-4 * i, i % 2 ? 2 : 4, 0}, ONE, i % 2 ? 1 : 5, INFINITY);
    assert_near(log2(key_of(&s, looking_down_at(0, 0)) / 25), 0, 1);
}

// The camera passes through the dim room for most of the animation, and then through the bright one.
TEST(one_key_serves_a_whole_animation) {
    scene s;
    kit k = kit_begin(&s);
    build_house(&k);
    uint32_t node = add_camera(&k, (dvec3){0, 1, 0}, ZERO)->node;
    s.nodes[node].rotation = dquat_from_axis_angle((dvec3){1, 0, 0}, -PI / 2);
    add_channel(&s, node, SCENE_PATH_TRANSLATION, 4, (float[]){0, 7.5f, 7.501f, 10},
                (float[]){0, 1, 0, 0, 1, 0, 6.1f, 1, 0, 6.1f, 1, 0}, 3);
    stage_options options = stage_default_options();
    options.animation = 0;
    assert_near(key_of(&s, options) / 2500, 0.95, 0.05);
}

// Only the far side of the box is lit brightly.
TEST(a_turntable_is_metered_all_around) {
    double keys[2];
    for (int turns = 0; turns < 2; turns++) {
        scene s;
        kit k = kit_begin(&s);
        add_box(&k, (dvec3){-1, -1, -1}, ONE);
        kit_lamp_at(&k, (dvec3){0, 0, 101}, ONE, 1e4, INFINITY);
        kit_lamp_at(&k, (dvec3){0, 0, -101}, ONE, 1e6, INFINITY);
        stage_options options = stage_default_options();
        options.turntable = turns;
        keys[turns] = key_of(&s, options);
    }
    assert_near(keys[0], 1, 0.01);
    assert_near(keys[1], 100, 1);
}

TEST(metering_a_billion_triangles_takes_few_steps) {
    scene s;
    kit k = kit_begin(&s);
    shape_sphere(&k.shape, 1, 320, 160);
    uint32_t mesh = kit_mesh(&k, 0), material = kit_material(&k, ONE, 1);
    for (int x = 0; x < 100; x++)
        for (int z = 0; z < 100; z++)
            kit_place(&k, mesh, material, shape_at(3 * x, 0, 3 * z));
    kit_lamp_at(&k, (dvec3){150, 1e4, 150}, ONE, 1e8, INFINITY);
    scene_place(&s);
    meter *m = zeroed(1, sizeof *m);
    probe *p = probe_create(&s);
    affine frame = affine_look_at((dvec3){150, 300, 160}, (dvec3){150, 0, 150});
    assert_true(meter_read(m, &s, p, (scene_camera){.vertical_fov = 0.5, .near = 1}, &frame, 1, 1));
    assert_int_equal(m->samples, METER_SAMPLES);
    assert_near(meter_key(m), 0.95, 0.05);
    assert_in_range(probe_steps(p), METER_SAMPLES, 300 * METER_SAMPLES);
    probe_destroy(p);
    free(m);
    scene_free(&s);
}

TEST(dark_lights_do_not_count) {
    scene s = unit_box();
    scene_add_light(&s, SCENE_LIGHT_POINT, 0)->intensity = 0;
    memset(scene_add_light(&s, SCENE_LIGHT_SUN, 0)->color, 0, sizeof(float[3]));
    stage_view view = stage(&s, stage_default_options());
    assert_int_equal(s.light_count, 3);
    assert_int_equal(view.sun.light, 2);
    assert_near(shown(&s, STAGE_SUN_LUX), 1, 1e-6);
    assert_int_equal(note_count, 1);
    assert_non_null(strstr(notes, "dark"));
    scene_free(&s);
}

// The sky's light on level ground, as a share of white.
static double daylight(const scene *s) {
    return shown(s, PI * (0.8 * s->sky.zenith[1] + 0.2 * s->sky.horizon[1]));
}

TEST(the_sky_darkens_as_a_placed_or_turned_sun_sets) {
    for (int is_turned = 0; is_turned < 2; is_turned++) {
        double day = 0, before = INFINITY;
        for (int elevation = 3; elevation >= -90; elevation -= 3) {
            scene s = unit_box();
            stage_options options = stage_default_options();
            *(is_turned ? &options.turn : &options.sun) = (bearing){70, elevation};
            stage(&s, options);
            day = fmax(day, daylight(&s));
            assert_true(s.lights[0].intensity ==
                        (elevation < 0 ? 0 : STAGE_SUN_LUX * (is_turned ? DEFAULT_SUN_SHARE : 1)));
            assert_true(daylight(&s) <= before && daylight(&s) > 0.02 * day);
            if (elevation == 0)
                assert_true(daylight(&s) == day);
            else if (elevation < 0)
                assert_true(daylight(&s) < (elevation > -12 ? 0.35 : 0.1) * day);
            assert_int_equal(note_count, 0);
            before = daylight(&s);
            scene_free(&s);
        }
    }
}

TEST(at_night_the_lamps_set_the_exposure) {
    scene s = lamp_over_floor(1, ZERO, 100, false);
    stage_options options = stage_default_options();
    options.sun = (bearing){0, -20};
    assert_near(key_of(&s, options), 24, 1.5);
}

TEST(the_sky_follows_a_files_own_sun) {
    for (int has_fill = 0; has_fill < 2; has_fill++) {
        scene s;
        kit k = kit_begin(&s);
        add_box(&k, ZERO, ONE);
        kit_sun(&k, (dvec3){0, 1, 1}, ONE, 3);
        if (has_fill)
            kit_sun(&k, (dvec3){0, -1, 0}, ONE, 1);
        // It turns from shining up to shining down.
        add_channel(&s, s.lights[0].node, SCENE_PATH_ROTATION, 2, (float[]){0, 1},
                    (float[]){0.5f, 0, 0, 0.866f, -0.5f, 0, 0, 0.866f}, 4);
        stage_view view = stage(&s, stage_default_options());
        assert_int_equal(note_count, !has_fill);
        assert_true(s.lights[0].intensity == 3);
        double at_rest = daylight(&s);
        sun_mount_pose(&view.sun, &s, (bearing){NAN, NAN}, 0, 1);
        assert_near(at_rest / daylight(&s), has_fill ? 1 : 0.09, 0.01);
        scene_free(&s);
    }
}

// A flash is too brief for any of the metered poses to meet it.
TEST(a_lamp_that_comes_on_is_a_light_and_sets_the_key) {
    scene steady = lamp_over_floor(1, ZERO, 100, false);
    double key = stage(&steady, stage_default_options()).key;
    scene_free(&steady);
    for (int round = 0; round < 3; round++) {
        scene s = lamp_over_floor(1, ZERO, round == 0 ? 100 : 0, false);
        if (round == 0)
            reveal_node(&s, s.lights->node);
        else
            FADE(&s, s.lights, intensity, 100)->times[0] = round == 2 ? 0.999f : 0;
        stage_options options = stage_default_options();
        options.animation = 0;
        assert_near(stage(&s, options).key / key, 0.85, 0.16);
        assert_true(s.light_count == 1 && note_count == 0 && light_strength(s.lights) == 0);
        scene_free(&s);
    }
}

TEST(an_animated_light_keeps_its_channels_when_suns_are_replaced_or_turned) {
    for (int is_replaced = 0; is_replaced < 2; is_replaced++) {
        scene s = unit_box();
        scene_add_light(&s, SCENE_LIGHT_SUN, 0)->intensity = 0;
        scene_add_light(&s, SCENE_LIGHT_POINT, 0)->intensity = 0;
        FADE(&s, &s.lights[0], intensity, 8);
        FADE(&s, &s.lights[1], intensity, 2);
        stage_options options = stage_default_options();
        options.animation = 0;
        *(is_replaced ? &options.sun : &options.turn) = (bearing){10, 40};
        stage_view view = stage(&s, options);
        sun_mount_pose(&view.sun, &s, options.turn, 0, 0.5);
        assert_int_equal(view.sun.light, is_replaced);
        assert_near(s.lights[is_replaced].intensity, is_replaced ? STAGE_SUN_LUX : 4, 0);
        assert_near(s.lights[!is_replaced].intensity, 1, 0);
        scene_free(&s);
    }
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sun_goes_by_the_compass_and_replaces_only_suns),
        cmocka_unit_test(the_look_is_in_proportion_to_any_sun),
        cmocka_unit_test(a_lantern_is_exposed_for_the_light_that_comes_through_it),
        cmocka_unit_test(a_lamp_is_exposed_for_what_the_camera_sees_in_any_unit),
        cmocka_unit_test(the_look_does_not_depend_on_the_shift),
        cmocka_unit_test(a_room_is_exposed_for_the_light_that_enters_it),
        cmocka_unit_test(light_is_metered_through_what_does_not_stop_it),
        cmocka_unit_test(lamps_past_the_strongest_still_count),
        cmocka_unit_test(one_key_serves_a_whole_animation),
        cmocka_unit_test(a_turntable_is_metered_all_around),
        cmocka_unit_test(metering_a_billion_triangles_takes_few_steps),
        cmocka_unit_test(dark_lights_do_not_count),
        cmocka_unit_test(the_sky_darkens_as_a_placed_or_turned_sun_sets),
        cmocka_unit_test(at_night_the_lamps_set_the_exposure),
        cmocka_unit_test(the_sky_follows_a_files_own_sun),
        cmocka_unit_test(a_lamp_that_comes_on_is_a_light_and_sets_the_key),
        cmocka_unit_test(an_animated_light_keeps_its_channels_when_suns_are_replaced_or_turned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
