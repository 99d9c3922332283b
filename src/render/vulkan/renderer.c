// A renderer's life: its upload of a scene, its size and its end.
#include "render/vulkan/choices.h"
#include "render/vulkan/state.h"

#include <stdlib.h>

_Static_assert((int)RENDER_TRACER_QUERY == (int)GN_TRACER_QUERY &&
                   (int)RENDER_TRACER_PIPELINE == (int)GN_TRACER_PIPELINE,
               "a render_tracer is a gn_tracer");

bool renderer_explain(const renderer *r, gn_result result, failure *why) {
    const char *complaint = render_validation_message(r->device);
    if (result != GN_SUCCESS)
        return FAIL(why, "%s", r->b.queue->why.message);
    return !complaint || FAIL(why, "validation: %s", complaint);
}

gn_result renderer_fit_view(renderer *r, bool counts_cost) {
    if (r->view && r->counts_cost == counts_cost)
        return gn_resize_view(r->view, r->setup.width, r->setup.height);
    gn_destroy_view(r->view);
    gn_view_desc view = gn_default_view();
    view.width = r->setup.width;
    view.height = r->setup.height;
    view.samples = r->setup.samples;
    view.light_lists = r->setup.light_lists;
    view.timed = r->b.queue->vulkan->has_timestamps;
    view.counts_cost = r->counts_cost = counts_cost;
    return gn_create_view(r->world, &view, &r->view);
}

// The GPU must be idle.
static gn_result fit_targets(renderer *r) {
    TRY(shading_resize(&r->b, &r->setup, &r->shading));
    if (!is_traced(r))
        TRY(raster_resize(&r->b, &r->setup, &r->raster));
    if (is_traced(r) || r->instances.glass_count > 0)
        TRY(backend_fit(&r->b, GPU_HEAP_DEVICE, count_pixels(&r->setup) * r->setup.samples * sizeof(uvec2),
                        &r->traced));
    r->is_sized = true;
    return GN_SUCCESS;
}

static gn_result upload(renderer *r, const scene *s) {
    backend *b = &r->b;
    TRY(instances_create(b, s, r->world, &r->instances));
    TRY(lights_create(b, s, r->world, &r->lights));
    TRY(shading_create(b, &r->instances, &r->shading));
    if (!is_traced(r))
        TRY(raster_create(b, &r->instances, r->shading.counts->address, &r->raster));
    TRY(backend_range(b, GPU_HEAP_READBACK, RENDER_MEMORY_STAGING, sizeof(frame_counts), &r->counts));
    if (!b->queue->vulkan->has_timestamps)
        return GN_SUCCESS;
    return gn_gpu_create_queries(b->g, r->counts, VK_QUERY_TYPE_TIMESTAMP, STAGE_COUNT + 1);
}

static gn_result create(renderer *r, const scene *s) {
    TRY(setup_resolve(r->b.g, render_describe_device(r->device), &r->setup));
    gn_world_desc world = gn_default_world();
    world.tracer = (gn_tracer)r->setup.tracer;
    world.traces_visibility = is_traced(r) || casters_may_be_glass(s);
    TRY(gn_create_world(r->b.queue->context, &world, &r->world));
    TRY(backend_begin(&r->b));
    TRY(backend_end(&r->b, upload(r, s)));
    TRY(queue_wait(r->b.queue));
    return fit_targets(r);
}

renderer *render_create(render_device *device, const scene *s, const render_setup *setup, failure *why) {
    renderer *r = calloc(1, sizeof *r);
    if (!r) {
        failure_set(why, "out of memory");
        return NULL;
    }
    render_queue *queue = render_get_queue(device);
    *r = (renderer){.device = device, .setup = *setup, .b = {.queue = queue, .g = &queue->g}};
    if (renderer_explain(r, create(r, s), why))
        return r;
    render_destroy(r);
    return NULL;
}

void render_destroy(renderer *r) {
    if (!r)
        return;
    (void)queue_wait(r->b.queue); // it fails only for a lost device, which runs nothing
    gn_destroy_world(r->world);
    (void)gn_finish_frames(r->b.queue->context);
    raster_destroy(&r->b, &r->raster);
    cascades_destroy(&r->b, &r->cascades);
    backend_free(&r->b);
    free(r);
}

const render_setup *render_get_setup(const renderer *r) {
    return &r->setup;
}

static gn_result resize(renderer *r, uint32_t width, uint32_t height) {
    r->is_sized = r->has_frame = false;
    r->setup.width = width;
    r->setup.height = height;
    TRY(setup_resolve(r->b.g, render_describe_device(r->device), &r->setup));
    TRY(queue_wait(r->b.queue));
    return fit_targets(r);
}

bool render_resize(renderer *r, uint32_t width, uint32_t height, failure *why) {
    return renderer_explain(r, resize(r, width, height), why);
}
