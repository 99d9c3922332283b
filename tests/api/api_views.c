// Many views in one call, against the same views drawn and read one by one.
#include "yard.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#define VIEWS 7 // More than a device has on their way at once.
#define TARGETS 4

typedef struct batch {
    gnr_camera cameras[VIEWS];
    gnr_target targets[TARGETS];
    gnr_views_desc desc;
    gnr_frame_desc frame;
} batch;

static void batch_create(batch *b, uint32_t width, uint32_t height) {
    static const gnr_target kinds[TARGETS] = {
        {sizeof(gnr_target), GNR_OUTPUT_PICTURE, GNR_FORMAT_SRGB8, NULL, 4},
        {sizeof(gnr_target), GNR_OUTPUT_NORMALS, GNR_FORMAT_VALUES, NULL, 12},
        {sizeof(gnr_target), GNR_OUTPUT_DEPTH, GNR_FORMAT_FLOAT, NULL, 16},
        {sizeof(gnr_target), GNR_OUTPUT_OBJECT_IDS, GNR_FORMAT_VALUES, NULL, 4}};
    for (int i = 0; i < VIEWS; i++) {
        b->cameras[i] = yard_camera();
        b->cameras[i].world_from_camera[0][3] = 0.5 * i;
        b->cameras[i].world_from_camera[1][3] += i % 4 == 3 ? 64 : 0; // This one has another anchor.
    }
    for (int i = 0; i < TARGETS; i++) {
        b->targets[i] = kinds[i];
        b->targets[i].bytes *= (size_t)VIEWS * width * height;
        b->targets[i].pixels = calloc(b->targets[i].bytes, 1);
        assert_non_null(b->targets[i].pixels);
    }
    b->desc = gnr_default_views();
    b->desc.camera_count = VIEWS;
    b->desc.cameras = b->cameras;
    b->desc.target_count = TARGETS;
    b->desc.targets = b->targets;
    b->frame = gnr_default_frame();
    b->frame.sky_rays = 0;
}

static void batch_destroy(batch *b) {
    for (int i = 0; i < TARGETS; i++)
        free(b->targets[i].pixels);
}

static char *view_of(const gnr_target *t, uint32_t view) {
    return (char *)t->pixels + view * (t->bytes / VIEWS);
}

static bool is_blank(const gnr_target *t, uint32_t view) {
    const char *bytes = view_of(t, view);
    return bytes[0] == 0 && memcmp(bytes, bytes + 1, t->bytes / VIEWS - 1) == 0;
}

static void assert_drawn_as_one_by_one(gnr_renderer *r, batch *b) {
    for (int i = 0; i < TARGETS; i++)
        memset(b->targets[i].pixels, 0, b->targets[i].bytes);
    assert_works(gnr_draw_views(r, &b->desc, &b->frame, error));
    assert_false(gnr_finish(r, NULL, error));
    gnr_frame_desc frame = b->frame;
    frame.keeps_floats = true;
    for (int i = 0; i < TARGETS; i++)
        frame.outputs |= b->targets[i].output;
    for (uint32_t view = 0; view < b->desc.camera_count; view++) {
        assert_works(gnr_draw(r, &b->cameras[view], &frame, error));
        for (const gnr_target *t = b->targets; t < b->targets + b->desc.target_count; t++) {
            size_t bytes = t->bytes / VIEWS;
            char *alone = malloc(bytes);
            assert_works(gnr_read(r, t->output, t->format, alone, bytes, error));
            assert_int_equal(memcmp(alone, view_of(t, view), bytes), 0);
            free(alone);
        }
        assert_true(view == 0 || memcmp(view_of(b->targets, view), view_of(b->targets, view - 1),
                                        b->targets->bytes / VIEWS) != 0);
    }
    for (uint32_t view = b->desc.camera_count; view < VIEWS; view++)
        assert_true(is_blank(b->targets, view));
}

static void check_renderer(gnr_scene *scene, uint32_t side, uint32_t samples, uint64_t memory_budget) {
    gnr_renderer_desc desc = gnr_default_renderer();
    desc.width = side + 1;
    desc.height = side;
    desc.samples = samples;
    desc.memory_budget = memory_budget;
    gnr_renderer *r = gnr_create_renderer(device, scene, &desc, error);
    assert_works(r);
    batch b;
    batch_create(&b, desc.width, desc.height);
    assert_drawn_as_one_by_one(r, &b);
    batch_destroy(&b);
    gnr_destroy_renderer(r);
}

