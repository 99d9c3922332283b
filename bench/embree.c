// Sets the CPU device's shadow pass beside Embree's coherent packets on the same frame's shadow rays, at one
// sample a pixel. Embree gets the scene as one mesh, and only its tracing is timed. The tree, the origins and
// each tile's list of rays are made beforehand.
#include "api/source.h"
#include "base/threads.h"
#include "measure.h"
#include "request.h"
#include "tiles.h"

#include <stdatomic.h>
#include <stdio.h>

#define PACKET 8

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
    atomic_ullong covered, rays;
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

static void trace_packet(const frame *f, const tile *t, bundle b, uint32_t first) {
    const scene *s = f->view.flat->scene;
    dvec3 place = light_place(s, &s->lights[b.light]);
    float is_lamp = s->lights[b.light].kind == SCENE_LIGHT_SUN ? 0.f : 1.f;
    struct RTCRay8 rays;
    _Alignas(struct RTCRay8) int valid[PACKET];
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
    embree_occlude_coherent(valid, f->view.triangles, &rays);
}

static void trace_row(void *data, uint32_t index) {
    frame *f = data;
    const tile_row *row = &f->rows[index];
    for (size_t i = 0; i < row->bundle_count; i++) {
        bundle b = row->bundles[i];
        for (uint32_t first = 0; first < TILE_PIXELS; first += PACKET)
            if ((uint8_t)(b.rays >> first))
                trace_packet(f, &row->tiles[b.tile], b, first);
    }
}

enum {
    FIGURE_DEVICE,
    FIGURE_ROBUST,
    FIGURE_FASTEST,
    FIGURE_OVER_ROBUST,
    FIGURE_OVER_FASTEST,
    FIGURE_DEVICE_RAYS,
    FIGURE_RAYS,
    FIGURE_COUNT
};

typedef struct race {
    const request *request;
    RTCDevice embree;
    gnr_device *device;
    scene bare;
    gnr_scene *staged;
    gnr_renderer *renderer;
} race;

static double time_packets(frame *f, RTCScene triangles) {
    f->view.triangles = triangles;
    double start = clock_ms(CLOCK_MONOTONIC);
    gn_parallel_for(gn_core_count(), f->row_count, trace_row, f);
    return clock_ms(CLOCK_MONOTONIC) - start;
}

// The robust tree is built as the CPU device's are. The fastest takes longer to build, and lets rays pass
// between triangles.
static bool time_embree(const race *r, flat_mesh *flat, double figures[FIGURE_COUNT], failure *why) {
    const gnr_renderer_desc *setup = &r->request->setup;
    RTCScene robust = flat_to_embree(flat, r->embree, RTC_BUILD_QUALITY_MEDIUM, RTC_SCENE_FLAG_ROBUST);
    RTCScene fastest = flat_to_embree(flat, r->embree, RTC_BUILD_QUALITY_HIGH, RTC_SCENE_FLAG_NONE);
    frame f = {.view = {flat, robust, setup->width, setup->height},
               .row_count = (setup->height + TILE_SIDE - 1) / TILE_SIDE};
    f.rows = calloc(f.row_count, sizeof *f.rows);
    bool ok = rtcGetDeviceError(r->embree) == RTC_ERROR_NONE || FAIL(why, "Embree failed");
    if (ok && f.rows) {
        gn_parallel_for(gn_core_count(), f.row_count, prepare_row, &f);
        figures[FIGURE_ROBUST] = time_packets(&f, robust);
        figures[FIGURE_FASTEST] = time_packets(&f, fastest);
        figures[FIGURE_RAYS] = (double)f.rays / fmax(1, (double)f.covered);
    }
    ok = ok && ((f.rows && !f.is_out_of_memory) || FAIL(why, "out of memory"));
    for (uint32_t i = 0; f.rows && i < f.row_count; i++) {
        free(f.rows[i].tiles);
        free(f.rows[i].bundles);
    }
    free(f.rows);
    rtcReleaseScene(robust);
    rtcReleaseScene(fastest);
    return ok;
}

