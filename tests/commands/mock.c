#include "mock.h"

#include <stdio.h>
#include <stdlib.h>

#pragma GCC diagnostic ignored "-Wunused-parameter" // Vulkan gives the signatures.
// NOLINTBEGIN(misc-unused-parameters,clang-diagnostic-unused-parameter,bugprone-macro-parentheses)

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))
#define HANDLE_SIZE 41 // No other upload is as long as three of these, so that length marks a binding table.
#define SHADER_ACCESSES (VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT)
#define TRANSFER_ACCESSES (VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT)

enum {
    DEVICE_MEMORY,
    UPLOAD_MEMORY,
    READBACK_MEMORY,
    MEMORY_TYPES
};

// Every handle points to one of these.
typedef struct object {
    bool is_named;
    VkDeviceSize size;
    uint32_t memory_type;
    void *mapped;
    uint64_t constants; // a hash of them
} object;

mock_device mock;

static void check(bool is_right, const char *fault) {
    if (!is_right && !mock.fault[0])
        snprintf(mock.fault, sizeof mock.fault, "%s, after %.150s", fault,
                 mock.labels + (strlen(mock.labels) > 150 ? strlen(mock.labels) - 150 : 0));
}

static bool admit(void) {
    return mock.countdown-- != 0;
}

static void *allocate(void *user, size_t size, size_t alignment, VkSystemAllocationScope scope) {
    if (!admit())
        return NULL;
    mock.alive++;
    return malloc(size);
}

static void release(void *user, void *memory) {
    mock.alive -= memory != NULL;
    free(memory);
}

// ---- Objects ----

static VkResult create(void *handle, object made) {
    object *copy = allocate(NULL, sizeof made, 0, 0);
    memcpy(handle, (void *)&copy, sizeof(uint64_t));
    if (!copy)
        return VK_ERROR_OUT_OF_HOST_MEMORY;
    *copy = made;
    mock.unnamed += !made.is_named;
    return VK_SUCCESS;
}

static void destroy(object *gone) {
    if (gone) {
        mock.unnamed -= !gone->is_named;
        free(gone->mapped);
    }
    release(NULL, gone);
}

#define OBJECT(create_name, destroy_name, info_type, type, ...)                                      \
    static VkResult create_name(VkDevice device, const info_type *info,                              \
                                const VkAllocationCallbacks *callbacks, type *handle) {              \
        return create((void *)handle, (object){__VA_ARGS__});                                        \
    }                                                                                                \
    static void destroy_name(VkDevice device, type handle, const VkAllocationCallbacks *callbacks) { \
        destroy((object *)handle);                                                                   \
    }
#define CREATED(name, ...) OBJECT(Create##name, Destroy##name, Vk##name##CreateInfo, Vk##name, __VA_ARGS__)

CREATED(Buffer, .size = info->size)
CREATED(DescriptorPool, 0)
CREATED(DescriptorSetLayout, 0)
CREATED(PipelineLayout, 0)
CREATED(QueryPool, 0)
CREATED(ShaderModule, .is_named = true)
OBJECT(CreateAccelerationStructureKHR, DestroyAccelerationStructureKHR, VkAccelerationStructureCreateInfoKHR,
       VkAccelerationStructureKHR, 0)
OBJECT(AllocateMemory, FreeMemory, VkMemoryAllocateInfo, VkDeviceMemory, .size = info->allocationSize,
       .memory_type = info->memoryTypeIndex)

static VkResult create_pipeline(const VkSpecializationInfo *info, VkPipeline *pipeline) {
    const uint32_t *constants = info->pData;
    object made = {0};
    for (uint32_t i = 0; i < info->mapEntryCount; i++)
        made.constants = made.constants * 31 + constants[i];
    VkResult result = create((void *)pipeline, made);
    mock.pipelines += result == VK_SUCCESS;
    return result;
}

static VkResult CreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                       const VkComputePipelineCreateInfo *info,
                                       const VkAllocationCallbacks *callbacks, VkPipeline *pipeline) {
    return create_pipeline(info->stage.pSpecializationInfo, pipeline);
}

