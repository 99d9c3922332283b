// The viewer's text and panels, which need no window. The scripts' cases need the fonts that ./dev installs.
#include "support/unit.h"
#include "viewer/overlay.h"

#include <fontconfig/fontconfig.h>
#include <glib.h>
#include <stdio.h>

#define WIDTH 400

typedef struct line_of_text {
    ink pixels[FONT_LINE][WIDTH];
} line_of_text;

static font *shared_font;

static font_text text_of(const char *bytes) {
    return (font_text){.bytes = bytes, .length = strlen(bytes)};
}

static int width_of(const char *bytes) {
    return font_measure(shared_font, text_of(bytes)).width;
}

static line_of_text drawn(const char *bytes, int x) {
    line_of_text line;
    canvas c = {0};
    cairo_t *pen = canvas_begin(&c, WIDTH, FONT_LINE);
    font_draw(shared_font, pen, x, 0, text_of(bytes), (ink){255, 255, 255, 255});
    canvas_end(&c, pen);
    memcpy(line.pixels, c.pixels, sizeof line.pixels);
    free(c.pixels);
    return line;
}

// Returns whether a text, drawn from `x`, looks like another in the first `columns`.
static bool starts_like(const char *text, int x, const char *other, int columns) {
    line_of_text a = drawn(text, x), b = drawn(other, 0);
    for (int row = 0; row < FONT_LINE; row++)
        if (memcmp(a.pixels[row], b.pixels[row], (size_t)columns * sizeof(ink)) != 0)
            return false;
    return true;
}

static bool looks_like(const char *text, const char *other) {
    return starts_like(text, 0, other, WIDTH);
}

// Pango draws a character that no font has as a box around its number, and the boxes all have one width.
TEST(letters_of_every_script_have_glyphs_of_their_own) {
    static const char *const letters[] = {"e", "é", "ř", "Ω", "ж", "椅", "の", "한", "ش", "ש", "क", "ก"};
    const int box = width_of("\u0378");
    for (size_t i = 0; i < sizeof letters / sizeof *letters; i++) {
        assert_int_not_equal(width_of(letters[i]), box);
        assert_false(looks_like(letters[i], ""));
        for (size_t other = 0; other < i; other++)
            assert_false(looks_like(letters[i], letters[other]));
    }
    assert_true(looks_like("e\u0301", "é"));
}

// U+200C keeps two letters from joining.
TEST(arabic_is_joined_and_devanagari_forms_conjuncts) {
    assert_true(width_of("سسس") < width_of("س\u200cس\u200cس"));
    assert_true(width_of("क्ष") < width_of("क्\u200cष"));
}

TEST(a_name_runs_from_the_right_within_a_message_that_runs_from_the_left) {
    assert_true(starts_like("אב", 0, "ב", width_of("ב") - 1));
    const char *message = "אב is missing";
    assert_true(starts_like(message, width_of(" missing") - width_of(message), " missing", WIDTH / 2));
}

TEST(figures_hold_still) {
    for (int digit = 1; digit <= 9; digit++) {
        char figure[16];
        snprintf(figure, sizeof figure, "%d.%d ms", 11 * digit, 11 * digit);
        assert_int_equal(width_of(figure), width_of("00.00 ms"));
    }
}

TEST(control_characters_and_invalid_utf8_show_as_their_bytes) {
    assert_true(looks_like("a\nb\t\x1b\x7f", "a\\x0ab\\x09\\x1b\\x7f"));
    assert_true(looks_like("caf\xe9.glb", "caf\\xe9.glb"));
    assert_true(looks_like("\xc0\x80\xed\xa0\x80", "\\xc0\\x80\\xed\\xa0\\x80"));
    assert_true(looks_like("é\xe6\xa4", "é\\xe6\\xa4"));
    assert_true(looks_like("\xc2\x85", "\\xc2\\x85"));
    const char right_to_left_override[] = {'\xe2', '\x80', '\xae', 0};
    assert_true(looks_like(right_to_left_override, "\\xe2\\x80\\xae"));
}

TEST(text_is_never_markup) {
    assert_true(width_of("<b>a</b>") > 4 * width_of("a"));
    assert_true(width_of("&amp;") > 2 * width_of("&"));
}

