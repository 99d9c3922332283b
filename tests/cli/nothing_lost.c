// No output replaces an input, and no broken film replaces anything.
#include "cli/files/mp4.h"
#include "cli/files/naming.h"
#include "sandbox.h"

#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define RENDER(...) GNOMON("render", "--size=48x32", __VA_ARGS__)
#define FILM "render --size=48x32 m.gltf --turntable=3 -o a.mp4"

// A model that names an image and does not use it.
static void write_referrer(const char *path, const char *uri) {
    char images[256];
    snprintf(images, sizeof images, ",'images':[{'uri':'%s'}]", uri);
    write_model(path, "", images);
}

// The first output of the line's first scene, or why the job is refused. It holds until the next call.
static const char *first_output(const char *line) {
    static failure result;
    options o;
    naming n;
    assert_true(parse_line(line, &o, &result));
    assert_true(naming_create(&n, &o, &result));
    char path[PATH_MAX];
    if (naming_spare_inputs(&n, &result) && naming_path(&n, 0, 0, n.frames.first, path, &result))
        failure_set(&result, "%s", path);
    naming_free(&n);
    options_free(&o);
    return result.message;
}

TEST(a_models_own_texture_is_untouched) {
    assert_succeeds(RUN("cp", "-R", source_file("tests/cli/files/own-texture/."), "."));
    assert_fails(RENDER("crate.gltf", "--skip-existing", "-o", "crate.png"), 1,
                 "cannot write crate.png: it would replace crate.png, which crate.gltf refers to");
    assert_fails(
        RENDER("crate.gltf", "--skip-existing"), 0,
        "the output is crate_render.png, so as not to replace crate.png, which crate.gltf refers to");
    scene_image picture = read_png("crate_render.png");
    assert_int_equal(picture.width, 48);
    free(picture.pixels);
    write_text("crate_render.png", "kept");
    assert_fails(RENDER("crate.gltf", "--skip-existing", "-o", "."), 0, "the output is ./crate_render.png");
    assert_string_equal(read_document("crate_render.png"), "kept");
    assert_true(files_match("crate.png", source_file("tests/cli/files/own-texture/crate.png")));
    assert_folder(".", "crate.gltf crate.png crate_render.png ");
}

