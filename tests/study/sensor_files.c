// A file of sensors reads as a clean one does, or the message names the line and the cause.
#include "base/random.h"
#include "gltf/document.h"
#include "support/unit.h"

#include <gnomon/study.h>

#include <stdio.h>
#include <unistd.h>

static char error[GNR_ERROR_SIZE];

static gnr_sensors *load_path(const char *path, bool is_z_up) {
    gnr_sensor_file_desc desc = gnr_default_sensor_file();
    desc.path = path;
    desc.is_z_up = is_z_up;
    return gnr_load_sensors(&desc, error);
}

static gnr_sensors *load_text(const char *text) {
    return load_path(write_file("sensors.csv", text, strlen(text)), false);
}

static uint32_t count_of(const gnr_sensors *sensors) {
    gnr_sensors_info info = gnr_default_sensors_info();
    assert_true(gnr_get_sensors_info(sensors, &info, error) && !info.has_areas && info.surface_count == 1);
    return info.count;
}

static bool read_range(gnr_sensors *sensors, uint32_t first, uint32_t count, double *positions,
                       float *normals) {
    gnr_sensor_range range = gnr_default_sensor_range();
    range.first = first;
    range.count = count;
    range.positions = positions;
    range.normals = normals;
    return gnr_read_sensors(sensors, &range, error);
}

static void expect_the_two(gnr_sensors *sensors, const char *text) {
    double positions[6];
    float normals[6];
    if (!sensors || count_of(sensors) != 2 || !read_range(sensors, 0, 2, positions, normals))
        fail_msg("%s\ngave: %s", text, sensors ? "another count" : error);
    assert_memory_equal(positions, ((double[]){1.5, 2, -3, 651234.567, 0, 7}), sizeof positions);
    assert_memory_equal(normals, ((float[]){0, 1, 0, 0.6f, 0, -0.8f}), sizeof normals);
    gnr_destroy_sensors(sensors);
}

static void assert_refused(bool succeeded, const char *cause) {
    if (succeeded || !strstr(error, cause))
        fail_msg("wanted '%s', but got '%s'", cause, succeeded ? "success" : error);
}

#define CLEAN "1.5 2 -3 0 1 0\n651234.567 0 7 3 0 -4\n"

TEST(files_as_people_save_them_read_alike) {
    static const char *const texts[] = {
        CLEAN,
        "  1.5\t2\t-3\t0\t1\t0 \r\n\r\n \t\r\n6.51234567E+05   0 7.\t.6 -0 -8e-1 # south\r\n\x1a",
        "# a 5\" grid\r1.5,2,-3,0,1,0\r651234.567, 0, +7, 3, 0, -4",
        "1,5 2 -3 0 1,0 0\n651234,567 0 7 0,6 0 -0,8\n",
        "\xef\xbb\xbfsep=;\nSite 4\n;;;;;\nX [m];Y [m];Z [m];Normal X;Normal Y;Normal Z\nm;m;m;-;-;-\n"
        "1,5;2;\xe2\x88\x92"
        "3;0;1;0;;\n;;;;;\n651234,567;0;7\xc2\xa0;3;0;-4\n",
        "\"x\",\"y\",\"z\",\"nx\",\"ny\",\"nz\"\n\"1,5\",\"2\",\"-3\",0,1,0\n\"651234,567\",0,7,3,0,-4\n",
        "x,y,z,nx,ny,nz,surface,area,vsc\n1.5,2,-3,0,1,0,\"a, \"\"b\"\"\nc\",1,\n"
        "x,y,z,nx,ny,nz,surface,area,vsc\n651234.567,0,7,3,0,-4,#3,1,20\n",
        "i\tdz\tdy\tdx\tname\tz\ty\tx\n1\t0\t1\t0\tRoom 1\t-3\t2\t1.5\n2\t-4\t0\t3\t\t7\t0\t651234.567\n",
        "# id x y z nx ny nz\n1 1.5 2 -3 0 1 0\n2 651234.567 0 7 3 0 -4\n",
        "# columns: x y z nx ny nz\n" CLEAN,
        "x (m) y (m) z (m) x y z\n" CLEAN,
        "Ost;Hoch;S\xfc"
        "d;a;b;c\n1.5;2;-3;0;1;0\n651234.567;0;7;3;0;-4\n",
        "0;1;2;3;4;5\n1,5;2;-3;0;1;0\n651234,567;0;7;3;0;-4\n",
        ",0,1,2,3,4,5\n0,1.5,2,-3,0,1,0\n1,651234.567,0,7,3,0,-4\n",
        "Normals:0,Normals:1,Normals:2,Points:0,Points:1,Points:2\n0,1,0,1.5,2,-3\n3,0,-4,651234.567,0,7\n",
        "% x y z nx ny nz area\n1.5 2 -3 0 1 0 1\n651234.567 0 7 3 0 -4 1\n",
        "A1,1.5,2,-3,0,1,0,hall\nA2,651234.567,0,7,3,0,-4\n",
    };
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        expect_the_two(load_text(texts[i]), texts[i]);
    gnr_sensors *counting = load_text("x,y,z,nx,ny,nz\n0,1,2,3,4,5\n");
    assert_int_equal(count_of(counting), 1);
    gnr_destroy_sensors(counting);
    const char *z_up = "1.5 3 2 0 0 1\n651234.567 -7 0 3 4 0\n";
    expect_the_two(load_path(write_file("up.pts", z_up, strlen(z_up)), true), z_up);
}

