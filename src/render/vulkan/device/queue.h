// What the renderers of one device share: its queue and frames, the library's context, and all pipelines. A
// device and its renderers belong to one thread at a time.
#ifndef GNOMON_VULKAN_DEVICE_QUEUE_H
#define GNOMON_VULKAN_DEVICE_QUEUE_H

#include "gpu/pipeline.h"
#include "render/vulkan/vulkan.h"

#define FRAMES_IN_FLIGHT 2
#define RASTER_PIPELINES 8

// Calls the loader, for what the library's function table lacks.
#define VULKAN_CALL(g, name, ...) gn_gpu_check(g, name(__VA_ARGS__), #name)

typedef struct render_queue {
    const render_vulkan *vulkan;
    gpu g;
    gn_context *context;
    failure why; // what either of those last logged

    VkCommandPool pool;
    struct submission {
        VkCommandBuffer commands;
        VkFence fence;
        bool is_pending;
    } submissions[FRAMES_IN_FLIGHT];

    VkPipeline raster_pipelines[RASTER_PIPELINES]; // made when first needed
} render_queue;

render_queue *render_get_queue(render_device *device);

// `q` starts zeroed and must not move. Close it whether or not this succeeds.
gn_result queue_open(render_queue *q, const render_vulkan *vulkan);
void queue_close(render_queue *q);

// Starts a frame, first waiting if too many are in flight. Every frame that starts must be submitted.
gn_result queue_begin(render_queue *q, VkCommandBuffer *commands);
gn_result queue_submit(render_queue *q);
gn_result queue_wait(render_queue *q);

#endif
