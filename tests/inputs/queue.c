// Async compute: one queue fills the mask, and another reads it.
#include "render/vulkan/vulkan.h"
#include "suite.h"

#define BARRED_FROM_COMPUTE                                                                      \
    (VK_PIPELINE_STAGE_VERTEX_INPUT_BIT | VK_PIPELINE_STAGE_VERTEX_SHADER_BIT |                  \
     VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT | VK_PIPELINE_STAGE_EARLY_FRAGMENT_TESTS_BIT |        \
     VK_PIPELINE_STAGE_LATE_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT | \
     VK_PIPELINE_STAGE_ALL_GRAPHICS_BIT)

enum {
    FILLING,
    READING,
    ROLES,
};

// A device with one family cannot refuse a graphics stage, so the library's barriers are watched.
static VkPipelineStageFlags stages_seen;

static void VKAPI_CALL watch_barrier(VkCommandBuffer commands, VkPipelineStageFlags from,
                                     VkPipelineStageFlags to, VkDependencyFlags flags, uint32_t count,
                                     const VkMemoryBarrier *barriers, uint32_t buffer_count,
                                     const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                                     const VkImageMemoryBarrier *images) {
    stages_seen |= from | to;
    vkCmdPipelineBarrier(commands, from, to, flags, count, barriers, buffer_count, buffers, image_count,
                         images);
}

static PFN_vkVoidFunction VKAPI_CALL watched_device_function(VkDevice device, const char *name) {
    bool is_barrier = strcmp(name, "vkCmdPipelineBarrier") == 0;
    return is_barrier ? (PFN_vkVoidFunction)watch_barrier : vkGetDeviceProcAddr(device, name);
}

static PFN_vkVoidFunction VKAPI_CALL watched_instance_function(VkInstance instance, const char *name) {
    bool is_loader = strcmp(name, "vkGetDeviceProcAddr") == 0;
    return is_loader ? (PFN_vkVoidFunction)watched_device_function : vkGetInstanceProcAddr(instance, name);
}

// One with compute and no graphics, or else the test device's own.
static uint32_t choose_filling_family(const render_vulkan *vulkan) {
    VkQueueFamilyProperties families[32];
    uint32_t count = COUNT_OF(families);
    vkGetPhysicalDeviceQueueFamilyProperties(vulkan->physical_device, &count, families);
    for (uint32_t i = 0; i < count; i++)
        if ((families[i].queueFlags & (VK_QUEUE_COMPUTE_BIT | VK_QUEUE_GRAPHICS_BIT)) == VK_QUEUE_COMPUTE_BIT)
            return i;
    print_message("the device has no compute-only queue, so one queue plays both parts\n");
    return vulkan->queue_family;
}

// Of a host, only the context, the plumbing and one command buffer for each role.
static void open_second_device(host *h, const uint32_t families[ROLES], VkCommandPool pools[ROLES]) {
    gn_context_desc desc = host_context_desc();
    const float priority = 1;
    VkDeviceQueueCreateInfo queues[ROLES];
    for (int i = 0; i < ROLES; i++) {
        queues[i] = (VkDeviceQueueCreateInfo){
            VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, NULL, 0, families[i], 1, &priority};
        desc.queue_families |= 1u << families[i];
    }
    VkDeviceCreateInfo info = *desc.device_info;
    info.pQueueCreateInfos = queues;
    info.queueCreateInfoCount = families[FILLING] == families[READING] ? 1 : ROLES;
    assert_vulkan(vkCreateDevice(desc.physical_device, &info, NULL, &desc.device));
    assert_ok(gn_gpu_open(&h->own, &desc));
    desc.get_instance_proc_addr = watched_instance_function;
    assert_ok(gn_create_context(&desc, &h->context));

    for (int i = 0; i < ROLES; i++) {
        VkCommandPoolCreateInfo pool = {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, NULL, 0, families[i]};
        assert_vulkan(vkCreateCommandPool(desc.device, &pool, NULL, &pools[i]));
        VkCommandBufferAllocateInfo one = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, NULL, pools[i],
                                           VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
        assert_vulkan(vkAllocateCommandBuffers(desc.device, &one, &h->commands[i]));
        VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
        assert_vulkan(vkBeginCommandBuffer(h->commands[i], &begin));
    }
}

static void run_in_turn(const host *h, const uint32_t families[ROLES]) {
    VkDevice device = h->own.device;
    VkSemaphore filled;
    VkSemaphoreCreateInfo semaphore = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    assert_vulkan(vkCreateSemaphore(device, &semaphore, NULL, &filled));
    VkMemoryBarrier read = {VK_STRUCTURE_TYPE_MEMORY_BARRIER, NULL, VK_ACCESS_SHADER_WRITE_BIT,
                            VK_ACCESS_HOST_READ_BIT};
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT;
    vkCmdPipelineBarrier(h->commands[READING], stage, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &read, 0, NULL, 0,
                         NULL);
    for (int i = 0; i < ROLES; i++) {
        VkQueue queue;
        vkGetDeviceQueue(device, families[i], 0, &queue);
        VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO,
                               NULL,
                               i == READING,
                               &filled,
                               &stage,
                               1,
                               &h->commands[i],
                               i == FILLING,
                               &filled};
        assert_vulkan(vkEndCommandBuffer(h->commands[i]));
        assert_vulkan(vkQueueSubmit(queue, 1, &submit, VK_NULL_HANDLE));
    }
    assert_vulkan(vkDeviceWaitIdle(device));
    vkDestroySemaphore(device, filled, NULL);
}

INPUT_TEST(a_compute_queue_can_fill_the_mask) {
    const render_vulkan *vulkan = vulkan_get_objects(test_device->vulkan);
    const uint32_t families[ROLES] = {choose_filling_family(vulkan), vulkan->queue_family};
    VkCommandPool pools[ROLES];
    host h = {0};
    open_second_device(&h, families, pools);

    scene s = reference_named("shadows");
    sight v = sight_of(&s, 96, 54, 1);
    mirror m;
    gn_view *view = open_view(&h, &m, &s, GN_TRACER_BEAM, &v);
    answers got = answers_new(&h, &v, s.light_count);
    assert_ok(gn_begin_frame(h.context));
    gn_gpu_begin_frame(&h.own);
    assert_ok(mirror_record(&m, h.commands[FILLING], &v));
    assert_ok(answers_record(&got, &h, view, h.commands[FILLING]));
    // The reading queue's answers replace those that were read on the filling queue.
    gn_gpu_barrier(&h.own, h.commands[FILLING]);
    gn_gpu_zero(&h.own, h.commands[FILLING], got.lit, got.lit->size);
    gn_gpu_barrier(&h.own, h.commands[FILLING]);
    answers_read_mask(&got, &h, view, h.commands[READING], false);
    run_in_turn(&h, families);

    answers expected = answers_of_scene(&test_host, GN_TRACER_BEAM, &s, NULL, &v);
    assert_true(answers_count_lit(&expected) > 1000);
    assert_int_equal(answers_count_differences(&got, &expected), 0);
    assert_int_not_equal(stages_seen, 0);
    assert_int_equal(stages_seen & BARRED_FROM_COMPUTE, 0);

    answers_free(&test_host, &expected);
    answers_free(&h, &got);
    mirror_close(&m);
    scene_free(&s);
    VkDevice device = h.own.device;
    for (int i = 0; i < ROLES; i++)
        vkDestroyCommandPool(device, pools[i], NULL);
    gn_destroy_context(h.context);
    gn_gpu_close(&h.own);
    vkDestroyDevice(device, NULL);
}
