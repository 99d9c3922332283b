// A batch works on several scenes at once, and nothing but the time shows it. Its report tells what it did.
#include "cli/job/journal.h"
#include "cli/job/schedule.h"
#include "sandbox.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/inotify.h>
#include <time.h>
#include <unistd.h>

#define RENDER(...) GNOMON("render", "--size", "16x16", "--samples", "1", __VA_ARGS__)

// NAME.gltf uses NAME.tex, which only a load opens, and which earns a warning.
static void write_warning_model(const char *name) {
    char path[32], document[256];
    snprintf(path, sizeof path, "%s.tex", name);
    write_text(path, "no image");
    snprintf(
        document, sizeof document,
        ",'images':[{'uri':'%s'}],'textures':[{'source':0}],'materials':[{'emissiveTexture':{'index':0}}]",
        path);
    snprintf(path, sizeof path, "%s.gltf", name);
    write_model(path, "", document);
}

static int watch_folder(void) {
    int watch = inotify_init1(IN_NONBLOCK | IN_CLOEXEC);
    assert_true(watch >= 0 && inotify_add_watch(watch, ".", IN_OPEN | IN_MOVED_TO) >= 0);
    return watch;
}

// Lists the textures that were opened and the pictures that were finished, in order, and ends the watch.
static const char *events_of(int watch) {
    static char names[256];
    _Alignas(struct inotify_event) char events[16384];
    ssize_t size = read(watch, events, sizeof events);
    close(watch);
    names[0] = '\0';
    for (const char *at = events; at < events + size;) {
        const struct inotify_event *event = (const void *)at;
        if (event->len > 0 && (event->mask & IN_MOVED_TO || strstr(event->name, ".tex")))
            snprintf(names + strlen(names), sizeof names - strlen(names), "%s ", event->name);
        at += sizeof *event + event->len;
    }
    return names;
}

TEST(messages_and_pictures_are_those_of_one_thread) {
    write_warning_model("a");
    write_warning_model("b");
    write_text("broken.gltf", "{");
    write_warning_model("c");
    write_model("d.gltf", ",'scale':[1,2,1]", "");
#define SCENES "a.gltf", "b.gltf", "broken.gltf", "c.gltf", "d.gltf"
    outcome alone = RENDER(SCENES, "--threads", "1", "-o", "alone/");
    char *messages = strdup(alone.err);
    assert_holds(messages, "c.tex");
    outcome together = RENDER(SCENES, "--threads", "16", "-o", "together/");
    assert_true(alone.status == 1 && together.status == 1);
    assert_string_equal(together.err, messages);
    assert_folder("together", "a.png b.png c.png d.png ");
    assert_succeeds(RUN("diff", "-r", "alone", "together"));
    free(messages);
}

TEST(sequences_take_turns_on_the_devices_threads) {
    write_model("a.gltf", "", "");
    write_model("b.gltf", ",'scale':[1,2,1]", "");
#define TURN(...) RENDER("a.gltf", "none.gltf", "b.gltf", "--turntable=2", "--shadows=off", __VA_ARGS__)
    assert_fails(TURN("--threads=1", "-o", "alone/"), 1, "none.gltf");
    assert_fails(TURN("--threads=8", "-o", "together/"), 1, "none.gltf");
    assert_folder("together", "a_0000.png a_0001.png b_0000.png b_0001.png ");
    assert_succeeds(RUN("diff", "-r", "alone", "together"));
}

TEST(only_scenes_that_are_needed_are_loaded_and_few_at_once) {
    const char *names[] = {"a", "b", "c", "d"};
    for (size_t i = 0; i < 4; i++)
        write_warning_model(names[i]);
    write_text("b.png", "old");
#define RESUME(threads) \
    RENDER("a.gltf", "b.gltf", "c.gltf", "d.gltf", "--skip-existing", "--threads", threads)
    int watch = watch_folder();
    assert_int_equal(RESUME("1").status, 0);
    assert_string_equal(events_of(watch), "a.tex a.png c.tex c.png d.tex d.png ");

    assert_succeeds(RUN("rm", "a.png", "c.png", "d.png"));
    watch = watch_folder();
    assert_int_equal(RESUME("2").status, 0);
    const char *events = events_of(watch);
    assert_int_equal(strlen(events), strlen("a.tex a.png c.tex c.png d.tex d.png "));
    assert_true(strstr(events, ".png") < strstr(events, "d.tex"));
}

