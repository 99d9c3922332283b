// Worlds that change while frames are in flight.
#include "journey.h"
#include "jumble.h"
#include "support/scenes.h"
#include "verify.h"
#include "world/world.h"

// A world and a view that last for many frames.
typedef struct film {
    mirror mirror;
    gn_view *view;
} film;

static film film_open(gn_tracer tracer, const scene *s, const shadow_masks *masks, const sight *v) {
    film f;
    gn_view_desc desc = view_desc_of(v);
    assert_ok(mirror_open(&f.mirror, test_host.context, tracer, s, masks));
    assert_ok(mirror_put_all(&f.mirror));
    assert_ok(gn_create_view(f.mirror.world, &desc, &f.view));
    return f;
}

// Leaves the frame in flight. Without `a`, only the world is recorded.
static gn_stats film_frame(film *f, const sight *v, answers *a) {
    VkCommandBuffer commands = host_begin(&test_host);
    assert_ok(mirror_record(&f->mirror, commands, v));
    if (a) {
        *a = answers_new(&test_host, v, f->mirror.scene->light_count);
        assert_ok(answers_record(a, &test_host, f->view, commands));
    }
    gn_stats stats = gn_default_stats();
    assert_ok(gn_get_stats(f->view, &stats));
    host_submit(&test_host);
    return stats;
}

// The ground and the sun stay.
static void change_something(jumble *j, mirror *m) {
    bool is_light = rng_below(&j->random, 3) == 0, drops = rng_below(&j->random, 5) < 2;
    uint32_t index =
        1 + rng_below(&j->random, (is_light ? j->scene.light_count : j->scene.instance_count) - 1);
    if (drops) {
        assert_ok((is_light ? mirror_drop_light : mirror_drop_instance)(m, index));
    } else {
        (is_light ? jumble_toss_light : jumble_toss_instance)(j, index);
        assert_ok((is_light ? mirror_put_light : mirror_put_instance)(m, index));
    }
}

static answers draw_afresh(const mirror *worn, gn_tracer tracer, const sight *v) {
    mirror fresh;
    assert_ok(mirror_open(&fresh, test_host.context, tracer, worn->scene, worn->masks));
    for (uint32_t i = 0; i < worn->scene->instance_count; i++)
        if (worn->instances[i].index)
            assert_ok(mirror_put_instance(&fresh, i));
    for (uint32_t i = 0; i < worn->scene->light_count; i++)
        if (worn->lights[i].index)
            assert_ok(mirror_put_light(&fresh, i));
    answers a = answers_draw(&test_host, &fresh, v);
    mirror_close(&fresh);
    return a;
}

static void assert_as_fresh(film *f, gn_tracer tracer, const sight *v) {
    answers worn;
    film_frame(f, v, &worn);
    answers fresh = draw_afresh(&f->mirror, tracer, v);
    assert_memory_equal(worn.depth->mapped, fresh.depth->mapped, sight_sample_count(v) * sizeof(float));
    assert_int_equal(answers_count_differences(&worn, &fresh), 0);
    assert_in_range(answers_count_lit(&worn), sight_sample_count(v) / 4, SIZE_MAX);
    answers_free(&test_host, &worn);
    answers_free(&test_host, &fresh);
}

static uint64_t total_bytes(gn_stats stats) {
    return stats.geometry_bytes + stats.tree_bytes + stats.list_bytes + stats.mask_bytes +
           stats.staging_bytes;
}

// Every frame changes the world, and every tenth is drawn.
static void churn(gn_tracer tracer) {
    jumble j = jumble_make(2, 19, 8);
    sight v = sight_of(&j.scene, 40, 24, 1);
    film f = film_open(tracer, &j.scene, &j.masks, &v);
    uint64_t peaks[2] = {0};
    for (uint32_t frame = 0; frame < 2000; frame++) {
        for (uint32_t i = rng_below(&j.random, 4); i > 0; i--)
            change_something(&j, &f.mirror);
        answers a = {0};
        uint64_t bytes = total_bytes(film_frame(&f, &v, frame % 10 ? NULL : &a));
        answers_free(&test_host, &a);
        peaks[frame / 1000] = bytes > peaks[frame / 1000] ? bytes : peaks[frame / 1000];
        if (frame % 500 == 499)
            assert_as_fresh(&f, tracer, &v);
    }
    print_message("%s: at most %zu bytes, then %zu\n", tracer_name(tracer), (size_t)peaks[0],
                  (size_t)peaks[1]);
    assert_in_range(peaks[1], 1, peaks[0] + peaks[0] / 16);
    mirror_close(&f.mirror);
    scene_free(&j.scene);
}

