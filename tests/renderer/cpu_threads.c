// The CPU device's bytes depend only on the scene and the frame, and a frame can be watched and cancelled.
// The same holds for its sums.
#include "base/random.h"
#include "render/sums/summer.h"
#include "tabletop.h"

#include <pthread.h>

#define WIDTH 150
#define HEIGHT 90
#define AREA ((size_t)WIDTH * HEIGHT)

static const uint32_t thread_counts[] = {1, 2, 7};

static dvec3 scattered(rng *random, double lowest, double highest) {
    double x = rng_between(random, -3, 3), y = rng_between(random, lowest, highest);
    return (dvec3){x, y, rng_between(random, -3, 3)};
}

// Each ball is built twice in one mesh, in two colours, so only the rule for ties chooses what shows.
static void add_coincident_balls(kit *k) {
    for (int copy = 0; copy < 2; copy++)
        shape_sphere(&k->shape, 1, 128, 64);
    uint32_t mesh = kit_mesh(k, SHAPE_NORMALS | SHAPE_COLORS);
    const scene_mesh *balls = &k->scene->meshes[mesh];
    for (size_t i = 0; i < balls->vertex_count; i++)
        kit_store(balls->colors + 4 * i,
                  (dvec3){2 * i < balls->vertex_count, 0.5, 2 * i >= balls->vertex_count});
    kit_place(k, mesh, kit_material(k, paint_grey(1), 0.4), shape_at(-1, 1, 0));
}

// A shadow ray crosses several panes, in whatever order the BVH gives them. Each pane lies in another.
static void add_panes(kit *k, rng *random) {
    shape_plane(&k->shape, 0.9, 0.9);
    uint32_t mesh = kit_mesh(k, SHAPE_NORMALS);
    affine place = affine_identity();
    for (uint32_t i = 0; i < 12; i++) {
        if (i % 2 == 0)
            place = shape_placed(dvec3_scale(scattered(random, 3, 5), 0.5), i, 1);
        kit_place(k, mesh, kit_material(k, (dvec3){i % 2, 0.5, i % 3 == 0}, 0.3), place);
        kit_last_material(k)->alpha = SCENE_ALPHA_BLEND;
        kit_last_material(k)->base_color[3] = (float)rng_between(random, 0.1, 0.4);
    }
}

// There are enough for several threads to build the TLAS.
static void add_leaves(kit *k, rng *random) {
    shape_plane(&k->shape, 0.02, 0.02);
    uint32_t mesh = kit_mesh(k, SHAPE_NORMALS | SHAPE_UVS);
    uint32_t materials[] = {add_cutout_material(k, 1), add_cutout_material(k, 2)};
    for (uint32_t i = 0; i < 9000; i++)
        kit_place(k, mesh, materials[i % 2], shape_placed(scattered(random, 0.05, 0.4), i, 1));
}

// It is the last instance.
static void add_morphed_ball(kit *k) {
    shape_sphere(&k->shape, 0.5, 96, 64);
    uint32_t index = kit_mesh(k, SHAPE_NORMALS), node = kit_place(k, index, 0, shape_at(1.5, 0.7, 1));
    scene_mesh *mesh = &k->scene->meshes[index];
    mesh->target_count = 1;
    mesh->targets = zeroed(1, sizeof *mesh->targets);
    mesh->targets->positions = zeroed(mesh->vertex_count, sizeof(float[3]));
    for (size_t i = 0; i < mesh->vertex_count; i++)
        mesh->targets->positions[3 * i] = mesh->positions[3 * i + 1];
    assert_true(scene_add_weights(&k->scene->nodes[node], 1));
}

static float *morph_weight(const scene *s) {
    return s->nodes[s->instances[s->instance_count - 1].node].weights;
}

static scene make_clutter(void) {
    scene s;
    kit k = kit_begin(&s);
    rng random = {14};
    kit_ground(&k, 6, paint_grey(0.6));
    add_coincident_balls(&k);
    add_panes(&k, &random);
    add_leaves(&k, &random);
    add_morphed_ball(&k);
    kit_sun(&k, (dvec3){0.3, -1, 0.2}, paint_grey(1), 2);
    s.lights->size = (float)radians(2);
    for (uint32_t i = 0; i < 6; i++) {
        kit_lamp_at(&k, scattered(&random, 0.6, 1), (dvec3){1, 0.6, 0.2}, 1, 1.5);
        s.lights[s.light_count - 1].size = i % 2 ? 0.1f : 0;
    }
    finish_with_camera(&k, (dvec3){1, 6, 5}, (dvec3){0, 0.5, 0});
    s.exposure_ev100 = 0;
    s.sky = (scene_sky){.zenith = {0.1f, 0.2f, 0.4f}, .horizon = {0.5f, 0.5f, 0.5f}};
    *morph_weight(&s) = 0.5f;
    return s;
}

