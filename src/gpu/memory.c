#include "gpu/memory.h"

#include "gpu/debug.h"

#define MIB ((VkDeviceSize)1 << 20)
#define BLOCK_SIZE (16 * MIB)
#define READBACK_BLOCK_SIZE (2 * MIB) // Little is read back, and mapped memory is slow to allocate.

// Shaders index a range with 32 bits.
#define MAX_RANGE_SIZE (4095 * MIB)

// Allocating or freeing a block can take milliseconds, so while frames run, empty blocks wait to be used
// again, up to this many bytes in each heap.
#define IDLE_DEVICE_BYTES (256 * MIB)
#define IDLE_MAPPED_BYTES (64 * MIB)

typedef struct gpu_block {
    gpu_heap heap;
    VkBuffer buffer;
    gn_memory memory;
    VkDeviceSize size;
    VkDeviceAddress address;
    // These are sorted by offset. A freed range becomes its own hole, so freeing never allocates.
    gpu_range *holes;
    VkDeviceSize largest_hole;
    uint32_t range_count;
    struct gpu_block *next;
} gpu_block;

static const char *const heap_names[] = {
    [GPU_HEAP_DEVICE] = "device memory", [GPU_HEAP_UPLOAD] = "staging", [GPU_HEAP_READBACK] = "readback"};

uint32_t gn_gpu_memory_type(const gpu *g, uint32_t allowed, VkMemoryPropertyFlags wanted) {
    for (uint32_t i = 0; i < g->memory_properties.memoryTypeCount; i++)
        if (allowed >> i & 1 && (g->memory_properties.memoryTypes[i].propertyFlags & wanted) == wanted)
            return i;
    return UINT32_MAX;
}

static VkMemoryPropertyFlags heap_properties(const gpu *g, gpu_heap heap, uint32_t allowed) {
    VkMemoryPropertyFlags mapped = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    VkMemoryPropertyFlags cached = mapped | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    if (heap == GPU_HEAP_DEVICE)
        return VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    return heap == GPU_HEAP_READBACK && gn_gpu_memory_type(g, allowed, cached) != UINT32_MAX ? cached
                                                                                             : mapped;
}

static VkBufferUsageFlags block_usage(const gpu *g) {
    VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT |
                               VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_INDEX_BUFFER_BIT |
                               VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT |
                               VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
    if (g->has_query || g->has_ray_pipeline)
        usage |= VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR |
                 VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR;
    if (g->has_ray_pipeline)
        usage |= VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR;
    return usage;
}

static gn_result allocate_block_memory(gpu *g, gpu_block *block) {
    VkMemoryRequirements requirements;
    g->vk.GetBufferMemoryRequirements(g->device, block->buffer, &requirements);
    requirements.alignment = align_up(requirements.alignment, GPU_ALIGNMENT);
    VkMemoryPropertyFlags properties = heap_properties(g, block->heap, requirements.memoryTypeBits);
    if (g->host.allocate_memory) {
        gn_memory memory = {0};
        TRY(gn_gpu_check(g, g->host.allocate_memory(g->host.user, &requirements, properties, &memory),
                         "desc.allocate_memory"));
        block->memory = memory;
        REQUIRE(g, block->heap == GPU_HEAP_DEVICE || memory.mapped,
                "desc.allocate_memory left `mapped` null");
        return GN_SUCCESS;
    }

    VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                       .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
    VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                 .pNext = &flags,
                                 .allocationSize = requirements.size,
                                 .memoryTypeIndex =
                                     gn_gpu_memory_type(g, requirements.memoryTypeBits, properties)};
    VkDeviceMemory memory;
    TRY(GPU_CALL(g, AllocateMemory, &info, g->host.host_allocator, &memory));
    block->memory.memory = memory;
    TRY(GPU_NAME(g, DEVICE_MEMORY, memory, heap_names[block->heap]));
    if (block->heap == GPU_HEAP_DEVICE)
        return GN_SUCCESS;
    return GPU_CALL(g, MapMemory, memory, 0, VK_WHOLE_SIZE, 0, &block->memory.mapped);
}

static gn_result fill_block(gpu *g, gpu_block *block) {
    TRY(gn_host_new(g, &block->holes, 1, sizeof *block->holes));
    block->holes->size = block->size;
    uint32_t families[32], count = 0;
    for (uint32_t i = 0; i < COUNT_OF(families); i++)
        if (g->host.queue_families >> i & 1)
            families[count++] = i;
    VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                               .size = block->size,
                               .usage = block_usage(g),
                               .sharingMode =
                                   count > 1 ? VK_SHARING_MODE_CONCURRENT : VK_SHARING_MODE_EXCLUSIVE,
                               .queueFamilyIndexCount = count,
                               .pQueueFamilyIndices = families};
    VkBuffer buffer;
    TRY(GPU_CALL(g, CreateBuffer, &info, g->host.host_allocator, &buffer));
    block->buffer = buffer;
    TRY(GPU_NAME(g, BUFFER, buffer, heap_names[block->heap]));
    TRY(allocate_block_memory(g, block));
    TRY(GPU_CALL(g, BindBufferMemory, buffer, block->memory.memory, block->memory.offset));
    VkBufferDeviceAddressInfo address = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                         .buffer = buffer};
    block->address = g->vk.GetBufferDeviceAddress(g->device, &address);

    // A buffer's address may be less aligned than acceleration structures and shader binding tables require.
    block->holes->offset = align_up(block->address, GPU_ALIGNMENT) - block->address;
    block->holes->size -= block->holes->offset;
    block->largest_hole = block->holes->size;
    return GN_SUCCESS;
}