TEST(after_2000_frames_of_changes_a_world_is_as_fresh) {
    for_each_tracer(churn);
}

static void make_journey(gn_tracer tracer, bool has_glass) {
    // lavapipe takes a long time over each of the driver's builds.
    uint32_t frames = tracer != GN_TRACER_BEAM && is_cpu(&test_host.own) ? 100 : 2000;
    journey *j = journey_open(tracer, has_glass);
    const gn_world *world = journey_world(j);
    uint32_t crowded_frames = 0;
    for (uint32_t frame = 0; frame < frames; frame++) {
        ivec3 anchor = world->tops[TOP_STATIC].sent_anchor;
        assert_ok(journey_step(j));
        crowded_frames += world->tops[TOP_MOVING].count > 300;
        // Nodes that a new anchor had left behind would soon be sent again, so that very frame is drawn.
        if (frame % 100 == 99 || !is_same_anchor(anchor, world->tops[TOP_STATIC].sent_anchor))
            journey_assert_fresh(j);
    }
    if (frames == 2000) {
        assert_in_range(crowded_frames, frames / 8, frames - frames / 8);
        // The world has travelled so far that its TLAS has taken a new anchor.
        assert_true(world->tops[TOP_STATIC].sent_anchor.x > 0);
    }
    journey_close(j);
}

TEST(after_2000_frames_of_streaming_a_world_is_as_fresh) {
    make_journey(GN_TRACER_BEAM, false);
}

static void make_glazed_journey(gn_tracer tracer) {
    make_journey(tracer, true);
}

TEST(slow_streaming_leaves_glass_as_fresh_on_every_tracer) {
    for_each_tracer(make_glazed_journey);
}

// All are submitted before any is read, and each must show its own frame's world.
static void verify_frames_in_flight(film *f, jumble *j, void (*advance)(jumble *, mirror *),
                                    uint32_t stride) {
    answers frames[6];
    truth truths[6];
    for (uint32_t i = 0; i < 6 * stride; i++) {
        advance(j, &f->mirror);
        sight v = sight_of(&j->scene, 40, 24, 1);
        bool is_judged = i % stride == stride - 1;
        film_frame(f, &v, is_judged ? &frames[i / stride] : NULL);
        if (is_judged)
            truths[i / stride] = truth_trace(&j->scene, &j->masks, &v);
    }
    host_finish(&test_host);
    tally sum = {0};
    for (uint32_t i = 0; i < 6; i++) {
        verify_answers(&frames[i], &f->mirror, &truths[i], &sum);
        answers_free(&test_host, &frames[i]);
        truth_free(&truths[i]);
    }
    assert_mostly_judged(&sum, 0.95);
}

static void play(gn_tracer tracer, void (*advance)(jumble *, mirror *), uint32_t stride) {
    jumble j = jumble_make(5, 30, 4);
    sight v = sight_of(&j.scene, 40, 24, 1);
    film f = film_open(tracer, &j.scene, &j.masks, &v);
    verify_frames_in_flight(&f, &j, advance, stride);
    mirror_close(&f.mirror);
    scene_free(&j.scene);
}

static void toss_instances(jumble *j, mirror *m) {
    for (uint32_t i = 1 + rng_below(&j->random, 3); i < j->scene.instance_count; i += 3) {
        jumble_toss_instance(j, i);
        assert_ok(mirror_put_instance(m, i));
    }
}

static void play_tossing(gn_tracer tracer) {
    play(tracer, toss_instances, 1);
}

