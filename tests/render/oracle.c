// Compares the `shadows` scene with an analytic sphere and plane, which are intersected in double precision.
#include "answer.h"
#include "support/scenes.h"
#include "support/sight.h"
#include "support/unit.h"

#define WIDTH 640
#define HEIGHT 360
#define AREA ((size_t)WIDTH * HEIGHT)

// The ground's class has a bit for each light that is hidden from it.
enum {
    SUN_HIDDEN = 1,
    LAMP_HIDDEN = 2,
    SPHERE = 4,
    SKY = 8,
};

// Returns the distance to the sphere in lengths of `direction`, or infinity for a miss.
static double meet_sphere(dvec3 origin, dvec3 direction) {
    dvec3 to_centre = dvec3_sub((dvec3){0, 1, 0}, origin);
    double a = dvec3_dot(direction, direction), b = dvec3_dot(direction, to_centre);
    double discriminant = b * b - a * (dvec3_dot(to_centre, to_centre) - 0.5 * 0.5);
    return discriminant >= 0 && b > 0 ? (b - sqrt(discriminant)) / a : INFINITY;
}

static uint8_t classify(const sight *v, size_t pixel, bool has_lamp) {
    dvec3 eye = sight_eye(v), direction = sight_sample_ray(v, pixel, 0, 0).direction;
    if (isfinite(meet_sphere(eye, direction)))
        return SPHERE;
    dvec3 ground = dvec3_add(eye, dvec3_scale(direction, -eye.y / direction.y));
    if (direction.y >= 0 || fabs(ground.x) > 8 || fabs(ground.z) > 8)
        return SKY;
    bool hides_sun = isfinite(meet_sphere(ground, (dvec3){-0.5, 1, 0.3}));
    bool hides_lamp = has_lamp && meet_sphere(ground, dvec3_sub((dvec3){1.5, 2.5, 1}, ground)) < 1;
    return (hides_sun ? SUN_HIDDEN : 0) | (hides_lamp ? LAMP_HIDDEN : 0);
}

static uint8_t *classify_all(bool has_lamp) {
    sight v = {WIDTH,
               HEIGHT,
               1,
               {.vertical_fov = radians(45)},
               affine_look_at((dvec3){0, 2.4, 3}, (dvec3){0, 0.45, -0.4})};
    uint8_t *classes = zeroed(AREA, 1);
    for (size_t i = 0; i < AREA; i++)
        classes[i] = classify(&v, i, has_lamp);
    return classes;
}

static size_t count_judged(const uint8_t *classes, uint8_t hidden) {
    size_t count = 0;
    for (size_t i = 0; i < AREA; i++)
        count += (classes[i] & hidden) && is_interior(classes, WIDTH, HEIGHT, i);
    return count;
}

static size_t count_wrong(const scene *s, const gnr_renderer_desc *setup, const uint8_t *classes) {
    renderer *r = start_renderer(s, setup);
    render_frame frame = plain_frame(s, 0);
    scene_image on = draw_frame(r, &frame);
    frame.shadows = false;
    scene_image off = draw_frame(r, &frame);
    render_destroy(r);

    size_t wrong = 0;
    for (size_t i = 0; i < AREA; i++) {
        bool is_darker = picture_rise(&on, &off, i) > 1 && picture_rise(&off, &on, i) <= 0;
        bool is_right =
            classes[i] & (SUN_HIDDEN | LAMP_HIDDEN) ? is_darker : picture_change(&on, &off, i) <= 1;
        wrong += !is_right && is_interior(classes, WIDTH, HEIGHT, i);
    }
    if (wrong) {
        const char *name = path_name(s->light_count > 1 ? "oracle-both" : "oracle-sun", setup);
        print_error("%s: %zu wrong pixels\n", name, wrong);
        picture_keep(name, "on", &on);
        picture_keep(name, "off", &off);
    }
    free(on.pixels);
    free(off.pixels);
    return wrong;
}

// Frees the scene and the classes.
static void assert_right_on_every_path(scene *s, uint32_t samples, uint8_t *classes) {
    gnr_renderer_desc paths[MAX_PATHS];
    uint32_t count = offered_paths(plain_setup(WIDTH, HEIGHT, samples), paths);
    size_t wrong = 0;
    for (uint32_t i = 0; i < count; i++)
        wrong += count_wrong(s, &paths[i], classes);
    scene_free(s);
    free(classes);
    assert_int_equal(wrong, 0);
}

static void check(uint32_t light_count, uint32_t samples, size_t in_suns_shadow, size_t in_lamps_shadow) {
    uint8_t *classes = classify_all(light_count > 1);
    assert_int_equal(count_judged(classes, SUN_HIDDEN), in_suns_shadow);
    assert_int_equal(count_judged(classes, LAMP_HIDDEN), in_lamps_shadow);

    scene s = reference_named("shadows");
    s.light_count = light_count;
    assert_right_on_every_path(&s, samples, classes);
}

TEST(the_sun_alone) {
    check(1, 1, 5869, 0);
}

TEST(the_sun_and_the_lamp) {
    check(2, 1, 5851, 18719);
}

TEST(the_sun_and_the_lamp_at_four_samples) {
    check(2, 4, 5851, 18719);
}

// The part of a light that is below a point's horizon is not in shadow. The ground is left out.
TEST(large_lights_do_not_darken_the_sphere) {
    uint8_t *classes = classify_all(true);
    for (size_t i = 0; i < AREA; i++)
        classes[i] = classes[i] == SPHERE ? SPHERE : SKY;
    scene s = reference_named("shadows");
    s.instances[0] = s.instances[--s.instance_count];
    s.lights[0].size = (float)radians(20);
    s.lights[1].size = 0.7f;
    assert_right_on_every_path(&s, 4, classes);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sun_alone),
        cmocka_unit_test(the_sun_and_the_lamp),
        cmocka_unit_test(the_sun_and_the_lamp_at_four_samples),
        cmocka_unit_test(large_lights_do_not_darken_the_sphere),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
