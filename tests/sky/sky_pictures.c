// Pictures under a map, through render.h.
#include "api/yard.h"
#include "sky/painting.h"

#define SIDE 32
#define RINGS 24

static const dvec3 white = {1, 1, 1};

typedef struct picture {
    float texels[SIDE][SIDE][4];
} picture;

// It frees the painting.
static gnr_sky *sky_of(painting p) {
    gnr_sky_desc desc = gnr_default_sky();
    desc.texels = p.colors;
    desc.width = p.width;
    desc.height = p.height;
    gnr_sky *sky = gnr_load_sky(&desc, error);
    assert_works(sky);
    free(p.colors);
    return sky;
}

// The sun gives four times what the rest does.
static gnr_sky *sunny_sky(double azimuth, double elevation) {
    painting p = paint_even(256, 128, white);
    double luminance = 4 / pow(radians(3), 2);
    paint_disc(p, toward(azimuth, elevation), 3, (dvec3){luminance, luminance, luminance / 2});
    return sky_of(p);
}

// A white ball of radius 1 at the origin.
static gnr_scene *ball(float metallic, float roughness) {
    float positions[RINGS + 1][2 * RINGS][3];
    uint32_t indices[RINGS][2 * RINGS][6];
    for (uint32_t y = 0; y <= RINGS; y++) {
        for (uint32_t x = 0; x < 2 * RINGS; x++) {
            dvec3 p = toward(180.0 * x / RINGS, 90 - 180.0 * y / RINGS);
            memcpy(positions[y][x], (float[]){(float)p.x, (float)p.y, (float)p.z}, sizeof positions[y][x]);
            uint32_t a = y * 2 * RINGS + x, b = y * 2 * RINGS + (x + 1) % (2 * RINGS), down = 2 * RINGS;
            if (y < RINGS)
                memcpy(indices[y][x], (uint32_t[]){a, b, a + down, b, b + down, a + down},
                       sizeof indices[y][x]);
        }
    }
    gnr_mesh_desc mesh = gnr_default_mesh();
    mesh.vertex_count = (RINGS + 1) * 2 * RINGS;
    mesh.triangle_count = 4 * RINGS * RINGS;
    mesh.positions = mesh.normals = (const float *)positions;
    mesh.indices = (const uint32_t *)indices;
    gnr_material_desc material = gnr_default_material();
    material.base_color[0] = material.base_color[1] = material.base_color[2] = 1;
    material.metallic = metallic;
    material.roughness = roughness;
    gnr_instance_desc instance = gnr_default_instance();
    gnr_scene *scene = gnr_create_scene(error);
    assert_works(scene && gnr_add_mesh(scene, &mesh, &instance.mesh, error) &&
                 gnr_add_material(scene, &material, &instance.material, error) &&
                 gnr_add_instance(scene, &instance, NULL, error));
    return scene;
}

static gnr_stage_desc under(const gnr_sky *sky) {
    gnr_stage_desc desc = gnr_default_stage();
    desc.sky = sky;
    desc.ground = GNR_GROUND_OFF;
    return desc;
}

static gnr_scene *staged(gnr_scene *scene, gnr_stage_desc desc) {
    assert_works(gnr_stage_scene(scene, &desc, error));
    return scene;
}

// It looks at the origin, and sees 2 to each side of it.
static gnr_camera camera_from(const gnr_scene *scene, dvec3 direction) {
    gnr_camera camera = gnr_default_camera();
    double eye[3];
    dvec3_store(eye, dvec3_scale(direction, 10));
    assert_works(gnr_aim_camera(scene, eye, (double[]){0, 0, 0}, &camera, error));
    camera.orthographic = true;
    camera.half_height = 2;
    return camera;
}

static picture draw_on(gnr_device *on, gnr_scene *scene, gnr_camera camera, gnr_frame_desc frame) {
    _Static_assert(SIDE == YARD_SIDE, "the yard's renderer has this size");
    gnr_renderer *r = yard_renderer_on(on, scene);
    picture p;
    frame.keeps_floats = true;
    assert_works(gnr_draw(r, &camera, &frame, error) &&
                 gnr_read(r, (gnr_output)frame.outputs, GNR_FORMAT_FLOAT, &p, sizeof p, error));
    gnr_destroy_renderer(r);
    return p;
}

static picture draw_from(gnr_scene *scene, dvec3 direction) {
    return draw_on(device, scene, camera_from(scene, direction), gnr_default_frame());
}

static gnr_stage_info stage_info(const gnr_scene *scene) {
    gnr_stage_info info = gnr_default_stage_info();
    assert_works(gnr_get_stage_info(scene, &info, error));
    return info;
}

