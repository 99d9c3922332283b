// Tests texture filtering on an image whose every mip level is known.
#include "tabletop.h"

#define SIDE 16

// Its columns are black, but for every fourth from the second on, which is white. So level 1 has columns of
// 0.5 and 0 by turns, and all later levels are 0.25.
static scene_image paint_stripes(void) {
    scene_image image = picture_new(SIDE, SIDE);
    for (size_t i = 0; i < 4 * picture_area(&image); i++)
        image.pixels[i] = i % 4 == 3 || i / 4 % 4 == 1 ? 255 : 0;
    return image;
}

typedef struct filter_case {
    bool minifies_nearest;
    scene_mipmaps mipmaps;
    double expected;
} filter_case;

// A pixel spans 2^1.25 texels, and the one that is read is centred 1.75 texels in. There level 0 gives 1 when
// nearest and 0.75 when linear, and level 1 gives 0.5 and 0.3125.
static const filter_case cases[] = {
    {true, SCENE_MIPMAPS_NONE, 1},
    {false, SCENE_MIPMAPS_NONE, 0.75},
    {true, SCENE_MIPMAPS_NEAREST, 0.5},
    {false, SCENE_MIPMAPS_NEAREST, 0.3125},
    {true, SCENE_MIPMAPS_LINEAR, 0.75 * 0.5 + 0.25 * 0.25},
    {false, SCENE_MIPMAPS_LINEAR, 0.75 * 0.3125 + 0.25 * 0.25},
};

// A sheet two pixels wide, whose first pixel is centred on that texel.
static void lay_sheet(kit *k, uint32_t place, const filter_case *filter, double texels_a_pixel) {
    double pixel = 4.0 / TABLETOP_SIZE, left = -2 + 2 * pixel * place,
           scale = texels_a_pixel / (SIDE * pixel);
    scene_material *m = tabletop_sheet(k, left, left + 2 * pixel, 0, paint_grey(1));
    m->unlit = true;
    scene_texture *t = &m->textures[SCENE_SLOT_BASE_COLOR];
    t->image = 0;
    t->minifies_nearest = filter->minifies_nearest;
    t->mipmaps = filter->mipmaps;
    scene_mesh *mesh = &k->scene->meshes[k->scene->mesh_count - 1];
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        mesh->uvs[0][2 * v] = (float)((mesh->positions[3 * v] + pixel / 2) * scale + 1.75 / SIDE);
        mesh->uvs[0][2 * v + 1] = (float)(mesh->positions[3 * v + 2] * scale);
    }
}

TEST(each_minification_filter_holds_and_leaves_magnification_alone) {
    scene s;
    kit k = tabletop_begin(&s);
    *scene_add_image(&s) = paint_stripes();
    for (uint32_t i = 0; i < 2 * COUNT_OF(cases); i++)
        lay_sheet(&k, i, &cases[i / 2], i % 2 ? 0.5 : exp2(1.25));
    render_frame frame = tabletop_finish(&k);
    shot got = tabletop_draw_once(&s, tabletop_setup(1), &frame);
    for (uint32_t i = 0; i < 2 * COUNT_OF(cases); i++)
        assert_near(got.linear[tabletop_pixel(-2) + 2 * (size_t)i][0], i % 2 ? 0.75 : cases[i / 2].expected,
                    0.006);
    scene_free(&s);
}

// Across the stripes a pixel spans 8 texels, and along them a quarter of one.
TEST(a_pixel_that_is_not_square_blends_all_that_it_spans) {
    for (size_t axis = 0; axis < 2; axis++) {
        scene s;
        kit k = tabletop_begin(&s);
        *scene_add_image(&s) = paint_stripes();
        scene_material *m = tabletop_sheet(&k, -3, 3, 0, paint_grey(1));
        m->unlit = true;
        m->textures[SCENE_SLOT_BASE_COLOR].image = 0;
        scene_mesh *mesh = &s.meshes[s.mesh_count - 1];
        for (size_t v = 0; v < mesh->vertex_count; v++) {
            mesh->uvs[0][2 * v] = 4 * mesh->positions[3 * v + 2 * axis];
            mesh->uvs[0][2 * v + 1] = 4 * mesh->positions[3 * v + 2 * (1 - axis)];
        }
        render_frame frame = tabletop_finish(&k);
        frame.camera.window.half[axis] = 2;
        frame.camera.window.half[1 - axis] = 2.0 / 32;
        shot got = tabletop_draw_once(&s, tabletop_setup(1), &frame);
        assert_grey(got, 0, 0.25);
        scene_free(&s);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_minification_filter_holds_and_leaves_magnification_alone),
        cmocka_unit_test(a_pixel_that_is_not_square_blends_all_that_it_spans)};
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
