#include "spy.h"

#include "ledger.h"
#include "measure.h"

#include <stdatomic.h>

#define MAX_BLOCKS 4096

// Other threads allocate from the heap and compile. Only the one that records does the rest.
static atomic_uint_least64_t host_bytes, compiles;
static tally seen;
static struct {
    VkDeviceMemory memory;
    VkDeviceSize size;
} blocks[MAX_BLOCKS];

#define SPIED_FUNCTIONS(X)               \
    X(AllocateMemory)                    \
    X(FreeMemory)                        \
    X(MapMemory)                         \
    X(CreateComputePipelines)            \
    X(CreateRayTracingPipelinesKHR)      \
    X(DestroyPipeline)                   \
    X(CreateAccelerationStructureKHR)    \
    X(CmdBuildAccelerationStructuresKHR) \
    X(CmdDispatch)                       \
    X(CmdDispatchIndirect)               \
    X(CmdPipelineBarrier)

static struct {
#define DECLARE(name) PFN_vk##name name;
    SPIED_FUNCTIONS(DECLARE)
} driver;

#define ITEMISED(name, assignment, ...)                                   \
    do {                                                                  \
        double start_ms = clock_ms(CLOCK_MONOTONIC);                      \
        assignment driver.name(__VA_ARGS__);                              \
        ledger_itemise("vk" #name, clock_ms(CLOCK_MONOTONIC) - start_ms); \
    } while (0)

static uint32_t find_block(VkDeviceMemory memory) {
    uint32_t i = 0;
    while (i < MAX_BLOCKS && blocks[i].memory != memory)
        i++;
    return i;
}

static VkResult spy_AllocateMemory(VkDevice device, const VkMemoryAllocateInfo *info,
                                   const VkAllocationCallbacks *host, VkDeviceMemory *memory) {
    VkResult result = VK_ERROR_TOO_MANY_OBJECTS;
    uint32_t i = find_block(VK_NULL_HANDLE);
    if (i < MAX_BLOCKS)
        ITEMISED(AllocateMemory, result =, device, info, host, memory);
    if (result == VK_SUCCESS) {
        blocks[i].memory = *memory;
        seen.device_bytes += blocks[i].size = info->allocationSize;
    }
    return result;
}

static void spy_FreeMemory(VkDevice device, VkDeviceMemory memory, const VkAllocationCallbacks *host) {
    uint32_t i = find_block(memory);
    if (memory && i < MAX_BLOCKS) {
        seen.device_bytes -= blocks[i].size;
        blocks[i].memory = VK_NULL_HANDLE;
    }
    ITEMISED(FreeMemory, , device, memory, host);
}

static VkResult spy_MapMemory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
                              VkMemoryMapFlags flags, void **mapped) {
    VkResult result;
    ITEMISED(MapMemory, result =, device, memory, offset, size, flags, mapped);
    return result;
}

// Pipelines keep to the driver's own heap, since lavapipe frees a ray-tracing one there whatever made it.
static VkResult spy_CreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                           const VkComputePipelineCreateInfo *infos,
                                           const VkAllocationCallbacks *host, VkPipeline *pipelines) {
    VkResult result;
    (void)host;
    compiles += count;
    ITEMISED(CreateComputePipelines, result =, device, cache, count, infos, NULL, pipelines);
    return result;
}

static VkResult spy_CreateRayTracingPipelinesKHR(VkDevice device, VkDeferredOperationKHR deferred,
                                                 VkPipelineCache cache, uint32_t count,
                                                 const VkRayTracingPipelineCreateInfoKHR *infos,
                                                 const VkAllocationCallbacks *host, VkPipeline *pipelines) {
    VkResult result;
    (void)host;
    compiles += count;
    ITEMISED(CreateRayTracingPipelinesKHR, result =, device, deferred, cache, count, infos, NULL, pipelines);
    return result;
}

static void spy_DestroyPipeline(VkDevice device, VkPipeline pipeline, const VkAllocationCallbacks *host) {
    (void)host;
    driver.DestroyPipeline(device, pipeline, NULL);
}