TEST(a_canvas_holds_straight_alpha) {
    canvas c = {0};
    cairo_t *pen = canvas_begin(&c, 20, 20);
    canvas_box(pen, 0, 0, 20, 20, 8, (ink){255, 120, 0, 51});
    canvas_end(&c, pen);
    assert_memory_equal(&c.pixels[10 * 20 + 10], (&(ink){255, 120, 0, 51}), sizeof(ink));
    assert_int_equal(c.pixels[0].a, 0);
    free(c.pixels);
}

TEST(a_notice_wraps_within_a_window_of_any_size) {
    static overlay_content content = {.texts = {"a\tb\n", "c\td\n", "0.00 s"}};
    memset(content.texts[PANEL_NOTICE], 'm', 300);
    overlay o = {0};
    const panel *notice = &o.panels[PANEL_NOTICE];
    static const int sizes[][3] = {{1, 1, 1}, {30, 900, 1}, {640, 360, 1}, {1280, 720, 1}, {2560, 1440, 2}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        overlay_update(&o, &content, sizes[i][0], sizes[i][1], 2);
        assert_int_equal(o.scale, sizes[i][2]);
        assert_true(notice->is_shown && notice->x >= 0 && notice->y >= 0);
        assert_true(sizes[i][0] < 100 || notice->x + notice->canvas.width <= sizes[i][0]);
    }
    overlay_free(&o);
}

TEST(the_keys_fit_above_the_timeline_in_a_window_of_any_size) {
    static overlay_content content = {.texts[PANEL_TIMELINE] = "0.00 s"};
    char *text = content.texts[PANEL_KEYS];
    for (int i = 0; i < 27; i++)
        text += snprintf(text, 32, "%s", i % 9 == 8 ? "F11\tFull screen\n\t\n" : "Ctrl drag\tMove the sun\n");
    overlay o = {0};
    const panel *keys = &o.panels[PANEL_KEYS];
    // The last number is the least height that shows the text to be no smaller than it has to be.
    static const int sizes[][3] = {{1280, 720, 27 * FONT_LINE},
                                   {1280, 360, 14 * FONT_LINE},
                                   {640, 360, 14 * FONT_LINE},
                                   {320, 240, 150},
                                   {120, 600, 200}};
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        overlay_update(&o, &content, sizes[i][0], sizes[i][1], 1);
        assert_true(keys->is_shown && keys->x > 0 && keys->x + keys->canvas.width < sizes[i][0]);
        assert_in_range(keys->canvas.height, sizes[i][2], o.panels[PANEL_TIMELINE].y - keys->y);
    }
    overlay_free(&o);
}

TEST(with_no_font_the_panels_are_hidden) {
    static const overlay_content content = {.texts = {"a\tb\n", "c\td\n", "0.00 s", "notice"}};
    FcConfig *installed = FcConfigReference(NULL), *empty = FcConfigCreate();
    assert_true(FcConfigSetCurrent(empty));
    overlay o = {0};
    for (int frame = 0; frame < 2; frame++)
        overlay_update(&o, &content, 640, 360, 1);
    assert_true(FcConfigSetCurrent(installed));
    for (int kind = 0; kind < PANEL_COUNT; kind++)
        assert_false(o.panels[kind].is_shown);
    overlay_free(&o);
    FcConfigDestroy(empty);
    FcConfigDestroy(installed);
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    g_log_set_always_fatal(G_LOG_LEVEL_WARNING | G_LOG_LEVEL_CRITICAL);
    shared_font = font_open();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(letters_of_every_script_have_glyphs_of_their_own),
        cmocka_unit_test(arabic_is_joined_and_devanagari_forms_conjuncts),
        cmocka_unit_test(a_name_runs_from_the_right_within_a_message_that_runs_from_the_left),
        cmocka_unit_test(figures_hold_still),
        cmocka_unit_test(control_characters_and_invalid_utf8_show_as_their_bytes),
        cmocka_unit_test(text_is_never_markup),
        cmocka_unit_test(a_canvas_holds_straight_alpha),
        cmocka_unit_test(a_notice_wraps_within_a_window_of_any_size),
        cmocka_unit_test(the_keys_fit_above_the_timeline_in_a_window_of_any_size),
        cmocka_unit_test(with_no_font_the_panels_are_hidden),
    };
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    font_close(shared_font);
    // fontconfig keeps its settings behind offsets, which LeakSanitizer cannot follow and takes for leaks.
    FcFini();
    return failures;
}
