#include "render/vulkan/device/workspace.h"

#define MAX_STAGED ((uint64_t)64 << 20)

void backend_free(backend *b) {
    for (uint32_t i = 0; i < b->possession_count; i++) {
        gn_host_free(b->g, b->possessions[i].array);
        gn_gpu_release(b->g, &b->possessions[i].range);
        if (b->possessions[i].fitted)
            gn_gpu_release(b->g, b->possessions[i].fitted);
    }
    gn_host_free(b->g, b->possessions);
    gn_gpu_collect(b->g);
}

gn_result backend_begin(backend *b) {
    VkCommandBuffer commands;
    TRY(queue_begin(b->queue, &commands));
    b->commands = commands;
    return GN_SUCCESS;
}

gn_result backend_end(backend *b, gn_result recorded) {
    gn_result submitted = b->commands ? queue_submit(b->queue) : GN_SUCCESS;
    b->commands = VK_NULL_HANDLE;
    return recorded != GN_SUCCESS ? recorded : submitted;
}

gn_result backend_drain(backend *b) {
    if (b->g->staging_bytes < MAX_STAGED)
        return GN_SUCCESS;
    TRY(backend_end(b, GN_SUCCESS));
    TRY(queue_wait(b->queue));
    return backend_begin(b);
}

static gn_result add_possession(backend *b, struct possession **added) {
    TRY(gn_host_reserve(b->g, &b->possessions, &b->possession_capacity, b->possession_count + 1,
                        sizeof *b->possessions));
    *added = &b->possessions[b->possession_count++];
    return GN_SUCCESS;
}

gn_result backend_array(backend *b, void *pointer, size_t count, size_t size) {
    struct possession *added;
    TRY(add_possession(b, &added));
    TRY(gn_host_new(b->g, &added->array, count, size));
    memcpy(pointer, &added->array, sizeof added->array);
    return GN_SUCCESS;
}

gn_result backend_range(backend *b, gpu_heap heap, render_memory use, VkDeviceSize size, gpu_range **range) {
    struct possession *added;
    TRY(add_possession(b, &added));
    TRY(gn_gpu_allocate(b->g, heap, size, &b->memory_bytes[use], &added->range));
    *range = added->range;
    return GN_SUCCESS;
}

gn_result backend_fit(backend *b, gpu_heap heap, VkDeviceSize size, gpu_range **range) {
    if (*range && (*range)->size >= size)
        return GN_SUCCESS;
    if (!*range) {
        struct possession *added;
        TRY(add_possession(b, &added));
        added->fitted = range;
    }
    gn_gpu_release(b->g, range);
    gn_gpu_collect(b->g);
    render_memory use = heap == GPU_HEAP_DEVICE ? RENDER_MEMORY_TARGETS : RENDER_MEMORY_STAGING;
    return gn_gpu_allocate(b->g, heap, size, &b->memory_bytes[use], range);
}

gn_result backend_stage(backend *b, VkDeviceSize size, VkDeviceAddress *address, void *staged) {
    gpu_range *range;
    TRY(backend_range(b, GPU_HEAP_DEVICE, RENDER_MEMORY_GEOMETRY, size, &range));
    *address = range->address;
    return gn_gpu_begin_upload(b->g, b->commands, range, 0, size, staged);
}

gn_result backend_copy(backend *b, const void *data, VkDeviceSize size, VkDeviceAddress *address) {
    *address = 0;
    if (!data)
        return GN_SUCCESS;
    void *staged;
    TRY(backend_stage(b, size, address, &staged));
    memcpy(staged, data, size);
    return GN_SUCCESS;
}
