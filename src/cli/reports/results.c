#include "cli/reports/results.h"

#include "cli/reports/json.h"
#include "host/choices.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char *const memory_names[] = {"geometry", "textures", "trees",  "targets",
                                           "lists",    "mask",     "staging"};

_Static_assert(sizeof memory_names / sizeof *memory_names == GNR_MEMORY_COUNT, "every use has a name");

// What is measured of a frame, after its passes.
enum {
    MEASURE_FRAME = GNR_PASS_COUNT,
    MEASURE_CPU,
    MEASURE_WALL,
    MEASURE_RAYS,
    MEASURE_SKY_RAYS,
    MEASURE_COVERED,
    MEASURE_RAYS_PER_PIXEL,
    MEASURE_DRAWN,
    MEASURE_CULLED,
    MEASURE_COUNT,
};

static int compare_values(const void *a, const void *b) {
    double difference = *(const double *)a - *(const double *)b;
    return (difference > 0) - (difference < 0);
}

static double quantile(const double *sorted, size_t count, double share) {
    double rank = share * (double)(count - 1);
    double below = sorted[(size_t)floor(rank)], above = sorted[(size_t)ceil(rank)];
    return below + (above - below) * (rank - floor(rank));
}

spread spread_of(double *values, size_t count) {
    qsort(values, count, sizeof *values, compare_values);
    return (spread){values[0], quantile(values, count, 0.25), quantile(values, count, 0.5),
                    quantile(values, count, 0.75), values[count - 1]};
}

static double measure_of(const frame_sample *sample, int measure) {
    const gnr_stats *s = &sample->stats;
    double rays = (double)s->shadow_rays, covered = (double)s->covered_pixels;
    const double measures[MEASURE_COUNT] = {
        [MEASURE_FRAME] = s->frame_ms,
        [MEASURE_CPU] = s->cpu_ms,
        [MEASURE_WALL] = sample->wall_ms,
        [MEASURE_RAYS] = rays,
        [MEASURE_COVERED] = covered,
        [MEASURE_RAYS_PER_PIXEL] = covered > 0 ? rays / covered : 0,
        [MEASURE_DRAWN] = s->instances_drawn,
        [MEASURE_CULLED] = s->instances_culled,
        [MEASURE_SKY_RAYS] = (double)s->sky_rays,
    };
    return measure < GNR_PASS_COUNT ? s->pass_ms[measure] : measures[measure];
}

// Takes `value`. Once anything is missing the object is null, so that only the end needs a check.
static json_t *with(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *word_of(const choice *c, uint32_t value) {
    return json_string(choice_name(c, value).text);
}

static json_t *outputs_to_json(uint32_t outputs) {
    json_t *words = json_array();
    for (uint32_t i = 0; i < choice_count(&output_choice); i++) {
        uint32_t output = output_choice.values[i];
        if ((outputs & output) && json_array_append_new(words, word_of(&output_choice, output)) != 0) {
            json_decref(words);
            return NULL;
        }
    }
    return words;
}

static json_t *spread_to_json(spread s) {
    return json_pack("{sf sf sf sf sf}", "median", s.median, "min", s.min, "p25", s.p25, "p75", s.p75, "max",
                     s.max);
}

static json_t *with_times(json_t *result, const spread *spreads) {
    json_t *times = with(json_object(), "frame", spread_to_json(spreads[MEASURE_FRAME]));
    for (const pass_name *p = pass_names; p < pass_names + GNR_PASS_COUNT; p++)
        times = with(times, p->key, spread_to_json(spreads[p->pass]));
    times = with(times, "cpu", spread_to_json(spreads[MEASURE_CPU]));
    times = with(times, "wall", spread_to_json(spreads[MEASURE_WALL]));
    return with(result, "times_ms", times);
}

// Of the frame that holds the most.
static json_t *with_memory(json_t *result, const frame_sample *samples, uint32_t count) {
    const uint64_t *peak = samples[0].stats.memory_bytes;
    uint64_t peak_total = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint64_t total = 0;
        for (int use = 0; use < GNR_MEMORY_COUNT; use++)
            total += samples[i].stats.memory_bytes[use];
        if (total > peak_total) {
            peak_total = total;
            peak = samples[i].stats.memory_bytes;
        }
    }
    json_t *uses = json_object();
    for (int use = 0; use < GNR_MEMORY_COUNT; use++)
        uses = with(uses, memory_names[use], json_integer((json_int_t)peak[use]));
    return with(with(result, "memory_bytes", json_integer((json_int_t)peak_total)), "memory_bytes_by_use",
                uses);
}

