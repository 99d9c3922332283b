// `gnomon view` under Xvfb, as a user drives it.
#include "desktop.h"

#include "base/clock.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

// The corners of write_model's tetrahedron at time 0 are (1,0,1), (0,0,1), (1,1,1) and (1,0,0).
#define FACING_THE_FRONT "m.gltf --size 160x120 --eye 0.75,0.25,4 --target 0.75,0.25,0 --fov 40"

typedef struct view {
    dvec3 eye, forward, target;
} view;

static dvec3 numbers_after(const char *line, const char *flag) {
    assert_holds(line, flag);
    double n[3] = {0};
    const char *at = strstr(line, flag) + strlen(flag);
    for (int i = 0; i < 3 && (i == 0 || *at == ','); i++) {
        char *end;
        n[i] = strtod(at + 1, &end);
        at = end;
    }
    return (dvec3){n[0], n[1], n[2]};
}

static view view_after(const char *events) {
    desktop_do(events);
    const char *line = desktop_ask_command();
    view v = {.eye = numbers_after(line, "--eye"), .target = numbers_after(line, "--target")};
    v.forward = dvec3_normalize(dvec3_sub(v.target, v.eye));
    return v;
}

static double distance(dvec3 a, dvec3 b) {
    return dvec3_length(dvec3_sub(a, b));
}

// The screenshot, what `render` draws from the printed command, and the window itself.
static void assert_three_pictures_agree(const char *screenshot) {
    desktop_do("key x");
    assert_succeeds(RUN("bash", "-c", "gnomon() { \"$0\" \"$@\"; }; eval \"$1 -o drawn.png\"", GNOMON_COMMAND,
                        desktop_ask_command()));
    assert_true(files_match(screenshot, "drawn.png"));
    desktop_do("key x"); // its short notice takes the place of the command's long one
    desktop_await_picture(screenshot, 0, 0);
}

// A validation message would be a line on standard error.
static void assert_quits_having_said(const char *lines) {
    outcome o = desktop_quit_viewer();
    assert_string_equal(o.err, lines);
    assert_int_equal(o.status, 0);
}

TEST(with_no_display_it_points_to_render) {
    assert_fails(RUN("env", "-u", "DISPLAY", "-u", "WAYLAND_DISPLAY", GNOMON_COMMAND, "view", "shadows"), 1,
                 "'gnomon render'");
}

TEST(the_screenshot_is_what_the_printed_command_draws) {
    write_model("m.gltf", "", "");
    assert_fails(GNOMON("view", "missing.glb"), 1, "missing.glb");
    desktop_start_viewer("m.gltf --size 120x90 --lamp 2,2,2,50000 --sun 200,40 --shift 1000,0,0");
    desktop_resize(200, 110);
    desktop_do("key Tab mousemove 60 50 mousedown 1 mousemove 66 53 mousemove 70 55 mouseup 1 click 5");
    desktop_do("keydown ctrl mousedown 1 mousemove 90 50 mouseup 1 keyup ctrl key a key Right key Right");
    desktop_do("key bracketright key bracketright key shift+bracketright key minus");
    const char *line = desktop_ask_command();
    static const char *const parts[] = {" --size 200x110 ",  " --turn-sun ",          " --sun-angle 1 ",
                                        " --brighten -0.5 ", " --light-radius 0.02 ", " --time 0.067 "};
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        assert_holds(line, parts[i]);
    assert_three_pictures_agree("m_view_0000.png");

    // The overlay starts as the timeline and a small hint, and the keys leave a margin even in a tiny window.
    desktop_do("key Tab");
    desktop_await_picture("m_view_0000.png", 5500, 8500);
    desktop_do("key h");
    desktop_await_picture("m_view_0000.png", 9000, 180 * 90);
    assert_quits_having_said("gnomon: wrote m_view_0000.png\ngnomon: wrote m_view_0001.png\n");
}

TEST(an_orthographic_view_in_the_studio_stays_so_as_it_moves) {
    sandbox_choose_device("cpu");
    write_model("m.gltf", "", "");
    desktop_start_viewer("m.gltf --size 120x90 --studio --view left --margin 0.2 --ortho");
    desktop_do("key Tab mousemove 60 45");
    double height = numbers_after(desktop_ask_command(), "--ortho").x;
    desktop_do("click 4");
    assert_near(numbers_after(desktop_ask_command(), "--ortho").x / height, 0.85, 0.03);
    desktop_do("mousedown 1 mousemove 70 55 mouseup 1");
    assert_three_pictures_agree("m_view_0000.png");
    assert_quits_having_said("gnomon: wrote m_view_0000.png\ngnomon: wrote m_view_0001.png\n");
}

