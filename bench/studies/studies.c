// Times studies of a year of hourly suns, once they are loaded. The tracers take turns on the same sensors,
// and their results must agree.
#include "../flags.h"
#include "../measure.h"
#include "../request.h"
#include "bare.h"

#include <math.h>
#include <string.h>

#define LATITUDE 48.85
#define LONGITUDE 2.35
#define NEW_YEAR 1767222000.0 // Of 2026, in Paris.
#define DAYS 365
#define MOST_RUNS 99
#define WARMING_SENSORS 1024u // They are run first, since that compiles the shaders.
#define MOST_DIFFERENCE 0.005
#define MEASURE_COUNT 4

static const char usage[] =
    "  --models DIR     the folder of models\n"
    "  --scenes A,B     town by default\n"
    "  --sets A,B       of sensors: grid (on all surfaces), plane (level, at 1.5) and shuffled (the grid);\n"
    "                   by default, all three\n"
    "  --sensors N,M    100000,1000000\n"
    "  --spacing S      of one grid, in place of --sensors\n"
    "  --tracers A,B    beam, query and pipeline; or embree, bare-sensors and bare-suns. By default, all "
    "that\n"
    "                   the device has. Each is compared with the fastest of pipeline and the bare ones\n"
    "  --measures A,B   sun-hours by default; also sky-view, vsc and irradiation\n"
    "  --weather FILE   for irradiation\n"
    "  --runs N         1; it gives their median\n"
    "  --device N|NAME\n"
    "  --threads N      by default, one for each core\n";

static const char *const measure_names[MEASURE_COUNT] = {"sun-hours", "sky-view", "vsc", "irradiation"};

typedef struct contestant {
    const char *name;
    gnr_tracer tracer; // It is automatic for bare Embree.
    bare_packet shape;
    gnr_study *study;

    // These are of the current sensors.
    float *results; // Those of each measure in turn.
    double times[MOST_RUNS], seconds;
    uint64_t rays;
    double earlier_seconds; // With the count before this one, or NAN.
} contestant;

static const contestant known[] = {
    {.name = "beam", .tracer = GNR_TRACER_BEAM},         {.name = "query", .tracer = GNR_TRACER_QUERY},
    {.name = "pipeline", .tracer = GNR_TRACER_PIPELINE}, {.name = "embree", .tracer = GNR_TRACER_EMBREE},
    {.name = "bare-sensors", .shape = BARE_SENSORS},     {.name = "bare-suns", .shape = BARE_SUNS}};
#define KNOWN_COUNT (sizeof known / sizeof *known)

typedef struct race {
    request request;
    name_list sets;
    uint32_t count_count, counts[MAX_WORDS], runs;
    double spacing, midnights[DAYS + 1];
    const char *weather;
    gnr_study_desc desc;
    uint32_t contestant_count;
    contestant contestants[MAX_WORDS];

    gnr_device *device;
    gnr_scene *scene;
    bare_study *bare;
    bool disagrees;
} race;

static bool add_contestant(race *r, const char *name) {
    for (size_t i = 0; i < KNOWN_COUNT && r->contestant_count < MAX_WORDS; i++)
        if (strcmp(name, known[i].name) == 0) {
            r->contestants[r->contestant_count++] = known[i];
            return true;
        }
    return false;
}

static bool add_measure(race *r, const char *name) {
    for (uint32_t i = 0; i < MEASURE_COUNT; i++)
        if (strcmp(name, measure_names[i]) == 0) {
            r->desc.measures |= 1u << i;
            return true;
        }
    return false;
}

static bool add_count(race *r, const char *text) {
    return r->count_count < MAX_WORDS &&
           read_count(text, '\0', GNR_MAX_SENSORS, &r->counts[r->count_count++]);
}

static bool add_each(race *r, char *text, bool (*add)(race *r, const char *word)) {
    name_list list;
    bool ok = split_words(text, ",", &list);
    for (uint32_t i = 0; ok && i < list.count; i++)
        ok = add(r, list.words[i]);
    return ok;
}

static bool read_flag(int flag, char *value, void *into) {
    race *r = into;
    switch (flag) {
    case 'm':
        r->request.models = value;
        return true;
    case 'd':
        r->request.device = value;
        return true;
    case 'w':
        r->weather = value;
        return true;
    case 's':
        return split_words(value, ",", &r->request.scenes);
    case 'e':
        return split_words(value, ",", &r->sets);
    case 'n':
        return add_each(r, value, add_count);
    case 'c':
        return add_each(r, value, add_contestant);
    case 'a':
        return add_each(r, value, add_measure);
    case 'r':
        return read_count(value, '\0', MOST_RUNS, &r->runs);
    case 't':
        return read_count(value, '\0', GNR_MAX_THREADS, &r->request.threads);
    default:
        r->spacing = strtod(value, &value);
        return r->spacing > 0 && !*value;
    }
}

