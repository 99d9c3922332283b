// Draws scenes with several variants of the renderer, in turns, and prints their medians as Markdown.
#include "host/process.h"
#include "measure.h"
#include "request.h"
#include "variant.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define WARMUP_FRAMES 4 // The driver's acceleration structures are compacted after the first few.

// The passes come first.
enum {
    FIGURE_TRACING = GNR_PASS_COUNT, // The shadow pass, and all that the GPU does to update the BVHs.
    FIGURE_FRAME,
    FIGURE_WALL,
    FIGURE_CPU,
    FIGURE_RAYS,
    FIGURE_VIEW_MB,
    FIGURE_TREE_MB,
    FIGURE_COUNT
};

typedef struct contender {
    variant given;
    double log_ratio_sum;

    // For the scene and the case in hand.
    variant variant;
    gnr_renderer *renderer;
    double *figures; // It holds each figure's frames, one figure after another.
} contender;

typedef struct race {
    request request;
    gnr_device *device;
    gnr_device_info device_info;
    uint32_t count;
    contender contenders[MAX_WORDS];
    uint32_t heats; // A heat is one case of one scene. This counts those that have been printed.

    // The scene in hand, and its lights as they came.
    gnr_scene *scene;
    double path_seconds;
    uint32_t light_count;
    gnr_light_desc *lights;
} race;

static bool line_up(race *r, failure *why) {
    const gnr_device_info *device = &r->device_info;
    name_list names = r->request.variants;
    if (names.count == 0)
        names = (name_list){device->has_query || device->has_pipeline ? 2 : 1, {"beam", "driver"}};
    for (r->count = 0; r->count < names.count; r->count++) {
        variant *given = &r->contenders[r->count].given;
        if (!variant_parse(names.words[r->count], &r->request.setup, device, given, why))
            return false;
        for (uint32_t i = 0; i < r->request.cases.count; i++) {
            variant trial = *given;
            if (!variant_amend(&trial, r->request.cases.words[i], why))
                return false;
        }
    }
    return true;
}

static double megabytes(uint64_t bytes) {
    return (double)bytes * 1e-6;
}

static bool time_frame(const race *r, const contender *c, uint32_t number, failure *why) {
    gnr_pose_desc pose = gnr_default_pose();
    pose.time = r->path_seconds * number / r->request.frames;
    if (!variant_set_lights(&c->variant, r->lights, r->light_count, r->scene, why) ||
        !gnr_pose_scene(r->scene, &pose, why->message))
        return false;
    gnr_frame_desc frame = gnr_default_frame();
    frame.shadows = c->variant.shadows;
    frame.sky_rays = c->variant.sky_rays;
    frame.antialiases_shadows = c->variant.has_edges;
    frame.reuses_culling = true;
    gnr_stats stats = gnr_default_stats();
    double start = clock_ms(CLOCK_MONOTONIC);
    if (!gnr_draw(c->renderer, NULL, &frame, why->message) || !gnr_finish(c->renderer, &stats, why->message))
        return false;
    const uint64_t *bytes = stats.memory_bytes;
    double figures[FIGURE_COUNT] = {
        [FIGURE_TRACING] = stats.pass_ms[GNR_PASS_UPDATE] + stats.pass_ms[GNR_PASS_SHADOWS],
        [FIGURE_FRAME] = stats.frame_ms,
        [FIGURE_WALL] = clock_ms(CLOCK_MONOTONIC) - start,
        [FIGURE_CPU] = stats.cpu_ms,
        [FIGURE_RAYS] = (double)stats.shadow_rays / fmax(1, (double)stats.covered_pixels),
        [FIGURE_VIEW_MB] =
            megabytes(bytes[GNR_MEMORY_TARGETS] + bytes[GNR_MEMORY_LISTS] + bytes[GNR_MEMORY_MASK]),
        [FIGURE_TREE_MB] = megabytes(bytes[GNR_MEMORY_TREES])};
    memcpy(figures, stats.pass_ms, GNR_PASS_COUNT * sizeof *figures);
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        c->figures[i * r->request.frames + number] = figures[i];
    return true;
}

