// Draws scenes with several variants of the renderer, in turns, and prints their medians as Markdown.
#include "cli/image.h"
#include "measure.h"
#include "request.h"
#include "scenes.h"
#include "variant.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#define WARMUP_FRAMES 4 // the driver's structures are compacted after the first few

// The passes come first.
enum {
    FIGURE_TRACING = RENDER_PASS_COUNT, // shadows, and all that the GPU does to bring the trees up to date
    FIGURE_FRAME,
    FIGURE_WALL,
    FIGURE_CPU,
    FIGURE_RAYS,
    FIGURE_VIEW_MB,
    FIGURE_TREE_MB,
    FIGURE_COUNT
};

typedef struct contender {
    variant variant;
    double log_ratio_sum;

    // For the scene in hand.
    renderer *renderer;
    double *figures; // each figure's frames, one figure after another
} contender;

typedef struct race {
    request request;
    render_device *device;
    uint32_t count;
    contender contenders[MAX_WORDS];
    scene_light *lights; // as the scene in hand came
} race;

static bool line_up(race *r, failure *why) {
    const render_device_info *device = render_describe_device(r->device);
    word_list names = r->request.variants;
    if (names.count == 0)
        names = (word_list){device->has_query || device->has_pipeline ? 2 : 1, {"beam", "driver"}};
    for (r->count = 0; r->count < names.count; r->count++)
        if (!variant_parse(names.words[r->count], &r->request.setup, device, &r->contenders[r->count].variant,
                           why))
            return false;
    return true;
}

static double megabytes(uint64_t bytes) {
    return (double)bytes * 1e-6;
}

static bool time_frame(const race *r, const contender *c, scene *s, uint32_t number, failure *why) {
    variant_set_lights(&c->variant, r->lights, s);
    scene_pose(s, SCENE_NONE, s->drive_duration * number / r->request.frames);
    render_frame frame = render_default_frame(s, 0);
    frame.shadows = c->variant.shadows;
    render_stats stats;
    double start = clock_ms(CLOCK_MONOTONIC);
    if (!render_draw(c->renderer, &frame, why) || !render_finish(c->renderer, &stats, why))
        return false;
    const uint64_t *bytes = stats.memory_bytes;
    double figures[FIGURE_COUNT] = {
        [FIGURE_TRACING] = stats.pass_ms[RENDER_PASS_UPDATE] + stats.pass_ms[RENDER_PASS_SHADOWS],
        [FIGURE_FRAME] = stats.frame_ms,
        [FIGURE_WALL] = clock_ms(CLOCK_MONOTONIC) - start,
        [FIGURE_CPU] = stats.cpu_ms,
        [FIGURE_RAYS] = (double)stats.shadow_rays / fmax(1, (double)stats.covered_pixels),
        [FIGURE_VIEW_MB] =
            megabytes(bytes[RENDER_MEMORY_TARGETS] + bytes[RENDER_MEMORY_LISTS] + bytes[RENDER_MEMORY_MASK]),
        [FIGURE_TREE_MB] = megabytes(bytes[RENDER_MEMORY_TREES])};
    memcpy(figures, stats.pass_ms, sizeof stats.pass_ms);
    for (size_t i = 0; i < FIGURE_COUNT; i++)
        c->figures[i * r->request.frames + number] = figures[i];
    return true;
}

// Variants take turns at going first too, so that drifting clocks favour none of them.
static bool time_round(const race *r, scene *s, uint32_t number, failure *why) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < r->count; i++)
        ok = time_frame(r, &r->contenders[(number + i) % r->count], s, number, why);
    return ok;
}

static bool run(const race *r, scene *s, failure *why) {
    bool ok = true;
    for (uint32_t round = 0; ok && round < WARMUP_FRAMES; round++)
        ok = time_round(r, s, 0, why);
    double awake = clock_ms(CLOCK_MONOTONIC) + 1e3 * render_describe_device(r->device)->waking_seconds;
    while (ok && clock_ms(CLOCK_MONOTONIC) < awake)
        ok = time_round(r, s, 0, why);
    for (uint32_t number = 0; ok && number < r->request.frames; number++)
        ok = time_round(r, s, number, why);
    return ok;
}

static double median_figure(const race *r, const contender *c, size_t figure) {
    return median_of(c->figures + figure * r->request.frames, r->request.frames);
}

static bool has_ratio(const race *r, const contender *c) {
    return c > r->contenders && c->variant.shadows != RENDER_SHADOWS_OFF;
}