static VkResult CreateRayTracingPipelinesKHR(VkDevice device, VkDeferredOperationKHR deferred,
                                             VkPipelineCache cache, uint32_t count,
                                             const VkRayTracingPipelineCreateInfoKHR *info,
                                             const VkAllocationCallbacks *callbacks, VkPipeline *pipeline) {
    return create_pipeline(info->pStages->pSpecializationInfo, pipeline);
}

static void DestroyPipeline(VkDevice device, VkPipeline pipeline, const VkAllocationCallbacks *callbacks) {
    destroy((object *)pipeline);
}

static VkResult succeed(void) {
    return admit() ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

static void ignore(void) {
}

static VkResult MapMemory(VkDevice device, VkDeviceMemory memory, VkDeviceSize offset, VkDeviceSize size,
                          VkMemoryMapFlags flags, void **mapped) {
    *mapped = ((object *)memory)->mapped = calloc(((object *)memory)->size, 1);
    return succeed();
}

static VkResult BindBufferMemory(VkDevice device, VkBuffer buffer, VkDeviceMemory memory,
                                 VkDeviceSize offset) {
    ((object *)buffer)->memory_type = ((object *)memory)->memory_type;
    return succeed();
}

static void GetBufferMemoryRequirements(VkDevice device, VkBuffer buffer, VkMemoryRequirements *needs) {
    *needs = (VkMemoryRequirements){((object *)buffer)->size, 256, (1u << MEMORY_TYPES) - 1};
}

static VkDeviceAddress any_address(void) {
    return 1u << 20;
}

static void GetAccelerationStructureBuildSizesKHR(VkDevice device, VkAccelerationStructureBuildTypeKHR type,
                                                  const VkAccelerationStructureBuildGeometryInfoKHR *info,
                                                  const uint32_t *counts,
                                                  VkAccelerationStructureBuildSizesInfoKHR *sizes) {
    sizes->accelerationStructureSize = sizes->buildScratchSize = sizes->updateScratchSize =
        256 + 64 * (VkDeviceSize)counts[0];
}

static VkResult GetQueryPoolResults(VkDevice device, VkQueryPool pool, uint32_t first, uint32_t count,
                                    size_t size, void *data, VkDeviceSize stride, VkQueryResultFlags flags) {
    for (uint32_t i = 0; i < count; i++)
        memcpy((char *)data + i * stride, &(uint64_t){256}, sizeof(uint64_t));
    return succeed();
}

// ---- Commands ----

static VkAccessFlags accesses_of(work_kind kind, work_kind earlier) {
    VkAccessFlags structures = earlier == WORK_BUILD ? VK_ACCESS_ACCELERATION_STRUCTURE_READ_BIT_KHR : 0;
    if (earlier == WORK_FRAGMENTS)
        return 0;
    if (kind == WORK_BUILD)
        return VK_ACCESS_ACCELERATION_STRUCTURE_WRITE_BIT_KHR | VK_ACCESS_SHADER_READ_BIT | structures;
    return kind == WORK_COPY ? TRANSFER_ACCESSES : SHADER_ACCESSES | structures;
}

static void check_work(work_kind kind) {
    check(mock.lacks_debug_utils || mock.label_depth > 0, "a command has no label");
    for (work_kind other = 0; other < WORK_KINDS; other++) {
        if (other == WORK_TABLE && kind != WORK_LAUNCH)
            continue;
        VkAccessFlags accesses = accesses_of(kind, other);
        if (other != WORK_FRAGMENTS || mock.call == CALL_MASK)
            check(follows(&mock.hazards.earlier[other], stage_of(kind), accesses),
                  "a command races an earlier call");
        // A call's uploads go to different places.
        if (mock.call >= CALL_VIEW && (kind != WORK_COPY || other != WORK_COPY))
            check(follows(&mock.hazards.current[other], stage_of(kind), accesses),
                  "a command races its own call");
    }
}

static void add_work(work_kind kind) {
    check_work(kind);
    hazards_add_work(&mock.hazards, kind);
}

static void add_indirect_work(work_kind kind) {
    for (work_kind other = 0; other < WORK_TABLE; other++)
        check(follows(&mock.hazards.current[other], VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT,
                      VK_ACCESS_INDIRECT_COMMAND_READ_BIT),
              "an indirect command's size is read too early");
    add_work(kind);
}

static void add_copy(void) {
    add_work(WORK_COPY);
}

static void add_kernel(void) {
    add_work(WORK_KERNEL);
}

static void add_build(void) {
    add_work(WORK_BUILD);
}

static void add_indirect_kernel(void) {
    add_indirect_work(WORK_KERNEL);
}

static void add_indirect_launch(void) {
    add_indirect_work(WORK_LAUNCH);
}

static void CmdBindPipeline(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline) {
    mock.bound_kernels = mock.bound_kernels * 33 + ((object *)pipeline)->constants;
}

// Only the CPU reads what is copied back, so no later command need wait for it.
static void CmdCopyBuffer(VkCommandBuffer commands, VkBuffer from, VkBuffer to, uint32_t count,
                          const VkBufferCopy *regions) {
    if (((object *)to)->memory_type == READBACK_MEMORY)
        check_work(WORK_COPY);
    else if (regions->size == 3 * (VkDeviceSize)HANDLE_SIZE)
        hazards_add_work(&mock.hazards, WORK_TABLE);
    else
        add_copy();
}

// A barrier may name only what the enabled features allow.
static void check_scope(VkPipelineStageFlags stages, VkAccessFlags accesses) {
    bool has_queries = mock.enabled_tracers >> GN_TRACER_QUERY & 1;
    bool has_launches = mock.enabled_tracers >> GN_TRACER_PIPELINE & 1;
    check(has_launches || !(stages & stage_of(WORK_LAUNCH)),
          "a barrier names launches, which are not enabled");
    check(has_queries || has_launches || !(stages & stage_of(WORK_BUILD)),
          "a barrier names builds, which are not enabled");
    check(has_queries || !(stages & stage_of(WORK_KERNEL)) ||
              !(accesses & VK_ACCESS_ACCELERATION_STRUCTURE_READ_BIT_KHR),
          "a barrier lets kernels read structures, without ray queries");
}

static void CmdPipelineBarrier(VkCommandBuffer commands, VkPipelineStageFlags from, VkPipelineStageFlags to,
                               VkDependencyFlags flags, uint32_t count, const VkMemoryBarrier *barrier,
                               uint32_t buffer_count, const VkBufferMemoryBarrier *buffers,
                               uint32_t image_count, const VkImageMemoryBarrier *images) {
    check_scope(from, barrier->srcAccessMask);
    check_scope(to, barrier->dstAccessMask);
    mock.barriers_from_all += (from & VK_PIPELINE_STAGE_ALL_COMMANDS_BIT) != 0;
    mock.barriers_to_all += (to & VK_PIPELINE_STAGE_ALL_COMMANDS_BIT) != 0;
    mock.full_barriers += (from & to & VK_PIPELINE_STAGE_ALL_COMMANDS_BIT) != 0;
    mock.stages |= from | to;
    hazards_add_barrier(&mock.hazards, from, to, barrier);
}

void mock_begin_call(call_kind call) {
    mock.call = call;
    hazards_add_work(&mock.hazards, WORK_FRAGMENTS);
    hazards_begin_call(&mock.hazards);
}

gn_result mock_end_call(gn_result result) {
    check(mock.label_depth == 0, "a label is left open");
    for (work_kind kind = 0; kind < WORK_KINDS && mock.call != CALL_WORLD; kind++)
        check(follows(&mock.hazards.current[kind], stage_of(WORK_FRAGMENTS), SHADER_ACCESSES),
              "a call's results are not visible to the host's shaders");
    return result;
}

// ---- VK_EXT_debug_utils ----

static void add_to_labels(const char *start, const char *name) {
    size_t length = strlen(mock.labels);
    if (length > sizeof mock.labels - 64)
        length = 0;
    snprintf(mock.labels + length, sizeof mock.labels - length, "%s%s", start, name);
}

static void CmdBeginDebugUtilsLabelEXT(VkCommandBuffer commands, const VkDebugUtilsLabelEXT *label) {
    mock.label_depth++;
    add_to_labels("[", label->pLabelName);
}

static void CmdEndDebugUtilsLabelEXT(VkCommandBuffer commands) {
    check(mock.label_depth-- > 0, "a label of the host's is closed");
    add_to_labels("]", "");
}

static VkResult SetDebugUtilsObjectNameEXT(VkDevice device, const VkDebugUtilsObjectNameInfoEXT *info) {
    object *named;
    memcpy((void *)&named, &info->objectHandle, sizeof info->objectHandle);
    check(strncmp(info->pObjectName, "gnomon: ", 8) == 0, "a name does not say whose it is");
    if (info->objectType == VK_OBJECT_TYPE_PIPELINE)
        snprintf(mock.last_name, sizeof mock.last_name, "%s", info->pObjectName);
    mock.unnamed -= !named->is_named;
    named->is_named = true;
    return succeed();
}

// ---- The physical device ----

static VkResult EnumerateDeviceExtensionProperties(VkPhysicalDevice device, const char *layer,
                                                   uint32_t *count, VkExtensionProperties *extensions) {
    static const VkExtensionProperties all[] = {{VK_KHR_RAY_QUERY_EXTENSION_NAME, 1},
                                                {VK_KHR_RAY_TRACING_PIPELINE_EXTENSION_NAME, 1},
                                                {VK_KHR_ACCELERATION_STRUCTURE_EXTENSION_NAME, 1},
                                                {VK_KHR_DEFERRED_HOST_OPERATIONS_EXTENSION_NAME, 1}};
    *count = mock.lacks_rays ? 0 : COUNT_OF(all);
    if (extensions)
        memcpy(extensions, all, *count * sizeof *all);
    return VK_SUCCESS;
}

static void GetPhysicalDeviceMemoryProperties(VkPhysicalDevice device,
                                              VkPhysicalDeviceMemoryProperties *memory) {
    VkMemoryPropertyFlags mapped = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    memory->memoryTypeCount = MEMORY_TYPES;
    memory->memoryTypes[DEVICE_MEMORY].propertyFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
    memory->memoryTypes[UPLOAD_MEMORY].propertyFlags = mapped;
    memory->memoryTypes[READBACK_MEMORY].propertyFlags = mapped | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
}

#define IS(next, name) ((next) && (next)->sType == VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_##name)

static void GetPhysicalDeviceProperties2(VkPhysicalDevice device, VkPhysicalDeviceProperties2 *all) {
    uint32_t lanes = mock.is_lavapipe ? 8 : 32;
    VkBaseOutStructure *next = all->pNext;
    all->properties = (VkPhysicalDeviceProperties){
        .apiVersion = VK_API_VERSION_1_3,
        .driverVersion = VK_MAKE_API_VERSION(0, 26, 0, 0),
        .deviceType = mock.is_lavapipe ? VK_PHYSICAL_DEVICE_TYPE_CPU : VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU};
    if (IS(next, VULKAN_1_1_PROPERTIES)) {
        VkPhysicalDeviceVulkan11Properties *p = all->pNext;
        p->subgroupSize = lanes;
        p->subgroupSupportedOperations = ~0u;
        p->maxMemoryAllocationSize = UINT32_MAX;
    } else if (IS(next, VULKAN_1_2_PROPERTIES)) {
        VkPhysicalDeviceVulkan12Properties *p = all->pNext;
        p->driverID = mock.is_lavapipe ? VK_DRIVER_ID_MESA_LLVMPIPE : VK_DRIVER_ID_NVIDIA_PROPRIETARY;
    } else if (IS(next, VULKAN_1_3_PROPERTIES)) {
        ((VkPhysicalDeviceVulkan13Properties *)next)->maxBufferSize = mock.largest_buffer;
    } else if (IS(next, RAY_TRACING_PIPELINE_PROPERTIES_KHR)) {
        VkPhysicalDeviceRayTracingPipelinePropertiesKHR *p = all->pNext;
        p->shaderGroupHandleSize = p->shaderGroupBaseAlignment = HANDLE_SIZE;
    }
}

static PFN_vkVoidFunction find_function(const char *name);

static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice device, const char *name) {
    return find_function(name);
}

