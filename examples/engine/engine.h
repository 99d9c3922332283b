// A stand-in for your own Vulkan renderer: a device, a frame loop, buffers and images. It does not use
// gnomon, renders offscreen, and exits on any failure.
#ifndef EXAMPLES_ENGINE_H
#define EXAMPLES_ENGINE_H

#include <stdbool.h>
#include <vulkan/vulkan_core.h>

#define FRAMES_IN_FLIGHT 2
#define PUSH_BYTES 128
#define SHADER(words) ((shader){words, sizeof(words)})
#define COUNT_OF(array) ((uint32_t)(sizeof(array) / sizeof *(array)))
#define VULKAN(call) check_vulkan(call, #call)

typedef struct engine {
    VkInstance instance;
    VkPhysicalDevice physical_device;
    VkDeviceQueueCreateInfo queue_info;
    VkDeviceCreateInfo device_info; // It points to the caller's extensions and features.
    VkDevice device;
    VkQueue queue;
    VkCommandPool pool;
    VkCommandBuffer commands[FRAMES_IN_FLIGHT];
    VkFence fences[FRAMES_IN_FLIGHT];
    uint32_t slot; // The index of the current frame's command buffer and fence.
} engine;

// A buffer that stays mapped and has a device address.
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
    VkImageLayout layout; // The layout that the commands recorded so far leave it in.
} image;

typedef struct shader {
    const uint32_t *words;
    size_t size;
} shader;

// A compute pipeline that takes only push constants.
typedef struct kernel {
    VkPipelineLayout layout;
    VkPipeline pipeline;
} kernel;

typedef struct descriptors {
    VkDescriptorSetLayout layout;
    VkDescriptorPool pool;
    VkDescriptorSet set;
} descriptors;

void check_vulkan(VkResult result, const char *call);

// Creates the instance and chooses a physical device, preferring a GPU.
void engine_open(engine *e);

// `features` is a pNext chain that includes `vulkan13`, in which the engine enables its own features.
void engine_create_device(engine *e, const void *features, VkPhysicalDeviceVulkan13Features *vulkan13,
                          const char *const *extensions, uint32_t extension_count);
void engine_close(engine *e);

// Waits for the frame that began FRAMES_IN_FLIGHT calls earlier, and begins a command buffer.
VkCommandBuffer engine_begin_frame(engine *e);
void engine_submit(engine *e);

// Creates a buffer with a copy of `data`, unless that is null.
buffer buffer_create(const engine *e, const void *data, VkDeviceSize size);
void buffer_destroy(const engine *e, const buffer *b);

image image_create(const engine *e, VkFormat format, VkExtent2D size, VkImageUsageFlags usage);
void image_destroy(const engine *e, const image *i);

// Records a pipeline barrier that changes the image's layout and orders all earlier use before `stage`.
void image_barrier(VkCommandBuffer commands, image *i, VkImageLayout layout, VkPipelineStageFlags2 stage);

// Records a pipeline barrier that orders all earlier use of any buffer before `stage`.
void memory_barrier(VkCommandBuffer commands, VkPipelineStageFlags2 stage);

// Creates a set for a fragment shader, which binds up to 7 sampled images in order, and then a storage
// buffer.
descriptors descriptors_create(const engine *e, const image *images, uint32_t image_count,
                               const buffer *last);
void descriptors_destroy(const engine *e, const descriptors *d);

// The caller destroys the stage's module, which is null for a shader with no words.
VkPipelineShaderStageCreateInfo stage_create(const engine *e, VkShaderStageFlagBits stage, shader code);

kernel kernel_create(const engine *e, shader code);
void kernel_destroy(const engine *e, const kernel *k);
void kernel_run(const kernel *k, VkCommandBuffer commands, uint32_t groups_x, uint32_t groups_y,
                const void *push, uint32_t push_size);

// Saves an image of 1 or 4 bytes per texel as a PPM file. The GPU is idle afterwards.
void image_save(engine *e, image *i, const char *path);

#endif