static bool parse(int count, char **arguments, race *r) {
    static const struct option flags[] = {{"models", 1, NULL, 'm'},
                                          {"device", 1, NULL, 'd'},
                                          {"weather", 1, NULL, 'w'},
                                          {"scenes", 1, NULL, 's'},
                                          {"sets", 1, NULL, 'e'},
                                          {"sensors", 1, NULL, 'n'},
                                          {"tracers", 1, NULL, 'c'},
                                          {"measures", 1, NULL, 'a'},
                                          {"runs", 1, NULL, 'r'},
                                          {"threads", 1, NULL, 't'},
                                          {"spacing", 1, NULL, 'p'},
                                          {"help", 0, NULL, '?'},
                                          {0}};
    *r = (race){.request.scenes = {1, {"town"}},
                .sets = {3, {"grid", "plane", "shuffled"}},
                .counts = {100000, 1000000},
                .runs = 1,
                .desc = gnr_default_study()};
    r->desc.measures = 0;
    if (!read_flags(count, arguments, flags, usage, read_flag, r))
        return false;
    r->count_count = r->spacing > 0 ? 1 : r->count_count > 0 ? r->count_count : 2;
    r->desc.measures = r->desc.measures ? r->desc.measures : GNR_MEASURE_SUN_HOURS;
    r->desc.place[0] = LATITUDE;
    r->desc.place[1] = LONGITUDE;
    r->desc.step = 3600;
    r->desc.day_count = DAYS;
    r->desc.midnights = r->midnights;
    for (int day = 0; day <= DAYS; day++)
        r->midnights[day] = NEW_YEAR + day * 86400.0;
    return true;
}

static void add_all_contestants(race *r, const gnr_device_info *device) {
    bool is_bare = device->is_native && r->desc.measures == GNR_MEASURE_SUN_HOURS;
    const bool has[KNOWN_COUNT] = {!device->is_native, device->has_query, device->has_pipeline,
                                   device->is_native,  is_bare,           is_bare};
    for (size_t i = 0; i < KNOWN_COUNT; i++)
        if (has[i])
            add_contestant(r, known[i].name);
}

static bool run_once(const race *r, contestant *c, const sensor_set *set, double *seconds, failure *why) {
    if (!c->study)
        return bare_run(r->bare, c->shape, set, c->results, seconds, &c->rays, why);
    gnr_run_desc run = gnr_default_run();
    run.count = set->count;
    run.positions = set->positions;
    run.normals = set->normals;
    float **arrays[MEASURE_COUNT] = {&run.sun_hours, &run.sky_view, &run.vsc, &run.irradiation};
    for (size_t i = 0; i < MEASURE_COUNT; i++)
        *arrays[i] = r->desc.measures >> i & 1 ? c->results + i * set->count : NULL;
    // The command always asks for the daily least and most too.
    if (run.sun_hours) {
        run.least_sun_hours = c->results + (size_t)MEASURE_COUNT * set->count;
        run.most_sun_hours = run.least_sun_hours + set->count;
    }
    gnr_study_info before = gnr_default_study_info(), after = before;
    bool ok = gnr_get_study_info(c->study, &before, why->message);
    double start = clock_ms(CLOCK_MONOTONIC);
    ok = ok && gnr_run_study(c->study, &run, why->message);
    *seconds = (clock_ms(CLOCK_MONOTONIC) - start) / 1000;
    ok = ok && gnr_get_study_info(c->study, &after, why->message);
    c->rays = after.rays - before.rays;
    return ok;
}

static bool take_turns(race *r, const sensor_set *set, failure *why) {
    contestant *end = r->contestants + r->contestant_count;
    sensor_set few = *set;
    few.count = set->count < WARMING_SENSORS ? set->count : WARMING_SENSORS;
    for (contestant *c = r->contestants; c < end; c++) {
        c->results = calloc(set->count, sizeof(float[MEASURE_COUNT + 2]));
        if (!c->results)
            return FAIL(why, "out of memory");
        if (!run_once(r, c, &few, &c->seconds, why))
            return false;
    }
    for (uint32_t run = 0; run < r->runs; run++)
        for (contestant *c = r->contestants; c < end; c++)
            if (!run_once(r, c, set, &c->times[run], why))
                return false;
    for (contestant *c = r->contestants; c < end; c++)
        c->seconds = median_of(c->times, r->runs);
    return true;
}

static bool is_baseline(const contestant *c) {
    return c->tracer == GNR_TRACER_PIPELINE || !c->study;
}

static const contestant *find_baseline(const race *r) {
    const contestant *best = r->contestants;
    for (const contestant *c = r->contestants; c < r->contestants + r->contestant_count; c++)
        if (is_baseline(c) && (!is_baseline(best) || c->seconds < best->seconds))
            best = c;
    return best;
}

// Returns the sum of the sensors' differences as a share of the sum of their values, for the worst measure.
static double difference(const race *r, const float *got, const float *expected, size_t count) {
    double worst = 0;
    for (size_t measure = 0; measure < MEASURE_COUNT; measure++) {
        double apart = 0, total = 0;
        for (size_t i = measure * count; (r->desc.measures >> measure & 1) && i < (measure + 1) * count;
             i++) {
            apart += fabs((double)got[i] - expected[i]);
            total += expected[i];
        }
        worst = apart <= worst * total ? worst : apart / total;
    }
    return worst;
}