TEST(keys_step_the_hour_and_the_date) {
    sandbox_choose_device("cpu");
    write_model("m.gltf", "", "");
    desktop_start_viewer(
        "m.gltf --size 120x90 --sky-rays 2 --place 48.86,2.35 --zone Europe/Paris --north 30 "
        "--at 2026-02-28T05:00,17:00");
    desktop_do("key Tab key Up key Up key Up key shift+Down key shift+Prior key Prior");
    assert_holds(desktop_ask_command(), " --at 2026-03-29T07:55:00+02:00 ");
    assert_three_pictures_agree("m_view_0000.png");
    desktop_do("key l");
    assert_holds(desktop_ask_command(), " --at 2026-02-28T17:00:00+01:00 ");
    desktop_do("mousemove 60 45 keydown ctrl mousedown 1 mousemove 60 30 mouseup 1 keyup ctrl");
    assert_near(numbers_after(desktop_ask_command(), "--turn-sun").x, 241.5, 0.5);
    assert_three_pictures_agree("m_view_0002.png");
    assert_int_equal(desktop_quit_viewer().status, 0);
}

TEST(the_camera_goes_where_the_hand_sends_it) {
    write_model("m.gltf", "", "");
    desktop_start_viewer(FACING_THE_FRONT);
    const dvec3 front = {0.75, 0.25, 1};
    const double view_height = 2 * tan(radians(20));

    // The wheel goes toward the surface under the pointer, not toward the target behind it.
    view v = view_after("key Tab mousemove 80 60 click 4");
    assert_near(distance(v.eye, (dvec3){0.75, 0.25, 1 + 3 * 0.85}), 0, 1e-3);
    desktop_do_at_once("click --repeat 2 --delay 0 1");
    v = view_after("mousemove 80 60");
    assert_near(distance(v.target, front), 0, 1e-3);
    double away = v.eye.z - 1;
    assert_near(away, 0.6 * 3 * 0.85, 1e-3);

    // A pan keeps that surface under the pointer.
    v = view_after("mousedown 2 mousemove 92 60 mouseup 2");
    assert_near(distance(v.eye, (dvec3){0.75 - 0.1 * view_height * away, 0.25, 1 + away}), 0, 1e-3);
    v = view_after("keydown shift mousedown 1 mousemove 80 60 mouseup 1 keyup shift");
    assert_near(distance(v.target, front), 0, 1e-3);

    // A third of the height is a quarter of a turn, and the model follows the hand.
    v = view_after("mousedown 1 mousemove 120 60 mouseup 1");
    assert_near(distance(v.eye, (dvec3){0.75 - away, 0.25, 1}), 0, 1e-3);
    view looking = view_after("mousedown 3 mousemove 120 30 mouseup 3");
    assert_near(distance(looking.eye, v.eye), 0, 1e-3);
    assert_near(asin(looking.forward.y), radians(20), 1e-3);

    view flown = view_after("key w");
    assert_true(dvec3_dot(dvec3_normalize(dvec3_sub(flown.eye, looking.eye)), looking.forward) > 0.999);
    assert_true(dvec3_normalize(dvec3_sub(view_after("key e").eye, flown.eye)).y > 0.999);
    assert_near(distance(view_after("key f").target, (dvec3){1.5, 0.5, 0.5}), 0, 1e-3);
    assert_near(distance(view_after("key c").eye, (dvec3){0.75, 0.25, 4}), 0, 1e-3);
    assert_quits_having_said("");
}

// The lamps light the front with 1 lux, and the right side with 10,000.
TEST(the_exposure_adapts_to_the_view) {
    write_model("m.gltf", "", "");
    desktop_start_viewer(FACING_THE_FRONT " --ground off --lamp 0.75,0.25,101,1e4 --lamp 101,0.25,0.75,1e8");
    desktop_do("key Tab");
    assert_near(numbers_after(desktop_ask_command(), "--key").x, 1, 0.01);
    desktop_do("mousemove 80 60 mousedown 1 mousemove 50 60 mouseup 1");
    assert_near(numbers_after(desktop_ask_command(), "--key").x, 1e4, 100);
    assert_three_pictures_agree("m_view_0000.png");
    assert_quits_having_said("gnomon: wrote m_view_0000.png\ngnomon: wrote m_view_0001.png\n");
}

