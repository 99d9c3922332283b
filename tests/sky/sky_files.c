// Maps as people save them, broken ones, and the command's --sky.
#include "cli/sandbox.h"
#include "sky/exr_kinds.h"
#include "sky/files/file.h"
#include "sky/painting.h"

#include <stdio.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#define WIDTH 44
#define HEIGHT 20
#define HDR_HEADER "#?RADIANCE\n# a comment\nFORMAT=32-bit_rle_rgbe\n\n"

#define RENDER(...) GNOMON("render", "--size", "16x16", "--samples", "1", __VA_ARGS__)

// It is smooth, for the lossy kinds, and differs from any mirror image of itself.
static painting paint_slopes(void) {
    painting p = paint_even(WIDTH, HEIGHT, (dvec3){2, 3, 4});
    for (size_t y = 0; y < HEIGHT; y++) {
        for (size_t x = 0; x < WIDTH; x++) {
            p.colors[3 * (y * WIDTH + x)] += (float)x / 32;
            p.colors[3 * (y * WIDTH + x) + 1] += (float)y / 16;
        }
    }
    return p;
}

// Every value is below 8, so one exponent serves.
static void write_hdr(const char *path, painting p, bool has_runs) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fprintf(file, HDR_HEADER "-Y %u +X %u\n", p.height, p.width);
    for (const float *row = p.colors; row < p.colors + 3 * (size_t)p.width * p.height;
         row += 3 * (size_t)p.width) {
        if (has_runs)
            fwrite((uint8_t[]){2, 2, 0, WIDTH}, 4, 1, file);
        for (int channel = 0; has_runs && channel < 3; channel++) {
            fputc(WIDTH, file);
            for (int x = 0; x < WIDTH; x++)
                fputc((int)(32 * row[3 * x + channel]), file);
        }
        if (has_runs)
            fwrite((uint8_t[]){128 + WIDTH, 131}, 2, 1, file);
        for (int i = 0; !has_runs && i < 4 * WIDTH; i++)
            fputc(i % 4 == 3 ? 131 : (int)(32 * row[i / 4 * 3 + i % 4]), file);
    }
    assert_int_equal(fclose(file), 0);
}

// Returns false, and the cause, if the file cannot be read to its end.
static bool read_map(const char *path, painting *p, failure *why) {
    sky_source source;
    *p = (painting){0};
    if (!sky_open_file(path, &source, why))
        return false;
    *p = paint_even(source.width, source.height, (dvec3){-1, -1, -1});
    void *cursor = NULL;
    bool ok = true;
    for (uint32_t y = 0; ok && y < p->height; y++)
        ok = source.read_row(&source, &cursor, y, p->colors + 3 * (size_t)y * p->width, why);
    if (cursor)
        source.close_cursor(cursor);
    if (source.close)
        source.close(&source);
    return ok;
}

static void assert_reads_as(const char *path, painting wanted, bool is_grey, uint32_t hidden,
                            double tolerance) {
    painting p;
    failure why;
    if (!read_map(path, &p, &why))
        fail_msg("%s", why.message);
    assert_true(p.width == wanted.width && p.height == wanted.height + hidden);
    for (size_t i = 0; i < 3 * (size_t)p.width * p.height; i++)
        assert_near(p.colors[i], i / 3 / p.width < wanted.height ? wanted.colors[is_grey ? i / 3 * 3 : i] : 0,
                    tolerance);
    free(p.colors);
}

static void assert_refused(const char *path, const char *cause) {
    painting p;
    failure why;
    assert_false(read_map(path, &p, &why));
    assert_holds(why.message, cause);
    free(p.colors);
}

TEST(an_hdr_is_read_with_or_without_runs) {
    painting p = paint_slopes();
    for (int has_runs = 0; has_runs < 2; has_runs++) {
        write_hdr("map", p, has_runs);
        assert_reads_as("map", p, false, 0, 0);
    }
    free(p.colors);
}

TEST(an_exr_is_read_in_every_compression_and_layout) {
    painting p = paint_slopes();
    for (int i = 0; i < 4 * EXR_COMPRESSIONS; i++) {
        write_exr_kind("map", (exr_kind){i / 4, i & 1, i & 2, .channels = "R G B A"}, p.colors, WIDTH,
                       HEIGHT);
        assert_reads_as("map", p, false, 0, i / 4 < 6 ? 0 : 0.1);
    }
    const exr_kind kinds[] = {{.is_bottom_up = true, .corner = -7, .channels = "R G B"},
                              {.is_tiled = true, .corner = 1000, .hidden = 3, .channels = "R G B"},
                              {.channels = "View.Combined.R View.Combined.G View.Combined.B Depth.Z"},
                              {.is_xyz = true, .channels = "R G B"},
                              {.is_chroma = true},
                              {.channels = "Y A"},
                              {.channels = "V"}};
    for (int i = 0; i < 7; i++) {
        write_exr_kind("map", kinds[i], p.colors, WIDTH, HEIGHT);
        assert_reads_as("map", p, i >= 5, (uint32_t)kinds[i].hidden, kinds[i].is_chroma ? 0.1 : 0.005);
    }
    p.colors[0] = 1e6f;
    write_exr_kind("map", (exr_kind){.channels = "R G B"}, p.colors, WIDTH, HEIGHT);
    assert_reads_as("map", p, false, 0, 0);
    free(p.colors);
}