json_t *result_create(const char *scene_name, const gnr_renderer_desc *setup, const gnr_frame_desc *frame,
                      const frame_sample *samples, uint32_t count) {
    double *values = malloc(count * sizeof *values);
    if (!values)
        return NULL;
    spread s[MEASURE_COUNT];
    for (int measure = 0; measure < MEASURE_COUNT; measure++) {
        for (uint32_t i = 0; i < count; i++)
            values[i] = measure_of(&samples[i], measure);
        s[measure] = spread_of(values, count);
    }
    free(values);

    json_t *r = with(json_object(), "scene", report_text(scene_name));
    r = with(r, "width", json_integer(setup->width));
    r = with(r, "height", json_integer(setup->height));
    r = with(r, "show", outputs_to_json(frame->outputs));
    r = with(r, "samples", json_integer(setup->samples));
    r = with(r, "tracer", word_of(&tracer_choice, setup->tracer));
    r = with(r, "visibility", word_of(&visibility_choice, setup->visibility));
    r = with(r, "shadows", word_of(&shadows_choice, frame->shadows));
    r = with(r, "sky_rays", json_integer(frame->shadows == GNR_SHADOWS_OFF ? 0 : frame->sky_rays));
    r = with(r, "light_lists", word_of(&switch_choice, setup->light_lists));
    r = with(r, "culling", word_of(&switch_choice, setup->culling));
    r = with(r, "frames", json_integer(count));
    r = with(r, "frame_ms", json_real(s[MEASURE_FRAME].median));
    r = with(r, "shadow_ms", json_real(s[GNR_PASS_SHADOWS].median));
    r = with(r, "sky_ms", json_real(s[GNR_PASS_SKY].median));
    r = with(r, "cpu_ms", json_real(s[MEASURE_CPU].median));
    r = with(r, "wall_ms", json_real(s[MEASURE_WALL].median));
    r = with(r, "shadow_rays", json_integer(llround(s[MEASURE_RAYS].median)));
    r = with(r, "traced_sky_rays", json_integer(llround(s[MEASURE_SKY_RAYS].median)));
    r = with(r, "covered_pixels", json_integer(llround(s[MEASURE_COVERED].median)));
    r = with(r, "rays_per_covered_pixel", json_real(s[MEASURE_RAYS_PER_PIXEL].median));
    r = with(r, "instances_drawn", json_integer(llround(s[MEASURE_DRAWN].median)));
    r = with(r, "instances_culled", json_integer(llround(s[MEASURE_CULLED].median)));
    return with_times(with_memory(r, samples, count), s);
}

json_t *results_report(const gnr_device_info *device, json_t *results) {
    json_t *report = json_pack("{ss so so so*}", "version", GNOMON_VERSION, "device",
                               report_text(device->name), "driver", report_text(device->driver), "threads",
                               device->is_native ? json_integer(device->threads) : NULL);
    if (json_array_size(results) == 1 && json_object_update(report, json_array_get(results, 0)) != 0) {
        json_decref(report);
        return NULL;
    }
    return with(report, "results", json_incref(results));
}

static bool check_saved(const char *path, const json_t *results, failure *why) {
    static const char *const numbers[] = {"frame_ms", "shadow_ms", "width", "height", "samples"};
    if (json_array_size(results) == 0)
        return FAIL(why, "%s is not what 'gnomon bench --json' prints: it has no results", path);
    for (size_t i = 0; i < json_array_size(results); i++)
        for (size_t k = 0; k < sizeof numbers / sizeof *numbers; k++)
            if (!json_is_number(json_object_get(json_array_get(results, i), numbers[k])))
                return FAIL(why,
                            "%s is not what 'gnomon bench --json' prints: results[%zu].%s must be a number",
                            path, i, numbers[k]);
    return true;
}

