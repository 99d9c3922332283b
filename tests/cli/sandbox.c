#include "sandbox.h"

#include "host/device.h"
#include "host/process.h"

#include <dirent.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <spawn.h>
#include <spng.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

#define MOST_ARGUMENTS 64

static char repository[PATH_MAX];
static char device_flag[300];

void sandbox_choose_device(const char *name) {
    snprintf(device_flag, sizeof device_flag, "%s%s", name ? "--device=" : "", name ? name : "");
}

void sandbox_choose_vulkan(void) {
    process_quieten_drivers();
    gnr_device_desc desc = gnr_default_device();
    desc.name = getenv("GNOMON_DEVICE");
    desc.needs_vulkan = true;
    failure why;
    gnr_device *device = gnr_open_device(&desc, why.message);
    if (!device && strstr(why.message, "is the CPU device")) {
        desc.name = NULL;
        device = gnr_open_device(&desc, why.message);
    }
    if (!device)
        fail_msg("%s", why.message);
    gnr_device_info info = device_info_of(device);
    sandbox_choose_device(desc.name ? desc.name : info.name);
    gnr_close_device(device);
}

int sandbox_enter(void **state) {
    if (!*repository && !getcwd(repository, sizeof repository))
        return 1;
    const char *device = getenv("GNOMON_DEVICE");
    sandbox_choose_device(device ? device : "cpu");
    char *folder = strdup("/tmp/gnomon-test-XXXXXX");
    *state = folder;
    return !folder || !mkdtemp(folder) || chdir(folder) || mkdir("work", 0777) || chdir("work");
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

int sandbox_leave(void **state) {
    int error = chdir("/") || nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return error;
}

const char *source_file(const char *name) {
    static char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", repository, name);
    return path;
}

bool parse_line(const char *line, options *o, failure *why) {
    static char text[512];
    const char *words[64];
    int count = 0;
    snprintf(text, sizeof text, "%s", line);
    for (char *word = strtok(text, " "); word; word = strtok(NULL, " "))
        words[count++] = word;
    return options_parse(o, count, words, why);
}

static bool draws(const char *program, const char *word) {
    const char *slash = strrchr(program, '/');
    return slash && strcmp(slash, "/gnomon") == 0 &&
           (strcmp(word, "render") == 0 || strcmp(word, "bench") == 0 || strcmp(word, "view") == 0 ||
            strcmp(word, "study") == 0);
}

pid_t sandbox_start(const char *const *arguments) {
    const char *words[MOST_ARGUMENTS] = {arguments[0]};
    for (size_t from = 1, to = 1; arguments[from]; from++) {
        assert_true(to + 2 < MOST_ARGUMENTS);
        words[to++] = arguments[from];
        if (*device_flag && draws(arguments[from - 1], arguments[from]))
            words[to++] = device_flag;
    }
    posix_spawn_file_actions_t actions;
    assert_int_equal(posix_spawn_file_actions_init(&actions), 0);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "../out", O_WRONLY | O_CREAT | O_TRUNC, 0666);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "../err", O_WRONLY | O_CREAT | O_TRUNC, 0666);
    pid_t program;
    assert_int_equal(posix_spawnp(&program, words[0], &actions, NULL, (char *const *)words, environ), 0);
    posix_spawn_file_actions_destroy(&actions);
    return program;
}

static const char *read_text(const char *path, char *text, size_t size) {
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    text[fread(text, 1, size - 1, file)] = '\0';
    fclose(file);
    return text;
}

const char *read_document(const char *path) {
    static char text[1 << 16];
    return read_text(path, text, sizeof text);
}

outcome sandbox_wait(pid_t program) {
    static char out[1 << 16], err[1 << 16];
    int status;
    assert_int_equal(waitpid(program, &status, 0), program);
    return (outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                     read_text("../out", out, sizeof out), read_text("../err", err, sizeof err)};
}

void assert_succeeds(outcome o) {
    if (o.status != 0 || *o.err)
        fail_msg("exit code %d: %s", o.status, o.err);
}

void assert_holds(const char *text, const char *part) {
    if (!strstr(text, part))
        fail_msg("'%s' is not in: %s", part, text);
}

void assert_fails(outcome o, int status, const char *cause) {
    assert_holds(o.err, cause);
    assert_string_equal(o.err + strcspn(o.err, "\n"), "\n");
    assert_memory_equal(o.err, "gnomon: ", 8);
    assert_string_equal(o.out, "");
    assert_int_equal(o.status, status);
}

void assert_folder(const char *folder, const char *names) {
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, alphasort);
    assert_true(count >= 0);
    char found[4096] = "";
    for (int i = 0; i < count; i++) {
        if (strcmp(entries[i]->d_name, ".") != 0 && strcmp(entries[i]->d_name, "..") != 0)
            snprintf(found + strlen(found), sizeof found - strlen(found), "%s ", entries[i]->d_name);
        free(entries[i]);
    }
    free(entries);
    assert_string_equal(found, names);
}

