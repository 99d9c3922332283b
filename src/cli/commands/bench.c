#include "cli/commands/commands.h"

#include "base/clock.h"
#include "cli/reports/json.h"
#include "cli/reports/progress.h"
#include "cli/reports/results.h"
#include "host/device.h"
#include "host/shot.h"
#include "host/terminal.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

// Combinations share no renderer, so that none gains from what another left behind.
typedef struct contender {
    shot_settings settings;
    gnr_renderer *renderer;
    frame_sample *samples;
} contender;

typedef struct race {
    const options *options;
    shot shot;
    uint32_t count;
    contender *contenders;
} race;

static bool line_up(race *r, gnr_device *device, failure *why) {
    for (uint32_t i = 0; i < r->count; i++) {
        contender *c = &r->contenders[i];
        c->settings = options_combination(r->options, i);
        c->samples = calloc(r->options->bench_frames, sizeof *c->samples);
        if (!c->samples)
            return FAIL(why, "out of memory");
        gnr_renderer_desc desc = shot_renderer(&c->settings);
        c->renderer = gnr_create_renderer(device, r->shot.scene, &desc, why->message);
        if (!c->renderer)
            return false;
    }
    return true;
}

static bool time_frame(race *r, contender *c, uint32_t number, failure *why) {
    const options *o = r->options;
    double time = isnan(o->shot.time) ? r->shot.staging.seconds * number / o->bench_frames : o->shot.time;
    gnr_frame_desc frame = shot_frame(&r->shot, &c->settings);
    frame.reuses_culling = true;
    gnr_camera camera;
    if (!shot_pose(&r->shot, &c->settings, time, &camera, why))
        return false;
    frame_sample *sample = &c->samples[number];
    sample->stats = gnr_default_stats();
    double start = seconds_now();
    bool ok = gnr_draw(c->renderer, &camera, &frame, why->message) &&
              gnr_finish(c->renderer, &sample->stats, why->message);
    sample->wall_ms = 1000 * (seconds_now() - start);
    return ok;
}

// Combinations take turns at each frame, and at going first, so that drifting clocks favour none of them.
static bool time_round(race *r, uint32_t number, failure *why) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < r->count; i++)
        ok = time_frame(r, &r->contenders[(number + i) % r->count], number, why);
    return ok;
}

// The warm-up draws frame 0, whose sample is then overwritten.
static bool run(race *r, const gnr_device *device, failure *why) {
    const options *o = r->options;
    gnr_device_info info = gnr_default_device_info();
    if (!gnr_get_device_info(device, &info, why->message))
        return false;
    progress bar = progress_begin(o->warmup + o->bench_frames, isatty(STDERR_FILENO));
    bool ok = true;
    for (uint32_t round = 0; ok && round < o->warmup; round++, progress_step(&bar))
        ok = time_round(r, 0, why);
    double awake = seconds_now() + info.waking_seconds;
    while (ok && o->warmup > 0 && seconds_now() < awake)
        ok = time_round(r, 0, why);
    for (uint32_t number = 0; ok && number < o->bench_frames; number++, progress_step(&bar))
        ok = time_round(r, number, why);
    progress_end(&bar);
    return ok;
}

static bool record(const race *r, const char *name, json_t *results, failure *why) {
    for (const contender *c = r->contenders; c < r->contenders + r->count; c++) {
        gnr_renderer_desc desc = gnr_default_renderer();
        if (!gnr_get_renderer_desc(c->renderer, &desc, why->message))
            return false;
        gnr_frame_desc frame = shot_frame(&r->shot, &c->settings);
        json_t *result = result_create(name, &desc, &frame, c->samples, r->options->bench_frames);
        if (json_array_append_new(results, result) != 0)
            return FAIL(why, "out of memory");
    }
    return true;
}

static bool bench_scene(const options *o, const char *name, gnr_device *device, json_t *results,
                        failure *why) {
    race r = {.options = o, .count = options_count_combinations(o)};
    if (!shot_load(&r.shot, name, &o->shot, (shot_motion){.is_animated = !isnan(o->shot.time)}, why))
        return false;
    r.contenders = calloc(r.count, sizeof *r.contenders);
    bool ok = (r.contenders || FAIL(why, "out of memory")) && line_up(&r, device, why) &&
              run(&r, device, why) && record(&r, name, results, why);
    for (uint32_t i = 0; r.contenders && i < r.count; i++) {
        gnr_destroy_renderer(r.contenders[i].renderer);
        free(r.contenders[i].samples);
    }
    free(r.contenders);
    gnr_destroy_scene(r.shot.scene);
    return ok || FAIL(why, "%s: %s", name, why->message);
}

static bool publish(const options *o, const gnr_device *device, json_t *results, const json_t *saved,
                    failure *why) {
    size_t matched;
    gnr_device_info info = gnr_default_device_info();
    if (!gnr_get_device_info(device, &info, why->message) || !results_compare(results, saved, &matched, why))
        return false;
    if (saved && matched < json_array_size(results))
        terminal_complain("warning: %s has the same scene, size and flags for only %zu of %zu results",
                          o->compare, matched, json_array_size(results));
    json_t *report = results_report(&info, results);
    bool ok = report || FAIL(why, "out of memory");
    if (ok && o->json)
        ok = report_print_json(report, why);
    else if (ok)
        results_print(stdout, report);
    json_decref(report);
    return ok;
}

// A scene that fails does not cost the results of the others.
static int bench_scenes(const options *o, gnr_device *device, const json_t *saved) {
    failure why;
    int status = EXIT_OK;
    json_t *results = json_array();
    for (uint32_t i = 0; i < o->scenes.count; i++) {
        if (!bench_scene(o, o->scenes.words[i], device, results, &why)) {
            terminal_complain("%s", why.message);
            status = EXIT_FAILED;
        }
    }
    if (json_array_size(results) > 0 && !publish(o, device, results, saved, &why)) {
        terminal_complain("%s", why.message);
        status = EXIT_FAILED;
    }
    json_decref(results);
    return status;
}

int command_bench(const options *o) {
    failure why;
    json_t *saved = o->compare ? results_load(o->compare, &why) : NULL;
    gnr_device *device = saved || !o->compare ? command_open_device(o, &why) : NULL;
    int status = EXIT_FAILED;
    if (device) {
        gnr_device_info info = device_info_of(device);
        device_note_unused_gpu(&info);
        status = bench_scenes(o, device, saved);
        gnr_close_device(device);
    } else {
        terminal_complain("%s", why.message);
    }
    json_decref(saved);
    return status;
}