static VkResult spy_CreateAccelerationStructureKHR(VkDevice device,
                                                   const VkAccelerationStructureCreateInfoKHR *info,
                                                   const VkAllocationCallbacks *host,
                                                   VkAccelerationStructureKHR *structure) {
    VkResult result;
    ITEMISED(CreateAccelerationStructureKHR, result =, device, info, host, structure);
    return result;
}

static void
spy_CmdBuildAccelerationStructuresKHR(VkCommandBuffer commands, uint32_t count,
                                      const VkAccelerationStructureBuildGeometryInfoKHR *infos,
                                      const VkAccelerationStructureBuildRangeInfoKHR *const *ranges) {
    seen.structure_builds++;
    ITEMISED(CmdBuildAccelerationStructuresKHR, , commands, count, infos, ranges);
}

static void spy_CmdDispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
    seen.dispatches++;
    driver.CmdDispatch(commands, x, y, z);
}

static void spy_CmdDispatchIndirect(VkCommandBuffer commands, VkBuffer counts, VkDeviceSize offset) {
    seen.dispatches++;
    driver.CmdDispatchIndirect(commands, counts, offset);
}

static void spy_CmdPipelineBarrier(VkCommandBuffer commands, VkPipelineStageFlags from,
                                   VkPipelineStageFlags to, VkDependencyFlags flags, uint32_t count,
                                   const VkMemoryBarrier *barriers, uint32_t buffer_count,
                                   const VkBufferMemoryBarrier *buffers, uint32_t image_count,
                                   const VkImageMemoryBarrier *images) {
    seen.barriers++;
    driver.CmdPipelineBarrier(commands, from, to, flags, count, barriers, buffer_count, buffers, image_count,
                              images);
}

static PFN_vkVoidFunction get_device_proc_addr(VkDevice device, const char *wanted) {
    PFN_vkVoidFunction real = vkGetDeviceProcAddr(device, wanted);
#define INTERCEPT(name)                            \
    if (real && strcmp(wanted, "vk" #name) == 0) { \
        driver.name = (PFN_vk##name)real;          \
        return (PFN_vkVoidFunction)spy_##name;     \
    }
    SPIED_FUNCTIONS(INTERCEPT)
    return real;
}

static PFN_vkVoidFunction get_instance_proc_addr(VkInstance instance, const char *wanted) {
    return strcmp(wanted, "vkGetDeviceProcAddr") == 0 ? (PFN_vkVoidFunction)get_device_proc_addr
                                                      : vkGetInstanceProcAddr(instance, wanted);
}

// This lies just before each allocation.
typedef struct label {
    void *start;
    size_t size;
} label;

static void *allocate(void *user, size_t size, size_t alignment, VkSystemAllocationScope scope) {
    (void)user, (void)scope;
    size_t lead = alignment > sizeof(label) ? alignment : sizeof(label);
    void *start;
    if (posix_memalign(&start, lead, lead + size) != 0)
        return NULL;
    label *memory = (label *)((char *)start + lead);
    memory[-1] = (label){start, size};
    host_bytes += size;
    return memory;
}

static void release(void *user, void *memory) {
    (void)user;
    if (memory) {
        label l = ((label *)memory)[-1];
        host_bytes -= l.size;
        free(l.start);
    }
}

static void *reallocate(void *user, void *old, size_t size, size_t alignment, VkSystemAllocationScope scope) {
    void *memory = size ? allocate(user, size, alignment, scope) : NULL;
    if (memory && old) {
        size_t old_size = ((label *)old)[-1].size;
        memcpy(memory, old, old_size < size ? old_size : size);
    }
    if (memory || !size)
        release(user, old);
    return memory;
}

const VkAllocationCallbacks spy_allocator = {
    .pfnAllocation = allocate, .pfnReallocation = reallocate, .pfnFree = release};

void spy_on(gn_context_desc *desc) {
    desc->get_instance_proc_addr = get_instance_proc_addr;
    desc->host_allocator = &spy_allocator;
}

tally spy_tally(void) {
    tally now = seen;
    now.compiles = compiles;
    now.host_bytes = host_bytes;
    return now;
}