typedef struct drawn {
    scene_image picture;
    float *linear;
} drawn;

static drawn draw_both(renderer *r, render_frame frame) {
    keep_floats(&frame);
    frame.antialiases_shadows = true;
    frame.sky_rays = GNR_REAL_TIME_SKY_RAYS;
    drawn d = {draw_frame(r, &frame), zeroed(AREA, sizeof(float[4]))};
    failure why;
    assert_true(read_floats(r, d.linear, &why));
    return d;
}

static drawn draw_afresh(const scene *s, bool has_light_lists) {
    gnr_renderer_desc setup = plain_setup(WIDTH, HEIGHT, 4);
    setup.light_lists = has_light_lists;
    renderer *r = start_renderer(s, &setup);
    drawn d = draw_both(r, plain_frame(s, 0));
    render_destroy(r);
    return d;
}

static void release(drawn d) {
    free(d.picture.pixels);
    free(d.linear);
}

// The scene, and what a new renderer with one thread draws of it.
static scene clutter;
static drawn expected;

// It frees what it is given.
static void assert_expected(const char *name, drawn got) {
    assert_true(pictures_agree(name, &got.picture, &expected.picture, 0, 0));
    assert_memory_equal(got.linear, expected.linear, AREA * sizeof(float[4]));
    release(got);
}

static renderer *start_with_threads(uint32_t threads) {
    reopen_cpu_device(threads);
    gnr_renderer_desc setup = plain_setup(WIDTH, HEIGHT, 4);
    return start_renderer(&clutter, &setup);
}

TEST(the_number_of_threads_changes_no_byte) {
    for (uint32_t i = 1; i < COUNT_OF(thread_counts); i++) {
        reopen_cpu_device(thread_counts[i]);
        assert_expected("threads", draw_afresh(&clutter, true));
    }
}

TEST(light_lists_change_no_byte) {
    reopen_cpu_device(2);
    assert_expected("unlisted", draw_afresh(&clutter, false));
}

// The earlier frame has another pose, other sizes of light, and a camera in another anchor cell.
TEST(an_earlier_frame_changes_no_byte) {
    renderer *r = start_with_threads(7);
    render_frame frame = plain_frame(&clutter, 0), earlier = frame;
    earlier.world_from_camera = affine_look_at((dvec3){-70, 70, 0}, (dvec3){0, 0, 0});
    earlier.camera.vertical_fov = radians(4);
    earlier.penumbra_rays = 4;
    scene_light lamp = clutter.lights[1];
    clutter.lights[1].size = 0.5f;
    *morph_weight(&clutter) = -1;
    release(draw_both(r, earlier));
    clutter.lights[1] = lamp;
    *morph_weight(&clutter) = 0.5f;
    assert_expected("after-another", draw_both(r, frame));
    render_destroy(r);
}

typedef struct watch {
    pthread_t caller;
    bool goes_on, is_wrong;
    uint32_t calls;
    double done;
} watch;

// A failed assertion must not jump out of a frame.
static bool take_progress(void *user, double done) {
    watch *w = user;
    w->is_wrong |= !pthread_equal(pthread_self(), w->caller) || done < w->done || done >= 1;
    w->done = done;
    w->calls++;
    return w->goes_on;
}

static render_frame watched_frame(watch *w, bool goes_on) {
    *w = (watch){.caller = pthread_self(), .goes_on = goes_on};
    render_frame frame = plain_frame(&clutter, 0);
    frame.progress = take_progress;
    frame.user = w;
    return frame;
}

// With several threads, the others could finish the frame before the caller's has anything to report.
TEST(progress_rises_on_the_callers_thread) {
    for (uint32_t i = 0; i < COUNT_OF(thread_counts); i++) {
        renderer *r = start_with_threads(thread_counts[i]);
        watch w;
        assert_expected("watched", draw_both(r, watched_frame(&w, true)));
        assert_false(w.is_wrong);
        assert_true(w.done > 0 || thread_counts[i] > 1);
        render_destroy(r);
    }
}

