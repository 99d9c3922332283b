// The choice of meshes' local origins, without a device.
#include "base/origin.h"
#include "base/random.h"
#include "support/unit.h"

#include <string.h>

#define EAST 452649
#define NORTH 5399975

static dbox cube_at(double x, double y, double z, double size) {
    return (dbox){{x, y, z}, {x + size, y + size, z + size}};
}

// Leaves them in their order.
static void choose(origin_choice *choices, uint32_t count) {
    origin_choice *shuffled = zeroed(count, sizeof *shuffled);
    for (uint32_t i = 0; i < count; i++) {
        shuffled[i] = choices[i];
        shuffled[i].mesh = i;
    }
    gn_choose_origins(shuffled, count);
    for (uint32_t i = 0; i < count; i++)
        choices[shuffled[i].mesh] = shuffled[i];
    free(shuffled);
}

static vec3 origin_alone(dbox core) {
    origin_choice choice = {.core = core};
    choose(&choice, 1);
    return choice.origin;
}

static double distance_to_origin(const origin_choice *choice) {
    return dvec3_length(dbox_centre(dbox_less_origin(choice->core, choice->origin)));
}

static void assert_same_origin(const origin_choice *a, const origin_choice *b) {
    assert_memory_equal(&a->origin, &b->origin, sizeof a->origin);
}

TEST(ordinary_meshes_have_none) {
    assert_true(is_zero_origin(origin_alone(cube_at(-1, -1, -1, 2))));
    assert_true(is_zero_origin(origin_alone(cube_at(0, 0, 0, 0))));
    assert_true(is_zero_origin(origin_alone(cube_at(12, 1, 7, 0.05))));
    assert_true(is_zero_origin(origin_alone(cube_at(900, 0, -400, 10))));
    assert_true(is_zero_origin(origin_alone(cube_at(8000, 0, 0, 3000))));

    // In millimetres, a tap is far from zero, but the slab that it stands on is not.
    origin_choice house[] = {{.core = {{0, -200, 0}, {20000, 0, 9000}}},
                             {.core = cube_at(15000, 0, 8000, 90)}};
    choose(house, 2);
    assert_true(is_zero_origin(house[1].origin));
}

TEST(every_subtraction_is_exact) {
    rng random = {1};
    uint32_t moved = 0;
    for (int round = 0; round < 20000; round++) {
        float corners[2][3];
        double size = exp2(rng_between(&random, -20, 20));
        for (int axis = 0; axis < 3; axis++) {
            double middle = rng_between(&random, -1, 1) * size * exp2(rng_between(&random, -4, 16));
            for (int i = 0; i < 2; i++)
                corners[i][axis] = (float)(middle + rng_between(&random, -size, size));
        }
        vec3 vertices[3] = {0};
        memcpy(vertices, corners, sizeof corners);
        dbox core = gn_measure_mesh(vertices, (uint32_t[]){0, 1, 2}, 3).core;
        vec3 origin = origin_alone(core);
        moved += !is_zero_origin(origin);
        // Its neighbour may inherit it.
        vec3 inherited = gn_follow_origin(core, (vec3){origin.x * 1.001f, origin.y + (float)size, origin.z});
        for (int i = 0; i < 6; i++) {
            vec3 from = i < 3 ? origin : inherited, v = vertices[i % 3], local = vertex_less_origin(v, from);
            dvec3 exact = dvec3_sub(dvec3_from_vec3(v), dvec3_from_vec3(from));
            assert_true(local.x == exact.x && local.y == exact.y && local.z == exact.z);
        }
    }
    assert_in_range(moved, 5000, 19000);
}

TEST(unused_and_stray_vertices_do_not_count) {
    const vec3 vertices[] = {{0, 0, 0}, {EAST, 5, NORTH}, {EAST + 8, 5, NORTH + 2}, {-7, 1, 1}};
    mesh_extent extent = gn_measure_mesh(vertices, (uint32_t[]){0, 1, 2}, 3);
    assert_memory_equal(&extent.bounds, (&(dbox){{0, 0, 0}, {EAST + 8, 5, NORTH + 2}}), sizeof(dbox));
    vec3 origin = origin_alone(extent.core);
    assert_memory_equal(&origin, (&(vec3){EAST + 4, 5, NORTH + 1}), sizeof origin);
}

TEST(a_site_has_its_origin_beside_a_lesser_part_near_zero) {
    const vec3 vertices[] = {{3, 4, 5}, {EAST, 5, -NORTH}, {EAST + 8, 5, 2 - NORTH}, {-7, 1, 1}};
    vec3 origin = origin_alone(gn_measure_mesh(vertices, (uint32_t[]){0, 1, 2}, 3).core);
    assert_memory_equal(&origin, (&(vec3){EAST + 4, 5, 1 - NORTH}), sizeof origin);
    assert_true(is_zero_origin(origin_alone(gn_measure_mesh(vertices, (uint32_t[]){0, 1, 3}, 3).core)));
}

// Two sites and a prop, listed in turns.
TEST(meshes_that_touch_share_one) {
    origin_choice choices[301] = {[300].core = cube_at(-1, 0, -1, 2)};
    for (int i = 0; i < 300; i++)
        choices[i].core = cube_at(EAST + 2.0 * (i * 7 % 300 - i % 2), 0, i % 2 ? NORTH : -NORTH, 4);
    choose(choices, 301);
    for (int i = 0; i < 300; i++) {
        assert_same_origin(&choices[i], &choices[i % 2]);
        assert_true(distance_to_origin(&choices[i]) < 310);
    }
    assert_true(is_zero_origin(choices[300].origin));
}

TEST(a_later_mesh_shares_its_neighbours_until_that_is_too_far) {
    origin_choice pair[2] = {{.core = cube_at(EAST, 0, NORTH, 1000)}};
    choose(pair, 1);
    vec3 first = pair[0].origin;
    for (int tile = 1; tile < 100; tile++) {
        pair[0].is_fixed = true;
        pair[1] = (origin_choice){.core = cube_at(EAST + 1000 * tile, 0, NORTH, 1000)};
        choose(pair, 2);
        if (tile < 10)
            assert_memory_equal(&pair[1].origin, &first, sizeof first);
        assert_true(distance_to_origin(&pair[1]) < 12000);
        pair[0] = pair[1];
    }
}

TEST(a_vast_ground_does_not_keep_a_house_from_its_origin) {
    origin_choice choices[] = {{.core = {{-1e7, 0, -1e7}, {1e7, 0, 1e7}}},
                               {.core = cube_at(EAST, 0, NORTH, 12)},
                               {.core = cube_at(EAST + 12, 0, NORTH, 3)}};
    choose(choices, 3);
    assert_true(is_zero_origin(choices[0].origin));
    assert_same_origin(&choices[1], &choices[2]);
    assert_true(distance_to_origin(&choices[1]) < 10);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ordinary_meshes_have_none),
        cmocka_unit_test(every_subtraction_is_exact),
        cmocka_unit_test(unused_and_stray_vertices_do_not_count),
        cmocka_unit_test(a_site_has_its_origin_beside_a_lesser_part_near_zero),
        cmocka_unit_test(meshes_that_touch_share_one),
        cmocka_unit_test(a_later_mesh_shares_its_neighbours_until_that_is_too_far),
        cmocka_unit_test(a_vast_ground_does_not_keep_a_house_from_its_origin),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
