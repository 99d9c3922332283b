#include "render/renderer.h"

#include "render/camera.h"
#include "render/raster.h"
#include "render/setup.h"
#include "render/shading.h"

#include <stdlib.h>
#include <time.h>

_Static_assert((int)RENDER_TRACER_QUERY == (int)GN_TRACER_QUERY &&
                   (int)RENDER_TRACER_PIPELINE == (int)GN_TRACER_PIPELINE,
               "a render_tracer is a gn_tracer");

// A timestamp is written before each of these, and after the last.
enum {
    STAGE_UPDATE,
    STAGE_VISIBILITY,
    STAGE_MASK,
    STAGE_SHADING,
    STAGE_COUNT
};

struct renderer {
    render_device *device;
    render_setup setup;
    backend b;
    gn_world *world;
    gn_view *view;
    instances instances;
    lights lights;
    raster raster;
    shading shading;
    gn_shadow_desc visibility; // where it is, however it is found

    gpu_range *counts;  // the CPU's copy, and the timestamps
    gpu_range *picture; // the CPU's copy, once one is asked for
    bool has_frame;
    double cpu_ms;
    uint64_t staging_bytes;
};

static bool is_traced(const renderer *r) {
    return r->setup.visibility == RENDER_VISIBILITY_TRACED;
}

static bool explain(const renderer *r, gn_result result, failure *why) {
    const char *complaint = render_validation_message(r->device);
    if (result != GN_SUCCESS)
        return FAIL(why, "%s", r->b.queue->why.message);
    return !complaint || FAIL(why, "validation: %s", complaint);
}

static gn_result create_view(renderer *r) {
    gn_world_desc world = gn_default_world();
    world.tracer = (gn_tracer)r->setup.tracer;
    world.traces_visibility = is_traced(r);
    TRY(gn_create_world(r->b.queue->context, &world, &r->world));
    gn_view_desc view = gn_default_view();
    view.width = r->setup.width;
    view.height = r->setup.height;
    view.samples = r->setup.samples;
    view.light_lists = r->setup.light_lists;
    view.timed = r->b.queue->vulkan->has_timestamps;
    return gn_create_view(r->world, &view, &r->view);
}

static gn_result create_visibility(renderer *r) {
    r->visibility = gn_default_shadows();
    if (!is_traced(r)) {
        TRY(raster_create(&r->b, &r->setup, &r->instances, r->shading.counts->address, &r->raster));
        r->visibility.visibility = r->raster.visibility.as_read;
        return GN_SUCCESS;
    }
    VkDeviceSize samples = (VkDeviceSize)r->setup.width * r->setup.height * r->setup.samples;
    gpu_range *buffer;
    TRY(backend_range(&r->b, GPU_HEAP_DEVICE, RENDER_MEMORY_TARGETS, samples * sizeof(uvec2), &buffer));
    r->visibility.buffer = buffer->address;
    return GN_SUCCESS;
}

static gn_result upload(renderer *r, const scene *s) {
    backend *b = &r->b;
    TRY(instances_create(b, s, r->world, &r->instances));
    TRY(lights_create(b, s, r->world, &r->lights));
    TRY(shading_create(b, &r->setup, &r->instances, &r->lights, &r->shading));
    TRY(create_visibility(r));
    TRY(backend_range(b, GPU_HEAP_READBACK, RENDER_MEMORY_STAGING, sizeof(frame_counts), &r->counts));
    if (!b->queue->vulkan->has_timestamps)
        return GN_SUCCESS;
    return gn_gpu_create_queries(b->g, r->counts, VK_QUERY_TYPE_TIMESTAMP, STAGE_COUNT + 1);
}

static gn_result create(renderer *r, const scene *s) {
    TRY(setup_resolve(r->b.g, render_describe_device(r->device), &r->setup));
    TRY(create_view(r));
    TRY(backend_begin(&r->b));
    TRY(backend_end(&r->b, upload(r, s)));
    return queue_wait(r->b.queue);
}

renderer *render_create(render_device *device, const scene *s, const render_setup *setup, failure *why) {
    renderer *r = calloc(1, sizeof *r);
    if (!r) {
        failure_set(why, "out of memory");
        return NULL;
    }
    render_queue *queue = render_get_queue(device);
    *r = (renderer){.device = device, .setup = *setup, .b = {.queue = queue, .g = &queue->g}};
    if (explain(r, create(r, s), why))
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
    backend_free(&r->b);
    free(r);
}

const render_setup *render_get_setup(const renderer *r) {
    return &r->setup;
}

static void mark(const renderer *r, uint32_t stage) {
    VkQueryPool times = r->counts->queries;
    if (times && stage == 0)
        vkCmdResetQueryPool(r->b.commands, times, 0, STAGE_COUNT + 1);
    if (times)
        vkCmdWriteTimestamp(r->b.commands, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, times, stage);
}

static gn_result record_update(renderer *r, const render_frame *frame, camera_record *record,
                               gn_camera *camera) {
    backend *b = &r->b;
    TRY(shading_update(b, &r->shading, frame));
    TRY(lights_update(b, &r->lights, frame->shadows != RENDER_SHADOWS_OFF));
    TRY(instances_update(b, &r->instances));
    dbox bounds = frame->camera.orthographic ? instances_bounds(&r->instances) : dbox_empty();
    TRY(camera_describe(b->g, frame, &r->setup, bounds, record, camera));
    gn_gpu_barrier(b->g, b->commands);
    gn_update_desc update = gn_default_update();
    memcpy(update.focus, camera->position, sizeof update.focus);
    return gn_record_world(r->world, b->commands, &update);
}

