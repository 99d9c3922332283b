// Creates, resizes, reads and destroys a CPU renderer.
#include "render/cpu/cpu.h"
#include "render/cpu/state.h"

#include <stdlib.h>
#include <string.h>

static void destroy(renderer *base) {
    cpu_renderer *r = (cpu_renderer *)base;
    cpu_bvh_destroy(&r->bvh);
    cpu_instances_destroy(&r->instances);
    holdings_free(&r->held);
    (void)planes_keep(r->planes, 0, 0);
    for (ready_frame *f = r->ready; f < r->ready + MOST_READY_FRAMES; f++) {
        free(f->sky_directions);
        free(f->shown_sky_directions);
    }
    free(r);
}

static const gnr_renderer_desc *get_setup(const renderer *base) {
    return &((const cpu_renderer *)base)->setup;
}

static bool resize(renderer *base, uint32_t width, uint32_t height, failure *why) {
    cpu_renderer *r = (cpu_renderer *)base;
    r->setup.width = width;
    r->setup.height = height;
    r->has_frame = false;
    (void)planes_keep(r->planes, 0, 0);
    r->has_size = width <= GNR_MAX_SIZE && height <= GNR_MAX_SIZE;
    return r->has_size || FAIL(why, "out of memory for a picture of %ux%u", width, height);
}

static bool finish(renderer *base, gnr_stats *stats, failure *why) {
    const cpu_renderer *r = (cpu_renderer *)base;
    if (!r->has_frame)
        return FAIL(why, "no frame has been drawn");
    *stats = r->stats;
    memcpy(stats->memory_bytes, r->held.bytes, sizeof r->held.bytes);
    stats->memory_bytes[GNR_MEMORY_TREES] += (uint64_t)r->bvh.bytes;
    for (uint32_t plane = 0; plane < PLANE_COUNT; plane++)
        stats->memory_bytes[GNR_MEMORY_TARGETS] += r->planes[plane] ? cpu_plane_bytes(r, plane) : 0;
    return true;
}

static bool read_pixels(renderer *base, uint32_t plane, void *pixels, failure *why) {
    const cpu_renderer *r = (cpu_renderer *)base;
    if (!r->has_frame)
        return FAIL(why, "no frame has been drawn");
    memcpy(pixels, r->planes[plane], cpu_plane_bytes(r, plane));
    return true;
}

static render_picture get_picture(const renderer *base) {
    return (render_picture){
        .pixels = (const uint8_t *)((const cpu_renderer *)base)->planes[presented_plane(base->planes)]};
}

// A worker's scratch holds lists of lights, so it is made again when there is room for more of them.
static bool follow(renderer *base) {
    cpu_renderer *r = (cpu_renderer *)base;
    for (uint32_t i = 0; r->lights.s->light_count > r->lights.capacity && i < r->threads; i++)
        r->workers[i].scratch = NULL;
    return cpu_lights_reserve(&r->held, r->lights.s, &r->lights) && roster_follow(&r->instances.roster) &&
           cpu_instances_follow(&r->held, &r->instances) && cpu_bvh_follow(&r->held, &r->bvh);
}

static bool create(cpu_renderer *r, const scene *s, failure *why) {
    if (!cpu_check_tracer(r->setup.tracer, why))
        return false;
    if (r->setup.visibility == GNR_VISIBILITY_RASTER)
        return FAIL(why, "the CPU device cannot rasterise; use traced visibility or open a Vulkan device "
                         "with needs_vulkan");
    r->setup.tracer = GNR_TRACER_EMBREE;
    r->setup.visibility = GNR_VISIBILITY_TRACED;
    if (!HOLD(&r->held, r->workers, r->threads) || !cpu_lights_reserve(&r->held, s, &r->lights) ||
        !cpu_instances_create(&r->held, s, r->threads, true, &r->instances))
        return FAIL(why, "out of memory");
    return cpu_bvh_create(&r->held, &r->instances, &r->bvh, why) &&
           resize(&r->base, r->setup.width, r->setup.height, why);
}

renderer *cpu_create_renderer(const gnr_device_info *device, const scene *s, const gnr_renderer_desc *setup,
                              failure *why) {
    static const renderer_functions functions = {destroy,     get_setup,   resize, cpu_draw,       finish,
                                                 read_pixels, get_picture, follow, cpu_draw_series};
    cpu_renderer *r = calloc(1, sizeof *r);
    if (!r) {
        failure_set(why, "out of memory");
        return NULL;
    }
    r->base.functions = &functions;
    r->setup = *setup;
    r->threads = device->threads;
    if (create(r, s, why))
        return &r->base;
    destroy(&r->base);
    return NULL;
}
