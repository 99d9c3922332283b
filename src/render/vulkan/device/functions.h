// The table of the Vulkan functions that the renderer calls besides those of gpu/functions.h.
#ifndef GNOMON_VULKAN_DEVICE_FUNCTIONS_H
#define GNOMON_VULKAN_DEVICE_FUNCTIONS_H

#include <vulkan/vulkan_core.h>

#define VULKAN_CORE_FUNCTIONS(X)              \
    X(AllocateCommandBuffers)                 \
    X(BeginCommandBuffer)                     \
    X(BindImageMemory)                        \
    X(CmdBeginRendering)                      \
    X(CmdBindIndexBuffer)                     \
    X(CmdCopyBufferToImage)                   \
    X(CmdDrawIndexedIndirect)                 \
    X(CmdEndRendering)                        \
    X(CmdSetCullMode)                         \
    X(CmdSetDepthBias)                        \
    X(CmdSetFrontFace)                        \
    X(CmdSetScissor)                          \
    X(CmdSetViewport)                         \
    X(CreateCommandPool)                      \
    X(CreateDevice)                           \
    X(CreateFence)                            \
    X(CreateGraphicsPipelines)                \
    X(CreateImage)                            \
    X(CreateImageView)                        \
    X(CreateSemaphore)                        \
    X(DestroyCommandPool)                     \
    X(DestroyDevice)                          \
    X(DestroyFence)                           \
    X(DestroyImage)                           \
    X(DestroyImageView)                       \
    X(DestroyInstance)                        \
    X(DestroySemaphore)                       \
    X(DeviceWaitIdle)                         \
    X(EndCommandBuffer)                       \
    X(EnumerateDeviceExtensionProperties)     \
    X(EnumeratePhysicalDevices)               \
    X(GetDeviceQueue)                         \
    X(GetImageMemoryRequirements)             \
    X(GetPhysicalDeviceFeatures)              \
    X(GetPhysicalDeviceImageFormatProperties) \
    X(GetPhysicalDeviceMemoryProperties)      \
    X(GetPhysicalDeviceProperties)            \
    X(GetPhysicalDeviceQueueFamilyProperties) \
    X(QueueSubmit)                            \
    X(ResetFences)                            \
    X(WaitForFences)

// These are null if the instance lacks their extension.
#define VULKAN_EXTENSION_FUNCTIONS(X)          \
    X(AcquireNextImageKHR)                     \
    X(CreateDebugUtilsMessengerEXT)            \
    X(CreateSwapchainKHR)                      \
    X(DestroyDebugUtilsMessengerEXT)           \
    X(DestroySurfaceKHR)                       \
    X(DestroySwapchainKHR)                     \
    X(GetPhysicalDeviceSurfaceCapabilitiesKHR) \
    X(GetPhysicalDeviceSurfaceFormatsKHR)      \
    X(GetPhysicalDeviceSurfaceSupportKHR)      \
    X(GetSwapchainImagesKHR)                   \
    X(QueuePresentKHR)

typedef struct vulkan_functions {
    PFN_vkGetInstanceProcAddr GetInstanceProcAddr;
#define VULKAN_DECLARE(name) PFN_vk##name name;
    VULKAN_CORE_FUNCTIONS(VULKAN_DECLARE)
    VULKAN_EXTENSION_FUNCTIONS(VULKAN_DECLARE)
#undef VULKAN_DECLARE
} vulkan_functions;

#endif
