#include "render/vulkan/device/workspace.h"

#define MAX_STAGED ((uint64_t)64 << 20)

void workspace_free(workspace *w) {
    for (uint32_t i = 0; i < w->possession_count; i++) {
        gn_host_free(w->g, w->possessions[i].array);
        gn_gpu_release(w->g, &w->possessions[i].range);
        if (w->possessions[i].fitted)
            gn_gpu_release(w->g, w->possessions[i].fitted);
    }
    gn_host_free(w->g, w->possessions);
    gn_gpu_collect(w->g);
}

gn_result workspace_begin(workspace *w) {
    VkCommandBuffer commands;
    TRY(queue_begin(w->queue, &commands));
    w->commands = commands;
    return GN_SUCCESS;
}

gn_result workspace_end(workspace *w, gn_result recorded) {
    gn_result submitted = w->commands ? queue_submit(w->queue) : GN_SUCCESS;
    w->commands = VK_NULL_HANDLE;
    return recorded != GN_SUCCESS ? recorded : submitted;
}

gn_result workspace_drain(workspace *w) {
    if (w->g->staging_bytes < MAX_STAGED)
        return GN_SUCCESS;
    TRY(workspace_end(w, GN_SUCCESS));
    TRY(queue_wait(w->queue));
    return workspace_begin(w);
}

static gn_result add_possession(workspace *w, struct possession **added) {
    TRY(gn_host_reserve(w->g, &w->possessions, &w->possession_capacity, w->possession_count + 1,
                        sizeof *w->possessions));
    *added = &w->possessions[w->possession_count++];
    return GN_SUCCESS;
}

gn_result workspace_array(workspace *w, void *pointer, size_t count, size_t size) {
    struct possession *added;
    TRY(add_possession(w, &added));
    TRY(gn_host_new(w->g, &added->array, count, size));
    memcpy(pointer, &added->array, sizeof added->array);
    return GN_SUCCESS;
}

gn_result workspace_grow_array(workspace *w, void *pointer, size_t count, size_t capacity, size_t size) {
    void *old, *made;
    TRY(workspace_array(w, &made, capacity, size));
    memcpy(&old, pointer, sizeof old);
    if (old)
        memcpy(made, old, count * size);
    memcpy(pointer, &made, sizeof made);
    return GN_SUCCESS;
}

gn_result workspace_range(workspace *w, gpu_heap heap, gnr_memory_use use, VkDeviceSize size,
                          gpu_range **range) {
    struct possession *added;
    TRY(add_possession(w, &added));
    TRY(gn_gpu_allocate(w->g, heap, size, &w->memory_bytes[use], &added->range));
    *range = added->range;
    return GN_SUCCESS;
}

static bool is_possessed(const workspace *w, gpu_range *const *range) {
    for (uint32_t i = w->possession_count; i-- > 0;)
        if (w->possessions[i].fitted == range)
            return true;
    return false;
}

gn_result workspace_fit(workspace *w, gpu_heap heap, VkDeviceSize size, gpu_range **range) {
    if (*range && (*range)->size >= size)
        return GN_SUCCESS;
    if (!is_possessed(w, range)) {
        struct possession *added;
        TRY(add_possession(w, &added));
        added->fitted = range;
    }
    gn_gpu_release(w->g, range);
    gn_gpu_collect(w->g);
    gnr_memory_use use = heap == GPU_HEAP_DEVICE ? GNR_MEMORY_TARGETS : GNR_MEMORY_STAGING;
    return gn_gpu_allocate(w->g, heap, size, &w->memory_bytes[use], range);
}

gn_result workspace_begin_upload(workspace *w, VkDeviceSize size, VkDeviceAddress *address, void *staged) {
    gpu_range *range;
    TRY(workspace_range(w, GPU_HEAP_DEVICE, GNR_MEMORY_GEOMETRY, size, &range));
    *address = range->address;
    return gn_gpu_begin_upload(w->g, w->commands, range, 0, size, staged);
}

gn_result workspace_upload(workspace *w, const void *data, VkDeviceSize size, VkDeviceAddress *address) {
    *address = 0;
    if (!data)
        return GN_SUCCESS;
    void *staged;
    TRY(workspace_begin_upload(w, size, address, &staged));
    memcpy(staged, data, size);
    return GN_SUCCESS;
}
