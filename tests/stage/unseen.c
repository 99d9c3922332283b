// What cannot be seen has no say in the bounds, and so none in the framing or the ground. All that can has.
#include "props.h"
#include "support/properties.h"

#include <string.h>

#define ROUNDS 6

typedef void builder(kit *k, int variant);

static dbox seen_bounds(builder *build, int variant, int round) {
    scene s;
    kit k = kit_begin(&s);
    build(&k, variant);
    disguise_scene(&s, round);
    dbox box = stage(&s, stage_default_options()).bounds;
    scene_free(&s);
    return box;
}

static void assert_same_box(dbox got, dbox expected, double tolerance) {
    double error =
        dvec3_length(dvec3_sub(got.lo, expected.lo)) + dvec3_length(dvec3_sub(got.hi, expected.hi));
    assert_near(error / dbox_diagonal(expected), 0, tolerance);
}

static void build_cube(kit *k, int variant) {
    (void)variant;
    add_box(k, ZERO, ONE);
}

static void add_triangle(kit *k, dvec3 a, dvec3 b, dvec3 c) {
    uint32_t first = shape_add_vertex(&k->shape, (shape_vertex){.position = a});
    shape_add_vertex(&k->shape, (shape_vertex){.position = b});
    shape_add_vertex(&k->shape, (shape_vertex){.position = c});
    shape_add_triangle(&k->shape, first, first + 1, first + 2);
}

enum {
    NO_SCALE,
    ONE_AXIS,
    NO_AREA,
    CLEAR_BLEND,
    CLEAR_MASK,
    CLEAR_VERTICES,
    CLEAR_TEXELS,
    VOID_COUNT
};

static void build_void(kit *k, int variant) {
    scene *s = k->scene;
    if (variant == NO_AREA) {
        add_triangle(k, (dvec3){0, -9, 0}, (dvec3){0, -5, 0}, (dvec3){0, 7, 0});
        add_shape(k, affine_identity());
        return;
    }
    shape_box(&k->shape, (dvec3){-3, -3, -3}, (dvec3){3, 3, 3});
    dvec3 scale = variant > ONE_AXIS ? ONE : (dvec3){0, variant == ONE_AXIS, 0};
    uint32_t part = add_shape(k, affine_from_trs((dvec3){2, -3, 0}, (dquat){0, 0, 0, 1}, scale));
    scene_material *m = material_of(s, part);
    scene_mesh *mesh = &s->meshes[s->instances[part].mesh];
    if (variant >= CLEAR_BLEND)
        m->alpha = variant == CLEAR_MASK ? SCENE_ALPHA_MASK : SCENE_ALPHA_BLEND;
    if (variant == CLEAR_BLEND || variant == CLEAR_MASK)
        m->base_color[3] = variant == CLEAR_MASK ? 0.4f : 0;
    if (variant == CLEAR_VERTICES)
        mesh->colors = zeroed(mesh->vertex_count, sizeof(float[4]));
    if (variant == CLEAR_TEXELS) {
        *scene_add_image(s) = (scene_image){3, 5, zeroed(15, 4)};
        m->textures[SCENE_SLOT_BASE_COLOR].image = 0;
    }
}

static void build_cube_and_void(kit *k, int variant) {
    build_cube(k, 0);
    build_void(k, variant);
}

TEST(parts_with_no_area_or_no_alpha_are_left_out) {
    for (int i = 0; i < ROUNDS * VOID_COUNT; i++) {
        int round = i / VOID_COUNT;
        assert_same_box(seen_bounds(build_cube_and_void, i % VOID_COUNT, round),
                        seen_bounds(build_cube, 0, round), 1e-6);
    }
}

static void build_faint(kit *k, int has_cube) {
    if (has_cube)
        build_cube(k, 0);
    build_void(k, CLEAR_BLEND);
    material_of(k->scene, k->scene->instance_count - 1)->base_color[3] = 0.01f;
}

