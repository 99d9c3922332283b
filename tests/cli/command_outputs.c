// `gnomon render --show`: several outputs of a frame, and the files that hold their numbers.
#include "sandbox.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define WIDTH 24
#define HEIGHT 16
#define AREA (WIDTH * HEIGHT)
#define RENDER(...) GNOMON("render", "--size=24x16", "--sky-rays=0", __VA_ARGS__)

#define FLOATS "{'descr': '<f4', 'fortran_order': False, 'shape': "
#define INTEGERS "{'descr': '<i4', 'fortran_order': False, 'shape': "

// The file must hold that header and `count` numbers, laid out as version 1.0 of NumPy's format has it.
static void read_npy(const char *path, const char *header, void *values, size_t count) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    uint8_t prefix[10];
    assert_int_equal(fread(prefix, 1, sizeof prefix, file), sizeof prefix);
    assert_memory_equal(prefix, "\x93NUMPY\x01\x00", 8);
    char text[256] = "", wanted[256];
    int length = prefix[8] | prefix[9] << 8;
    assert_true(length < (int)sizeof text && (10 + length) % 64 == 0);
    assert_int_equal(fread(text, 1, (size_t)length, file), length);
    snprintf(wanted, sizeof wanted, "%-*s\n", length - 1, header);
    assert_string_equal(text, wanted);
    assert_int_equal(fread(values, 4, count, file), count);
    assert_int_equal(fgetc(file), EOF);
    fclose(file);
}

static void read_depths(const char *path, float *depths) {
    read_npy(path, FLOATS "(16, 24), }", depths, AREA);
}

static bool write_row(const char *path, gnr_output output, const void *values, uint32_t count, failure *why) {
    gnr_values_desc desc = gnr_default_values();
    desc.width = count;
    desc.height = 1;
    desc.output = output;
    desc.values = values;
    desc.depth_scale = 2.5;
    return gnr_write_values(path, &desc, why->message);
}

TEST(sixteen_bits_hold_a_number_exactly_or_refuse_it) {
    failure why;
    uint16_t levels[5];
    assert_true(write_row("d.png", GNR_OUTPUT_DEPTH, (float[]){0, 1e-9f, 1.1f, 103.3f, 26214.1f}, 5, &why));
    assert_string_equal(read_grey_png("d.png", levels, 5), "depth_scale=2.5");
    assert_memory_equal(levels, ((uint16_t[]){0, 1, 3, 258, 65535}), sizeof levels);
    assert_true(write_row("i.png", GNR_OUTPUT_OBJECT_IDS, (int32_t[]){0, 1, 255, 256, 65535}, 5, &why));
    assert_string_equal(read_grey_png("i.png", levels, 5), "");
    assert_memory_equal(levels, ((uint16_t[]){0, 1, 255, 256, 65535}), sizeof levels);

    const float unfit[] = {26214.3f, -1, NAN, INFINITY};
    for (size_t i = 0; i < sizeof unfit / sizeof *unfit; i++) {
        assert_false(write_row("a.png", GNR_OUTPUT_DEPTH, &unfit[i], 1, &why));
        assert_holds(why.message, "depths up to 26214,");
    }
    assert_false(write_row("a.png", GNR_OUTPUT_INSTANCE_IDS, (int32_t[]){65536}, 1, &why));
    assert_holds(why.message, "cannot write a.png: a 16-bit PNG holds ids up to 65535, not 65536");
    assert_false(write_row("a.png", GNR_OUTPUT_SKY, unfit, 1, &why));
    assert_holds(why.message, "only depth or ids");
    assert_false(write_row("a.exr", GNR_OUTPUT_DEPTH, unfit, 1, &why));
    assert_holds(why.message, "ends in .npy or .png");
    assert_false(write_row("a.npy", GNR_OUTPUT_DEPTH | GNR_OUTPUT_SKY, unfit, 1, &why));
    assert_holds(why.message, "must be one gnr_output");
    assert_false(write_row("a.npy", GNR_OUTPUT_DEPTH, NULL, 1, &why));
    assert_holds(why.message, "values is null");
    assert_folder(".", "d.png i.png ");
}

// The model's front is the half of the unit square at z = 1 that lies below its diagonal.
TEST(one_command_writes_a_labelled_view) {
    write_model("m.gltf", "", "");
    const char *list =
        "picture,picture.npy,depth.png16,depth.npy,normals.npy,ids.npy,material-ids.png16,albedo.exr";
    assert_succeeds(RENDER("m.gltf", "--eye=0.51,0.5,4", "--target=0.51,0.5,0", "--ortho=1", "--ground=off",
                           "--show", list));
    assert_folder(".", "m.gltf m.npy m.png m_albedo.exr m_depth.npy m_depth.png m_ids.npy m_material-ids.png "
                       "m_normals.npy ");
    float colors[4 * AREA], depths[AREA], normals[3 * AREA];
    int32_t ids[AREA];
    uint16_t millimetres[AREA], materials[AREA];
    read_npy("m.npy", FLOATS "(16, 24, 4), }", colors, 4 * AREA);
    read_npy("m_normals.npy", FLOATS "(16, 24, 3), }", normals, 3 * AREA);
    read_npy("m_ids.npy", INTEGERS "(16, 24), }", ids, AREA);
    read_depths("m_depth.npy", depths);
    assert_string_equal(read_grey_png("m_depth.png", millimetres, AREA), "depth_scale=1000");
    read_grey_png("m_material-ids.png", materials, AREA);
    for (int row = 0, i = 0; row < HEIGHT; row++) {
        for (int column = 0; column < WIDTH; column++, i++) {
            double x = 0.51 + (column + 0.5 - WIDTH / 2.0) / HEIGHT, y = 1 - (row + 0.5) / HEIGHT;
            int is_hit = x < 1 && y < x;
            assert_near(depths[i], 3 * is_hit, 1e-5);
            assert_near(normals[3 * i + 2], is_hit, 1e-5);
            assert_int_equal(millimetres[i], 3000 * is_hit);
            assert_int_equal(ids[i], is_hit);
            assert_int_equal(materials[i], is_hit);
        }
    }
}

