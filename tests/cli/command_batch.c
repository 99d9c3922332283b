// A batch loads its next scene while it draws, and nothing but the time shows it.
#include "cli/files/read_ahead.h"
#include "sandbox.h"

#include <stdio.h>
#include <sys/inotify.h>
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
    outcome together = RENDER(SCENES, "--threads", "3", "-o", "together/");
    assert_true(alone.status == 1 && together.status == 1);
    assert_string_equal(together.err, messages);
    assert_folder("together", "a.png b.png c.png d.png ");
    assert_succeeds(RUN("diff", "-r", "alone", "together"));
    free(messages);
}

TEST(only_the_next_scene_that_is_needed_is_loaded) {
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
    assert_true(strstr(events, "a.png") < strstr(events, "d.tex"));
}

TEST(a_scene_that_is_loaded_ahead_keeps_its_messages_until_it_is_taken) {
    write_warning_model("a");
    options o;
    assert_true(parse_line("render a.gltf", &o, &(failure){0}));
    shot_settings settings = options_variant(&o, 0);
    int terminal = dup(STDERR_FILENO);
    FILE *log = fopen("log", "w");
    assert_true(log && dup2(fileno(log), STDERR_FILENO) >= 0);
    read_ahead ahead;
    shot s;
    read_ahead_start(&ahead, "a.gltf", &settings, (shot_motion){0});
    read_ahead_drop(&ahead);
    read_ahead_start(&ahead, "a.gltf", &settings, (shot_motion){0});
    fputs("before\n", stderr);
    bool is_taken = read_ahead_take(&ahead, &s);
    dup2(terminal, STDERR_FILENO);
    close(terminal);
    fclose(log);
    assert_true(is_taken);
    assert_string_equal(
        read_document("log"),
        "before\ngnomon: warning: a.gltf: images[0]: \"a.tex\": is not PNG, JPEG, WebP or KTX2\n");
    gnr_destroy_scene(s.scene);
    options_free(&o);
}

int main(int argc, char **argv) {
    choose_tests(argc, argv);
    const struct CMUnitTest tests[] = {
        SANDBOXED(messages_and_pictures_are_those_of_one_thread),
        SANDBOXED(only_the_next_scene_that_is_needed_is_loaded),
        SANDBOXED(a_scene_that_is_loaded_ahead_keeps_its_messages_until_it_is_taken),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
