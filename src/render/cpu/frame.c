// Draws a frame. The threads take square blocks of the picture in turn, and finish each alone, tile by tile.
#include "base/clock.h"
#include "base/integers.h"
#include "base/threads.h"
#include "render/common/camera.h"
#include "render/common/look.h"
#include "render/cpu/state.h"
#include "shadows/sums/directions.h"

#include "render/cpu/kernels/kernels.h"

#include <pthread.h>
#include <stdlib.h>

// A block tests every light once, so large blocks suit many lights. Small ones keep many threads busy to the
// end.
#define WIDEST_BLOCK 64u
#define LEAST_BLOCKS 512u

#define PROGRESS_SECONDS 0.02

typedef struct drawing {
    cpu_renderer *r;
    const render_frame *frame;
    cpu_frame record;
    plane_record planes[PLANE_COUNT];
    uint32_t side, blocks_across, block_count;
    atomic_uint next_block, blocks_done;
    atomic_bool is_cancelled;
    pthread_t caller;
    double last_report; // Only the caller's thread uses it, and reports its first block at once.
} drawing;

// The side must not depend on the threads, since it decides which lights a tile lists.
static void cut_into_blocks(drawing *d) {
    for (d->side = WIDEST_BLOCK;; d->side /= 2) {
        d->blocks_across = divide_up(d->r->setup.width, d->side);
        d->block_count = d->blocks_across * divide_up(d->r->setup.height, d->side);
        if (d->block_count >= LEAST_BLOCKS || d->side == TILE_SIDE)
            return;
    }
}

static void report_progress(drawing *d, uint32_t blocks_done) {
    if (blocks_done == d->block_count || seconds_now() - d->last_report < PROGRESS_SECONDS)
        return;
    if (!d->frame->progress(d->frame->user, (double)blocks_done / d->block_count))
        d->is_cancelled = true;
    d->last_report = seconds_now();
}

static void work(void *data, uint32_t index) {
    drawing *d = data;
    cpu_worker *worker = &d->r->workers[index];
    bool reports = d->frame->progress && pthread_equal(pthread_self(), d->caller);
    cpu_tally tally = {0};
    for (uint32_t block = d->next_block++; block < d->block_count && !d->is_cancelled;
         block = d->next_block++) {
        cpu_draw_block(&d->record, block % d->blocks_across * d->side, block / d->blocks_across * d->side,
                       d->side, worker->scratch, &tally);
        uint32_t blocks_done = ++d->blocks_done;
        if (reports)
            report_progress(d, blocks_done);
    }
    worker->tally = tally;
}

static bool reserve(drawing *d, uint32_t worker_count) {
    cpu_renderer *r = d->r;
    bool ok = cpu_keep_planes(r, d->frame->planes);
    for (uint32_t plane = 0; plane < PLANE_COUNT; plane++)
        d->planes[plane] = (plane_record){.pixels = address_of(r->planes[plane]), .pitch = r->setup.width};
    for (cpu_worker *w = r->workers; ok && w < r->workers + worker_count; w++) {
        if (!w->scratch)
            w->scratch = hold_as(&r->held, GNR_MEMORY_MASK, cpu_scratch_size(r->lights.capacity), 1);
        ok = w->scratch;
    }
    return ok;
}

// `directions` owns what the record points to.
static bool aim_at_sky(const gn_sky_desc *desc, sum_record *sky, vec4 **directions) {
    if (desc->rays == 0)
        return true;
    *sky = gn_describe_sky(desc, true);
    free(*directions);
    *directions = calloc((size_t)sky->classes * sky->count, sizeof **directions);
    float *scratch = calloc(gn_sky_scratch_size(desc), sizeof *scratch);
    bool ok = *directions && scratch;
    if (ok)
        gn_choose_sky_directions(desc, sky, scratch, *directions);
    sky->directions = address_of(*directions);
    free(scratch);
    return ok;
}

static bool aim_at_skies(cpu_renderer *r, const render_frame *frame, cpu_frame *record) {
    sky_brightness brightness;
    gn_sky_desc lighting = describe_sky_rays(r->instances.s, frame, &brightness),
                shown = describe_shown_sky(frame);
    record->has_even_sky = is_even_sky(&lighting);
    return aim_at_sky(&lighting, &record->sky, &r->sky_directions) &&
           aim_at_sky(&shown, &record->shown_sky, &r->shown_sky_directions);
}

