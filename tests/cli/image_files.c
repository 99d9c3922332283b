#include "base/random.h"
#include "cli/files/batch.h"
#include "cli/files/film.h"
#include "cli/files/folders.h"
#include "host/interrupts.h"
#include "sandbox.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#define WIDTH 64
#define HEIGHT 48

static uint8_t pixels[4 * WIDTH * HEIGHT];

static bool write_picture(const char *path, failure *why) {
    return gnr_write_image(path, WIDTH, HEIGHT, GNR_FORMAT_SRGB8, pixels, why->message);
}

// Orange above blue, with noise of the given size.
static void paint(uint32_t noise) {
    static const uint8_t halves[2][4] = {{200, 100, 30, 255}, {20, 60, 180, 255}};
    rng r = {1};
    for (size_t i = 0; i < sizeof pixels; i++)
        pixels[i] = (uint8_t)(halves[i >= sizeof pixels / 2][i % 4] + (i % 4 < 3 ? rng_below(&r, noise) : 0));
}

static const char *stream_of(const char *path, const char *entries) {
    return RUN("ffprobe", "-v", "error", "-count_frames", "-show_entries", entries, "-of", "csv=p=0", path)
        .out;
}

// As another decoder reads it, away from the edge between the halves.
static void assert_shows_picture(const char *path) {
    assert_succeeds(RUN("ffmpeg", "-v", "error", "-y", "-i", path, "-frames:v", "1", "seen.png"));
    scene_image seen = read_png("seen.png");
    assert_true(seen.width == WIDTH && seen.height == HEIGHT);
    for (size_t i = 0; i < 4 * WIDTH; i++) {
        assert_near(seen.pixels[i], pixels[i], 4);
        assert_near(seen.pixels[sizeof pixels - 1 - i], pixels[sizeof pixels - 1 - i], 4);
    }
    free(seen.pixels);
}

TEST(png_is_exact_and_has_alpha_only_when_it_needs_it) {
    paint(50);
    for (int clear = 0; clear < 2; clear++) {
        pixels[sizeof pixels - 1] = clear ? 7 : 255;
        assert_true(write_picture("a.png", &(failure){0}));
        assert_string_equal(stream_of("a.png", "stream=pix_fmt"), clear ? "rgba\n" : "rgb24\n");
        scene_image back = read_png("a.png");
        assert_memory_equal(back.pixels, pixels, sizeof pixels);
        free(back.pixels);
    }
    assert_folder(".", "a.png ");
}

// Noise above and stripes below take both ways of deflating, in several bands each and a short last one.
static uint8_t *paint_large(uint32_t width, uint32_t height, bool is_clear) {
    uint8_t *large = zeroed((size_t)width * height, 4);
    rng r = {2};
    for (size_t i = 0; i < (size_t)4 * width * height; i++) {
        uint8_t value =
            (uint8_t)(i / 4 / width < height / 2 ? rng_below(&r, 256) : i / 4 / width + i % 4 * 60);
        large[i] = i % 4 == 3 && !is_clear ? 255 : value;
    }
    return large;
}

TEST(a_png_of_many_bands_is_exact) {
    const uint32_t sizes[][2] = {{701, 333}, {1, 16384}, {16384, 7}};
    for (size_t i = 0; i < 2 * sizeof sizes / sizeof *sizes; i++) {
        uint32_t width = sizes[i / 2][0], height = sizes[i / 2][1];
        uint8_t *large = paint_large(width, height, i % 2);
        assert_true(gnr_write_image_on_threads("a.png", width, height, GNR_FORMAT_SRGB8, large, 3, NULL));
        scene_image back = read_png("a.png");
        assert_memory_equal(back.pixels, large, (size_t)4 * width * height);
        free(back.pixels);
        free(large);
        // This decoder reads on past the last pixel, to the stream's checksum.
        assert_succeeds(RUN("ffmpeg", "-v", "error", "-xerror", "-err_detect", "crccheck+explode", "-i",
                            "a.png", "-f", "null", "-"));
    }
}

