// Suballocates device memory from a few large buffers. A range is reused only after the frames that may read
// it have finished.
#ifndef GNOMON_GPU_MEMORY_H
#define GNOMON_GPU_MEMORY_H

#include "gpu/gpu.h"

#define GPU_ALIGNMENT 256

typedef enum gpu_heap {
    GPU_HEAP_DEVICE,
    GPU_HEAP_UPLOAD,   // It is mapped and coherent.
    GPU_HEAP_READBACK, // It is mapped, coherent and, if the device allows, cached.
    GPU_HEAPS,
} gpu_heap;

typedef struct gpu_range {
    VkBuffer buffer;
    VkDeviceSize offset, size;
    VkDeviceAddress address;
    char *mapped;

    // These objects are destroyed when the range is freed.
    VkAccelerationStructureKHR structure;
    VkQueryPool queries;

    uint64_t *account; // This total includes `size` until the range is released.
    uint64_t last_frame;
    struct gpu_block *block;
    struct gpu_range *next;
} gpu_range;

// A piece of this frame's staging memory.
typedef struct gpu_staging {
    VkBuffer buffer;
    VkDeviceSize offset;
    VkDeviceAddress address;
    char *mapped;
} gpu_staging;

// Returns the most bytes that one range can have on this device.
VkDeviceSize gn_gpu_largest_range(const gpu *g);

// Allocates a range, and adds its size to `account` unless that is null.
gn_result gn_gpu_allocate(gpu *g, gpu_heap heap, VkDeviceSize size, uint64_t *account, gpu_range **range);

// Returns whether a range can be allocated without a new block of device memory, which is slow to make.
bool gn_gpu_has_room(const gpu *g, gpu_heap heap, VkDeviceSize size);

// Frees a range once the current frame has finished, and nulls the pointer at once. A null range is ignored.
void gn_gpu_release(gpu *g, gpu_range **range);

// Ensures that `range` has at least `size` bytes of device memory. If it has to be replaced, it gets room to
// grow and loses its contents.
gn_result gn_gpu_reserve(gpu *g, VkDeviceSize size, uint64_t *account, gpu_range **range);

// Returns the most that gn_gpu_reserve adds to a range that grows.
static inline VkDeviceSize gpu_room_to_grow(VkDeviceSize size) {
    return size / 4;
}

gn_result gn_gpu_stage(gpu *g, VkDeviceSize size, gpu_staging *staging);

// Records a copy of `size` bytes into a range, and points `data` at where the caller must put them.
gn_result gn_gpu_begin_upload(gpu *g, VkCommandBuffer commands, const gpu_range *range, VkDeviceSize offset,
                              VkDeviceSize size, void *data);
gn_result gn_gpu_upload(gpu *g, VkCommandBuffer commands, const gpu_range *range, VkDeviceSize offset,
                        const void *data, VkDeviceSize size);

// Uploads only the listed elements of an array that the range mirrors.
gn_result gn_gpu_upload_elements(gpu *g, VkCommandBuffer commands, const gpu_range *range, const void *array,
                                 size_t size, const uint32_t *indices, uint32_t count);

void gn_gpu_copy(const gpu *g, VkCommandBuffer commands, const gpu_range *from, VkDeviceSize from_offset,
                 const gpu_range *to, VkDeviceSize to_offset, VkDeviceSize size);
void gn_gpu_zero(const gpu *g, VkCommandBuffer commands, const gpu_range *range, VkDeviceSize size);

// Returns a memory type among `allowed` that has all of `wanted`, or UINT32_MAX.
uint32_t gn_gpu_memory_type(const gpu *g, uint32_t allowed, VkMemoryPropertyFlags wanted);

void gn_gpu_end_staging(gpu *g);

// These free the released ranges whose frames have finished. The first also gives back the blocks that this
// empties, and the second keeps some for the coming frames.
void gn_gpu_collect(gpu *g);
void gn_gpu_recycle(gpu *g);
void gn_gpu_destroy_memory(gpu *g);

// Appends an array of `bytes` to a layout that has `*size` bytes so far, and returns the array's offset.
static inline VkDeviceSize gpu_pack(VkDeviceSize *size, VkDeviceSize bytes) {
    VkDeviceSize offset = *size;
    *size = align_up(offset + bytes, 16);
    return offset;
}

#endif