TEST(each_file_of_a_list_is_the_one_that_its_output_gives_alone) {
    write_model("m.gltf", "", "");
    assert_succeeds(RENDER("m.gltf", "--show=depth,picture,normals.npy"));
    assert_succeeds(RENDER("m.gltf", "-o", "a.png"));
    assert_succeeds(RENDER("m.gltf", "--show=depth", "-o", "b.png"));
    assert_succeeds(RENDER("m.gltf", "--show=normals", "-o", "c.npy"));
    assert_true(files_match("m.png", "a.png") && files_match("m_depth.png", "b.png") &&
                files_match("m_normals.npy", "c.npy"));
}

TEST(a_resumed_job_writes_only_the_missing_files) {
    write_model("m.gltf", "", "");
    assert_succeeds(RENDER("m.gltf", "--turntable=3", "--show=picture,depth.npy", "-o", "a/"));
    assert_int_equal(rename("a/m_depth_0001.npy", "first.npy"), 0);
    write_text("a/m_0001.png", "kept");
    outcome o = RENDER("m.gltf", "--turntable=3", "--show=picture,depth.npy", "-o", "a/", "--skip-existing",
                       "--json");
    assert_succeeds(o);
    json_t *report = json_loads(o.out, 0, NULL), *outputs;
    assert_int_equal(json_unpack(report, "{s[{so}]}", "files", "outputs", &outputs), 0);
    assert_int_equal(json_array_size(outputs), 6);
    for (size_t i = 0; i < 6; i++) {
        const char *show;
        int frame, is_kept;
        assert_int_equal(json_unpack(json_array_get(outputs, i), "{ss si sb}", "show", &show, "frame", &frame,
                                     "kept", &is_kept),
                         0);
        assert_string_equal(show, i % 2 ? "depth" : "picture");
        assert_true(frame == (int)i / 2 && is_kept == (i != 3));
    }
    json_decref(report);
    assert_string_equal(read_document("a/m_0001.png"), "kept");
    assert_true(files_match("a/m_depth_0001.npy", "first.npy"));
}

TEST(the_ground_is_nothing_beyond_the_range_of_sixteen_bits) {
    write_model("m.gltf", ",'scale':[4,4,4]", "");
    assert_succeeds(RENDER("m.gltf", "--eye=2,6,20", "--target=2,5,0", "--show=depth.npy,depth.png16"));
    float depths[AREA];
    uint16_t levels[AREA];
    read_depths("m_depth.npy", depths);
    read_grey_png("m_depth.png", levels, AREA);
    int beyond = 0;
    for (int i = 0; i < AREA; i++) {
        beyond += depths[i] > 65.535;
        assert_near(levels[i], depths[i] > 65.535 ? 0 : 1000.0 * depths[i], 0.5);
    }
    assert_in_range(beyond, WIDTH, AREA / 2);
}

static void assert_needs_scale(const char *node, const char *cause, const char *scale) {
    char flag[64];
    write_model("m.gltf", node, "");
    outcome o = RENDER("m.gltf", "--ground=off", "--show=picture,depth.png16");
    assert_fails(o, 1, cause);
    snprintf(flag, sizeof flag, "give --depth-scale %s,", scale);
    assert_holds(o.err, flag);
    assert_folder(".", "m.gltf ");

    assert_succeeds(RENDER("m.gltf", "--ground=off", "--show=depth.npy,depth.png16", "--depth-scale", scale));
    float depths[AREA];
    uint16_t levels[AREA];
    read_depths("m_depth.npy", depths);
    read_grey_png("m_depth.png", levels, AREA);
    int covered = 0;
    for (int i = 0; i < AREA; i++) {
        covered += levels[i] > 1000;
        assert_near(levels[i], strtod(scale, NULL) * depths[i], 0.5);
    }
    assert_true(covered > AREA / 10);
    assert_true(unlink("m_depth.npy") == 0 && unlink("m_depth.png") == 0);
}

TEST(a_model_that_millimetres_would_lose_fails_with_a_scale_that_fits) {
    assert_needs_scale(",'scale':[5000,5000,5000]", "depth.png16 ends at 65.535", "1");
    assert_needs_scale(",'scale':[0.01,0.01,0.01]", "too small for depth.png16", "1000000");
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        SANDBOXED(sixteen_bits_hold_a_number_exactly_or_refuse_it),
        SANDBOXED(one_command_writes_a_labelled_view),
        SANDBOXED(each_file_of_a_list_is_the_one_that_its_output_gives_alone),
        SANDBOXED(a_resumed_job_writes_only_the_missing_files),
        SANDBOXED(the_ground_is_nothing_beyond_the_range_of_sixteen_bits),
        SANDBOXED(a_model_that_millimetres_would_lose_fails_with_a_scale_that_fits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
