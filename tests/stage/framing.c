// Bounds, the ground and the framing camera.
#include "props.h"

#include <string.h>

static scene random_box(rng *r) {
    dvec3 size = {rng_between(r, 0.02, 1), rng_between(r, 0.02, 1), rng_between(r, 0.02, 1)};
    double scale = pow(10, rng_between(r, -4, 4));
    dquat turn = {rng_between(r, -1, 1), rng_between(r, -1, 1), rng_between(r, -1, 1), 1};
    dvec3 place = {rng_between(r, -1e5, 1e5), rng_between(r, -100, 100), rng_between(r, -1e5, 1e5)};
    return box_scene(ZERO, size, affine_from_trs(place, turn, (dvec3){scale, scale, scale}));
}

static dbox bounds_of(scene *s, uint32_t animation) {
    dbox box;
    assert_true(stage_bounds(s, animation, &box, &(failure){0}));
    return box;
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

TEST(bounds_are_of_the_triangles_not_of_their_box) {
    scene s = box_scene(ZERO, (dvec3){1, 1, 1}, shape_placed(ZERO, radians(45), 1));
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
    scene s = box_scene(ZERO, (dvec3){1, 1, 1}, shape_at(500, 500, 500));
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
    add_channel(&s, 0, SCENE_PATH_TRANSLATION, 3, (float[]){0, 1, 2}, (float[]){0, 0, 0, 0, -3, 0, 5, 0, 0},
                3);
    scene_place(&s);
    assert_point(bounds_of(&s, 0).lo, (dvec3){0, -3, 0});
    assert_point(bounds_of(&s, 0).hi, (dvec3){6, 1, 1});
    assert_point(axis_of(&s, 0, 3), ZERO);
    assert_point(bounds_of(&s, SCENE_NONE).hi, (dvec3){1, 1, 1});

    stage_options options = stage_default_options();
    options.ground = STAGE_GROUND_ON;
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
        options.ground = options.framed_ground = STAGE_GROUND_ON;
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

// Returns the rectangle that instance 0 covers, in a picture that runs from -1 to 1 each way.
static dbox outline_of(const scene *s, uint32_t camera_index, double aspect) {
    const scene_camera *camera = &s->cameras[camera_index];
    affine view_from_world = affine_inverse(&s->nodes[camera->node].world_from_node);
    dbox outline = dbox_empty();
    for (uint32_t i = 0; i < s->meshes[0].vertex_count; i++) {
        dvec3 p = affine_point(&view_from_world, corner(s, i));
        assert_true(-p.z > camera->near);
        double half_height =
            camera->orthographic ? camera->half_height : -p.z * tan(camera->vertical_fov / 2);
        outline = dbox_with_point(outline, (dvec3){p.x / (half_height * aspect), p.y / half_height, 0});
    }
    return outline;
}

TEST(any_view_centres_the_model_and_keeps_its_margin) {
    rng r = {3};
    for (int round = 0; round < 60; round++) {
        scene s = random_box(&r);
        stage_options options = stage_default_options();
        options.ground = options.framed_ground = STAGE_GROUND_ON;
        options.aspect = exp2(rng_between(&r, -2, 2));
        options.view = (bearing){rng_between(&r, -360, 360), rng_between(&r, -90, 90)};
        options.margin = rng_between(&r, 0, 0.45);
        options.orthographic = round % 2;
        stage_view view = stage(&s, options);
        assert_point(axis_of(&s, s.cameras[view.camera].node, 2), bearing_direction(options.view));
        dbox outline = outline_of(&s, view.camera, options.aspect);
        assert_near(fmax(outline.hi.x, outline.hi.y), 1 - 2 * options.margin, 1e-3);
        assert_near(dvec3_length(dbox_centre(outline)), 0, options.orthographic ? 1e-3 : 0.01);
        scene_free(&s);
    }
}

TEST(a_plan_has_north_up_and_the_scale_that_was_asked) {
    scene s = box_scene((dvec3){10, 0, 20}, (dvec3){16, 3, 24}, affine_identity());
    stage_options options = stage_default_options();
    options.view = (bearing){180, 90};
    options.orthographic = true;
    options.ortho_height = 16;
    options.aspect = 2;
    uint32_t camera = stage(&s, options).camera;
    assert_point(axis_of(&s, s.cameras[camera].node, 1), (dvec3){0, 0, -1});
    assert_point(outline_of(&s, camera, 2).lo, (dvec3){-6.0 / 32, -4.0 / 16, 0});
    assert_point(outline_of(&s, camera, 2).hi, (dvec3){6.0 / 32, 4.0 / 16, 0});
    scene_free(&s);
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

// Each of 500 targets lifts the box in its turn, and one lifts it highest.
TEST(bounds_hold_many_morph_targets) {
    enum {
        TARGETS = 500,
        KEYS = 241
    };
    scene s = unit_box();
    scene_mesh *mesh = &s.meshes[0];
    mesh->targets = zeroed(TARGETS, sizeof *mesh->targets);
    for (; mesh->target_count < TARGETS; mesh->target_count++) {
        float *offsets = mesh->targets[mesh->target_count].positions =
            zeroed(mesh->vertex_count, sizeof(float[3]));
        for (size_t i = 0; i < mesh->vertex_count; i++)
            offsets[3 * i + 1] = mesh->target_count == 2 * 77 ? 9 : 1;
    }
    float times[KEYS], *weights = zeroed(KEYS, sizeof(float[TARGETS]));
    for (size_t key = 0; key < KEYS; key++) {
        times[key] = (float)key;
        weights[key * TARGETS + 2 * key] = 1;
    }
    assert_true(scene_add_weights(&s.nodes[0], TARGETS));
    add_channel(&s, 0, SCENE_PATH_WEIGHTS, KEYS, times, weights, TARGETS);
    scene_place(&s);
    assert_point(bounds_of(&s, 0).hi, (dvec3){1, 10, 1});
    free(weights);
    scene_free(&s);
}

// Their boxes, turned as they are, would reach 0.7 farther.
TEST(a_crowd_of_heavy_meshes_has_tight_bounds) {
    scene s;
    kit k = kit_begin(&s);
    shape_sphere(&k.shape, 1, 320, 160);
    uint32_t mesh = kit_mesh(&k, 0), material = kit_material(&k, ONE, 1);
    rng r = {4};
    for (int x = 0; x < 100; x++) {
        for (int z = 0; z < 100; z++) {
            dquat turn = {rng_between(&r, -1, 1), rng_between(&r, -1, 1), rng_between(&r, -1, 1), 1};
            kit_place(&k, mesh, material, affine_from_trs((dvec3){3 * x, 0.01 * (x + z), 3 * z}, turn, ONE));
        }
    }
    dbox box = stage(&s, stage_default_options()).bounds;
    assert_near(dvec3_length(dvec3_sub(box.lo, (dvec3){-1, -1, -1})), 0, 1e-3);
    assert_near(dvec3_length(dvec3_sub(box.hi, (dvec3){298, 2.98, 298})), 0, 1e-3);
    scene_free(&s);
}

// Only the first few can be posed vertex by vertex. The last is lifted highest.
TEST(a_morphing_crowd_stays_within_its_bounds) {
    scene s;
    kit k = kit_begin(&s);
    shape_sphere(&k.shape, 1, 320, 160);
    uint32_t material = kit_material(&k, ONE, 1);
    assert_int_equal(kit_mesh(&k, 0), 0);
    scene_mesh *mesh = s.meshes;
    mesh->targets = zeroed(mesh->target_count = 1, sizeof *mesh->targets);
    mesh->targets->positions = zeroed(mesh->vertex_count, sizeof(float[3]));
    for (size_t i = 0; i < mesh->vertex_count; i++)
        mesh->targets->positions[3 * i + 1] = 1;
    for (int i = 1; i <= 1000; i++) {
        uint32_t node = kit_place(&k, 0, material, shape_at(3 * i, 0, 0));
        assert_true(scene_add_weights(&s.nodes[node], 1));
        s.nodes[node].rest_weights[0] = (float)i / 100;
    }
    kit_lamp_at(&k, (dvec3){0, 1e4, 0}, ONE, 1, INFINITY);
    dbox box = stage(&s, stage_default_options()).bounds;
    assert_near(dvec3_length(dvec3_sub(box.lo, (dvec3){2, -0.99, -1})), 0, 1e-5);
    assert_near(dvec3_length(dvec3_sub(box.hi, (dvec3){3001, 11, 1})), 0, 1e-5);
    scene_free(&s);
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

// Each ball but the first reaches farthest toward one side, and every other one has a material with alpha.
TEST(every_mesh_is_measured_on_any_number_of_threads) {
    const dvec3 centres[] = {{0, 0, 0}, {2, 0, 0}, {-2, 0, 0}, {0, 2, 0}, {0, -2, 0}, {0, 0, 2}, {0, 0, -2}};
    for (uint32_t threads = 1; threads <= 4; threads += 3) {
        scene s;
        kit k = kit_begin(&s);
        for (uint32_t i = 0; i < 8 * COUNT_OF(centres); i++) {
            uint32_t ball = add_ball(&k, i < COUNT_OF(centres) ? centres[i] : ZERO, 1);
            material_of(&s, ball)->alpha = i % 2 ? SCENE_ALPHA_MASK : SCENE_ALPHA_OPAQUE;
        }
        stage_options options = stage_default_options();
        options.threads = threads;
        dbox bounds = stage(&s, options).bounds;
        assert_point(bounds.lo, (dvec3){-3, -3, -3});
        assert_point(bounds.hi, (dvec3){3, 3, 3});
        scene_free(&s);
    }
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_are_of_the_triangles_not_of_their_box),
        cmocka_unit_test(joints_alone_place_a_morphed_and_skinned_mesh),
        cmocka_unit_test(bounds_and_ground_cover_a_whole_animation),
        cmocka_unit_test(any_model_and_its_shadow_fill_the_picture),
        cmocka_unit_test(any_view_centres_the_model_and_keeps_its_margin),
        cmocka_unit_test(a_plan_has_north_up_and_the_scale_that_was_asked),
        cmocka_unit_test(a_turntable_never_crops_the_model),
        cmocka_unit_test(bounds_hold_many_morph_targets),
        cmocka_unit_test(a_crowd_of_heavy_meshes_has_tight_bounds),
        cmocka_unit_test(a_morphing_crowd_stays_within_its_bounds),
        cmocka_unit_test(impossible_views_are_refused),
        cmocka_unit_test(every_mesh_is_measured_on_any_number_of_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