TEST(messages_wait_for_their_scenes_turn_and_no_longer) {
    options o;
    naming names;
    journal j;
    failure why;
    assert_true(parse_line("render a.glb b.glb c.glb", &o, &why) && naming_create(&names, &o, &why));
    journal_create(&j, &o);
    int terminal = dup(STDERR_FILENO);
    FILE *log = fopen("log", "w");
    assert_true(journal_add_takes(&j, &names, &why) && log && dup2(fileno(log), STDERR_FILENO) >= 0);
    journal_tell(&j, 2, MESSAGE_FAILURE, "c");
    journal_finish_load(&j, 2);
    journal_tell(&j, 1, MESSAGE_NOTE, "b");
    journal_tell(&j, 0, MESSAGE_WARNING, "a");
    fputs("-\n", stderr);
    journal_finish_load(&j, 0);
    fputs("-\n", stderr);
    journal_tell(&j, 1, MESSAGE_NOTE, "b");
    journal_finish_load(&j, 1);
    bool has_succeeded = journal_close(&j, false);
    dup2(terminal, STDERR_FILENO);
    close(terminal);
    fclose(log);
    journal_free(&j);
    naming_free(&names);
    options_free(&o);
    assert_false(has_succeeded);
    assert_string_equal(read_document("log"), "gnomon: warning: a\n-\ngnomon: note: b\n-\ngnomon: c\n");
}

typedef struct crowd {
    atomic_int inside, most, done;
    double weight;
} crowd;

static double weigh_one(void *user, uint32_t index) {
    (void)index;
    return ((crowd *)user)->weight;
}

// The first few wait for each other, so that as many are inside at once as may be.
static bool enter(void *user, uint32_t index) {
    crowd *c = user;
    int inside = ++c->inside;
    for (int most = c->most; inside > most && !atomic_compare_exchange_weak(&c->most, &most, inside);)
        continue;
    while (index < 3 && c->most < (c->weight > 5 ? 2 : 3))
        nanosleep(&(struct timespec){.tv_nsec = 100000}, NULL);
    nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    c->inside--;
    c->done++;
    return true;
}

TEST(loads_run_together_within_their_budget_but_always_two) {
    for (int heavy = 0; heavy < 2; heavy++) {
        crowd c = {.weight = heavy ? 100 : 3};
        schedule s;
        schedule_start(&s, (schedule_desc){12, 10, weigh_one, enter, &c}, 7);
        schedule_finish(&s);
        assert_int_equal(c.most, heavy ? 2 : 3);
        assert_int_equal(c.done, 12);
    }
    for (uint32_t wanted = 1; wanted < 70; wanted++) {
        thread_plan plan = thread_plan_for(wanted, 100);
        assert_true(plan.workers * plan.worker_threads - 1 + plan.device_threads - 1 <= wanted);
    }
}

static void write_variants(const char *path, const char *variants) {
    char document[1024];
    snprintf(document, sizeof document, ",'extensions':{'KHR_materials_variants':{'variants':[%s]}}",
             variants);
    write_model(path, "", document);
}