TEST(a_white_rough_ball_vanishes_in_an_even_map) {
    gnr_sky *sky = sky_of(paint_even(64, 32, dvec3_scale(white, 37)));
    for (int i = 0; i < 4; i++) {
        gnr_scene *scene = staged(ball((float)(i & 1), i & 2 ? 1 : 0.5f), under(sky));
        assert_int_equal(contents_of(scene).light_count, 0);
        picture p = draw_from(scene, toward(40, 20));
        for (int at = 0; at < SIDE * SIDE; at++)
            assert_near(p.texels[at / SIDE][at % SIDE][at % 3], 1, 0.03);
        gnr_destroy_scene(scene);
    }
    gnr_destroy_sky(sky);
}

static int strongest_channel(const float *color) {
    return color[0] > 2 * (color[1] + color[2])   ? 0
           : color[1] > 2 * (color[0] + color[2]) ? 1
           : color[2] > 2 * (color[0] + color[1]) ? 2
                                                  : -1;
}

// North is red, east green and up blue.
static gnr_sky *compass_sky(void) {
    painting p = paint_even(128, 64, dvec3_scale(white, 1e-3));
    paint_disc(p, (dvec3){0, 0, -1}, 20, (dvec3){1, 0, 0});
    paint_disc(p, (dvec3){1, 0, 0}, 20, (dvec3){0, 1, 0});
    paint_disc(p, (dvec3){0, 1, 0}, 20, (dvec3){0, 0, 1});
    return sky_of(p);
}

TEST(the_background_the_reflection_and_the_light_turn_together) {
    gnr_sky *sky = compass_sky();
    for (int i = 0; i < 4; i++) {
        double turn = i & 1 ? 130 : 0;
        gnr_stage_desc desc = under(sky);
        desc.turn_sky = i & 1 ? radians(turn) : NAN;
        gnr_scene *scene = staged(i & 2 ? ball(1, 0) : ball(0, 1), desc);
        const dvec3 patches[] = {toward(turn, 0), toward(turn + 90, 0), toward(0, 90)};
        for (int channel = 0; channel < 3; channel++) {
            picture facing = draw_from(scene, patches[channel]);
            picture against = draw_from(scene, dvec3_scale(patches[channel], -1));
            assert_int_equal(strongest_channel(facing.texels[SIDE / 2][SIDE / 2]), channel);
            assert_int_equal(strongest_channel(against.texels[0][0]), channel);
        }
        gnr_destroy_scene(scene);
    }
    gnr_destroy_sky(sky);
}

TEST(a_maps_sun_replaces_the_scenes_and_stays_in_the_background) {
    gnr_sky *sky = sunny_sky(70, 40);
    gnr_scene *scene = ball(0, 1);
    assert_works(gnr_add_light(scene, NULL, NULL, error));
    gnr_stage_desc desc = under(sky);
    desc.turn_sky = radians(30);
    staged(scene, desc);
    gnr_destroy_sky(sky);
    gnr_light_desc sun = gnr_default_light();
    assert_int_equal(contents_of(scene).light_count, 1);
    assert_works(gnr_get_light(scene, stage_info(scene).sun, &sun, error));
    assert_near(degrees_between(dvec3_from_doubles(sun.direction), toward(280, -40)), 0, 0.2);
    assert_near(sun.radius / radians(3), 1, 0.1);
    assert_near(sun.color[2], 0.5, 0.01);

    // The side that faces the sun gets five times the rest of the sky, and is exposed a little over white.
    picture lit = draw_from(scene, toward(100, 40)), against = draw_from(scene, toward(280, -40));
    assert_near(lit.texels[SIDE / 2][SIDE / 2][0] / lit.texels[0][0][0], 5, 0.25);
    assert_near(lit.texels[SIDE / 2][SIDE / 2][0], 1.4, 0.1);
    assert_near(against.texels[0][0][0] / lit.texels[0][0][0] * pow(radians(3), 2), 4, 0.1);
    gnr_destroy_scene(scene);
}

TEST(a_map_follows_a_placed_or_turned_sun_unless_it_is_turned_itself) {
    gnr_sky *sky = sunny_sky(70, 40);
    for (int i = 0; i < 3; i++) {
        gnr_stage_desc desc = under(sky);
        memcpy(i == 0 ? desc.sun : desc.turn_sun, (double[]){200, 25}, sizeof desc.sun);
        desc.turn_sky = i == 2 ? 0 : NAN;
        gnr_scene *scene = staged(ball(0, 1), desc);
        assert_int_equal(contents_of(scene).light_count, 1);
        assert_near(remainder(stage_info(scene).sun_bearing[0] - 200, 360), 0, 1e-6);
        assert_true(draw_from(scene, toward(i == 2 ? 250 : 20, -40)).texels[0][0][0] > 100);
        gnr_destroy_scene(scene);
    }
    gnr_destroy_sky(sky);
}

