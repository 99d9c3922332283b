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
    static const char *const different[][2] = {
        {"--tonemap", "none"}, {"--samples", "1"},  {"--fov", "20"},
        {"--eye", "3,3,3"},    {"--sun", "90,20"},  {"--time", "2"},
        {"--samples", "16"},   {"--samples", "64"}, {"--sky-rays", "8"}};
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

TEST(the_sky_casts_a_shadow_unless_its_rays_or_all_shadows_are_off) {
    write_model("m.gltf", "", "");
    assert_succeeds(RENDER("m.gltf", "--no-shadow=0", "--lamp=0,9,9,1"));
    assert_succeeds(RENDER("m.gltf", "--no-shadow=0", "--lamp=0,9,9,1", "--sky-rays=0", "-o", "none.png"));
    assert_succeeds(RENDER("m.gltf", "--shadows=off", "--lamp=0,9,9,1", "-o", "off.png"));
    assert_true(compare("m.png", "none.png").darker >= 8);
    assert_true(files_match("none.png", "off.png"));
    assert_succeeds(RENDER("m.gltf", "--show=sky", "--samples=16", "-o", "share.png"));
    assert_succeeds(RENDER("m.gltf", "--show=sky", "--sky-rays=0", "-o", "open.png"));
    assert_true(compare("share.png", "open.png").darker > 48 * 32 / 8);
}

static void assert_changes_only_edges(const char *flag) {
    assert_succeeds(RENDER("shadows", "--sky-rays=0"));
    assert_succeeds(RENDER("shadows", "--sky-rays=0", flag, "-o", "b.png"));
    difference d = compare("b.png", "shadows.png");
    assert_in_range(d.darker + d.brighter, 1, 48 * 32 / 4);
}

TEST(cascades_change_only_the_edges_of_shadows) {
    sandbox_choose_vulkan();
    assert_changes_only_edges("--shadows=cascades");
}

TEST(sixteen_samples_on_vulkan_are_those_of_the_cpu_device) {
    sandbox_choose_vulkan();
    assert_succeeds(RENDER("shadows", "--sky-rays=0", "--samples=16", "-o", "a.png"));
    assert_succeeds(RENDER("shadows", "--sky-rays=0", "--samples=16", "--device=cpu", "-o", "b.png"));
    assert_in_range(compare("a.png", "b.png").darker + compare("a.png", "b.png").brighter, 0, 4);
}

TEST(soft_shadows_change_only_the_edges_of_shadows) {
    assert_changes_only_edges("--sun-angle=20");
    assert_changes_only_edges("--light-radius=0.5");
    assert_succeeds(RENDER("shadows", "--sun-angle=20", "-o", "a.png"));
    assert_succeeds(RENDER("shadows", "--sun-angle=20", "--penumbra-rays=1", "-o", "b.png"));
    assert_false(files_match("a.png", "b.png"));
}

TEST(a_turned_sun_is_the_sun_of_that_bearing) {
    write_model("m.gltf", "", "");
    assert_succeeds(RENDER("m.gltf", "--sun=100,25", "--show=light", "-o", "a.png"));
    assert_succeeds(RENDER("m.gltf", "--turn-sun=100,25", "--sun-angle=0", "--show=light", "-o", "b.png"));
    assert_int_equal(compare("a.png", "b.png").darker + compare("a.png", "b.png").brighter, 0);
    assert_succeeds(RENDER("m.gltf", "--sun-angle=0", "--show=light", "-o", "b.png"));
    assert_false(files_match("a.png", "b.png"));
    assert_fails(RENDER("m.gltf", "--turn-sun=100,25", "--lamp=0,5,0,1"), 1, "no sun to turn");
}

TEST(a_background_is_exact_and_keeps_the_shadow) {
    write_model("m.gltf", "", "");
    assert_succeeds(RENDER("m.gltf", "--background=#0a80f0", "-o", "a.png"));
    assert_succeeds(RENDER("m.gltf", "--background=transparent", "-o", "b.png"));
    scene_image colored = read_png("a.png"), clear = read_png("b.png");
    assert_memory_equal(colored.pixels, "\x0a\x80\xf0\xff", 4);
    assert_int_equal(clear.pixels[3], 0);
    int shadow = 0;
    for (const uint8_t *p = clear.pixels; p < clear.pixels + 4 * 48 * 32; p += 4)
        shadow += p[0] < 30 && p[3] > 60 && p[3] < 250;
    assert_true(shadow >= 8);
    free(colored.pixels);
    free(clear.pixels);
}