TEST(a_faint_part_counts_only_if_it_is_all_there_is) {
    assert_same_box(seen_bounds(build_faint, true, 0), seen_bounds(build_cube, 0, 0), 1e-6);
    assert_same_box(seen_bounds(build_faint, false, 0), (dbox){{-1, -6, -3}, {5, 0, 3}}, 1e-6);
}

TEST(a_scene_of_only_those_is_a_failure_that_says_why) {
    const char *causes[VOID_COUNT + 1] = {"scaled to nothing", "scaled to nothing", "no area",  "is clear",
                                          "is clear",          "is clear",          "is clear", "no mesh"};
    for (int variant = 0; variant <= VOID_COUNT; variant++) {
        scene s;
        kit k = kit_begin(&s);
        if (variant < VOID_COUNT)
            build_void(&k, variant);
        add_camera(&k, ONE, ZERO);
        scene_place(&s);
        failure why;
        stage_options options = stage_default_options();
        options.ground = STAGE_GROUND_ON;
        assert_false(scene_stage(&s, &options, &(stage_view){0}, &why));
        assert_non_null(strstr(why.message, "nothing to draw"));
        assert_non_null(strstr(why.message, causes[variant]));
        scene_free(&s);
    }
}

enum {
    SLIVER,
    OWN_SLIVER,
    SLIVERS,
    SHORT_SLIVER,
    MOVED_VERTEX,
    SPECK,
    DENSE_SPECK,
    SHRUNK_PART,
    STRAY_COUNT
};

static void build_cube_and_stray(kit *k, int variant) {
    shape_box(&k->shape, ZERO, ONE);
    if (variant == OWN_SLIVER || variant >= DENSE_SPECK)
        add_shape(k, affine_identity());
    rng r = {5};
    dvec3 middle = {0.5, 0.5, 0.5}, beside = {0.5, 0.501, 0.5};
    if (variant == SLIVER || variant == OWN_SLIVER)
        add_triangle(k, middle, beside, (dvec3){1e5, -3e4, 0});
    for (int i = 0; variant == SLIVERS && i < 10; i++)
        add_triangle(k, middle, beside,
                     (dvec3){rng_between(&r, -1e4, 1e4), rng_between(&r, -1e4, 1e4), 1e3 * i});
    if (variant == SHORT_SLIVER)
        add_triangle(k, middle, (dvec3){0.5, 0.5, 0.5001}, (dvec3){0.5, -0.7, 0.5});
    if (variant == MOVED_VERTEX)
        k->shape.vertices[0].position = (dvec3){-3000, -500, 40};
    if (variant == SPECK)
        add_triangle(k, (dvec3){-900, 0, 0}, (dvec3){-900, 0.1, 0}, (dvec3){-900, 0, 0.1});
    if (variant >= DENSE_SPECK)
        shape_sphere(&k->shape, 1, 32, 16);
    if (variant == DENSE_SPECK)
        add_shape(k, shape_placed((dvec3){0, 500, 0}, 0, 0.01));
    else
        add_shape(k, variant == SHRUNK_PART ? shape_placed((dvec3){0.5, -0.4, 0.5}, 0, 1e-4)
                                            : affine_identity());
}

TEST(strays_are_left_out_and_that_is_said) {
    for (int i = 0; i < ROUNDS * STRAY_COUNT; i++) {
        int round = i / STRAY_COUNT;
        dbox cube = seen_bounds(build_cube, 0, round);
        assert_int_equal(note_count, 0);
        assert_same_box(seen_bounds(build_cube_and_stray, i % STRAY_COUNT, round), cube, 1e-6);
        assert_int_equal(note_count, 1);
        assert_non_null(strstr(notes, "strays"));
    }
}

enum {
    MAST,
    SPIRE,
    MOON,
    TWIN,
    NEEDLE,
    FAN,
    DUST,
    FLATTENED,
    FAINT_GLASS,
    THIN_COUNT
};