TEST(a_map_with_no_sun_makes_room_for_the_scenes_lights_at_any_key) {
    gnr_sky *sky = sky_of(paint_even(2, 1, white));
    for (int i = 0; i < 2; i++) {
        gnr_scene *scene = ball(0, 1);
        gnr_light_desc sun = gnr_default_light();
        sun.intensity = i ? 3 : 50000;
        assert_works(gnr_add_light(scene, &sun, NULL, error));
        picture p = draw_from(staged(scene, under(sky)), toward(0, 90));
        assert_near(p.texels[0][0][0], 0.5, 0.01);
        assert_near(p.texels[SIDE / 2][SIDE / 2][0], 1.5, 0.06);
        gnr_destroy_scene(scene);
    }
    gnr_destroy_sky(sky);
}

TEST(the_added_sun_turns_with_the_stages_own_sky) {
    gnr_stage_desc desc = under(NULL);
    gnr_scene *still = staged(ball(0, 1), desc);
    desc.turn_sky = radians(70);
    gnr_scene *turned = staged(ball(0, 1), desc);
    assert_near(remainder(stage_info(turned).sun_bearing[0] - stage_info(still).sun_bearing[0], 360), 70,
                1e-6);
    gnr_destroy_scene(still);
    gnr_destroy_scene(turned);
}

TEST(a_map_lights_a_ball_and_shades_its_ground_alike_at_any_key) {
    static const double keys[] = {1, GNR_MIN_KEY, GNR_MAX_KEY};
    gnr_sky *sky = sky_of(paint_even(2, 1, white));
    picture pictures[3];
    for (int i = 0; i < 3; i++) {
        gnr_stage_desc desc = under(sky);
        desc.ground = GNR_GROUND_ON;
        desc.key = keys[i];
        gnr_scene *scene = staged(ball(0, 1), desc);
        pictures[i] = draw_from(scene, toward(180, 30));
        for (int row = 0; row < SIDE; row++)
            assert_near(pictures[i].texels[row][SIDE / 2][0], pictures[0].texels[row][SIDE / 2][0], 0.01);
        gnr_destroy_scene(scene);
    }
    gnr_destroy_sky(sky);
}

// Seen from above, the shadow of a sun at 45 degrees in the east lies 1 to the west of the ball's middle.
TEST(the_ground_shows_the_map_but_for_its_shadows) {
    gnr_sky *sky = sunny_sky(90, 45);
    gnr_stage_desc desc = under(sky);
    desc.ground = GNR_GROUND_AUTO;
    gnr_scene *scene = staged(ball(0, 1), desc), *bare = staged(ball(0, 1), under(sky));
    gnr_camera camera = camera_from(scene, toward(180, 90));
    camera.half_height = 4;
    picture p = draw_on(device, scene, camera, gnr_default_frame());
    double background = draw_from(bare, toward(180, 90)).texels[0][0][0];
    assert_near(p.texels[0][SIDE - 1][0] / background, 1, 0.02);
    assert_near(p.texels[SIDE / 2][SIDE / 2 - 7][0] / background, 0.25, 0.05);
    gnr_destroy_scene(scene);
    gnr_destroy_scene(bare);
    gnr_destroy_sky(sky);
}

// Its lamp is off, and its roof is too dark to give any fill.
static gnr_scene *dark_yard(void) {
    gnr_scene *scene = yard_create(0, 0);
    gnr_light_desc lamp = gnr_default_light();
    gnr_instance_desc roof = gnr_default_instance();
    gnr_material_desc black = gnr_default_material();
    memset(black.base_color, 0, 3 * sizeof(float));
    assert_works(gnr_get_light(scene, 0, &lamp, error) && gnr_get_instance(scene, YARD_ROOF, &roof, error) &&
                 gnr_add_material(scene, &black, &roof.material, error));
    lamp.intensity = 0;
    assert_works(gnr_set_light(scene, 0, &lamp, error) && gnr_set_instance(scene, YARD_ROOF, &roof, error));
    return scene;
}

