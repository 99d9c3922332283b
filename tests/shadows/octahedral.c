// Normals written by gn_surface_normals, rounded to bytes and read back.
#include "base/anchor.h"
#include "host.h"

#define SPIRAL 4096
#define FOLD 256
#define COUNT (SPIRAL + FOLD + 6)

static const uint32_t code[] = {
#include "octahedral.comp.inc"
};

// A spiral that covers the sphere evenly, the fold at z = 0 with a hair to each side, and the axes.
static dvec3 direction(uint32_t index) {
    static const dvec3 axes[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
    if (index >= SPIRAL + FOLD)
        return axes[index - SPIRAL - FOLD];
    double z = index < SPIRAL ? 1 - (2 * index + 1.0) / SPIRAL : 1e-6 * (index % 3 - 1.0);
    double angle = index * (index < SPIRAL ? PI * (3 - sqrt(5)) : 2 * PI / FOLD), radius = sqrt(1 - z * z);
    return (dvec3){radius * cos(angle), radius * sin(angle), z};
}

static double degrees_between(dvec3 a, dvec3 b) {
    return atan2(dvec3_length(dvec3_cross(a, b)), dvec3_dot(a, b)) * 180 / PI;
}

// The triangle's normal goes in turned from the camera, and the smooth one is another direction.
TEST(normals_survive_within_a_degree) {
    gpu_range *buffer = host_buffer(&test_host, sizeof(vec3[COUNT][2]));
    vec3(*pairs)[2] = (vec3(*)[2])buffer->mapped;
    for (uint32_t i = 0; i < COUNT; i++) {
        pairs[i][0] = vec3_rounded(dvec3_scale(direction(i), 1e-3));
        pairs[i][1] = vec3_rounded(dvec3_scale(direction(COUNT - 1 - i), 7));
    }
    gpu_kernel kernel = {.shader = GPU_SHADER(code)};
    assert_ok(gn_gpu_dispatch(&test_host.own, host_begin(&test_host), &kernel, &buffer->address,
                              sizeof buffer->address, COUNT, 1));
    host_submit(&test_host);
    host_finish(&test_host);
    for (uint32_t i = 0; i < COUNT; i++) {
        double tolerance = i < SPIRAL + FOLD ? 0.96 : 1e-5;
        assert_near(degrees_between(dvec3_from_vec3(pairs[i][0]), direction(i)), 0, tolerance);
        assert_near(degrees_between(dvec3_from_vec3(pairs[COUNT - 1 - i][1]), direction(i)), 0, tolerance);
        assert_near(dvec3_length(dvec3_from_vec3(pairs[i][0])), 1, 1e-5);
    }
    gn_gpu_release(&test_host.own, &buffer);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(normals_survive_within_a_degree),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_host, close_test_host);
}