// Variants take turns at going first too, so that drifting clocks favour none of them.
static bool time_round(const race *r, uint32_t number, failure *why) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < r->count; i++)
        ok = time_frame(r, &r->contenders[(number + i) % r->count], number, why);
    return ok;
}

// A scene's later cases need only make their pipelines and buffers, but a GPU's clock drops meanwhile.
static bool run(const race *r, bool is_warm, failure *why) {
    bool ok = true;
    for (uint32_t round = 0; ok && round < (is_warm ? 2 : WARMUP_FRAMES); round++)
        ok = time_round(r, 0, why);
    double awake = clock_ms(CLOCK_MONOTONIC) + 1e3 * r->device_info.waking_seconds;
    while (ok && clock_ms(CLOCK_MONOTONIC) < awake)
        ok = time_round(r, 0, why);
    for (uint32_t number = 0; ok && number < r->request.frames; number++)
        ok = time_round(r, number, why);
    return ok;
}

static double median_figure(const race *r, const contender *c, size_t figure) {
    return median_of(c->figures + figure * r->request.frames, r->request.frames);
}

static bool has_ratio(const race *r, const contender *c) {
    return c > r->contenders && c->given.shadows != GNR_SHADOWS_OFF;
}

// The first variant pays for its update. What the others build is not counted.
static void print_rows(race *r, const char *scene_name) {
    static const int columns[] = {GNR_PASS_UPDATE,  GNR_PASS_VISIBILITY, GNR_PASS_LIGHT_LISTS,
                                  GNR_PASS_SHADOWS, GNR_PASS_SKY,        GNR_PASS_SHADING,
                                  FIGURE_FRAME,     FIGURE_WALL,         FIGURE_CPU};
    double first = median_figure(r, r->contenders, FIGURE_TRACING);
    for (contender *c = r->contenders; c < r->contenders + r->count; c++) {
        printf("| %-20s | %-10s |", scene_name, c->variant.name);
        for (size_t i = 0; i < sizeof columns / sizeof *columns; i++)
            printf(" %7.3f |", median_figure(r, c, (size_t)columns[i]));
        printf(" %7.2f | %7.1f | %7.1f |", median_figure(r, c, FIGURE_RAYS),
               median_figure(r, c, FIGURE_VIEW_MB), median_figure(r, c, FIGURE_TREE_MB));
        double ratio = median_figure(r, c, GNR_PASS_SHADOWS) / first;
        c->log_ratio_sum += log(ratio);
        if (!has_ratio(r, c))
            printf("       |\n");
        else
            printf(" %5.2f |\n", ratio);
    }
    r->heats++;
    fflush(stdout);
}

static bool write_picture(const race *r, const contender *c, const char *scene_name, failure *why) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s-%s.png", r->request.pictures, scene_name, c->variant.name) >=
        PATH_MAX)
        return FAIL(why, "the name of the folder for pictures is too long");
    uint32_t width = c->variant.setup.width, height = c->variant.setup.height;
    size_t bytes = (size_t)4 * width * height;
    void *pixels = malloc(bytes);
    bool ok = (pixels || FAIL(why, "out of memory")) &&
              gnr_read(c->renderer, GNR_OUTPUT_PICTURE, GNR_FORMAT_SRGB8, pixels, bytes, why->message) &&
              gnr_write_image(path, width, height, GNR_FORMAT_SRGB8, pixels, why->message);
    free(pixels);
    return ok;
}

// Free `scene` and `lights` whether or not this succeeds.
static bool load(race *r, const char *scene_name, failure *why) {
    gnr_load_desc source = request_source(&r->request, scene_name);
    gnr_scene_info info = gnr_default_scene_info();
    r->lights = NULL;
    r->scene = gnr_load_scene(&source, why->message);
    if (!r->scene || !gnr_stage_scene(r->scene, NULL, why->message) ||
        !gnr_get_scene_info(r->scene, &info, why->message))
        return false;
    r->path_seconds = info.path_seconds;
    r->light_count = info.light_count;
    r->lights = calloc(info.light_count + 1, sizeof *r->lights);
    bool ok = r->lights || FAIL(why, "out of memory");
    for (uint32_t i = 0; ok && i < info.light_count; i++) {
        r->lights[i] = gnr_default_light();
        ok = gnr_get_light(r->scene, i, &r->lights[i], why->message);
    }
    return ok;
}

