#include "cli/files/naming.h"
#include "cli/flags/flags.h"
#include "cli/flags/recite.h"
#include "cli/reports/json.h"
#include "host/shot.h"
#include "host/terminal.h"
#include "sandbox.h"

#include <stdlib.h>
#include <string.h>

// The result holds until the next call.
static const options *parse(const char *line, failure *why) {
    static options o;
    options_free(&o);
    naming names = {0};
    bool ok = parse_line(line, &o, why) &&
              (o.command != COMMAND_RENDER || o.help || naming_create(&names, &o, why));
    naming_free(&names);
    return ok ? &o : NULL;
}

static options accepted(const char *line) {
    failure why;
    const options *o = parse(line, &why);
    if (!o)
        fail_msg("%s: %s", line, why.message);
    return o ? *o : (options){0};
}

TEST(defaults_are_the_documented_ones) {
    options o = accepted("render a.glb");
    assert_true(o.shot.size[0] == 1280 && o.shot.size[1] == 720 && o.shot.ambient == 1 &&
                o.fps.frames == 30 && o.fps.seconds == 1);
    assert_true(isnan(o.shot.exposure) && isnan(o.shot.time) && isnan(o.shot.eye[2]) &&
                isnan(o.shot.sun[1]) && isnan(o.shot.sun_angle));
    assert_int_equal(o.shot.ground, GNR_GROUND_AUTO);
    assert_int_equal(o.axes[AXIS_SHADOWS].values[0], GNR_SHADOWS_RAYS);
    assert_false(options_ask_for_sequence(&o));
}

TEST(the_flags_defaults_are_the_librarys) {
    options o = accepted("render a.glb");
    shot_settings settings = options_combination(&o, 0);
    gnr_renderer_desc ours = shot_renderer(&settings), theirs = gnr_default_renderer();
    assert_true(ours.width == theirs.width && ours.height == theirs.height &&
                ours.samples == theirs.samples && ours.tracer == theirs.tracer &&
                ours.visibility == theirs.visibility && ours.light_lists == theirs.light_lists &&
                ours.culling == theirs.culling && ours.memory_budget == theirs.memory_budget);
    gnr_frame_desc frame = shot_frame(&(shot){0}, &settings), plain = gnr_default_frame();
    assert_true(frame.outputs == plain.outputs && frame.shadows == plain.shadows &&
                frame.penumbra_rays == plain.penumbra_rays && frame.tonemap == plain.tonemap &&
                frame.sky_rays == plain.sky_rays && frame.ambient == plain.ambient &&
                frame.background == plain.background);
}

TEST(only_bench_defaults_to_a_real_time_sky_in_every_frame) {
    assert_int_equal(accepted("render a").shot.sky_rays, GNR_STILL_SKY_RAYS);
    assert_int_equal(accepted("view a").shot.sky_rays, GNR_STILL_SKY_RAYS);
    assert_int_equal(accepted("bench a").shot.sky_rays, GNR_REAL_TIME_SKY_RAYS);
    assert_int_equal(accepted("bench a --sky-rays 0").shot.sky_rays, 0);
}

TEST(memory_is_given_in_mebibytes) {
    options o = accepted("render a.glb --memory 5000");
    shot_settings settings = options_combination(&o, 0);
    assert_int_equal(shot_renderer(&settings).memory_budget, 5242880000);
}

TEST(values_come_after_a_space_or_an_equals_sign_and_may_be_negative) {
    options o = accepted("render --size=64X32 --eye -1,2.5,-3e2 a.glb --exposure=-2 --frames 3-5 -o=a=b.JPG");
    assert_true(o.shot.size[0] == 64 && o.shot.size[1] == 32 && o.shot.exposure == -2);
    assert_true(o.shot.eye[0] == -1 && o.shot.eye[1] == 2.5 && o.shot.eye[2] == -300);
    assert_true(o.frames.first == 3 && o.frames.count == 3);
    assert_string_equal(o.output, "a=b.JPG");
    o = accepted("info -- --odd.glb");
    assert_true(o.scenes.count == 1 && strcmp(o.scenes.words[0], "--odd.glb") == 0);
}

