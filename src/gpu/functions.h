// The table of Vulkan functions, which are loaded through the application's vkGetInstanceProcAddr.
#ifndef GNOMON_GPU_FUNCTIONS_H
#define GNOMON_GPU_FUNCTIONS_H

#include <vulkan/vulkan_core.h>

#define GPU_INSTANCE_FUNCTIONS(X)         \
    X(EnumerateDeviceExtensionProperties) \
    X(GetDeviceProcAddr)                  \
    X(GetPhysicalDeviceFeatures2)         \
    X(GetPhysicalDeviceMemoryProperties)  \
    X(GetPhysicalDeviceProperties2)

#define GPU_DEVICE_FUNCTIONS(X)    \
    X(AllocateDescriptorSets)      \
    X(AllocateMemory)              \
    X(BindBufferMemory)            \
    X(CmdBindDescriptorSets)       \
    X(CmdBindPipeline)             \
    X(CmdCopyBuffer)               \
    X(CmdDispatch)                 \
    X(CmdDispatchIndirect)         \
    X(CmdFillBuffer)               \
    X(CmdPipelineBarrier)          \
    X(CmdPushConstants)            \
    X(CmdResetQueryPool)           \
    X(CmdUpdateBuffer)             \
    X(CmdWriteTimestamp)           \
    X(CreateBuffer)                \
    X(CreateComputePipelines)      \
    X(CreateDescriptorPool)        \
    X(CreateDescriptorSetLayout)   \
    X(CreatePipelineLayout)        \
    X(CreateQueryPool)             \
    X(CreateShaderModule)          \
    X(DestroyBuffer)               \
    X(DestroyDescriptorPool)       \
    X(DestroyDescriptorSetLayout)  \
    X(DestroyPipeline)             \
    X(DestroyPipelineLayout)       \
    X(DestroyQueryPool)            \
    X(DestroyShaderModule)         \
    X(FreeMemory)                  \
    X(GetBufferDeviceAddress)      \
    X(GetBufferMemoryRequirements) \
    X(GetQueryPoolResults)         \
    X(MapMemory)                   \
    X(ResetDescriptorPool)         \
    X(UpdateDescriptorSets)

#define GPU_STRUCTURE_FUNCTIONS(X)                 \
    X(CmdBuildAccelerationStructuresKHR)           \
    X(CmdCopyAccelerationStructureKHR)             \
    X(CmdWriteAccelerationStructuresPropertiesKHR) \
    X(CreateAccelerationStructureKHR)              \
    X(DestroyAccelerationStructureKHR)             \
    X(GetAccelerationStructureBuildSizesKHR)       \
    X(GetAccelerationStructureDeviceAddressKHR)

#define GPU_RAY_PIPELINE_FUNCTIONS(X) \
    X(CmdTraceRaysIndirectKHR)        \
    X(CreateRayTracingPipelinesKHR)   \
    X(GetRayTracingShaderGroupHandlesKHR)

#define GPU_DEBUG_FUNCTIONS(X)    \
    X(CmdBeginDebugUtilsLabelEXT) \
    X(CmdEndDebugUtilsLabelEXT)   \
    X(SetDebugUtilsObjectNameEXT)

typedef struct gpu_functions {
#define GPU_DECLARE(name) PFN_vk##name name;
    GPU_INSTANCE_FUNCTIONS(GPU_DECLARE)
    GPU_DEVICE_FUNCTIONS(GPU_DECLARE)
    GPU_STRUCTURE_FUNCTIONS(GPU_DECLARE)
    GPU_RAY_PIPELINE_FUNCTIONS(GPU_DECLARE)
    GPU_DEBUG_FUNCTIONS(GPU_DECLARE)
#undef GPU_DECLARE
} gpu_functions;

#endif
