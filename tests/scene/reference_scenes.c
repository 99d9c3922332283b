#include "scene/reference/reference.h"
#include "scene/shapes.h"

#include "support/unit.h"

#include <stdlib.h>
#include <string.h>

// Stands in for the helmet: a box 4 m tall, far from its file's origin.
static scene make_model(void) {
    scene model = {0};
    shape_builder b = shape_begin();
    shape_box(&b, (dvec3){-1, -2, -1}, (dvec3){1, 2, 1});
    assert_int_equal(shape_finish(&b, &model, SHAPE_NORMALS | SHAPE_UVS), 0);
    assert_non_null(scene_add_material(&model));
    assert_non_null(scene_add_node(&model, SCENE_NONE, shape_at(50, 7, 0)));
    assert_non_null(scene_add_instance(&model, 0, 0, 0));
    scene_place(&model);
    return model;
}

static scene build(const char *name) {
    scene model = make_model();
    scene s;
    failure why;
    const reference_scene *reference = reference_find(name);
    assert_non_null(reference);
    if (!reference->build(&s, &(reference_options){.model = &model, .scale = 1}, &why))
        fail_msg("%s", why.message);
    scene_free(&model);
    return s;
}

static dvec3 node_column(const scene *s, uint32_t node, int column) {
    return affine_column(&s->nodes[node].world_from_node, column);
}

static double distance(dvec3 a, dvec3 b) {
    return dvec3_length(dvec3_sub(a, b));
}

static void assert_valid_mesh(const scene_mesh *mesh) {
    assert_true(mesh->triangle_count > 0);
    for (size_t i = 0; i < 3 * (size_t)mesh->triangle_count; i++)
        assert_true(mesh->indices[i] < mesh->vertex_count);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        assert_true(dvec3_is_finite(dvec3_from_floats(mesh->positions + 3 * i)));
        assert_near(dvec3_length(dvec3_from_floats(mesh->normals + 3 * i)), 1, 1e-5);
    }
}

static void assert_valid_instance(const scene *s, const scene_instance *instance) {
    assert_true(instance->mesh < s->mesh_count && instance->material < s->material_count);
    assert_true(affine_is_finite(&s->nodes[instance->node].world_from_node));
    const scene_mesh *mesh = &s->meshes[instance->mesh];
    const scene_material *material = &s->materials[instance->material];
    assert_true(material->alpha == SCENE_ALPHA_OPAQUE ||
                material->textures[SCENE_SLOT_BASE_COLOR].image != SCENE_NONE);
    for (int slot = 0; slot < SCENE_SLOT_COUNT; slot++)
        if (material->textures[slot].image != SCENE_NONE) {
            assert_true(material->textures[slot].image < s->image_count && mesh->uvs[0]);
            assert_true(slot != SCENE_SLOT_NORMAL || mesh->tangents);
        }
}

static void assert_same_floats(const float *a, const float *b, size_t count) {
    assert_true(!a == !b);
    if (a)
        assert_memory_equal(a, b, count * sizeof *a);
}

static void assert_same_pose(const scene *a, const scene *b) {
    assert_int_equal(a->node_count, b->node_count);
    for (uint32_t i = 0; i < a->node_count; i++)
        assert_memory_equal(&a->nodes[i].world_from_node, &b->nodes[i].world_from_node, sizeof(affine));
}

static void assert_same_content(const scene *a, const scene *b) {
    assert_true(a->mesh_count == b->mesh_count && a->image_count == b->image_count);
    for (uint32_t i = 0; i < a->mesh_count; i++) {
        size_t vertices = a->meshes[i].vertex_count;
        assert_int_equal(vertices, b->meshes[i].vertex_count);
        assert_same_floats(a->meshes[i].positions, b->meshes[i].positions, 3 * vertices);
        assert_same_floats(a->meshes[i].colors, b->meshes[i].colors, 4 * vertices);
        assert_same_floats(a->meshes[i].uvs[0], b->meshes[i].uvs[0], 2 * vertices);
    }
    for (uint32_t i = 0; i < a->image_count; i++)
        assert_memory_equal(a->images[i].pixels, b->images[i].pixels,
                            (size_t)4 * a->images[i].width * a->images[i].height);
    assert_int_equal(a->instance_count, b->instance_count);
    assert_memory_equal(a->instances, b->instances, a->instance_count * sizeof *a->instances);
}

