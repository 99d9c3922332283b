// Creates, resizes and destroys a renderer.
#include "render/common/opacity.h"
#include "render/vulkan/choices.h"
#include "render/vulkan/state.h"

#include <stdlib.h>

_Static_assert((int)GNR_TRACER_QUERY == (int)GN_TRACER_QUERY &&
                   (int)GNR_TRACER_PIPELINE == (int)GN_TRACER_PIPELINE,
               "a gnr_tracer is a gn_tracer");

static gn_result replace_view(vulkan_renderer *r, bool counts_cost) {
    gn_destroy_view(r->view);
    gn_view_desc view = gn_default_view();
    view.width = r->setup.width;
    view.height = r->setup.height;
    view.samples = r->setup.samples;
    view.light_lists = r->setup.light_lists;
    view.timed = r->w.queue->vulkan->has_timestamps;
    view.counts_cost = r->counts_cost = counts_cost;
    return gn_create_view(r->world, &view, &r->view);
}

gn_result renderer_fit_view(vulkan_renderer *r, bool counts_cost) {
    if (r->view && r->counts_cost == counts_cost)
        return gn_resize_view(r->view, r->setup.width, r->setup.height);
    return replace_view(r, counts_cost);
}

gn_result renderer_fit_centre_view(vulkan_renderer *r) {
    if (r->centre_view)
        return gn_resize_view(r->centre_view, r->setup.width, r->setup.height);
    gn_view_desc view = gn_default_view();
    view.width = r->setup.width;
    view.height = r->setup.height;
    return gn_create_view(r->world, &view, &r->centre_view);
}

gn_result renderer_release_regions(vulkan_renderer *r) {
    gn_destroy_view(r->centre_view);
    r->centre_view = NULL;
    gn_gpu_release(r->w.g, &r->centres);
    gn_gpu_release(r->w.g, &r->traced);
    gn_gpu_release(r->w.g, &r->glass_hits);
    gn_gpu_release(r->w.g, &r->packing);
    gn_gpu_release(r->w.g, &r->cascades.visibility);
    shading_release_regions(&r->w, &r->shading);
    return replace_view(r, r->counts_cost);
}

// The GPU must be idle.
static gn_result fit_targets(vulkan_renderer *r) {
    TRY(shading_resize(&r->w, &r->shading, picture_size(r), pieces_budget(r)));
    if (!is_traced(r))
        TRY(raster_resize(&r->w, &r->raster, picture_size(r), r->setup.samples));
    r->is_sized = true;
    return GN_SUCCESS;
}

static gn_result upload(vulkan_renderer *r, const scene *s) {
    workspace *w = &r->w;
    TRY(instances_create(w, s, r->world, true, &r->instances));
    TRY(lights_create(w, s, r->world, &r->lights));
    TRY(shading_create(w, &r->instances, r->lights.range, &r->shading));
    if (!is_traced(r))
        TRY(raster_create(w, &r->instances,
                          r->shading.counts->address + offsetof(frame_counts, instances_drawn), &r->raster));
    TRY(workspace_range(w, GPU_HEAP_READBACK, GNR_MEMORY_STAGING, sizeof(frame_counts), &r->counts));
    return pass_timer_create(w, INTERVAL_COUNT, &r->timer);
}

// libgnomon resolves an automatic tracer, and a view's statistics say which it chose.
static gn_result learn_tracer(vulkan_renderer *r) {
    gn_stats stats = gn_default_stats();
    TRY(gn_get_stats(r->view, &stats));
    r->setup.tracer = (gnr_tracer)stats.tracer;
    return GN_SUCCESS;
}

static gn_result create(vulkan_renderer *r, bool needs_bvhs) {
    const scene *s = r->s;
    TRY(choices_resolve(r->w.g, vulkan_describe_device(r->device), &r->setup));
    r->speed = speed_unknown(is_cpu(r->w.g));
    gn_world_desc world = gn_default_world();
    world.tracer = (gn_tracer)r->setup.tracer;
    world.traces_visibility = needs_bvhs || is_traced(r) || may_have_glass(s);
    TRY(gn_create_world(r->w.queue->context, &world, &r->world));
    TRY(renderer_fit_view(r, false));
    TRY(learn_tracer(r));
    r->has_bvhs = world.traces_visibility || r->setup.tracer == GNR_TRACER_BEAM;
    TRY(workspace_begin(&r->w));
    TRY(workspace_end(&r->w, upload(r, s)));
    TRY(queue_wait(r->w.queue));
    r->is_built = true;
    return fit_targets(r);
}

