// Small files that renderers commonly get wrong, drawn as the command draws them: as they are, and then
// turned, tilted and moved. files/README.md says what each stands for.
#include "../render/picture.h"
#include "cli/sandbox.h"
#include "host/shot.h"
#include "support/device.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>

#define WIDTH 160
#define HEIGHT 90
#define AREA ((size_t)WIDTH * HEIGHT)

static gnr_device *device;

typedef struct fault {
    const char *file, *flags;
    void (*check)(const struct fault *f, const scene_image *picture, const scene_image *reference);
    bool has_reference;
    double share; // what the check allows
} fault;

static void matches(const fault *f, const scene_image *picture, const scene_image *reference) {
    assert_true(pictures_agree(f->file, picture, reference, 2, (size_t)(f->share * AREA)));
}

static double mean_of(const scene_image *picture) {
    double sum = 0;
    for (size_t i = 0; i < AREA; i++)
        sum += picture->pixels[4 * i] + picture->pixels[4 * i + 1] + picture->pixels[4 * i + 2];
    return sum / (3 * 255.0 * AREA);
}

static void is_black(const fault *f, const scene_image *picture, const scene_image *reference) {
    (void)reference;
    if (mean_of(picture) > 0)
        picture_keep(f->file, "got", picture);
    assert_true(mean_of(picture) == 0);
}

static void is_well_exposed(const fault *f, const scene_image *picture, const scene_image *reference) {
    (void)reference;
    size_t burnt = 0;
    for (size_t i = 0; i < AREA; i++)
        burnt += picture->pixels[4 * i + 1] > 250;
    assert_near(mean_of(picture), 0.55, 0.15);
    assert_true((double)burnt <= f->share * AREA);
}

// The models are red or magenta, and nothing else is.
static double model_area(const scene_image *picture) {
    size_t count = 0;
    for (size_t i = 0; i < AREA; i++)
        count += picture->pixels[4 * i] > picture->pixels[4 * i + 1] + 50;
    return (double)count / AREA;
}

static void is_as_large(const fault *f, const scene_image *picture, const scene_image *reference) {
    assert_true(model_area(reference) > 0.1);
    assert_near(log(model_area(picture) / model_area(reference)), 0, -log(f->share));
}

static void shows_the_model(const fault *f, const scene_image *picture, const scene_image *reference) {
    (void)reference;
    assert_true(model_area(picture) > f->share);
}

// The outline is round, and the background shows between the dots along its middle row.
static void is_ball_of_dots(const fault *f, const scene_image *picture, const scene_image *reference) {
    (void)reference;
    int left = WIDTH, right = 0, top = HEIGHT, bottom = 0, gaps = 0;
    for (int y = 0; y < HEIGHT; y++) {
        bool was_dot = false;
        for (int x = 0; x < WIDTH; x++) {
            bool is_dot = picture->pixels[4 * (y * WIDTH + x) + 1] < 230;
            gaps += y == HEIGHT / 2 && was_dot && !is_dot;
            was_dot = is_dot;
            left = is_dot && x < left ? x : left;
            right = is_dot && x > right ? x : right;
            top = is_dot && y < top ? y : top;
            bottom = is_dot ? y : bottom;
        }
    }
    assert_true(bottom - top > HEIGHT * 3 / 4 && abs(right - left - (bottom - top)) <= 2 && gaps >= 10);
    assert_true(model_area(picture) > f->share);
}

static const fault faults[] = {
    {"baked-map-coordinates.glb", "", matches, true, 0.002},
    {"black-room.glb", "--show light", is_black, false, 0},
    {"lamp-at-wall.glb", "--light-radius 0.25 --ambient 0", is_black, false, 0},
    {"sky-dome.glb", "", matches, true, 0},
    {"glowing-bulb.glb", "", matches, true, 0},
    {"dark-light.glb", "", matches, true, 0},
    {"interior-sun.glb", "--ambient 0", is_well_exposed, false, 0.01},
    {"zero-scale-part.glb", "", matches, true, 0},
    {"stray-vertex.glb", "", matches, true, 0},
    {"baked-shadow-plane.glb", "", is_as_large, true, 0.2},
    {"hidden-node.glb", "", matches, true, 0},
    {"wide-camera.glb", "--ground off", matches, true, 0},
    {"far-plane.glb", "--ground off", matches, true, 0},
    {"nearest-atlas.glb", "", matches, true, 0},
    {"pointer-animation.glb", "--ground off --strict --time 1", matches, true, 0},
    {"mirrored-joint.gltf", "", matches, true, 0},
    {"ktx2-texture.glb", "--strict", matches, true, 0},
    {"volume-colour.glb", "--strict", matches, true, 0},
    {"jpeg-without-end/card.gltf", "--strict", shows_the_model, false, 0.1},
    {"point-cloud.glb", "--strict --ground off --background white", is_ball_of_dots, false, 0.03},
    {"xmp-metadata.gltf", "--strict", shows_the_model, false, 0.1},
};