// Gives a contender a renderer of the size that its variant has in this case, which may be null.
static bool enter(const race *r, contender *c, const char *case_words, failure *why) {
    gnr_renderer_desc before = c->variant.setup;
    const gnr_renderer_desc *setup = &c->variant.setup;
    c->variant = c->given;
    if (case_words && !variant_amend(&c->variant, case_words, why))
        return false;
    if (c->renderer)
        return (setup->width == before.width && setup->height == before.height) ||
               gnr_resize_renderer(c->renderer, setup->width, setup->height, why->message);
    c->figures = calloc(r->request.frames, FIGURE_COUNT * sizeof *c->figures);
    c->renderer = gnr_create_renderer(r->device, r->scene, setup, why->message);
    return c->renderer && (c->figures || FAIL(why, "out of memory"));
}

static bool run_heat(race *r, const char *scene_name, const char *case_words, failure *why) {
    char name[256];
    snprintf(name, sizeof name, "%s%s%s", scene_name, case_words ? "+" : "", case_words ? case_words : "");
    bool ok = true, is_warm = r->contenders->renderer != NULL;
    for (contender *c = r->contenders; ok && c < r->contenders + r->count; c++)
        ok = enter(r, c, case_words, why);
    ok = ok && run(r, is_warm, why);
    if (ok)
        print_rows(r, name);
    for (contender *c = r->contenders; ok && r->request.pictures && c < r->contenders + r->count; c++)
        ok = write_picture(r, c, name, why);
    return ok;
}

static bool race_on(race *r, const char *scene_name, failure *why) {
    name_list cases = r->request.cases.count ? r->request.cases : (name_list){1, {NULL}};
    bool ok = load(r, scene_name, why);
    for (uint32_t i = 0; ok && i < cases.count; i++)
        ok = run_heat(r, scene_name, cases.words[i], why);
    for (contender *c = r->contenders; c < r->contenders + r->count; c++) {
        gnr_destroy_renderer(c->renderer);
        free(c->figures);
        c->renderer = NULL;
        c->figures = NULL;
    }
    free(r->lights);
    gnr_destroy_scene(r->scene);
    return ok;
}

// A scene that fails does not cost the rows of the others.
static bool race_on_all(race *r) {
    const request *q = &r->request;
    const gnr_device_info *device = &r->device_info;
    printf("%s; %s; %u x %u, %u samples; medians of %u frames, in ms.\n\n", device->name, device->driver,
           q->setup.width, q->setup.height, q->setup.samples, q->frames);
    printf("| Scene                | Variant    |  Update | Visible |   Lists | Shadows |     Sky | Shading "
           "|   Frame "
           "|    Wall |"
           "     CPU | Rays/px | View MB | Tree MB | Ratio |\n"
           "|---|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n");
    bool ok = true;
    for (uint32_t i = 0; i < q->scenes.count; i++) {
        failure why;
        if (!race_on(r, q->scenes.words[i], &why)) {
            fprintf(stderr, "%s: %s\n", q->scenes.words[i], why.message);
            ok = false;
        }
    }
    for (const contender *c = r->contenders; ok && c < r->contenders + r->count; c++)
        if (has_ratio(r, c))
            printf("\nShadows of `%s` over update and shadows of `%s`, geometric mean: %.2f\n", c->given.name,
                   r->contenders->given.name, exp(c->log_ratio_sum / r->heats));
    return ok;
}

int main(int count, char **arguments) {
    race r = {.device_info = gnr_default_device_info()};
    failure why;
    if (!request_parse(count, arguments, &r.request))
        return 2;
    process_quieten_drivers();
    gnr_device_desc device = gnr_default_device();
    device.name = r.request.device;
    device.threads = r.request.threads;
    r.device = gnr_open_device(&device, why.message);
    bool is_ready =
        r.device && gnr_get_device_info(r.device, &r.device_info, why.message) && line_up(&r, &why);
    if (!is_ready)
        fprintf(stderr, "%s\n", why.message);
    bool ok = is_ready && race_on_all(&r);
    gnr_close_device(r.device);
    return !ok;
}
