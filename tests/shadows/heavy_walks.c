// Walks and lists of lights that take more loop iterations than older versions of lavapipe allow one
// workgroup.
#include "sensors.h"
#include "survey.h"

#define NEEDLES 1024
#define THICKETS 160 // A walk then takes more iterations than lavapipe allows.
#define LAMPS 3000
#define SENSED 12
#define SUN ((dvec3){0.02, -1, 0.03})
#define LAMP ((dvec3){0.2, 9, 0.1})

// Each needle's box holds the whole yard, so every walk visits them all. No ray comes near a needle itself.
static void plant_thickets(kit *k, uint32_t count) {
    for (uint32_t i = 0; i < NEEDLES; i++) {
        double y = (double)i / NEEDLES;
        shape_polygon(&k->shape, (const dvec3[]){{-4, -3 + y, 60}, {60, 12 + y, -4}, {60, 13 + y, -4}}, 3);
    }
    uint32_t mesh = kit_mesh(k, 0);
    for (uint32_t i = 0; i < count; i++)
        kit_place(k, mesh, 0, shape_at(0, 0, 0.001 * i));
}

static void add_roof(kit *k, dvec3 corner, float alpha, bool is_moving) {
    shape_plane(&k->shape, 1, 1);
    uint32_t material = kit_material(k, paint_grey(1), 1);
    kit_last_material(k)->alpha = alpha < 1 ? SCENE_ALPHA_BLEND : SCENE_ALPHA_OPAQUE;
    kit_last_material(k)->base_color[3] = alpha;
    uint32_t node = kit_place(k, kit_mesh(k, 0), material, shape_at(corner.x, corner.y, corner.z));
    k->scene->nodes[node].moving = is_moving;
}

// The camera looks down on a ball, from below some roofs of glass and of stone. A walk meets the moving ones
// after all the thickets, and the others among them.
static scene yard(uint32_t thickets, float lamp_size) {
    scene s;
    kit k = kit_begin(&s);
    kit_ground(&k, 3, paint_grey(1));
    shape_sphere(&k.shape, 0.7, 6, 4);
    kit_place(&k, kit_mesh(&k, SHAPE_NORMALS), 0, shape_at(0.2, 0.3, 0.1));
    add_roof(&k, (dvec3){1, 3, 0.5}, 0.5f, false);
    add_roof(&k, (dvec3){0.5, 3.5, -0.8}, 0.25f, true);
    add_roof(&k, (dvec3){-1.6, 4, 0.9}, 1, false);
    add_roof(&k, (dvec3){-1.4, 4.5, -1.5}, 1, true);
    add_roof(&k, (dvec3){1.6, 0.2, -1.6}, 1, true);
    plant_thickets(&k, thickets);
    kit_sun(&k, SUN, paint_grey(1), 1);
    kit_lamp_at(&k, LAMP, paint_grey(1), 1, INFINITY);
    s.lights[1].size = lamp_size;
    finish_with_camera(&k, (dvec3){0, 2.5, 0.01}, (dvec3){0, 0, 0});
    s.cameras->orthographic = true;
    s.cameras->half_height = 1;
    return s;
}

// Also frees both.
static void assert_same(answers a, answers b, double tolerance) {
    size_t count = sight_sample_count(&a.sight), partial = 0;
    assert_memory_equal(a.visibility->mapped, b.visibility->mapped, 8 * count);
    assert_in_range(answers_count_lit(&a), count / 2, count * a.light_count - 1);
    assert_int_equal(answers_count_lit(&a), answers_count_lit(&b));
    for (size_t i = 0; i < count; i++) {
        for (uint32_t light = 0; light < a.light_count; light++) {
            assert_near(answers_share(&a, i, light), answers_share(&b, i, light), tolerance);
            partial += fmod(answers_share(&a, i, light), 1) > 0;
        }
    }
    assert_true(partial > 0);
    answers_free(&test_host, &a);
    answers_free(&test_host, &b);
}

// Frees the scene.
static answers draw_at(scene s, uint32_t height, uint32_t layer, uint32_t penumbra_rays) {
    sight v = sight_of(&s, 2 * height, height, 1);
    mirror m = mirror_whole(&test_host, GN_TRACER_BEAM, &s, NULL);
    answers a = answers_for(&test_host, &v, &s);
    a.layer = layer;
    a.penumbra_rays = penumbra_rays;
    answers_fill(&a, &test_host, &m);
    mirror_close(&m);
    scene_free(&s);
    return a;
}

static answers draw(scene s, uint32_t layer, uint32_t penumbra_rays) {
    return draw_at(s, 4, layer, penumbra_rays);
}

// The camera's walk, the lifts and the shadow rays are all heavy.
TEST(a_heavy_walk_finds_what_a_light_one_does) {
    answers heavy = draw(yard(THICKETS, 0), 0, 32), light = draw(yard(0, 0), 0, 32);
    assert_int_equal(heavy.stats.shadow_rays, light.stats.shadow_rays);
    assert_same(heavy, light, 0);
}

