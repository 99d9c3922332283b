#include "render/vulkan/device/memory_cache.h"

#include "gpu/memory.h"

#include <stdlib.h>

#define MOST_IDLE_BYTES ((VkDeviceSize)1 << 30)
#define LEAST_MAPPED_HEAP ((VkDeviceSize)4 << 30)
#define IDLE_SHARE 32 // At most one part in this many of the device's memory is idle.

typedef struct cached_block {
    gn_memory memory; // Its handle is this block.
    VkDeviceSize size;
    uint32_t type;
    VkMemoryPropertyFlags properties; // Those that were asked for.
    struct cached_block *next;
} cached_block;

memory_cache memory_cache_create(VkDeviceSize device_bytes) {
    return (memory_cache){PTHREAD_MUTEX_INITIALIZER, min_u64(device_bytes / IDLE_SHARE, MOST_IDLE_BYTES), 0,
                          NULL};
}

static void destroy_blocks(const gpu *g, cached_block *block) {
    while (block) {
        cached_block *next = block->next;
        g->vk.FreeMemory(g->device, block->memory.memory, NULL);
        free(block);
        block = next;
    }
}

// Takes the smallest block that fits, unless a third of it would go unused.
static cached_block *take_idle(memory_cache *cache, const VkMemoryRequirements *needs,
                               VkMemoryPropertyFlags properties) {
    pthread_mutex_lock(&cache->lock);
    cached_block **best = NULL;
    for (cached_block **link = &cache->idle; *link; link = &(*link)->next) {
        const cached_block *b = *link;
        if (b->properties == properties && needs->memoryTypeBits >> b->type & 1 && b->size >= needs->size &&
            b->size <= needs->size + needs->size / 2 && (!best || b->size < (*best)->size))
            best = link;
    }
    cached_block *block = best ? *best : NULL;
    if (block) {
        *best = block->next;
        cache->idle_bytes -= block->size;
    }
    pthread_mutex_unlock(&cache->lock);
    return block;
}

// Staging goes to the GPU's own memory if the host can map all of that, since the driver then has no pages to
// pin, and allocates ten times as fast. What the host reads back asks to be cached, and so stays in its own.
static uint32_t choose_type(const gpu *g, uint32_t allowed, VkMemoryPropertyFlags properties) {
    const VkPhysicalDeviceMemoryProperties *all = &g->memory_properties;
    uint32_t local = gn_gpu_memory_type(g, allowed, properties | VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT);
    bool is_staging =
        properties == (VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT);
    if (is_staging && local != UINT32_MAX &&
        all->memoryHeaps[all->memoryTypes[local].heapIndex].size >= LEAST_MAPPED_HEAP)
        return local;
    return gn_gpu_memory_type(g, allowed, properties);
}

static VkResult fill_block(const gpu *g, cached_block *block) {
    VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .pNext = &flags,
                                 .allocationSize = block->size,
                                 .memoryTypeIndex = block->type};
    VkResult result = g->vk.AllocateMemory(g->device, &info, NULL, &block->memory.memory);
    if (result != VK_SUCCESS || !(block->properties & VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT))
        return result;
    result = g->vk.MapMemory(g->device, block->memory.memory, 0, VK_WHOLE_SIZE, 0, &block->memory.mapped);
    if (result != VK_SUCCESS)
        g->vk.FreeMemory(g->device, block->memory.memory, NULL);
    return result;
}

VkResult memory_cache_allocate(memory_cache *cache, const gpu *g, const VkMemoryRequirements *requirements,
                               VkMemoryPropertyFlags properties, gn_memory *memory) {
    cached_block *block = take_idle(cache, requirements, properties);
    if (!block) {
        block = malloc(sizeof *block);
        if (!block)
            return VK_ERROR_OUT_OF_HOST_MEMORY;
        *block = (cached_block){.memory.handle = block,
                                .size = requirements->size,
                                .type = choose_type(g, requirements->memoryTypeBits, properties),
                                .properties = properties};
        VkResult result = fill_block(g, block);
        if (result != VK_SUCCESS) {
            memory_cache_empty(cache, g);
            block->type = gn_gpu_memory_type(g, requirements->memoryTypeBits, properties);
            result = fill_block(g, block);
        }
        if (result != VK_SUCCESS) {
            free(block);
            return result;
        }
    }
    *memory = block->memory;
    return VK_SUCCESS;
}

// The blocks that have been idle the longest make room.
void memory_cache_free(memory_cache *cache, const gpu *g, const gn_memory *memory) {
    cached_block *block = memory->handle, *evicted = block;
    block->next = NULL;
    if (block->size <= cache->capacity) {
        pthread_mutex_lock(&cache->lock);
        block->next = cache->idle;
        cache->idle = block;
        cache->idle_bytes = 0;
        cached_block **link = &cache->idle;
        for (; *link && cache->idle_bytes + (*link)->size <= cache->capacity; link = &(*link)->next)
            cache->idle_bytes += (*link)->size;
        evicted = *link;
        *link = NULL;
        pthread_mutex_unlock(&cache->lock);
    }
    destroy_blocks(g, evicted);
}

void memory_cache_empty(memory_cache *cache, const gpu *g) {
    pthread_mutex_lock(&cache->lock);
    cached_block *idle = cache->idle;
    cache->idle = NULL;
    cache->idle_bytes = 0;
    pthread_mutex_unlock(&cache->lock);
    destroy_blocks(g, idle);
}