void write_text(const char *path, const char *text) {
    FILE *file = fopen(path, "wb");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

bool files_match(const char *a, const char *b) {
    int status = RUN("cmp", "-s", a, b).status;
    assert_in_range(status, 0, 1);
    return status == 0;
}

static spng_ctx *open_png(FILE *file, struct spng_ihdr *header) {
    assert_non_null(file);
    spng_ctx *context = spng_ctx_new(0);
    assert_int_equal(spng_set_png_file(context, file), 0);
    assert_int_equal(spng_get_ihdr(context, header), 0);
    return context;
}

scene_image read_png(const char *path) {
    FILE *file = fopen(path, "rb");
    struct spng_ihdr header;
    spng_ctx *context = open_png(file, &header);
    size_t size = 4 * (size_t)header.width * header.height;
    scene_image image = {header.width, header.height, malloc(size)};
    assert_int_equal(spng_decode_image(context, image.pixels, size, SPNG_FMT_RGBA8, 0), 0);
    spng_ctx_free(context);
    fclose(file);
    return image;
}

const char *read_grey_png(const char *path, uint16_t *levels, size_t count) {
    FILE *file = fopen(path, "rb");
    struct spng_ihdr header;
    spng_ctx *context = open_png(file, &header);
    assert_true(header.bit_depth == 16 && header.color_type == SPNG_COLOR_TYPE_GRAYSCALE);
    assert_int_equal((size_t)header.width * header.height, count);
    assert_int_equal(spng_decode_image(context, levels, count * sizeof *levels, SPNG_FMT_PNG, 0), 0);
    assert_int_equal(spng_get_gama(context, &(double){0}), SPNG_ECHUNKAVAIL);
    assert_int_equal(spng_get_srgb(context, &(uint8_t){0}), SPNG_ECHUNKAVAIL);
    static char note[256];
    struct spng_text text;
    note[0] = '\0';
    if (spng_get_text(context, &text, &(uint32_t){1}) == 0)
        snprintf(note, sizeof note, "%s=%s", text.keyword, text.text);
    spng_ctx_free(context);
    fclose(file);
    return note;
}

void read_exr(const char *path, float *pixels, size_t pixel_count) {
    assert_succeeds(RUN("ffmpeg", "-v", "error", "-y", "-i", path, "-f", "rawvideo", "../planes"));
    FILE *planes = fopen("../planes", "rb");
    assert_non_null(planes);
    const size_t channels[] = {1, 2, 0, 3};
    for (size_t i = 0; i < 4 * pixel_count; i++)
        assert_int_equal(fread(&pixels[4 * (i % pixel_count) + channels[i / pixel_count]], 4, 1, planes), 1);
    assert_int_equal(fgetc(planes), EOF);
    fclose(planes);
}

// The buffer holds the corners (1,0,1), (0,0,1), (1,1,1) and (1,0,0), the times 0 and 1, the places (0,0,0)
// and (2,0,0), and 12 indices of a byte each.
void write_model(const char *path, const char *node, const char *document) {
    char text[4096];
    snprintf(text, sizeof text,
             "{'asset':{'version':'2.0'},'scenes':[{'nodes':[0]}],'nodes':[{'mesh':0%s}],"
             "'meshes':[{'primitives':[{'attributes':{'POSITION':0},'indices':3,'material':0}]}],"
             "'materials':[{'pbrMetallicRoughness':{'baseColorFactor':[0.8,0.1,0.1,1],'metallicFactor':0}}],"
             "'animations':[{'name':'slide','samplers':[{'input':1,'output':2}],"
             "'channels':[{'sampler':0,'target':{'node':0,'path':'translation'}}]}],"
             "'accessors':[{'bufferView':0,'componentType':5126,'count':4,'type':'VEC3','min':[0,0,0],"
             "'max':[1,1,1]},"
             "{'bufferView':0,'byteOffset':48,'componentType':5126,'count':2,'type':'SCALAR','min':[0],"
             "'max':[1]},"
             "{'bufferView':0,'byteOffset':56,'componentType':5126,'count':2,'type':'VEC3'},"
             "{'bufferView':0,'byteOffset':80,'componentType':5121,'count':12,'type':'SCALAR'}],"
             "'bufferViews':[{'buffer':0,'byteLength':92}],"
             "'buffers':[{'byteLength':92,'uri':'data:application/octet-stream;base64,"
             "AACAPwAAAAAAAIA/AAAAAAAAAAAAAIA/AACAPwAAgD8AAIA/AACAPwAAAAAAAAAA"
             "AAAAAAAAgD8AAAAAAAAAAAAAAAAAAABAAAAAAAAAAAAAAgEAAQMAAwIBAgM='}]%s}",
             node, document);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    write_text(path, text);
}