// The first variant pays for its update. What the others build is not counted.
static void print_rows(race *r, const char *scene_name) {
    static const int columns[] = {RENDER_PASS_UPDATE,
                                  RENDER_PASS_VISIBILITY,
                                  RENDER_PASS_LIGHT_LISTS,
                                  RENDER_PASS_SHADOWS,
                                  RENDER_PASS_SHADING,
                                  FIGURE_FRAME,
                                  FIGURE_WALL,
                                  FIGURE_CPU};
    double first = median_figure(r, r->contenders, FIGURE_TRACING);
    for (contender *c = r->contenders; c < r->contenders + r->count; c++) {
        printf("| %-13s | %-10s |", scene_name, c->variant.name);
        for (size_t i = 0; i < sizeof columns / sizeof *columns; i++)
            printf(" %7.3f |", median_figure(r, c, (size_t)columns[i]));
        printf(" %7.2f | %7.1f | %7.1f |", median_figure(r, c, FIGURE_RAYS),
               median_figure(r, c, FIGURE_VIEW_MB), median_figure(r, c, FIGURE_TREE_MB));
        double ratio = median_figure(r, c, RENDER_PASS_SHADOWS) / first;
        c->log_ratio_sum += log(ratio);
        if (!has_ratio(r, c))
            printf("       |\n");
        else
            printf(" %5.2f |\n", ratio);
    }
    fflush(stdout);
}

static bool write_picture(const race *r, const contender *c, const char *scene_name, failure *why) {
    char path[PATH_MAX];
    if (snprintf(path, sizeof path, "%s/%s-%s.png", r->request.pictures, scene_name, c->variant.name) >=
        PATH_MAX)
        return FAIL(why, "the name of the folder for pictures is too long");
    scene_image image = {c->variant.setup.width, c->variant.setup.height,
                         malloc((size_t)4 * c->variant.setup.width * c->variant.setup.height)};
    bool ok = (image.pixels || FAIL(why, "out of memory")) && render_read(c->renderer, image.pixels, why) &&
              image_write(path, &image, why);
    free(image.pixels);
    return ok;
}

static bool race_on(race *r, const char *scene_name, failure *why) {
    scene s;
    if (!bench_load_scene(scene_name, r->request.models, &s, why))
        return false;
    r->lights = calloc(s.light_count + 1, sizeof *r->lights);
    bool ok = r->lights || FAIL(why, "out of memory");
    for (uint32_t i = 0; ok && i < s.light_count; i++)
        r->lights[i] = s.lights[i];
    for (contender *c = r->contenders; ok && c < r->contenders + r->count; c++) {
        c->figures = calloc(r->request.frames, FIGURE_COUNT * sizeof *c->figures);
        c->renderer = render_create(r->device, &s, &c->variant.setup, why);
        ok = c->renderer && (c->figures || FAIL(why, "out of memory"));
    }
    ok = ok && run(r, &s, why);
    if (ok)
        print_rows(r, scene_name);
    for (contender *c = r->contenders; c < r->contenders + r->count; c++) {
        ok = ok && (!r->request.pictures || write_picture(r, c, scene_name, why));
        render_destroy(c->renderer);
        free(c->figures);
        c->renderer = NULL;
        c->figures = NULL;
    }
    free(r->lights);
    scene_free(&s);
    return ok;
}

// A scene that fails does not cost the rows of the others.
static bool race_on_all(race *r) {
    const request *q = &r->request;
    const render_device_info *device = render_describe_device(r->device);
    printf("%s; %s; %u x %u, %u samples; medians of %u frames, in ms.\n\n", device->name, device->driver,
           q->setup.width, q->setup.height, q->setup.samples, q->frames);
    printf(
        "| Scene         | Variant    |  Update | Visible |   Lists | Shadows | Shading |   Frame |    Wall |"
        "     CPU | Rays/px | View MB | Tree MB | Ratio |\n"
        "|---|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n");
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
            printf("\nShadows of `%s` over update and shadows of `%s`, geometric mean: %.2f\n",
                   c->variant.name, r->contenders->variant.name, exp(c->log_ratio_sum / q->scenes.count));
    return ok;
}

int main(int count, char **arguments) {
    race r = {0};
    failure why;
    if (!request_parse(count, arguments, &r.request))
        return 2;
    r.device = render_open_device(r.request.device, &why);
    bool is_ready = r.device && line_up(&r, &why);
    if (!is_ready)
        fprintf(stderr, "%s\n", why.message);
    bool ok = is_ready && race_on_all(&r);
    if (r.device)
        render_close_device(r.device);
    return !ok;
}