static void any_number_of_views_have_the_bytes_of_frames_drawn_one_by_one(void **state) {
    (void)state;
    gnr_scene *scene = yard_staged(0, 1);
    gnr_renderer *r = yard_renderer(scene);
    batch b;
    batch_create(&b, YARD_SIDE, YARD_SIDE);
    for (b.desc.camera_count = 0; b.desc.camera_count <= VIEWS; b.desc.camera_count++) {
        b.frame.turn_model = b.desc.camera_count % 2;
        assert_drawn_as_one_by_one(r, &b);
    }
    batch_destroy(&b);
    gnr_destroy_renderer(r);
    gnr_destroy_scene(scene);
}

// At the first size a GPU's views are copied by threads, and in parts. In the budget, the second's frames are
// in pieces, and the third's are too large for several to be on their way.
static void so_do_large_views_and_those_in_pieces(void **state) {
    (void)state;
    gnr_scene *scene = yard_staged(0, 1);
    check_renderer(scene, 200, 1, 0);
    check_renderer(scene, 84, 4, GNR_MIN_MEMORY_BUDGET);
    check_renderer(scene, 100, 1, GNR_MIN_MEMORY_BUDGET);
    check_renderer(scene, 16, 16, 0);
    gnr_destroy_scene(scene);
}

static void so_do_views_of_glass_that_was_added_after_the_renderer(void **state) {
    (void)state;
    gnr_scene *scene = yard_staged(0, 1);
    gnr_renderer *r = yard_renderer(scene);
    gnr_material_desc glass = gnr_default_material();
    glass.alpha_mode = GNR_ALPHA_BLEND;
    glass.base_color[3] = 0.5f;
    gnr_instance_desc roof = gnr_default_instance();
    assert_works(gnr_get_instance(scene, YARD_ROOF, &roof, error) &&
                 gnr_add_material(scene, &glass, &roof.material, error) &&
                 gnr_set_instance(scene, YARD_ROOF, &roof, error));
    batch b;
    batch_create(&b, YARD_SIDE, YARD_SIDE);
    assert_drawn_as_one_by_one(r, &b);
    b.frame.counts_glass = true;
    assert_drawn_as_one_by_one(r, &b);
    batch_destroy(&b);
    gnr_destroy_renderer(r);
    gnr_destroy_scene(scene);
}

static void targets_may_repeat_and_lie_at_any_address(void **state) {
    (void)state;
    gnr_scene *scene = yard_staged(0, 1);
    gnr_renderer *r = yard_renderer(scene);
    batch b;
    batch_create(&b, YARD_SIDE, YARD_SIDE);
    b.targets[3].output = b.targets[0].output;
    b.targets[3].format = b.targets[0].format;
    assert_drawn_as_one_by_one(r, &b);
    char *aligned = b.targets[0].pixels;
    b.targets[0].pixels = (char *)b.targets[2].pixels + 1;
    b.desc.target_count = 1;
    assert_drawn_as_one_by_one(r, &b);
    b.targets[0].pixels = aligned;
    batch_destroy(&b);
    gnr_destroy_renderer(r);
    gnr_destroy_scene(scene);
}

typedef struct listener {
    double last;
    uint32_t calls_left;
} listener;

// It takes longer than the library leaves between its calls, so that it is called again.
static bool hear(void *user, double done) {
    listener *l = user;
    assert_true(done >= l->last && done < 1);
    l->last = done;
    nanosleep(&(struct timespec){.tv_nsec = 25000000}, NULL);
    return --l->calls_left > 0;
}

static void progress_rises_and_can_stop_the_views(void **state) {
    (void)state;
    gnr_scene *scene = yard_staged(0, 1);
    gnr_renderer *r = yard_renderer(scene);
    batch b;
    batch_create(&b, YARD_SIDE, YARD_SIDE);
    listener heard = {.last = -1, .calls_left = 4};
    b.frame.progress = hear;
    b.frame.user = &heard;
    assert_false(gnr_draw_views(r, &b.desc, &b.frame, error));
    assert_string_equal(error, "the frame was cancelled");
    assert_int_equal(heard.calls_left, 0);
    assert_true(heard.last > 0);
    assert_true(is_blank(b.targets, VIEWS - 1));
    b.frame.progress = NULL;
    assert_drawn_as_one_by_one(r, &b);
    batch_destroy(&b);
    gnr_destroy_renderer(r);
    gnr_destroy_scene(scene);
}