static void release(vulkan_renderer *r) {
    (void)queue_wait(r->w.queue); // It fails only for a lost device, which runs nothing.
    gn_destroy_world(r->world);
    (void)gn_finish_frames(r->w.queue->context);
    raster_destroy(&r->w, &r->raster);
    cascades_destroy(&r->w, &r->cascades);
    shading_destroy(&r->w, &r->shading);
    instances_destroy(&r->instances);
    workspace_free(&r->w);
}

static void destroy(renderer *base) {
    release((vulkan_renderer *)base);
    free(base);
}

static gn_result rebuild_with_bvhs(vulkan_renderer *r) {
    release(r);
    *r = (vulkan_renderer){.base = r->base,
                           .device = r->device,
                           .setup = r->setup,
                           .s = r->s,
                           .series = r->series,
                           .w = {.queue = r->w.queue, .g = r->w.g}};
    return create(r, true);
}

// A rasteriser with a driver's tracer has no BVHs of gnomon's own, and does without until labels are wanted.
gn_result renderer_prepare(vulkan_renderer *r, const render_frame *frame) {
    return r->is_built && (r->has_bvhs || !frame_shows(frame, SHOW_LABELS)) ? GN_SUCCESS
                                                                            : rebuild_with_bvhs(r);
}

static const gnr_renderer_desc *get_setup(const renderer *base) {
    return &((const vulkan_renderer *)base)->setup;
}

static gn_result follow_size(vulkan_renderer *r) {
    TRY(choices_resolve(r->w.g, vulkan_describe_device(r->device), &r->setup));
    TRY(queue_wait(r->w.queue));
    return fit_targets(r);
}

static bool resize(renderer *base, uint32_t width, uint32_t height, failure *why) {
    vulkan_renderer *r = (vulkan_renderer *)base;
    r->is_sized = r->has_frame = false;
    r->setup.width = width;
    r->setup.height = height;
    return vulkan_explain(r->device, r->is_built ? follow_size(r) : rebuild_with_bvhs(r), why);
}

static gn_result upload_changes(vulkan_renderer *r) {
    TRY(lights_reserve(&r->w, &r->lights));
    r->shading.picture.lights = r->lights.range->address;
    TRY(instances_follow(&r->w, &r->instances));
    if (r->cascades.list.range)
        TRY(draw_list_fill(&r->w, &r->instances, true, &r->cascades.list));
    return is_traced(r) ? GN_SUCCESS : draw_list_fill(&r->w, &r->instances, false, &r->raster.list);
}

static gn_result follow_roster(vulkan_renderer *r) {
    TRY(workspace_begin(&r->w));
    return workspace_end(&r->w, upload_changes(r));
}

static bool follow(renderer *base) {
    vulkan_renderer *r = (vulkan_renderer *)base;
    return r->is_built && roster_follow(&r->instances.roster) &&
           vulkan_explain(r->device, follow_roster(r), &(failure){0});
}

renderer *vulkan_create_renderer(vulkan_device *device, const scene *s, const gnr_renderer_desc *setup,
                                 failure *why) {
    static const renderer_functions functions = {.destroy = destroy,
                                                 .get_setup = get_setup,
                                                 .resize = resize,
                                                 .follow = follow,
                                                 .draw = vulkan_draw,
                                                 .finish = vulkan_finish,
                                                 .read = vulkan_read,
                                                 .get_picture = vulkan_get_picture,
                                                 .draw_series = vulkan_draw_series};
    vulkan_renderer *r = calloc(1, sizeof *r);
    if (!r) {
        failure_set(why, "out of memory");
        return NULL;
    }
    render_queue *queue = vulkan_get_queue(device);
    *r = (vulkan_renderer){.base = {&functions},
                           .device = device,
                           .setup = *setup,
                           .s = s,
                           .w = {.queue = queue, .g = &queue->g}};
    if (vulkan_explain(r->device, create(r, false), why))
        return &r->base;
    destroy(&r->base);
    return NULL;
}