static void assert_jumping_equals_playing(scene *jumped, scene *played) {
    const int frames = 37;
    double step = played->drive_duration / 100;
    dvec3 start = node_column(played, played->cameras[0].node, 3);
    for (int frame = 0; frame <= frames; frame++)
        scene_pose(played, SCENE_NONE, frame * step);
    assert_true(distance(start, node_column(played, played->cameras[0].node, 3)) > 0.1);
    scene_pose(jumped, SCENE_NONE, frames * step);
    // Placing every node shows any that the drive touches and that is not marked as moving.
    scene_place(jumped);
    assert_same_pose(jumped, played);
}

static void assert_shifts_whole(scene *shifted, scene *still) {
    shifted->origin = (dvec3){100032, 0, 100032};
    scene_place(shifted);
    scene_pose(shifted, SCENE_NONE, 1.5);
    scene_pose(still, SCENE_NONE, 1.5);
    for (uint32_t i = 0; i < still->node_count; i++)
        assert_near(
            distance(node_column(shifted, i, 3), dvec3_add(node_column(still, i, 3), shifted->origin)), 0,
            1e-9);
}

TEST(every_scene_is_valid_repeatable_and_a_function_of_time) {
    uint32_t count;
    const reference_scene *list = reference_list(&count);
    assert_int_equal(count, 12);
    for (uint32_t i = 0; i < count; i++) {
        scene a = build(list[i].name);
        scene b = build(list[i].name);
        assert_true(a.has_look && a.camera_count == 1 && a.light_count > 0 && a.drive_duration > 0);
        for (uint32_t mesh = 0; mesh < a.mesh_count; mesh++)
            assert_valid_mesh(&a.meshes[mesh]);
        for (uint32_t instance = 0; instance < a.instance_count; instance++)
            assert_valid_instance(&a, &a.instances[instance]);
        assert_same_content(&a, &b);
        scene_pose(&b, SCENE_NONE, 0);
        assert_same_pose(&a, &b);
        assert_jumping_equals_playing(&a, &b);
        assert_shifts_whole(&a, &b);
        scene_free(&a);
        scene_free(&b);
    }
}

TEST(an_unknown_name_finds_nothing) {
    assert_null(reference_find("town.glb"));
    assert_null(reference_find(""));
}

TEST(shadows_is_what_the_analytic_oracle_assumes) {
    scene s = build("shadows");
    const scene_mesh *sphere = &s.meshes[1];
    assert_int_equal(sphere->triangle_count, 48 * (2 * 24 - 2));
    for (size_t i = 0; i < sphere->vertex_count; i++) {
        dvec3 out = dvec3_sub(dvec3_from_floats(sphere->positions + 3 * i), (dvec3){0, 1, 0});
        assert_near(distance(dvec3_scale(out, 2), dvec3_from_floats(sphere->normals + 3 * i)), 0, 1e-6);
    }
    assert_near(distance(node_column(&s, s.lights[0].node, 2), dvec3_normalize((dvec3){-0.5, 1, 0.3})), 0,
                1e-15);
    assert_near(distance(node_column(&s, s.lights[1].node, 3), (dvec3){1.5, 2.5, 1}), 0, 0);
    assert_near(distance(node_column(&s, s.cameras[0].node, 3), (dvec3){0, 2.4, 3}), 0, 0);
    assert_near(distance(node_column(&s, s.cameras[0].node, 2), dvec3_normalize((dvec3){0, 1.95, 3.4})), 0,
                1e-15);
    scene_free(&s);
}