#define EXR_AT_THE_FRONT(...)                                                                           \
    GNOMON("render", "m.gltf", "--size=1x1", "--eye=0.75,0.25,4", "--target=0.75,0.25,0", "--fov=0.01", \
           "-o", "a.exr", __VA_ARGS__)

TEST(exr_holds_the_values_of_each_output) {
    write_model("m.gltf", "", "");
    float bright[4], value[4];
    assert_succeeds(EXR_AT_THE_FRONT("--exposure=5"));
    read_exr("a.exr", bright, 1);
    assert_succeeds(EXR_AT_THE_FRONT("--exposure=15"));
    read_exr("a.exr", value, 1);
    assert_true(bright[0] > 100 && bright[3] == 1);
    assert_near(bright[0] / value[0], 1024, 0.01);
    assert_succeeds(EXR_AT_THE_FRONT("--lamp=1,1,5,9", "--ambient=0"));
    read_exr("a.exr", value, 1);
    assert_succeeds(EXR_AT_THE_FRONT("--lamp=1,1,5,9,ffbc00", "--ambient=0", "--brighten=1.5"));
    read_exr("a.exr", bright, 1);
    assert_near(bright[1] / bright[0] / (value[1] / value[0]), 0.5029, 0.001);
    assert_true(bright[2] == 0);
    assert_succeeds(EXR_AT_THE_FRONT("--lamp=1,1,5,9", "--ambient=0", "--brighten=1.5"));
    read_exr("a.exr", bright, 1);
    assert_near(bright[0] / value[0], sqrt(8), 0.001);

    assert_succeeds(EXR_AT_THE_FRONT("--show=depth"));
    read_exr("a.exr", value, 1);
    assert_near(value[0], 3, 1e-5);
    assert_succeeds(EXR_AT_THE_FRONT("--show=normals"));
    read_exr("a.exr", value, 1);
    assert_near(value[2], 1, 1e-5);
    for (int light = 0; light < 2; light++) {
        assert_succeeds(EXR_AT_THE_FRONT("--lamp=1,1,-5,1", "--lamp=1,1,5,1", "--show=light",
                                         light ? "--show-light=1" : "--show-light=0"));
        read_exr("a.exr", value, 1);
        assert_near(value[0], light, 0);
    }
    assert_fails(EXR_AT_THE_FRONT("--show=light", "--show-light=1"), 1, "no light '1'");
}

TEST(a_lamp_lights_a_model_and_can_be_freed_from_shadow) {
    write_model("m.gltf", "", "");
    assert_succeeds(RENDER("m.gltf", "--lamp=-1,2,1,5", "--sky-rays=0"));
    assert_succeeds(RENDER("m.gltf", "--lamp=-1,2,1,5", "--shadows=off", "-o", "off.png"));
    assert_succeeds(RENDER("m.gltf", "--lamp=-1,2,1,5", "--sky-rays=0", "--no-shadow=0", "-o", "free.png"));
    assert_true(compare("m.png", "off.png").darker >= 8);
    assert_true(files_match("free.png", "off.png"));
    write_model("lit.gltf", lamp_in_node, lamp_in_file);
    assert_succeeds(RENDER("lit.gltf", "--no-shadow", "bulb"));
    assert_fails(RENDER("lit.gltf", "--no-shadow", "blub"), 1, "lit.gltf: no light 'blub'");
    write_model("lit.gltf", ",'extras':{'castShadow':false},'extensions':{'KHR_lights_punctual':{'light':0}}",
                lamp_in_file);
    assert_holds(GNOMON("info", "lit.gltf").out, "casts shadow no");
}

// Half of the slide is near the lamp, and half is far from it.
TEST(a_lamps_exposure_holds_however_the_job_is_split) {
    write_model("m.gltf", "", "");
    assert_succeeds(RENDER("m.gltf", "--lamp=0,1,1.5,5", "--frames=0-2", "--fps=2", "-o", "whole.png"));
    assert_succeeds(RENDER("m.gltf", "--lamp=0,1,1.5,5", "--frames=2-2", "--fps=2", "-o", "part.png"));
    assert_succeeds(RENDER("m.gltf", "--lamp=0,1,1.5,5", "--time=1", "-o", "still.png"));
    assert_true(files_match("whole_0002.png", "part_0002.png") && files_match("part_0002.png", "still.png"));
}

