#include "picture.h"

#include "base/failure.h"
#include "support/unit.h"

#include <gnomon/render.h>

#include <libgen.h>
#include <limits.h>
#include <spng.h>
#include <stdio.h>
#include <sys/stat.h>

scene_image picture_new(uint32_t width, uint32_t height) {
    return (scene_image){width, height, zeroed((size_t)width * height, 4)};
}

size_t picture_area(const scene_image *picture) {
    return (size_t)picture->width * picture->height;
}

scene_image picture_read(const char *path) {
    FILE *file = fopen(path, "rb");
    if (!file)
        fail_msg("cannot read %s", path);
    spng_ctx *decoder = spng_ctx_new(0);
    struct spng_ihdr header = {0};
    assert_false(spng_set_png_file(decoder, file) || spng_get_ihdr(decoder, &header));
    scene_image picture = picture_new(header.width, header.height);
    assert_false(spng_decode_image(decoder, picture.pixels, 4 * picture_area(&picture), SPNG_FMT_RGBA8, 0));
    spng_ctx_free(decoder);
    fclose(file);
    return picture;
}

static bool write_png(const char *path, const scene_image *picture, failure *why) {
    return gnr_write_image(path, picture->width, picture->height, GNR_FORMAT_SRGB8, picture->pixels,
                           why->message);
}

void picture_write(const char *path, const scene_image *picture) {
    failure why;
    if (!write_png(path, picture, &why))
        fail_msg("%s", why.message);
}

void picture_keep(const char *name, const char *kind, const scene_image *picture) {
    char program[PATH_MAX] = "", path[PATH_MAX];
    const char *folder = realpath("/proc/self/exe", program) ? dirname(program) : ".";
    snprintf(path, sizeof path, "%s/failures", folder);
    mkdir(path, 0777);
    snprintf(path, sizeof path, "%s/failures/%s.%s.png", folder, name, kind);
    failure why;
    print_error("    %s\n", write_png(path, picture, &why) ? path : why.message);
}

int picture_rise(const scene_image *from, const scene_image *to, size_t pixel) {
    int most = -255;
    for (size_t i = 4 * pixel; i < 4 * pixel + 3; i++) {
        int rise = to->pixels[i] - from->pixels[i];
        most = rise > most ? rise : most;
    }
    return most;
}

int picture_change(const scene_image *a, const scene_image *b, size_t pixel) {
    int up = picture_rise(a, b, pixel), down = picture_rise(b, a, pixel);
    return up > down ? up : down;
}

bool pictures_agree(const char *name, const scene_image *got, const scene_image *expected, int steps,
                    size_t allowed) {
    assert_true(got->width == expected->width && got->height == expected->height);
    scene_image difference = picture_new(got->width, got->height);
    size_t count = 0;
    for (size_t i = 0; i < picture_area(got); i++) {
        int change = picture_change(got, expected, i);
        uint8_t *pixel = difference.pixels + 4 * i;
        count += change > steps;
        pixel[0] = change > steps ? 255 : 0;
        pixel[1] = (uint8_t)change;
        pixel[3] = 255;
    }
    if (count > allowed) {
        print_error("%s: %zu pixels differ by more than %d, and %zu may\n", name, count, steps, allowed);
        picture_keep(name, "got", got);
        picture_keep(name, "expected", expected);
        picture_keep(name, "difference", &difference);
    }
    free(difference.pixels);
    return count <= allowed;
}