static int compare_images(const void *a, const void *b) {
    const scene_image *first = a;
    const scene_image *second = b;
    return memcmp(first->pixels, second->pixels, (size_t)4 * first->width * first->height);
}

TEST(texture_wall_shows_ten_thousand_distinct_images) {
    scene s = build("texture-wall");
    assert_int_equal(s.image_count, 10000);
    for (uint32_t i = 0; i < s.image_count; i++)
        assert_int_equal(s.materials[s.instances[i].material].textures[SCENE_SLOT_BASE_COLOR].image, i);
    qsort(s.images, s.image_count, sizeof *s.images, compare_images);
    for (uint32_t i = 1; i < s.image_count; i++)
        assert_int_not_equal(compare_images(&s.images[i - 1], &s.images[i]), 0);
    scene_free(&s);
}

// Its times are compared from release to release, so these figures may not change.
TEST(the_forests_differ_only_in_their_alpha_mode) {
    scene masked = build("forest");
    scene blended = build("forest-blend");
    assert_same_content(&masked, &blended);
    assert_int_equal(masked.light_count, 1 + 100);
    size_t crowns = 0, triangles = 0;
    for (const scene_instance *i = masked.instances; i < masked.instances + masked.instance_count; i++) {
        bool is_crown = masked.materials[i->material].alpha == SCENE_ALPHA_MASK;
        assert_int_equal(blended.materials[i->material].alpha,
                         is_crown ? SCENE_ALPHA_BLEND : SCENE_ALPHA_OPAQUE);
        crowns += is_crown;
        triangles += is_crown ? masked.meshes[i->mesh].triangle_count : 0;
    }
    assert_int_equal(crowns, 2500);
    assert_int_equal(triangles, 2500 * 2240);
    scene_free(&masked);
    scene_free(&blended);
}

TEST(every_instance_of_the_orrery_moves) {
    scene before = build("orrery");
    scene after = build("orrery");
    scene_pose(&after, SCENE_NONE, 1);
    assert_int_equal(after.light_count, 4);
    for (uint32_t i = 0; i < after.instance_count; i++) {
        uint32_t node = after.instances[i].node;
        assert_true(distance(node_column(&before, node, 0), node_column(&after, node, 0)) > 0.01);
    }
    scene_free(&before);
    scene_free(&after);
}

TEST(helmet_stands_twelve_copies_on_the_ground) {
    scene s = build("helmet");
    assert_int_equal(s.instance_count, 12 + 1);
    assert_int_equal(s.light_count, 1 + 4);
    for (uint32_t i = 0; i < 12; i++) {
        dbox box =
            dbox_mapped((dbox){{-1, -2, -1}, {1, 2, 1}}, &s.nodes[s.instances[i].node].world_from_node);
        assert_near(box.lo.y, 0, 1e-12);
        assert_near(box.hi.y, 1, 1e-12);
        assert_true(dvec3_length(dbox_centre(box)) < 4);
    }
    scene_free(&s);
}

TEST(helmet_refuses_a_missing_or_empty_model) {
    scene s;
    failure why;
    assert_false(reference_find("helmet")->build(&s, &(reference_options){0}, &why));
    assert_non_null(strstr(why.message, "SciFiHelmet"));
    assert_false(reference_find("helmet")->build(&s, &(reference_options){.model = &(scene){0}}, &why));
    assert_non_null(strstr(why.message, "empty"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_scene_is_valid_repeatable_and_a_function_of_time),
        cmocka_unit_test(an_unknown_name_finds_nothing),
        cmocka_unit_test(shadows_is_what_the_analytic_oracle_assumes),
        cmocka_unit_test(texture_wall_shows_ten_thousand_distinct_images),
        cmocka_unit_test(the_forests_differ_only_in_their_alpha_mode),
        cmocka_unit_test(every_instance_of_the_orrery_moves),
        cmocka_unit_test(helmet_stands_twelve_copies_on_the_ground),
        cmocka_unit_test(helmet_refuses_a_missing_or_empty_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