// Puts the scene's roots under one more node.
static void carry_off(json_t *root) {
    json_t *nodes = json_object_get(root, "nodes"),
           *shown = json_array_get(json_object_get(root, "scenes"), 0);
    json_array_append_new(nodes, json_pack("{sO s[ffff] s[fff]}", "children", json_object_get(shown, "nodes"),
                                           "rotation", 0.05, 0.2, -0.04, 0.9777, "translation", 31415.9,
                                           -271.8, -16180.3));
    json_object_set_new(shown, "nodes", json_pack("[I]", (json_int_t)json_array_size(nodes) - 1));
}

// Writes it to the sandbox as "moved", in the same container.
static void write_moved(const char *path) {
    static uint32_t words[1 << 14];
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    size_t size = fread(words, 1, sizeof words, file);
    fclose(file);
    bool is_binary = memcmp(words, "glTF", 4) == 0;
    size_t start = is_binary ? 20 : 0, end = is_binary ? start + words[3] : size;
    json_t *root = json_loadb((const char *)words + start, end - start, 0, NULL);
    assert_non_null(root);
    carry_off(root);
    char *text = json_dumps(root, JSON_COMPACT);
    words[3] = (uint32_t)(strlen(text) + 3) / 4 * 4;
    words[2] = (uint32_t)(start + words[3] + size - end);
    file = fopen("moved", "wb");
    assert_non_null(file);
    fwrite(words, 1, start, file);
    fprintf(file, "%-*s", (int)words[3], text);
    fwrite((const char *)words + end, 1, size - end, file);
    assert_int_equal(fclose(file), 0);
    free(text);
    json_decref(root);
}

static scene_image draw_file(const char *name, const char *flags, bool is_moved) {
    char line[256];
    snprintf(line, sizeof line, "tests/faults/files/%s", name);
    const char *path = source_file(line);
    if (is_moved)
        write_moved(path);
    snprintf(line, sizeof line, "render x --size %dx%d --visibility traced %s %s", WIDTH, HEIGHT,
             is_cpu_chosen() ? "" : "--tracer beam", flags);
    options o;
    failure why;
    if (!parse_line(line, &o, &why))
        fail_msg("%s", why.message);
    shot s;
    shot_settings settings = options_combination(&o, 0);
    bool is_timed = !isnan(settings.time);
    if (!shot_load(&s, is_moved ? "./moved" : path, &settings, (shot_motion){.is_animated = is_timed}, &why))
        fail_msg("%s", why.message);
    gnr_renderer_desc desc = shot_renderer(&settings);
    gnr_frame_desc frame = shot_frame(&s, &settings);
    gnr_camera camera;
    scene_image picture = {WIDTH, HEIGHT, malloc(4 * AREA)};
    gnr_renderer *r = gnr_create_renderer(device, s.scene, &desc, why.message);
    if (!r || !shot_pose(&s, &settings, is_timed ? settings.time : 0, &camera, &why) ||
        !gnr_draw(r, &camera, &frame, why.message) ||
        !gnr_read(r, settings.shown.items[0].output, GNR_FORMAT_SRGB8, picture.pixels, 4 * AREA, why.message))
        fail_msg("%s", why.message);
    gnr_destroy_renderer(r);
    gnr_destroy_scene(s.scene);
    options_free(&o);
    return picture;
}

static void fault_is_mended(void **state) {
    const fault *f = *state;
    assert_int_equal(sandbox_enter(state), 0);
    assert_succeeds(RUN("cp", source_file("tests/faults/files/jpeg-without-end/noeoi.jpg"), "."));
    const char *ending = strrchr(f->file, '.');
    char reference_name[64];
    snprintf(reference_name, sizeof reference_name, "%.*s.ref%s", (int)(ending - f->file), f->file, ending);
    for (int is_moved = 0; is_moved < 2; is_moved++) {
        scene_image picture = draw_file(f->file, f->flags, is_moved), reference = {0};
        if (f->has_reference)
            reference = draw_file(reference_name, f->flags, is_moved);
        f->check(f, &picture, &reference);
        free(picture.pixels);
        free(reference.pixels);
    }
}

int main(int argc, char **argv) {
    struct CMUnitTest tests[sizeof faults / sizeof *faults];
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        tests[i] = (struct CMUnitTest){faults[i].file, fault_is_mended, .teardown_func = sandbox_leave,
                                       .initial_state = (void *)&faults[i]};
    choose_tests(argc, argv);
    failure why;
    gnr_device_desc desc = test_device_desc();
    device = gnr_open_device(&desc, why.message);
    if (!device)
        print_error("%s\n", why.message);
    int failures = device ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
    gnr_close_device(device);
    return failures;
}