static PFN_vkVoidFunction GetInstanceProcAddr(VkInstance instance, const char *name) {
    return find_function(name);
}

// A function that needs none of its arguments stands in for several. The library asks for features that it
// has set already, so it finds them all.
static PFN_vkVoidFunction find_function(const char *name) {
#define AS(name, function) \
    { "vk" #name, (PFN_vkVoidFunction)function }
#define OWN(name) AS(name, name)
#define PAIR(name) OWN(Create##name), OWN(Destroy##name)
    static const struct {
        const char *name;
        PFN_vkVoidFunction function;
    } functions[] = {
        PAIR(AccelerationStructureKHR),
        PAIR(Buffer),
        PAIR(DescriptorPool),
        PAIR(DescriptorSetLayout),
        PAIR(PipelineLayout),
        PAIR(QueryPool),
        PAIR(ShaderModule),
        OWN(AllocateMemory),
        OWN(BindBufferMemory),
        OWN(CmdBeginDebugUtilsLabelEXT),
        OWN(CmdCopyBuffer),
        OWN(CmdEndDebugUtilsLabelEXT),
        OWN(CmdPipelineBarrier),
        OWN(CreateComputePipelines),
        OWN(CreateRayTracingPipelinesKHR),
        OWN(DestroyPipeline),
        OWN(EnumerateDeviceExtensionProperties),
        OWN(FreeMemory),
        OWN(GetAccelerationStructureBuildSizesKHR),
        OWN(GetBufferMemoryRequirements),
        OWN(GetDeviceProcAddr),
        OWN(GetPhysicalDeviceMemoryProperties),
        OWN(GetPhysicalDeviceProperties2),
        OWN(GetQueryPoolResults),
        OWN(MapMemory),
        OWN(SetDebugUtilsObjectNameEXT),
        AS(AllocateDescriptorSets, succeed),
        AS(GetRayTracingShaderGroupHandlesKHR, succeed),
        AS(ResetDescriptorPool, succeed),
        AS(GetAccelerationStructureDeviceAddressKHR, any_address),
        AS(GetBufferDeviceAddress, any_address),
        AS(CmdBuildAccelerationStructuresKHR, add_build),
        AS(CmdCopyAccelerationStructureKHR, add_build),
        AS(CmdWriteAccelerationStructuresPropertiesKHR, add_build),
        AS(CmdDispatch, add_kernel),
        AS(CmdDispatchIndirect, add_indirect_kernel),
        AS(CmdTraceRaysIndirectKHR, add_indirect_launch),
        AS(CmdFillBuffer, add_copy),
        AS(CmdUpdateBuffer, add_copy),
        AS(CmdBindDescriptorSets, ignore),
        OWN(CmdBindPipeline),
        AS(CmdPushConstants, ignore),
        AS(CmdResetQueryPool, ignore),
        AS(CmdWriteTimestamp, ignore),
        AS(GetPhysicalDeviceFeatures2, ignore),
        AS(UpdateDescriptorSets, ignore),
    };
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (strcmp(functions[i].name, name) == 0)
            return mock.lacks_debug_utils && strstr(name, "DebugUtils") ? NULL : functions[i].function;
    return NULL;
}

static void remember(void *user, const char *message) {
    snprintf(mock.message, sizeof mock.message, "%s", message);
}

gn_context_desc mock_open(void) {
    static const VkAllocationCallbacks allocator = {.pfnAllocation = allocate, .pfnFree = release};
    mock = (mock_device){.largest_buffer = UINT32_MAX, .countdown = -1};
    gn_context_desc desc = gn_default_context();
    desc.get_instance_proc_addr = GetInstanceProcAddr;
    desc.instance = MOCK_HANDLE(VkInstance);
    desc.physical_device = MOCK_HANDLE(VkPhysicalDevice);
    desc.device = MOCK_HANDLE(VkDevice);
    desc.host_allocator = &allocator;
    desc.log = remember;
    return desc;
}

// NOLINTEND(misc-unused-parameters,clang-diagnostic-unused-parameter,bugprone-macro-parentheses)
