// Makes a frame ready for the threads, and draws it. The small frames of a series wait for each other, so
// that they fill all the cores.
#include "base/anchor.h"
#include "base/clock.h"
#include "base/integers.h"
#include "render/common/camera.h"
#include "render/common/look.h"
#include "render/cpu/state.h"
#include "shadows/sums/directions.h"

#include <stdlib.h>

// A series' frame is drawn straight into the host's arrays.
static bool locate_planes(cpu_renderer *r, const render_frame *frame, ready_frame *f) {
    const render_series *series = r->series;
    if (!planes_keep(r->planes, (size_t)r->setup.width * r->setup.height, series ? 0 : frame->planes))
        return false;
    for (uint32_t plane = 0; plane < PLANE_COUNT; plane++)
        f->planes[plane] = (plane_record){.pixels = address_of(r->planes[plane]), .pitch = r->setup.width};
    for (uint32_t i = 0; series && i < series->target_count; i++) {
        const gnr_target *t = &series->targets[i];
        f->planes[plane_number(t->output, t->format)].pixels =
            address_of(target_view(&r->setup, t, r->series_index));
    }
    return true;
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

static bool aim_at_skies(const cpu_renderer *r, const render_frame *frame, ready_frame *f) {
    cpu_frame *record = &f->record;
    sky_brightness brightness;
    gn_sky_desc lighting = describe_sky_rays(r->instances.s, frame, &brightness),
                shown = describe_shown_sky(frame);
    record->has_even_sky = is_even_sky(&lighting);
    return aim_at_sky(&lighting, &record->sky, &f->sky_directions) &&
           aim_at_sky(&shown, &record->shown_sky, &f->shown_sky_directions);
}

static bool add_to_batch(cpu_renderer *r, const render_frame *frame, const fitted_camera *camera,
                         failure *why) {
    const scene *s = r->instances.s;
    ready_frame *f = &r->ready[r->ready_count];
    cpu_frame *record = &f->record;
    cpu_lights *lights = r->ready_count == 0 ? &r->lights : &f->lights;
    if (!locate_planes(r, frame, f) || !cpu_lights_reserve(&r->held, s, lights))
        return FAIL(why, "out of memory");
    cpu_instances_update(&r->instances);
    if (!cpu_bvh_update(&r->bvh, camera->record.anchor, why))
        return false;
    if (frame_shows(frame, ALL_OUTPUTS & ~SHOW_LABELS))
        cpu_lights_update(lights, &r->bvh.world, camera->eye, frame->shadows != GNR_SHADOWS_OFF, r->threads);
    dbox bounds = frame_shows(frame, GNR_OUTPUT_DEPTH) ? cpu_instances_bounds(&r->instances) : dbox_empty();
    *record = (cpu_frame){.world = r->bvh.world,
                          .camera = camera->record,
                          .look = describe_look(s, frame, &camera->record, bounds),
                          .lights = address_of(lights->records),
                          .emitters = address_of(lights->emitters),
                          .light_spheres = address_of(lights->spheres),
                          .planes = address_of(f->planes),
                          .near_plane = (float)frame->camera.near,
                          .far_plane = frame->camera.far > 0 ? (float)frame->camera.far : INFINITY,
                          .light_count = s->light_count,
                          .has_light_lists = r->setup.light_lists,
                          .has_edges = frame->antialiases_shadows && r->setup.samples > 1,
                          .counts_glass = frame->counts_glass,
                          .samples = r->setup.samples,
                          .penumbra_rays = frame->penumbra_rays};
    record->look.sky.has_tints = r->instances.has_tints;
    show_sky_picture(s, &camera->record, &record->look);
    if (!aim_at_skies(r, frame, f))
        return FAIL(why, "out of memory");
    r->ready_count++;
    return true;
}

// The passes take turns in each tile, so each gets the share of the time that the threads spent in it.
static gnr_stats sum_up(const cpu_renderer *r, double update_ms, double drawing_ms) {
    gnr_stats stats = {.instances_drawn = r->instances.roster.count - r->instances.roster.removed_count,
                       .frame_ms = update_ms + drawing_ms,
                       .cpu_ms = update_ms};
    double *passes = stats.pass_ms, total = 0;
    for (const cpu_worker *w = r->workers; w < r->workers + r->worker_count; w++) {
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

// The frames of a batch share the BVH, which is placed around their cameras' anchor.
static bool leaves_anchor(const cpu_renderer *r, const fitted_camera *camera) {
    return r->ready_count > 0 && !is_same_anchor(camera->record.anchor, r->bvh.world.anchor);
}

bool cpu_draw(renderer *base, const render_frame *frame, failure *why) {
    cpu_renderer *r = (cpu_renderer *)base;
    r->has_frame = false;
    double start = seconds_now();
    if (!check_frame(r, frame, why))
        return false;
    fitted_camera camera = camera_fit(frame, (uvec2){r->setup.width, r->setup.height}, dbox_empty());
    if ((leaves_anchor(r, &camera) && !cpu_draw_batch(r, frame, why)) ||
        !add_to_batch(r, frame, &camera, why))
        return false;
    if (r->series)
        return (r->series_index + 1 < r->series->count && !cpu_batch_is_full(r)) ||
               cpu_draw_batch(r, frame, why);
    double updated = seconds_now();
    if (!cpu_draw_batch(r, frame, why))
        return false;
    r->stats = sum_up(r, 1000 * (updated - start), 1000 * (seconds_now() - updated));
    r->has_frame = true;
    return true;
}

// The kernels store words, and each to one place.
static bool can_draw_into(const render_series *series) {
    plane_set seen = 0;
    for (const gnr_target *t = series->targets; t < series->targets + series->target_count; t++) {
        if (address_of(t->pixels) % sizeof(u32) != 0 || seen & planes_of(t->output, t->format))
            return false;
        seen |= planes_of(t->output, t->format);
    }
    return true;
}

bool cpu_draw_series(renderer *base, const render_series *series, failure *why) {
    if (!can_draw_into(series))
        return render_draw_in_turn(base, series, why);
    cpu_renderer *r = (cpu_renderer *)base;
    r->series = series;
    bool ok = true;
    for (r->series_index = 0; ok && r->series_index < series->count; r->series_index++)
        ok = series->draw(series->user, r->series_index, why);
    r->series = NULL;
    r->ready_count = 0;
    return ok;
}