TEST(a_file_with_nothing_to_draw_fails_with_the_cause) {
    const char *const nodes[][2] = {
        {",'scale':[0,0,0]", "every part is scaled to nothing"},
        {",'extensions':{'KHR_node_visibility':{'visible':false}}", "KHR_node_visibility hides every mesh"},
        {",'mesh':null", "no node of its default scene has a mesh"}};
    for (size_t i = 0; i < sizeof nodes / sizeof *nodes; i++) {
        write_model("m.gltf", nodes[i][0], "");
        assert_fails(RENDER("m.gltf"), 1, nodes[i][1]);
        assert_succeeds(GNOMON("info", "m.gltf"));
    }
    write_text("m.gltf", "{\"asset\":{\"version\":\"2.0\"}}");
    assert_fails(RENDER("m.gltf"), 1, "m.gltf: nothing to draw: it has no mesh");
    assert_folder(".", "m.gltf ");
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
                     "render", "m.gltf", "shadows", "--device=llvmpipe"),
                 1, "Vulkan");
    assert_fails(RUN("env", "PATH=.", GNOMON_COMMAND, "render", "m.gltf", "--turntable=2", "-o", "a.mp4"), 1,
                 "cannot start ffmpeg");
    assert_fails(RENDER("cut.gltf", "--turntable=2", "-o", "a.mp4"), 1, "cut.gltf");
    assert_fails(RENDER("m.gltf", "-o", "a.bmp"), 2, "a.bmp");
    assert_fails(RENDER("m.gltf", "--shadow", "off"), 2, "did you mean --shadows");
    assert_string_equal(RUN("cat", "old.png").out, "old");
    assert_folder(".", "cut.gltf m.gltf old.png ");
}

// A picture must fit in host memory twice, and as floats this one takes 4 GiB. The limits leave room for no
// copy and for one. A sanitized program cannot start under such a limit.
#ifndef GNOMON_SANITIZE
TEST(too_little_memory_is_named) {
    if (!strstr(GNOMON("devices").out, "llvmpipe"))
        skip();
    static const char *const cases[][2] = {{"2000000", "out of memory for a picture of 16384x16384"},
                                           {"8000000", "out of memory for "}};
    for (size_t i = 0; i < 2; i++)
        assert_fails(RUN("sh", "-c", "ulimit -v $0 && exec \"$@\"", cases[i][0], GNOMON_COMMAND, "render",
                         "shadows", "--size=16384x16384", "--visibility=traced", "--device=llvmpipe", "-o",
                         "a.exr"),
                     1, cases[i][1]);
    assert_folder(".", "");
}

TEST(too_little_memory_for_the_cpu_device_is_named) {
    assert_fails(RUN("sh", "-c", "ulimit -v 8000000 && exec \"$0\" \"$@\"", GNOMON_COMMAND, "render",
                     "shadows", "--size=16384x16384", "--device=cpu", "--threads=2", "-o", "a.exr"),
                 1, "shadows: out of memory");
    assert_folder(".", "");
}
#endif

TEST(a_picture_that_outgrows_its_memory_is_the_same_file) {
    sandbox_choose_vulkan();
    write_model("m.gltf", "", "");
    assert_succeeds(GNOMON("render", "m.gltf", "--size=330x210", "--sky-rays=0", "-o", "whole.exr"));
    assert_succeeds(
        GNOMON("render", "m.gltf", "--size=330x210", "--sky-rays=0", "--memory=1", "-o", "parts.exr"));
    assert_true(files_match("whole.exr", "parts.exr"));
}

TEST(a_missing_tracer_is_named) {
    sandbox_choose_vulkan();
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
    assert_fails(RENDER("m.gltf", "bad.glb", "shadows", "-o", "a/b//out"), 1, "bad.glb");
    assert_fails(RENDER("m.gltf", "-o", "bad.glb/out/"), 1, "cannot make the folder bad.glb");
    assert_folder("a/b/out", "m.png shadows.png ");
}

