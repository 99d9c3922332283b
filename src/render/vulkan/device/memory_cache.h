// Keeps a GPU's freed memory for the next renderer, on any share of the device. A driver can take 10 ms to
// allocate a block, and lets no other thread submit meanwhile.
#ifndef GNOMON_VULKAN_DEVICE_MEMORY_CACHE_H
#define GNOMON_VULKAN_DEVICE_MEMORY_CACHE_H

#include "gpu/gpu.h"

#include <pthread.h>

typedef struct memory_cache {
    pthread_mutex_t lock;
    VkDeviceSize capacity, idle_bytes;
    struct cached_block *idle; // The latest to be freed comes first.
} memory_cache;

memory_cache memory_cache_create(VkDeviceSize device_bytes);

// These serve as gn_context_desc's callbacks, on any thread. `g` is any that is open on the device.
VkResult memory_cache_allocate(memory_cache *cache, const gpu *g, const VkMemoryRequirements *requirements,
                               VkMemoryPropertyFlags properties, gn_memory *memory);
void memory_cache_free(memory_cache *cache, const gpu *g, const gn_memory *memory);

// Gives all the idle memory back to the driver.
void memory_cache_empty(memory_cache *cache, const gpu *g);

#endif
