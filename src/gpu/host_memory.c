#include "gpu/gpu.h"

#include <stdlib.h>

void *gn_host_allocate(const gpu *g, size_t count, size_t size) {
    if (count > SIZE_MAX / size)
        return NULL;
    size_t bytes = count ? count * size : 1;
    const VkAllocationCallbacks *host = g->host.host_allocator;
    return host ? host->pfnAllocation(host->pUserData, bytes, 16, VK_SYSTEM_ALLOCATION_SCOPE_OBJECT)
                : malloc(bytes);
}

void gn_host_free(const gpu *g, void *memory) {
    const VkAllocationCallbacks *host = g->host.host_allocator;
    if (host)
        host->pfnFree(host->pUserData, memory);
    else
        free(memory);
}

gn_result gn_host_new(const gpu *g, void *pointer, size_t count, size_t size) {
    void *memory = gn_host_allocate(g, count, size);
    if (!memory)
        return GPU_FAIL(g, GN_ERROR_HOST_MEMORY, "out of memory for %.0f bytes",
                        (double)count * (double)size);
    memset(memory, 0, count * size);
    memcpy(pointer, &memory, sizeof memory);
    return GN_SUCCESS;
}

gn_result gn_host_reserve(const gpu *g, void *pointer, uint32_t *capacity, uint32_t count, size_t size) {
    if (count <= *capacity)
        return GN_SUCCESS;
    uint32_t grown = max_u32(count, max_u32(16, *capacity * 2));
    void *old, *memory;
    memcpy(&old, pointer, sizeof old);
    TRY(gn_host_new(g, &memory, grown, size));
    if (old)
        memcpy(memory, old, *capacity * size);
    gn_host_free(g, old);
    memcpy(pointer, &memory, sizeof memory);
    *capacity = grown;
    return GN_SUCCESS;
}
