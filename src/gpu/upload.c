// Staging memory, and the copies that go through it.
#include "gpu/memory.h"

#define CHUNK_SIZE ((VkDeviceSize)1 << 20)

void gn_gpu_end_staging(gpu *g) {
    gn_gpu_release(g, &g->staging);
    g->staging_bytes = 0;
}

gn_result gn_gpu_stage(gpu *g, VkDeviceSize size, gpu_staging *staging) {
    size = align_up(size, 16);
    if (!g->staging || g->staging_used + size > g->staging->size) {
        gn_gpu_release(g, &g->staging);
        VkDeviceSize chunk_size = max_u64(size, min_u64(CHUNK_SIZE, gn_gpu_largest_range(g)));
        TRY(gn_gpu_allocate(g, GPU_HEAP_UPLOAD, chunk_size, NULL, &g->staging));
        g->staging_used = 0;
    }
    const gpu_range *chunk = g->staging;
    *staging = (gpu_staging){chunk->buffer, chunk->offset + g->staging_used, chunk->address + g->staging_used,
                             chunk->mapped + g->staging_used};
    g->staging_used += size;
    g->staging_bytes += size;
    return GN_SUCCESS;
}

gn_result gn_gpu_begin_upload(gpu *g, VkCommandBuffer commands, const gpu_range *range, VkDeviceSize offset,
                              VkDeviceSize size, void *data) {
    gpu_staging staging;
    TRY(gn_gpu_stage(g, size, &staging));
    VkBufferCopy copy = {staging.offset, range->offset + offset, size};
    if (size > 0)
        g->vk.CmdCopyBuffer(commands, staging.buffer, range->buffer, 1, &copy);
    memcpy(data, &staging.mapped, sizeof staging.mapped);
    return GN_SUCCESS;
}

gn_result gn_gpu_upload(gpu *g, VkCommandBuffer commands, const gpu_range *range, VkDeviceSize offset,
                        const void *data, VkDeviceSize size) {
    if (size == 0)
        return GN_SUCCESS;
    void *staged;
    TRY(gn_gpu_begin_upload(g, commands, range, offset, size, &staged));
    memcpy(staged, data, size);
    return GN_SUCCESS;
}

gn_result gn_gpu_upload_elements(gpu *g, VkCommandBuffer commands, const gpu_range *range, const void *array,
                                 size_t size, const uint32_t *indices, uint32_t count) {
    if (count == 0)
        return GN_SUCCESS;
    gpu_staging staging;
    TRY(gn_gpu_stage(g, count * size, &staging));
    VkBufferCopy copies[128];
    uint32_t used = 0;
    for (uint32_t first = 0, end; first < count; first = end) {
        for (end = first + 1; end < count && indices[end] == indices[end - 1] + 1;)
            end++;
        size_t from = indices[first] * size, bytes = (end - first) * size;
        memcpy(staging.mapped + first * size, (const char *)array + from, bytes);
        copies[used++] = (VkBufferCopy){staging.offset + first * size, range->offset + from, bytes};
        if (used == COUNT_OF(copies) || end == count) {
            g->vk.CmdCopyBuffer(commands, staging.buffer, range->buffer, used, copies);
            used = 0;
        }
    }
    return GN_SUCCESS;
}

void gn_gpu_copy(const gpu *g, VkCommandBuffer commands, const gpu_range *from, VkDeviceSize from_offset,
                 const gpu_range *to, VkDeviceSize to_offset, VkDeviceSize size) {
    VkBufferCopy copy = {from->offset + from_offset, to->offset + to_offset, size};
    g->vk.CmdCopyBuffer(commands, from->buffer, to->buffer, 1, &copy);
}

void gn_gpu_zero(const gpu *g, VkCommandBuffer commands, const gpu_range *range, VkDeviceSize size) {
    g->vk.CmdFillBuffer(commands, range->buffer, range->offset, size, 0);
}
