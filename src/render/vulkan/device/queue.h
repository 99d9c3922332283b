// What all the renderers of one device share: the queue and its frames in flight, libgnomon's context, and
// the pipelines. Only one thread at a time may use a device and its renderers.
#ifndef GNOMON_VULKAN_DEVICE_QUEUE_H
#define GNOMON_VULKAN_DEVICE_QUEUE_H

#include "gpu/pipeline.h"
#include "render/vulkan/device/functions.h"
#include "render/vulkan/device/memory_cache.h"
#include "render/vulkan/vulkan.h"

#define FRAMES_IN_FLIGHT 2
#define RASTER_PIPELINES 8

// Calls a function that gpu/functions.h does not list, and names it if it fails.
#define VULKAN_CALL(queue, name, ...) gn_gpu_check(&(queue)->g, (queue)->vk->name(__VA_ARGS__), "vk" #name)

// What the shares of a device have in common. Any thread may use it.
typedef struct shared_gpu {
    pthread_mutex_t queue_lock; // It guards the VkQueue.
    bool caches_memory;         // A driver on the CPU has only malloc's memory, which is quick to get.
    memory_cache memory;
} shared_gpu;

typedef struct render_queue {
    const render_vulkan *vulkan;
    const vulkan_functions *vk;
    shared_gpu *shared;
    gpu g; // The renderer's own memory and pipelines. It shares nothing with `context`.
    gn_context *context;
    failure why; // The last message that `g` or `context` logged.

    VkCommandPool pool;
    struct submission {
        VkCommandBuffer commands;
        VkFence fence;
        bool is_pending;
    } submissions[FRAMES_IN_FLIGHT];

    VkPipeline raster_pipelines[RASTER_PIPELINES]; // Each is made when it is first needed.
} render_queue;

render_queue *vulkan_get_queue(vulkan_device *device);

// `q` starts zeroed and must not move. Close it whether or not this succeeds.
gn_result queue_open(render_queue *q, const render_vulkan *vulkan, const vulkan_functions *vk,
                     shared_gpu *shared);
void queue_close(render_queue *q);

// Starts a frame, first waiting if too many are in flight. Every frame that starts must be submitted.
gn_result queue_begin(render_queue *q, VkCommandBuffer *commands);
gn_result queue_submit(render_queue *q);

// Waits until the GPU has finished every frame.
gn_result queue_wait(render_queue *q);

// Gets the figures of a view's last finished frame, and fails if that frame is inexact.
gn_result queue_read_stats(const render_queue *q, const gn_view *view, gn_stats *stats);

#endif
