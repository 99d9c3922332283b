// The CPU reference: Embree's coherent packets on a frame's shadow rays, at one sample a pixel, on all cores.
// Only the tracing is timed. The tree, the origins and each tile's list of rays are made beforehand.
#include "api/source.h"
#include "base/threads.h"
#include "measure.h"
#include "request.h"
#include "tiles.h"

#include <stdatomic.h>
#include <stdio.h>

#define PACKET 16

typedef struct bundle {
    uint32_t tile, light;
    uint64_t rays;
} bundle;

typedef struct tile_row {
    tile *tiles;
    bundle *bundles;
    size_t bundle_count, capacity;
} tile_row;

typedef struct frame {
    tile_view view;
    uint32_t row_count;
    tile_row *rows;
    atomic_bool is_out_of_memory;
    atomic_ullong covered, rays, blocked;
} frame;

static bool add_bundle(tile_row *row, bundle b) {
    if (row->bundle_count == row->capacity) {
        row->capacity = 2 * row->capacity + 64;
        bundle *grown = realloc(row->bundles, row->capacity * sizeof *grown);
        if (!grown)
            return false;
        row->bundles = grown;
    }
    row->bundles[row->bundle_count++] = b;
    return true;
}

static void prepare_row(void *data, uint32_t index) {
    frame *f = data;
    const scene *s = f->view.flat->scene;
    tile_row *row = &f->rows[index];
    uint32_t count = (f->view.width + TILE_SIDE - 1) / TILE_SIDE;
    row->tiles = calloc(count, sizeof *row->tiles);
    bool ok = row->tiles;
    for (uint32_t i = 0; ok && i < count; i++) {
        tile_find_surfaces(&f->view, i * TILE_SIDE, index * TILE_SIDE, &row->tiles[i]);
        f->covered += (unsigned)__builtin_popcountll(row->tiles[i].covered);
        for (uint32_t light = 0; ok && light < s->light_count; light++) {
            bundle b = {i, light, tile_rays(&row->tiles[i], s, &s->lights[light])};
            f->rays += (unsigned)__builtin_popcountll(b.rays);
            ok = !b.rays || add_bundle(row, b);
        }
    }
    if (!ok)
        f->is_out_of_memory = true;
}

// Returns how many of the packet's rays are blocked.
static uint32_t trace_packet(const frame *f, const tile *t, bundle b, uint32_t first) {
    const scene *s = f->view.flat->scene;
    dvec3 place = light_place(s, &s->lights[b.light]);
    float is_lamp = s->lights[b.light].kind == SCENE_LIGHT_SUN ? 0.f : 1.f;
    struct RTCRay16 rays;
    _Alignas(struct RTCRay16) int valid[PACKET];
    for (uint32_t i = 0; i < PACKET; i++) {
        valid[i] = -(int)(b.rays >> (first + i) & 1);
        rays.org_x[i] = t->origins[0][first + i];
        rays.org_y[i] = t->origins[1][first + i];
        rays.org_z[i] = t->origins[2][first + i];
        rays.dir_x[i] = (float)place.x - is_lamp * rays.org_x[i];
        rays.dir_y[i] = (float)place.y - is_lamp * rays.org_y[i];
        rays.dir_z[i] = (float)place.z - is_lamp * rays.org_z[i];
        rays.tnear[i] = rays.time[i] = 0;
        rays.tfar[i] = is_lamp > 0 ? 1 : INFINITY;
        rays.mask[i] = UINT32_MAX;
        rays.flags[i] = 0;
    }
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    context.flags = RTC_INTERSECT_CONTEXT_FLAG_COHERENT;
    rtcOccluded16(valid, f->view.triangles, &context, &rays);
    uint32_t blocked = 0;
    for (uint32_t i = 0; i < PACKET; i++)
        blocked += rays.tfar[i] < 0;
    return blocked;
}

static void trace_row(void *data, uint32_t index) {
    frame *f = data;
    const tile_row *row = &f->rows[index];
    uint32_t blocked = 0;
    for (size_t i = 0; i < row->bundle_count; i++) {
        bundle b = row->bundles[i];
        for (uint32_t first = 0; first < TILE_PIXELS; first += PACKET)
            if ((uint16_t)(b.rays >> first))
                blocked += trace_packet(f, &row->tiles[b.tile], b, first);
    }
    f->blocked += blocked;
}

