#include "render/vulkan/device/queue.h"

static void remember(void *user, const char *message) {
    failure_set(&((render_queue *)user)->why, "%s", message);
}

static VkResult allocate_memory(void *user, const VkMemoryRequirements *requirements,
                                VkMemoryPropertyFlags properties, gn_memory *memory) {
    render_queue *q = user;
    return memory_cache_allocate(&q->shared->memory, &q->g, requirements, properties, memory);
}

static void free_memory(void *user, const gn_memory *memory) {
    render_queue *q = user;
    memory_cache_free(&q->shared->memory, &q->g, memory);
}

static gn_result create_submission(render_queue *q, struct submission *submission) {
    VkCommandBufferAllocateInfo buffer = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                          .commandPool = q->pool,
                                          .commandBufferCount = 1};
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    TRY(VULKAN_CALL(q, AllocateCommandBuffers, q->g.device, &buffer, &submission->commands));
    return VULKAN_CALL(q, CreateFence, q->g.device, &fence, NULL, &submission->fence);
}

gn_result queue_open(render_queue *q, const render_vulkan *vulkan, const vulkan_functions *vk,
                     shared_gpu *shared) {
    q->vulkan = vulkan;
    q->vk = vk;
    q->shared = shared;
    gn_context_desc desc = vulkan->context;
    desc.frames_in_flight = FRAMES_IN_FLIGHT;
    desc.user = q;
    desc.log = remember;
    desc.allocate_memory = shared->caches_memory ? allocate_memory : NULL;
    desc.free_memory = shared->caches_memory ? free_memory : NULL;
    TRY(gn_gpu_open(&q->g, &desc));
    TRY(gn_create_context(&desc, &q->context));
    VkCommandPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex = vulkan->queue_family};
    TRY(VULKAN_CALL(q, CreateCommandPool, q->g.device, &info, NULL, &q->pool));
    for (int i = 0; i < FRAMES_IN_FLIGHT; i++)
        TRY(create_submission(q, &q->submissions[i]));
    return GN_SUCCESS;
}

void queue_close(render_queue *q) {
    gn_destroy_context(q->context);
    for (int i = 0; i < RASTER_PIPELINES; i++)
        if (q->raster_pipelines[i])
            q->g.vk.DestroyPipeline(q->vulkan->device, q->raster_pipelines[i], NULL);
    for (int i = 0; i < FRAMES_IN_FLIGHT; i++)
        q->vk->DestroyFence(q->vulkan->device, q->submissions[i].fence, NULL);
    q->vk->DestroyCommandPool(q->vulkan->device, q->pool, NULL);
    gn_gpu_close(&q->g);
    if (q->g.vk.FreeMemory)
        memory_cache_empty(&q->shared->memory, &q->g);
}

static gn_result wait_for(render_queue *q, struct submission *submission) {
    if (!submission->is_pending)
        return GN_SUCCESS;
    TRY(VULKAN_CALL(q, WaitForFences, q->g.device, 1, &submission->fence, VK_TRUE, UINT64_MAX));
    submission->is_pending = false;
    return VULKAN_CALL(q, ResetFences, q->g.device, 1, &submission->fence);
}

gn_result queue_begin(render_queue *q, VkCommandBuffer *commands) {
    struct submission *submission = &q->submissions[(q->g.frame + 1) % FRAMES_IN_FLIGHT];
    TRY(wait_for(q, submission));
    TRY(gn_begin_frame(q->context));
    gn_gpu_begin_frame(&q->g);
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    *commands = submission->commands;
    TRY(VULKAN_CALL(q, BeginCommandBuffer, *commands, &info));
    gn_gpu_barrier(&q->g, *commands);
    return GN_SUCCESS;
}

gn_result queue_submit(render_queue *q) {
    struct submission *submission = &q->submissions[q->g.frame % FRAMES_IN_FLIGHT];
    VkSubmitInfo info = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                         .commandBufferCount = 1,
                         .pCommandBuffers = &submission->commands};
    TRY(VULKAN_CALL(q, EndCommandBuffer, submission->commands));
    pthread_mutex_lock(&q->shared->queue_lock);
    gn_result submitted = VULKAN_CALL(q, QueueSubmit, q->vulkan->queue, 1, &info, submission->fence);
    pthread_mutex_unlock(&q->shared->queue_lock);
    TRY(submitted);
    submission->is_pending = true;
    return GN_SUCCESS;
}

gn_result queue_wait(render_queue *q) {
    for (int i = 0; i < FRAMES_IN_FLIGHT; i++)
        TRY(wait_for(q, &q->submissions[i]));
    gn_gpu_finish_frames(&q->g);
    return gn_finish_frames(q->context);
}

gn_result queue_read_stats(const render_queue *q, const gn_view *view, gn_stats *stats) {
    TRY(gn_get_stats(view, stats));
    if (stats->unfinished_walks)
        return GPU_FAIL(&q->g, GN_ERROR_UNSUPPORTED,
                        "the scene is too heavy for this driver, whose limit on loops cut some rays short");
    return GN_SUCCESS;
}