// There are enough packets for the limit to fall at each place in the loop over lights, its very end
// included.
TEST(each_of_thousands_of_lamps_is_answered_once) {
    scene s = yard(0, 0);
    kit k = {.scene = &s};
    for (uint32_t i = 2; i < LAMPS; i += 2) {
        kit_sun(&k, SUN, paint_grey(1), 1);
        kit_lamp_at(&k, LAMP, paint_grey(1), 1, INFINITY);
    }
    scene_place(&s);
    answers many = draw_at(s, 20, 0, 32), two = draw_at(yard(0, 0), 20, 0, 32);
    assert_int_equal(many.stats.shadow_rays, two.stats.shadow_rays * LAMPS / 2);
    for (size_t i = 0; i < sight_sample_count(&two.sight); i++)
        for (uint32_t light = 0; light < LAMPS; light++)
            assert_near(answers_share(&many, i, light), answers_share(&two, i, light % 2), 0);
    answers_free(&test_host, &many);
    answers_free(&test_host, &two);
}

// The thickets make a soft beam hand its rays to a fan. A few of them do so too, and are no burden.
TEST(slow_soft_walks_find_what_light_ones_do) {
    assert_same(draw(yard(THICKETS / 8, 0.5f), 0, 32), draw(yard(2, 0.5f), 0, 32), 0);
    // Passes that are added one by one each round on their own.
    assert_same(draw(yard(4, 0.5f), 0, 256), draw(yard(0, 0.5f), 0, 256), 0.05);
}

// The camera is between the two roofs of glass, and the thickets are glass too.
static scene glass_yard(uint32_t thickets) {
    scene s = yard(thickets, 0);
    for (uint32_t i = s.instance_count - thickets; i < s.instance_count; i++)
        s.instances[i].material = s.instances[2].material;
    s.nodes[s.cameras->node].parent_from_node = affine_look_at((dvec3){0.5, 3.3, 0.01}, (dvec3){0.5, 0, 0});
    scene_place(&s);
    return s;
}

TEST(slow_walks_for_layers_find_what_light_ones_do) {
    assert_same(draw(glass_yard(THICKETS), 1, 32), draw(glass_yard(0), 1, 32), 0);
}

// Frees the scene. The directions make two passes, and each has two legs.
static openness sum_over(scene s) {
    gn_direction directions[9];
    for (uint32_t i = 0; i < COUNT_OF(directions); i++)
        directions[i] = (gn_direction){{0.03f * (float)i - 0.1f, 1, 0.1f - 0.02f * (float)i}, 1};
    gn_sum_desc desc = sum_of(directions, COUNT_OF(directions));
    desc.contact_reach = 3.2f;
    sight v = sight_of(&s, 8, 4, 1);
    mirror m = mirror_whole(&test_host, GN_TRACER_BEAM, &s, NULL);
    survey pixels = survey_traced(&m, &v);
    openness found = survey_sum(&pixels, desc);
    assert_true(openness_count_partial(&found) > 0);
    survey_close(&pixels);
    mirror_close(&m);
    scene_free(&s);
    return found;
}

TEST(slow_walks_for_a_sum_find_what_light_ones_do) {
    assert_same_openness(sum_over(yard(THICKETS / 4, 0)), sum_over(yard(0, 0)));
}

// Frees the scene. The sensors lie on the ground, and each direction is a group.
static uint32_t *sense(scene s) {
    gn_direction directions[SENSED];
    uint32_t groups[SENSED];
    for (uint32_t i = 0; i < SENSED; i++) {
        directions[i] = (gn_direction){{0.1f * (float)i - 0.6f, 1, 0.2f - 0.05f * (float)i}, 1};
        groups[i] = i;
    }
    sight v = sight_of(&s, 1, 1, 1);
    const sensor sensors[2] = {{{1, -2.5f, 1}, {0, 1, 0}}, {{-1, -2.5f, -1}, {0, 1, 0}}};
    gn_sensors_desc desc = sensors_of(directions, SENSED, COUNT_OF(sensors));
    desc.groups = groups;
    desc.group_count = SENSED;
    desc.weighs_by_cosine = false;
    mirror m = mirror_whole(&test_host, GN_TRACER_BEAM, &s, NULL);
    uint32_t *sums = sum_at_sensors(&m, &v, sensors, desc, NULL);
    mirror_close(&m);
    scene_free(&s);
    return sums;
}

TEST(slow_walks_from_sensors_find_what_light_ones_do) {
    uint32_t *heavy = sense(yard(THICKETS, 0)), *light = sense(yard(0, 0)), dark = 0, dim = 0;
    for (uint32_t i = 0; i < 2 * SENSED; i++) {
        assert_near(heavy[i], light[i], 1e-6 * GN_SENSOR_ONE);
        dark += light[i] == 0;
        dim += light[i] % GN_SENSOR_ONE > 0;
    }
    assert_true(dark > 0 && dim > 0);
    free(heavy);
    free(light);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_heavy_walk_finds_what_a_light_one_does),
        cmocka_unit_test(each_of_thousands_of_lamps_is_answered_once),
        cmocka_unit_test(slow_soft_walks_find_what_light_ones_do),
        cmocka_unit_test(slow_walks_for_layers_find_what_light_ones_do),
        cmocka_unit_test(slow_walks_for_a_sum_find_what_light_ones_do),
        cmocka_unit_test(slow_walks_from_sensors_find_what_light_ones_do),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_host, close_test_host);
}