static void destroy_block(gpu *g, gpu_block *block) {
    g->vk.DestroyBuffer(g->device, block->buffer, g->host.host_allocator);
    if (block->memory.memory && g->host.free_memory)
        g->host.free_memory(g->host.user, &block->memory);
    else
        g->vk.FreeMemory(g->device, block->memory.memory, g->host.host_allocator);
    gn_host_free(g, block->holes);
    gn_host_free(g, block);
}

VkDeviceSize gn_gpu_largest_range(const gpu *g) {
    VkDeviceSize limit = min_u64(g->properties11.maxMemoryAllocationSize, g->properties13.maxBufferSize);
    return (min_u64(limit, MAX_RANGE_SIZE) / GPU_ALIGNMENT - 1) * GPU_ALIGNMENT;
}

static VkDeviceSize ordinary_block_size(const gpu *g, gpu_heap heap) {
    return min_u64(heap == GPU_HEAP_READBACK ? READBACK_BLOCK_SIZE : BLOCK_SIZE,
                   gn_gpu_largest_range(g) + GPU_ALIGNMENT);
}

static gn_result add_block(gpu *g, gpu_heap heap, VkDeviceSize size) {
    VkDeviceSize limit = gn_gpu_largest_range(g);
    if (size > limit)
        return GPU_FAIL(g, GN_ERROR_DEVICE_MEMORY,
                        "out of device memory: %.0f MiB are needed in one piece, and the limit is %.0f MiB",
                        (double)size / MIB, (double)limit / MIB);
    gpu_block *block;
    TRY(gn_host_new(g, &block, 1, sizeof *block));
    block->heap = heap;
    block->size = max_u64(size + GPU_ALIGNMENT, ordinary_block_size(g, heap));
    gn_result result = fill_block(g, block);
    if (result != GN_SUCCESS) {
        destroy_block(g, block);
        return result;
    }
    block->next = g->blocks;
    g->blocks = block;
    return GN_SUCCESS;
}

// An oversized block holds only one range that nearly fills it, because a small range would otherwise keep
// all of it alive. An empty block is the last choice, so that one that is not needed stays empty.
static gpu_block *find_block(const gpu *g, gpu_heap heap, VkDeviceSize size) {
    gpu_block *empty = NULL;
    for (gpu_block *block = g->blocks; block; block = block->next) {
        bool is_open = block->size <= BLOCK_SIZE || (block->range_count == 0 && size >= block->size / 4 * 3);
        if (block->heap != heap || !is_open || block->largest_hole < size)
            continue;
        if (block->range_count > 0)
            return block;
        empty = empty && empty->size <= block->size ? empty : block;
    }
    return empty;
}

static VkDeviceSize range_size(VkDeviceSize size) {
    return align_up(size ? size : 1, GPU_ALIGNMENT);
}

bool gn_gpu_has_room(const gpu *g, gpu_heap heap, VkDeviceSize size) {
    return find_block(g, heap, range_size(size)) != NULL;
}

// Takes the first hole that fits. There must be one.
static void carve(const gpu *g, gpu_block *block, gpu_range *range) {
    gpu_range **link = &block->holes;
    while ((*link)->size < range->size)
        link = &(*link)->next;
    gpu_range *hole = *link;
    range->block = block;
    range->buffer = block->buffer;
    range->offset = hole->offset;
    range->address = block->address + hole->offset;
    range->mapped = block->heap == GPU_HEAP_DEVICE ? NULL : (char *)block->memory.mapped + hole->offset;
    block->range_count++;
    bool was_largest = hole->size == block->largest_hole;
    hole->offset += range->size;
    hole->size -= range->size;
    if (hole->size == 0) {
        *link = hole->next;
        gn_host_free(g, hole);
    }
    if (!was_largest)
        return;
    block->largest_hole = 0;
    for (hole = block->holes; hole; hole = hole->next)
        block->largest_hole = max_u64(block->largest_hole, hole->size);
}