static void print_rows(race *r, const char *scene, const char *set_name, const sensor_set *set) {
    const contestant *baseline = find_baseline(r);
    for (contestant *c = r->contestants; c < r->contestants + r->contestant_count; c++) {
        double apart = difference(r, c->results, baseline->results, set->count);
        r->disagrees |= !(apart <= MOST_DIFFERENCE) && (baseline->study || !bare_is_approximate(r->bare));
        printf("| %-7s | %-8s | %8u | %7.3f | %-12s | %7.3f | %7.1f | %7.1f | %5.2f | ", scene, set_name,
               set->count, set->spacing, c->name, c->seconds, (double)c->rays / 1e6,
               (double)c->rays / 1e6 / c->seconds, c->seconds / baseline->seconds);
        if (isnan(c->earlier_seconds))
            printf("      ");
        else
            printf("%6.2f", c->seconds / c->earlier_seconds);
        printf(" | %9.3f%% |\n", 100 * apart);
        c->earlier_seconds = c->seconds;
    }
    fflush(stdout);
}

static bool time_set(race *r, const char *scene, const char *name, failure *why) {
    for (uint32_t i = 0; i < r->contestant_count; i++)
        r->contestants[i].earlier_seconds = NAN;
    bool ok = true;
    for (uint32_t size = 0; ok && size < r->count_count; size++) {
        sensor_set set;
        ok = sensor_set_create(r->scene, name, r->counts[size], r->spacing, &set, why) &&
             take_turns(r, &set, why);
        if (ok)
            print_rows(r, scene, name, &set);
        sensor_set_free(&set);
        for (contestant *c = r->contestants; c < r->contestants + r->contestant_count; c++) {
            free(c->results);
            c->results = NULL;
        }
    }
    return ok;
}

static bool enter(race *r, contestant *c, const gnr_load_desc *source, failure *why) {
    r->desc.tracer = c->tracer;
    if (c->tracer != GNR_TRACER_AUTO)
        return (c->study = gnr_create_study(r->device, r->scene, &r->desc, why->message)) != NULL;
    if (r->desc.measures != GNR_MEASURE_SUN_HOURS)
        return FAIL(why, "%s measures only sun-hours", c->name);
    r->bare = r->bare ? r->bare : bare_create(source, &r->desc, r->request.threads, why);
    return r->bare != NULL;
}

static bool time_scene(race *r, const char *name, failure *why) {
    gnr_load_desc source = request_source(&r->request, name);
    r->scene = gnr_load_scene(&source, why->message);
    bool ok = r->scene;
    for (uint32_t i = 0; ok && i < r->contestant_count; i++)
        ok = enter(r, &r->contestants[i], &source, why);
    for (uint32_t i = 0; ok && i < r->sets.count; i++)
        ok = time_set(r, name, r->sets.words[i], why);
    for (contestant *c = r->contestants; c < r->contestants + r->contestant_count; c++) {
        gnr_destroy_study(c->study);
        c->study = NULL;
    }
    bare_destroy(r->bare);
    r->bare = NULL;
    gnr_destroy_scene(r->scene);
    return ok;
}

static bool time_scenes(race *r, failure *why) {
    gnr_device_info info = gnr_default_device_info();
    if (!gnr_get_device_info(r->device, &info, why->message))
        return false;
    if (r->contestant_count == 0)
        add_all_contestants(r, &info);
    printf("%s; a year of hourly suns; medians of %u runs.\n\n"
           "| Scene   | Set      |  Sensors | Spacing | Tracer       | Seconds |   Mrays | Mrays/s | Ratio | "
           "Growth "
           "| Difference |\n|---|---|--:|--:|---|--:|--:|--:|--:|--:|--:|\n",
           info.name, r->runs);
    for (uint32_t i = 0; i < r->request.scenes.count; i++)
        if (!time_scene(r, r->request.scenes.words[i], why))
            return false;
    return !r->disagrees || FAIL(why, "the tracers differ by more than %g%%", 100 * MOST_DIFFERENCE);
}

int main(int count, char **arguments) {
    static race r;
    if (!parse(count, arguments, &r))
        return 2;
    failure why;
    gnr_weather_desc file = gnr_default_weather();
    file.path = r.weather;
    gnr_weather *weather = r.weather ? gnr_load_weather(&file, why.message) : NULL;
    r.desc.weather = weather;
    gnr_device_desc device = gnr_default_device();
    device.name = r.request.device;
    device.threads = r.request.threads;
    r.device = weather || !r.weather ? gnr_open_device(&device, why.message) : NULL;
    bool ok = r.device && time_scenes(&r, &why);
    if (!ok)
        fprintf(stderr, "%s\n", why.message);
    gnr_close_device(r.device);
    gnr_destroy_weather(weather);
    return !ok;
}