TEST(a_shadow_never_lags_its_caster) {
    for_each_tracer(play_tossing);
}

// 60 of these steps make 100 km.
static void carry_everything(jumble *j, mirror *m) {
    shift_scene(&j->scene, dvec3_add(j->scene.origin, (dvec3){1333.4, 3.1, -1000.1}));
    assert_ok(mirror_put_all(m));
}

static void play_carrying(gn_tracer tracer) {
    play(tracer, carry_everything, 10);
}

TEST(a_world_can_travel_100_km) {
    for_each_tracer(play_carrying);
}

// Nothing changes but the camera, which finds a part of the scene at each end of its way.
static void travel(gn_tracer tracer) {
    jumble j = jumble_make(7, 60, 1);
    scene *s = &j.scene;
    dvec3 way = {80000.3, 0, -60000.9};
    affine across = shape_at(way.x, way.y, way.z);
    for (uint32_t i = 0; i < s->instance_count; i += 2) {
        affine *place = &s->nodes[s->instances[i].node].parent_from_node;
        *place = affine_multiply(&across, place);
    }
    scene_place(s);
    sight start = sight_of(s, 64, 40, 1), v = start;
    film f = film_open(tracer, s, &j.masks, &v);
    tally sum = {0};
    for (int step = 0; step <= 100; step++) {
        affine gone = shape_placed(dvec3_scale(way, step / 100.0), 0, 1);
        v.world_from_camera = affine_multiply(&gone, &start.world_from_camera);
        answers a;
        film_frame(&f, &v, step % 100 ? NULL : &a);
        if (step % 100)
            continue;
        host_finish(&test_host);
        truth t = truth_trace(s, &j.masks, &v);
        verify_answers(&a, &f.mirror, &t, &sum);
        truth_free(&t);
        answers_free(&test_host, &a);
    }
    assert_mostly_judged(&sum, 0.95);
    assert_as_fresh(&f, tracer, &v);
    mirror_close(&f.mirror);
    scene_free(s);
}

TEST(the_trees_follow_a_camera_for_100_km) {
    for_each_tracer(travel);
}

static uint64_t staged_by_next_frame(film *f, const sight *v) {
    host_finish(&test_host);
    return film_frame(f, v, NULL).staging_bytes;
}

static void upload(gn_tracer tracer) {
    scene s = reference_named("town");
    sight v = sight_of(&s, 8, 8, 1);
    film f = film_open(tracer, &s, NULL, &v);
    uint64_t whole = staged_by_next_frame(&f, &v);
    // The driver's structures are compacted in these.
    for (int i = 0; i < FRAMES_IN_FLIGHT; i++)
        staged_by_next_frame(&f, &v);
    assert_int_equal(staged_by_next_frame(&f, &v), 0);

    assert_ok(mirror_put_all(&f.mirror));
    assert_int_equal(staged_by_next_frame(&f, &v), 0);

    scene_pose(&s, SCENE_NONE, 1);
    for (uint32_t i = 0; i < s.instance_count; i++)
        if (s.nodes[s.instances[i].node].moving)
            assert_ok(mirror_put_instance(&f.mirror, i));
    uint64_t moved = staged_by_next_frame(&f, &v);
    print_message("%s: %zu bytes staged for all, %zu for what moves\n", tracer_name(tracer), (size_t)whole,
                  (size_t)moved);
    assert_in_range(moved, 1, whole / 8);
    mirror_close(&f.mirror);
    scene_free(&s);
}

TEST(only_what_changed_is_uploaded) {
    for_each_tracer(upload);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(after_2000_frames_of_changes_a_world_is_as_fresh),
        cmocka_unit_test(after_2000_frames_of_streaming_a_world_is_as_fresh),
        cmocka_unit_test(slow_streaming_leaves_glass_as_fresh_on_every_tracer),
        cmocka_unit_test(a_shadow_never_lags_its_caster),
        cmocka_unit_test(a_world_can_travel_100_km),
        cmocka_unit_test(the_trees_follow_a_camera_for_100_km),
        cmocka_unit_test(only_what_changed_is_uploaded),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_host, close_test_host);
}
