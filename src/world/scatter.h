// Keeps an array on the device up to date, at a cost that follows the elements that change.
#ifndef GNOMON_WORLD_SCATTER_H
#define GNOMON_WORLD_SCATTER_H

#include "gpu/types.h"

#define SCATTER_GROUP 64

STRUCT(scatter_push) {
    POINTER(const_words) indices;
    POINTER(const_uvec4s) elements;
    POINTER(uvec4s) array;
    u32 size, stride; // in uvec4s
    u32 count, unused;
};
ASSERT_SIZE(scatter_push, 40)

#ifndef VULKAN

#include "gpu/pipeline.h"

// This is the staging memory that the next element goes to.
typedef struct scatter {
    uint32_t *index;
    char *element;
} scatter;

// Makes an array hold `size` bytes, and keeps what it has.
gn_result gn_grow_array(gpu *g, VkCommandBuffer commands, VkDeviceSize size, uint64_t *account,
                        gpu_range **array);

// Records the writing of the first `size` bytes of `count` elements, each of which the caller must then put.
// `size` and `stride` are multiples of 16.
gn_result gn_begin_scatter(gpu *g, VkCommandBuffer commands, const gpu_range *array, uint32_t stride,
                           uint32_t size, uint32_t count, scatter *s);

static inline void scatter_put(scatter *s, uint32_t index, const void *element, size_t size) {
    *s->index++ = index;
    memcpy(s->element, element, size);
    s->element += size;
}

#endif

#endif