static off_t size_of(const char *path) {
    struct stat status;
    assert_int_equal(stat(path, &status), 0);
    return status.st_size;
}

TEST(a_map_that_is_cut_short_anywhere_is_refused) {
    painting p = paint_slopes();
    write_hdr("runs", p, true);
    write_hdr("flat", p, false);
    write_exr_kind("rows", (exr_kind){3, .channels = "R G B"}, p.colors, WIDTH, HEIGHT);
    write_exr_kind("tiles", (exr_kind){3, .is_tiled = true, .channels = "R G B"}, p.colors, WIDTH, HEIGHT);
    const char *const paths[] = {"runs", "flat", "rows", "tiles"};
    for (int i = 0; i < 4; i++) {
        for (off_t size = size_of(paths[i]) - 1; size >= 4; size -= 1 + size / 16) {
            assert_int_equal(truncate(paths[i], size), 0);
            assert_refused(paths[i], i < 2 ? "damaged .hdr" : "cannot be read as an .exr");
        }
    }
    free(p.colors);
}

TEST(an_enormous_or_foreign_map_is_refused_by_name) {
    write_text("map", HDR_HEADER "-Y 10000 +X 20000\nabcd");
    assert_refused("map", "is 20000 x 10000, but a sky may have at most 170 million texels");
    write_text("map", HDR_HEADER "-Y 8192 +X 16384\nabcd");
    assert_refused("map", "ends before its last row");
    write_text("map", HDR_HEADER "-Y -4 +X 8\nabcd");
    assert_refused("map", "has no texels");
    write_text("map", HDR_HEADER "+Y 1 +X 1\nabcd");
    assert_refused("map", "top row first");
    write_text("map", "\x89PNG....");
    assert_refused("map", "is not a Radiance .hdr or an OpenEXR .exr");
    const float grey[] = {1, 1, 1};
    write_exr_kind("map", (exr_kind){.hidden = 99999, .channels = "Y"}, grey, 1, 1);
    assert_refused("map", "and 32767 along a side");
    write_exr_kind("map", (exr_kind){.is_cube = true, .channels = "Y"}, grey, 1, 1);
    assert_refused("map", "cube map");
    write_exr_kind("map", (exr_kind){.channels = "A"}, grey, 1, 1);
    assert_refused("map", "no channel of colour or grey");
    assert_refused(".", "is a folder");
    assert_int_equal(mkfifo("pipe", 0600), 0);
    assert_refused("pipe", "is not a regular file");
}

TEST(a_batch_reads_its_sky_once_and_turns_it) {
    painting p = paint_slopes();
    write_hdr("sky.hdr", p, true);
    write_model("a.gltf", "", "");
    write_model("b.gltf", "", "");
    // Events that are alike and in a row would merge, so closing is watched too.
    int watch = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    assert_true(inotify_add_watch(watch, "sky.hdr", IN_OPEN | IN_CLOSE) >= 0);
    assert_succeeds(RENDER("a.gltf", "b.gltf", "--sky", "sky.hdr"));
    struct inotify_event events[8];
    assert_int_equal(read(watch, events, sizeof events), 2 * sizeof *events);
    close(watch);
    assert_true(files_match("a.png", "b.png"));
    assert_succeeds(RENDER("b.gltf", "--sky", "sky.hdr", "--turn-sky", "90"));
    assert_false(files_match("a.png", "b.png"));
    assert_succeeds(RENDER("b.gltf", "--sky", "sky.hdr", "--turn-sky", "-360"));
    assert_true(files_match("a.png", "b.png"));
    assert_succeeds(RENDER("a.gltf", "--sky", "Studio", "--show", "light"));
    free(p.colors);
}

TEST(the_command_names_a_bad_sky_and_never_writes_over_one) {
    write_model("a.gltf", "", "");
    assert_fails(RENDER("a.gltf", "--sky", "gone.hdr"), 1, "--sky gone.hdr: No such file");
    assert_fails(RENDER("a.gltf", "--sky", "stdio"), 1, "the only built-in sky is 'studio'");
    write_exr_kind("sky.exr", (exr_kind){.channels = "Y"}, (const float[]){1, 1, 1}, 1, 1);
    assert_fails(RENDER("a.gltf", "--sky", "sky.exr", "-o", "sky.exr"), 1, "the sky sky.exr");
    assert_folder(".", "a.gltf sky.exr ");
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        SANDBOXED(an_hdr_is_read_with_or_without_runs),
        SANDBOXED(an_exr_is_read_in_every_compression_and_layout),
        SANDBOXED(a_map_that_is_cut_short_anywhere_is_refused),
        SANDBOXED(an_enormous_or_foreign_map_is_refused_by_name),
        SANDBOXED(a_batch_reads_its_sky_once_and_turns_it),
        SANDBOXED(the_command_names_a_bad_sky_and_never_writes_over_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
