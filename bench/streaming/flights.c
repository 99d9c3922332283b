// The rows that fly through examples/streaming, with more and finer cells than it loads itself.
#include "comparison.h"
#include "rows.h"
#include "spy.h"
#include "streaming/flight.h"

#include <inttypes.h>
#include <stdlib.h>

#define REACH 6
#define QUARTERS 4
#define FRAME_SECONDS (1.0 / 30)

static flight *take_off(rig *r) {
    flight_desc desc = {r->tracer, r->size, rig_count(r, REACH), r->shrink > 1 ? MAX_GRID / 4 : MAX_GRID};
    return flight_create(&r->engine, r->context, desc);
}

static uint32_t quarter_frames(const rig *r) {
    return 2 * r->frames;
}

static void draw_frame(flight *f, double seconds) {
    frame now = flight_update(f, seconds);
    flight_draw(f, &now);
    engine_submit(f->engine);
}

static void report_contents(rig *r, const flight *f) {
    uint32_t triangles = 0, counts[MODEL_COUNT] = {0}, lamps = 0;
    for (uint32_t i = 0; i < f->berth_count; i++) {
        const cell *c = &f->berths[i].cell;
        triangles += c->ground.triangle_count;
        lamps += c->lamp_count;
        for (model m = 0; m < MODEL_COUNT; m++)
            counts[m] += land_count(c, m);
    }
    fprintf(
        report_line(&r->report, SECTION_COUNTS),
        "| The flight's world | %u cells with %u triangles of their own, %u trees, %u mills, %u figures, a "
        "sun and %u lamps |\n",
        f->berth_count, triangles, counts[MODEL_TREE], counts[MODEL_SAILS], counts[MODEL_FIGURE], lamps);
}

static void report_peaks(rig *r, const char *what, const uint64_t peaks[QUARTERS]) {
    FILE *line = report_line(&r->report, SECTION_COUNTS);
    fprintf(line, "| The most %s memory in each quarter of the flight |", what);
    for (uint32_t i = 0; i < QUARTERS; i++)
        fprintf(line, "%s %.1f", i ? "," : "", MEGABYTES(peaks[i]));
    fputs(" MB |\n", line);
}

static void raise_peak(uint64_t *peak, uint64_t bytes) {
    *peak = bytes > *peak ? bytes : *peak;
}

void measure_flight(rig *r) {
    flight *f = take_off(r);
    report_contents(r, f);
    uint64_t prepared = spy_tally().compiles;
    // The first frames that are drawn allocate the mask, and belong behind the loading screen.
    for (uint32_t i = 0; i < WARM_UP_FRAMES; i++)
        draw_frame(f, 0);
    ledger_turn_page();

    uint64_t device[QUARTERS] = {0}, host[QUARTERS] = {0};
    for (uint32_t i = 0; i < QUARTERS * quarter_frames(r); i++) {
        draw_frame(f, i * FRAME_SECONDS);
        report_frame(&r->report);
        raise_peak(&device[i / quarter_frames(r)], spy_tally().device_bytes);
        raise_peak(&host[i / quarter_frames(r)], spy_tally().host_bytes);
    }
    report_row(&r->report, "A frame of the flight");
    fprintf(report_line(&r->report, SECTION_COUNTS),
            "| In flight | %u cells placed, %u dropped, and %" PRIu64 " pipelines compiled |\n",
            f->cells_placed - f->berth_count, f->cells_dropped, spy_tally().compiles - prepared);
    report_peaks(r, "device", device);
    report_peaks(r, "host", host);
    flight_destroy(f);
}

static shadows build_fresh_world(rig *r, const flight *f, const frame *now) {
    shadows fresh = shadows_create(r->context, r->tracer, &f->art, r->size);
    for (uint32_t i = 0; i < f->berth_count; i++) {
        const cell *c = &f->berths[i].cell;
        if (f->berths[i].state != BERTH_PLACED)
            continue;
        cell_shadows held;
        shadows_build_cell(&fresh, c, &held);
        shadows_add_cell(&fresh, &held);
        shadows_place_cell(&fresh, c, &held, renderer_first_lamp(i), now->seconds);
        shadows_release_cell(&held);
        shadows_animate_cell(&fresh, c, &held, now->seconds, renderer_figures(&f->renderer, i),
                             f->renderer.figure_bytes);
    }
    rig_warm_up(r, fresh.world, now->lens.position);
    return fresh;
}

// This flight draws only the frames that it compares, and waits for the loader in each.
void measure_streamed(rig *r) {
    flight *f = take_off(r);
    for (uint32_t i = 1; i <= QUARTERS * quarter_frames(r); i++) {
        bool compares = i % quarter_frames(r) == 0;
        frame now = flight_update(f, i * FRAME_SECONDS);
        if (compares)
            flight_draw(f, &now);
        engine_submit(&r->engine);
        loader_wait(&f->loader);
        if (compares) {
            shadows fresh = build_fresh_world(r, f, &now);
            gn_camera eye = shadows_camera(&now.lens);
            gn_shadow_desc input = shadows_input(&f->renderer);
            char title[128];
            snprintf(title, sizeof title, "The flight, after %u frames and %u dropped cells", i,
                     f->cells_dropped);
            compare_worlds(r, title, f->shadows.world, fresh.world, &eye, &input);
            gn_destroy_world(fresh.world);
        }
    }
    flight_destroy(f);
}
