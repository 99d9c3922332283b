// One renderer's use of its device: the commands being recorded, and the memory that lives as long as it
// does.
#ifndef GNOMON_VULKAN_DEVICE_WORKSPACE_H
#define GNOMON_VULKAN_DEVICE_WORKSPACE_H

#include "render/renderer.h"
#include "render/vulkan/device/queue.h"

typedef struct backend {
    render_queue *queue;
    gpu *g;                   // the queue's
    VkCommandBuffer commands; // null between frames

    struct possession {
        void *array;
        gpu_range *range;
        gpu_range **fitted;
    } * possessions;
    uint32_t possession_count, possession_capacity;
    uint64_t memory_bytes[RENDER_MEMORY_COUNT];
} backend;

// The GPU must be idle.
void backend_free(backend *b);

// A frame is submitted even if recording it failed, as the library asks; the first failure is the result.
gn_result backend_begin(backend *b);
gn_result backend_end(backend *b, gn_result recorded);

// Between uploads: once much is staged, runs the commands so far, so that their staging memory is freed.
gn_result backend_drain(backend *b);

// Zeroed host memory, for the pointer at `pointer`; and device memory. Both last until backend_free.
gn_result backend_array(backend *b, void *pointer, size_t count, size_t size);
gn_result backend_range(backend *b, gpu_heap heap, render_memory use, VkDeviceSize size, gpu_range **range);

// Memory that follows the picture's size. Unless `*range` holds `size` bytes already, it is replaced, and its
// contents are lost. `range` starts null, and must stay where it is until backend_free.
gn_result backend_fit(backend *b, gpu_heap heap, VkDeviceSize size, gpu_range **range);

// Geometry memory that the caller fills through the pointer at `staged`, or that holds a copy of `data`.
// Null data has the address 0.
gn_result backend_stage(backend *b, VkDeviceSize size, VkDeviceAddress *address, void *staged);
gn_result backend_copy(backend *b, const void *data, VkDeviceSize size, VkDeviceAddress *address);

static inline VkDeviceSize count_pixels(const render_setup *setup) {
    return (VkDeviceSize)setup->width * setup->height;
}

// Copies `fresh` over `known`, and says whether that changed it.
static inline bool refresh(void *known, const void *fresh, size_t size) {
    bool differs = memcmp(known, fresh, size) != 0;
    if (differs)
        memcpy(known, fresh, size);
    return differs;
}

#endif
