// Where a ray starts when all that is known of its surface is depth and normals.
#include "suite.h"
#include "support/baking.h"

typedef struct errors {
    size_t lost, leaked;
} errors;

// A ball of radius 1 over a floor, and a sun from the side.
static scene build_ball(uint32_t segments, double floor_height, dvec3 scale) {
    scene s;
    kit k = kit_begin(&s);
    uint32_t white = kit_material(&k, paint_grey(1), 1);
    shape_sphere(&k.shape, 1, segments, segments / 2);
    kit_place(&k, kit_mesh(&k, SHAPE_NORMALS), white,
              affine_from_trs((dvec3){0, 0, 0}, (dquat){1, 2, 3, 4}, scale));
    shape_plane(&k.shape, 9, 9);
    kit_place(&k, kit_mesh(&k, SHAPE_NORMALS), white, shape_at(0, floor_height, 0));
    kit_sun(&k, (dvec3){0.6, -0.8, 0}, paint_grey(1), 1);
    finish_with_camera(&k, (dvec3){0.5, 2, 5}, (dvec3){0.7, -0.7, 0});
    return s;
}

// The ball is judged where its smooth normal is more than `degrees` from the terminator, and the floor a
// fifth of the radius from its shadow's edge.
static errors judge_ball(const scene *drawn, const scene *traced, gn_tracer tracer, habits h,
                         double degrees) {
    sight v = sight_of(drawn, 240, 160, 1);
    take t = take_apart(drawn, traced, tracer, &v, &h);
    errors wrong = {0};
    size_t hidden = 0;
    for (size_t i = 0; i < sight_sample_count(&v); i++) {
        dvec3 point = dvec3_add(sight_eye(&v), dvec3_from_floats(&t.samples[i].position.x));
        bool is_ball = dvec3_length(point) < 1.01, is_lit = answers_lit(&t.answers, i, 0);
        double aside = dvec3_length(dvec3_cross(point, (dvec3){0.6, -0.8, 0}));
        if (take_is_drawn(&t, i)) {
            bool is_clear = is_ball ? take_cosine(&t, i, 0) > sin(radians(degrees)) : aside > 1.2;
            bool is_hidden = is_ball ? take_cosine(&t, i, 0) < -sin(radians(degrees + 4)) : aside < 0.8;
            wrong.lost += is_clear && !is_lit;
            wrong.leaked += is_hidden && is_lit;
            hidden += is_hidden && !is_ball;
        }
    }
    take_free(&t);
    assert_in_range(hidden, 500, 240 * 160);
    return wrong;
}

static void assert_no_errors(errors wrong) {
    assert_int_equal(wrong.lost, 0);
    assert_int_equal(wrong.leaked, 0);
}

// The host draws the same vertices without them.
INPUT_TEST(traced_meshes_may_hold_map_coordinates) {
    scene drawn = build_ball(16, -1.5, (dvec3){1, 1, 1}), traced = build_ball(16, -1.5, (dvec3){1, 1, 1});
    round_as_baked(&drawn);
    bake_coordinates(&traced, MAP_SITE, 1);
    gn_tracer tracers[3];
    for (uint32_t i = 0, count = offered_tracers(tracers); i < count; i++)
        assert_no_errors(
            judge_ball(&drawn, &traced, tracers[i], (habits){.feed = FEED_SURFACE_NORMALS}, 0.01));
    for (feed f = FEED_SURFACE_NORMALS + 1; f < FEED_COUNT; f++)
        assert_no_errors(judge_ball(&drawn, &traced, GN_TRACER_BEAM, (habits){.feed = f}, 16));
    scene_free(&drawn);
    scene_free(&traced);
}

