#include "scene/stage.h"
#include "base/random.h"
#include "scene/shapes.h"
#include "support/unit.h"

#include <stdlib.h>
#include <string.h>

static const dvec3 zero = {0, 0, 0};

// Instance 0, on node 0.
static scene box_scene(dvec3 lo, dvec3 hi, affine place) {
    scene s = {0};
    shape_builder shape = shape_begin();
    shape_box(&shape, lo, hi);
    assert_int_equal(shape_finish(&shape, &s, 0), 0);
    assert_non_null(scene_add_material(&s));
    assert_non_null(scene_add_node(&s, SCENE_NONE, place));
    assert_non_null(scene_add_instance(&s, 0, 0, 0));
    scene_place(&s);
    return s;
}

static scene unit_box(void) {
    return box_scene(zero, (dvec3){1, 1, 1}, affine_identity());
}

static scene random_box(rng *r) {
    dvec3 size = {rng_between(r, 0.02, 1), rng_between(r, 0.02, 1), rng_between(r, 0.02, 1)};
    double scale = pow(10, rng_between(r, -4, 4));
    dquat turn = {rng_between(r, -1, 1), rng_between(r, -1, 1), rng_between(r, -1, 1), 1};
    dvec3 place = {rng_between(r, -1e5, 1e5), rng_between(r, -100, 100), rng_between(r, -1e5, 1e5)};
    return box_scene(zero, size, affine_from_trs(place, turn, (dvec3){scale, scale, scale}));
}

static void *copy_of(const void *data, size_t size) {
    void *copy = malloc(size);
    if (!copy)
        abort();
    return memcpy(copy, data, size);
}

static stage_view stage(scene *s, stage_options options) {
    stage_view view;
    failure why;
    if (!scene_stage(s, &options, &view, &why))
        fail_msg("%s", why.message);
    return view;
}

static dbox bounds_of(scene *s, uint32_t animation) {
    dbox box;
    assert_true(stage_bounds(s, animation, &box, &(failure){0}));
    return box;
}

static void assert_point(dvec3 p, dvec3 expected) {
    assert_near(dvec3_length(dvec3_sub(p, expected)), 0, 1e-6);
}

static dvec3 axis_of(const scene *s, uint32_t node, int column) {
    return affine_column(&s->nodes[node].world_from_node, column);
}

static dvec3 corner(const scene *s, uint32_t vertex) {
    return affine_point(&s->nodes[0].world_from_node, dvec3_from_floats(s->meshes[0].positions + 3 * vertex));
}

// How far toward the picture's edge a point shows; 1 is on it.
static double outwardness(const scene_camera *camera, const affine *frame, double aspect, dvec3 point) {
    affine view_from_world = affine_inverse(frame);
    dvec3 p = affine_point(&view_from_world, point);
    assert_true(-p.z > camera->near);
    return fmax(fabs(p.x) / aspect, fabs(p.y)) / (-p.z * tan(camera->vertical_fov / 2));
}

// What a white surface under so many lux shows as, before tone mapping.
static double shown(const scene *s, double lux) {
    return lux / PI / (1.2 * exp2(s->exposure_ev100));
}

TEST(bounds_are_of_the_triangles_not_of_their_box) {
    scene s = box_scene(zero, (dvec3){1, 1, 1}, shape_placed(zero, radians(45), 1));
    scene_mesh *mesh = &s.meshes[0];
    memcpy(mesh->positions, (float[]){1, 0, 0, 0, 0, 1, 1, 2, 0}, 9 * sizeof(float));
    memcpy(mesh->indices, (uint32_t[]){0, 1, 2}, 3 * sizeof(uint32_t));
    mesh->triangle_count = 1;
    dbox box = bounds_of(&s, SCENE_NONE);
    assert_point(box.lo, (dvec3){sqrt(0.5), 0, -sqrt(0.5)});
    assert_point(box.hi, (dvec3){sqrt(0.5), 2, sqrt(0.5)});
    scene_free(&s);
}

