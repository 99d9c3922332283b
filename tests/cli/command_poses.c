// --views, --cameras and --poses.
#include "sandbox.h"

#include "base/linear.h"
#include "cli/poses/transforms.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define SMALL "--size 24x16 "
#define LAMP "--lamp 1.5,1,2,10 " // It makes the key and the fill depend on the view.
#define AT_ORIGIN "'transform_matrix':[[1,0,0,0],[0,1,0,0],[0,0,1,0],[0,0,0,1]]"
#define ONE_FRAME "'frames':[{" AT_ORIGIN "}]"

// Its words are split at spaces.
static outcome render(const char *line) {
    char text[512];
    const char *words[40] = {GNOMON_COMMAND, "render", "m.gltf", "--sky-rays", "2"};
    snprintf(text, sizeof text, "%s", line);
    size_t count = 5;
    for (char *word = strtok(text, " "); word; word = strtok(NULL, " "))
        words[count++] = word;
    return sandbox_wait(sandbox_start(words));
}

static void write_json(const char *path, const char *text) {
    char quoted[1024];
    snprintf(quoted, sizeof quoted, "%s", text);
    for (char *quote = strchr(quoted, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    write_text(path, quoted);
}

static transforms read_poses(const char *path) {
    transforms t;
    failure why;
    if (!transforms_read(&t, path, (fallback_size){{40, 20}, true}, &why))
        fail_msg("%s", why.message);
    return t;
}

static void assert_round_trip(const char *views, const char *look) {
    char line[512];
    snprintf(line, sizeof line, SMALL "%s %s -o a/ --poses a/transforms.json", views, look);
    assert_succeeds(render(line));
    snprintf(line, sizeof line, "--cameras a/transforms.json %s -o b/ --poses b/transforms.json", look);
    assert_succeeds(render(line));
    outcome compared = RUN("sh", "-c", "diff -r a b && test $(ls a | wc -l) -gt 1 && rm -r a b");
    if (compared.status != 0)
        fail_msg("%s: %s", views, compared.out);
}

TEST(poses_written_and_read_again_give_the_same_bytes) {
    write_model("m.gltf", "", "");
    assert_round_trip("--eye 3,1,2 --fov 50", LAMP "--show picture,depth.npy,ids");
    assert_round_trip("--views 3", "--studio");
    assert_round_trip("--views 2 --ortho --ground on", LAMP);
    assert_round_trip("--turntable 3 --turn-model", LAMP);
    assert_round_trip("--view front,30,40 --frames 2-3 --fps 4", LAMP);
    write_json("foreign.json", "{'camera_angle_x':0.9,'frames':[{'transform_matrix':"
                               "[[1.6,0,1.2,3],[0,2,0,0.5],[-1.2,0,1.6,4]]}]}");
    assert_round_trip("--cameras foreign.json", LAMP);
}

TEST(a_split_or_resumed_job_writes_the_poses_of_the_whole) {
    write_model("m.gltf", "", "");
    const char *const kinds[] = {"--views 3", "--fps 4"};
    for (int i = 0; i < 2; i++) {
        const char *const parts[] = {"0-2 -o a/ --poses a/t.json", "2-2 -o b/ --poses b/t.json",
                                     "0-1 -o b/ --poses b/t.json",
                                     "0-2 -o b/ --poses b/t.json --skip-existing"};
        for (int part = 0; part < 4; part++) {
            char line[256];
            snprintf(line, sizeof line, SMALL "%s --frames %s", kinds[i], parts[part]);
            assert_succeeds(render(line));
            if (part >= 2)
                assert_succeeds(RUN("sh", "-c", "diff -r a b && rm b/t.json"));
        }
        assert_succeeds(RUN("rm", "-r", "a", "b"));
    }
}

TEST(a_job_is_not_resumed_with_other_cameras_or_another_depth) {
    write_model("m.gltf", "", "");
    const char *const changes[][3] = {
        {"--views 2", "--views 3", "another camera"},
        {"--views 3 --frames 0-0", "--views 4 --frames 3-3", "another camera"},
        {"--views 3 --frames 0-0", "--views 3 --size 48x32", "another camera"},
        {"--view front,left --frames 0-0", "--view front,left --frames 0-1 --fov 20", "another camera"},
        {"--frames 1-1", "--frames 0-1 --fps 4", "another camera"},
        {"--show depth.png16", "--show depth.png16 --depth-scale 100", "--depth-scale 1000, not 100"},
        {"--show picture,ids", "--show picture,ids.png16", "it has 8 bits"}};
    for (size_t i = 0; i < sizeof changes / sizeof *changes; i++) {
        char line[256];
        snprintf(line, sizeof line, SMALL "-o a/ --poses a/t.json %s", changes[i][0]);
        assert_succeeds(render(line));
        assert_succeeds(RUN("cp", "-r", "a", "b"));
        snprintf(line, sizeof line, SMALL "-o a/ --poses a/t.json --skip-existing %s", changes[i][1]);
        assert_fails(render(line), 1, changes[i][2]);
        assert_succeeds(RUN("sh", "-c", "diff -r a b && rm -r a b"));
    }
    // A job that stops early has its poses too.
    assert_succeeds(RUN("mkdir", "-p", "a/m_0001.png"));
    assert_int_equal(render(SMALL "-o a/ --poses a/t.json --views 2 --show picture,depth.png16").status, 1);
    assert_fails(render(SMALL "-o a/ --poses a/t.json --views 3 --skip-existing"), 1, "another camera");
    assert_succeeds(render(SMALL "-o a/ --poses a/t.json --views 2 --show depth.png16,ids --skip-existing"));
}

TEST(a_folder_gets_the_poses_of_each_scene_and_variant) {
    write_model("m.gltf", "", "");
    write_model("n\"'.gltf", ",'scale':[2,2,2]",
                ",'extensions':{'KHR_materials_variants':{'variants':[{'name':'a b'},{'name':'a/b'}]}}");
    assert_succeeds(render(SMALL "n\"'.gltf --variant all --view front,left --ortho -o a/ --poses p/q/"));
    assert_folder("p/q", "m.json n\"'_a_b.json n\"'_a_b_2.json ");
    const char *text = read_document("p/q/n\"'_a_b_2.json");
    assert_holds(text, "\"file_path\": \"../../a/n\\\"'_a_b_left_2.png\"");
    assert_succeeds(render(SMALL "--view front,left --ortho -o a/ --poses p/q/alone.json"));
    assert_true(files_match("p/q/m.json", "p/q/alone.json"));
    assert_fails(render("--cameras p/q/m.json --poses p/q/"), 1, "would replace the cameras");

    // nerfstudio looks for the model only in the file, though the lenses differ.
    assert_succeeds(render(SMALL "--view front,30,40 --ortho --poses t.json"));
    assert_holds(read_document("t.json"), "{\n  \"camera_model\": \"ORTHOPHOTO\",\n  \"up\"");
}

TEST(a_file_sets_no_path_and_overrules_no_flag) {
    write_model("m.gltf", "", "");
    write_json("t.json", "{'camera_angle_x':1,'gnomon':{'staging':{'output':['x.png'],'poses':['x.json'],"
                         "'sky':['x.hdr'],'cameras':['x'],'size':['8x8'],'show':['ids'],'hide':['x'],"
                         "'ground':['on'],'time':['1']}},'frames':[{'file_path':'x.png',"
                         "'transform_matrix':[[1,0,0,1],[0,1,0,1],[0,0,1,4]]}]}");
    assert_succeeds(render(SMALL "--cameras t.json --ground off --time 0"));
    assert_folder(".", "m.gltf m.png t.json ");
    write_json("t.json", "{'camera_angle_x':1,'gnomon':{'staging':{}},"
                         "'frames':[{'transform_matrix':[[1,0,0,1],[0,1,0,1],[0,0,1,4]]}]}");
    assert_succeeds(render(SMALL "--cameras t.json --ground off --time 0 -o plain.png"));
    assert_true(files_match("m.png", "plain.png"));
    write_json("t.json",
               "{'camera_angle_x':1,'gnomon':{'staging':{'ortho':[''],'fov':['9']}}," ONE_FRAME "}");
    assert_fails(render("--cameras t.json"), 1, "staging: --ortho cannot go with --fov");
}

TEST(the_file_names_its_pictures_as_its_readers_expect) {
    write_model("m.gltf", "", "");
    assert_succeeds(render(SMALL "--show picture,depth.png16,ids -o a/ --poses poses/transforms.json"));
    const char *text = read_document("poses/transforms.json");
    assert_holds(text, "\"file_path\": \"../a/m.png\"");
    assert_holds(text, "\"depth_file_path\": \"../a/m_depth.png\", \"depth_path\": \"../a/m_depth.png\"");
    assert_holds(text, "\"integer_depth_scale\": 0.001,");
    assert_holds(text, "{\"id\": 2, \"name\": \"ground\"}");
    assert_succeeds(render(SMALL "-o a/ --poses transforms_train.json --skip-existing"));
    assert_holds(read_document("transforms_train.json"), "\"file_path\": \"a/m\"");
}

// Every corner of the tetrahedron must lie inside the margin of every view.
static void assert_sphere(const char *flags, double lowest) {
    static const dvec3 corners[] = {{1, 0, 1}, {0, 0, 1}, {1, 1, 1}, {1, 0, 0}};
    assert_succeeds(render(flags));
    transforms t = read_poses("t.json");
    assert_int_equal(t.count, 500);
    dvec3 sum = {0, 0, 0};
    double widest = 0, distance = NAN;
    for (const gnr_camera *c = t.cameras; c < t.cameras + t.count; c++) {
        affine pose = affine_from_doubles(c->world_from_camera), view = affine_inverse(&pose);
        dvec3 centre = affine_point(&view, (dvec3){0.5, 0.5, 0.5});
        distance = c == t.cameras ? -centre.z : distance;
        assert_near(dvec3_length(dvec3_sub(centre, (dvec3){0, 0, -distance})), 0, 1e-9);
        assert_true(pose.m[1][0] == 0 && pose.m[1][1] > 0 && pose.m[1][2] > lowest);
        sum = dvec3_add(sum, affine_column(&pose, 2));
        for (int i = 0; i < 4; i++) {
            dvec3 p = affine_point(&view, corners[i]);
            widest = fmax(widest,
                          fmax(fabs(p.x) * c->intrinsics[0] / 12, fabs(p.y) * c->intrinsics[1] / 8) / -p.z);
        }
    }
    assert_near(widest, 0.78, 0.02);
    assert_near(dvec3_length(dvec3_sub(dvec3_scale(sum, 1.0 / 500), (dvec3){0, (1 + lowest) / 2, 0})), 0,
                0.003);
    transforms_free(&t);
}

TEST(views_are_spread_evenly_and_all_hold_the_model) {
    write_model("m.gltf", "", "");
    assert_sphere(SMALL "--views 500 --frames 499-499 --margin 0.1 --poses t.json", -1);
    scene_image below = read_png("m_0499.png");
    assert_true(below.pixels[4 * (9 * 24 + 13)] > 60);
    free(below.pixels);
    assert_sphere(SMALL "--views 500 --frames 0-0 --margin 0.1 --fov 70 --ground on --poses t.json", 0);
}

static void assert_lens(const char *text, double fx, double fy, double cx, double cy, uint32_t width) {
    write_json("t.json", text);
    transforms t = read_poses("t.json");
    const gnr_camera *last = &t.cameras[t.count - 1];
    for (int i = 0; i < 4; i++)
        assert_near(last->intrinsics[i], ((double[]){fx, fy, cx, cy})[i], 1e-4);
    assert_int_equal(last->intrinsics_size[0], width);
    assert_near(last->world_from_camera[0][0], 1, 1e-12);
    transforms_free(&t);
}

TEST(files_are_read_as_other_programs_write_them) {
    assert_lens("\xef\xbb\xbf{'camera_angle_x':1.5707963," ONE_FRAME "}", 20, 20, 20, 10, 40);
    assert_lens("{'x_fov':90,'w':8.0,'h':6.0,'k1':0,'is_fisheye':false,'cx':null," ONE_FRAME "}", 4, 4, 4, 3,
                8);
    assert_lens("{'camera_angle_x':1,'fl_x':7,'fl_y':9,'cx':-1,'cy':2,'w':8,'h':6," ONE_FRAME "}", 7, 9, -1,
                2, 8);
    assert_lens("{'fl_x':7,'fl_y':9,'w':8,'h':6,'frames':[{" AT_ORIGIN "},{'fl_x':5,'w':10," AT_ORIGIN "}]}",
                5, 5, 5, 3, 10);
    assert_lens(
        "{'fl_y':9,'w':8,'h':6,'frames':[{'fl_x':5,'transform_matrix':[[3,0,0,1],[0,3,0,2],[0,0,3,3]]}]}", 5,
        9, 4, 3, 8);
}

TEST(what_cannot_be_drawn_is_refused_by_name) {
    static const char *const files[][2] = {
        {"{'camera_angle_x':1,'k1':0.05," ONE_FRAME "}", "k1 is not 0"},
        {"{'camera_angle_x':1,'distortion_params':[0,0.1]," ONE_FRAME "}", "distortion_params"},
        {"{'camera_angle_x':1,'camera_model':'OPENCV_FISHEYE'," ONE_FRAME "}", "OPENCV_FISHEYE"},
        {"{'camera_angle_x':1,'frames':[{'is_fisheye':true," AT_ORIGIN "}]}", "frames[0]: is_fisheye"},
        {"{'camera_angle_x':40," ONE_FRAME "}", "radians"},
        {"{'fl_x':400," ONE_FRAME "}", "no w or h"},
        {"{'fl_x':4,'w':8.5,'h':6," ONE_FRAME "}", "w is 8.5"},
        {"{'fl_x':4,'w':8,'h':6,'cx':1e9," ONE_FRAME "}", "principal point"},
        {"{" ONE_FRAME "}", "no fl_x or camera_angle_x"},
        {"{'frames':[{'transform_matrix':[[-1,0,0,0],[0,1,0,0],[0,0,1,0]]}]}", "mirrored"},
        {"{'frames':[{'transform_matrix':[[1,0.5,0,0],[0,1,0,0],[0,0,1,0]]}]}", "right angles"},
        {"{'frames':[{'transform_matrix':[[1,0,0,0],[0,1,0,0],[0,0,1,0],[0,0,5,1]]}]}", "transposed"},
        {"{'frames':[]}", "no frames"},
        {"{'frames':\n[", "line 2"}};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        transforms t;
        failure why;
        write_json("t.json", files[i][0]);
        assert_false(transforms_read(&t, "t.json", (fallback_size){{40, 20}, true}, &why));
        assert_holds(why.message, files[i][1]);
        transforms_free(&t);
    }
    assert_fails(render("--cameras t.json --fov 30"), 2, "--cameras cannot go with --fov");
    assert_fails(render("--views 4 --frames 3-4"), 2, "frame 3");
    assert_fails(render("n.gltf --poses p.json"), 2, "one scene");
}

TEST(the_cameras_are_never_overwritten) {
    write_model("m.gltf", "", "");
    write_json("t.json", "{'camera_angle_x':1," ONE_FRAME "}");
    assert_int_equal(symlink("t.json", "p_0000.png"), 0);
    assert_fails(render("--cameras t.json --poses ./t.json"), 1, "would replace the cameras t.json");
    assert_fails(render("--cameras t.json -o p.png"), 1, "would replace the cameras t.json");
    assert_folder(".", "m.gltf p_0000.png t.json ");
}

TEST(cameras_with_z_up_are_noticed_and_turned) {
    write_model("m.gltf", "", "");
    write_json("z.json",
               "{'camera_angle_x':1,'frames':[{'transform_matrix':[[0,0,1,5],[1,0,0,2],[0,1,0,1]]}]}");
    assert_holds(render(SMALL "--cameras z.json").err, "--up z");
    assert_succeeds(render(SMALL "--cameras z.json --up z --poses t.json"));
    transforms t = read_poses("t.json");
    const double wanted[3][4] = {{0, 0, 1, 5}, {0, 1, 0, 1}, {-1, 0, 0, -2}};
    for (int i = 0; i < 12; i++)
        assert_near(t.cameras->world_from_camera[i / 4][i % 4], wanted[i / 4][i % 4], 0);
    transforms_free(&t);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        SANDBOXED(poses_written_and_read_again_give_the_same_bytes),
        SANDBOXED(a_split_or_resumed_job_writes_the_poses_of_the_whole),
        SANDBOXED(a_job_is_not_resumed_with_other_cameras_or_another_depth),
        SANDBOXED(a_folder_gets_the_poses_of_each_scene_and_variant),
        SANDBOXED(a_file_sets_no_path_and_overrules_no_flag),
        SANDBOXED(the_file_names_its_pictures_as_its_readers_expect),
        SANDBOXED(views_are_spread_evenly_and_all_hold_the_model),
        SANDBOXED(files_are_read_as_other_programs_write_them),
        SANDBOXED(what_cannot_be_drawn_is_refused_by_name),
        SANDBOXED(the_cameras_are_never_overwritten),
        SANDBOXED(cameras_with_z_up_are_noticed_and_turned),
    };
    choose_tests(argc, argv);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