// The coarse ball lies up to 0.04 inside the fine one, and its floor 0.03 below.
INPUT_TEST(a_gap_lets_drawn_and_traced_meshes_differ) {
    scene coarse = build_ball(16, -1.53, (dvec3){1, 1, 1}), fine = build_ball(64, -1.5, (dvec3){1, 1, 1});
    for (feed f = FEED_SURFACE_NORMALS; f < FEED_COUNT; f++) {
        habits h = {.feed = f};
        // With no normal to turn it away, a ray that starts so far out sees the sun from past the terminator.
        double degrees = f == FEED_SURFACE_NORMALS ? 0.01 : f == FEED_DEPTH ? 28 : 16;
        assert_in_range(judge_ball(&coarse, &fine, GN_TRACER_BEAM, h, degrees).lost, 10000, 240 * 160);
        h.geometry_gap = 0.045f;
        assert_no_errors(judge_ball(&coarse, &fine, GN_TRACER_BEAM, h, degrees));
        assert_no_errors(judge_ball(&fine, &coarse, GN_TRACER_BEAM, h, degrees));
    }
    scene_free(&coarse);
    scene_free(&fine);
}

// The light reaches the terminator of so coarse a ball only by rays that leave it through a back face.
INPUT_TEST(mirrored_instances_keep_their_fronts_and_backs) {
    const dvec3 scales[] = {{1, 1, 1}, {-1, 1, 1}, {-1, -1, -1}};
    gn_tracer tracers[3];
    for (const dvec3 *scale = scales; scale < scales + COUNT_OF(scales); scale++) {
        scene s = build_ball(12, -1.5, *scale);
        for (uint32_t i = 0, count = offered_tracers(tracers); i < count; i++)
            assert_no_errors(judge_ball(&s, &s, tracers[i], (habits){.feed = FEED_SURFACE_NORMALS}, 0.01));
        assert_in_range(judge_ball(&s, &s, GN_TRACER_BEAM, (habits){.feed = FEED_DEPTH}, 0.01).lost, 50,
                        240 * 160);
        scene_free(&s);
    }
}

INPUT_TEST(a_mesh_may_be_wound_the_other_way) {
    scene s = build_ball(12, -1.5, (dvec3){1, 1, 1});
    gn_tracer tracers[3];
    for (uint32_t i = 0, count = offered_tracers(tracers); i < count; i++)
        for (feed f = FEED_VISIBILITY; f <= FEED_SURFACE_NORMALS; f++)
            assert_no_errors(
                judge_ball(&s, &s, tracers[i], (habits){.feed = f, .reverses_winding = true}, 0.01));
    scene_free(&s);
}

// A sealed box seen from inside, whose normals point to its middle. Bytes cannot tell which way a wall faces
// a sun that is nearly in its plane.
INPUT_TEST(a_wall_that_barely_turns_from_the_sun_stays_dark) {
    scene s;
    kit k = kit_begin(&s);
    shape_box(&k.shape, (dvec3){-1, -1, -1}, (dvec3){1, 1, 1});
    for (uint32_t i = 0; i < k.shape.vertex_count; i++)
        k.shape.vertices[i].normal = dvec3_normalize(k.shape.vertices[i].position);
    affine turn = affine_from_trs((dvec3){0, 0, 0}, (dquat){0.1, 0.13, 0.05, 1}, (dvec3){1, 1, 1});
    kit_place(&k, kit_mesh(&k, SHAPE_NORMALS), kit_material(&k, paint_grey(1), 1), turn);
    kit_last_material(&k)->double_sided = true;
    for (int i = 0; i < 32; i++)
        kit_sun(&k, affine_direction(&turn, (dvec3){cos(i), sin(i), radians(0.1) * (i % 8 - 3.5)}),
                paint_grey(1), 1);
    finish_with_camera(&k, (dvec3){0, 0, 0}, affine_direction(&turn, (dvec3){0, 0, -1}));
    sight v = sight_of(&s, 32, 32, 1);
    take t = take_of(&s, GN_TRACER_BEAM, &v, &(habits){.feed = FEED_SURFACE_NORMALS});
    assert_in_range(t.answers.stats.shadow_rays, 8 * 32 * 32, 32 * 32 * 32);
    assert_int_equal(answers_count_lit(&t.answers), 0);
    take_free(&t);
    scene_free(&s);
}