static void build_thin_thing(kit *k, int variant) {
    if (variant <= TWIN || variant >= FLATTENED)
        build_cube(k, 0);
    rng r = {6};
    if (variant == MAST || variant == NEEDLE)
        shape_cylinder(&k->shape, variant == MAST ? 0.02 : 0.001, 20, 6);
    if (variant == SPIRE)
        shape_lathe(&k->shape, (shape_ring[]){{0, 12}, {0.2, 1}}, 2, 8);
    for (int i = 0; variant == FAN && i < 50; i++)
        add_triangle(k, ZERO, (dvec3){0, 0, 1e-4}, (dvec3){cos(i), sin(i), 0});
    for (int i = 0; variant == DUST && i < 300; i++) {
        k->shape.mesh_from_shape =
            shape_at(rng_between(&r, 0, 99), rng_between(&r, 0, 99), rng_between(&r, 0, 99));
        shape_box(&k->shape, ZERO, dvec3_scale(ONE, 0.2));
    }
    if (variant == MOON)
        add_ball(k, (dvec3){30, -5, 0}, 0.1);
    else if (variant == TWIN)
        add_box(k, (dvec3){5000, 0, 0}, (dvec3){5001, 1, 1});
    else if (variant >= FLATTENED)
        add_box(k, (dvec3){-4, 1, 0}, (dvec3){1, 2, 1});
    else
        add_shape(k, affine_identity());
    if (variant == FLATTENED)
        k->scene->nodes[1].parent_from_node.m[1][1] = 0;
    if (variant == FAINT_GLASS) {
        k->scene->materials[1].alpha = SCENE_ALPHA_BLEND;
        k->scene->materials[1].base_color[3] = 0.05f;
    }
}

TEST(thin_small_and_faint_things_that_can_be_seen_count) {
    for (int i = 0; i < ROUNDS * THIN_COUNT; i++) {
        scene s;
        kit k = kit_begin(&s);
        build_thin_thing(&k, i % THIN_COUNT);
        disguise_scene(&s, i / THIN_COUNT);
        scene_place(&s);
        dbox all;
        assert_true(stage_bounds(&s, SCENE_NONE, &all, &(failure){0}));
        assert_same_box(stage(&s, stage_default_options()).bounds, all, 1e-6);
        assert_int_equal(note_count, 0);
        scene_free(&s);
    }
}

// One texel in a thousand is solid, and no corner or sample of the sheet lies on it.
TEST(only_the_solid_texels_of_a_sheet_count) {
    for (scene_wrap wrap = SCENE_WRAP_REPEAT; wrap <= SCENE_WRAP_MIRROR; wrap++) {
        scene s;
        kit k = kit_begin(&s);
        scene_material *m = material_of(&s, add_sheet(&k, 0, 50));
        uint8_t *pixels = zeroed(1000, 4000);
        pixels[4 * (301 * 1000 + 707) + 3] = 255;
        *scene_add_image(&s) = (scene_image){1000, 1000, pixels};
        m->alpha = SCENE_ALPHA_MASK;
        m->textures[SCENE_SLOT_BASE_COLOR] = (scene_texture){
            .wrap_u = wrap, .uv_transform = {{1, 0, wrap == SCENE_WRAP_CLAMP ? 0 : -1}, {0, 1, 0}}};
        dbox box = stage(&s, stage_default_options()).bounds;
        assert_true(dbox_holds(box, (dvec3){wrap == SCENE_WRAP_MIRROR ? -20.75 : 20.75, 0, -19.85}));
        assert_near(dbox_diagonal(box), 0, 8);
        scene_free(&s);
    }
}

TEST(a_part_counts_only_while_it_has_a_size) {
    scene s;
    kit k = kit_begin(&s);
    add_box(&k, ZERO, ONE);
    add_box(&k, ZERO, ONE);
    // It waits far below with no size, and then grows beside the other.
    add_channel(&s, 1, SCENE_PATH_TRANSLATION, 3, (float[]){0, 1, 2}, (float[]){0, -50, 0, 2, 0, 0, 2, 0, 0},
                3);
    add_channel(&s, 1, SCENE_PATH_SCALE, 3, (float[]){0, 1, 2}, (float[]){0, 0, 0, 0, 0, 0, 1, 1, 1}, 3);
    stage_options options = stage_default_options();
    options.animation = 0;
    assert_same_box(stage(&s, options).bounds, (dbox){ZERO, {3, 1, 1}}, 1e-6);
    scene_free(&s);
}