TEST(a_cancelled_frame_fails_and_the_next_is_right) {
    for (uint32_t i = 0; i < COUNT_OF(thread_counts); i++) {
        renderer *r = start_with_threads(thread_counts[i]);
        watch w;
        render_frame cancelled = watched_frame(&w, false);
        cancelled.exposure_ev100 = 2;
        failure why;
        bool is_drawn = render_draw(r, &cancelled, &why);
        assert_in_range(w.calls, thread_counts[i] == 1, 1);
        assert_int_equal(is_drawn, w.calls == 0);
        if (!is_drawn) {
            assert_string_equal(why.message, "the frame was cancelled");
            assert_false(render_finish(r, NULL, &why));
        }
        assert_expected("after-cancelled", draw_both(r, plain_frame(&clutter, 0)));
        render_destroy(r);
    }
}

#define SUM_POINTS 20
#define SUM_DIRECTIONS 9000 // They fill more than one span.

typedef struct sum_case {
    double positions[SUM_POINTS][3];
    float normals[SUM_POINTS][3];
    sum_direction directions[SUM_DIRECTIONS];
} sum_case;

// The points lie on the ground, under the leaves and the panes. Few of the directions have a weight.
static sum_case *make_sum_case(void) {
    sum_case *c = zeroed(1, sizeof *c);
    rng random = {18};
    for (uint32_t i = 0; i < SUM_POINTS; i++) {
        dvec3_store(c->positions[i], scattered(&random, 0, 0));
        c->normals[i][1] = 1;
    }
    for (uint32_t i = 0; i < SUM_DIRECTIONS; i++) {
        kit_store(c->directions[i].toward, dvec3_normalize(scattered(&random, 3, 5)));
        c->directions[i].weight = i % 32 == 0 ? 0.1f : 0;
    }
    return c;
}

// `results` has the totals, the least and the most.
static bool sum_some(summer *s, const sum_case *c, uint32_t first, uint32_t count, watch *w,
                     float results[3][SUM_POINTS], failure *why) {
    static const uint32_t run_ends[] = {100, 500, SUM_DIRECTIONS};
    sum_job job = {.point_count = count,
                   .sum_count = 1,
                   .positions = c->positions[first],
                   .normals = c->normals[first],
                   .sums = &(direction_sum){c->directions, run_ends, COUNT_OF(run_ends), true},
                   .results =
                       &(sum_results){results[0] + first, results[1] + first, results[2] + first, NULL},
                   .progress = w ? take_progress : NULL,
                   .user = w};
    return summer_run(s, &job, why);
}

static summer *start_summer(uint32_t threads) {
    reopen_cpu_device(threads);
    failure why;
    summer *s = summer_create(test_device, &clutter, GNR_TRACER_AUTO, &why);
    assert_non_null(s);
    return s;
}

TEST(a_sum_depends_on_no_thread_other_point_or_cancelled_run) {
    sum_case *c = make_sum_case();
    float alone[3][SUM_POINTS], together[3][SUM_POINTS];
    failure why;
    summer *s = start_summer(1);
    for (uint32_t i = 0; i < SUM_POINTS; i++)
        assert_true(sum_some(s, c, i, 1, NULL, alone, &why));
    summer_destroy(s);

    s = start_summer(7);
    watch w = {.caller = pthread_self()};
    assert_false(sum_some(s, c, 0, SUM_POINTS, &w, together, &why));
    assert_string_equal(why.message, "the study was cancelled");
    assert_int_equal(w.calls, 1);
    w.goes_on = true;
    assert_true(sum_some(s, c, 0, SUM_POINTS, &w, together, &why));
    assert_false(w.is_wrong);
    assert_memory_equal(together, alone, sizeof alone);
    summer_destroy(s);
    free(c);
}

static int draw_expected(void **state) {
    (void)state;
    clutter = make_clutter();
    reopen_cpu_device(1);
    expected = draw_afresh(&clutter, true);
    return 0;
}

static int free_expected(void **state) {
    release(expected);
    scene_free(&clutter);
    return close_test_device(state);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_number_of_threads_changes_no_byte),
        cmocka_unit_test(light_lists_change_no_byte),
        cmocka_unit_test(an_earlier_frame_changes_no_byte),
        cmocka_unit_test(progress_rises_on_the_callers_thread),
        cmocka_unit_test(a_cancelled_frame_fails_and_the_next_is_right),
        cmocka_unit_test(a_sum_depends_on_no_thread_other_point_or_cancelled_run),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, draw_expected, free_expected);
}