static gn_result record_visibility(renderer *r, const camera_record *record, const gn_camera *camera) {
    if (!is_traced(r))
        return raster_record(&r->b, &r->raster, record);
    gn_visibility_desc desc = gn_default_visibility();
    desc.visibility = r->visibility.buffer;
    return gn_record_visibility(r->view, r->b.commands, camera, &desc);
}

static gn_result record_frame(renderer *r, const render_frame *frame) {
    backend *b = &r->b;
    camera_record record;
    gn_camera camera;
    mark(r, STAGE_UPDATE);
    TRY(record_update(r, frame, &record, &camera));
    mark(r, STAGE_VISIBILITY);
    TRY(record_visibility(r, &record, &camera));
    mark(r, STAGE_MASK);
    TRY(gn_record_shadows(r->view, b->commands, &camera, &r->visibility));
    mark(r, STAGE_SHADING);
    TRY(shading_record(b, &r->shading, &record, gn_get_mask(r->view), &r->visibility));
    mark(r, STAGE_COUNT);
    gn_gpu_copy(b->g, b->commands, r->shading.counts, 0, r->counts, 0, sizeof(frame_counts));
    gn_gpu_barrier_to_host(b->g, b->commands);
    return GN_SUCCESS;
}

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}

bool render_draw(renderer *r, const render_frame *frame, failure *why) {
    gn_result result = backend_begin(&r->b);
    if (result == GN_SUCCESS) {
        double start = now_ms();
        result = record_frame(r, frame);
        r->cpu_ms = now_ms() - start;
        r->staging_bytes = r->b.g->staging_bytes;
    }
    result = backend_end(&r->b, result);
    r->has_frame = result == GN_SUCCESS;
    return explain(r, result, why);
}

static gn_result read_times(const renderer *r, const gn_stats *library, render_stats *stats) {
    double stages[STAGE_COUNT] = {0};
    if (r->counts->queries)
        TRY(gn_gpu_read_times(r->b.g, r->counts->queries, 0, STAGE_COUNT, stages));
    for (int i = 0; i < STAGE_COUNT; i++)
        stats->frame_ms += stages[i];
    stats->pass_ms[RENDER_PASS_UPDATE] = stages[STAGE_UPDATE];
    stats->pass_ms[RENDER_PASS_VISIBILITY] = stages[STAGE_VISIBILITY];
    stats->pass_ms[RENDER_PASS_LIGHT_LISTS] = library->light_lists_ms;
    stats->pass_ms[RENDER_PASS_SHADOWS] = library->shadows_ms;
    stats->pass_ms[RENDER_PASS_SHADING] = stages[STAGE_SHADING];
    return GN_SUCCESS;
}

static gn_result read_stats(const renderer *r, const gn_stats *library, const frame_counts *counts,
                            render_stats *stats) {
    uint32_t instance_count = r->instances.s->instance_count;
    uint32_t drawn = is_traced(r) ? instance_count : counts->instances_drawn;
    *stats = (render_stats){.cpu_ms = r->cpu_ms,
                            .shadow_rays = library->shadow_rays,
                            .covered_pixels = library->covered_pixels,
                            .instances_drawn = drawn,
                            .instances_culled = is_traced(r) ? 0 : r->raster.instance_count - drawn};
    uint64_t *bytes = memcpy(stats->memory_bytes, r->b.memory_bytes, sizeof stats->memory_bytes);
    bytes[RENDER_MEMORY_GEOMETRY] += library->geometry_bytes;
    bytes[RENDER_MEMORY_TREES] += library->tree_bytes;
    bytes[RENDER_MEMORY_LISTS] += library->list_bytes;
    bytes[RENDER_MEMORY_MASK] += library->mask_bytes;
    bytes[RENDER_MEMORY_STAGING] += r->staging_bytes;
    return read_times(r, library, stats);
}

static gn_result finish(renderer *r, render_stats *stats) {
    const gpu *g = r->b.g;
    REQUIRE(g, r->has_frame, "no frame has been drawn");
    TRY(queue_wait(r->b.queue));
    gn_stats library = gn_default_stats();
    TRY(gn_get_stats(r->view, &library));
    const frame_counts *counts = (const frame_counts *)r->counts->mapped;
    if (library.unfinished_walks || counts->unfinished_tiles)
        return GPU_FAIL(g, GN_ERROR_UNSUPPORTED,
                        "the scene is too heavy for this driver, whose limit on loops cut %s short",
                        library.unfinished_walks ? "some rays" : "the sum of the lights");
    return stats ? read_stats(r, &library, counts, stats) : GN_SUCCESS;
}

bool render_finish(renderer *r, render_stats *stats, failure *why) {
    return explain(r, finish(r, stats), why);
}

static gn_result read_picture(renderer *r, uint8_t *pixels) {
    backend *b = &r->b;
    VkDeviceSize size = (VkDeviceSize)r->setup.width * r->setup.height * sizeof(u32);
    if (!r->picture)
        TRY(backend_range(b, GPU_HEAP_READBACK, RENDER_MEMORY_STAGING, size, &r->picture));
    TRY(backend_begin(b));
    gn_gpu_copy(b->g, b->commands, r->shading.picture, 0, r->picture, 0, size);
    gn_gpu_barrier_to_host(b->g, b->commands);
    TRY(backend_end(b, GN_SUCCESS));
    TRY(finish(r, NULL));
    memcpy(pixels, r->picture->mapped, size);
    return GN_SUCCESS;
}

bool render_read(renderer *r, uint8_t *pixels, failure *why) {
    return explain(r, read_picture(r, pixels), why);
}

render_picture render_get_picture(const renderer *r) {
    const gpu_range *picture = r->shading.picture;
    return (render_picture){picture->buffer, picture->offset, picture->address};
}
