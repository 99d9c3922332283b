// The scenes in ../render/cases, from a host's images. They are shaded as matt, with no tone curve to hide a
// faint light that is wrongly lost.
#include "render/answer.h"
#include "suite.h"

#include <glob.h>
#include <stdio.h>

#define FOLDER "tests/render/cases/"
#define MOST_WRONG_PIXELS 10
#define EXPOSURE (1 / (1.2 * 32768))

typedef struct steps {
    long on, off;
} steps;

static long encode_srgb(double linear) {
    return lround(255 *
                  (linear < 0.0031308 ? 12.92 * linear : 1.055 * pow(fmin(linear, 1), 1 / 2.4) - 0.055));
}

static steps shade(const take *t, size_t pixel) {
    uint32_t samples = t->sight.samples;
    double on = 0, off = 0;
    for (size_t i = pixel * samples; i < (pixel + 1) * samples; i++)
        for (uint32_t light = 0; light < t->scene->light_count && take_is_drawn(t, i); light++) {
            double value = take_illuminance(t, i, light) * t->samples[i].albedo * EXPOSURE / PI / samples;
            off += value;
            on += answers_lit(&t->answers, i, light) ? value : 0;
        }
    return (steps){encode_srgb(on), encode_srgb(off)};
}

static bool holds(const char *name, const scene *s, const scene_image *answer, feed f, gn_tracer tracer,
                  uint32_t samples) {
    sight v = sight_of(s, answer->width, answer->height, samples);
    take t = take_of(s, tracer, &v, &(habits){.feed = f});
    scene_image marked = picture_new(answer->width, answer->height);
    size_t leaks = 0, specks = 0, dark = 0, darkened = 0;
    for (size_t i = 0; i < picture_area(answer); i++) {
        steps got = shade(&t, i);
        bool is_dark = answer->pixels[4 * i] == ANSWER_DARK, is_leak = is_dark && got.on > 2;
        bool is_speck = answer->pixels[4 * i] == ANSWER_CLEAR && got.off - got.on > 1;
        dark += is_dark;
        darkened += is_dark && got.off > 24;
        leaks += is_leak;
        specks += is_speck;
        uint8_t grey = is_leak || is_speck ? 0 : (uint8_t)got.on;
        memcpy(marked.pixels + 4 * i, (uint8_t[]){is_leak ? 255 : grey, grey, is_speck ? 255 : grey, 255}, 4);
    }
    char label[128];
    snprintf(label, sizeof label, "%s-%s-%s-%ux", name, feed_name(f), tracer_name(tracer), samples);
    // The other inputs may lose light at the terminator, but must leak none.
    bool is_right = leaks + (f == FEED_SURFACE_NORMALS ? specks : 0) <= MOST_WRONG_PIXELS;
    if (leaks > 0 || (specks > 0 && f == FEED_SURFACE_NORMALS))
        print_message("%s: %zu pixels leak light (red), %zu lack it (blue)\n", label, leaks, specks);
    if (!is_right)
        picture_keep(label, "wrong", &marked);
    free(marked.pixels);
    take_free(&t);
    assert_true(5 * darkened >= dark);
    return is_right;
}

// The camera goes along, so the picture stays the same, from a left-handed view of mirrored instances.
static void mirror_and_turn(scene *s) {
    dvec3 step = dvec3_scale((dvec3){530, -170, 390}, s->cameras[0].near);
    affine map = affine_from_trs(step, (dquat){0.3, -0.5, 0.4, 0.7}, (dvec3){-1, 1, 1});
    move_scene(s, &map);
}

static bool case_holds(const char *name) {
    char path[256];
    snprintf(path, sizeof path, FOLDER "%s.png", name);
    scene_image answer = picture_read(path);
    snprintf(path, sizeof path, FOLDER "%s.glb", name);
    scene s = load_model(path);
    bool is_right = holds(name, &s, &answer, FEED_DEPTH, GN_TRACER_BEAM, 1);
    // Depth does not say which of two solids that interpenetrate a face belongs to.
    if (strcmp(name, "sealed-room-of-smooth-slabs") != 0) {
        is_right &= holds(name, &s, &answer, FEED_SURFACE_NORMALS, GN_TRACER_BEAM, 1);
        if (s.light_count < 10)
            is_right &= holds(name, &s, &answer, FEED_SURFACE_NORMALS, GN_TRACER_BEAM, 4);
        mirror_and_turn(&s);
        snprintf(path, sizeof path, "%s-mirrored", name);
        gn_tracer tracers[3];
        for (uint32_t i = 0, count = offered_tracers(tracers); i < count && s.light_count < 10; i++)
            is_right &= holds(path, &s, &answer, FEED_SURFACE_NORMALS, tracers[i], 1);
    }
    scene_free(&s);
    free(answer.pixels);
    return is_right;
}

INPUT_TEST(cases_have_at_most_ten_wrong_pixels) {
    glob_t found;
    assert_int_equal(glob(FOLDER "*.glb", 0, NULL, &found), 0);
    size_t failed = 0;
    for (char **path = found.gl_pathv; *path; path++) {
        *strrchr(*path, '.') = '\0';
        // The rasteriser here reads no textures.
        if (strcmp(*path, FOLDER "alpha-cutout") != 0)
            failed += !case_holds(*path + strlen(FOLDER));
    }
    globfree(&found);
    assert_int_equal(failed, 0);
}
