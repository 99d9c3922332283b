// What a host of render.h builds, changes, draws and reads.
#include "yard.h"

#include <string.h>

typedef struct floats {
    float at[YARD_AREA][4];
} floats;

typedef struct picture {
    uint8_t at[YARD_AREA][4];
} picture;

static void draw(gnr_renderer *r, uint32_t outputs) {
    gnr_camera camera = yard_camera();
    gnr_frame_desc frame = gnr_default_frame();
    frame.outputs = outputs;
    frame.keeps_floats = true;
    assert_works(gnr_draw(r, &camera, &frame, error));
}

static floats read_floats(gnr_renderer *r, gnr_output output) {
    floats got;
    assert_works(gnr_read(r, output, GNR_FORMAT_FLOAT, &got, sizeof got, error));
    return got;
}

static picture read_picture(gnr_renderer *r, gnr_output output) {
    picture got;
    assert_works(gnr_read(r, output, GNR_FORMAT_SRGB8, &got, sizeof got, error));
    return got;
}

static picture staged_view(gnr_renderer *r) {
    assert_works(gnr_draw(r, NULL, NULL, error));
    return read_picture(r, GNR_OUTPUT_PICTURE);
}

static bool are_same(picture a, picture b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

// The roof is halfway up to the lamp, so its shadow is twice its size. Every edge lies between pixels.
static void assert_yard(gnr_renderer *r, double roof_x, double lamp_x, bool has_shadow) {
    draw(r, GNR_OUTPUT_LIGHT | GNR_OUTPUT_DEPTH);
    floats light = read_floats(r, GNR_OUTPUT_LIGHT), depth = read_floats(r, GNR_OUTPUT_DEPTH);
    for (size_t row = 0; row < YARD_SIDE; row++) {
        for (size_t column = 0; column < YARD_SIDE; column++) {
            double x = ((double)column + 0.5) / 4 - 4, z = ((double)row + 0.5) / 4 - 4;
            bool is_roof = fabs(x - roof_x) < 1 && fabs(z) < 1;
            bool is_hidden = has_shadow && !is_roof && fabs(x - (2 * roof_x - lamp_x)) < 2 && fabs(z) < 2;
            assert_near(depth.at[row * YARD_SIDE + column][0], is_roof ? 9 : 10, 1e-4);
            assert_near(light.at[row * YARD_SIDE + column][0], !is_hidden, 0);
        }
    }
}

static void move_roof(gnr_scene *scene, double x) {
    gnr_instance_desc roof = gnr_default_instance();
    assert_works(gnr_get_instance(scene, YARD_ROOF, &roof, error));
    roof.world_from_object[0][3] = x;
    assert_works(gnr_set_instance(scene, YARD_ROOF, &roof, error));
}

static void move_lamp(gnr_scene *scene, double x) {
    gnr_light_desc lamp = gnr_default_light();
    assert_works(gnr_get_light(scene, 0, &lamp, error));
    lamp.position[0] = x;
    assert_works(gnr_set_light(scene, 0, &lamp, error));
}

static gnr_scene *stage_reference(const char *name, const gnr_stage_desc *stage) {
    gnr_load_desc load = gnr_default_load();
    load.reference = name;
    gnr_scene *scene = gnr_load_scene(&load, error);
    assert_works(scene && gnr_stage_scene(scene, stage, error));
    return scene;
}

static void finish_with(gnr_renderer *r, gnr_scene *scene) {
    gnr_destroy_renderer(r);
    gnr_destroy_scene(scene);
}

TEST(every_renderer_follows_an_instance_and_a_light_as_they_move) {
    for (int is_shifted = 0; is_shifted < 2; is_shifted++) {
        gnr_scene *scene = yard_create(3, 3);
        move_roof(scene, 0);
        move_lamp(scene, 0);
        gnr_stage_desc stage = gnr_default_stage();
        stage.shift[0] = stage.shift[1] = is_shifted * 3e6;
        assert_works(gnr_stage_scene(scene, &stage, error));
        gnr_renderer *r = yard_renderer(scene), *other = yard_renderer(scene);
        assert_yard(r, 0, 0, true);
        uint32_t nodes = 0;
        for (int step = 1; step <= 3; step++) {
            move_lamp(scene, 0.5 * step);
            assert_yard(r, -0.25 * (step - 1), 0.5 * step, true);
            move_roof(scene, -0.25 * step);
            assert_yard(r, -0.25 * step, 0.5 * step, true);
            nodes = step == 1 ? contents_of(scene).node_count : nodes;
            assert_int_equal(contents_of(scene).node_count, nodes);
        }
        assert_yard(other, -0.75, 1.5, true);
        gnr_destroy_renderer(other);
        finish_with(r, scene);
    }
}

TEST(a_shadow_can_be_switched_off_and_a_caster_added_between_frames) {
    gnr_scene *scene = yard_staged(0, 1);
    gnr_renderer *r = yard_renderer(scene);
    gnr_instance_desc roof = gnr_default_instance();
    assert_works(gnr_get_instance(scene, YARD_ROOF, &roof, error));
    roof.casts_shadow = false;
    assert_works(gnr_set_instance(scene, YARD_ROOF, &roof, error));
    assert_yard(r, 0, 1, false);
    roof.casts_shadow = true;
    uint32_t index;
    assert_works(gnr_add_instance(scene, &roof, &index, error));
    assert_int_equal(index, 2);
    assert_yard(r, 0, 1, true);
    finish_with(r, scene);
}

TEST(a_changed_scene_is_drawn_as_one_that_was_built_so) {
    gnr_scene *changed = yard_staged(0, 0), *built = yard_staged(1, -2);
    gnr_renderer *r = yard_renderer(changed), *fresh = yard_renderer(built);
    draw(r, GNR_OUTPUT_PICTURE);
    picture before = read_picture(r, GNR_OUTPUT_PICTURE);
    move_roof(changed, 1);
    move_lamp(changed, -2);
    gnr_light_desc sun = gnr_default_light();
    sun.intensity = 5000;
    assert_works(gnr_add_light(changed, &sun, NULL, error) && gnr_add_light(built, &sun, NULL, error));
    gnr_camera camera = yard_camera();
    assert_works(gnr_meter_fill(changed, &camera, GNR_NONE, 1, error) &&
                 gnr_meter_fill(built, &camera, GNR_NONE, 1, error));
    assert_true(are_same(before, read_picture(r, GNR_OUTPUT_PICTURE)));
    draw(r, GNR_OUTPUT_PICTURE);
    draw(fresh, GNR_OUTPUT_PICTURE);
    assert_false(are_same(before, read_picture(r, GNR_OUTPUT_PICTURE)));
    assert_true(are_same(read_picture(r, GNR_OUTPUT_PICTURE), read_picture(fresh, GNR_OUTPUT_PICTURE)));
    finish_with(r, changed);
    finish_with(fresh, built);
}

TEST(outputs_drawn_together_are_those_drawn_alone) {
    static const gnr_output outputs[] = {GNR_OUTPUT_PICTURE, GNR_OUTPUT_NORMALS, GNR_OUTPUT_DEPTH};
    gnr_scene *scene = yard_staged(0, 1);
    gnr_renderer *together = yard_renderer(scene), *alone = yard_renderer(scene);
    draw(together, outputs[0] | outputs[1] | outputs[2]);
    for (int i = 0; i < 3; i++) {
        draw(alone, outputs[i]);
        floats ours = read_floats(together, outputs[i]), theirs = read_floats(alone, outputs[i]);
        assert_memory_equal(&ours, &theirs, sizeof ours);
        assert_true(are_same(read_picture(together, outputs[i]), read_picture(alone, outputs[i])));
    }
    assert_near(read_floats(together, GNR_OUTPUT_NORMALS).at[0][1], 1, 1e-6);
    gnr_destroy_renderer(alone);
    finish_with(together, scene);
}

typedef struct watch {
    double done, limit; // The callback cancels the frame once `done` is past `limit`.
    uint32_t calls_in_third[3];
} watch;

static bool take_progress(void *user, double done) {
    watch *w = user;
    assert_true(done >= w->done && done < 1);
    w->done = done;
    w->calls_in_third[(int)(3 * done)]++;
    return done <= w->limit;
}

// Each output needs twice the budget for its visibility alone, so each takes several submissions.
TEST(progress_rises_through_all_the_outputs_and_can_cancel_the_frame) {
    gnr_scene *scene = yard_staged(0, 1);
    gnr_renderer_desc desc = gnr_default_renderer();
    desc.width = desc.height = 256;
    desc.visibility = GNR_VISIBILITY_TRACED;
    desc.memory_budget = GNR_MIN_MEMORY_BUDGET;
    gnr_device *vulkan = open_vulkan_device();
    gnr_renderer *r = gnr_create_renderer(vulkan, scene, &desc, error);
    assert_works(r);
    watch whole = {.limit = 1}, cancelled = {.limit = 1 / 3.0};
    gnr_frame_desc frame = gnr_default_frame();
    frame.outputs = GNR_OUTPUT_PICTURE | GNR_OUTPUT_LIGHT | GNR_OUTPUT_DEPTH;
    frame.sky_rays = 0;
    frame.progress = take_progress;
    frame.user = &whole;
    assert_works(gnr_draw(r, NULL, &frame, error));
    assert_true(whole.calls_in_third[0] && whole.calls_in_third[1] && whole.calls_in_third[2]);

    frame.user = &cancelled;
    assert_false(gnr_draw(r, NULL, &frame, error));
    assert_string_equal(error, "the frame was cancelled");
    assert_true(cancelled.calls_in_third[1] == 1 && cancelled.calls_in_third[2] == 0);
    assert_false(gnr_finish(r, NULL, error));
    assert_works(gnr_resize_renderer(r, YARD_SIDE, YARD_SIDE, error));
    assert_yard(r, 0, 1, true);
    finish_with(r, scene);
    gnr_close_device(vulkan);
}

TEST(a_texture_and_vertex_colours_multiply_the_base_colour) {
    static const uint8_t texels[] = {255, 255, 0, 255, 0, 255, 255, 255};
    static const float uvs[] = {0, 0, 0, 1, 1, 1, 1, 0};
    static const float colors[] = {0.5f, 1, 1, 1, 0.5f, 1, 1, 1, 0.5f, 1, 1, 1, 0.5f, 1, 1, 1};
    gnr_scene *scene = yard_staged(0, 0);
    gnr_mesh_desc mesh = square_mesh();
    mesh.uvs = uvs;
    mesh.colors = colors;
    gnr_material_desc material = gnr_default_material();
    material.unlit = true;
    material.texels = texels;
    material.texture_width = 2;
    material.texture_height = 1;
    gnr_instance_desc card = gnr_default_instance();
    card.world_from_object[0][0] = card.world_from_object[2][2] = 4.25;
    card.world_from_object[1][3] = 5;
    assert_works(gnr_add_mesh(scene, &mesh, &card.mesh, error) &&
                 gnr_add_material(scene, &material, &card.material, error) &&
                 gnr_add_instance(scene, &card, NULL, error));
    gnr_renderer *r = yard_renderer(scene);
    draw(r, GNR_OUTPUT_PICTURE);
    // The texels' centres are at x = -2.125 and 2.125.
    floats got = read_floats(r, GNR_OUTPUT_PICTURE);
    for (int channel = 0; channel < 3; channel++) {
        assert_near(got.at[7][channel], ((double[]){0.4, 0.8, 0})[channel], 0.01);
        assert_near(got.at[24][channel], ((double[]){0, 0.8, 0.8})[channel], 0.01);
    }
    finish_with(r, scene);
}

TEST(setting_what_was_got_leaves_a_scene_in_motion) {
    gnr_scene *scene = stage_reference("orrery", NULL);
    gnr_renderer *r = yard_renderer(scene);
    gnr_pose_desc later = gnr_default_pose();
    later.time = 2;
    picture start = staged_view(r);
    assert_works(gnr_pose_scene(scene, &later, error));
    picture wanted = staged_view(r);
    assert_false(are_same(start, wanted));

    assert_works(gnr_pose_scene(scene, NULL, error));
    gnr_instance_desc instance = gnr_default_instance();
    gnr_light_desc light = gnr_default_light();
    for (uint32_t i = 0; gnr_get_instance(scene, i, &instance, NULL); i++)
        assert_works(gnr_set_instance(scene, i, &instance, error));
    for (uint32_t i = 0; gnr_get_light(scene, i, &light, NULL); i++)
        assert_works(gnr_set_light(scene, i, &light, error));
    double low[3], high[3];
    assert_works(gnr_pose_scene(scene, &later, error) && gnr_measure_bounds(scene, low, high, error));
    assert_true(are_same(staged_view(r), wanted));
    finish_with(r, scene);
}

TEST(no_earlier_pose_shows_through) {
    gnr_scene *scene = stage_reference("shadows", NULL);
    gnr_renderer *r = yard_renderer(scene);
    picture staged = staged_view(r);
    for (int is_night = 0; is_night < 2; is_night++) {
        gnr_pose_desc pose = gnr_default_pose();
        pose.key = is_night ? NAN : 500;
        pose.turn_sun[0] = pose.turn_sun[1] = is_night ? -20 : NAN;
        assert_works(gnr_pose_scene(scene, &pose, error));
        assert_false(are_same(staged_view(r), staged));
        assert_works(gnr_pose_scene(scene, NULL, error));
        assert_true(are_same(staged_view(r), staged));
    }
    finish_with(r, scene);
}

TEST(the_staged_sun_keeps_what_it_is_set_to_through_later_poses) {
    gnr_stage_desc stage = gnr_default_stage();
    stage.turn_sun[0] = stage.turn_sun[1] = -10;
    gnr_scene *scene = stage_reference("shadows", &stage);
    gnr_stage_info staged = gnr_default_stage_info();
    gnr_light_desc sun = gnr_default_light();
    assert_works(gnr_get_stage_info(scene, &staged, error) && gnr_get_light(scene, staged.sun, &sun, error));
    assert_true(sun.intensity > 0);
    assert_near(staged.sun_bearing[1], -10, 1e-9);
    sun.intensity = 123;
    memcpy(sun.direction, (double[]){-2, -2, 0}, sizeof sun.direction);
    assert_works(gnr_set_light(scene, staged.sun, &sun, error) && gnr_pose_scene(scene, NULL, error) &&
                 gnr_get_stage_info(scene, &staged, error) && gnr_get_light(scene, staged.sun, &sun, error));
    assert_near(sun.intensity, 123, 0);
    assert_near(staged.sun_bearing[0], 90, 1e-9);
    assert_near(staged.sun_bearing[1], 45, 1e-9);
    gnr_destroy_scene(scene);
}

static gnr_scene *load_file(const char *path) {
    gnr_load_desc load = gnr_default_load();
    load.path = path;
    gnr_scene *scene = gnr_load_scene(&load, error);
    assert_works(scene);
    return scene;
}

static size_t count_covered(gnr_renderer *r, const gnr_camera *camera) {
    gnr_frame_desc frame = gnr_default_frame();
    frame.outputs = GNR_OUTPUT_DEPTH;
    frame.keeps_floats = true;
    assert_works(gnr_draw(r, camera, &frame, error));
    floats depth = read_floats(r, GNR_OUTPUT_DEPTH);
    size_t count = 0;
    for (size_t i = 0; i < YARD_AREA; i++)
        count += depth.at[i][3] > 0;
    return count;
}

static uint32_t add_clear_material(gnr_scene *scene) {
    gnr_material_desc material = gnr_default_material();
    material.alpha_mode = GNR_ALPHA_MASK;
    material.base_color[3] = 0;
    uint32_t index = GNR_NONE;
    assert_works(gnr_add_material(scene, &material, &index, error));
    return index;
}

// One square is in view, and has these ids.
static void assert_only_ids(gnr_renderer *r, const gnr_camera *camera, int32_t instance, int32_t object) {
    gnr_frame_desc frame = gnr_default_frame();
    frame.outputs = GNR_OUTPUT_INSTANCE_IDS | GNR_OUTPUT_OBJECT_IDS;
    frame.keeps_floats = true;
    int32_t instances[YARD_AREA] = {0}, objects[YARD_AREA] = {0};
    assert_works(
        gnr_draw(r, camera, &frame, error) &&
        gnr_read(r, GNR_OUTPUT_INSTANCE_IDS, GNR_FORMAT_VALUES, instances, sizeof instances, error) &&
        gnr_read(r, GNR_OUTPUT_OBJECT_IDS, GNR_FORMAT_VALUES, objects, sizeof objects, error));
    size_t count = 0;
    for (size_t i = 0; i < YARD_AREA; i++) {
        assert_true(instances[i] == 0 || instances[i] == instance);
        assert_int_equal(objects[i], instances[i] ? object : 0);
        count += instances[i] != 0;
    }
    assert_int_equal(count, 64);
}

// Staging cuts a mesh that has a site in map coordinates and a marker near the origin.
TEST(an_instance_that_staging_cuts_is_still_one_object) {
    float positions[5][6][3];
    gnr_mesh_desc square = square_mesh(), mesh = gnr_default_mesh();
    for (size_t i = 0; i < 5 * 6 * 3; i++) {
        size_t copy = i / 18, corner = i / 3 % 6, axis = i % 3;
        float offset = copy == 0 || axis == 1 ? 0 : 4e6f + (axis == 0 ? 20 * (float)(copy - 1) : 0);
        positions[copy][corner][axis] = square.positions[(size_t)3 * square.indices[corner] + axis] + offset;
    }
    mesh.vertex_count = 30;
    mesh.triangle_count = 10;
    mesh.positions = (const float *)positions;
    gnr_scene *scene = gnr_create_scene(error);
    gnr_instance_desc instance = gnr_default_instance();
    gnr_stage_desc stage = gnr_default_stage();
    stage.ground = GNR_GROUND_OFF;
    assert_works(gnr_add_mesh(scene, &mesh, NULL, error) && gnr_add_instance(scene, &instance, NULL, error) &&
                 gnr_stage_scene(scene, &stage, error));
    gnr_scene_info info = contents_of(scene);
    assert_true(info.instance_count == 1 && info.mesh_count == 1 && info.stored_triangle_count == 10);

    gnr_renderer *r = yard_renderer(scene);
    gnr_camera at_marker = yard_camera(), at_site = at_marker;
    at_site.world_from_camera[0][3] = at_site.world_from_camera[2][3] = 4e6;
    assert_int_equal(count_covered(r, &at_marker) + count_covered(r, &at_site), 128);
    assert_only_ids(r, &at_marker, 1, 1);
    assert_only_ids(r, &at_site, 1, 1);
    instance.material = add_clear_material(scene);
    assert_works(gnr_set_instance(scene, 0, &instance, error));
    assert_int_equal(count_covered(r, &at_marker) + count_covered(r, &at_site), 0);
    instance.material = GNR_NONE;
    instance.world_from_object[2][3] = 100;
    assert_works(gnr_set_instance(scene, 0, &instance, error));
    assert_int_equal(count_covered(r, &at_marker) + count_covered(r, &at_site), 0);

    uint32_t added;
    assert_works(gnr_add_instance(scene, NULL, &added, error));
    assert_int_equal(added, 1);
    assert_int_equal(count_covered(r, &at_marker) + count_covered(r, &at_site), 128);
    assert_only_ids(r, &at_marker, 2, 2);
    assert_only_ids(r, &at_site, 2, 2);
    instance.world_from_object[2][3] = 3;
    assert_works(gnr_add_mesh(scene, &square, &instance.mesh, error) &&
                 gnr_add_instance(scene, &instance, NULL, error));
    assert_int_equal(instance.mesh, 1);
    assert_int_equal(count_covered(r, &at_marker) + count_covered(r, &at_site), 192);
    finish_with(r, scene);
}

TEST(a_clear_material_hides_any_instance_and_the_ground_is_one) {
    gnr_scene *scene = load_file("tests/faults/files/mirrored-joint.gltf");
    uint32_t own_count = contents_of(scene).instance_count, clear = add_clear_material(scene);
    gnr_stage_desc stage = gnr_default_stage();
    stage.ground = GNR_GROUND_ON;
    gnr_stage_info staged = gnr_default_stage_info();
    assert_works(gnr_stage_scene(scene, &stage, error) && gnr_get_stage_info(scene, &staged, error));
    assert_int_equal(staged.ground, own_count);
    gnr_renderer *r = yard_renderer(scene);
    for (uint32_t i = staged.ground + 1; i-- > 0;) {
        assert_true(count_covered(r, NULL) > 0);
        gnr_instance_desc instance = gnr_default_instance();
        assert_works(gnr_get_instance(scene, i, &instance, error));
        instance.material = clear;
        assert_works(gnr_set_instance(scene, i, &instance, error));
    }
    assert_int_equal(count_covered(r, NULL), 0);
    finish_with(r, scene);
}

static double slide_at(gnr_scene *scene, uint32_t animation, double time) {
    gnr_pose_desc pose = gnr_default_pose();
    pose.animation = animation;
    pose.time = time;
    gnr_instance_desc instance = gnr_default_instance();
    assert_works(gnr_pose_scene(scene, &pose, error) && gnr_get_instance(scene, 0, &instance, error));
    return instance.world_from_object[0][3];
}

TEST(a_time_plays_the_first_animation_unless_another_is_named) {
    gnr_scene *scene = load_file("tests/api/two-slides.gltf");
    assert_works(gnr_stage_scene(scene, NULL, error));
    assert_near(slide_at(scene, GNR_NONE, 0.5), 2, 1e-9);
    assert_near(slide_at(scene, 1, 0.5), -2, 1e-9);
    assert_near(slide_at(scene, 1, NAN), -1, 1e-9);
    assert_near(slide_at(scene, GNR_NONE, NAN), 0, 1e-9);
    gnr_destroy_scene(scene);
}

TEST(a_light_that_is_turned_off_still_has_a_shadow_to_show) {
    gnr_scene *scene = yard_staged(0, 1);
    gnr_light_desc lamp = gnr_default_light();
    assert_works(gnr_get_light(scene, 0, &lamp, error));
    lamp.intensity = 0;
    assert_works(gnr_set_light(scene, 0, &lamp, error));
    gnr_renderer *r = yard_renderer(scene);
    assert_yard(r, 0, 1, true);
    finish_with(r, scene);
}

static void assert_sizes_are_drawn_alike(gnr_device *on, uint32_t sky_rays) {
    const double sizes[] = {1, 1e-12, GNR_MAX_COORDINATE};
    picture usual;
    for (int i = 0; i < 3; i++) {
        gnr_scene *scene = gnr_create_scene(error);
        gnr_mesh_desc mesh = square_mesh();
        gnr_instance_desc wall = gnr_default_instance();
        const double size = sizes[i], standing[3][4] = {{size, 0, 0, 0}, {0, 0, -size, 0}, {0, size, 0, 0}};
        memcpy(wall.world_from_object, standing, sizeof standing);
        assert_works(gnr_add_mesh(scene, &mesh, NULL, error) && gnr_add_instance(scene, &wall, NULL, error) &&
                     gnr_stage_scene(scene, NULL, error));
        gnr_renderer *r = yard_renderer_on(on, scene);
        gnr_frame_desc frame = gnr_default_frame();
        frame.sky_rays = sky_rays;
        assert_works(gnr_draw(r, NULL, &frame, error));
        picture got = read_picture(r, GNR_OUTPUT_PICTURE);
        usual = i == 0 ? got : usual;
        for (size_t pixel = 0; pixel < YARD_AREA; pixel++)
            assert_near(got.at[pixel][1], usual.at[pixel][1], 2);
        finish_with(r, scene);
    }
}

TEST(models_at_both_ends_of_the_range_of_sizes_are_drawn_alike) {
    assert_sizes_are_drawn_alike(device, GNR_STILL_SKY_RAYS);
    gnr_device *vulkan = open_vulkan_device();
    assert_sizes_are_drawn_alike(vulkan, 0);
    gnr_close_device(vulkan);
}

// The lamp gives 100,000 candela from 1 above the roof, or from 2 above the floor once the roof has gone.
TEST(the_meter_follows_changes_to_the_scene) {
    gnr_scene *scene = yard_staged(0, 0);
    gnr_camera camera = yard_camera();
    camera.half_height = 0.01;
    double on_roof, on_floor, on_nothing;
    assert_works(gnr_meter_view(scene, &camera, 1, &on_roof, error));
    move_roof(scene, 3);
    assert_works(gnr_meter_view(scene, &camera, 1, &on_floor, error));
    assert_near(on_roof / on_floor, 4, 0.1);
    camera.world_from_camera[0][3] = 100;
    assert_works(gnr_meter_view(scene, &camera, 1, &on_nothing, error));
    assert_true(isnan(on_nothing));
    gnr_destroy_scene(scene);
}

static picture draw_from(gnr_scene *scene, const gnr_camera *camera) {
    gnr_renderer *r = yard_renderer(scene);
    assert_works(gnr_draw(r, camera, NULL, error));
    picture got = read_picture(r, GNR_OUTPUT_PICTURE);
    gnr_destroy_renderer(r);
    return got;
}

TEST(metering_the_fill_again_gives_what_staging_gives_for_that_view) {
    gnr_stage_desc on_path = gnr_default_stage();
    on_path.shift[0] = 1000.3;
    on_path.aspect = 1;
    gnr_stage_desc aimed = on_path;
    memcpy(aimed.eye, (double[]){0.3, 0.2, 1}, sizeof aimed.eye);
    memcpy(aimed.target, (double[]){0, 0.6, 0}, sizeof aimed.target);
    gnr_scene *scene = stage_reference("shadows", &on_path), *other = stage_reference("shadows", &aimed);
    gnr_camera own = gnr_default_camera(), low = own;
    assert_works(gnr_get_camera(scene, 0, &own, error) && gnr_get_camera(other, GNR_NONE, &low, error));
    picture of_path = draw_from(scene, &own), of_low = draw_from(other, &low);
    assert_false(are_same(draw_from(scene, &low), of_low));
    assert_works(gnr_meter_fill(scene, &low, GNR_NONE, 1, error));
    assert_true(are_same(draw_from(scene, &low), of_low));
    assert_works(gnr_meter_fill(scene, &own, 0, 1, error));
    assert_true(are_same(draw_from(scene, &own), of_path));
    assert_false(gnr_meter_fill(scene, &own, 1, 1, error));
    assert_non_null(strstr(error, "follows is 1"));
    gnr_destroy_scene(scene);
    gnr_destroy_scene(other);
}

// The floor beside the roof sees its underside, which the floor lights.
TEST(the_fill_goes_out_with_its_lamp) {
    gnr_scene *scene = yard_staged(0, 0);
    gnr_renderer *r = yard_renderer(scene);
    gnr_light_desc lamp = gnr_default_light();
    assert_works(gnr_get_light(scene, 0, &lamp, error));
    lamp.intensity = 0;
    assert_works(gnr_set_light(scene, 0, &lamp, error));
    draw(r, GNR_OUTPUT_PICTURE);
    floats at_once = read_floats(r, GNR_OUTPUT_PICTURE);
    assert_works(gnr_pose_scene(scene, NULL, error));
    draw(r, GNR_OUTPUT_PICTURE);
    floats posed = read_floats(r, GNR_OUTPUT_PICTURE);
    assert_memory_equal(&at_once, &posed, sizeof posed);
    finish_with(r, scene);
}

static gnr_light_desc light_at_time(gnr_scene *scene, double time) {
    gnr_pose_desc pose = gnr_default_pose();
    gnr_light_desc light = gnr_default_light();
    pose.time = time;
    assert_works(gnr_pose_scene(scene, &pose, error) && gnr_get_light(scene, 0, &light, error));
    return light;
}

TEST(a_light_and_a_lens_are_reported_as_posed_and_a_light_plays_until_its_strength_is_set) {
    gnr_load_desc load = gnr_default_load();
    load.path = "tests/api/lamp-fades-in.gltf";
    gnr_scene *scene = gnr_load_scene(&load, error);
    gnr_stage_desc stage = gnr_default_stage();
    stage.animation = 0;
    assert_works(scene && gnr_stage_scene(scene, &stage, error));
    // It gets neither a sun nor a ground.
    assert_true(contents_of(scene).light_count == 1 && contents_of(scene).instance_count == 1);
    gnr_light_desc light = light_at_time(scene, 0.5);
    gnr_camera camera = gnr_default_camera();
    assert_works(gnr_get_camera(scene, GNR_NONE, &camera, error));
    assert_true(light.intensity == 4 && camera.vertical_fov == 0.75);
    double key;
    assert_works(gnr_meter_view(scene, NULL, 1, &key, error) && gnr_get_light(scene, 0, &light, error));
    assert_near(key, 8.0 / (2 * 2), 0.1);
    assert_true(light.intensity == 4);
    light.radius = 0.5f;
    assert_works(gnr_set_light(scene, 0, &light, error));
    light = light_at_time(scene, 1);
    assert_true(light.intensity == 8 && light.radius == 0.5f);
    light.intensity = 3;
    assert_works(gnr_set_light(scene, 0, &light, error));
    assert_true(light_at_time(scene, 0).intensity == 3);
    gnr_destroy_scene(scene);
}

static gnr_scene *yard_seen_from(double azimuth, double elevation, gnr_ground ground) {
    gnr_scene *scene = yard_create(2, 1);
    gnr_stage_desc stage = gnr_default_stage();
    stage.view[0] = azimuth;
    stage.view[1] = elevation;
    stage.aspect = 1;
    stage.ground = ground;
    stage.shift[0] = 640;
    assert_works(gnr_stage_scene(scene, &stage, error));
    return scene;
}

static double metered_key_of(const gnr_scene *scene) {
    gnr_stage_info info = gnr_default_stage_info();
    assert_works(gnr_get_stage_info(scene, &info, error));
    return info.metered_key;
}

TEST(a_later_view_is_drawn_as_if_it_had_been_staged) {
    gnr_scene *later = yard_seen_from(180, 90, GNR_GROUND_ON), *first = yard_seen_from(70, 15, GNR_GROUND_ON);
    gnr_renderer *of_later = yard_renderer(later), *of_first = yard_renderer(first);
    assert_false(are_same(staged_view(of_later), staged_view(of_first)) ||
                 metered_key_of(later) == metered_key_of(first));
    assert_works(gnr_stage_view(later, (double[]){70, 15}, error));
    assert_true(are_same(staged_view(of_later), staged_view(of_first)) &&
                metered_key_of(later) == metered_key_of(first));
    finish_with(of_later, later);
    finish_with(of_first, first);
}

TEST(the_ground_never_moves_the_camera) {
    for (int is_fitted = 0; is_fitted < 2; is_fitted++) {
        double bearing = is_fitted ? 30 : NAN;
        gnr_camera cameras[2];
        for (int i = 0; i < 2; i++) {
            gnr_scene *scene = yard_seen_from(bearing, bearing, i ? GNR_GROUND_ON : GNR_GROUND_OFF);
            cameras[i] = gnr_default_camera();
            assert_works(gnr_get_camera(scene, GNR_NONE, &cameras[i], error));
            gnr_destroy_scene(scene);
        }
        assert_memory_equal(cameras[0].world_from_camera, cameras[1].world_from_camera, 12 * sizeof(double));
    }
}

// Half a turn takes the roof from x = 1 to -1, and the lamp stays at 1.
TEST(a_model_turns_under_a_lamp_that_stays) {
    gnr_scene *turned = yard_staged(1, 1), *built = yard_staged(-1, 1);
    gnr_renderer *of_turned = yard_renderer(turned), *of_built = yard_renderer(built);
    gnr_camera camera = yard_camera();
    gnr_frame_desc frame = gnr_default_frame();
    frame.outputs = GNR_OUTPUT_LIGHT;
    draw(of_turned, GNR_OUTPUT_LIGHT);
    draw(of_built, GNR_OUTPUT_LIGHT);
    picture unturned = read_picture(of_turned, GNR_OUTPUT_LIGHT),
            wanted = read_picture(of_built, GNR_OUTPUT_LIGHT);
    assert_false(are_same(unturned, wanted));
    frame.turn_model = acos(-1);
    assert_works(gnr_draw(of_turned, &camera, &frame, error));
    assert_true(are_same(read_picture(of_turned, GNR_OUTPUT_LIGHT), wanted));
    draw(of_turned, GNR_OUTPUT_LIGHT);
    assert_true(are_same(read_picture(of_turned, GNR_OUTPUT_LIGHT), unturned));
    finish_with(of_turned, turned);
    finish_with(of_built, built);
}

// A white square looks the same after a quarter turn, if the lights turn too.
TEST(a_studio_faces_a_flat_model_and_lights_every_view_alike) {
    gnr_scene *scene = gnr_create_scene(error);
    gnr_mesh_desc mesh = square_mesh();
    gnr_material_desc white = gnr_default_material();
    white.base_color[0] = white.base_color[1] = white.base_color[2] = 1;
    gnr_instance_desc instance = gnr_default_instance();
    gnr_stage_desc stage = gnr_default_stage();
    stage.studio = true;
    stage.aspect = 1;
    gnr_camera camera = gnr_default_camera();
    assert_works(gnr_add_mesh(scene, &mesh, NULL, error) &&
                 gnr_add_material(scene, &white, &instance.material, error) &&
                 gnr_add_instance(scene, &instance, NULL, error) && gnr_stage_scene(scene, &stage, error) &&
                 gnr_get_camera(scene, GNR_NONE, &camera, error));
    assert_true(camera.world_from_camera[1][2] > 0.7);
    gnr_renderer *r = yard_renderer(scene);
    picture views[2];
    for (int i = 0; i < 2; i++) {
        assert_works(gnr_stage_view(scene, (double[]){180 - 90 * i, 20}, error));
        views[i] = staged_view(r);
    }
    const size_t middle = YARD_AREA / 2 + YARD_SIDE / 2;
    assert_in_range(views[0].at[middle][1], 235, 251);
    assert_near(views[1].at[middle][1], views[0].at[middle][1], 1);
    for (size_t i = 0; i < 4 * YARD_SIDE; i++)
        assert_near(views[1].at[i][1], views[0].at[i][1], 1);
    finish_with(r, scene);
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_renderer_follows_an_instance_and_a_light_as_they_move),
        cmocka_unit_test(a_shadow_can_be_switched_off_and_a_caster_added_between_frames),
        cmocka_unit_test(a_changed_scene_is_drawn_as_one_that_was_built_so),
        cmocka_unit_test(outputs_drawn_together_are_those_drawn_alone),
        cmocka_unit_test(progress_rises_through_all_the_outputs_and_can_cancel_the_frame),
        cmocka_unit_test(a_texture_and_vertex_colours_multiply_the_base_colour),
        cmocka_unit_test(setting_what_was_got_leaves_a_scene_in_motion),
        cmocka_unit_test(no_earlier_pose_shows_through),
        cmocka_unit_test(the_staged_sun_keeps_what_it_is_set_to_through_later_poses),
        cmocka_unit_test(an_instance_that_staging_cuts_is_still_one_object),
        cmocka_unit_test(a_clear_material_hides_any_instance_and_the_ground_is_one),
        cmocka_unit_test(a_time_plays_the_first_animation_unless_another_is_named),
        cmocka_unit_test(a_light_that_is_turned_off_still_has_a_shadow_to_show),
        cmocka_unit_test(models_at_both_ends_of_the_range_of_sizes_are_drawn_alike),
        cmocka_unit_test(the_meter_follows_changes_to_the_scene),
        cmocka_unit_test(metering_the_fill_again_gives_what_staging_gives_for_that_view),
        cmocka_unit_test(the_fill_goes_out_with_its_lamp),
        cmocka_unit_test(a_later_view_is_drawn_as_if_it_had_been_staged),
        cmocka_unit_test(the_ground_never_moves_the_camera),
        cmocka_unit_test(a_model_turns_under_a_lamp_that_stays),
        cmocka_unit_test(a_studio_faces_a_flat_model_and_lights_every_view_alike),
        cmocka_unit_test(
            a_light_and_a_lens_are_reported_as_posed_and_a_light_plays_until_its_strength_is_set),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
