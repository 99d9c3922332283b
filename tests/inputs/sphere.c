// The analytic oracle: the `shadows` scene against a true sphere and plane, for each light on its own.
#include "render/answer.h"
#include "suite.h"

#define SPHERE_RADIUS 0.5
#define TERMINATOR_DEGREES 5.3 // half the diagonal of one of the sphere's faces

enum {
    SUN,
    LAMP,
    LIGHTS,
};

// The ground's class is a bit for each light that is hidden from it.
enum {
    ON_SPHERE = 1 << LIGHTS,
    OFF_SCENE,
};

// Whether a ray passes through the sphere. Nothing in this scene lies beyond the end of one.
static bool meets_sphere(dvec3 from, dvec3 direction) {
    dvec3 along = dvec3_normalize(direction), to_centre = dvec3_sub((dvec3){0, 1, 0}, from);
    return dvec3_dot(along, to_centre) > 0 && dvec3_length(dvec3_cross(along, to_centre)) <= SPHERE_RADIUS;
}

static uint8_t class_along(dvec3 eye, dvec3 direction) {
    dvec3 ground = dvec3_sub(eye, dvec3_scale(direction, eye.y / direction.y));
    if (meets_sphere(eye, direction))
        return ON_SPHERE;
    if (direction.y >= 0 || fmax(fabs(ground.x), fabs(ground.z)) > 8)
        return OFF_SCENE;
    return (uint8_t)(meets_sphere(ground, (dvec3){-0.5, 1, 0.3}) << SUN |
                     meets_sphere(ground, dvec3_sub((dvec3){1.5, 2.5, 1}, ground)) << LAMP);
}

static bool is_sample_right(const take *t, size_t sample, uint32_t light, uint8_t class) {
    bool is_lit = answers_lit(&t->answers, sample, light);
    if (class != ON_SPHERE)
        return is_lit == (class != OFF_SCENE && !(class >> light & 1));
    double degrees = asin(take_cosine(t, sample, light)) / radians(1);
    bool is_whole = t->habits.feed <= FEED_SURFACE_NORMALS;
    if (degrees < -TERMINATOR_DEGREES)
        return !is_lit;
    // Samples that share a ray, on neighbouring faces, are up to a pixel's turn of the sphere apart.
    return is_lit || degrees < (!is_whole ? TERMINATOR_DEGREES : t->sight.samples > 1 ? 0.5 : 0.01);
}

// Returns how many pixels are judged in each light's shadow.
static uvec2 check_oracle(uint32_t width, uint32_t samples, gn_tracer tracer, habits h) {
    scene s = reference_named("shadows");
    sight v = sight_of(&s, width, width * 9 / 16, 1);
    size_t area = sight_sample_count(&v), wrong = 0;
    uint8_t *classes = zeroed(area, 1);
    for (size_t i = 0; i < area; i++)
        classes[i] = class_along(sight_eye(&v), habits_ray(&h, &v, i).direction);
    v.samples = samples;
    take t = take_of(&s, tracer, &v, &h);

    uint32_t hidden[LIGHTS] = {0};
    for (size_t i = 0; i < area * LIGHTS; i++) {
        size_t pixel = i / LIGHTS;
        uint32_t light = i % LIGHTS;
        if (!is_interior(classes, v.width, v.height, pixel))
            continue;
        hidden[light] += classes[pixel] < ON_SPHERE && classes[pixel] >> light & 1;
        for (size_t k = pixel * samples; k < (pixel + 1) * samples; k++)
            if (!is_sample_right(&t, k, light, classes[pixel]) && wrong++ < 4)
                print_error("light %u is wrong at (%zu, %zu), at a cosine of %g\n", light, pixel % width,
                            pixel / width, take_cosine(&t, k, light));
    }
    free(classes);
    take_free(&t);
    scene_free(&s);
    if (wrong > 0)
        fail_msg("%s on %s: %zu wrong answers", feed_name(h.feed), tracer_name(tracer), wrong);
    return (uvec2){hidden[SUN], hidden[LAMP]};
}