TEST(joints_alone_place_a_morphed_and_skinned_mesh) {
    scene s = box_scene(zero, (dvec3){1, 1, 1}, shape_at(500, 500, 500));
    assert_non_null(scene_add_node(&s, SCENE_NONE, shape_at(10, 0, 0)));
    assert_non_null(scene_add_node(&s, SCENE_NONE, shape_at(0, 0, 20)));
    scene_skin skin = {2, copy_of((uint32_t[]){1, 2}, 2 * sizeof(uint32_t)),
                       copy_of((affine[]){affine_identity(), shape_at(0, 4, 0)}, 2 * sizeof(affine))};
    s.skins = copy_of(&skin, sizeof skin);
    s.skin_count = 1;
    s.instances[0].skin = 0;

    scene_mesh *mesh = &s.meshes[0];
    uint16_t joints[64];
    float weights[64];
    assert_in_range(mesh->vertex_count, 8, 32);
    for (int i = 0; i < 64; i++) {
        joints[i] = (uint16_t)(i % 2);
        weights[i] = i % 2 ? 0.25f : 0.75f;
    }
    mesh->influence_count = 2;
    mesh->joints = copy_of(joints, sizeof joints);
    mesh->weights = copy_of(weights, sizeof weights);
    scene_morph_target doubled = {.positions =
                                      copy_of(mesh->positions, 3 * sizeof(float) * mesh->vertex_count)};
    mesh->targets = copy_of(&doubled, sizeof doubled);
    mesh->target_count = 1;
    assert_true(scene_add_weights(&s.nodes[0], 1));
    s.nodes[0].rest_weights[0] = 0.5f;
    scene_place(&s);

    dbox box = bounds_of(&s, SCENE_NONE);
    assert_point(box.lo, (dvec3){7.5, 1, 5});
    assert_point(box.hi, (dvec3){9, 2.5, 6.5});
    scene_free(&s);
}

TEST(bounds_and_ground_cover_a_whole_animation) {
    scene s = unit_box();
    scene_channel dip = {.path = SCENE_PATH_TRANSLATION,
                         .interpolation = SCENE_LINEAR,
                         .key_count = 3,
                         .times = copy_of((float[]){0, 1, 2}, 3 * sizeof(float)),
                         .values = copy_of((float[]){0, 0, 0, 0, -3, 0, 5, 0, 0}, 9 * sizeof(float))};
    scene_animation animation = {.duration = 2, .channel_count = 1, .channels = copy_of(&dip, sizeof dip)};
    s.animations = copy_of(&animation, sizeof animation);
    s.animation_count = 1;
    scene_place(&s);
    assert_point(bounds_of(&s, 0).lo, (dvec3){0, -3, 0});
    assert_point(bounds_of(&s, 0).hi, (dvec3){6, 1, 1});
    assert_point(axis_of(&s, 0, 3), zero);
    assert_point(bounds_of(&s, SCENE_NONE).hi, (dvec3){1, 1, 1});

    stage_options options = stage_default_options();
    options.ground = true;
    options.animation = 0;
    stage(&s, options);
    assert_near(axis_of(&s, s.instances[1].node, 3).y, -3.005, 0.004);
    scene_free(&s);
}

TEST(any_model_and_its_shadow_fill_the_picture) {
    rng r = {1};
    for (int round = 0; round < 200; round++) {
        scene s = random_box(&r);
        dbox box = bounds_of(&s, SCENE_NONE);
        stage_options options = stage_default_options();
        options.ground = true;
        options.aspect = exp2(rng_between(&r, -2, 2));
        stage(&s, options);
        const scene_camera *camera = &s.cameras[0];
        const affine *frame = &s.nodes[camera->node].world_from_node;

        double ground = axis_of(&s, s.instances[1].node, 3).y, outermost = 0;
        assert_near((box.lo.y - ground) / dvec3_length(dvec3_sub(box.hi, box.lo)), 5e-4, 4e-4);
        dvec3 sun = axis_of(&s, s.lights[0].node, 2);
        for (uint32_t i = 0; i < s.meshes[0].vertex_count; i++) {
            dvec3 p = corner(&s, i), shadow = dvec3_sub(p, dvec3_scale(sun, (p.y - ground) / sun.y));
            outermost = fmax(outermost, outwardness(camera, frame, options.aspect, p));
            outermost = fmax(outermost, outwardness(camera, frame, options.aspect, shadow));
        }
        assert_near(outermost, 0.92, 0.01);
        assert_true(affine_column(frame, 2).z > 0.5 && affine_column(frame, 2).y > 0);
        scene_free(&s);
    }
}