static void assert_refused(gnr_renderer *r, const batch *b, const char *start) {
    assert_false(gnr_draw_views(r, &b->desc, &b->frame, error));
    if (strncmp(error, start, strlen(start)) != 0)
        fail_msg("%s", error);
    assert_true(is_blank(b->targets, 0));
}

// Each fault is checked for before the last, so none needs mending.
static void a_bad_camera_or_target_is_named_before_anything_is_drawn(void **state) {
    (void)state;
    gnr_scene *scene = yard_staged(0, 1);
    gnr_renderer *r = yard_renderer(scene);
    batch b;
    batch_create(&b, YARD_SIDE, YARD_SIDE);
    b.cameras[6].far_plane = -1;
    assert_refused(r, &b, "gnr_views_desc.cameras[6]: gnr_camera.far_plane is -1");
    b.cameras[5].size = 0;
    assert_refused(r, &b, "gnr_views_desc.cameras[5]: gnr_camera.size is 0");
    b.cameras[0].size = 0;
    assert_refused(r, &b, "gnr_views_desc.cameras[0]: gnr_camera.size is 0");
    b.desc.cameras = NULL;
    assert_refused(r, &b, "gnr_views_desc.cameras is null");
    b.frame.penumbra_rays = 0;
    assert_refused(r, &b, "gnr_frame_desc.penumbra_rays is 0");
    b.targets[3].bytes--;
    assert_refused(r, &b, "gnr_views_desc.targets[3].bytes is 28671");
    free(b.targets[2].pixels);
    b.targets[2].pixels = NULL;
    assert_refused(r, &b, "gnr_views_desc.targets[2].pixels is null");
    b.targets[1].format = (gnr_format)3;
    assert_refused(r, &b, "gnr_views_desc.targets[1].format is 3");
    b.targets[0].output = GNR_OUTPUT_PICTURE | GNR_OUTPUT_DEPTH;
    assert_refused(r, &b, "gnr_views_desc.targets[0].output is 33");
    b.targets[0].size = 0;
    assert_refused(r, &b, "gnr_views_desc.targets[0]: gnr_target.size is 0");
    b.desc.targets = NULL;
    assert_refused(r, &b, "gnr_views_desc.targets is null");
    b.desc.target_count = 0;
    assert_refused(r, &b, "gnr_views_desc.target_count is 0");
    assert_refused(NULL, &b, "renderer is null");
    batch_destroy(&b);
    gnr_destroy_renderer(r);
    gnr_destroy_scene(scene);
}

// Of many cameras, staging meters through a few, which need not include the first.
static void staging_checks_the_first_cameras_size_before_it_steps_by_it(void **state) {
    (void)state;
    static gnr_camera cameras[100];
    for (int i = 0; i < 100; i++)
        cameras[i] = yard_camera();
    cameras[0].size = 1u << 30;
    gnr_scene *scene = yard_create(0, 0);
    gnr_stage_desc stage = gnr_default_stage();
    stage.camera_count = 100;
    stage.cameras = cameras;
    assert_false(gnr_stage_scene(scene, &stage, error));
    assert_non_null(strstr(error, "gnr_stage_desc.cameras[0]: gnr_camera.size"));
    gnr_destroy_scene(scene);
}

// Only a Vulkan device has several views on their way at once.
static int open_chosen_device(void **state) {
    if (open_device(state) != 0)
        return 1;
    if (!getenv("GNOMON_DEVICE")) {
        gnr_device *vulkan = open_vulkan_device();
        gnr_close_device(device);
        device = vulkan;
    }
    return 0;
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_number_of_views_have_the_bytes_of_frames_drawn_one_by_one),
        cmocka_unit_test(so_do_large_views_and_those_in_pieces),
        cmocka_unit_test(so_do_views_of_glass_that_was_added_after_the_renderer),
        cmocka_unit_test(targets_may_repeat_and_lie_at_any_address),
        cmocka_unit_test(progress_rises_and_can_stop_the_views),
        cmocka_unit_test(a_bad_camera_or_target_is_named_before_anything_is_drawn),
        cmocka_unit_test(staging_checks_the_first_cameras_size_before_it_steps_by_it),
    };
    return cmocka_run_group_tests(tests, open_chosen_device, close_device);
}