static void check_at_full_size(uint32_t samples, gn_tracer tracer, feed f) {
    uvec2 hidden = check_oracle(640, samples, tracer, (habits){.feed = f});
    assert_int_equal(hidden.x, 5851);
    assert_int_equal(hidden.y, 18719);
}

INPUT_TEST(oracle_holds_for_every_input) {
    for (feed f = 0; f < FEED_COUNT; f++)
        check_at_full_size(1, GN_TRACER_BEAM, f);
}

INPUT_TEST(oracle_holds_at_four_samples) {
    check_at_full_size(4, GN_TRACER_BEAM, FEED_VISIBILITY);
    check_at_full_size(4, GN_TRACER_BEAM, FEED_SURFACE_NORMALS);
    check_at_full_size(4, GN_TRACER_BEAM, FEED_DEPTH_AND_NORMAL);
    check_at_full_size(4, GN_TRACER_BEAM, FEED_POSITIONS_AND_FLAG);
}

INPUT_TEST(oracle_holds_on_every_tracer) {
    gn_tracer tracers[3];
    for (uint32_t i = 0, count = offered_tracers(tracers); i < count; i++) {
        check_at_full_size(1, tracers[i], FEED_SURFACE_NORMALS);
        check_at_full_size(1, tracers[i], FEED_DEPTH_AND_NORMAL);
    }
}

// The first frame turns the normals that face the camera to below the octahedron's fold.
INPUT_TEST(normals_come_in_any_encoding_and_frame) {
    const affine frames[] = {
        affine_from_trs((dvec3){1, 2, 3}, (dquat){0.2, 0.9, -0.1, 0.3}, (dvec3){1, 1, 1}),
        affine_from_trs((dvec3){0, 2, 3}, (dquat){-0.3, 0, 0, 1}, (dvec3){1, 1, -1})};
    for (const affine *frame = frames; frame < frames + COUNT_OF(frames); frame++) {
        check_oracle(320, 1, GN_TRACER_BEAM, (habits){.feed = FEED_SURFACE_NORMALS, .input_frame = frame});
        for (gn_normal_encoding e = 0; e <= GN_NORMAL_OCTAHEDRAL_UNSIGNED; e++)
            check_oracle(160, 1, GN_TRACER_BEAM,
                         (habits){.feed = frame == frames ? FEED_DEPTH_AND_NORMAL : FEED_POSITIONS_AND_FLAG,
                                  .input_frame = frame,
                                  .encoding = e});
    }
}

// With depth for coverage, its texel of positions is all zeros, as an empty one is.
INPUT_TEST(a_black_surface_at_the_origin_is_covered) {
    scene s = reference_named("shadows");
    memset(s.materials[0].base_color, 0, 3 * sizeof(float));
    s.materials[0].metallic = 0;
    s.nodes[s.lights[LAMP].node].parent_from_node = shape_at(0, 3, 0);
    scene_place(&s);
    sight v = sight_of(&s, 33, 33, 1);
    v.world_from_camera = affine_look_at((dvec3){0, 2, 8}, (dvec3){0, 0, 0});
    const affine world = affine_identity();
    const size_t middle = 33 * 33 / 2;
    for (feed f = 0; f < FEED_COUNT; f++) {
        take t = take_of(&s, GN_TRACER_BEAM, &v, &(habits){.feed = f, .input_frame = &world});
        assert_true(dvec3_length(dvec3_from_floats(&t.samples[middle].position.x)) == 0);
        assert_true(t.samples[middle].albedo == 0);
        assert_true(answers_lit(&t.answers, middle, SUN));
        assert_false(answers_lit(&t.answers, middle, LAMP));
        assert_int_equal(take_surface(&t, 0), GN_NO_SURFACE);
        take_free(&t);
    }
    scene_free(&s);
}
