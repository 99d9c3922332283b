// A study's pictures and models: the scales, the legend, and where the colours land.
#include "base/srgb.h"
#include "cli/sandbox.h"
#include "cli/study/figure/legend.h"
#include "cli/study/figure/ticks.h"

#include <jansson.h>
#include <stdio.h>

// The site is a square of ground, 16 m across and far out in map coordinates.
#define EAST 500000.25
#define SOUTH (-5000000.5)
#define HALF 8.0

// With its legend, a figure of this size leaves the model a square.
#define SIZE "213x128"
#define SIDE 128

#define STUDY(...) GNOMON("study", "site.gltf", "--device", "cpu", "--measure", "sky-view", __VA_ARGS__)
#define PLAN "--size", SIZE, "--ortho", "16", "--range", "0,1", "-o", "plan.png"

#define BOX(name, x, y, z, width, height, depth)                                                  \
    "{\"name\":\"" name "\",\"mesh\":0,\"translation\":[" #x "," #y "," #z "],\"scale\":[" #width \
    "," #height "," #depth "]}"

// A tower, in the north-west, and a canopy, in the south-east.
static void write_site(void) {
    float corners[8][3];
    for (int i = 0; i < 24; i++)
        corners[i / 3][i % 3] = (float)(i / 3 >> i % 3 & 1);
    static const uint8_t indices[36] = {2, 6, 7, 2, 7, 3, 0, 1, 5, 0, 5, 4, 0, 2, 3, 0, 3, 1,
                                        4, 5, 7, 4, 7, 6, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5};
    FILE *file = fopen("site.bin", "wb");
    fwrite(corners, sizeof corners, 1, file);
    fwrite(indices, sizeof indices, 1, file);
    fclose(file);
    file = fopen("site.gltf", "w");
    fprintf(file,
            "{\"asset\":{\"version\":\"2.0\"},\"scenes\":[{\"nodes\":[0]}],\"nodes\":["
            "{\"translation\":[%f,0,%f],\"children\":[1,2,3]},"
            "{\"name\":\"Ground\",\"mesh\":1,\"translation\":[-8,-1,-8],\"scale\":[16,1,16]},%s,%s],"
            "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"indices\":1}]},"
            "{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"indices\":2}]}],"
            "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":8,\"type\":\"VEC3\","
            "\"min\":[0,0,0],\"max\":[1,1,1]},"
            "{\"bufferView\":1,\"componentType\":5121,\"count\":36,\"type\":\"SCALAR\"},"
            "{\"bufferView\":1,\"componentType\":5121,\"count\":6,\"type\":\"SCALAR\"}],"
            "\"bufferViews\":[{\"buffer\":0,\"byteLength\":96},{\"buffer\":0,\"byteOffset\":96,"
            "\"byteLength\":36}],"
            "\"buffers\":[{\"uri\":\"site.bin\",\"byteLength\":132}]}",
            EAST, SOUTH, BOX("Tower", -6, -0.5, -4, 4, 9, 2), BOX("Canopy", 2, 2, 2, 4, 0.2, 4));
    fclose(file);
}

static rgba color_of(const gnr_heatmap_desc *scale, double value) {
    uint8_t c[3];
    assert_true(gnr_get_heatmap_color(scale, value, c, NULL));
    return (rgba){c[0], c[1], c[2], 255};
}

static rgba pixel(scene_image image, uint32_t x, uint32_t y) {
    rgba color;
    memcpy(&color, image.pixels + 4 * ((size_t)y * image.width + x), sizeof color);
    return color;
}

