// `gnomon render`, as a user runs it.
#include "sandbox.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define RENDER(...) GNOMON("render", "--size", "48x32", __VA_ARGS__)

static const char lamp_in_node[] = ",'extensions':{'KHR_lights_punctual':{'light':0}}";
static const char lamp_in_file[] =
    ",'extensionsUsed':['KHR_lights_punctual'],"
    "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'point','name':'bulb'}]}}";

typedef struct difference {
    int darker, brighter;
} difference;

// Pixels of `a` whose green is clearly off that of `b`.
static difference compare(const char *a, const char *b) {
    scene_image first = read_png(a), second = read_png(b);
    difference d = {0};
    for (size_t i = 1; i < 4 * (size_t)first.width * first.height; i += 4) {
        d.darker += first.pixels[i] + 2 < second.pixels[i];
        d.brighter += first.pixels[i] > second.pixels[i] + 2;
    }
    free(first.pixels);
    free(second.pixels);
    return d;
}

TEST(with_no_flags_a_model_is_framed_and_exposed_and_stands_on_its_shadow) {
    assert_int_equal(mkdir("in", 0777), 0);
    write_model("in/a model.gltf", "", "");
    outcome o = RENDER("in/a model.gltf");
    assert_succeeds(o);
    assert_string_equal(o.out, "");
    assert_folder(".", "a model.png in ");

    scene_image picture = read_png("a model.png");
    assert_true(picture.width == 48 && picture.height == 32);
    int red = 0, sunlit_red = 0;
    for (const uint8_t *p = picture.pixels; p < picture.pixels + 4 * 48 * 32; p += 4) {
        red += p[0] > p[1] + 40;
        sunlit_red += p[0] > p[1] + 40 && p[0] > 150;
    }
    assert_in_range(red, 48 * 32 / 8, 48 * 32 / 2);
    assert_true(sunlit_red > red / 3);
    assert_in_range(picture.pixels[1], 120, 220);
    free(picture.pixels);

    assert_succeeds(RENDER("in/a model.gltf", "--shadows", "off", "-o", "off.png"));
    assert_true(compare("a model.png", "off.png").darker >= 8);
    assert_int_equal(compare("a model.png", "off.png").brighter, 0);
}

TEST(flags_reach_the_picture) {
    assert_succeeds(RENDER("shadows"));
    static const char *const darker[][2] = {{"--exposure", "18"}, {"--ambient", "0"}};
    static const char *const different[][2] = {{"--tonemap", "none"}, {"--samples", "1"}, {"--fov", "20"},
                                               {"--eye", "3,3,3"},    {"--sun", "90,20"}, {"--time", "2"}};
    // The neutral curve scales a colour by its strongest channel, so less blue can give more green.
    assert_succeeds(RENDER("shadows", "--tonemap=none", "-o", "a.png"));
    for (size_t i = 0; i < sizeof darker / sizeof *darker; i++) {
        assert_succeeds(RENDER("shadows", "--tonemap=none", darker[i][0], darker[i][1], "-o", "b.png"));
        assert_true(compare("b.png", "a.png").darker > 100);
        assert_int_equal(compare("b.png", "a.png").brighter, 0);
    }
    for (size_t i = 0; i < sizeof different / sizeof *different; i++) {
        assert_succeeds(RENDER("shadows", different[i][0], different[i][1], "-o", "b.png"));
        assert_false(files_match("b.png", "shadows.png"));
    }
}

TEST(a_lamp_lights_a_model_and_can_be_freed_from_shadow) {
    write_model("m.gltf", "", "");
    assert_succeeds(RENDER("m.gltf", "--lamp=-1,2,1,5"));
    assert_succeeds(RENDER("m.gltf", "--lamp=-1,2,1,5", "--shadows=off", "-o", "off.png"));
    assert_succeeds(RENDER("m.gltf", "--lamp=-1,2,1,5", "--no-shadow=0", "-o", "free.png"));
    assert_true(compare("m.png", "off.png").darker >= 8);
    assert_true(files_match("free.png", "off.png"));
    write_model("lit.gltf", lamp_in_node, lamp_in_file);
    assert_succeeds(RENDER("lit.gltf", "--no-shadow", "bulb"));
    assert_fails(RENDER("lit.gltf", "--no-shadow", "blub"), 1, "lit.gltf: no light 'blub'");
}

TEST(a_failure_is_one_line_and_harms_nothing) {
    write_model("m.gltf", "", "");
    write_text("cut.gltf", "{\"asset\": {");
    write_text("old.png", "old");
    assert_fails(RENDER("missing.glb", "-o", "old.png"), 1, "missing.glb");
    assert_fails(RENDER("two\nlines\033.glb", "-o", "old.png"), 1, "lines");
    assert_fails(RENDER("cut.gltf", "-o", "old.png"), 1, "cut.gltf");
    assert_fails(RENDER("shadow", "-o", "old.png"), 1, "did you mean 'shadows'");
    assert_fails(RENDER("m.gltf", "--camera", "0", "-o", "old.png"), 1, "no camera '0'");
    assert_fails(RENDER("m.gltf", "--animation", "1", "-o", "old.png"), 1, "no animation '1'");
    assert_fails(RENDER("m.gltf", "--device", "abacus", "-o", "old.png"), 1, "abacus");
    assert_fails(RUN("env", "VK_DRIVER_FILES=none.json", "VK_ICD_FILENAMES=none.json", GNOMON_COMMAND,
                     "render", "m.gltf", "shadows"),
                 1, "Vulkan");
    assert_fails(RUN("env", "PATH=.", GNOMON_COMMAND, "render", "m.gltf", "--turntable=2", "-o", "a.mp4"), 1,
                 "cannot start ffmpeg");
    assert_fails(RENDER("cut.gltf", "--turntable=2", "-o", "a.mp4"), 1, "cut.gltf");
    assert_fails(RENDER("m.gltf", "-o", "a.bmp"), 2, "a.bmp");
    assert_fails(RENDER("m.gltf", "--shadow", "off"), 2, "did you mean --shadows");
    assert_string_equal(RUN("cat", "old.png").out, "old");
    assert_folder(".", "cut.gltf m.gltf old.png ");
}