TEST(a_lamp_takes_a_colour_or_a_temperature) {
    options o = accepted("render a --lamp 0,0,0,1,100 --lamp 0,0,0,1,#100 --lamp 0,0,0,1,5,102030 "
                         "--lamp 0,0,0,1,f80 --lamp 0,0,0,1,2856K --lamp 0,0,0,1,2,White");
    // CIE illuminant A is a black body of 2856 K, at x = 0.44757 and y = 0.40745.
    static const struct {
        double range;
        uint8_t color[3];
    } expected[] = {{100, {255, 255, 255}},    {INFINITY, {17, 0, 0}},      {5, {16, 32, 48}},
                    {INFINITY, {255, 136, 0}}, {INFINITY, {255, 178, 100}}, {2, {255, 255, 255}}};
    assert_int_equal(o.shot.lamps.count, sizeof expected / sizeof *expected);
    for (size_t i = 0; i < o.shot.lamps.count; i++) {
        assert_true(o.shot.lamps.lamps[i].range == expected[i].range);
        for (int k = 0; k < 3; k++)
            assert_near(o.shot.lamps.lamps[i].color[k], expected[i].color[k], i == 4 ? 1 : 0);
    }
    char *line = recite_render_command(&o);
    assert_holds(line, " --lamp 0,0,0,1,100 --lamp '0,0,0,1,#110000' --lamp '0,0,0,1,5,#102030' ");
    free(line);
}

TEST(lamps_add_up_and_other_flags_take_their_last_value) {
    options o = accepted("bench a --lamp 1,2,3,40 --lamp 0,0,0,5,6 --tracer query --tracer pipeline,beam");
    assert_true(o.shot.lamps.count == 2 && o.shot.lamps.lamps[0].candela == 40 &&
                isinf(o.shot.lamps.lamps[0].range) && o.shot.lamps.lamps[1].range == 6);
    assert_memory_equal(&o.axes[AXIS_TRACER], (&(axis_values){2, {3, 1}}), sizeof(axis_values));
}

TEST(a_background_is_a_word_or_a_colour_as_in_css) {
    static const struct {
        const char *line;
        uint8_t color[3];
    } cases[] = {{"render a --background #F4f10a", {0xf4, 0xf1, 0x0a}},
                 {"render a --background 1c0", {0x11, 0xcc, 0}},
                 {"render a --background white", {255, 255, 255}},
                 {"render a --background black", {0, 0, 0}}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        backdrop b = accepted(cases[i].line).shot.background;
        assert_int_equal(b.kind, GNR_BACKGROUND_COLOR);
        assert_memory_equal(b.color, cases[i].color, 3);
    }
    assert_int_equal(accepted("render a").shot.background.kind, GNR_BACKGROUND_SKY);
}

