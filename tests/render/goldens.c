// Compares each reference scene with its picture in goldens/. `./dev goldens` renews them.
#include "draw.h"
#include "stage/stage.h"
#include "support/scenes.h"
#include "support/unit.h"

#include <stdio.h>

#define WIDTH 192
#define HEIGHT 108

// Drivers round differently: anywhere by a step or two, and on edges by a whole sample.
static bool looks_like(const char *name, const scene_image *got, const scene_image *golden) {
    size_t area = picture_area(golden);
    return pictures_agree(name, got, golden, 3, area / 100) &&
           pictures_agree(name, got, golden, 48, area / 1000);
}

static scene_image draw_with_sky(const scene *s, const gnr_renderer_desc *setup) {
    render_frame frame = plain_frame(s, 0);
    frame.sky_rays = GNR_REAL_TIME_SKY_RAYS;
    frame.antialiases_shadows = true;
    renderer *r = start_renderer(s, setup);
    scene_image picture = draw_frame(r, &frame);
    render_destroy(r);
    return picture;
}

static void scene_matches_its_golden(void **state) {
    const char *name = *state;
    char path[256];
    snprintf(path, sizeof path, "tests/render/goldens/%s.png", name);
    scene s = reference_named(name);
    stage_options options = stage_default_options();
    failure why;
    assert_true(scene_stage(&s, &options, &(stage_view){0}, &why));
    // A pixel of foliage costs ten times as much as any other.
    uint32_t divisor = has_alpha(&s) ? 3 : 1;
    gnr_renderer_desc setup = plain_setup(WIDTH / divisor, HEIGHT / divisor, 4);
    scene_image here = draw_with_sky(&s, &setup);
    if (getenv("GNOMON_RENEW_GOLDENS"))
        picture_write(path, &here);
    shift_scene(&s, FAR_AWAY);
    scene_image shifted = draw_with_sky(&s, &setup), golden = picture_read(path);
    scene_free(&s);

    bool is_right = looks_like(name, &here, &golden);
    snprintf(path, sizeof path, "%s-shifted", name);
    is_right &= pictures_agree(path, &shifted, &here, 0, 0);
    free(here.pixels);
    free(shifted.pixels);
    free(golden.pixels);
    assert_true(is_right);
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    return test_each_reference_scene(scene_matches_its_golden, open_test_device, close_test_device);
}