TEST(a_sequence_is_the_same_however_it_is_split) {
    write_model("m.gltf", "", "");
    assert_succeeds(RENDER("m.gltf", "--fps=3", "--frames=0-3", "-o", "whole/"));
    assert_succeeds(RUN("env", "PARALLEL_HOME=..", "parallel", "--quote", GNOMON_COMMAND, "render",
                        "--size=48x32", "m.gltf", "--fps=3", "--frames={}", "-o", "split/", ":::", "2-3",
                        "0-1"));
    assert_folder("split", "m_0000.png m_0001.png m_0002.png m_0003.png ");
    assert_succeeds(RUN("diff", "-r", "whole", "split"));
    assert_false(files_match("whole/m_0000.png", "whole/m_0003.png"));
    assert_succeeds(RENDER("m.gltf", "--animation=slide", "--time=1", "--culling=off"));
    assert_true(files_match("m.png", "whole/m_0003.png"));
}

// Starts a turntable that would never end, and kills it once a file is there.
static void kill_turntable(const char *output, const char *awaited, int signal_number) {
    pid_t program = sandbox_start((const char *[]){GNOMON_COMMAND, "render", "--size=48x32", "m.gltf",
                                                   "--turntable=100000", "-o", output, NULL});
    for (int waits = 0; waits < 90000 && access(awaited, F_OK) != 0; waits++)
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    kill(program, signal_number);
    assert_int_equal(sandbox_wait(program).status, 128 + signal_number);
}

TEST(a_killed_turntable_leaves_whole_files_and_resumes) {
    write_model("m.gltf", "", "");
    kill_turntable("a/", "a/m_0001.png", SIGTERM);
    assert_string_equal(RUN("find", "a", "-type", "f", "!", "-name", "m_*.png").out, "");
    assert_succeeds(RUN("rm", "-r", "a"));
    kill_turntable("a/", "a/m_0009.png", SIGKILL);
    assert_succeeds(RUN("sh", "-c", "for f in a/*; do tail -c 8 $f | grep -q IEND || exit 1; done"));
    assert_succeeds(RUN("find", "a", "-type", "f", "(", "!", "-name", "m_000?.png", "-o", "-name",
                        "m_0003.png", ")", "-delete"));
    assert_succeeds(RENDER("m.gltf", "--turntable=100000", "--frames=0-9", "--skip-existing", "-o", "a"));
    assert_succeeds(RENDER("m.gltf", "--turntable=100000", "--frames=0-9", "-o", "whole/"));
    assert_succeeds(RUN("diff", "-r", "a", "whole"));

    write_text("a/m_0000.png", "kept");
    assert_succeeds(RENDER("m.gltf", "--turntable=100000", "--frames=0-0", "--skip-existing", "-o", "a"));
    assert_string_equal(RUN("cat", "a/m_0000.png").out, "kept");
}

