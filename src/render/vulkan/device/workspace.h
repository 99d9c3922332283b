// One renderer's share of a device: the command buffer that it is recording, and the memory that it owns.
#ifndef GNOMON_VULKAN_DEVICE_WORKSPACE_H
#define GNOMON_VULKAN_DEVICE_WORKSPACE_H

#include "render/common/rectangle.h"
#include "render/vulkan/device/queue.h"

typedef struct workspace {
    render_queue *queue;
    gpu *g;                   // It belongs to the queue.
    VkCommandBuffer commands; // It is null between frames.

    // All that workspace_free releases. Each element has one of these set.
    struct possession {
        void *array;
        gpu_range *range;
        gpu_range **fitted;
    } * possessions;
    uint32_t possession_count, possession_capacity;
    uint64_t memory_bytes[GNR_MEMORY_COUNT];
} workspace;

// The GPU must be idle.
void workspace_free(workspace *w);

// These begin and submit a command buffer. It is submitted even if recording failed, as gnomon.h requires.
// The result is then `recorded`.
gn_result workspace_begin(workspace *w);
gn_result workspace_end(workspace *w, gn_result recorded);

// Call this between uploads. Once much is staged, it runs the commands so far, which frees their staging
// memory.
gn_result workspace_drain(workspace *w);

// Sets the pointer at `pointer` to a zeroed array in host memory, which lasts until workspace_free.
gn_result workspace_array(workspace *w, void *pointer, size_t count, size_t size);

// Points `*pointer`, which may be null, at a copy of its `count` elements, with room for `capacity`. The old
// array lasts too, so grow it by doubling.
gn_result workspace_grow_array(workspace *w, void *pointer, size_t count, size_t capacity, size_t size);

// Allocates device memory that lasts until workspace_free, and counts it under `use`.
gn_result workspace_range(workspace *w, gpu_heap heap, gnr_memory_use use, VkDeviceSize size,
                          gpu_range **range);

// Allocates memory whose size follows the picture's. If `*range` is smaller than `size`, it is replaced and
// its contents are lost. The pointer starts null, and must stay at the same address until workspace_free.
// gn_gpu_release may give the memory back sooner.
gn_result workspace_fit(workspace *w, gpu_heap heap, VkDeviceSize size, gpu_range **range);

// Allocates geometry memory and records an upload to it. The caller writes the data through the pointer at
// `staged`.
gn_result workspace_begin_upload(workspace *w, VkDeviceSize size, VkDeviceAddress *address, void *staged);

// Does the same with a copy of `data`. Null data gets the address 0.
gn_result workspace_upload(workspace *w, const void *data, VkDeviceSize size, VkDeviceAddress *address);

#endif