TEST(a_turntable_never_crops_the_model) {
    rng r = {2};
    for (int round = 0; round < 50; round++) {
        scene s = random_box(&r);
        stage_options options = stage_default_options();
        options.turntable = true;
        options.aspect = exp2(rng_between(&r, -1, 1));
        options.shift = (dvec3){64, 0, 128};
        stage_view view = stage(&s, options);
        const scene_camera *camera = &s.cameras[view.camera];
        double outermost = 0;
        for (int degrees = 0; degrees < 360; degrees += 5) {
            affine frame = stage_orbit(&s.nodes[camera->node].world_from_node, view.pivot, radians(degrees));
            for (uint32_t i = 0; i < s.meshes[0].vertex_count; i++)
                outermost = fmax(outermost, outwardness(camera, &frame, options.aspect, corner(&s, i)));
        }
        assert_near(outermost, 0.95, 0.05);
        scene_free(&s);
    }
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
        options.sun_azimuth = radians(suns[i].azimuth);
        options.sun_elevation = radians(suns[i].elevation);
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
    stage_lamp lamp = {dvec3_add(spot, (dvec3){0, 2 * unit, 0}), candela, INFINITY};
    assert_true(stage_add_lamp(&s, lamp, &(failure){0}));
    assert_non_null(
        scene_add_node(&s, SCENE_NONE, affine_look_at(dvec3_add(spot, (dvec3){0, unit, unit}), spot)));
    scene_camera *camera = scene_add_camera(&s, s.node_count - 1);
    camera->orthographic = orthographic;
    camera->half_height = 0.5 * unit;
    scene_place(&s);
    return s;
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

TEST(the_look_does_not_depend_on_the_view_or_the_shift) {
    scene plain = lamp_over_floor(1, zero, 50, false), moved = lamp_over_floor(1, zero, 50, false);
    stage_options options = stage_default_options();
    stage(&plain, options);
    options.eye = (dvec3){1, 2, 3};
    options.target = (dvec3){1, 2, -3};
    options.aspect = 0.5;
    options.shift = (dvec3){100032, 0, 64};
    stage_view view = stage(&moved, options);
    assert_true(plain.exposure_ev100 == moved.exposure_ev100);
    assert_memory_equal(&plain.sky, &moved.sky, sizeof plain.sky);
    assert_point(axis_of(&moved, moved.cameras[view.camera].node, 3), (dvec3){100033, 2, 67});
    assert_point(axis_of(&moved, moved.cameras[view.camera].node, 2), (dvec3){0, 0, 1});
    scene_free(&plain);
    scene_free(&moved);
}

TEST(a_scene_with_nothing_or_no_working_light_still_gets_a_view) {
    scene scenes[] = {{0}, box_scene(zero, (dvec3){1, 1, 1}, shape_placed(zero, 0, 0)), unit_box()};
    scene_add_light(&scenes[2], SCENE_LIGHT_POINT, 0)->intensity = 0;
    for (scene *s = scenes; s < scenes + 3; s++) {
        stage_options options = stage_default_options();
        options.ground = true;
        uint32_t camera = stage(s, options).camera;
        assert_true(affine_is_finite(&s->nodes[s->cameras[camera].node].world_from_node));
        assert_true(s->cameras[camera].near > 0);
        assert_near(s->exposure_ev100, 15, 1);
        scene_free(s);
    }
}

TEST(impossible_views_are_refused) {
    failure why;
    scene s = unit_box();
    stage_options options = stage_default_options();
    options.eye = (dvec3){0.5, 0.5, 0.5};
    assert_false(scene_stage(&s, &options, &(stage_view){0}, &why));
    assert_non_null(strstr(why.message, "give a target"));

    scene_add_camera(&s, 0)->orthographic = true;
    options = stage_default_options();
    options.vertical_fov = 1;
    assert_false(scene_stage(&s, &options, &(stage_view){0}, &why));
    assert_non_null(strstr(why.message, "orthographic"));
    scene_free(&s);
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_are_of_the_triangles_not_of_their_box),
        cmocka_unit_test(joints_alone_place_a_morphed_and_skinned_mesh),
        cmocka_unit_test(bounds_and_ground_cover_a_whole_animation),
        cmocka_unit_test(any_model_and_its_shadow_fill_the_picture),
        cmocka_unit_test(a_turntable_never_crops_the_model),
        cmocka_unit_test(a_sun_goes_by_the_compass_and_replaces_only_suns),
        cmocka_unit_test(the_look_is_in_proportion_to_any_sun),
        cmocka_unit_test(a_lamp_is_exposed_for_what_the_camera_sees_in_any_unit),
        cmocka_unit_test(the_look_does_not_depend_on_the_view_or_the_shift),
        cmocka_unit_test(a_scene_with_nothing_or_no_working_light_still_gets_a_view),
        cmocka_unit_test(impossible_views_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
