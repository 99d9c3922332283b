// Traced visibility ends at a host's far plane, whichever way its depth runs.
#include "../shadows/answers.h"
#include "habits.h"

#define SIZE 32
#define FAR 9.0

static void trace(const mirror *m, const habits *h, answers *a) {
    gn_view_desc view_desc = view_desc_of(&a->sight);
    gn_view *view;
    assert_ok(gn_create_view(m->world, &view_desc, &view));
    VkCommandBuffer commands = host_begin(&test_host);
    assert_ok(mirror_record(m, commands, &a->sight));
    gn_camera camera = habits_camera(h, &a->sight);
    gn_visibility_desc desc = gn_default_visibility();
    desc.visibility = a->visibility->address;
    desc.depth = a->depth->address;
    assert_ok(gn_record_visibility(view, commands, &camera, &desc));
    gn_gpu_barrier_to_host(&test_host.own, commands);
    host_submit(&test_host);
    host_finish(&test_host);
    gn_destroy_view(view);
}

TEST(a_floor_ends_at_the_far_plane) {
    scene s;
    kit k = kit_begin(&s);
    kit_ground(&k, 50, paint_grey(1));
    finish_with_camera(&k, (dvec3){3, 6, 5}, (dvec3){0, 0, 0});
    s.cameras[0].half_height = 4;
    mirror m = mirror_whole(&test_host, GN_TRACER_BEAM, &s, NULL);
    for (int kind = 0; kind < 4; kind++) {
        s.cameras[0].orthographic = kind / 2;
        habits h = {.forward_depth = kind % 2, .far = FAR};
        sight v = sight_of(&s, SIZE, SIZE, 1);
        answers a = answers_new(&test_host, &v, 1);
        trace(&m, &h, &a);
        size_t seen = 0;
        for (size_t i = 0; i < sight_sample_count(&v); i++) {
            sight_ray ray = sight_sample_ray(&v, i, 0, 0);
            double distance = -(sight_eye(&v).y + ray.origin.y) / ray.direction.y, slope;
            assert_int_equal(answers_instance(&a, i) != 0, distance < FAR);
            assert_near(((const float *)a.depth->mapped)[i],
                        habits_depth(&h, &v, fmin(distance, FAR), &slope), 1e-5);
            seen += distance < FAR;
        }
        assert_in_range(seen, 100, SIZE * SIZE - 100);
        answers_free(&test_host, &a);
    }
    mirror_close(&m);
    scene_free(&s);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_floor_ends_at_the_far_plane)};
    return cmocka_run_group_tests(tests, open_test_host, close_test_host);
}