TEST(too_little_memory_and_a_missing_tracer_are_named) {
    outcome o = GNOMON("render", "shadows", "--size=16384x16384", "--visibility=traced", "--device=llvmpipe");
    assert_fails(o, 1, "memory");
    if (!strstr(GNOMON("devices").out, "query"))
        assert_fails(RENDER("shadows", "--tracer=query"), 1, "VK_KHR_ray_query");
    assert_folder(".", "");
}

TEST(an_output_that_cannot_be_written_is_found_before_the_scene_is_read) {
    assert_fails(RENDER("missing.glb", "-o", "nowhere/a.png"), 1, "cannot write nowhere/a.png: No such file");
    assert_int_equal(mkdir("a.png", 0777), 0);
    assert_fails(RENDER("missing.glb", "-o", "a.png"), 1, "cannot write a.png");
}

TEST(one_bad_scene_does_not_stop_the_rest) {
    write_model("m.gltf", "", "");
    write_text("bad.glb", "glTF");
    assert_fails(RENDER("m.gltf", "bad.glb", "shadows", "-o", "out"), 1, "bad.glb");
    assert_folder("out", "m.png shadows.png ");
}

TEST(a_sequence_is_the_same_however_it_is_split) {
    write_model("m.gltf", "", "");
    assert_succeeds(RENDER("m.gltf", "--fps=3", "--frames=0-3", "-o", "whole/"));
    assert_succeeds(RENDER("m.gltf", "--fps=3", "--frames=2-3", "-o", "split/"));
    assert_succeeds(RENDER("m.gltf", "--fps=3", "--frames=0-1", "-o", "split/"));
    assert_folder("split", "m_0000.png m_0001.png m_0002.png m_0003.png ");
    assert_succeeds(RUN("diff", "-r", "whole", "split"));
    assert_false(files_match("whole/m_0000.png", "whole/m_0003.png"));
    assert_succeeds(RENDER("m.gltf", "--animation=slide", "--time=1", "--culling=off"));
    assert_true(files_match("m.png", "whole/m_0003.png"));
}

TEST(a_killed_turntable_leaves_whole_files_and_resumes) {
    write_model("m.gltf", "", "");
    pid_t program = sandbox_start((const char *[]){GNOMON_COMMAND, "render", "--size=48x32", "m.gltf",
                                                   "--turntable=100000", "-o", "a/", NULL});
    for (int waits = 0; waits < 60000 && access("a/m_0001.png", F_OK) != 0; waits++)
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    kill(program, SIGTERM);
    assert_int_equal(sandbox_wait(program).status, 128 + SIGTERM);
    assert_string_equal(RUN("find", "a", "-type", "f", "!", "-name", "m_????.png").out, "");

    write_text("a/m_0000.png", "kept");
    assert_int_equal(rename("a/m_0001.png", "first.png"), 0);
    assert_succeeds(RENDER("m.gltf", "--turntable=100000", "--frames=0-1", "--skip-existing", "-o", "a"));
    assert_string_equal(RUN("cat", "a/m_0000.png").out, "kept");
    assert_true(files_match("a/m_0001.png", "first.png"));
}

TEST(a_turntable_goes_around_and_into_a_film) {
    write_model("m.gltf", "", "");
    assert_succeeds(RENDER("m.gltf", "--turntable=4", "--eye=0,2,4", "--target=0,0,0", "--frames=1-1"));
    assert_succeeds(RENDER("m.gltf", "--eye=4,2,0", "--target=0,0,0"));
    assert_in_range(compare("m.png", "m_0001.png").darker + compare("m.png", "m_0001.png").brighter, 0, 4);
    assert_succeeds(RENDER("m.gltf", "--turntable=3", "-o", "a.mp4"));
    outcome probe =
        RUN("ffprobe", "-v", "error", "-show_entries", "stream=width,nb_frames", "-of", "csv=p=0", "a.mp4");
    assert_string_equal(probe.out, "48,3\n");
    assert_folder(".", "a.mp4 m.gltf m.png m_0001.png ");
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        SANDBOXED(with_no_flags_a_model_is_framed_and_exposed_and_stands_on_its_shadow),
        SANDBOXED(flags_reach_the_picture),
        SANDBOXED(a_lamp_lights_a_model_and_can_be_freed_from_shadow),
        SANDBOXED(a_failure_is_one_line_and_harms_nothing),
        SANDBOXED(too_little_memory_and_a_missing_tracer_are_named),
        SANDBOXED(an_output_that_cannot_be_written_is_found_before_the_scene_is_read),
        SANDBOXED(one_bad_scene_does_not_stop_the_rest),
        SANDBOXED(a_sequence_is_the_same_however_it_is_split),
        SANDBOXED(a_killed_turntable_leaves_whole_files_and_resumes),
        SANDBOXED(a_turntable_goes_around_and_into_a_film),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