TEST(an_input_is_known_under_any_name) {
    static const char *const cases[][2] = {
        {"touch m.png", "../%6d.png"},
        {"touch m.png", ".\\\\..\\\\m.png"},
        {"touch m.png && ln -s ../m.png in/t.png", "t.png"},
        {"touch in/t.png && ln -s in/t.png m.png", "t.png"},
        {"touch m.png && ln m.png in/t.png", "t.png"},
        {"true", "../m.png"},
        {"touch m.png", "../M.PNG"},
        {"touch m.png && mv in/m.gltf . && ln -s ../m.gltf in/m.gltf", "C:\\\\Users\\\\me\\\\m.png"},
        {"touch m.png && mv in/m.gltf . && ln -s ../m.gltf in/m.gltf", "textures/m.png?v=2"},
        {"ln -s .. in/up", "up/m.png"},
        {"ln -s ../m.png in/t.png", "t.png"},
        {"ln -s in/t.png m.png", "t.png"},
        {"ln in/m.gltf m.png", "t.png"},
        {"touch m.png && mv in/m.gltf . && ln -s ../m.gltf in/m.gltf", "m.png"},
        {"touch m.png && sed -i 's/}$/,/' in/m.gltf", "../m.png"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_succeeds(RUN("sh", "-c", "rm -rf in m.png m.gltf && mkdir in"));
        write_referrer("in/m.gltf", cases[i][1]);
        assert_succeeds(RUN("sh", "-c", cases[i][0]));
        assert_string_equal(first_output("render in/m.gltf"), "m_render.png");
        assert_holds(first_output("render in/m.gltf -o in/../m.png"),
                     "cannot write in/../m.png: it would replace");
        assert_string_equal(first_output("render in/m.gltf -o other.png"), "other.png");
    }
}

TEST(every_scene_of_a_job_keeps_its_files) {
    write_referrer("a.gltf", "a_render2.png");
    write_referrer("b.gltf", "a.png");
    assert_string_equal(first_output("render a.gltf"), "a.png");
    assert_string_equal(first_output("render a.gltf b.gltf"), "a_render.png");
    assert_string_equal(first_output("render a.gltf b.gltf a_render.glb"), "a_render3.png");
    assert_string_equal(first_output("render a.gltf b.gltf -o out/"), "out/a.png");
    write_model("scene.png", "", "");
    assert_string_equal(first_output("render scene.png -o scene.png"),
                        "cannot write scene.png: it would replace the scene scene.png");
    assert_int_equal(mkdir("SciFiHelmet", 0777), 0);
    write_referrer("SciFiHelmet/SciFiHelmet.gltf", "../helmet.png");
    assert_string_equal(first_output("render helmet --models ."), "helmet_render.png");
    write_referrer("c.gltf", "c.mp4");
    assert_holds(first_output("render c.gltf --turntable 2 -o c.mp4"), "it would replace c.mp4");
    write_referrer("d.gltf", "new/d.png");
    assert_fails(RUN("env", "VK_DRIVER_FILES=none.json", "VK_ICD_FILENAMES=none.json", "sh", "-c",
                     "\"$0\" render d.gltf -o new/deeper/../ 2>&1 | head -n 1 >&2", GNOMON_COMMAND),
                 0, "the output is new/deeper/../d_render.png");
}

TEST(a_sequence_gives_way_as_a_whole_however_it_is_split) {
    write_referrer("m.gltf", "m_0003.png");
    assert_string_equal(first_output("render m.gltf --frames 0-1"), "m_render_0000.png");
    assert_string_equal(first_output("render m.gltf --frames 2-3"), "m_render_0002.png");
    assert_string_equal(first_output("render m.gltf"), "m.png");
    assert_fails(RENDER("m.gltf", "--frames=0-4", "-o", "m.png"), 1, "cannot write m_0003.png");
    assert_fails(RENDER("m.gltf", "--frames=0-4", "-o", "m_%4d.png"), 1, "cannot write m_0003.png");
    assert_folder(".", "m.gltf ");
    write_text("m_0003.png", "texture");
    assert_int_equal(mkdir("out", 0777), 0);
    assert_string_equal(first_output("render m.gltf --frames 0-1 -o out"), "out/m_0000.png");
    assert_int_equal(symlink("../m_0003.png", "out/m_12345.png"), 0);
    assert_string_equal(first_output("render m.gltf --frames 0-1 -o out"), "out/m_render_0000.png");
}

TEST(a_screenshot_does_not_become_a_missing_texture) {
    write_referrer("m.gltf", "m_view_0001.png");
    write_text("m_view_0000.png", "");
    char path[PATH_MAX];
    assert_true(
        naming_screenshot(&(options){.scenes = {1, (const char *[]){"m.gltf"}}}, path, &(failure){0}));
    assert_string_equal(path, "m_view_0002.png");
}

static void assert_film(const char *width_rate_and_frames) {
    outcome probe = RUN("ffprobe", "-v", "error", "-count_frames", "-show_entries",
                        "stream=width,r_frame_rate,nb_read_frames", "-of", "csv=p=0", "a.mp4");
    assert_succeeds(probe);
    assert_string_equal(probe.out, width_rate_and_frames);
}

// The model's warning is what would land in the film.
TEST(a_film_is_whole_with_the_standard_descriptors_closed) {
    write_model("m.gltf", "", ",'extensionsUsed':['ACME_wings']");
    static const char *const lines[] = {"\"$0\" " FILM " --fps=30000/1001 2>&-",
                                        "\"$0\" " FILM " --fps=30000/1001 <&- >&- 2>&-"};
    for (size_t i = 0; i < sizeof lines / sizeof *lines; i++) {
        unlink("a.mp4");
        assert_succeeds(RUN("sh", "-c", lines[i], GNOMON_COMMAND));
        assert_film("48,30000/1001,3\n");
    }
    assert_fails(RUN("sh", "-c", "\"$0\" --version >&-", GNOMON_COMMAND), 1, "standard output");

    int file = open("a.mp4", O_RDWR);
    assert_true(mp4_is_whole(file, 3));
    assert_false(mp4_is_whole(file, 4));
    for (off_t size = lseek(file, 0, SEEK_END); size-- > 0;)
        assert_true(ftruncate(file, size) == 0 && !mp4_is_whole(file, 3));
    close(file);
}

// A limit on ffmpeg's files fails its writes as a full disk does, and needs no privilege.
TEST(a_film_that_runs_out_of_room_replaces_nothing) {
    write_model("m.gltf", "", "");
    write_text("a.mp4", "old");
    write_text("../ffmpeg", "#!/bin/sh\nulimit -f 2\nPATH=${PATH#*:}\nexec ffmpeg \"$@\"\n");
    assert_int_equal(chmod("../ffmpeg", 0777), 0);
    const char *line = "PATH=..:$PATH \"$0\" " FILM;
    assert_fails(RUN("sh", "-c", line, GNOMON_COMMAND), 1, "cannot write a.mp4: ffmpeg");
    assert_string_equal(read_document("a.mp4"), "old");
    assert_folder(".", "a.mp4 m.gltf ");
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        SANDBOXED(a_models_own_texture_is_untouched),
        SANDBOXED(an_input_is_known_under_any_name),
        SANDBOXED(every_scene_of_a_job_keeps_its_files),
        SANDBOXED(a_sequence_gives_way_as_a_whole_however_it_is_split),
        SANDBOXED(a_screenshot_does_not_become_a_missing_texture),
        SANDBOXED(a_film_is_whole_with_the_standard_descriptors_closed),
        SANDBOXED(a_film_that_runs_out_of_room_replaces_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