json_t *results_load(const char *path, failure *why) {
    json_error_t error;
    json_t *report = json_load_file(path, JSON_DECODE_INT_AS_REAL, &error);
    json_t *results = json_object_get(report, "results");
    if (!report && error.line < 0)
        failure_set(why, "%s", error.text);
    else if (!report)
        failure_set(why, "%s: line %d: %s", path, error.line, error.text);
    results = report && check_saved(path, results, why) ? json_incref(results) : NULL;
    json_decref(report);
    return results;
}

// JSON has one kind of number, so 64.0 is 64.
static bool values_match(const json_t *a, const json_t *b) {
    return json_is_number(a) && json_is_number(b) ? json_number_value(a) == json_number_value(b)
                                                  : json_equal(a, b);
}

static bool key_matches(const json_t *a, const json_t *b, const char *key) {
    return values_match(json_object_get(a, key), json_object_get(b, key));
}

static bool is_of_cpu_device(const json_t *result) {
    const char *tracer = json_string_value(json_object_get(result, "tracer"));
    return tracer && strcmp(tracer, choice_name(&tracer_choice, GNR_TRACER_EMBREE).text) == 0;
}

// The CPU device has no tracer in common with a Vulkan device. Between the two, any method is comparable, so
// that a run which was saved on one still serves on the other.
static const json_t *find_same_combination(const json_t *saved, const json_t *result) {
    static const char *const keys[] = {"scene",   "width",       "height", "samples",
                                       "shadows", "light_lists", "culling"};
    const json_t *of_other_device = NULL;
    for (size_t i = 0; i < json_array_size(saved); i++) {
        const json_t *candidate = json_array_get(saved, i);
        bool same = true;
        for (size_t k = 0; same && k < sizeof keys / sizeof *keys; k++)
            same = key_matches(candidate, result, keys[k]);
        if (same && key_matches(candidate, result, "tracer") && key_matches(candidate, result, "visibility"))
            return candidate;
        if (same && !of_other_device && is_of_cpu_device(candidate) != is_of_cpu_device(result))
            of_other_device = candidate;
    }
    return of_other_device;
}

// Null where either time is zero, as the shadow pass's is with shadows off.
static json_t *speedup(const json_t *before, const json_t *now, const char *key) {
    double ratio =
        json_number_value(json_object_get(before, key)) / json_number_value(json_object_get(now, key));
    return isnormal(ratio) ? json_real(ratio) : json_null();
}

// Release 0.1 had no sky pass, and its runs lack these keys. They read as 0.
static json_t *with_sky(json_t *baseline, const json_t *before, const json_t *now) {
    double rays = json_number_value(json_object_get(before, "sky_rays"));
    baseline = with(baseline, "sky_ms", json_real(json_number_value(json_object_get(before, "sky_ms"))));
    baseline = with(baseline, "sky_speedup", speedup(before, now, "sky_ms"));
    if (rays == json_number_value(json_object_get(now, "sky_rays")))
        return baseline;
    return with(baseline, "sky_rays", json_integer(llround(fmin(fmax(rays, 0), GNR_MAX_SKY_RAYS))));
}

bool results_compare(json_t *results, const json_t *saved, size_t *matched, failure *why) {
    *matched = 0;
    for (size_t i = 0; i < json_array_size(results); i++) {
        json_t *result = json_array_get(results, i);
        const json_t *before = find_same_combination(saved, result);
        if (!before)
            continue;
        json_t *baseline = json_pack("{sO sO so so}", "frame_ms", json_object_get(before, "frame_ms"),
                                     "shadow_ms", json_object_get(before, "shadow_ms"), "frame_speedup",
                                     speedup(before, result, "frame_ms"), "shadow_speedup",
                                     speedup(before, result, "shadow_ms"));
        baseline = with_sky(baseline, before, result);
        json_t *tracer = json_object_get(before, "tracer");
        if (tracer && !key_matches(before, result, "tracer"))
            baseline = with(baseline, "tracer", json_incref(tracer));
        if (json_object_set_new(result, "baseline", baseline) != 0)
            return FAIL(why, "out of memory");
        ++*matched;
    }
    return true;
}