// The yard's roof hides a patch overhead from the floor beneath it, but only a part of an even sky.
TEST(the_skys_shadow_follows_its_brightness_but_show_sky_does_not) {
    painting patch = paint_even(128, 64, dvec3_scale(white, 1e-3));
    paint_disc(patch, (dvec3){0, 1, 0}, 20, white);
    gnr_sky *skies[] = {sky_of(patch), sky_of(paint_even(2, 1, white))};
    picture lit[2], shown[2];
    for (int i = 0; i < 2; i++) {
        gnr_scene *scene = dark_yard();
        gnr_camera camera = camera_from(staged(scene, under(skies[i])), toward(180, 25));
        gnr_frame_desc frame = gnr_default_frame();
        lit[i] = draw_on(device, scene, camera, frame);
        frame.outputs = GNR_OUTPUT_SKY;
        shown[i] = draw_on(device, scene, camera, frame);
        gnr_destroy_scene(scene);
        gnr_destroy_sky(skies[i]);
    }
    assert_memory_equal(&shown[0], &shown[1], sizeof *shown);
    for (int i = 0; i < 2; i++)
        assert_near(lit[i].texels[SIDE / 2][SIDE / 2][0] / lit[i].texels[SIDE - 1][SIDE / 2][0],
                    i ? 0.446 : 0, 0.07);
}

// The sky is not traced, since its shadows differ in noise and take long to compile.
TEST(both_devices_draw_a_map_alike) {
    gnr_device *vulkan = open_vulkan_device();
    gnr_sky *sky = compass_sky();
    gnr_stage_desc desc = under(sky);
    desc.turn_sky = 2;
    desc.ground = GNR_GROUND_ON;
    for (int i = 0; i < 2; i++) {
        gnr_scene *scene = staged(ball((float)i, 0.3f), desc);
        gnr_camera camera = camera_from(scene, toward(300, 10));
        camera.orthographic = false;
        camera.world_from_camera[1][3] = 0.5;
        camera.vertical_fov = 0.6;
        gnr_frame_desc frame = gnr_default_frame();
        frame.sky_rays = 0;
        picture a = draw_on(device, scene, camera, frame), b = draw_on(vulkan, scene, camera, frame);
        for (int at = 0; at < 3 * SIDE * SIDE; at++) {
            float value = a.texels[at / 3 / SIDE][at / 3 % SIDE][at % 3];
            assert_near(b.texels[at / 3 / SIDE][at / 3 % SIDE][at % 3], value, 0.01 * (1 + value));
        }
        gnr_destroy_scene(scene);
    }
    gnr_destroy_sky(sky);
    gnr_close_device(vulkan);
}

TEST(a_bad_description_of_a_sky_is_named) {
    gnr_sky_desc desc = gnr_default_sky();
    assert_null(gnr_load_sky(&desc, error));
    assert_string_equal(error, "gnr_sky_desc needs exactly one of path, built_in and texels");
    desc.texels = (const float[]){1, 1, 1};
    assert_null(gnr_load_sky(&desc, error));
    assert_string_equal(error, "gnr_sky_desc.texels is 0 x 0, so it has no texels");
    desc.texels = NULL;
    desc.built_in = "attic";
    assert_null(gnr_load_sky(&desc, error));
    assert_string_equal(error, "gnr_sky_desc.built_in is 'attic', but the only such sky is 'studio'");
}

TEST(a_stage_desc_from_before_skies_has_none) {
    gnr_stage_desc desc = gnr_default_stage();
    desc.size = offsetof(gnr_stage_desc, sky);
    desc.turn_sky = INFINITY;
    gnr_destroy_scene(staged(ball(0, 1), desc));
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_white_rough_ball_vanishes_in_an_even_map),
        cmocka_unit_test(the_background_the_reflection_and_the_light_turn_together),
        cmocka_unit_test(a_maps_sun_replaces_the_scenes_and_stays_in_the_background),
        cmocka_unit_test(a_map_follows_a_placed_or_turned_sun_unless_it_is_turned_itself),
        cmocka_unit_test(a_map_with_no_sun_makes_room_for_the_scenes_lights_at_any_key),
        cmocka_unit_test(the_added_sun_turns_with_the_stages_own_sky),
        cmocka_unit_test(a_map_lights_a_ball_and_shades_its_ground_alike_at_any_key),
        cmocka_unit_test(the_ground_shows_the_map_but_for_its_shadows),
        cmocka_unit_test(the_skys_shadow_follows_its_brightness_but_show_sky_does_not),
        cmocka_unit_test(both_devices_draw_a_map_alike),
        cmocka_unit_test(a_bad_description_of_a_sky_is_named),
        cmocka_unit_test(a_stage_desc_from_before_skies_has_none),
    };
    return cmocka_run_group_tests(tests, open_device, close_device);
}
