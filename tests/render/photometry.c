// Compares every pixel of a matte floor with the formulas of KHR_lights_punctual.
#include "draw.h"
#include "lobes.h"
#include "support/scenes.h"
#include "support/sight.h"
#include "support/unit.h"

#define WIDTH 80
#define HEIGHT 60
#define EXPOSURE 10.0

static const dvec3 albedo = {0.8, 0.5, 0.3};

static kit begin_floor(scene *s) {
    kit k = kit_begin(s);
    shape_plane(&k.shape, 50, 50);
    kit_place(&k, kit_mesh(&k, SHAPE_NORMALS), kit_material(&k, albedo, 1), affine_identity());
    kit_last_material(&k)->specular = 0;
    return k;
}

static double saturate(double value) {
    return fmin(fmax(value, 0), 1);
}

// Returns the illuminance on the floor, in lux.
static double illuminance(const scene *s, const scene_light *light, dvec3 point) {
    const affine *frame = &s->nodes[light->node].world_from_node;
    dvec3 back = affine_column(frame, 2);
    if (light->kind == SCENE_LIGHT_SUN)
        return light->intensity * saturate(back.y);
    dvec3 to_light = dvec3_sub(affine_column(frame, 3), point);
    double distance = dvec3_length(to_light);
    double lux = light->intensity * saturate(1 - pow(distance / light->range, 4)) / (distance * distance) *
                 saturate(to_light.y / distance);
    if (light->kind == SCENE_LIGHT_POINT)
        return lux;
    double inner = cosf(light->inner_cone), outer = cosf(light->outer_cone);
    return lux * pow(saturate((dvec3_dot(back, to_light) / distance - outer) / (inner - outer)), 2);
}

static uint8_t encode(double luminance) {
    double linear = saturate(luminance / (1.2 * exp2(EXPOSURE)));
    return (uint8_t)lround(255 *
                           (linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055));
}

static scene_image work_out(const scene *s) {
    sight v = sight_of(s, WIDTH, HEIGHT, 1);
    scene_image picture = picture_new(WIDTH, HEIGHT);
    size_t telling = 0;
    for (size_t i = 0; i < picture_area(&picture); i++) {
        dvec3 direction = sight_sample_ray(&v, i, 0, 0).direction, lux = {0, 0, 0};
        dvec3 point = dvec3_add(sight_eye(&v), dvec3_scale(direction, -sight_eye(&v).y / direction.y));
        for (const scene_light *light = s->lights; light < s->lights + s->light_count; light++)
            lux = dvec3_add(lux, dvec3_scale(dvec3_from_floats(light->color), illuminance(s, light, point)));
        uint8_t *pixel = picture.pixels + 4 * i;
        pixel[0] = encode(lux.x * albedo.x / PI);
        pixel[1] = encode(lux.y * albedo.y / PI);
        pixel[2] = encode(lux.z * albedo.z / PI);
        pixel[3] = 255;
        telling += pixel[1] > 50 && pixel[1] < 255;
    }
    assert_in_range(telling, picture_area(&picture) / 8, SIZE_MAX);
    return picture;
}

static void assert_analytic(const char *name, kit *k) {
    finish_with_camera(k, (dvec3){0, 10, 0.5}, (dvec3){0, 0, 0});
    scene_image expected = work_out(k->scene);
    render_frame frame = plain_frame(k->scene, 0);
    frame.ambient = 0;
    frame.exposure_ev100 = EXPOSURE;
    frame.tonemap = GNR_TONEMAP_NONE;
    gnr_renderer_desc setup = plain_setup(WIDTH, HEIGHT, 1);
    renderer *r = start_renderer(k->scene, &setup);
    bool is_right = true;
    for (int shadows = 0; shadows < 2; shadows++) {
        frame.shadows = shadows;
        scene_image got = draw_frame(r, &frame);
        is_right &= pictures_agree(name, &got, &expected, 1, 0);
        free(got.pixels);
    }
    render_destroy(r);
    free(expected.pixels);
    scene_free(k->scene);
    assert_true(is_right);
}

