// Tests which side of a skinned sheet is its front, and what morph targets and animated properties do to
// shading and shadows.
#include "awning.h"

#define JOINTS 3

// A sheet from -1 to 1 along X that faces up. Joint 0 is unused, joint 1 has an eighth of the weight, and
// joint 2 the rest.
static render_frame lay_skinned_sheet(scene *s, bool has_normals, bool is_wound_backward) {
    kit k = tabletop_begin(s);
    tabletop_sheet(&k, -1, 1, 0, paint_grey(GREY));
    scene_skin *skin = s->skins = zeroed(1, sizeof *skin);
    *skin = (scene_skin){JOINTS, zeroed(JOINTS, sizeof(uint32_t)), zeroed(JOINTS, sizeof(affine))};
    s->skin_count = 1;
    s->instances[0].skin = 0;
    s->instances[0].node = kit_moving_node(&k, SCENE_NONE);
    for (uint32_t i = 0; i < JOINTS; i++) {
        skin->joints[i] = kit_moving_node(&k, SCENE_NONE);
        skin->joint_from_mesh[i] = affine_identity();
    }
    scene_mesh *mesh = s->meshes;
    mesh->influence_count = 4;
    mesh->joints = zeroed(mesh->vertex_count, sizeof(uint16_t[4]));
    mesh->weights = zeroed(mesh->vertex_count, sizeof(float[4]));
    for (size_t v = 0; v < mesh->vertex_count; v++) {
        memcpy(mesh->joints + 4 * v, (uint16_t[4]){0, 1, 2}, sizeof(uint16_t[4]));
        memcpy(mesh->weights + 4 * v, (float[4]){0, 0.125f, 0.875f}, sizeof(float[4]));
        mesh->positions[3 * v] *= is_wound_backward ? -1 : 1;
    }
    if (!has_normals) {
        free(mesh->normals);
        mesh->normals = NULL;
    }
    return tabletop_finish(&k);
}

typedef struct rig_pose {
    double node, joints[JOINTS]; // These are scales along X.
} rig_pose;

// The unused joint is also too far away for a float to hold the sheet's place beside it.
static void take_pose(scene *s, rig_pose pose) {
    for (uint32_t i = 0; i <= JOINTS; i++)
        s->nodes[i < JOINTS ? s->skins->joints[i] : s->instances[0].node].parent_from_node =
            affine_from_trs((dvec3){i == 0 ? 1e12 : 0, 0, 0}, (dquat){0, 0, 0, 1},
                            (dvec3){i < JOINTS ? pose.joints[i] : pose.node, 1, 1});
    scene_pose(s, SCENE_NONE, 0);
}

// In every pose the sheet must show its sunlit front, and keep its width.
static void assert_front_shows(bool has_normals, bool is_wound_backward, const rig_pose *poses,
                               size_t count) {
    scene s;
    render_frame frame = lay_skinned_sheet(&s, has_normals, is_wound_backward);
    gnr_renderer_desc paths[MAX_PATHS];
    for (uint32_t path = 0, path_count = offered_visibilities(tabletop_setup(1), paths); path < path_count;
         path++) {
        renderer *r = start_renderer(&s, &paths[path]);
        for (size_t i = 0; i < count; i++) {
            take_pose(&s, poses[i]);
            shot taken = tabletop_draw(r, &frame);
            if (fabs(taken.linear[tabletop_pixel(0.5)][0] - GREY) > 0.004)
                fail_msg("pose %zu shows %g", i, taken.linear[tabletop_pixel(0.5)][0]);
            assert_grey(taken, -0.5, GREY);
            assert_grey(taken, 1.2, 0);
        }
        render_destroy(r);
    }
    scene_free(&s);
}

TEST(a_skin_keeps_its_fronts_however_its_joints_are_mirrored) {
    static const rig_pose poses[] = {
        {1, {1, 1, 1}},   {1, {-1, 1, 1}},  {1, {0, 1, 1}},  {-1, {-1, -1, -1}}, {-1, {1, -1, -1}},
        {1, {1, -1, -1}}, {1, {-1, -1, 1}}, {1, {1, 1, -1}}, {1, {1, 0, -1}},    {-1, {1, 1, 1}}};
    assert_front_shows(true, false, poses, COUNT_OF(poses));
    // Only normals can show that the last pose's node is not meant to wind the mesh.
    assert_front_shows(false, false, poses, COUNT_OF(poses) - 1);
}

TEST(a_mirror_that_is_baked_into_a_skin_keeps_its_fronts) {
    static const rig_pose poses[] = {{-1, {1, 1, 1}}, {-1, {-1, 1, 1}}, {1, {-1, -1, -1}}};
    assert_front_shows(true, true, poses, COUNT_OF(poses));
    assert_front_shows(false, true, poses, COUNT_OF(poses) - 1);
}

// The texture is white on its left and cyan on its right.
TEST(targets_move_colours_and_uvs) {
    scene s;
    kit k = tabletop_begin(&s);
    tabletop_sheet(&k, -1, 1, 0, paint_grey(1))->textures[SCENE_SLOT_BASE_COLOR].image = 0;
    scene_image *image = scene_add_image(&s);
    *image = picture_new(2, 1);
    memcpy(image->pixels, (uint8_t[8]){255, 255, 255, 255, 0, 255, 255, 255}, 8);
    add_colour_and_uv_targets(&s, (float[]){0.5f, 0.5f, 0.5f, 1}, (float[]){0, -0.5f, 4, 0});
    render_frame frame = tabletop_finish(&k);
    gnr_renderer_desc setup = tabletop_setup(1);
    renderer *r = start_renderer(&s, &setup);
    float *weights = s.nodes[s.instances[0].node].weights;
    weights[0] = 0.5f;
    shot taken = tabletop_draw(r, &frame);
    assert_linear(taken, 0, 0.5, 0.25, 1, 1);
    weights[0] = 0, weights[1] = 1;
    taken = tabletop_draw(r, &frame);
    assert_linear(taken, 0, 0, 0.5, 0.5, 1);
    render_destroy(r);
    scene_free(&s);
}