TEST(wrong_usage_says_what_is_wrong) {
    static const char *const cases[][2] = {
        {"", "no command"},
        {"rendr a", "did you mean 'render'"},
        {"view a --variant all", "only 'render' takes --variant all"},
        {"model.glb", "put 'render' before it"},
        {"render", "needs a scene"},
        {"info a b", "one scene"},
        {"devices a", "does not take 'a'"},
        {"render a --szie 1x1", "did you mean --size"},
        {"render a -size 1x1", "did you mean --size"},
        {"render a --expo 1", "did you mean --exposure"},
        {"render a --frobnicate", "see 'gnomon render --help'"},
        {"view a --json", "'view' does not take --json"},
        {"--size 1x1 render a", "comes after a command"},
        {"render a --size", "--size needs a value: WxH"},
        {"render a -o --strict", "-o needs a value"},
        {"render a --output=", "--output takes FILE"},
        {"render a --strict=no", "takes no value"},
        {"render a --view front,30", "--view takes front|back|left|right|top or AZ,EL"},
        {"render a --view 0,91", "EL from -90 to 90"},
        {"render a --view top,", "--view takes"},
        {"view a --view top,left", "'view' takes one view"},
        {"render a --view top --eye 1,2,3", "--view cannot go with --eye"},
        {"render a --camera 0 --ortho", "--camera cannot go with"},
        {"render a --margin 10", "such as 0.1 or 10%"},
        {"render a --margin 0.1 --eye 1,2,3", "--margin cannot go with --eye"},
        {"render a --margin 0.1 --ortho 3", "--margin cannot go with a height"},
        {"render a --ortho -3", "--ortho takes a number"},
        {"render a --ortho --fov 30", "--ortho cannot go with --fov"},
        {"render a --turn-model", "goes with --turntable"},
        {"render a --size 0x5", "from 1 to 16384"},
        {"render a --size 16385x5", "from 1 to 16384"},
        {"render a --size 4294967297x5", "from 1 to 16384"},
        {"render a --size 5x5x5", "WxH"},
        {"render a --size 5.5x5", "WxH"},
        {"render a --samples 2", "one of 1|4|16|64,"},
        {"view a --sky-rays 1025", "from 0 to 1024"},
        {"render a --shadows on,off", "one of on|off|cascades, not"},
        {"bench a --shadows on,on", "several"},
        {"bench a --shadows on,", "several"},
        {"bench a --frames 0", "from 1 to"},
        {"render a --exposure nan", "a number"},
        {"render a --ambient 0,5", "a number"},
        {"render a --fov 180", "to 179"},
        {"render a --eye 1,2", "X,Y,Z"},
        {"render a --sun 0,91", "-90 to 90"},
        {"render a --lamp 1,2,3", "CANDELA"},
        {"render a --lamp 1,2,3,4,0", "RANGE above 0"},
        {"render a --lamp 1,2,3,4,5,6", "CANDELA"},
        {"render a --lamp 1,2,3,white", "CANDELA"},
        {"render a --lamp 1,2,3,4,900K", "1000K to 15000K"},
        {"render a --brighten 31", "from -30 to 30"},
        {"render a --frames 5-4", "first and a last"},
        {"render a --frames 5", "first and a last"},
        {"render a --turntable 8 --frames 4-8", "last frame, 7"},
        {"render a --camera 0 --eye 1,1,1", "cannot go with"},
        {"render a --eye 1,1,1 --target 1,1,1", "same point"},
        {"render a --background 12345", "a colour such as"},
        {"render a --background 0x1234", "a colour such as"},
        {"render a --background transparent -o a.jpg", "a.jpg cannot be transparent"},
        {"render a --background transparent --turntable 2 -o a.mp4", "a.mp4 cannot be transparent"},
        {"render a --penumbra-rays 1025", "from 1 to 1024"},
        {"render a --memory 0", "--memory takes a whole number from 1 to 1048576"},
        {"render a --memory 1048577", "from 1 to 1048576"},
        {"render a --memory=-1", "from 1 to 1048576"},
        {"render a --memory 0.5", "whole number"},
        {"render a --memory 2G", "from 1 to 1048576, not '2G'"},
        {"render a --memory", "--memory needs a value: MIB"},
        {"render a --show-light 1", "goes with --show light"},
        {"render a --show picture,dept", "one of picture|light|"},
        {"render a --show depth,", "one of picture|light|"},
        {"render a --show depth.tiff", "one of png|png16|"},
        {"render a --show normals.png16", "only depth and ids can be .png16"},
        {"render a --show depth,depth.png16", "both as .png and as .png16"},
        {"render a --show depth.npy -o a.png", "asks for a .npy file, but -o names a.png"},
        {"render a --show ids -o a.webp", "would blend the ids"},
        {"render a --show picture,material-ids.jpg", "would blend the ids"},
        {"render a --show ids --turntable 2 -o a.mp4", "would blend the ids"},
        {"render a --show picture,depth --turntable 2 -o a.mp4", "a film takes one output"},
        {"render a --show picture,albedo.jpg --background transparent", "albedo.jpg cannot be transparent"},
        {"render a --show depth --depth-scale 10", "goes with --show depth.png16"},
        {"render a --show depth.png16 --depth-scale 0", "a number from"},
        {"render a -o a.png16", "ends in .png"},
        {"view a --show picture,depth", "'view' shows one output"},
        {"bench a --show picture,depth.npy", "only 'render' takes a format"},
        {"render a -o a.bmp", "ends in .png"},
        {"render a -o a.webp --size 16384x1", "16383"},
        {"render a -o a.mp4", "needs --frames"},
        {"render a -o a.mp4 --turntable 4 --size 5x4", "even"},
        {"render a --frames 0-9 -o f%4i.png", "written %d or %04d"},
        {"render a --frames 0-9 -o f%-4d.png", "written %d or %04d"},
        {"render a --frames 0-9 -o f%04x.png", "written %d or %04d"},
        {"render a --frames 0-9 -o f%s.png", "written %d or %04d"},
        {"render a --frames 0-9 -o f%%d.png", "%% is not read"},
        {"render a --frames 0-9 -o %d/%d.png", "more than one place"},
        {"render a -o f%4d.png", "%4d numbers only the pictures of --frames"},
        {"render a --frames 0-9 -o f%04d.mp4", "numbers only the pictures"},
        {"render a --frames 0-9 -o f%04d/", "numbers only the pictures"},
        {"render a --exposure 45\u00b0", "a number"},
        {"render a --fps 30/0", "a fraction"},
        {"render a --fps -30/-1", "a fraction"},
        {"render a --fps 30/1/1", "a fraction"},
        {"render a --fps 1/1001", "from 0.001"},
        {"RENDR a", "did you mean 'render'"},
        {"render a b -o a.png", "folder"},
        {"render a.glb a.gltf", "both be written to a.png"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        failure why = {"accepted"};
        if (parse(cases[i][0], &why) || !strstr(why.message, cases[i][1]))
            fail_msg("%s: %s", cases[i][0], why.message);
    }
}

TEST(outputs_are_named_after_scenes_and_frames) {
    static const char *const cases[][2] = {
        {"render dir.d/my.model.glb", "my.model.png"},
        {"render town -o out/", "out/town.png"},
        {"render a.glb b.glb -o out", "out/a.png"},
        {"render x/one/scene.gltf two/scene.glb -o out", "out/one_scene.png"},
        {"render ../scene.gltf two/scene.glb", "scene.png"},
        {"render a.glb --turntable 9", "a_0007.png"},
        {"render a --frames 0-9 -o d.d/walk.jpg", "d.d/walk_0007.jpg"},
        {"render a --frames 0-9 -o 100%s/%02d-x.png", "100%s/07-x.png"},
        {"render a --frames 0-9 -o %d.png", "7.png"},
        {"render a --frames 0-9 -o f%4d.png", "f0007.png"},
        {"render a --frames 0-9 -o f%010d.png", "f0000000007.png"},
        {"render a --frames 0-9 -o my%20dog%c3%a9-5%.png", "my%20dog%c3%a9-5%_0007.png"},
        {"render a -o 100%dark%n.png", "100%dark%n.png"},
        {"render Town", "town.png"},
        {"render a --frames 0-9 -o film.MP4", "film.MP4"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        options o = accepted(cases[i][0]);
        char path[PATH_MAX];
        naming names;
        assert_true(naming_create(&names, &o, &(failure){0}) &&
                    naming_path(&names, 0, 0, 7, path, &(failure){0}));
        naming_free(&names);
        assert_string_equal(path, cases[i][1]);
    }
}

TEST(names_stay_text_on_a_terminal_and_in_json) {
    const char *name = "caf\xc3\xa9 \x1b[2J\n\xc2\x9b\xff\xe2\x9d",
               *printed = "caf\xc3\xa9 \\x1b[2J\\x0a\\xc2\\x9b\\xff\\xe2\\x9d";
    char text[128];
    FILE *stream = fmemopen(text, sizeof text, "w");
    terminal_print(stream, name);
    fclose(stream);
    assert_string_equal(text, printed);
    json_t *value = report_text(name);
    assert_string_equal(json_string_value(value), printed);
    json_decref(value);
}

static void assert_recites(const options *o, const char *line) {
    char *recited = recite_render_command(o);
    assert_string_equal(recited, line);
    free(recited);
}

TEST(a_recited_command_has_every_flag_that_was_given_and_no_other) {
    static const char *const lines[] = {
        "render a",
        "render a b --output out/ --size 3x4 --samples 1 --exposure -0.30000000000000004 --background 0a80f0 "
        "--show light --show-light=--x --eye 1e-09,2,-3 --sun 10,-5.5 --lamp 1,2,3,4 --lamp 1,2,3,4,5 "
        "--ground on --shadows cascades --no-shadow a --no-shadow b --penumbra-rays 7 --sky-rays 0 --frames "
        "2-5 --fps "
        "30000/1001 "
        "--turntable 9 --variant 7 --hide a --hide b --glass c --strict --town-scale 10 --tracer pipeline"};
    for (size_t i = 0; i < 2; i++) {
        char wanted[512];
        snprintf(wanted, sizeof wanted, "gnomon %s", lines[i]);
        options o = accepted(lines[i]);
        assert_recites(&o, wanted);
    }
    options o = accepted("view --size 1280x720 --camera $(a)* --animation it's\\\033\xc3\xa9 -- -b.glb");
    assert_recites(&o, "gnomon render ./-b.glb --camera '$(a)*' --animation $'it\\x27s\\x5c\\x1b\xc3\xa9'");
}

TEST(words_and_numbers_are_read_as_people_type_them) {
    static const char *const cases[][2] = {
        {"RENDER Pbr-Sweep --Shadows OFF --show Depth --background Transparent",
         "gnomon render pbr-sweep --background transparent --show depth --shadows off"},
        {"render a --size 1920\u00d71080 --fov 45\u00b0 --sun 270\u00b0,\u22125\u00b0 --sun-angle 2DEG",
         "gnomon render a --size 1920x1080 --fov 45 --sun 270,-5 --sun-angle 2"},
        {"render --ortho 2.glb --view Front,30,-20,top --view=left --margin 5% --camera AUTO --studio",
         "gnomon render 2.glb --studio --camera AUTO --view front --view 30,-20 --view top --view left "
         "--margin 0.05 "
         "--ortho"},
        {"render a --show sky --show=IDs.PNG16,picture,light,picture --show-light 0 --count-glass",
         "gnomon render a --show ids.png16,picture,light --show-light 0 --count-glass"},
        {"render --ortho 2.5 a", "gnomon render a --ortho 2.5"},
        {"render a --turn-sun 1\u00ba,2\u00ba --frames 3\u20135 --fps 29.97",
         "gnomon render a --turn-sun 1,2 --frames 3-5 --fps 29.97"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        options o = accepted(cases[i][0]);
        assert_recites(&o, cases[i][1]);
    }
    options o;
    assert_true(options_parse(&o, 4, (const char *[]){"render", "a", "--size", "64 x 32 "}, &(failure){0}));
    assert_recites(&o, "gnomon render a --size 64x32");
    options_free(&o);
    write_text("Town", "");
    o = accepted("render Town");
    assert_recites(&o, "gnomon render Town");
}

TEST(the_manual_has_every_flag) {
    const char *manual = read_document("docs/cli.md");
    for (const flag *f = flags; f->name; f++) {
        char quoted[64];
        snprintf(quoted, sizeof quoted, "`--%s%c", f->name, flag_value_text(f) ? ' ' : '`');
        if (!strstr(manual, quoted))
            fail_msg("docs/cli.md lacks --%s", f->name);
    }
}

TEST(the_examples_in_help_are_accepted) {
    for (const command_text *c = command_texts; c < command_texts + COMMAND_COUNT; c++) {
        for (int i = 0; c->examples[i][0]; i++) {
            char line[256];
            snprintf(line, sizeof line, "%.*s", (int)strcspn(c->examples[i][1], "|>"), c->examples[i][1]);
            assert_int_not_equal(accepted(line).command, COMMAND_NONE);
        }
    }
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults_are_the_documented_ones),
        cmocka_unit_test(the_flags_defaults_are_the_librarys),
        cmocka_unit_test(only_bench_defaults_to_a_real_time_sky_in_every_frame),
        cmocka_unit_test(memory_is_given_in_mebibytes),
        cmocka_unit_test(values_come_after_a_space_or_an_equals_sign_and_may_be_negative),
        cmocka_unit_test(a_lamp_takes_a_colour_or_a_temperature),
        cmocka_unit_test(lamps_add_up_and_other_flags_take_their_last_value),
        cmocka_unit_test(a_background_is_a_word_or_a_colour_as_in_css),
        cmocka_unit_test(wrong_usage_says_what_is_wrong),
        cmocka_unit_test(outputs_are_named_after_scenes_and_frames),
        cmocka_unit_test(names_stay_text_on_a_terminal_and_in_json),
        cmocka_unit_test(a_recited_command_has_every_flag_that_was_given_and_no_other),
        cmocka_unit_test(the_manual_has_every_flag),
        cmocka_unit_test(the_examples_in_help_are_accepted),
        SANDBOXED(words_and_numbers_are_read_as_people_type_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