TEST(a_joint_of_scale_zero_hides_its_vertices) {
    scene s;
    kit k = kit_begin(&s);
    shape_box(&k.shape, ZERO, ONE);
    shape_box(&k.shape, ZERO, ONE);
    add_shape(&k, affine_identity());
    add_skin(&s, (uint32_t[]){0, kit_node(&k, SCENE_NONE, shape_placed((dvec3){4, -2, 0}, 0, 0))}, 2);
    assert_same_box(stage(&s, stage_default_options()).bounds, (dbox){ZERO, ONE}, 1e-6);
    scene_free(&s);
}

// Either may be what the user looks at, so each must be able to have an origin of its own.
TEST(a_site_is_parted_from_a_marker_near_zero) {
    const dvec3 site = {452689, 120, -5399935};
    scene s;
    kit k = kit_begin(&s);
    shape_sphere(&k.shape, 0.01, 8, 4);
    uint32_t marker_triangles = k.shape.triangle_count;
    shape_box(&k.shape, site, dvec3_add(site, (dvec3){80, 12, 80}));
    add_shape(&k, affine_identity());
    assert_point(stage(&s, stage_default_options()).bounds.lo, site);
    assert_int_equal(s.instance_count, 2);
    assert_int_equal(s.meshes[s.instances[0].mesh].triangle_count, marker_triangles);
    assert_int_equal(s.meshes[s.instances[1].mesh].triangle_count, 12);
    assert_true(s.meshes[s.instances[1].mesh].positions[0] >= site.x);
    scene_free(&s);
}

// The far box is hidden, faded out, or under the clear end of a sliding texture.
TEST(what_an_animation_brings_into_sight_is_framed_only_with_it) {
    for (int round = 0; round < 5; round++) {
        scene s;
        kit k = kit_begin(&s);
        add_box(&k, ZERO, ONE);
        uint32_t far = add_box(&k, (dvec3){2, 0, 0}, (dvec3){3, 1, 1});
        scene_material *m = material_of(&s, far);
        if (round < 2) {
            reveal_node(&s, s.instances[far].node);
        } else if (round < 4) {
            m->alpha = SCENE_ALPHA_BLEND;
            m->base_color[3] = 0;
            FADE(&s, m, base_color, 1, 1, 1, 1);
        } else {
            scene_image *image = scene_add_image(&s);
            *image = (scene_image){4, 1, copy_of((uint8_t[16]){[7] = 255}, 16)};
            m->alpha = SCENE_ALPHA_MASK;
            m->textures[SCENE_SLOT_BASE_COLOR].image = 0;
            m->textures[SCENE_SLOT_BASE_COLOR].nearest = true;
            free(s.meshes[s.instances[far].mesh].uvs[0]);
            s.meshes[s.instances[far].mesh].uvs[0] = NULL;
            slide_texture(&s, m, SCENE_SLOT_BASE_COLOR, 0.375f);
        }
        stage_options options = stage_default_options();
        options.animation = round % 2 ? SCENE_NONE : 0;
        assert_near(stage(&s, options).bounds.hi.x, round % 2 ? 1 : 3, 1e-6);
        scene_free(&s);
    }
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_with_no_area_or_no_alpha_are_left_out),
        cmocka_unit_test(a_faint_part_counts_only_if_it_is_all_there_is),
        cmocka_unit_test(a_scene_of_only_those_is_a_failure_that_says_why),
        cmocka_unit_test(strays_are_left_out_and_that_is_said),
        cmocka_unit_test(thin_small_and_faint_things_that_can_be_seen_count),
        cmocka_unit_test(only_the_solid_texels_of_a_sheet_count),
        cmocka_unit_test(a_part_counts_only_while_it_has_a_size),
        cmocka_unit_test(a_joint_of_scale_zero_hides_its_vertices),
        cmocka_unit_test(a_site_is_parted_from_a_marker_near_zero),
        cmocka_unit_test(what_an_animation_brings_into_sight_is_framed_only_with_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
