#include "support/scenes.h"

#include "gltf/gltf.h"

static scene make_vase(void) {
    static const shape_ring outline[] = {{0, 0.9},     {0.14, 0.9}, {0.26, 1},    {0.12, 0.78}, {0.3, 0.6},
                                         {0.36, 0.42}, {0.28, 0.2}, {0.12, 0.06}, {0.2, 0},     {0, 0}};
    scene vase;
    kit k = kit_begin(&vase);
    shape_lathe(&k.shape, outline, COUNT_OF(outline), 24);
    kit_place(&k, kit_mesh(&k, SHAPE_NORMALS), kit_material(&k, paint_grey(0.7), 0.4), affine_identity());
    scene_place(&vase);
    return vase;
}

scene reference_named(const char *name) {
    const reference_scene *reference = reference_find(name);
    assert_non_null(reference);
    scene s, vase = make_vase();
    failure why;
    if (!reference->build(&s, &(reference_options){.model = &vase, .scale = 1}, &why))
        fail_msg("%s", why.message);
    scene_free(&vase);
    return s;
}

int test_each_reference_scene(CMUnitTestFunction test, CMFixtureFunction set_up,
                              CMFixtureFunction tear_down) {
    uint32_t count;
    const reference_scene *references = reference_list(&count);
    struct CMUnitTest *tests = zeroed(count, sizeof *tests);
    size_t test_count = 0;
    // `forest-blend` is `forest` with one flag changed, and the tests of translucency cover that for less.
    for (const reference_scene *r = references; r < references + count; r++)
        if (r != reference_find("forest-blend"))
            tests[test_count++] = (struct CMUnitTest){r->name, test, .initial_state = (void *)r->name};
    int failed = _cmocka_run_group_tests("reference scenes", tests, test_count, set_up, tear_down);
    free(tests);
    return failed;
}

bool has_alpha(const scene *s) {
    for (uint32_t i = 0; i < s->material_count; i++)
        if (s->materials[i].alpha != SCENE_ALPHA_OPAQUE)
            return true;
    return false;
}

scene load_model(const char *path) {
    scene s;
    failure why;
    if (!gltf_load(path, NULL, &s, NULL, &why))
        fail_msg("%s", why.message);
    return s;
}

void finish_with_camera(kit *k, dvec3 eye, dvec3 target) {
    uint32_t node = kit_node(k, SCENE_NONE, affine_look_at(eye, target));
    assert_true(kit_added(k, scene_add_camera(k->scene, node)));
    k->scene->has_look = true;
    scene_place(k->scene);
}

scene_light *add_spot(kit *k, dvec3 position, dvec3 target, double inner_cone, double outer_cone) {
    uint32_t node = kit_node(k, SCENE_NONE, affine_look_at(position, target));
    scene_light *spot = scene_add_light(k->scene, SCENE_LIGHT_SPOT, node);
    assert_non_null(spot);
    spot->inner_cone = (float)inner_cone;
    spot->outer_cone = (float)outer_cone;
    return spot;
}

static dvec3 paint_white(double u, double v, const void *context) {
    (void)u, (void)v, (void)context;
    return paint_grey(1);
}

uint32_t add_alpha_image(kit *k, uint32_t width, uint32_t height, const uint8_t *alphas) {
    uint32_t image = kit_image(k, width, height, paint_white, NULL);
    for (uint32_t i = 0; i < width * height; i++)
        k->scene->images[image].pixels[4 * i + 3] = alphas[i];
    return image;
}

uint32_t add_cutout_material(kit *k, uint32_t seed) {
    uint8_t alphas[7 * 5];
    for (uint32_t i = 0; i < COUNT_OF(alphas); i++)
        alphas[i] = (uint8_t)(256 * paint_chance(seed, i));
    uint32_t image = add_alpha_image(k, 7, 5, alphas), material = kit_textured(k, image, 1);
    kit_last_material(k)->alpha = SCENE_ALPHA_MASK;
    kit_last_material(k)->alpha_cutoff = 0.3f + 0.05f * (float)(seed % 5);
    float cosine = 1.7f * cosf((float)seed), sine = 1.7f * sinf((float)seed);
    kit_last_material(k)->textures[SCENE_SLOT_BASE_COLOR] =
        (scene_texture){.image = image,
                        .wrap_u = (scene_wrap)(seed % 3),
                        .wrap_v = (scene_wrap)((seed + 1) % 3),
                        .nearest = seed % 2,
                        .uv_transform = {{cosine, -sine, 0.4f - (cosine - sine) / 2},
                                         {sine, cosine, 0.6f - (cosine + sine) / 2}}};
    return material;
}

void move_scene(scene *s, const affine *map) {
    for (uint32_t i = 0; i < s->node_count; i++)
        if (s->nodes[i].parent == SCENE_NONE)
            s->nodes[i].parent_from_node = affine_multiply(map, &s->nodes[i].parent_from_node);
    scene_place(s);
}

void shift_scene(scene *s, dvec3 origin) {
    s->origin = origin;
    scene_place(s);
}