TEST(time_and_methods_switch_live) {
    sandbox_choose_vulkan();
    write_model("m.gltf", "", "");
    desktop_start_viewer("m.gltf --size 400x60 --sky-rays 0");
    desktop_do("key h");
    // The timeline is there once a frame is; its track runs from 150 to 370.
    for (int asked = 0; numbers_after(desktop_ask_command(), "--time").x != 0.25; asked++) {
        assert_true(asked < 1000);
        desktop_do("mousemove 205 36 click 1");
    }
    desktop_do("mousemove 205 36 mousedown 1 mousemove 315 10 mouseup 1");
    assert_holds(desktop_ask_command(), " --time 0.75");
    desktop_do("key Tab key space");
    for (int asked = 0; numbers_after(desktop_ask_command(), "--time").x == 0.75; asked++)
        assert_true(asked < 100);

    desktop_resize(64, 48);
    desktop_do("mousemove 5 5 key space key t key v key b");
    const char *line = desktop_ask_command();
    assert_holds(line, " --shadows cascades ");
    assert_holds(line, " --visibility ");
    bool has_choice = strstr(line, " --tracer ") != NULL;
    const char *devices = GNOMON("devices").out;
    assert_int_equal(has_choice, strstr(devices, "query") || strstr(devices, "pipeline"));
    desktop_do("key period");
    assert_holds(desktop_ask_command(), " --show light --show-light 0 ");
    assert_three_pictures_agree("m_view_0000.png");
    assert_quits_having_said("gnomon: wrote m_view_0000.png\ngnomon: wrote m_view_0001.png\n");
}

TEST(the_cpu_device_passes_over_what_only_vulkan_can_do) {
    write_model("m.gltf", "", "");
    sandbox_choose_device("cpu");
    desktop_start_viewer("m.gltf --size 64x48");
    desktop_do("key Tab key t key v key b key o key o key o");
    const char *line = desktop_ask_command();
    assert_holds(line, " --show normals ");
    assert_string_equal(strstr(line, " --shadows "), " --shadows off --time 0 --device cpu");
    assert_three_pictures_agree("m_view_0000.png");
    assert_quits_having_said("gnomon: wrote m_view_0000.png\ngnomon: wrote m_view_0001.png\n");
    assert_fails(GNOMON("view", "missing.glb", "--show=cost"), 1, "--show cost needs a Vulkan device");
}

// With no GPU, `render` would take the CPU device once the flag that asked for Vulkan is gone.
TEST(the_printed_command_keeps_the_device_that_a_flag_chose) {
    write_model("m.gltf", "", "");
    sandbox_choose_device(NULL);
    desktop_start_viewer("m.gltf --size 64x48 --shadows cascades --sky-rays 0");
    desktop_do("key Tab key b");
    const char *line = desktop_ask_command();
    assert_holds(line, " --shadows off ");
    assert_int_equal(strstr(line, " --tracer beam") != NULL,
                     strstr(GNOMON("devices").out, "(Embree) (default)") != NULL);
    assert_quits_having_said("");
}

// The screenshot takes one thread many times longer than a ping may, and the window answers all the while.
TEST(the_window_answers_during_a_slow_frame_of_the_cpu_device) {
    sandbox_choose_device("cpu");
    desktop_start_viewer(
        "shadows --size 640x480 --sun-angle 30 --penumbra-rays 256 --sky-rays 0 --threads 1");
    desktop_ask_command();
    double start = seconds_now(), longest = 0;
    desktop_do("key x");
    while (access("shadows_view_0000.png", F_OK) != 0)
        longest = fmax(longest, desktop_ping());
    assert_true(longest < (seconds_now() - start) / 3);
    outcome o = desktop_close_window();
    assert_string_equal(o.err, "gnomon: wrote shadows_view_0000.png\n");
    assert_int_equal(o.status, 0);
}

static const char *real_time_sky(void) {
    static char flag[32];
    snprintf(flag, sizeof flag, "--sky-rays=%d", GNR_REAL_TIME_SKY_RAYS);
    return flag;
}

