#include "answer.h"

#include "support/truth.h"
#include "support/unit.h"

bool is_interior(const uint8_t *classes, uint32_t width, uint32_t height, size_t pixel) {
    size_t x = pixel % width, y = pixel / width;
    if (x == 0 || y == 0 || x == width - 1 || y == height - 1)
        return false;
    for (size_t i = 0; i < 9; i++)
        if (classes[(y + i / 3 - 1) * width + x + i % 3 - 1] != classes[pixel])
            return false;
    return true;
}

static uint8_t classify(const uint8_t *verdicts, uint32_t count) {
    if (memchr(verdicts, VERDICT_UNSURE, count))
        return ANSWER_UNJUDGED;
    if (!memchr(verdicts, VERDICT_BLOCKED, count))
        return ANSWER_CLEAR;
    return memchr(verdicts, VERDICT_LIT, count) ? ANSWER_UNJUDGED : ANSWER_DARK;
}

scene_image trace_answer(const scene *s, uint32_t width, uint32_t height) {
    sight v = sight_of(s, width, height, 1);
    truth t = truth_trace(s, NULL, &v);
    scene_image answer = picture_new(width, height);
    size_t area = picture_area(&answer), dark = 0;
    uint8_t *classes = zeroed(area, 1);
    for (size_t i = 0; i < area; i++)
        classes[i] = t.samples[i].instance == SCENE_NONE
                         ? ANSWER_UNJUDGED
                         : classify(t.verdicts + i * s->light_count, s->light_count);
    for (size_t i = 0; i < area; i++) {
        memset(answer.pixels + 4 * i, is_interior(classes, width, height, i) ? classes[i] : ANSWER_UNJUDGED,
               3);
        answer.pixels[4 * i + 3] = 255;
        dark += answer.pixels[4 * i] == ANSWER_DARK;
    }
    free(classes);
    truth_free(&t);
    assert_in_range(dark, 10, area);
    return answer;
}

static int brightest_channel(const scene_image *picture, size_t pixel) {
    const uint8_t *rgb = picture->pixels + 4 * pixel;
    int most = rgb[0] > rgb[1] ? rgb[0] : rgb[1];
    return rgb[2] > most ? rgb[2] : most;
}

static bool judge(const char *name, const scene_image *on, scene_image *off, const scene_image *answer) {
    size_t leaks = 0, specks = 0, dark = 0, darkened = 0;
    for (size_t i = 0; i < picture_area(answer); i++) {
        bool is_dark = answer->pixels[4 * i] == ANSWER_DARK;
        bool is_leak = is_dark && brightest_channel(on, i) > 2;
        bool is_speck = answer->pixels[4 * i] == ANSWER_CLEAR && picture_change(on, off, i) > 1;
        if ((is_leak || is_speck) && leaks + specks == 0)
            print_error("%s: pixel (%zu, %zu) has %d with shadows and %d without\n", name, i % on->width,
                        i / on->width, brightest_channel(on, i), brightest_channel(off, i));
        leaks += is_leak;
        specks += is_speck;
        dark += is_dark;
        darkened += is_dark && brightest_channel(off, i) > 24;
        if (is_leak || is_speck)
            memcpy(off->pixels + 4 * i, (uint8_t[]){is_leak ? 255 : 0, 0, is_speck ? 255 : 0}, 3);
    }
    if (leaks + specks == 0 && 5 * darkened >= dark)
        return true;
    print_error(
        "%s: %zu pixels leak light (red), %zu lack it (blue); %zu of %zu dark ones are bright unshadowed\n",
        name, leaks, specks, darkened, dark);
    picture_keep(name, "got", on);
    picture_keep(name, "wrong", off);
    return false;
}

bool meets_answer(const char *name, renderer *r, const scene *s, const scene_image *answer) {
    render_frame frame = plain_frame(s, 0);
    frame.ambient = 0;
    frame.exposure_ev100 = 15;
    scene_image on = draw_frame(r, &frame);
    frame.shadows = false;
    scene_image off = draw_frame(r, &frame);
    bool is_right = judge(path_name(name, render_get_setup(r)), &on, &off, answer);
    free(on.pixels);
    free(off.pixels);
    return is_right;
}
