#include "cli/commands.h"

#include "cli/progress.h"
#include "cli/results.h"
#include "cli/shot.h"
#include "cli/text.h"

#include <stdlib.h>

// Variants share no renderer, so that none gains from what another left behind.
typedef struct contender {
    variant variant;
    renderer *renderer;
    render_shadows shadows;
    frame_sample *samples;
} contender;

typedef struct race {
    const options *options;
    shot shot;
    uint32_t count;
    contender *contenders;
} race;

static bool line_up(race *r, render_device *device, failure *why) {
    for (uint32_t i = 0; i < r->count; i++) {
        contender *c = &r->contenders[i];
        c->variant = variant_at(r->options, i);
        c->samples = calloc(r->options->bench_frames, sizeof *c->samples);
        if (!c->samples)
            return FAIL(why, "out of memory");
        render_setup setup = variant_setup(r->options, c->variant);
        c->renderer = render_create(device, &r->shot.scene, &setup, why);
        if (!c->renderer)
            return false;
    }
    return true;
}

static bool time_frame(race *r, contender *c, uint32_t number, failure *why) {
    const options *o = r->options;
    double time = isnan(o->time) ? shot_duration(&r->shot) * number / o->bench_frames : o->time;
    render_frame frame = shot_frame(&r->shot, o, c->variant, time);
    c->shadows = frame.shadows;
    frame_sample *sample = &c->samples[number];
    double start = seconds_now();
    bool ok = render_draw(c->renderer, &frame, why) && render_finish(c->renderer, &sample->stats, why);
    sample->wall_ms = 1000 * (seconds_now() - start);
    return ok;
}

// Variants take turns at each frame, and at going first, so that drifting clocks favour none of them.
static bool time_round(race *r, uint32_t number, failure *why) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < r->count; i++)
        ok = time_frame(r, &r->contenders[(number + i) % r->count], number, why);
    return ok;
}

// The warm-up draws frame 0, whose sample is then overwritten.
static bool run(race *r, const render_device *device, failure *why) {
    const options *o = r->options;
    progress bar = progress_begin(o->warmup + o->bench_frames);
    bool ok = true;
    for (uint32_t round = 0; ok && round < o->warmup; round++, progress_step(&bar))
        ok = time_round(r, 0, why);
    double awake = seconds_now() + render_describe_device(device)->waking_seconds;
    while (ok && o->warmup > 0 && seconds_now() < awake)
        ok = time_round(r, 0, why);
    for (uint32_t number = 0; ok && number < o->bench_frames; number++, progress_step(&bar))
        ok = time_round(r, number, why);
    progress_end(&bar);
    return ok;
}

static bool record(const race *r, const char *name, json_t *results, failure *why) {
    for (const contender *c = r->contenders; c < r->contenders + r->count; c++) {
        json_t *result = result_create(name, render_get_setup(c->renderer), c->shadows, c->samples,
                                       r->options->bench_frames);
        if (json_array_append_new(results, result) != 0)
            return FAIL(why, "out of memory");
    }
    return true;
}

static bool bench_scene(const options *o, const char *name, render_device *device, json_t *results,
                        failure *why) {
    race r = {.options = o, .count = variant_count(o)};
    if (!shot_load(&r.shot, name, o, !isnan(o->time), why))
        return false;
    r.contenders = calloc(r.count, sizeof *r.contenders);
    bool ok = (r.contenders || FAIL(why, "out of memory")) && line_up(&r, device, why) &&
              run(&r, device, why) && record(&r, name, results, why);
    for (uint32_t i = 0; r.contenders && i < r.count; i++) {
        if (r.contenders[i].renderer)
            render_destroy(r.contenders[i].renderer);
        free(r.contenders[i].samples);
    }
    free(r.contenders);
    scene_free(&r.shot.scene);
    return ok || FAIL(why, "%s: %s", name, why->message);
}

static bool publish(const options *o, const render_device *device, json_t *results, const json_t *saved,
                    failure *why) {
    size_t matched;
    if (!results_compare(results, saved, &matched, why))
        return false;
    if (saved && matched < json_array_size(results))
        text_complain("warning: %s has the same scene, size and variant for only %zu of %zu results",
                      o->compare, matched, json_array_size(results));
    json_t *report = results_report(render_describe_device(device), results);
    bool ok = report || FAIL(why, "out of memory");
    if (ok && o->json)
        ok = text_print_json(report, why);
    else if (ok)
        results_print(stdout, report);
    json_decref(report);
    return ok;
}

// A scene that fails does not cost the results of the others.
static int bench_scenes(const options *o, render_device *device, const json_t *saved) {
    failure why;
    int status = EXIT_OK;
    json_t *results = json_array();
    for (uint32_t i = 0; i < o->scenes.count; i++) {
        if (!bench_scene(o, o->scenes.words[i], device, results, &why)) {
            text_complain("%s", why.message);
            status = EXIT_FAILED;
        }
    }
    if (json_array_size(results) > 0 && !publish(o, device, results, saved, &why)) {
        text_complain("%s", why.message);
        status = EXIT_FAILED;
    }
    json_decref(results);
    return status;
}

int command_bench(const options *o) {
    failure why;
    json_t *saved = o->compare ? results_load(o->compare, &why) : NULL;
    render_device *device = saved || !o->compare ? render_open_device(o->device, &why) : NULL;
    int status = EXIT_FAILED;
    if (device) {
        status = bench_scenes(o, device, saved);
        render_close_device(device);
    } else {
        text_complain("%s", why.message);
    }
    json_decref(saved);
    return status;
}
