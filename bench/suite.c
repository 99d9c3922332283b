// Draws scenes with several variants of the renderer, in turns, and prints their medians as Markdown.
#include "cli/image.h"
#include "measure.h"
#include "request.h"
#include "scenes.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#define WARMUP_FRAMES 4 // the driver's structures are compacted after the first few
#define SOFT_SUN_DEGREES 0.53
#define SOFT_LAMP_RANGES 0.007 // 10 cm for a street lamp that reaches 15 m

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

typedef struct variant {
    const char *name;
    render_setup setup;
    bool is_unshadowed, is_soft;
    double log_ratio_sum;

    // For the scene in hand.
    renderer *renderer;
    double *figures; // each figure's frames, one figure after another
} variant;

typedef struct race {
    request request;
    render_device *device;
    uint32_t count;
    variant variants[MAX_WORDS];
} race;

static bool apply_word(variant *v, const char *word) {
    if (strcmp(word, "beam") == 0)
        v->setup.tracer = RENDER_TRACER_BEAM;
    else if (strcmp(word, "query") == 0)
        v->setup.tracer = RENDER_TRACER_QUERY;
    else if (strcmp(word, "pipeline") == 0)
        v->setup.tracer = RENDER_TRACER_PIPELINE;
    else if (strcmp(word, "traced") == 0)
        v->setup.visibility = RENDER_VISIBILITY_TRACED;
    else if (strcmp(word, "raster") == 0)
        v->setup.visibility = RENDER_VISIBILITY_RASTER;
    else if (strcmp(word, "unshadowed") == 0)
        v->is_unshadowed = true;
    else if (strcmp(word, "soft") == 0)
        v->is_soft = true;
    else
        return false;
    return true;
}

static bool choose_variants(race *r, failure *why) {
    const render_device_info *device = render_describe_device(r->device);
    word_list names = r->request.variants;
    if (names.count == 0)
        names = (word_list){device->has_query || device->has_pipeline ? 2 : 1,
                            {"beam", device->has_query ? "query" : "pipeline"}};
    for (r->count = 0; r->count < names.count; r->count++) {
        variant *v = &r->variants[r->count];
        *v = (variant){.name = names.words[r->count], .setup = r->request.setup};
        char text[128];
        snprintf(text, sizeof text, "%s", v->name);
        word_list words;
        bool ok = split_words(text, "+", &words);
        for (uint32_t i = 0; ok && i < words.count; i++)
            ok = apply_word(v, words.words[i]);
        if (!ok)
            return FAIL(why, "no such variant: %s", v->name);
    }
    return true;
}

static void size_lights(scene *s, bool soft) {
    for (scene_light *light = s->lights; light < s->lights + s->light_count; light++) {
        double size = light->kind == SCENE_LIGHT_SUN ? radians(SOFT_SUN_DEGREES / 2)
                      : isfinite(light->range)       ? SOFT_LAMP_RANGES * light->range
                                                     : 0;
        light->size = soft ? (float)size : 0;
    }
}

static double megabytes(uint64_t bytes) {
    return (double)bytes * 1e-6;
}

static bool time_frame(const race *r, const variant *v, scene *s, uint32_t number, failure *why) {
    size_lights(s, v->is_soft);
    scene_pose(s, SCENE_NONE, s->drive_duration * number / r->request.frames);
    render_frame frame = render_default_frame(s, 0);
    frame.shadows = !v->is_unshadowed;
    render_stats stats;
    double start = clock_ms(CLOCK_MONOTONIC);
    if (!render_draw(v->renderer, &frame, why) || !render_finish(v->renderer, &stats, why))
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
        v->figures[i * r->request.frames + number] = figures[i];
    return true;
}

// Variants take turns at going first too, so that drifting clocks favour none of them.
static bool run(const race *r, scene *s, failure *why) {
    for (uint32_t round = 0; round < WARMUP_FRAMES + r->request.frames; round++)
        for (uint32_t i = 0; i < r->count; i++)
            if (!time_frame(r, &r->variants[(round + i) % r->count], s,
                            round < WARMUP_FRAMES ? 0 : round - WARMUP_FRAMES, why))
                return false;
    return true;
}

