// Measures what a changing world costs the thread that records, and how good its trees stay.
#include "flags.h"
#include "measure.h"
#include "rows.h"

#define MAX_COUNT 100000

static const struct {
    const char *name;
    void (*measure)(rig *r);
} rows[] = {{"static", measure_static},    {"churn", measure_churn},       {"moving", measure_moving},
            {"walk", measure_walk},        {"mesh", measure_mesh},         {"shared", measure_shared},
            {"figures", measure_figures},  {"compiles", measure_compiles}, {"flight", measure_flight},
            {"streamed", measure_streamed}};

static const char *const tracers[] = {[GN_TRACER_AUTO] = "driver",
                                      [GN_TRACER_BEAM] = "beam",
                                      [GN_TRACER_QUERY] = "query",
                                      [GN_TRACER_PIPELINE] = "pipeline"};

static const char usage[] =
    "  --tracer NAME  beam (the default), query, pipeline, or driver for whichever of those two there is\n"
    "  --rows A,B     by default all: static, churn, moving, walk, mesh, shared, figures, compiles,\n"
    "                 flight, streamed\n"
    "  --slowest N    also splits each row's N slowest frames by call\n"
    "  --frames N     200 for a row of times; the long runs take a multiple of it\n"
    "  --size WxH     2560x1440\n"
    "  --shrink N     divides the counts of instances, triangles and cells, for a quick trial\n"
    "  --threads N    that build BVHs; by default, one for each core\n";

typedef struct request {
    rig *rig;
    bool skips[COUNT_OF(rows)];
    uint32_t threads;
} request;

static bool read_rows(char *list, request *asked) {
    for (uint32_t i = 0; i < COUNT_OF(rows); i++)
        asked->skips[i] = true;
    char *rest;
    for (const char *name = strtok_r(list, ",", &rest); name; name = strtok_r(NULL, ",", &rest)) {
        uint32_t i = 0;
        while (i < COUNT_OF(rows) && strcmp(name, rows[i].name) != 0)
            i++;
        if (i == COUNT_OF(rows))
            return false;
        asked->skips[i] = false;
    }
    return true;
}

static bool read_tracer(const char *name, gn_tracer *tracer) {
    for (*tracer = 0; *tracer < COUNT_OF(tracers); ++*tracer)
        if (strcmp(name, tracers[*tracer]) == 0)
            return true;
    return false;
}

static bool read_flag(int flag, char *value, void *into) {
    request *asked = into;
    rig *r = asked->rig;
    switch (flag) {
    case 't':
        return read_tracer(value, &r->tracer);
    case 'r':
        return read_rows(value, asked);
    case 'w':
        return read_count(value, '\0', MAX_COUNT, &r->report.slowest);
    case 'f':
        return read_count(value, '\0', MAX_COUNT, &r->frames);
    case 's':
        return read_count(value, '\0', MAX_COUNT, &r->shrink);
    case 'j':
        return read_count(value, '\0', MAX_COUNT, &asked->threads);
    default: {
        const char *height = read_count(value, 'x', GN_MAX_VIEW_SIZE, &r->size.width);
        return height && read_count(height, '\0', GN_MAX_VIEW_SIZE, &r->size.height);
    }
    }
}

static bool parse(int count, char **arguments, request *asked) {
    static const struct option flags[] = {
        {"tracer", 1, NULL, 't'}, {"rows", 1, NULL, 'r'},    {"slowest", 1, NULL, 'w'},
        {"frames", 1, NULL, 'f'}, {"size", 1, NULL, 'z'},    {"shrink", 1, NULL, 's'},
        {"help", 0, NULL, '?'},   {"threads", 1, NULL, 'j'}, {0}};
    return read_flags(count, arguments, flags, usage, read_flag, asked);
}

int main(int argc, char **argv) {
    static rig r = {.tracer = GN_TRACER_BEAM, .size = {2560, 1440}, .frames = 200, .shrink = 1};
    request asked = {.rig = &r};
    if (!parse(argc, argv, &asked))
        return 2;
    rig_open(&r);
    r.host.build_threads = asked.threads;
    VkPhysicalDeviceProperties device;
    vkGetPhysicalDeviceProperties(r.engine.physical_device, &device);
    printf("%s, `%s`, %u x %u\n", device.deviceName, tracers[r.tracer], r.size.width, r.size.height);
    for (uint32_t i = 0; i < COUNT_OF(rows); i++) {
        if (asked.skips[i])
            continue;
        double start_ms = clock_ms(CLOCK_MONOTONIC);
        rig_renew_context(&r);
        rows[i].measure(&r);
        fprintf(stderr, "%s took %.1f s\n", rows[i].name, (clock_ms(CLOCK_MONOTONIC) - start_ms) / 1e3);
    }
    report_print(&r.report);
    rig_close(&r);
    return 0;
}
