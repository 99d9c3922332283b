// The viewer's text and panels, which need no window.
#include "support/unit.h"
#include "viewer/overlay.h"

#include <string.h>

TEST(every_glyph_has_ink_and_looks_like_no_other) {
    font f = {0};
    assert_true(font_set_scale(&f, 1));
    size_t bytes = (size_t)f.cells[0].width * (size_t)f.cells[0].height * sizeof(ink);
    for (int a = 0; a < GLYPH_COUNT; a++)
        for (int b = 0; b < a; b++)
            assert_memory_not_equal(f.cells[a].pixels, f.cells[b].pixels, bytes);
    assert_int_equal(font_draw(&f, NULL, 0, 0, "\xe2\x9d\xa4\n", 4, (ink){0}),
                     2 * f.advances[GLYPH_COUNT - 1]);
    font_free(&f);
}

TEST(a_notice_wraps_within_a_window_of_any_size) {
    static overlay_content content = {.texts = {"a\tb\n", "c\td\n", "0.00 s"}};
    memset(content.texts[PANEL_NOTICE], 'm', 300);
    overlay o = {0};
    const panel *notice = &o.panels[PANEL_NOTICE];
    static const int sizes[][3] = {{1, 1, 1}, {30, 900, 1}, {640, 360, 1}, {1280, 720, 1}, {2560, 1440, 2}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        overlay_update(&o, &content, sizes[i][0], sizes[i][1], 2);
        assert_int_equal(o.font.scale, sizes[i][2]);
        assert_true(notice->is_shown && notice->x >= 0 && notice->y >= 0);
        assert_true(sizes[i][0] < 100 || notice->x + notice->canvas.width <= sizes[i][0]);
    }
    overlay_free(&o);
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_glyph_has_ink_and_looks_like_no_other),
        cmocka_unit_test(a_notice_wraps_within_a_window_of_any_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