// Idle blocks must not make an allocation fail. So if there are any, a first attempt is silent.
static gn_result add_block_or_make_room(gpu *g, gpu_heap heap, VkDeviceSize size) {
    VkDeviceSize empty = 0;
    for (const gpu_block *block = g->blocks; block; block = block->next)
        empty += block->heap == heap && block->range_count == 0 ? block->size : 0;
    if (empty > BLOCK_SIZE) {
        gn_context_desc host = g->host;
        g->host.log = NULL;
        gn_result result = add_block(g, heap, size);
        g->host = host;
        if (result == GN_SUCCESS)
            return result;
        gn_gpu_collect(g);
    }
    return add_block(g, heap, size);
}

gn_result gn_gpu_allocate(gpu *g, gpu_heap heap, VkDeviceSize size, uint64_t *account, gpu_range **range) {
    gpu_range *made;
    TRY(gn_host_new(g, &made, 1, sizeof *made));
    made->size = range_size(size);
    gpu_block *block = find_block(g, heap, made->size);
    if (!block) {
        gn_result result = add_block_or_make_room(g, heap, made->size);
        if (result != GN_SUCCESS) {
            gn_host_free(g, made);
            return result;
        }
        block = g->blocks;
    }
    carve(g, block, made);
    made->account = account;
    if (account)
        *account += made->size;
    *range = made;
    return GN_SUCCESS;
}

void gn_gpu_release(gpu *g, gpu_range **range) {
    gpu_range *retired = *range;
    if (!retired)
        return;
    if (retired->account)
        *retired->account -= retired->size;
    retired->last_frame = g->frame;
    retired->next = g->retired;
    g->retired = retired;
    *range = NULL;
}

gn_result gn_gpu_reserve(gpu *g, VkDeviceSize size, uint64_t *account, gpu_range **range) {
    if (*range && (*range)->size >= size)
        return GN_SUCCESS;
    VkDeviceSize spare = *range && size < 512 * MIB ? gpu_room_to_grow(size) : 0;
    gn_gpu_release(g, range);
    return gn_gpu_allocate(g, GPU_HEAP_DEVICE, max_u64(size, min_u64(size + spare, gn_gpu_largest_range(g))),
                           account, range);
}

static void merge_with_next(gpu *g, gpu_block *block, gpu_range *hole) {
    gpu_range *next = hole->next;
    if (next && hole->offset + hole->size == next->offset) {
        hole->size += next->size;
        hole->next = next->next;
        gn_host_free(g, next);
    }
    block->largest_hole = max_u64(block->largest_hole, hole->size);
}

static void free_range(gpu *g, gpu_range *range) {
    if (range->structure)
        g->vk.DestroyAccelerationStructureKHR(g->device, range->structure, g->host.host_allocator);
    if (range->queries)
        g->vk.DestroyQueryPool(g->device, range->queries, g->host.host_allocator);
    gpu_block *block = range->block;
    gpu_range *before = NULL, **link = &block->holes;
    for (; *link && (*link)->offset < range->offset; link = &(*link)->next)
        before = *link;
    range->next = *link;
    *link = range;
    merge_with_next(g, block, range);
    if (before)
        merge_with_next(g, block, before);
    block->range_count--;
}

static void free_finished_ranges(gpu *g) {
    for (gpu_range **link = &g->retired; *link;) {
        gpu_range *range = *link;
        if (range->last_frame > g->finished_frame) {
            link = &range->next;
        } else {
            *link = range->next;
            free_range(g, range);
        }
    }
}

typedef enum keeping {
    KEEP_NONE,
    KEEP_SPARES, // One ordinary block of each heap stays, so that steady frames allocate nothing.
    KEEP_IDLE,   // So do as many others as may be idle.
} keeping;

static void destroy_empty_blocks(gpu *g, keeping keeps) {
    bool has_spare[GPU_HEAPS] = {0};
    VkDeviceSize idle[GPU_HEAPS] = {0};
    for (gpu_block **link = &g->blocks; *link;) {
        gpu_block *block = *link;
        gpu_heap heap = block->heap;
        bool stays = block->range_count > 0;
        if (!stays && keeps != KEEP_NONE && block->size <= BLOCK_SIZE && !has_spare[heap]) {
            stays = has_spare[heap] = true;
        } else if (!stays && keeps == KEEP_IDLE) {
            stays =
                idle[heap] + block->size <= (heap == GPU_HEAP_DEVICE ? IDLE_DEVICE_BYTES : IDLE_MAPPED_BYTES);
            idle[heap] += stays ? block->size : 0;
        }
        if (stays) {
            link = &block->next;
        } else {
            *link = block->next;
            destroy_block(g, block);
        }
    }
}

void gn_gpu_collect(gpu *g) {
    free_finished_ranges(g);
    destroy_empty_blocks(g, KEEP_SPARES);
}

void gn_gpu_recycle(gpu *g) {
    free_finished_ranges(g);
    destroy_empty_blocks(g, KEEP_IDLE);
}

void gn_gpu_destroy_memory(gpu *g) {
    gn_gpu_finish_frames(g);
    destroy_empty_blocks(g, KEEP_NONE);
}