static bool are_same(rgba a, rgba b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

// `render` lights a model by a sky that is a little blue.
static bool is_grey(rgba c) {
    return abs(c.r - c.g) < 10 && abs(c.g - c.b) < 10;
}

// The place is from the middle of the site.
static rgba pixel_over(scene_image plan, double x, double z) {
    return pixel(plan, (uint32_t)((x + HALF) / (2 * HALF) * SIDE),
                 (uint32_t)((z + HALF) / (2 * HALF) * SIDE));
}

// Compares a plan with each row of cells.csv, and returns how many cells it shows in grey instead.
static int count_hidden_cells(const char *path) {
    scene_image plan = read_png(path);
    gnr_heatmap_desc scale = gnr_default_heatmap();
    const char *row = strchr(read_document("cells.csv"), '\n') + 1;
    int count = 0, hidden = 0;
    for (; *row; row = strchr(row, '\n') + 1, count++) {
        char *end;
        double x = strtod(row, &end) - EAST;
        double z = strtod(strchr(end + 1, ',') + 1, NULL) - SOUTH;
        const char *last = strchr(row, '\n');
        while (last[-1] != ',')
            last--;
        rgba shown = pixel_over(plan, x, z);
        hidden += is_grey(shown);
        if (!is_grey(shown) && !are_same(shown, color_of(&scale, strtof(last, NULL))))
            fail_msg("%s has %u,%u,%u at %g,%g, where the value is %.7s", path, shown.r, shown.g, shown.b, x,
                     z, last);
    }
    assert_int_equal(count, 64);
    free(plan.pixels);
    return hidden;
}

// The tower stands on two cells. The canopy, which is over four, is cut away.
TEST(a_plan_has_each_cell_in_its_colour) {
    write_site();
    assert_int_equal(legend_width(213, SIDE), 213 - SIDE);
    assert_succeeds(STUDY("--grid", "2", "--on", "Ground", PLAN, "-o", "cells.csv"));
    assert_int_equal(count_hidden_cells("plan.png"), 2);
    // This plane lies in the ground, which stays.
    assert_succeeds(STUDY("--grid", "2", "--plane", "0", PLAN, "-o", "cells.csv"));
    assert_int_equal(count_hidden_cells("plan.png"), 2);
}

// From straight above, the two would tie exactly.
TEST(a_plane_never_sinks_into_its_ground) {
    write_site();
    assert_succeeds(STUDY("--grid", "2", "--plane", "0", "--hide", "Tower", "--hide", "Canopy", "--view",
                          "200,40", "--ortho", "4", "--size", SIZE, "--range", "0,1", "-o", "view.png"));
    scene_image view = read_png("view.png");
    gnr_heatmap_desc scale = gnr_default_heatmap();
    for (uint32_t i = 0; i < SIDE * SIDE; i++)
        assert_true(are_same(pixel(view, i % SIDE, i / SIDE), color_of(&scale, 1)));
    free(view.pixels);
}

// The one sun, at noon, misses the one sensor. So its canopy could pass for a solid building.
TEST(a_roof_over_all_the_sensors_is_cut_away) {
    write_site();
    write_text("points.pts", "500004 1 -4999996 0 1 0\n");
    outcome o =
        GNOMON("study", "site.gltf", "--device", "cpu", "--measure", "sun-hours", "--place", "0,0", "--zone",
               "+00:00", "--from", "2026-03-21", "--step", "1440", "--points", "points.pts", PLAN);
    assert_int_equal(o.status, 0);
    assert_holds(o.err, "is 0 at every sensor");
    scene_image plan = read_png("plan.png");
    gnr_heatmap_desc scale = gnr_default_heatmap();
    assert_true(are_same(pixel_over(plan, 0, 0), color_of(&scale, 0)));
    free(plan.pixels);
}

TEST(the_tiles_of_a_turned_grid_of_points_meet) {
    write_site();
    FILE *file = fopen("points.pts", "w");
    for (int row = -6; row <= 6; row++)
        for (int column = -10; column <= 10; column++) {
            double u = 0.4 * column, v = 0.6 * row;
            fprintf(file, "%f 10 %f 0 1 0\n", EAST + 0.8 * u - 0.6 * v, SOUTH + 0.6 * u + 0.8 * v);
        }
    fclose(file);
    char target[64];
    snprintf(target, sizeof target, "%f,0,%f", EAST, SOUTH);
    assert_succeeds(STUDY("--points", "points.pts", PLAN, "--target", target));
    scene_image plan = read_png("plan.png");
    gnr_heatmap_desc scale = gnr_default_heatmap();
    for (int row = -60; row <= 60; row++)
        for (int column = -60; column <= 60; column++) {
            double x = column / 8.0, z = row / 8.0;
            double outside = fmax(fabs(0.8 * x + 0.6 * z) - 4.2, fabs(0.8 * z - 0.6 * x) - 3.9);
            if (fabs(outside) > 0.4)
                assert_int_equal(are_same(pixel_over(plan, x, z), color_of(&scale, 1)), outside < 0);
        }
    free(plan.pixels);
}

#define FINE 200 // Cells along a side. They are more than a heatmap's scene holds.
#define VIEW 64

// It differs from that of each neighbouring cell.
static float value_over(dvec3 p) {
    double cell = 2 * HALF / FINE;
    return (float)fmod(floor((p.x - EAST + HALF) / cell) + 3 * floor((p.z - SOUTH + HALF) / cell), 11) / 10;
}

// Some cells are behind the camera, and its near plane cuts others.
TEST(every_pixel_of_a_close_view_shows_the_cell_that_its_ray_meets) {
    write_site();
    char error[GNR_ERROR_SIZE];
    gnr_load_desc load = gnr_default_load();
    load.path = "site.gltf";
    load.hidden = (const char *[]){"Tower", "Canopy"};
    load.hidden_count = 2;
    gnr_scene *site = gnr_load_scene(&load, error);
    gnr_grid_desc grid = gnr_default_grid();
    grid.spacing = 2 * HALF / FINE;
    grid.plane_height = 0;
    gnr_heatmap_desc map = gnr_default_heatmap();
    map.sensors = gnr_create_grid(site, &grid, error);
    gnr_sensor_range all = gnr_default_sensor_range();
    all.count = FINE * FINE;
    all.positions = zeroed(all.count, sizeof(double[3]));
    assert_true(gnr_read_sensors(map.sensors, &all, error));
    float *values = zeroed(all.count, sizeof *values);
    for (size_t i = 0; i < all.count; i++)
        values[i] = value_over(dvec3_from_doubles(all.positions + 3 * i));
    map.values = values;
    gnr_scene *scene = gnr_create_heatmap(site, &map, error);
    assert_true(gnr_stage_scene(scene, NULL, error));

    gnr_device_desc cpu = gnr_default_device();
    cpu.name = "cpu";
    gnr_device *device = gnr_open_device(&cpu, error);
    gnr_renderer_desc desc = gnr_default_renderer();
    desc.width = desc.height = VIEW;
    desc.samples = 1;
    gnr_renderer *r = gnr_create_renderer(device, scene, &desc, error);
    dvec3 eye = {EAST + 0.013, 0.3, SOUTH + 1.007};
    affine axes = affine_look_at(eye, (dvec3){EAST + 0.2, 0, SOUTH + 0.8});
    gnr_camera camera = gnr_default_camera();
    memcpy(camera.world_from_camera, axes.m, sizeof axes.m);
    camera.vertical_fov = radians(60);
    camera.near_plane = 0.3;
    static rgba colors[VIEW][VIEW];
    static float depths[VIEW][VIEW][4];
    assert_true(gnr_draw_heatmap(r, &camera, NULL, (uint8_t *)colors, (float *)depths, error));
    for (int y = 0; y < VIEW; y++)
        for (int x = 0; x < VIEW; x++) {
            double pitch = 2 * tan(radians(30)) / VIEW, middle = (VIEW - 1) / 2.0;
            dvec3 ray = affine_direction(&axes, (dvec3){(x - middle) * pitch, (middle - y) * pitch, -1});
            double depth = -eye.y / ray.y;
            rgba wanted = color_of(&map, value_over(dvec3_add(eye, dvec3_scale(ray, depth))));
            assert_int_equal(are_same(colors[y][x], wanted), depth > camera.near_plane);
            assert_near(depths[y][x][0], depth > camera.near_plane ? depth : 0, 1e-6);
        }
    gnr_destroy_renderer(r);
    gnr_close_device(device);
    gnr_destroy_scene(scene);
    gnr_destroy_sensors(map.sensors);
    gnr_destroy_scene(site);
    free(all.positions);
    free(values);
}

// The tower's wall goes on below the ground, where it gets no light. The view is of a centimetre of its foot.
TEST(a_buried_face_never_shows_along_its_edge) {
    write_site();
    assert_succeeds(STUDY("--grid", "0.5", "--target", "499996.5,0,-5000002.5", "--view", "180,40", "--ortho",
                          "0.01", "--size", SIZE, "--range", "0.1,1", "-o", "view.png"));
    scene_image view = read_png("view.png");
    gnr_heatmap_desc scale = gnr_default_heatmap();
    for (uint32_t y = 0; y < SIDE; y++)
        assert_false(are_same(pixel(view, SIDE / 2, y), color_of(&scale, 0)));
    free(view.pixels);
}

// The canopy is a box, so two of its faces are over the ground.
TEST(cells_show_through_glass) {
    write_site();
    assert_succeeds(STUDY("--grid", "2", "--on", "Ground", "--glass", "Canopy", "--eye", "500004,6,-4999996",
                          "--target", "500004,0,-4999996.1", "--size", SIZE, "--range", "-2,-1", "-o",
                          "view.png"));
    scene_image view = read_png("view.png");
    gnr_heatmap_desc scale = gnr_default_heatmap();
    rgba middle = pixel(view, SIDE / 2, SIDE / 2);
    assert_near(middle.b, 215 + (color_of(&scale, 1).b - 215) * 0.75 * 0.75, 1);
    free(view.pixels);
}

// Returns the length of the longest level line in the scale bar's corner of a figure of 640 x 360.
static uint32_t measure_scale_bar(const char *path) {
    scene_image plan = read_png(path);
    uint32_t longest = 0;
    for (uint32_t y = 300; y < plan.height; y++)
        for (uint32_t x = 510, length = 0; x < plan.width; x++) {
            length = pixel(plan, x, y).g < 64 ? length + 1 : 0;
            longest = length > longest ? length : longest;
        }
    free(plan.pixels);
    return longest;
}

// It has room for 96 pixels.
TEST(a_plan_has_a_true_scale_bar_in_the_unit_that_is_named) {
    write_site();
    assert_succeeds(
        STUDY("--grid", "8", "--on", "Ground", "--size", "640x360", "--ortho", "24", "-o", "m.png"));
    assert_int_equal(measure_scale_bar("m.png"), 5 * 360 / 24);
    assert_succeeds(STUDY("--grid", "8", "--on", "Ground", "--size", "640x360", "--ortho", "24", "--unit",
                          "ft", "-o", "ft.png"));
    scene_image metres = read_png("m.png"), feet = read_png("ft.png");
    size_t upper = sizeof(rgba) * 640 * 300, lower = sizeof(rgba) * 640 * 60;
    assert_memory_equal(metres.pixels, feet.pixels, upper);
    assert_memory_not_equal(metres.pixels + upper, feet.pixels + upper, lower);
    free(metres.pixels);
    free(feet.pixels);
}

static json_t *item(json_t *root, const char *array, json_t *index) {
    return json_array_get(json_object_get(root, array), (size_t)json_integer_value(index));
}

static void read_attribute(FILE *file, long chunk, json_t *root, json_t *index, void *values, size_t bytes) {
    json_t *view = item(root, "bufferViews", json_object_get(item(root, "accessors", index), "bufferView"));
    fseek(file, chunk + (long)json_integer_value(json_object_get(view, "byteOffset")), SEEK_SET);
    assert_int_equal(fread(values, bytes, 1, file), 1);
}

TEST(a_glb_reads_back_with_its_colours_and_values) {
    write_site();
    assert_succeeds(
        STUDY("--grid", "2", "--plane", "0", "--range", "0,1", "-o", "cells.glb", "-o", "cells.csv"));
    assert_succeeds(GNOMON("render", "cells.glb", "--strict", "--view", "top", "--ortho", "16", "--size",
                           "128x128", "--hide", "Canopy", "--sky-rays", "0", "-o", "model.png"));
    assert_int_equal(count_hidden_cells("model.png"), 2);

    FILE *file = fopen("cells.glb", "rb");
    uint32_t header[5];
    assert_int_equal(fread(header, sizeof header, 1, file), 1);
    json_t *root = json_loadf(file, JSON_DISABLE_EOF_CHECK, NULL), *colors, *values;
    const char *name;
    double range[2];
    assert_int_equal(json_unpack(root, "{s[{s{ss s[FF]}}] s[{s[{s{so so}}]}]}", "scenes", "extras", "name",
                                 &name, "range", &range[0], &range[1], "meshes", "primitives", "attributes",
                                 "COLOR_0", &colors, "_VALUE", &values),
                     0);
    assert_true(strcmp(name, "sky_view") == 0 && range[0] == 0 && range[1] == 1);
    uint16_t linear[256][4];
    float numbers[256];
    read_attribute(file, 28 + header[3], root, colors, linear, sizeof linear);
    read_attribute(file, 28 + header[3], root, values, numbers, sizeof numbers);
    gnr_heatmap_desc scale = gnr_default_heatmap();
    for (int i = 0; i < 256; i++)
        assert_near(linear[i][1] / 65535.0, srgb_to_linear(color_of(&scale, numbers[i]).g / 255.0), 1e-5);
    json_decref(root);
    fclose(file);
}

// Copies share their cells, so a grid is soon made however many there are.
static void write_stacked_grounds(int count) {
    json_t *root = json_load_file("site.gltf", 0, NULL), *nodes = json_object_get(root, "nodes");
    for (int i = 0; i < count; i++) {
        json_array_append_new(json_object_get(json_array_get(nodes, 0), "children"),
                              json_integer((json_int_t)json_array_size(nodes)));
        json_array_append(nodes, json_array_get(nodes, 1));
    }
    assert_int_equal(json_dump_file(root, "site.gltf", 0), 0);
    json_decref(root);
}

TEST(what_a_figure_cannot_show_is_refused_before_the_study) {
    write_site();
    write_stacked_grounds(1000);
    assert_fails(STUDY("--grid", "0.05", "--on", "Ground", "-o", "a.glb"), 1, "that a .glb holds");
    assert_fails(STUDY("--grid", "2", "--camera", "roof", "-o", "a.png", "-o", "a.csv"), 1,
                 "no camera 'roof'");
    assert_fails(STUDY("--grid", "2", "--size", "20x20", "-o", "a.png"), 2, "no room for a legend");
    assert_folder(".", "site.bin site.gltf ");
}

// This is the way from sRGB, which shares no number with the way back.
static dvec3 oklab_of(rgba color) {
    dvec3 c = {srgb_to_linear(color.r / 255.0), srgb_to_linear(color.g / 255.0),
               srgb_to_linear(color.b / 255.0)};
    dvec3 cones = {cbrt(dvec3_dot(c, (dvec3){0.4122214708, 0.5363325363, 0.0514459929})),
                   cbrt(dvec3_dot(c, (dvec3){0.2119034982, 0.6806995451, 0.1073969566})),
                   cbrt(dvec3_dot(c, (dvec3){0.0883024619, 0.2817188376, 0.6299787005}))};
    return (dvec3){dvec3_dot(cones, (dvec3){0.2104542553, 0.7936177850, -0.0040720468}),
                   dvec3_dot(cones, (dvec3){1.9779984951, -2.4285922050, 0.4505937099}),
                   dvec3_dot(cones, (dvec3){0.0259040371, 0.7827717662, -0.8086757660})};
}

// Eight bits allow about 0.003 of each measure.
static void assert_even(const gnr_heatmap_desc *scale, double from, double to, int steps) {
    dvec3 first = oklab_of(color_of(scale, from)), last = oklab_of(color_of(scale, to)), before = first;
    double least = INFINITY, most = 0;
    for (int i = 1; i <= steps; i++) {
        dvec3 here = oklab_of(color_of(scale, from + (to - from) * i / steps));
        assert_near(here.x, first.x + (last.x - first.x) * i / steps, 0.003);
        least = fmin(least, dvec3_length(dvec3_sub(here, before)));
        most = fmax(most, dvec3_length(dvec3_sub(here, before)));
        before = here;
    }
    assert_true(fabs(last.x - first.x) > 0.5 && most - least < 0.006);
}

TEST(the_scales_are_perceptually_even) {
    gnr_heatmap_desc scale = gnr_default_heatmap();
    assert_even(&scale, 0, 1, 16);
    assert_true(are_same(color_of(&scale, 7), color_of(&scale, 1)) && is_grey(color_of(&scale, NAN)));

    scale.range[0] = -4;
    scale.range[1] = 4;
    scale.midpoint = 0;
    assert_even(&scale, 0, -4, 8);
    assert_even(&scale, 0, 4, 8);
    rgba loss = color_of(&scale, -2), gain = color_of(&scale, 2);
    assert_near(oklab_of(loss).x, oklab_of(gain).x, 0.003);
    assert_true(loss.b > loss.r && gain.r > gain.b);
    // A lopsided range keeps the midpoint white, and the two sides alike.
    scale.range[1] = 2;
    assert_true(is_grey(color_of(&scale, 0)) && are_same(color_of(&scale, 2), gain));
}

static page page_with_legend(uint32_t width, uint32_t height, double north, dvec3 eye) {
    page p = {width, height, zeroed((size_t)width * height, sizeof(rgba))};
    figure_desc figure = {
        .north = north,
        .title = "Irradiation",
        .unit = "kWh/m²",
        .captions = {"A caption that is a good deal longer than one line of the panel, \xff"}};
    gnr_heatmap_desc scale = gnr_default_heatmap();
    gnr_camera camera = gnr_default_camera();
    memcpy(camera.world_from_camera, affine_look_at(eye, (dvec3){0, 0, 0}).m,
           sizeof camera.world_from_camera);
    legend_draw(&p, &(legend){.figure = &figure, .heatmap = &scale, .camera = &camera});
    return p;
}

static scene_image image_of(page p) {
    return (scene_image){p.width, p.height, (uint8_t *)p.pixels};
}

TEST(the_legend_keeps_to_its_panel_and_has_the_scale) {
    static const uint32_t sizes[][2] = {{32, 32}, {320, 180}, {300, 900}, {1400, 200}, {2000, 1200}};
    gnr_heatmap_desc scale = gnr_default_heatmap();
    for (size_t i = 0; i < sizeof sizes / sizeof *sizes; i++) {
        page p = page_with_legend(sizes[i][0], sizes[i][1], 270, (dvec3){0, 1, 0});
        uint32_t left = p.width - legend_width(p.width, p.height), rows = 0;
        assert_true(left > p.width / 2);
        rgba bar[1200];
        for (uint32_t y = 0; y < p.height; y++)
            for (uint32_t x = 0, is_found = false; x < p.width; x++) {
                rgba c = pixel(image_of(p), x, y);
                assert_true(x >= left || c.a == 0);
                if (!is_grey(c) && !is_found++)
                    bar[rows++] = c;
            }
        assert_true(rows >= fmin(p.width, p.height) / 6);
        for (uint32_t row = 0; row < rows; row++)
            assert_true(are_same(bar[row], color_of(&scale, 1 - (double)row / (rows - 1))));
        free(p.pixels);
    }
}

// Returns the bearing on the page, from the ring's centre, of what is drawn outside the ring: the letter N.
static double bearing_of_letter(double north, dvec3 eye) {
    page p = page_with_legend(1280, 720, north, eye);
    const point centre = {1054, 664};
    point sum = {0, 0};
    for (uint32_t y = 620; y < 710; y++)
        for (uint32_t x = 1010; x < 1100; x++) {
            point at = {x + 0.5 - centre.x, y + 0.5 - centre.y};
            double weight = hypot(at.x, at.y) > 24 ? pixel(image_of(p), x, y).a : 0;
            sum = (point){sum.x + weight * at.x, sum.y + weight * at.y};
        }
    free(p.pixels);
    return atan2(sum.x, -sum.y) / radians(1);
}

TEST(north_follows_the_flag_and_the_camera) {
    assert_near(bearing_of_letter(0, (dvec3){0, 1, 0}), 0, 3);
    assert_near(bearing_of_letter(50, (dvec3){0, 1, 0}), 50, 3);
    // From the east, north is on the right.
    assert_near(bearing_of_letter(0, (dvec3){1, 1, 0}), 90, 3);
    // From 60 degrees up in the north, the north-east is down and to the left, and foreshortened.
    assert_near(bearing_of_letter(45, (dvec3){0, sqrt(3), -1}), -131, 3);
}

TEST(ticks_are_round_and_read_well) {
    double range[2] = {-0.3, 1431};
    round_range(range);
    assert_true(range[0] == -200 && range[1] == 1600);
    memcpy(range, (double[]){0, 1.0000001}, sizeof range);
    round_range(range);
    assert_near(range[1], 1, 1e-12);

    static const struct {
        double value, step;
        const char *text;
    } cases[] = {
        {0.30000001, 0.1, "0.3"}, {1, 0.05, "1.00"},       {-1e-17, 0.5, "0.0"}, {-2, 1, "–2"},
        {1600, 200, "1600"},      {40000, 5000, "40,000"}, {39.6, 39.6, "39.6"}, {-1e30, 1e29, "–1e+30"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char text[TICK_TEXT_SIZE];
        format_tick(cases[i].value, cases[i].step, text);
        assert_string_equal(text, cases[i].text);
    }
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        SANDBOXED(a_plan_has_each_cell_in_its_colour),
        SANDBOXED(a_plane_never_sinks_into_its_ground),
        SANDBOXED(a_roof_over_all_the_sensors_is_cut_away),
        SANDBOXED(the_tiles_of_a_turned_grid_of_points_meet),
        SANDBOXED(every_pixel_of_a_close_view_shows_the_cell_that_its_ray_meets),
        SANDBOXED(a_buried_face_never_shows_along_its_edge),
        SANDBOXED(cells_show_through_glass),
        SANDBOXED(a_plan_has_a_true_scale_bar_in_the_unit_that_is_named),
        SANDBOXED(a_glb_reads_back_with_its_colours_and_values),
        SANDBOXED(what_a_figure_cannot_show_is_refused_before_the_study),
        cmocka_unit_test(the_scales_are_perceptually_even),
        cmocka_unit_test(the_legend_keeps_to_its_panel_and_has_the_scale),
        cmocka_unit_test(north_follows_the_flag_and_the_camera),
        cmocka_unit_test(ticks_are_round_and_read_well),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