TEST(threads_change_no_byte_of_any_format) {
    const uint32_t width = 400, height = 300;
    uint8_t *large = paint_large(width, height, true);
    float *linear = zeroed((size_t)4 * width * height, sizeof(float));
    for (size_t i = 0; i < (size_t)4 * width * height; i++)
        linear[i] = large[i];
    static const char *const paths[][2] = {{"1.png", "5.png"}, {"1.webp", "5.webp"}, {"1.exr", "5.exr"}};
    for (size_t i = 0; i < 3; i++) {
        gnr_format format = i < 2 ? GNR_FORMAT_SRGB8 : GNR_FORMAT_FLOAT;
        const void *data = i < 2 ? (void *)large : linear;
        assert_true(gnr_write_image(paths[i][0], width, height, format, data, NULL));
        assert_true(gnr_write_image_on_threads(paths[i][1], width, height, format, data, 5, NULL));
        assert_true(files_match(paths[i][0], paths[i][1]));
    }
    free(linear);
    free(large);
}

TEST(the_extension_chooses_the_format) {
    static const char *const cases[][2] = {
        {"a.jpg", "\xff\xd8\xff"}, {"a.JPEG", "\xff\xd8\xff"}, {"a.webp", "RIF"}};
    paint(1);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_true(write_picture(cases[i][0], &(failure){0}));
        assert_string_equal(RUN("head", "-c", "3", cases[i][0]).out, cases[i][1]);
        assert_shows_picture(cases[i][0]);
    }
}

// Noise does not compress, and takes another path through the encoder. 37 rows end in a short chunk.
TEST(exr_holds_floats_exactly) {
    static float linear[4 * WIDTH * 37], back[4 * WIDTH * 37];
    const size_t count = WIDTH * 37;
    rng r = {1};
    for (int noisy = 0; noisy < 2; noisy++) {
        for (size_t i = 0; i < 4 * count; i++)
            linear[i] = noisy
                            ? ldexpf((float)rng_below(&r, 1 << 24) - (1 << 23), (int)rng_below(&r, 200) - 100)
                            : (float)(i % 4 * 100000 + (i >> 9));
        assert_true(gnr_write_image("a.exr", WIDTH, 37, GNR_FORMAT_FLOAT, linear, NULL));
        read_exr("a.exr", back, count);
        assert_memory_equal(back, linear, sizeof linear);
    }
}

TEST(a_write_that_runs_out_of_room_leaves_the_old_file_alone) {
    paint(50);
    interrupts_catch();
    static const char *const paths[] = {"a.png", "a.jpg", "a.webp", "a.exr"};
    static const float linear[4 * WIDTH * HEIGHT];
    for (size_t i = 0; i < 4; i++) {
        write_text(paths[i], "old");
        struct rlimit usual;
        assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){200, usual.rlim_max});
        failure why;
        bool written = i < 3
                           ? write_picture(paths[i], &why)
                           : gnr_write_image(paths[i], WIDTH, HEIGHT, GNR_FORMAT_FLOAT, linear, why.message);
        setrlimit(RLIMIT_FSIZE, &usual);
        assert_false(written);
        assert_holds(why.message, "File too large");
        assert_string_equal(RUN("cat", paths[i]).out, "old");
    }
    assert_folder(".", "a.exr a.jpg a.png a.webp ");
}

static void assert_ends_by(int signal_number, void (*job)(int signal_number)) {
    pid_t child = fork();
    if (child == 0) {
        interrupts_catch();
        job(signal_number);
        _exit(0);
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == signal_number);
}

static void signal_while_writing(int signal_number) {
    atomic_file file;
    interrupts_hold();
    if (atomic_file_open(&file, "a.png", &(failure){0}) && fputs("half", file.stream) >= 0 &&
        fflush(file.stream) == 0 && raise(signal_number) == 0 && raise(signal_number) == 0 &&
        fputs(" and half", file.stream) >= 0)
        atomic_file_commit(&file, &(failure){0});
    interrupts_release();
}

static void signal_while_filming(int signal_number) {
    film f;
    if (film_open(&f, "a.mp4", WIDTH, HEIGHT, (frame_rate){30, 1}, 0, &(failure){0}) &&
        film_add(&f, pixels, &(failure){0}))
        raise(signal_number);
}

TEST(a_signal_lets_a_picture_end_and_removes_a_film) {
    assert_ends_by(SIGTERM, signal_while_writing);
    assert_string_equal(read_document("a.png"), "half and half");
    assert_ends_by(SIGINT, signal_while_filming);
    assert_folder(".", "a.png ");
}

TEST(a_process_that_is_killed_while_writing_leaves_the_old_file_alone) {
    write_text("a.png", "old");
    assert_ends_by(SIGKILL, signal_while_writing);
    assert_string_equal(read_document("a.png"), "old");
    assert_string_equal(RUN("ls").out, "a.png\n");
}