TEST(a_sun_is_in_lux) {
    scene s;
    kit k = begin_floor(&s);
    kit_sun(&k, (dvec3){1, -1, 0.5}, (dvec3){1, 0.9, 0.7}, 5000);
    assert_analytic("lux", &k);
}

TEST(a_lamp_is_in_candela) {
    scene s;
    kit k = begin_floor(&s);
    kit_lamp_at(&k, (dvec3){1, 2, -0.5}, (dvec3){0.7, 1, 0.9}, 18000, INFINITY);
    assert_analytic("candela", &k);
}

TEST(a_lamp_fades_to_its_range) {
    scene s;
    kit k = begin_floor(&s);
    kit_lamp_at(&k, (dvec3){1, 2, -0.5}, paint_grey(1), 25000, 4);
    assert_analytic("range", &k);
}

TEST(a_spot_fades_between_its_cones) {
    scene s;
    kit k = begin_floor(&s);
    add_spot(&k, (dvec3){-2, 4, 0}, (dvec3){0, 0, 0.5}, 0.3, 0.65)->intensity = 80000;
    assert_analytic("cone", &k);
}

// All reach every pixel, yet each gives the pixels below it a third of their light or more.
TEST(three_hundred_lamps_add_up) {
    scene s;
    kit k = begin_floor(&s);
    for (int row = 0; row < 15; row++)
        for (int column = 0; column < 20; column++)
            kit_lamp_at(&k, (dvec3){0.5 * column - 4.75, 0.25, 0.5 * row - 3.5},
                        (dvec3){0.5 + 0.025 * column, 1, 1 - 0.04 * row}, 150, row % 2 ? 20 : INFINITY);
    assert_analytic("three-hundred-lamps", &k);
}

// The roof is above the camera, and would hide both lights.
TEST(with_shadows_off_nothing_is_in_the_way) {
    scene s;
    kit k = begin_floor(&s);
    kit_sun(&k, (dvec3){0.2, -1, 0.1}, paint_grey(1), 1500);
    kit_lamp_at(&k, (dvec3){2, 14, 1}, paint_grey(1), 400000, 30);
    kit_place(&k, 0, 0, shape_at(0, 12, 0));
    finish_with_camera(&k, (dvec3){0, 10, 0.5}, (dvec3){0, 0, 0});
    s.exposure_ev100 = EXPOSURE;

    gnr_renderer_desc setup = plain_setup(WIDTH, HEIGHT, 4);
    renderer *r = start_renderer(&s, &setup);
    render_frame frame = plain_frame(&s, 0);
    scene_image on = draw_frame(r, &frame);
    frame.shadows = false;
    scene_image off = draw_frame(r, &frame);
    render_destroy(r);
    s.instance_count--;
    scene_image roofless = draw_once(&s, &setup);

    assert_true(pictures_agree("shadows-off", &off, &roofless, 0, 0));
    for (size_t i = 0; i < picture_area(&on); i++)
        assert_in_range(picture_rise(&on, &off, i), 100, 255);
    free(on.pixels);
    free(off.pixels);
    free(roofless.pixels);
    scene_free(&s);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sun_is_in_lux),
        cmocka_unit_test(a_lamp_is_in_candela),
        cmocka_unit_test(a_lamp_fades_to_its_range),
        cmocka_unit_test(a_spot_fades_between_its_cones),
        cmocka_unit_test(three_hundred_lamps_add_up),
        cmocka_unit_test(with_shadows_off_nothing_is_in_the_way),
        cmocka_unit_test(lobes_match_their_specifications),
        cmocka_unit_test(lobes_reflect_no_more_than_they_receive),
        cmocka_unit_test(lobes_of_white_vanish_in_a_uniform_sky),
        cmocka_unit_test(lobes_gather_the_sky_from_where_they_face),
        cmocka_unit_test(lobes_of_sheen_have_their_albedo_at_any_roughness),
        cmocka_unit_test(lobes_over_glass_pass_what_they_do_not_reflect),
        cmocka_unit_test(lobes_dim_the_emission_beneath_a_coat),
        cmocka_unit_test(lobes_at_their_limits_stay_finite),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