// The names of a command line's outputs, with a space after each. The text holds until the next call.
static const char *outputs_of(const char *line) {
    static char names[2048];
    options o;
    naming n;
    failure why;
    assert_true(parse_line(line, &o, &why) && naming_create(&n, &o, &why));
    names[0] = '\0';
    bool ok = naming_spare_inputs(&n, &why);
    for (uint32_t i = 0; ok && i < n.takes.count * n.files.count; i++) {
        char path[PATH_MAX];
        assert_true(naming_path(&n, i / n.files.count, i % n.files.count, 7, path, &why));
        snprintf(names + strlen(names), sizeof names - strlen(names), "%.200s ", path);
    }
    if (!ok)
        snprintf(names, sizeof names, "%s", why.message);
    naming_free(&n);
    options_free(&o);
    return names;
}

#define TEN_WIDE "éééééééééé"

TEST(any_variants_name_gives_a_file_name_of_its_own) {
    write_variants("m.gltf",
                   "{'name':'Red'},{'name':'red'},{'name':'red 2'},{'name':''},{},{'name':'../%d/\\n x'},"
                   "{'name':'Été'},{'name':'été'},{'name':'" TEN_WIDE TEN_WIDE TEN_WIDE TEN_WIDE "'}");
    assert_string_equal(
        outputs_of("render m.gltf --variant all"),
        "m_Red.png m_red_2.png m_red_2_2.png m_3.png m_4.png m_.._d_x.png m_Été.png m_été_2.png "
        "m_" TEN_WIDE TEN_WIDE TEN_WIDE "é.png ");

    write_variants("m.gltf", "{'name':'red'},{'name':'%d'}");
    assert_string_equal(outputs_of("render m.gltf --variant all -o a.b.jpg"), "a.b_red.jpg a.b_d.jpg ");
    assert_string_equal(outputs_of("render m.gltf --variant all --turntable 9 -o a.png"),
                        "a_red_0007.png a_d_0007.png ");
    assert_string_equal(outputs_of("render m.gltf --variant all --turntable 9 -o a%02d.png"),
                        "a07_red.png a07_d.png ");
    assert_string_equal(outputs_of("render m.gltf --variant all --turntable 9 -o a.mp4"),
                        "a_red.mp4 a_d.mp4 ");
}

TEST(each_output_of_a_list_has_a_name_of_its_own) {
    static const char *const cases[][2] = {
        {"render m.gltf --show depth", "m.png "},
        {"render m.gltf --show depth,depth.png,depth.npy", "m_depth.png m_depth.npy "},
        {"render m.gltf --show ids.png16 -o a/", "a/m_ids.png "},
        {"render m.gltf --show depth.png16,depth.npy -o a.png", "a.png a.npy "},
        {"render m.gltf --show depth.npy,picture,depth -o a/", "a/m_depth.npy a/m.png a/m_depth.png "},
        {"render m.gltf --show picture,ids,sky -o a.JPG", "a.JPG a_ids.png a_sky.JPG "},
        {"render m.gltf --show picture,ids.npy --turntable 9 --view top,left",
         "m_top_0007.png m_top_ids_0007.npy m_left_0007.png m_left_ids_0007.npy "},
        {"render m.gltf --show picture,ids.npy --turntable 9 -o %02d.exr", "07.exr 07_ids.npy "},
        {"render m.gltf m_sky.gltf --show picture,sky", "m.png m_sky_2.png m_sky.png m_sky_sky.png "},
        {"render m.gltf --variant all --show picture,sky -o a.png",
         "a_x.png a_x_sky_2.png a_x_sky.png a_x_sky_sky.png "},
        {"render m.gltf --show picture,albedo.exr --sky m_albedo.exr", "m.png m_albedo_render.exr "},
        {"render m.gltf --show picture,sky.exr --sky m_sky_0002.exr --frames 7-7",
         "m_0007.png m_sky_render_0007.exr "},
        {"render m.gltf --show picture,sky.exr --sky a_sky.exr -o a.png",
         "cannot write a_sky.exr: it would"}};
    write_variants("m.gltf", "{'name':'x'},{'name':'x sky'}");
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        if (strncmp(outputs_of(cases[i][0]), cases[i][1], strlen(cases[i][1])) != 0)
            fail_msg("%s: %s", cases[i][0], outputs_of(cases[i][0]));
}

