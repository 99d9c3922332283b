// What any Vulkan renderer has already: a device, a frame loop, buffers and images. It knows nothing of
// shadows, draws to no window, and exits on any failure.
#ifndef EXAMPLES_ENGINE_H
#define EXAMPLES_ENGINE_H

#include <stdbool.h>
#include <vulkan/vulkan_core.h>

#define FRAMES_IN_FLIGHT 2
#define COUNT_OF(array) ((uint32_t)(sizeof(array) / sizeof *(array)))
#define VULKAN(call) check_vulkan(call, #call)

typedef struct engine {
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDeviceQueueCreateInfo queue_info;
    VkDeviceCreateInfo device_info; // the extensions and features in it are the caller's
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands[FRAMES_IN_FLIGHT];
    VkFence fences[FRAMES_IN_FLIGHT];
    uint32_t slot; // of the frame being recorded
} engine;

// Mapped, and with an address.
typedef struct buffer {
    VkBuffer handle;
    VkDeviceMemory memory;
    VkDeviceAddress address;
    void *mapped;
} buffer;

typedef struct image {
    VkImage handle;
    VkDeviceMemory memory;
    VkImageView view;
    VkFormat format;
    VkExtent2D size;
    VkImageLayout layout; // after the commands so far
} image;

void check_vulkan(VkResult result, const char *call);

// Makes the instance and chooses a device: a GPU if there is one.
void engine_open(engine *e);

// `features` heads a chain that holds `vulkan13`, in which the engine enables what it needs itself.
void engine_create_device(engine *e, const void *features, VkPhysicalDeviceVulkan13Features *vulkan13,
                          const char *const *extensions, uint32_t extension_count);
void engine_close(engine *e);

// Waits for the frame that began FRAMES_IN_FLIGHT calls ago.
VkCommandBuffer engine_begin_frame(engine *e);
void engine_submit(engine *e);

// `data` may be null.
buffer buffer_create(const engine *e, const void *data, VkDeviceSize size);
void buffer_destroy(const engine *e, const buffer *b);

image image_create(const engine *e, VkFormat format, VkExtent2D size, VkImageUsageFlags usage);
void image_destroy(const engine *e, const image *i);

// Orders all earlier use of an image before its use at `stage`, in a new layout.
void image_barrier(VkCommandBuffer commands, image *i, VkImageLayout layout, VkPipelineStageFlags2 stage);

// Writes an image of 1 or 4 bytes a texel as a PPM file, and leaves the GPU idle.
void image_save(engine *e, image *i, const char *path);

#endif