TEST(a_batch_writes_every_picture_and_names_the_one_that_fails) {
    batch b;
    failure why;
    file_list one = {1, {{GNR_OUTPUT_PICTURE, .kind = FILE_PNG}}};
    assert_true(batch_create(&b, (batch_desc){1, 1, &one, .frame_count = 5, .threads = 2}, &why));
    static const char *const paths[] = {"0.png", "1.png", "2.png", "nowhere/3.png"};
    for (uint8_t i = 0; i < 4; i++) {
        batch_file *file = batch_begin_frame(&b, &why);
        memset(file->pixels, i + 1, 4);
        snprintf(file->path, PATH_MAX, "%s", paths[i]);
        assert_int_equal(batch_add(&b, 0, i, &why) && (i < 3 || batch_flush(&b, &why)), i < 3);
    }
    assert_holds(why.message, "nowhere/3.png");
    batch_free(&b);
    for (int i = 0; i < 3; i++) {
        scene_image back = read_png(paths[i]);
        assert_int_equal(back.pixels[0], i + 1);
        free(back.pixels);
    }
}

TEST(a_replaced_file_keeps_its_links_and_permissions) {
    write_text("real.png", "old");
    assert_int_equal(chmod("real.png", 0600) | symlink("real.png", "link.png") | mkfifo("pipe.png", 0666), 0);
    failure why;
    assert_true(write_picture("link.png", &why));
    assert_string_equal(RUN("stat", "-c", "%A", "link.png", "real.png").out, "lrwxrwxrwx\n-rw-------\n");
    free(read_png("real.png").pixels);
    assert_false(folder_takes_file("pipe.png", &why));
    assert_holds(why.message, "not a regular file");
}

TEST(a_film_has_its_frames_rate_and_colours_under_any_name) {
    paint(1);
    film f;
    failure why;
    assert_int_equal(mkdir("-a: $(b)", 0777), 0);
    assert_true(film_open(&f, "-a: $(b)/c;.mp4", WIDTH, HEIGHT, (frame_rate){25, 2}, 1, &why));
    for (int i = 0; i < 5; i++)
        assert_true(film_add(&f, pixels, &why));
    assert_int_not_equal(access("-a: $(b)/c;.mp4", F_OK), 0);
    assert_true(film_commit(&f, &why));
    assert_folder("-a: $(b)", "c;.mp4 ");
    assert_string_equal(stream_of("./-a: $(b)/c;.mp4", "stream=r_frame_rate,nb_read_frames"), "25/2,5\n");
    assert_shows_picture("./-a: $(b)/c;.mp4");
}

TEST(a_film_that_fails_or_is_dropped_leaves_the_old_file_alone) {
    write_text("a.mp4", "old");
    film f;
    failure why;
    assert_true(film_open(&f, "a.mp4", WIDTH, HEIGHT, (frame_rate){30, 1}, 0, &why) &&
                film_add(&f, pixels, &why));
    film_discard(&f);

    // ffmpeg refuses a rate of zero, and stops reading.
    assert_true(film_open(&f, "a.mp4", WIDTH, HEIGHT, (frame_rate){0, 1}, 0, &why));
    for (int i = 0; i < 100 && film_add(&f, pixels, &why);)
        i++;
    film_discard(&f);
    assert_holds(why.message, "cannot write a.mp4: ffmpeg failed: ");
    assert_string_equal(RUN("cat", "a.mp4").out, "old");
    assert_folder(".", "a.mp4 ");
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        SANDBOXED(png_is_exact_and_has_alpha_only_when_it_needs_it),
        SANDBOXED(a_png_of_many_bands_is_exact),
        SANDBOXED(threads_change_no_byte_of_any_format),
        SANDBOXED(the_extension_chooses_the_format),
        SANDBOXED(exr_holds_floats_exactly),
        SANDBOXED(a_write_that_runs_out_of_room_leaves_the_old_file_alone),
        SANDBOXED(a_signal_lets_a_picture_end_and_removes_a_film),
        SANDBOXED(a_process_that_is_killed_while_writing_leaves_the_old_file_alone),
        SANDBOXED(a_batch_writes_every_picture_and_names_the_one_that_fails),
        SANDBOXED(a_replaced_file_keeps_its_links_and_permissions),
        SANDBOXED(a_film_has_its_frames_rate_and_colours_under_any_name),
        SANDBOXED(a_film_that_fails_or_is_dropped_leaves_the_old_file_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
