// Cut-outs cast the outline that they show, with each wrap mode, filter, UV transform and cutoff.
#include "answer.h"
#include "support/scenes.h"

#define WIDTH 192
#define HEIGHT 128

// Six sheets over a ground. The camera sees each of them, and its shadow both beside it and through it.
static scene hang_sheets(void) {
    scene s;
    kit k = kit_begin(&s);
    kit_ground(&k, 12, paint_grey(0.8));
    shape_plane(&k.shape, 1, 1);
    uint32_t sheet = kit_mesh(&k, SHAPE_UVS);
    for (uint32_t i = 0; i < 6; i++)
        kit_place(&k, sheet, add_cutout_material(&k, i),
                  shape_at(2.6 * (i % 3) - 2.6, 1, i < 3 ? -1.3 : 1.3));
    kit_sun(&k, (dvec3){0.6, -1, 0.4}, paint_grey(1), 100000);
    finish_with_camera(&k, (dvec3){0.2, 8, 1}, (dvec3){0.2, 0, 0});
    return s;
}

TEST(cutouts_match_embree_on_every_path) {
    scene s = hang_sheets();
    scene_image answer = trace_answer(&s, WIDTH, HEIGHT);
    gnr_renderer_desc paths[MAX_PATHS];
    bool is_right = true;
    for (uint32_t i = 0, count = offered_paths(plain_setup(WIDTH, HEIGHT, 1), paths); i < count; i++) {
        renderer *r = start_renderer(&s, &paths[i]);
        is_right &= meets_answer("cutouts", r, &s, &answer);
        render_destroy(r);
    }
    free(answer.pixels);
    scene_free(&s);
    assert_true(is_right);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(cutouts_match_embree_on_every_path)};
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