TEST(a_resting_view_becomes_the_still_that_render_draws_and_a_key_switches_the_skys_shadows) {
    write_model("m.gltf", "", "");
    sandbox_choose_device("cpu");
    const char *const stills[][2] = {
        {"--sky-rays=0", "open.png"}, {real_time_sky(), "draft.png"}, {"--sky-rays=40", "still.png"}};
    for (int i = 0; i < 3; i++)
        assert_succeeds(GNOMON("render", "m.gltf", "--size=64x48", "--samples=16", "--time=0", stills[i][0],
                               "-o", stills[i][1]));
    assert_false(files_match("draft.png", "still.png"));
    desktop_start_viewer("m.gltf --size 64x48 --samples 16 --sky-rays 40");
    desktop_do("key Tab");
    desktop_await_picture("still.png", 0, 0);
    desktop_do("key k");
    assert_holds(desktop_ask_command(), " --sky-rays 0 ");
    desktop_do("key x"); // Its short notice takes the place of the command's long one.
    desktop_await_picture("open.png", 0, 0);
    desktop_do("key k");
    desktop_await_picture("still.png", 0, 0);
    desktop_await_sleep();
    assert_quits_having_said("gnomon: wrote m_view_0000.png\n");
}

// Refining is over a hundred times the work of the draft, and a key must not wait for it.
TEST(input_interrupts_the_refinement_of_a_draft) {
    sandbox_choose_device("cpu");
    assert_succeeds(GNOMON("render", "shadows", "--size=320x240", real_time_sky(), "-o", "draft.png"));
    desktop_start_viewer("shadows --size 320x240 --sky-rays 1024 --threads 1");
    desktop_do("key Tab");
    desktop_await_picture("draft.png", 0, 0);
    double before = desktop_viewer_seconds();
    desktop_ask_command();
    assert_true(desktop_viewer_seconds() - before < before);
    assert_quits_having_said("");
}

TEST(it_survives_minimising_and_a_broken_file_and_opens_a_sound_one) {
    write_model("it's.gltf", ",'camera':0,'translation':[0,0,0]",
                ",'cameras':[{'type':'orthographic','orthographic':{'xmag':2,'ymag':2,'znear':0,'zfar':9}}]");
    write_text("broken.glb", "glTF");
    sandbox_choose_device(NULL);
    desktop_start_viewer("shadows --size 96x64 --exposure 14");
    desktop_do("key Tab");
    desktop_set_minimised(true);
    desktop_resize(1, 1);
    desktop_set_minimised(false);
    desktop_do("mousemove 0 0");
    assert_holds(desktop_ask_command(), " --size 1x1 ");
    desktop_resize(80, 60);

    desktop_drop("broken.glb");
    assert_string_equal(desktop_ask_command(), "gnomon render shadows --size 80x60 --exposure 14");
    desktop_do("mousemove 40 30 click 5");
    assert_holds(desktop_ask_command(), " --eye ");
    desktop_do("key c");
    assert_three_pictures_agree("shadows_view_0000.png");

    desktop_drop("it's.gltf");
    assert_holds(desktop_ask_command(), "/it\\x27s.gltf' --size 80x60 --time 0");
    desktop_do("click 5");
    assert_three_pictures_agree("it's_view_0000.png");
    outcome o = desktop_quit_viewer();
    assert_int_equal(o.status, 0);
    assert_memory_equal(o.err, "gnomon: /tmp/", 13);
    assert_holds(o.err, "/broken.glb: ");
    assert_string_equal(strchr(o.err, '\n'),
                        "\ngnomon: wrote shadows_view_0000.png\ngnomon: wrote shadows_view_0001.png\n"
                        "gnomon: wrote it's_view_0000.png\ngnomon: wrote it's_view_0001.png\n");
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        SANDBOXED(with_no_display_it_points_to_render),
        ON_DESKTOP(the_screenshot_is_what_the_printed_command_draws),
        ON_DESKTOP(an_orthographic_view_in_the_studio_stays_so_as_it_moves),
        ON_DESKTOP(keys_step_the_hour_and_the_date),
        ON_DESKTOP(the_camera_goes_where_the_hand_sends_it),
        ON_DESKTOP(the_exposure_adapts_to_the_view),
        ON_DESKTOP(time_and_methods_switch_live),
        ON_DESKTOP(the_cpu_device_passes_over_what_only_vulkan_can_do),
        ON_DESKTOP(the_printed_command_keeps_the_device_that_a_flag_chose),
        ON_DESKTOP(the_window_answers_during_a_slow_frame_of_the_cpu_device),
        ON_DESKTOP(a_resting_view_becomes_the_still_that_render_draws_and_a_key_switches_the_skys_shadows),
        ON_DESKTOP(input_interrupts_the_refinement_of_a_draft),
        ON_DESKTOP(it_survives_minimising_and_a_broken_file_and_opens_a_sound_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