enum {
    FIGURE_MS,
    FIGURE_RAYS,
    FIGURE_RATE,
    FIGURE_BLOCKED,
    FIGURE_COUNT
};

// Writes every `stride`-th of `figures`.
static bool time_frame(tile_view view, double *figures, size_t stride, failure *why) {
    frame f = {.view = view, .row_count = (view.height + TILE_SIDE - 1) / TILE_SIDE};
    f.rows = calloc(f.row_count, sizeof *f.rows);
    if (!f.rows)
        return FAIL(why, "out of memory");
    gn_parallel_for(gn_core_count(), f.row_count, prepare_row, &f);
    double start = clock_ms(CLOCK_MONOTONIC);
    gn_parallel_for(gn_core_count(), f.row_count, trace_row, &f);
    double took = clock_ms(CLOCK_MONOTONIC) - start, rays = (double)f.rays;
    figures[FIGURE_MS * stride] = took;
    figures[FIGURE_RAYS * stride] = rays / fmax(1, (double)f.covered);
    figures[FIGURE_RATE * stride] = rays / took * 1e-3;
    figures[FIGURE_BLOCKED * stride] = 100 * (double)f.blocked / fmax(1, rays);
    for (uint32_t i = 0; i < f.row_count; i++) {
        free(f.rows[i].tiles);
        free(f.rows[i].bundles);
    }
    free(f.rows);
    return !f.is_out_of_memory || FAIL(why, "out of memory");
}

static bool time_pose(const request *q, RTCDevice embree, const scene *s, double *figures, failure *why) {
    flat_mesh flat;
    bool ok = flat_create(s, &flat, why);
    if (ok) {
        tile_view view = {&flat, flat_to_embree(&flat, embree, RTC_BUILD_QUALITY_HIGH), q->setup.width,
                          q->setup.height};
        ok = time_frame(view, figures, q->frames, why) &&
             (rtcGetDeviceError(embree) == RTC_ERROR_NONE || FAIL(why, "Embree failed"));
        rtcReleaseScene(view.triangles);
    }
    flat_free(&flat);
    return ok;
}

static bool time_scene(const request *q, RTCDevice embree, const char *name, failure *why) {
    scene s = {0};
    double *figures = calloc(q->frames, FIGURE_COUNT * sizeof *figures);
    gnr_load_desc source = request_source(q, name);
    bool ok = (figures || FAIL(why, "out of memory")) && source_load(&source, &s, NULL, why);
    for (uint32_t i = 0; ok && i < q->frames; i++) {
        scene_pose(&s, SCENE_NONE, s.drive_duration * i / q->frames);
        ok = time_pose(q, embree, &s, figures + i, why);
    }
    if (ok) {
        printf("| %-13s |", name);
        for (size_t i = 0; i < FIGURE_COUNT; i++)
            printf(" %7.2f |", median_of(figures + i * q->frames, q->frames));
        printf("\n");
    }
    free(figures);
    scene_free(&s);
    return ok;
}

int main(int count, char **arguments) {
    request q;
    if (!request_parse(count, arguments, &q))
        return 2;
    RTCDevice embree = rtcNewDevice(NULL);
    printf("Embree %s on %u threads; %u x %u, 1 sample; medians of %u frames, in ms.\n\n"
           "| Scene         | Shadows | Rays/px | Mrays/s | Blocked %% |\n|---|--:|--:|--:|--:|\n",
           RTC_VERSION_STRING, gn_core_count(), q.setup.width, q.setup.height, q.frames);
    bool ok = true;
    for (uint32_t i = 0; ok && i < q.scenes.count; i++) {
        failure why;
        ok = time_scene(&q, embree, q.scenes.words[i], &why);
        if (!ok)
            fprintf(stderr, "%s: %s\n", q.scenes.words[i], why.message);
    }
    rtcReleaseDevice(embree);
    return !ok;
}