// A sheet shades a floor. One target clears it by its vertices, and one moves it to its texture's clear half.
TEST(shadows_follow_targets_that_change_alpha) {
    scene s;
    kit k = tabletop_begin(&s);
    scene_material *material = tabletop_sheet(&k, -1.5, -0.5, 1, paint_grey(1));
    material->alpha = SCENE_ALPHA_MASK;
    material->textures[SCENE_SLOT_BASE_COLOR].image = 0;
    tabletop_sheet(&k, -2, 2, 0, paint_grey(GREY));
    scene_image *image = scene_add_image(&s);
    *image = picture_new(2, 1);
    memcpy(image->pixels, (uint8_t[8]){255, 255, 255, 255, 255, 255, 255, 0}, 8);
    add_colour_and_uv_targets(&s, (float[]){1, 1, 1, 1}, (float[]){0, 0, 0, -1});
    render_frame frame = tabletop_finish(&k);
    gnr_renderer_desc setup = tabletop_setup(1);
    renderer *r = start_renderer(&s, &setup);
    const float poses[][3] = {{0.25f, 0, 1}, {0.75f, 0, 0}, {0, 0, 1}, {0, 1, 0}, {0, 0.25f, 1}};
    for (size_t i = 0; i < COUNT_OF(poses); i++) {
        memcpy(s.nodes[s.instances[0].node].weights, poses[i], sizeof(float[2]));
        bool is_solid = poses[i][2] > 0;
        shot taken = tabletop_draw(r, &frame);
        assert_grey(taken, -1, is_solid ? 1 : GREY);
        assert_grey(taken, 0, is_solid ? 0 : GREY);
    }
    render_destroy(r);
    scene_free(&s);
}

TEST(colours_textures_lobes_and_lights_follow_their_animation) {
    scene s;
    kit k = tabletop_begin(&s);
    scene_material *sheet = lay_awning(&k, SCENE_ALPHA_OPAQUE);
    s.instances[0].casts_shadow = false;
    sheet->textures[SCENE_SLOT_BASE_COLOR].image = 0;
    slide_texture(&s, sheet, SCENE_SLOT_BASE_COLOR, 0.5f);
    FADE(&s, sheet, diffuse_transmission, 0.5f);
    FADE(&s, &s.materials[1], base_color, 1, 1, 1, 1);
    FADE(&s, s.lights, intensity, s.lights->intensity / 4);
    assert_moments(&k, 1, false,
                   (moment[]){{0, 1, GREY}, {0.5, 0.5 * 0.75 * 0.625, 0.75 * 0.625}, {1, 0, 0.25}});
}

// Points and lines with no normals have such a material.
TEST(an_unlit_material_may_add_its_animated_emission) {
    scene s;
    kit k = tabletop_begin(&s);
    scene_material *sheet = lay_awning(&k, SCENE_ALPHA_OPAQUE);
    sheet->unlit = sheet->adds_emission = true;
    FADE(&s, sheet, base_color, 0, 0, 0, 1);
    FADE(&s, sheet, emissive, 0.5f, 0.5f, 0.5f);
    assert_moments(&k, 1, false, (moment[]){{0, 1, 0}, {0.5, 0.75, 0}, {1, 0.5, 0}});
}

TEST(shadows_follow_a_cutoff_and_a_sliding_cutout) {
    for (int slides = 0; slides < 2; slides++) {
        scene s;
        kit k = tabletop_begin(&s);
        scene_material *sheet = lay_awning(&k, SCENE_ALPHA_MASK);
        sheet->textures[SCENE_SLOT_BASE_COLOR].image = slides ? 0 : SCENE_NONE;
        if (slides)
            slide_texture(&s, sheet, SCENE_SLOT_BASE_COLOR, 0.5f);
        else
            FADE(&s, sheet, alpha_cutoff, 1.5f);
        assert_moments(&k, 1, false, (moment[]){{0, 1, 0}, {0.75, GREY, GREY}, {0.25, NAN, 0}});
    }
}

TEST(a_hidden_node_shows_no_mesh_and_gives_no_light) {
    for (int round = 0; round < 3; round++) {
        scene s;
        kit k = tabletop_begin(&s);
        lay_awning(&k, SCENE_ALPHA_OPAQUE);
        if (round == 1)
            add_colour_and_uv_targets(&s, (float[]){1, 1, 1, 1}, (float[]){0, 0, 0, 0});
        reveal_node(&s, round == 2 ? s.lights->node : s.instances->node);
        double unseen = round == 2 ? 0 : GREY;
        assert_moments(&k, 1, true, (moment[]){{0, unseen, unseen}, {1, 1, 0}, {0.25, unseen, unseen}});
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_skin_keeps_its_fronts_however_its_joints_are_mirrored),
        cmocka_unit_test(a_mirror_that_is_baked_into_a_skin_keeps_its_fronts),
        cmocka_unit_test(targets_move_colours_and_uvs),
        cmocka_unit_test(shadows_follow_targets_that_change_alpha),
        cmocka_unit_test(colours_textures_lobes_and_lights_follow_their_animation),
        cmocka_unit_test(an_unlit_material_may_add_its_animated_emission),
        cmocka_unit_test(shadows_follow_a_cutoff_and_a_sliding_cutout),
        cmocka_unit_test(a_hidden_node_shows_no_mesh_and_gives_no_light),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, open_test_device, close_test_device);
}