TEST(utf16_and_pipes_read_alike) {
    char wide[2 * sizeof CLEAN] = "\xff\xfe";
    for (size_t i = 0; i + 1 < sizeof CLEAN; i++)
        wide[2 + 2 * i] = CLEAN[i];
    expect_the_two(load_path(write_file("wide.txt", wide, sizeof wide), false), "UTF-16");
    assert_refused(load_path(write_file("wide.txt", wide, sizeof wide - 1), false), "cut short");
    assert_refused(load_path(write_file("wide.txt", wide + 2, sizeof wide - 2), false), "is not text");
    int ends[2];
    assert_true(pipe(ends) == 0 && write(ends[1], CLEAN, strlen(CLEAN)) > 0 && close(ends[1]) == 0);
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    expect_the_two(load_path(path, false), "a pipe");
    close(ends[0]);
}

TEST(a_line_that_could_be_misread_is_named_with_its_cause) {
    static const char *const cases[][2] = {
        {"x y z\n\n1 2 3\n", "sensors.csv: line 3: has only 3 numbers"},
        {CLEAN "1 2 3 0 1\n", "line 3: has 5 numbers"},
        {CLEAN "1 2 3 0 0 0\n", "line 3: the normal is 0 0 0"},
        {CLEAN "1 2 3 0 1 0 7\n", "line 3: has 7 fields"},
        {CLEAN "1,2,3,0,1,0\n", "line 3: has 1 field between blanks"},
        {CLEAN "the end\n", "line 3: has 0 numbers"},
        {"1 2 O 0 1 0\n" CLEAN, "line 1: z is 'O', which is not a number"},
        {"P1 1 2 3\n" CLEAN, "line 1: has only 3 numbers"},
        {"nan nan nan nan nan nan\n" CLEAN, "line 1: x is 'nan', which is not a finite"},
        {"1e16 2 3 0 1 0\n", "line 1: x is 1e+16, past the limit"},
        {"1,2,3,0,1,0\n#DIV/0!,2,3,0,1,0\n", "line 2: x is '#DIV/0!', which is not a number"},
        {"#N/A;#N/A;#N/A;0;1;0\n", "line 1: x is '#N/A'"},
        {"1;;3;0;1;0\n", "line 1: y is empty"},
        {"1.234,5;2;3;0;1;0\n", "line 1: x is '1.234,5', which has thousands separators"},
        {"1;2;3;0;1;0\n1;2 345;3;0;1;0\n", "line 2: y is '2 345', which has thousands separators"},
        {"1.5;2;3;0;1;0\n1,234;2;3;0;1;0\n", "line 2: x is '1,234', but numbers before it have a '.'"},
        {"1,2,3,0,1,0\n\"1,234\",2,3,0,1,0\n", "line 2: a comma in a number may separate thousands"},
        {"1,5,2,3,0,1,0\n", "line 1: has 7 numbers in a row"},
        {"x,y,z,nx,ny,nz\n1,5,2,3,0,1,0\n", "line 2: has 7 fields between commas, where the file has 6"},
        {"x,y,z,nx,ny,nz,area\n1,2,3,0,1,0,1\n1,2,0,1,0,1\n", "line 3: has 6 fields"},
        {"x,y,z,red,green,blue\n1,2,3,0,1,0\n", "line 2: the header above it names no column nx"},
        {"id,x,y,z,nx,ny,nz\n#1,1,2,3,0,1,0\n2,1,2,3,0,1,0\n", "line 2: starts with #"},
        {"1,2,3,0,1,0,\"a\nb\"\n1,2,3,0,1,0,\"c\n1,2,3,0,1,0,\"d\"\n", "line 3: has a quote"},
        {"x,y,z,nx,ny,nz\n", "has no sensors"},
        {"PK\3\4", "save the sheet as CSV"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_refused(load_text(cases[i][0]), cases[i][1]);
}

TEST(any_range_of_a_long_file_has_the_nearest_doubles_until_the_file_changes) {
    const uint32_t count = 20000;
    char *text = zeroed(count, 100), *at = text + sprintf(text, "x,y,z,nx,ny,nz\r\n");
    double *expected = zeroed(count, sizeof(double[3])), *read = zeroed(count, sizeof(double[3]));
    rng random = {1};
    for (size_t i = 0; i < 3 * (size_t)count; i++) {
        char *number = at;
        at += sprintf(at, "%.*g", 1 + (int)rng_below(&random, 21),
                      rng_between(&random, -1, 1) * pow(10, rng_between(&random, -12, 12)));
        expected[i] = strtod(number, NULL);
        at += sprintf(at, "%s", i % 3 < 2 ? "," : ",0,1,0\r\n");
    }
    gnr_sensors *sensors = load_text(text);
    assert_int_equal(count_of(sensors), count);
    for (uint32_t first = 0, step = 9000; first < count; first += step, step = rng_below(&random, 3000)) {
        step = step < count - first ? step : count - first;
        assert_true(read_range(sensors, first, step, read + 3 * (size_t)first, NULL));
    }
    assert_memory_equal(read, expected, count * sizeof(double[3]));

    FILE *file = fopen(path_of("sensors.csv"), "r+");
    assert_true(file && fseek(file, -3, SEEK_END) == 0 && fputc('1', file) == '1' && fclose(file) == 0);
    assert_refused(read_range(sensors, count - 1, 1, read, NULL), "as it was when it was loaded");
    gnr_destroy_sensors(sensors);
    at[-3] = '?';
    assert_refused(load_text(text), "line 20001: nz is '?'");
    memset(text, '7', 600000);
    assert_refused(load_text(text), "line 1: is longer than");
    free(text);
    free(expected);
    free(read);
}

TEST(the_calls_check_their_arguments) {
    assert_refused(gnr_load_sensors(NULL, error), "gnr_sensor_file_desc.path is null");
    assert_refused(load_path("no/such.pts", false), "no/such.pts: No such file");
    assert_refused(load_path("tests", false), "is a folder");
    assert_refused(gnr_read_sensors(NULL, NULL, error), "sensors is null");
    assert_refused(gnr_get_sensors_info(NULL, NULL, error), "sensors is null");
    gnr_sensors *sensors = load_text(CLEAN);
    assert_refused(read_range(sensors, 1, UINT32_MAX, NULL, NULL), "but there are 2 sensors");
    assert_true(read_range(sensors, 2, 0, NULL, NULL));
    gnr_destroy_sensors(sensors);
    gnr_destroy_sensors(NULL);

    gnr_scene *scene = gnr_create_scene(error);
    assert_refused(gnr_create_grid(NULL, NULL, error), "scene is null");
    assert_refused(gnr_create_grid(scene, NULL, error), "no surface");
    gnr_grid_desc grid = gnr_default_grid();
    grid.plane_height = 0;
    assert_refused(gnr_create_grid(scene, &grid, error), "nothing for a level plane to span");
    grid.plane_height = INFINITY;
    assert_refused(gnr_create_grid(scene, &grid, error), "gnr_grid_desc.plane_height");
    grid.name_count = 1;
    assert_refused(gnr_create_grid(scene, &grid, error), "gnr_grid_desc.names is null");
    grid.spacing = 0;
    assert_refused(gnr_create_grid(scene, &grid, error), "gnr_grid_desc.spacing");
    gnr_destroy_scene(scene);
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_as_people_save_them_read_alike),
        cmocka_unit_test(utf16_and_pipes_read_alike),
        cmocka_unit_test(a_line_that_could_be_misread_is_named_with_its_cause),
        cmocka_unit_test(any_range_of_a_long_file_has_the_nearest_doubles_until_the_file_changes),
        cmocka_unit_test(the_calls_check_their_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
