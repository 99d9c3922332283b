// Times the tree of a whole scene taken as one mesh, against Embree's of the same mesh at its default
// quality. Ours is all of gn_add_mesh and gn_record_world: checks, copies, the build, and filling staging
// memory.
#include "api/source.h"
#include "base/threads.h"
#include "flat.h"
#include "measure.h"
#include "render/vulkan/device/queue.h"
#include "request.h"
#include "world/world.h"

#include <stdio.h>

static const uint32_t widths[] = {8, BVH_MAX_WIDTH};

enum {
    EMBREE = sizeof widths / sizeof *widths,
    BUILDERS
};

typedef struct span {
    double wall_ms, processor_ms;
} span;

static span since(span start) {
    return (span){clock_ms(CLOCK_MONOTONIC) - start.wall_ms,
                  clock_ms(CLOCK_PROCESS_CPUTIME_ID) - start.processor_ms};
}

static gn_result record_mesh(gn_world *world, VkCommandBuffer commands, const flat_mesh *flat, span *took) {
    gn_mesh_desc desc = gn_default_mesh();
    desc.vertex_count = flat->vertex_count;
    desc.triangle_count = flat->triangle_count;
    desc.positions = flat->positions;
    desc.indices = flat->indices;
    gn_update_desc update = gn_default_update();
    gn_mesh mesh;
    span start = since((span){0});
    TRY(gn_add_mesh(world, &desc, &mesh));
    TRY(gn_record_world(world, commands, &update));
    *took = since(start);
    return GN_SUCCESS;
}

// No kernel runs here, so the width need not be the device's.
static gn_result build_ours(render_queue *queue, const flat_mesh *flat, uint32_t width, span *took) {
    gn_world_desc desc = gn_default_world();
    desc.tracer = GN_TRACER_BEAM;
    gn_world *world;
    VkCommandBuffer commands;
    queue->context->g.lanes = width;
    TRY(gn_create_world(queue->context, &desc, &world));
    TRY(queue_begin(queue, &commands));
    gn_result result = record_mesh(world, commands, flat, took);
    TRY(queue_submit(queue));
    gn_destroy_world(world);
    TRY(queue_wait(queue));
    return result;
}

static bool build(render_queue *queue, RTCDevice embree, flat_mesh *flat, uint32_t builder, span *took,
                  failure *why) {
    if (builder != EMBREE)
        return build_ours(queue, flat, widths[builder], took) == GN_SUCCESS ||
               FAIL(why, "%s", queue->why.message);
    span start = since((span){0});
    RTCScene built = flat_to_embree(flat, embree, RTC_BUILD_QUALITY_MEDIUM, RTC_SCENE_FLAG_NONE);
    *took = since(start);
    rtcReleaseScene(built);
    return rtcGetDeviceError(embree) == RTC_ERROR_NONE || FAIL(why, "Embree failed");
}

static bool compare(render_queue *queue, RTCDevice embree, const char *name, flat_mesh *flat, uint32_t runs,
                    failure *why) {
    span least[BUILDERS] = {0};
    for (uint32_t i = 0; i < runs * BUILDERS; i++) {
        span took, *best = &least[i % BUILDERS];
        if (!build(queue, embree, flat, i % BUILDERS, &took, why))
            return false;
        *best = i < BUILDERS
                    ? took
                    : (span){fmin(best->wall_ms, took.wall_ms), fmin(best->processor_ms, took.processor_ms)};
    }
    for (uint32_t i = 0; i < EMBREE; i++)
        printf("| %-13s | %9u | %5u | %6.1f | %6.1f | %5.2f | %15.2f |\n", name, flat->triangle_count,
               widths[i], least[i].wall_ms, least[EMBREE].wall_ms, least[i].wall_ms / least[EMBREE].wall_ms,
               least[i].processor_ms / least[EMBREE].processor_ms);
    return true;
}

int main(int count, char **arguments) {
    request q;
    failure why;
    if (!request_parse(count, arguments, &q))
        return 2;
    vulkan_device *device = vulkan_open_device(q.device, &(render_extensions){0}, &why);
    RTCDevice embree = rtcNewDevice(NULL);
    printf("%u threads; the least of %u builds, in ms.\n\n"
           "| Scene         | Triangles | Width | gnomon | Embree | Ratio | In processor time |\n"
           "|---|--:|--:|--:|--:|--:|--:|\n",
           gn_core_count(), q.frames);
    bool ok = device;
    for (uint32_t i = 0; ok && i < q.scenes.count; i++) {
        scene s = {0};
        flat_mesh flat = {0};
        gnr_load_desc source = request_source(&q, q.scenes.words[i]);
        ok = source_load(&source, &s, NULL, &why) && flat_create(&s, &flat, &why) &&
             compare(vulkan_get_queue(device), embree, q.scenes.words[i], &flat, q.frames, &why);
        flat_free(&flat);
        scene_free(&s);
    }
    if (!ok)
        fprintf(stderr, "%s\n", why.message);
    rtcReleaseDevice(embree);
    if (device)
        vulkan_close_device(device);
    return !ok;
}