TEST(a_variant_replaces_no_other_output_and_no_input) {
    write_variants("m.gltf", "{'name':'red'},{'name':'wood'}");
    write_model("m_red.gltf", "", ",'images':[{'uri':'m_wood.png'}]");
    assert_string_equal(outputs_of("render m.gltf m_red.gltf --variant all"),
                        "m_red_2.png m_wood_render.png m_red.png ");
    assert_holds(outputs_of("render m.gltf --variant all --sky a_wood.exr -o a.exr"),
                 "cannot write a_wood.exr");
}

// Gives a report without the keys that depend on the build. The text holds until the next call.
static const char *summary_of(outcome o) {
    static char text[4096];
    json_t *report = json_loads(o.out, 0, NULL);
    assert_true(json_object_del(report, "version") == 0 && json_object_del(report, "device") == 0);
    size_t length = json_dumpb(report, text, sizeof text - 1, JSON_COMPACT);
    json_decref(report);
    assert_in_range(length, 1, sizeof text - 1);
    text[length] = '\0';
    for (char *quote = strchr(text, '"'); quote; quote = strchr(quote, '"'))
        *quote = '\'';
    return text;
}

#define UNTOLD "'warnings':[],'notes':[],'failure':null}"

TEST(the_report_has_each_files_outputs_and_messages_in_order) {
    write_warning_model("a");
    write_variants("\"\xff\n.gltf", "{'name':'x/y'},{'name':'z'}");
    write_text("\"\xff\n_z_0003.png", "old");
    outcome o = RENDER("a.gltf", "none.gltf", "\"\xff\n.gltf", "--variant=all", "--frames=3-3", "--json",
                       "--skip-existing", "--threads=8");
    assert_int_equal(o.status, 1);
    const char *summary = summary_of(o);
    assert_holds(
        summary,
        "{'interrupted':false,'failure':null,'notes':[],'files':[{'scene':'a.gltf',"
        "'status':'done','outputs':[{'path':'a_0003.png','show':'picture','variant':null,'view':null,"
        "'frame':3,'time':null,'kept':false}],'warnings':['a.gltf: images[0]: ");
    assert_holds(
        summary,
        "'],'notes':[],'failure':null},{'scene':'none.gltf','status':'failed','outputs':[],"
        "'warnings':[],'notes':[],'failure':'none.gltf: No such file or directory'},"
        "{'scene':'\\'\\\\xff\\\\x0a.gltf','status':'done','outputs':["
        "{'path':'\\'\\\\xff\\\\x0a_x_y_0003.png','show':'picture','variant':'x/"
        "y','view':null,'frame':3,'time':null,'kept':false},"
        "{'path':'\\'\\\\xff\\\\x0a_z_0003.png','show':'picture','variant':'z','view':null,'frame':3,'time':"
        "null,'kept':true}]," UNTOLD "]}");
    assert_holds(o.err, "gnomon: warning: a.gltf: images[0]: ");
}

TEST(only_a_file_that_requires_volume_gets_a_note_on_refraction) {
    write_model("a.gltf", "", ",'extensionsUsed':['KHR_materials_volume']");
    write_model("b.gltf", "", ",'extensionsRequired':['KHR_materials_volume']");
    outcome o = RENDER("a.gltf", "b.gltf", "--json", "--strict");
    assert_int_equal(o.status, 0);
    assert_holds(summary_of(o), UNTOLD ",{'scene':'b.gltf'");
    assert_holds(summary_of(o),
                 "'warnings':[],'notes':['b.gltf: KHR_materials_volume is drawn without refraction'],");
}

