// A kernel does the copies, since a driver takes longer over a copy's region than we take to make an element.
#include "world/scatter.h"

#include "world/kernels.h"

gn_result gn_grow_array(gpu *g, VkCommandBuffer commands, VkDeviceSize size, uint64_t *account,
                        gpu_range **array) {
    if (*array && (*array)->size >= size)
        return GN_SUCCESS;
    gpu_range *grown;
    TRY(gn_gpu_allocate(g, GPU_HEAP_DEVICE, size + gpu_room_to_grow(size), account, &grown));
    if (*array) {
        gn_gpu_order(g, commands, GPU_KERNELS, GPU_COPIES);
        gn_gpu_copy(g, commands, *array, 0, grown, 0, (*array)->size);
        gn_gpu_order(g, commands, GPU_COPIES, GPU_KERNELS);
    }
    gn_gpu_release(g, array);
    *array = grown;
    return GN_SUCCESS;
}

gn_result gn_begin_scatter(gpu *g, VkCommandBuffer commands, const gpu_range *array, uint32_t stride,
                           uint32_t size, uint32_t count, scatter *s) {
    *s = (scatter){0};
    if (count == 0)
        return GN_SUCCESS;
    gpu_staging staging;
    VkDeviceSize element_bytes = (VkDeviceSize)count * size;
    TRY(gn_gpu_stage(g, element_bytes + count * sizeof(uint32_t), &staging));
    *s = (scatter){(uint32_t *)(staging.mapped + element_bytes), staging.mapped};
    scatter_push push = {.indices = staging.address + element_bytes,
                         .elements = staging.address,
                         .array = array->address,
                         .size = size / sizeof(uvec4),
                         .stride = stride / sizeof(uvec4),
                         .count = count};
    return gn_gpu_dispatch_flat(g, commands, gn_world_kernel(WORLD_SCATTER), &push, sizeof push,
                                divide_up(count * push.size, SCATTER_GROUP));
}