TEST(a_terminal_gets_a_progress_bar) {
    write_model("m.gltf", "", "");
    assert_int_equal(setenv("GNOMON", GNOMON_COMMAND, 1), 0);
    outcome o =
        RUN("script", "-qec", "\"$GNOMON\" render m.gltf --size 48x32 --turntable 3", "../typescript");
    assert_succeeds(o);
    assert_holds(o.out, "] 0/3");
    assert_holds(o.out, "\033[Kgnomon: wrote 3 frames of the sequence that starts with m_0000.png");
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

TEST(the_studio_leaves_out_a_files_lights_and_cameras) {
    sandbox_choose_device("cpu");
    write_model("plain.gltf", "", "");
    write_model("lit.gltf", lamp_in_node, lamp_in_file);
    write_model("shot.gltf", ",'camera':0",
                ",'cameras':[{'type':'perspective','perspective':{'yfov':1,'znear':0.1}}]");
    assert_succeeds(RENDER("plain.gltf", "lit.gltf", "shot.gltf", "--studio", "-o", "studio/"));
    assert_true(files_match("studio/plain.png", "studio/lit.png") &&
                files_match("studio/plain.png", "studio/shot.png"));
    assert_succeeds(RENDER("lit.gltf", "--studio", "--lamp=0,2,3,1"));
    assert_true(compare("lit.png", "studio/lit.png").brighter > 8);
    assert_succeeds(RENDER("plain.gltf", "shot.gltf", "--camera=auto"));
    assert_true(files_match("plain.png", "shot.png"));
}

TEST(each_view_of_a_list_is_the_picture_that_it_is_alone) {
    sandbox_choose_device("cpu");
    write_model("m.gltf", "", "");
    assert_succeeds(RENDER("m.gltf", "--view=front,30,20,right"));
    assert_succeeds(RENDER("m.gltf", "--view=90,0"));
    assert_folder(".", "m.gltf m.png m_30_20.png m_front.png m_right.png ");
    assert_true(files_match("m.png", "m_right.png") && !files_match("m.png", "m_front.png"));
}

// Each light is low, so that its shadow would run out of the picture.
TEST(no_light_leaves_a_shadow_on_the_border) {
    sandbox_choose_device("cpu");
    write_model("m.gltf", "", "");
    const char *lights[] = {"--sun=222,8", "--lamp=-2,0.6,2,100", "--studio"};
    for (int i = 0; i < 3; i++) {
        assert_succeeds(RENDER("m.gltf", lights[i], "--margin=0.1", "--background=3c78f0",
                               i ? "--samples=4" : "--samples=1"));
        scene_image picture = read_png("m.png");
        int shaded = 0;
        for (size_t at = 0; at < 48 * 32; at++) {
            const uint8_t *p = picture.pixels + 4 * at;
            if (at % 48 == 0 || at % 48 == 47 || at / 48 == 0 || at / 48 == 31)
                assert_memory_equal(p, "\x3c\x78\xf0\xff", 4);
            shaded += p[2] < 0xe8 && p[2] > 2 * p[0];
        }
        assert_true(shaded > 8);
        free(picture.pixels);
    }
}

// A quarter turn looks as the still model does when the camera and the sun are both carried the other way.
TEST(a_turntable_can_turn_the_model_under_its_sun) {
    sandbox_choose_device("cpu");
    write_model("m.gltf", "", "");
    assert_succeeds(RENDER("m.gltf", "--turntable=4", "--turn-model", "--frames=1-1", "--eye=0,2,4",
                           "--target=0,0,0", "--sun=200,30", "--sky-rays=0", "--samples=1"));
    assert_succeeds(
        RENDER("m.gltf", "--eye=4,2,0", "--target=0,0,0", "--sun=110,30", "--sky-rays=0", "--samples=1"));
    assert_in_range(compare("m.png", "m_0001.png").darker + compare("m.png", "m_0001.png").brighter, 0, 4);
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        SANDBOXED(with_no_flags_a_model_is_framed_and_exposed_and_stands_on_its_shadow),
        SANDBOXED(flags_reach_the_picture),
        SANDBOXED(the_sky_casts_a_shadow_unless_its_rays_or_all_shadows_are_off),
        SANDBOXED(cascades_change_only_the_edges_of_shadows),
        SANDBOXED(sixteen_samples_on_vulkan_are_those_of_the_cpu_device),
        SANDBOXED(soft_shadows_change_only_the_edges_of_shadows),
        SANDBOXED(a_turned_sun_is_the_sun_of_that_bearing),
        SANDBOXED(a_background_is_exact_and_keeps_the_shadow),
        SANDBOXED(exr_holds_the_values_of_each_output),
        SANDBOXED(a_lamp_lights_a_model_and_can_be_freed_from_shadow),
        SANDBOXED(a_lamps_exposure_holds_however_the_job_is_split),
        SANDBOXED(a_file_with_nothing_to_draw_fails_with_the_cause),
        SANDBOXED(a_failure_is_one_line_and_harms_nothing),
#ifndef GNOMON_SANITIZE
        SANDBOXED(too_little_memory_is_named),
        SANDBOXED(too_little_memory_for_the_cpu_device_is_named),
#endif
        SANDBOXED(a_picture_that_outgrows_its_memory_is_the_same_file),
        SANDBOXED(a_missing_tracer_is_named),
        SANDBOXED(an_output_that_cannot_be_written_is_found_before_the_scene_is_read),
        SANDBOXED(one_bad_scene_does_not_stop_the_rest),
        SANDBOXED(a_sequence_is_the_same_however_it_is_split),
        SANDBOXED(a_killed_turntable_leaves_whole_files_and_resumes),
        SANDBOXED(a_terminal_gets_a_progress_bar),
        SANDBOXED(a_turntable_goes_around_and_into_a_film),
        SANDBOXED(the_studio_leaves_out_a_files_lights_and_cameras),
        SANDBOXED(each_view_of_a_list_is_the_picture_that_it_is_alone),
        SANDBOXED(no_light_leaves_a_shadow_on_the_border),
        SANDBOXED(a_turntable_can_turn_the_model_under_its_sun),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