static bool update(drawing *d, failure *why) {
    cpu_renderer *r = d->r;
    const render_frame *frame = d->frame;
    cpu_frame *record = &d->record;
    const scene *s = r->instances.s;
    cpu_instances_update(&r->instances);
    fitted_camera camera = camera_fit(frame, (uvec2){r->setup.width, r->setup.height}, dbox_empty());
    if (!cpu_bvh_update(&r->bvh, camera.record.anchor, why))
        return false;
    if (frame_shows(frame, ALL_OUTPUTS & ~SHOW_LABELS))
        cpu_lights_update(&r->lights, &r->bvh.world, camera.eye, frame->shadows != GNR_SHADOWS_OFF,
                          r->threads);
    dbox bounds = frame_shows(frame, GNR_OUTPUT_DEPTH) ? cpu_instances_bounds(&r->instances) : dbox_empty();
    *record = (cpu_frame){.world = r->bvh.world,
                          .camera = camera.record,
                          .look = describe_look(s, frame, &camera.record, bounds),
                          .lights = address_of(r->lights.records),
                          .emitters = address_of(r->lights.emitters),
                          .light_spheres = address_of(r->lights.spheres),
                          .planes = address_of(d->planes),
                          .near_plane = (float)frame->camera.near,
                          .far_plane = frame->camera.far > 0 ? (float)frame->camera.far : INFINITY,
                          .light_count = s->light_count,
                          .has_light_lists = r->setup.light_lists,
                          .has_edges = frame->antialiases_shadows && r->setup.samples > 1,
                          .counts_glass = frame->counts_glass,
                          .samples = r->setup.samples,
                          .penumbra_rays = frame->penumbra_rays};
    record->look.sky.has_tints = r->instances.has_tints;
    show_sky_picture(s, &camera.record, &record->look);
    return aim_at_skies(r, frame, record) || FAIL(why, "out of memory");
}

// The passes take turns in each tile, so each gets the share of the time that the threads spent in it.
static gnr_stats sum_up(const cpu_renderer *r, uint32_t worker_count, double update_ms, double drawing_ms) {
    gnr_stats stats = {.instances_drawn = r->instances.roster.count - r->instances.roster.removed_count,
                       .frame_ms = update_ms + drawing_ms,
                       .cpu_ms = update_ms};
    double *passes = stats.pass_ms, total = 0;
    for (const cpu_worker *w = r->workers; w < r->workers + worker_count; w++) {
        passes[GNR_PASS_VISIBILITY] += w->tally.visibility_seconds;
        passes[GNR_PASS_LIGHT_LISTS] += w->tally.list_seconds;
        passes[GNR_PASS_SHADOWS] += w->tally.shadow_seconds;
        passes[GNR_PASS_SKY] += w->tally.sky_seconds;
        stats.sky_rays += w->tally.sky_rays;
        passes[GNR_PASS_SHADING] += w->tally.shading_seconds;
        stats.shadow_rays += w->tally.shadow_rays;
        stats.covered_pixels += w->tally.covered_pixels;
        stats.glass_passes = max_u64(stats.glass_passes, w->tally.glass_layers);
    }
    for (int pass = 0; pass < GNR_PASS_COUNT; pass++)
        total += passes[pass];
    for (int pass = 0; pass < GNR_PASS_COUNT; pass++)
        passes[pass] *= total > 0 ? drawing_ms / total : 0;
    passes[GNR_PASS_UPDATE] = update_ms;
    return stats;
}

static bool check_frame(const cpu_renderer *r, const render_frame *frame, failure *why) {
    if (!r->has_size)
        return FAIL(why, "the renderer has no size, since a resize failed");
    if (frame->shadows == GNR_SHADOWS_CASCADES)
        return FAIL(
            why,
            "the CPU device cannot rasterise, so cascades need a Vulkan device; open one with needs_vulkan");
    if (frame_shows(frame, GNR_OUTPUT_COST))
        return FAIL(why, "the CPU device cannot count Embree's steps, so --show cost needs a Vulkan device; "
                         "open one with needs_vulkan");
    return camera_check(frame, (uvec2){r->setup.width, r->setup.height}, why);
}

bool cpu_draw(renderer *base, const render_frame *frame, failure *why) {
    cpu_renderer *r = (cpu_renderer *)base;
    r->has_frame = false;
    double start = seconds_now();
    drawing d = {.r = r, .frame = frame, .caller = pthread_self(), .last_report = -INFINITY};
    if (!check_frame(r, frame, why))
        return false;
    cut_into_blocks(&d);
    uint32_t worker_count = min_u32(r->threads, d.block_count);
    if (!reserve(&d, worker_count))
        return FAIL(why, "out of memory");
    if (!update(&d, why))
        return false;
    double updated = seconds_now();
    gn_parallel_for(worker_count, worker_count, work, &d);
    if (d.is_cancelled)
        return FAIL(why, "the frame was cancelled");
    r->stats = sum_up(r, worker_count, 1000 * (updated - start), 1000 * (seconds_now() - updated));
    r->has_frame = true;
    return true;
}
