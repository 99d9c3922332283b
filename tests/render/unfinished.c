// One ray in this scene takes more loop iterations than older versions of lavapipe allow. There the failure
// must be reported, and any other driver must get the right answer.
#include "draw.h"
#include "shadows/answers.h"

#include <string.h>

#define SLIVERS 8192
#define COPIES 160 // This is enough for subgroups of 16 lanes.

static const uint32_t long_loop_code[] = {
#include "long_loop.comp.inc"
};

static bool driver_cuts_loops_short(void) {
    gpu_range *buffer = host_buffer(&test_host, 2 * sizeof(uint32_t));
    uint32_t *turns = (uint32_t *)buffer->mapped;
    turns[0] = 100000;
    turns[1] = 0;
    gpu_kernel kernel = {.shader = GPU_SHADER(long_loop_code)};
    assert_ok(gn_gpu_dispatch(&test_host.own, host_begin(&test_host), &kernel, &buffer->address,
                              sizeof buffer->address, 1, 1));
    host_submit(&test_host);
    host_finish(&test_host);
    print_message("the driver takes %u of a loop's %u turns\n", turns[1], turns[0]);
    bool is_cut_short = turns[1] < turns[0];
    gn_gpu_release(&test_host.own, &buffer);
    return is_cut_short;
}

// Every sliver's box spans the view, so a ray to the sun tests them all, and none hides it. The camera is
// below them.
static scene thicket(void) {
    scene s;
    kit k = kit_begin(&s);
    kit_ground(&k, 40, paint_grey(1));
    for (uint32_t i = 0; i < SLIVERS; i++) {
        double y = 5 + (double)i / SLIVERS, x = i & 1 ? 6 : -6, z = i & 2 ? 6 : -6;
        shape_polygon(&k.shape, (const dvec3[]){{x, y, -z / 2}, {x, y, z}, {-x / 2, y, z}}, 3);
    }
    uint32_t mesh = kit_mesh(&k, 0), material = kit_material(&k, paint_grey(1), 1);
    kit_last_material(&k)->double_sided = true;
    for (uint32_t i = 0; i < COPIES; i++)
        kit_place(&k, mesh, material, shape_at(0, i, 0));
    kit_sun(&k, (dvec3){0, -1, 0}, paint_grey(1), 1e5);
    finish_with_camera(&k, (dvec3){0, 1, 0}, (dvec3){0, 0, 0});
    s.cameras->orthographic = true;
    s.cameras->half_height = 0.5;
    return s;
}

// Traces what the first sight sees, then fills the masks of the others. Returns the count of unfinished
// walks.
static uint32_t record_frame(const mirror *m, gn_view *view, const sight *seen, answers *masks,
                             uint32_t count) {
    VkCommandBuffer commands = host_begin(&test_host);
    assert_ok(mirror_record(m, commands, seen));
    gn_camera camera = sight_camera(seen);
    gn_visibility_desc visibility = gn_default_visibility();
    visibility.visibility = masks->visibility->address;
    assert_ok(gn_record_visibility(view, commands, &camera, &visibility));
    for (uint32_t i = 0; i < count; i++)
        assert_ok(answers_record(&masks[i], &test_host, view, commands));
    host_submit(&test_host);
    host_finish(&test_host);
    gn_stats stats = gn_default_stats();
    assert_ok(gn_get_stats(view, &stats));
    return stats.unfinished_walks;
}

TEST(a_later_call_does_not_hide_unfinished_walks) {
    scene s = thicket();
    sight under = sight_of(&s, 1, 1, 1), above = under, beside = under;
    above.world_from_camera = affine_look_at((dvec3){0, COPIES + 9, 0}, (dvec3){0, 0, 0});
    beside.world_from_camera = affine_look_at((dvec3){20, 1, 0}, (dvec3){20, 0, 0});
    mirror m = mirror_whole(&test_host, GN_TRACER_BEAM, &s, NULL);
    gn_view_desc desc = view_desc_of(&under);
    gn_view *view;
    assert_ok(gn_create_view(m.world, &desc, &view));
    answers masks[] = {answers_for(&test_host, &under, &s), answers_for(&test_host, &beside, &s)};

    bool is_limited = driver_cuts_loops_short();
    assert_int_equal(record_frame(&m, view, &above, masks + 1, 1) > 0, is_limited);
    assert_int_equal(record_frame(&m, view, &beside, masks, 2) > 0, is_limited);
    assert_true(is_limited || answers_lit(&masks[0], 0, 0));
    // Each of the view's reports starts afresh.
    for (uint32_t frame = 0; frame <= FRAMES_IN_FLIGHT; frame++)
        assert_int_equal(record_frame(&m, view, &beside, masks + 1, 1), 0);
    assert_true(answers_lit(&masks[1], 0, 0));
    answers_free(&test_host, &masks[0]);
    answers_free(&test_host, &masks[1]);
    mirror_close(&m);
    scene_free(&s);
}

TEST(the_renderer_gives_the_right_picture_or_none) {
    scene s = thicket();
    gnr_renderer_desc setup = plain_setup(1, 1, 1);
    renderer *r = start_renderer(&s, &setup);
    render_frame frame = plain_frame(&s, 0);
    submit_frame(r, &frame);
    bool is_limited = driver_cuts_loops_short();
    uint8_t pixel[4] = {0};
    failure why;
    assert_int_equal(render_read(r, pixel, &why), !is_limited);
    if (is_limited) {
        assert_non_null(strstr(why.message, "limit on loops"));
        assert_int_equal(pixel[3], 0);
    } else {
        frame.shadows = GNR_SHADOWS_OFF;
        scene_image unshadowed = draw_frame(r, &frame);
        assert_true(pixel[0] > 100);
        assert_memory_equal(pixel, unshadowed.pixels, sizeof pixel);
        free(unshadowed.pixels);
    }
    render_destroy(r);
    scene_free(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_later_call_does_not_hide_unfinished_walks),
        cmocka_unit_test(the_renderer_gives_the_right_picture_or_none),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_host, close_test_host);
}
