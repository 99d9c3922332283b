#include "render/vulkan/present/screen.h"

#include "render/vulkan/present/compose.h"

#define POLL_NANOSECONDS 15000000

static const uint32_t compose_shader[] = {
#include "compose.comp.inc"
};

static bool explain(const screen *s, gn_result result, failure *why) {
    const char *complaint = vulkan_validation_message(s->device);
    if (result != GN_SUCCESS)
        return FAIL(why, "%s", s->swapchain.queue->why.message);
    return !complaint || FAIL(why, "validation: %s", complaint);
}

bool screen_open(screen *s, vulkan_device *device, const gnr_swapchain_desc *window, failure *why) {
    render_queue *queue = vulkan_get_queue(device);
    *s = (screen){.device = device, .window = *window};
    VkFenceCreateInfo fence = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
    return explain(s, swapchain_open(&s->swapchain, queue, window), why) &&
           explain(s, VULKAN_CALL(queue, CreateFence, queue->g.device, &fence, NULL, &s->idle), why);
}

void screen_close(screen *s) {
    if (!s->device)
        return;
    render_queue *queue = s->swapchain.queue;
    swapchain_close(&s->swapchain);
    queue->vk->DestroyFence(queue->g.device, s->idle, NULL);
    gn_gpu_release(&queue->g, &s->pixels);
}

static gn_result wait_for_device(screen *s) {
    const render_queue *queue = s->swapchain.queue;
    const gpu *g = &queue->g;
    TRY(VULKAN_CALL(queue, QueueSubmit, queue->vulkan->queue, 0, NULL, s->idle));
    VkResult result;
    while ((result = queue->vk->WaitForFences(g->device, 1, &s->idle, VK_TRUE, POLL_NANOSECONDS)) ==
           VK_TIMEOUT)
        if (s->window.waiting)
            s->window.waiting(s->window.user);
    TRY(gn_gpu_check(g, result, "vkWaitForFences"));
    return VULKAN_CALL(queue, ResetFences, g->device, 1, &s->idle);
}

bool screen_wait(screen *s, failure *why) {
    return explain(s, wait_for_device(s), why);
}

static gn_result record_layer(screen *s, VkCommandBuffer commands, compose_push push) {
    gpu *g = &s->swapchain.queue->g;
    push.screen = s->pixels->address;
    push.screen_size = (uvec2){s->swapchain.size.width, s->swapchain.size.height};
    push.is_bgra = s->swapchain.is_bgra;
    if (push.is_first)
        push.size = push.screen_size;
    TRY(gn_gpu_dispatch(g, commands, &(gpu_kernel){.shader = GPU_SHADER(compose_shader)}, &push, sizeof push,
                        divide_up(push.size.x, COMPOSE_WIDTH), divide_up(push.size.y, COMPOSE_HEIGHT)));
    gn_gpu_barrier(g, commands);
    return GN_SUCCESS;
}

static gn_result record_overlay(screen *s, VkCommandBuffer commands, const gnr_overlay *o, bool is_first) {
    gpu_staging staged;
    size_t bytes = (size_t)o->width * o->height * sizeof(u32);
    TRY(gn_gpu_stage(&s->swapchain.queue->g, bytes, &staged));
    memcpy(staged.mapped, o->pixels, bytes);
    return record_layer(s, commands,
                        (compose_push){.source = staged.address,
                                       .source_size = {o->width, o->height},
                                       .corner = {o->x, o->y},
                                       .size = {o->width, o->height},
                                       .is_first = is_first});
}

static gn_result record_picture(screen *s, VkCommandBuffer commands, const renderer *r) {
    const gnr_overlay blank = {.width = 1, .height = 1, .pixels = (uint8_t[]){40, 42, 46, 255}};
    if (!r)
        return record_overlay(s, commands, &blank, true);
    render_picture picture = render_get_picture(r);
    uvec2 size = {render_get_setup(r)->width, render_get_setup(r)->height};
    if (picture.pixels)
        return record_overlay(
            s, commands, &(gnr_overlay){.width = size.x, .height = size.y, .pixels = picture.pixels}, true);
    return record_layer(s, commands,
                        (compose_push){.source = picture.address, .source_size = size, .is_first = true});
}

static gn_result record(screen *s, VkCommandBuffer commands, const renderer *r,
                        const gnr_present_desc *desc) {
    VkExtent2D size = s->swapchain.size;
    TRY(gn_gpu_reserve(&s->swapchain.queue->g, (VkDeviceSize)size.width * size.height * sizeof(u32), NULL,
                       &s->pixels));
    TRY(record_picture(s, commands, r));
    for (uint32_t i = 0; i < desc->overlay_count; i++)
        TRY(record_overlay(s, commands, &desc->overlays[i], false));
    swapchain_record_copy(&s->swapchain, commands, s->pixels);
    return GN_SUCCESS;
}

static gn_result show(screen *s, const renderer *r, const gnr_present_desc *desc, bool *was_shown) {
    VkExtent2D size = {desc->width, desc->height};
    *was_shown = false;
    if (size.width && size.height)
        TRY(swapchain_acquire(&s->swapchain, size, was_shown));
    if (!*was_shown)
        return GN_SUCCESS;
    VkCommandBuffer commands;
    TRY(queue_begin(s->swapchain.queue, &commands));
    gn_result recorded = record(s, commands, r, desc);
    TRY(queue_submit(s->swapchain.queue));
    TRY(recorded);
    TRY(swapchain_present(&s->swapchain));
    *was_shown = !s->swapchain.is_stale;
    return wait_for_device(s);
}

bool screen_show(screen *s, const renderer *r, const gnr_present_desc *desc, bool *was_shown, failure *why) {
    return explain(s, show(s, r, desc, was_shown), why);
}