TEST(a_failure_of_the_whole_job_is_reported_once) {
    write_model("a.gltf", "", "");
    write_warning_model("b");
    static const char *const flags[] = {"--device=no-such-device", "--sky=none.hdr"};
    for (size_t i = 0; i < 2; i++) {
        outcome o = RENDER("a.gltf", "b.gltf", flags[i], "--json", "--threads=8");
        assert_true(o.status == 1 && strchr(o.err, '\n')[1] == '\0');
        assert_holds(o.out, "\"device\": null");
        assert_holds(summary_of(o), "{'interrupted':false,'failure':'");
        assert_holds(summary_of(o), "[{'scene':'a.gltf','status':'unfinished','outputs':[]," UNTOLD
                                    ",{'scene':'b.gltf','status':'unfinished','outputs':[]," UNTOLD "]}");
    }
    assert_fails(RENDER("a.gltf", "--json", "-o", "a.txt"), 2, "an output ends in");
}

TEST(an_interrupted_job_reports_the_very_files_that_it_wrote) {
    write_model("a.gltf", "", "");
    write_model("b.gltf", "", "");
    pid_t program = sandbox_start((const char *[]){GNOMON_COMMAND, "render", "a.gltf", "b.gltf",
                                                   "--size=16x16", "--samples=1", "--turntable=20000",
                                                   "--json", "--threads=2", "-o", "out/", NULL});
    for (int waits = 0; waits < 60000 && access("out/a_0002.png", F_OK) && access("out/b_0002.png", F_OK);
         waits++)
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    kill(program, SIGTERM);
    outcome o = sandbox_wait(program);
    assert_int_equal(o.status, 128 + SIGTERM);
    json_t *report = json_loads(o.out, 0, NULL), *file, *output;
    assert_true(json_is_true(json_object_get(report, "interrupted")));
    size_t i, k, count = 0;
    json_array_foreach(json_object_get(report, "files"), i, file) {
        assert_string_equal(json_string_value(json_object_get(file, "status")), "unfinished");
        json_array_foreach(json_object_get(file, "outputs"), k, output) {
            assert_int_equal(unlink(json_string_value(json_object_get(output, "path"))), 0);
            count++;
        }
    }
    json_decref(report);
    assert_true(count >= 3);
    assert_folder("out", "");
}

// A tetrahedron stands under a wide roof. The variants paint it or leave it, and one cuts the roof away.
static void write_shelter(const char *path) {
    write_model(path, "",
                ",'scenes':[{'nodes':[0,1]}],'animations':[],'nodes':[{'mesh':0},"
                "{'name':'Roof','mesh':1,'translation':[-9,2,-9],'scale':[12,0.1,12]}],"
                "'extensions':{'KHR_materials_variants':{'variants':[{'name':'../%d'},{},{'name':'Open'},"
                "{'name':'open'}]}},"
                "'materials':[{'pbrMetallicRoughness':{'metallicFactor':0}},{'emissiveFactor':[0,1,0]},"
                "{'alphaMode':'MASK','pbrMetallicRoughness':{'baseColorFactor':[1,1,1,0]}}],"
                "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':3,'material':0,'extensions':"
                "{'KHR_materials_variants':{'mappings':[{'material':1,'variants':[0]}]}}}]},"
                "{'primitives':[{'attributes':{'POSITION':0},'indices':3,'material':0,'extensions':"
                "{'KHR_materials_variants':{'mappings':[{'material':2,'variants':[2]}]}}}]}]");
}

static size_t count_covered(const char *path) {
    scene_image picture = read_png(path);
    size_t count = 0;
    for (size_t i = 0; i < (size_t)picture.width * picture.height; i++)
        count += picture.pixels[4 * i + 3] > 0;
    free(picture.pixels);
    return count;
}

#define CUT_OUT(...) \
    RENDER("--size=64x64", "--ground=off", "--background=transparent", "--sky-rays=0", __VA_ARGS__)