static bool time_device(const race *r, double time, double figures[FIGURE_COUNT], failure *why) {
    gnr_pose_desc pose = gnr_default_pose();
    pose.time = time;
    gnr_frame_desc desc = gnr_default_frame();
    desc.sky_rays = 0;
    desc.antialiases_shadows = false;
    gnr_stats stats = gnr_default_stats();
    if (!gnr_pose_scene(r->staged, &pose, why->message) ||
        !gnr_draw(r->renderer, NULL, &desc, why->message) || !gnr_finish(r->renderer, &stats, why->message))
        return false;
    figures[FIGURE_DEVICE] = stats.pass_ms[GNR_PASS_SHADOWS];
    figures[FIGURE_DEVICE_RAYS] = (double)stats.shadow_rays / fmax(1, (double)stats.covered_pixels);
    return true;
}

static bool time_frame(race *r, uint32_t number, double figures[FIGURE_COUNT], failure *why) {
    double time = r->bare.drive_duration * number / r->request->frames;
    scene_pose(&r->bare, SCENE_NONE, time);
    flat_mesh flat;
    bool ok = flat_create(&r->bare, &flat, why) && time_embree(r, &flat, figures, why) &&
              time_device(r, time, figures, why);
    flat_free(&flat);
    figures[FIGURE_OVER_ROBUST] = figures[FIGURE_DEVICE] / figures[FIGURE_ROBUST];
    figures[FIGURE_OVER_FASTEST] = figures[FIGURE_DEVICE] / figures[FIGURE_FASTEST];
    return ok;
}

static bool load(race *r, const char *name, failure *why) {
    gnr_load_desc source = request_source(r->request, name);
    gnr_renderer_desc setup = r->request->setup;
    setup.samples = 1;
    r->staged = gnr_load_scene(&source, why->message);
    if (r->staged && gnr_stage_scene(r->staged, NULL, why->message))
        r->renderer = gnr_create_renderer(r->device, r->staged, &setup, why->message);
    return r->renderer && source_load(&source, &r->bare, NULL, why);
}

static bool time_scene(race r, const char *name, failure *why) {
    uint32_t frames = r.request->frames;
    double *figures = calloc(frames, FIGURE_COUNT * sizeof *figures);
    bool ok = (figures || FAIL(why, "out of memory")) && load(&r, name, why);
    for (uint32_t number = 0; ok && number < frames; number++) {
        double own[FIGURE_COUNT] = {0};
        ok = time_frame(&r, number, own, why);
        for (size_t i = 0; i < FIGURE_COUNT; i++)
            figures[i * frames + number] = own[i];
    }
    if (ok) {
        printf("| %-13s |", name);
        for (size_t i = 0; i < FIGURE_COUNT; i++)
            printf(" %7.2f |", median_of(figures + i * frames, frames));
        printf("\n");
    }
    free(figures);
    gnr_destroy_renderer(r.renderer);
    gnr_destroy_scene(r.staged);
    scene_free(&r.bare);
    return ok;
}

int main(int count, char **arguments) {
    request q;
    if (!request_parse(count, arguments, &q))
        return 2;
    failure why;
    gnr_device_desc cpu = gnr_default_device();
    cpu.name = "embree";
    race r = {.request = &q,
              .embree = rtcNewDevice(EMBREE_ISA_SETTING),
              .device = gnr_open_device(&cpu, why.message)};
    printf("Embree %s on %u threads; %u x %u, 1 sample; medians of %u frames, in ms.\n\n"
           "| Scene         | CPU device | Robust | Fastest | Over robust | Over fastest | Device's rays/px "
           "| Embree's rays/px |\n|---|--:|--:|--:|--:|--:|--:|--:|\n",
           RTC_VERSION_STRING, gn_core_count(), q.setup.width, q.setup.height, q.frames);
    bool ok = r.device;
    for (uint32_t i = 0; ok && i < q.scenes.count; i++)
        ok = time_scene(r, q.scenes.words[i], &why);
    if (!ok)
        fprintf(stderr, "%s\n", why.message);
    gnr_close_device(r.device);
    rtcReleaseDevice(r.embree);
    return !ok;
}
