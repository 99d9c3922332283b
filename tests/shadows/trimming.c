// The boxes of alpha triangles, which leave out what is clear, against the tests' own reading of alpha.
#include "support/coverage.h"
#include "verify.h"
#include "world/bvh/trim.h"

#include "base/random.h"

#define CARDS 150
#define SEEDS 12
#define STEPS 60 // along each edge of a card

// A few specks and blots lie on a clear image, and some touch its edges.
static void paint_blots(const scene_image *image, rng *random) {
    for (uint32_t i = 0; i < image->width * image->height; i++)
        image->pixels[4 * i + 3] = 0;
    for (uint32_t blot = 0; blot < 10; blot++) {
        uint32_t left = blot == 0 ? 0 : rng_below(random, image->width);
        uint32_t top = blot == 1 ? 0 : rng_below(random, image->height);
        uint32_t side = 1 + blot % 3 * rng_below(random, 6), alpha = 120 + rng_below(random, 136);
        for (uint32_t y = top; y < min_u32(top + side, image->height); y++)
            for (uint32_t x = left; x < min_u32(left + side, image->width); x++)
                image->pixels[4 * (y * image->width + x) + 3] = (uint8_t)alpha;
    }
}

// Most cards lie in the first copy of the image. Some lie in another, and some in several.
static void add_card(shape_builder *b, rng *random, uint32_t number) {
    double copy = number % 7 == 0 ? -1 : 0, reach = number % 11 == 0 ? 1.5 : 1;
    dvec3 centre = {rng_between(random, -3, 3), 1 + 0.01 * number, 0};
    centre.z = rng_between(random, -3, 3);
    for (uint32_t i = 0; i < 3; i++) {
        double angle = number - 2.1 * i;
        shape_vertex corner = {.position = dvec3_add(centre, (dvec3){cos(angle), 0.3 * i, sin(angle)})};
        corner.u = copy + fmin(fmax(rng_between(random, -0.1, 1.1), 0), 1) * reach;
        corner.v = fmin(fmax(rng_between(random, -0.1, 1.1), 0), 1);
        shape_add_vertex(b, corner);
    }
    shape_add_triangle(b, 3 * number, 3 * number + 1, 3 * number + 2);
}

// Instance 1 is the cards.
static scene cards_over_ground(uint32_t seed) {
    scene s = {0};
    rng random = {seed};
    kit k = kit_begin(&s);
    kit_ground(&k, 9, paint_grey(0.5));
    uint32_t material = add_cutout_material(&k, seed);
    scene_material *cutout = kit_last_material(&k);
    scene_texture *texture = &cutout->textures[SCENE_SLOT_BASE_COLOR];
    texture->image = kit_image(&k, 50 + 7 * seed, 64 - seed, paint_normals, &(paint_relief){hypot});
    memcpy(texture->uv_transform, (float[2][3]){{1, 0, 0}, {0, 1, 0}}, sizeof texture->uv_transform);
    cutout->double_sided = true;
    cutout->base_color[3] = seed % 4 ? 1 : 0.8f;
    paint_blots(&s.images[texture->image], &random);
    for (uint32_t i = 0; i < CARDS; i++)
        add_card(&k.shape, &random, i);
    kit_place(&k, kit_mesh(&k, SHAPE_UVS), material, affine_identity());
    kit_sun(&k, (dvec3){0.2, -1, 0.1}, paint_grey(1), 1);
    finish_with_camera(&k, (dvec3){0, 7, 3}, (dvec3){0, 0, 0});
    return s;
}

static double girth(bvh_child box) {
    return (double)(box.hi.x - box.lo.x) + (box.hi.z - box.lo.z);
}

static void assert_holds_what_is_not_clear(const scene *s, uint32_t card, const vec3 corners[3],
                                           bvh_child box) {
    dbox roomy = dbox_widened((dbox){dvec3_from_vec3(box.lo), dvec3_from_vec3(box.hi)}, 1e-12);
    for (uint32_t i = 0; i <= STEPS; i++) {
        for (uint32_t j = 0; i + j <= STEPS; j++) {
            double second = (double)i / STEPS, third = (double)j / STEPS;
            dvec3 p = dvec3_add(dvec3_scale(dvec3_from_vec3(corners[0]), 1 - second - third),
                                dvec3_add(dvec3_scale(dvec3_from_vec3(corners[1]), second),
                                          dvec3_scale(dvec3_from_vec3(corners[2]), third)));
            if (coverage_at(s, &s->instances[1], card, second, third) > 0)
                assert_true(dbox_holds(roomy, p));
        }
    }
}

TEST(a_trimmed_box_holds_all_that_is_not_clear) {
    uint32_t dropped = 0, halved = 0;
    for (uint32_t seed = 0; seed < SEEDS; seed++) {
        scene s = cards_over_ground(seed);
        mirror m = mirror_whole(&test_host, GN_TRACER_BEAM, &s, NULL);
        const world_mesh *mesh = pool_at(&m.world->meshes, m.meshes[s.mesh_count + 1].index);
        for (uint32_t card = 0; card < CARDS; card++) {
            vec3 corners[3];
            memcpy(corners, s.meshes[s.instances[1].mesh].positions + 9 * (size_t)card, sizeof corners);
            dbox bounds = dbox_empty();
            for (uint32_t i = 0; i < 3; i++)
                bounds = dbox_with_point(bounds, dvec3_from_vec3(corners[i]));
            bvh_child whole = {.lo = vec3_rounded(bounds.lo), .hi = vec3_rounded(bounds.hi)}, box = whole;
            bool is_kept = gn_trim_triangle(mesh->built, card, corners, &box);
            assert_holds_what_is_not_clear(&s, card, corners, is_kept ? box : (bvh_child){0});
            dropped += !is_kept;
            halved += is_kept && girth(box) < girth(whole) / 2;
        }
        mirror_close(&m);
        scene_free(&s);
    }
    assert_in_range(dropped, CARDS * SEEDS / 10, CARDS * SEEDS * 9 / 10);
    assert_in_range(halved, CARDS * SEEDS / 10, CARDS * SEEDS);
}

TEST(trimmed_cards_match_embree) {
    tally sum = {0};
    for (uint32_t seed = 0; seed < 3; seed++) {
        scene s = cards_over_ground(seed);
        sight v = sight_of(&s, 96, 80, 1);
        verify_scene(&s, NULL, &v, &sum);
        scene_free(&s);
    }
    assert_mostly_judged(&sum, 0.9);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_trimmed_box_holds_all_that_is_not_clear),
        cmocka_unit_test(trimmed_cards_match_embree),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_host, close_test_host);
}