TEST(each_variant_has_a_picture_of_its_own_with_one_framing) {
    write_shelter("s.gltf");
    write_model("plain.gltf", "", "");
    assert_succeeds(CUT_OUT("s.gltf", "plain.gltf", "--variant", "all", "--strict", "-o", "out/"));
    assert_folder("out", "plain.png s_.._d.png s_1.png s_Open.png s_open_2.png ");
    assert_true(files_match("out/s_1.png", "out/s_open_2.png") &&
                !files_match("out/s_1.png", "out/s_.._d.png"));
    assert_succeeds(CUT_OUT("s.gltf", "--variant", "Open", "-o", "open.png"));
    assert_true(files_match("open.png", "out/s_Open.png"));
    assert_in_range(count_covered("open.png"), 1, count_covered("out/plain.png") / 10);
    assert_fails(RENDER("s.gltf", "--variant", "shut"), 1, "'../%d', 1, 'Open', 'open'");
    assert_holds(GNOMON("info", "s.gltf").out, "variants:\n  0: name ../%d\n");
    assert_holds(GNOMON("info", "s.gltf").out, "  nodes:\n    Roof\n");
}

// Gives the share of the sun that reaches the tetrahedron's front, under the roof.
static double sun_under_roof(const char *flag) {
    assert_succeeds(RENDER("s.gltf", flag, "--size=1x1", "--eye=0.7,0.3,2", "--target=0.7,0.3,1",
                           "--sun=180,70", "--show=light", "-o", "sun.exr"));
    float pixel[4];
    read_exr("sun.exr", pixel, 1);
    return pixel[1];
}

TEST(what_is_hidden_is_not_there_and_glass_lets_the_sun_in) {
    write_shelter("s.gltf");
    write_model("plain.gltf", "", ",'materials':[{'pbrMetallicRoughness':{'metallicFactor':0}}]");
    assert_succeeds(RENDER("s.gltf", "plain.gltf", "--hide", "roof"));
    assert_true(files_match("s.png", "plain.png"));
    assert_fails(RENDER("plain.gltf", "--hide", "roof"), 1, "--hide 'roof'");
    assert_fails(RENDER("plain.gltf", "s.gltf", "--glass", "rof"), 1, "did you mean 'Roof'?");
    assert_near(sun_under_roof("--strict"), 0, 0);
    assert_near(sun_under_roof("--glass=Roof"), 0.96 * 0.96, 0.01);
}

TEST(lines_with_no_colour_show_on_a_studios_white) {
    write_model("m.gltf", "", ",'meshes':[{'primitives':[{'attributes':{'POSITION':0},'mode':2}]}]");
    assert_holds(RENDER("m.gltf", "--studio", "--background=white", "--size=200x200", "--shadows=off").err,
                 "drawn grey");
    scene_image picture = read_png("m.png");
    size_t dark = 0;
    for (size_t i = 0; i < (size_t)picture.width * picture.height; i++)
        dark += picture.pixels[4 * i] < 128;
    free(picture.pixels);
    assert_in_range(dark, 50, 500);
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        SANDBOXED(messages_and_pictures_are_those_of_one_thread),
        SANDBOXED(sequences_take_turns_on_the_devices_threads),
        SANDBOXED(only_scenes_that_are_needed_are_loaded_and_few_at_once),
        SANDBOXED(messages_wait_for_their_scenes_turn_and_no_longer),
        cmocka_unit_test(loads_run_together_within_their_budget_but_always_two),
        SANDBOXED(any_variants_name_gives_a_file_name_of_its_own),
        SANDBOXED(each_output_of_a_list_has_a_name_of_its_own),
        SANDBOXED(a_variant_replaces_no_other_output_and_no_input),
        SANDBOXED(the_report_has_each_files_outputs_and_messages_in_order),
        SANDBOXED(only_a_file_that_requires_volume_gets_a_note_on_refraction),
        SANDBOXED(a_failure_of_the_whole_job_is_reported_once),
        SANDBOXED(an_interrupted_job_reports_the_very_files_that_it_wrote),
        SANDBOXED(each_variant_has_a_picture_of_its_own_with_one_framing),
        SANDBOXED(lines_with_no_colour_show_on_a_studios_white),
        SANDBOXED(what_is_hidden_is_not_there_and_glass_lets_the_sun_in),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
