#include "host.h"

#include "device_arrays.h"
#include "render/vulkan/vulkan.h"

#include <pthread.h>
#include <stdio.h>

_Thread_local char last_message[512];
host test_host;

static pthread_mutex_t queue_lock = PTHREAD_MUTEX_INITIALIZER;

static void remember(void *user, const char *message) {
    (void)user;
    snprintf(last_message, sizeof last_message, "%s", message);
}

gn_context_desc host_context_desc(void) {
    gn_context_desc desc = vulkan_get_objects(test_device->vulkan)->context;
    desc.frames_in_flight = FRAMES_IN_FLIGHT;
    desc.log = remember;
    return desc;
}

void host_open(host *h) {
    *h = (host){0};
    gn_context_desc desc = host_context_desc();
    assert_ok(gn_create_context(&desc, &h->context));
    assert_ok(gn_gpu_open(&h->own, &desc));
    VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                    .flags = VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT,
                                    .queueFamilyIndex =
                                        vulkan_get_objects(test_device->vulkan)->queue_family};
    assert_vulkan(vkCreateCommandPool(desc.device, &pool, NULL, &h->pool));
    VkCommandBufferAllocateInfo buffers = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                           .commandPool = h->pool,
                                           .commandBufferCount = FRAMES_IN_FLIGHT};
    assert_vulkan(vkAllocateCommandBuffers(desc.device, &buffers, h->commands));
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO,
                               .flags = VK_FENCE_CREATE_SIGNALED_BIT};
    for (int i = 0; i < FRAMES_IN_FLIGHT; i++)
        assert_vulkan(vkCreateFence(desc.device, &fence, NULL, &h->fences[i]));
}

static void wait_for(const host *h, const VkFence *fences, uint32_t count) {
    assert_vulkan(vkWaitForFences(h->own.device, count, fences, VK_TRUE, UINT64_MAX));
}

void host_close(host *h) {
    wait_for(h, h->fences, FRAMES_IN_FLIGHT);
    vkDestroyCommandPool(h->own.device, h->pool, NULL);
    for (int i = 0; i < FRAMES_IN_FLIGHT; i++)
        vkDestroyFence(h->own.device, h->fences[i], NULL);
    gn_destroy_context(h->context);
    gn_gpu_close(&h->own);
}

int open_test_host(void **state) {
    if (open_vulkan_device(state) != 0)
        return -1;
    host_open(&test_host);
    return 0;
}

int close_test_host(void **state) {
    release_device_arrays();
    if (test_host.pool)
        host_close(&test_host);
    return close_test_device(state);
}

VkCommandBuffer host_begin(host *h) {
    h->slot = (h->slot + 1) % FRAMES_IN_FLIGHT;
    wait_for(h, &h->fences[h->slot], 1);
    assert_ok(gn_begin_frame(h->context));
    gn_gpu_begin_frame(&h->own);
    VkCommandBufferBeginInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO,
                                     .flags = VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT};
    // A test that failed while recording has left the buffer open.
    assert_vulkan(vkResetCommandBuffer(h->commands[h->slot], 0));
    assert_vulkan(vkBeginCommandBuffer(h->commands[h->slot], &info));
    return h->commands[h->slot];
}

void host_submit(host *h) {
    VkCommandBuffer commands = h->commands[h->slot];
    VkMemoryBarrier to_cpu = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                              .srcAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                              .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                         &to_cpu, 0, NULL, 0, NULL);
    assert_vulkan(vkEndCommandBuffer(commands));
    assert_vulkan(vkResetFences(h->own.device, 1, &h->fences[h->slot]));
    VkSubmitInfo info = {
        .sType = VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands};
    pthread_mutex_lock(&queue_lock);
    VkResult result =
        vkQueueSubmit(vulkan_get_objects(test_device->vulkan)->queue, 1, &info, h->fences[h->slot]);
    pthread_mutex_unlock(&queue_lock);
    assert_vulkan(result);
}

void host_finish(host *h) {
    wait_for(h, h->fences, FRAMES_IN_FLIGHT);
    assert_ok(gn_finish_frames(h->context));
    gn_gpu_finish_frames(&h->own);
}

gpu_range *host_buffer(host *h, VkDeviceSize size) {
    gpu_range *buffer;
    assert_ok(gn_gpu_allocate(&h->own, GPU_HEAP_READBACK, size, NULL, &buffer));
    return buffer;
}

uint32_t offered_tracers(gn_tracer tracers[3]) {
    const gnr_device_info *device = render_describe_device(test_device);
    uint32_t count = 0;
    tracers[count++] = GN_TRACER_BEAM;
    if (device->has_query)
        tracers[count++] = GN_TRACER_QUERY;
    if (device->has_pipeline)
        tracers[count++] = GN_TRACER_PIPELINE;
    return count;
}

void for_each_tracer(void (*test)(gn_tracer)) {
    gn_tracer tracers[3];
    for (uint32_t i = 0, count = offered_tracers(tracers); i < count; i++)
        test(tracers[i]);
}

const char *tracer_name(gn_tracer tracer) {
    return (const char *[]){"auto", "beam", "query", "pipeline"}[tracer];
}
