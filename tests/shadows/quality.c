#include "quality.h"

// Over the pixels that the reference puts in the penumbra.
static double error_of_default_quality(gnr_tracer tracer, const scene *s, const sight *v,
                                       const shares *reference) {
    shares a = shares_trace(tracer, s, v, DEFAULT_RAYS);
    double squares = 0, count = 0;
    for (size_t i = 0; i < a.sample_count; i++) {
        double expected = shares_at(reference, i, 0);
        if (expected > 0 && expected < 1) {
            squares += pow(shares_at(&a, i, 0) - expected, 2);
            count++;
        }
    }
    print_message("%s: %.4f RMS over %.0f pixels\n", a.tracer, sqrt(squares / count), count);
    free(a.values);
    assert_true(count >= 40);
    return sqrt(squares / count);
}

static bool is_near_reference(scene *s, const sight *v, double sun_degrees, double allowed) {
    print_message("a sun of %g degrees, at %u x %u\n", sun_degrees, v->width, v->height);
    s->lights->size = (float)radians(sun_degrees / 2);
    gnr_tracer tracers[3];
    uint32_t count = share_tracers(tracers);
    shares reference = shares_trace(tracers[0], s, v, GN_MAX_PENUMBRA_RAYS);
    bool is_near = true;
    for (uint32_t i = 0; i < count; i++)
        is_near &= error_of_default_quality(tracers[i], s, v, &reference) <= allowed;
    free(reference.values);
    return is_near;
}

void assert_near_reference(scene s, uint32_t height, uint32_t wide_height) {
    uint32_t light_count = s.light_count;
    assert_int_equal(s.lights->kind, SCENE_LIGHT_SUN);
    s.light_count = 1;
    bool is_full_size = getenv("GNOMON_FULL_SIZE") != NULL;
    height = is_full_size ? 720 : height;
    sight v = sight_of(&s, height / 9 * 16, height, 1);
    bool is_near = is_near_reference(&s, &v, 5, 0.03);
    is_near &= is_near_reference(&s, &v, 0.53, 0.06);
    v = is_full_size ? v : sight_of(&s, wide_height / 9 * 16, wide_height, 1);
    is_near &= is_near_reference(&s, &v, 60, 0.05);
    s.light_count = light_count;
    scene_free(&s);
    assert_true(is_near);
}