static double median_figure(const race *r, const variant *v, size_t figure) {
    return median_of(v->figures + figure * r->request.frames, r->request.frames);
}

// The first variant pays for its update. The others trace for free whatever they build.
static void print_rows(race *r, const char *scene_name) {
    static const int columns[] = {RENDER_PASS_UPDATE,
                                  RENDER_PASS_VISIBILITY,
                                  RENDER_PASS_LIGHT_LISTS,
                                  RENDER_PASS_SHADOWS,
                                  RENDER_PASS_SHADING,
                                  FIGURE_FRAME,
                                  FIGURE_WALL,
                                  FIGURE_CPU};
    double first = median_figure(r, r->variants, FIGURE_TRACING);
    for (variant *v = r->variants; v < r->variants + r->count; v++) {
        printf("| %-13s | %-10s |", scene_name, v->name);
        for (size_t i = 0; i < sizeof columns / sizeof *columns; i++)
            printf(" %7.3f |", median_figure(r, v, (size_t)columns[i]));
        printf(" %7.2f | %7.1f | %7.1f |", median_figure(r, v, FIGURE_RAYS),
               median_figure(r, v, FIGURE_VIEW_MB), median_figure(r, v, FIGURE_TREE_MB));
        double ratio = median_figure(r, v, RENDER_PASS_SHADOWS) / first;
        v->log_ratio_sum += log(ratio);
        if (v == r->variants)
            printf("       |\n");
        else
            printf(" %5.2f |\n", ratio);
    }
    fflush(stdout);
}

static bool write_picture(const race *r, const variant *v, const char *scene_name, failure *why) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s-%s.png", r->request.pictures, scene_name, v->name);
    scene_image image = {v->setup.width, v->setup.height,
                         malloc((size_t)4 * v->setup.width * v->setup.height)};
    bool ok = (image.pixels || FAIL(why, "out of memory")) && render_read(v->renderer, image.pixels, why) &&
              image_write(path, &image, why);
    free(image.pixels);
    return ok;
}

static bool race_on(race *r, const char *scene_name, failure *why) {
    scene s;
    if (!bench_load_scene(scene_name, r->request.models, &s, why))
        return false;
    bool ok = true;
    for (variant *v = r->variants; ok && v < r->variants + r->count; v++) {
        v->figures = calloc(r->request.frames, FIGURE_COUNT * sizeof *v->figures);
        v->renderer = render_create(r->device, &s, &v->setup, why);
        ok = v->renderer && (v->figures || FAIL(why, "out of memory"));
    }
    ok = ok && run(r, &s, why);
    if (ok)
        print_rows(r, scene_name);
    for (variant *v = r->variants; v < r->variants + r->count; v++) {
        ok = ok && (!r->request.pictures || write_picture(r, v, scene_name, why));
        render_destroy(v->renderer);
        free(v->figures);
        v->renderer = NULL;
        v->figures = NULL;
    }
    scene_free(&s);
    return ok;
}

// A scene that fails does not cost the rows of the others.
static bool race_on_all(race *r) {
    const request *q = &r->request;
    const render_device_info *device = render_describe_device(r->device);
    printf("%s, %s; %u x %u, %u samples; medians of %u frames, in ms.\n\n", device->name, device->driver,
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
    for (const variant *v = r->variants + 1; ok && v < r->variants + r->count; v++)
        printf("\nShadows of `%s` over update and shadows of `%s`, geometric mean: %.2f\n", v->name,
               r->variants->name, exp(v->log_ratio_sum / q->scenes.count));
    return ok;
}

int main(int count, char **arguments) {
    race r = {0};
    failure why;
    if (!request_parse(count, arguments, &r.request))
        return 2;
    r.device = render_open_device(r.request.device, &why);
    bool is_ready = r.device && choose_variants(&r, &why);
    if (!is_ready)
        fprintf(stderr, "%s\n", why.message);
    bool ok = is_ready && race_on_all(&r);
    if (r.device)
        render_close_device(r.device);
    return !ok;
}
