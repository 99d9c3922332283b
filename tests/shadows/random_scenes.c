// Camera rays and shadow rays against Embree, on seeded random scenes.
#include "base/vectors.h"
#include "device_arrays.h"
#include "jumble.h"
#include "support/scenes.h"
#include "verify.h"

// No multiple of a tile.
#define WIDTH 61
#define HEIGHT 43

static void verify_jumble(jumble j, uint32_t samples, tally *sum) {
    sight v = sight_of(&j.scene, WIDTH, HEIGHT, samples);
    verify_scene(&j.scene, &j.masks, &v, sum);
    scene_free(&j.scene);
}

TEST(random_scenes_match_embree) {
    tally sum = {0};
    for (uint32_t seed = 0; seed < 12; seed++)
        verify_jumble(jumble_make(seed, 2 + seed * 11, 1 + seed * 3 % 10), seed % 3 ? 1 : 4, &sum);
    assert_mostly_judged(&sum, 0.95);
}

TEST(a_hundred_lights_match_embree) {
    tally sum = {0};
    verify_jumble(jumble_make(21, 40, 100), 1, &sum);
    assert_mostly_judged(&sum, 0.95);
}

TEST(orthographic_views_match_embree) {
    tally sum = {0};
    for (uint32_t seed = 30; seed < 33; seed++) {
        jumble j = jumble_make(seed, 50, 6);
        j.scene.cameras->orthographic = true;
        j.scene.cameras->half_height = 4;
        verify_jumble(j, seed % 2 ? 4 : 1, &sum);
    }
    assert_mostly_judged(&sum, 0.95);
}

// The first lies across the corner of eight cells.
TEST(distant_scenes_match_embree) {
    static const dvec3 origins[] = {{32, -32, 96}, {-6378137.3, 1200.7, 4510023.9}};
    tally sum = {0};
    for (uint32_t i = 0; i < COUNT_OF(origins); i++) {
        jumble j = jumble_make(40 + i, 50, 6);
        shift_scene(&j.scene, origins[i]);
        verify_jumble(j, 1, &sum);
    }
    assert_mostly_judged(&sum, 0.95);
}

// The mesh gains triangles with an index far past its vertices, and with a corner that is not finite. Its
// winding is reversed too, and declared so.
static gn_result add_with_bad_triangles(gn_world *world, const gn_mesh_desc *desc, gn_mesh *mesh) {
    gn_mesh_desc d = *desc;
    uint32_t count = 3 * d.triangle_count, last = d.vertex_count - 1;
    const uint32_t bad[] = {0, last, UINT32_MAX, last + 3, 0, 1, 0, last + 1, last, last + 2, 1, last};
    uint32_t *indices = zeroed(count + COUNT_OF(bad), sizeof *indices);
    for (uint32_t i = 0; i < count; i++)
        indices[i] = ((const uint32_t *)d.indices)[i + (i % 3 == 1) - (i % 3 == 2)];
    memcpy(indices + count, bad, sizeof bad);
    vec3 *positions = memcpy(zeroed(last + 3, sizeof(vec3)), d.positions, d.vertex_count * sizeof(vec3));
    positions[last + 1] = (vec3){0, NAN, 0};
    positions[last + 2] = (vec3){INFINITY, 0, 0};
    d.indices = indices;
    d.triangle_count += COUNT_OF(bad) / 3;
    d.reversed_winding = true;
    if (!d.normals && !d.uvs) {
        d.positions = &positions->x;
        d.vertex_count += 2;
    }
    gn_result result = add_from_device(world, &d, mesh);
    free(positions);
    free(indices);
    return result;
}

TEST(meshes_from_device_buffers_match_embree) {
    tally sum = {0};
    for (uint32_t seed = 2; seed < 6; seed += 2) {
        jumble j = jumble_make(seed, 50, 4);
        sight v = sight_of(&j.scene, WIDTH, HEIGHT, 1);
        verify_added_by(seed == 2 ? add_from_device : add_with_bad_triangles, &j.scene, &j.masks, &v, &sum);
        release_device_arrays();
        scene_free(&j.scene);
    }
    assert_mostly_judged(&sum, 0.95);
}

// LP_NATIVE_VECTOR_WIDTH sets the size of lavapipe's subgroups.
TEST(subgroups_have_the_size_asked_for) {
    const char *bits = getenv("LP_NATIVE_VECTOR_WIDTH");
    print_message("subgroups of %u\n", test_host.own.lanes);
    if (bits && test_host.own.limits_loops)
        assert_int_equal(32 * test_host.own.lanes, strtol(bits, NULL, 10));
    else
        assert_in_range(test_host.own.lanes, 4, 128);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_scenes_match_embree),
        cmocka_unit_test(a_hundred_lights_match_embree),
        cmocka_unit_test(orthographic_views_match_embree),
        cmocka_unit_test(distant_scenes_match_embree),
        cmocka_unit_test(meshes_from_device_buffers_match_embree),
        cmocka_unit_test(subgroups_have_the_size_asked_for),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_host, close_test_host);
}
