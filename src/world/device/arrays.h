// The arrays in the application's device buffers, as kernels read them.
#ifndef GNOMON_WORLD_DEVICE_ARRAYS_H
#define GNOMON_WORLD_DEVICE_ARRAYS_H

#include "gpu/types.h"

#define CHANNEL_FLOAT 0u
#define CHANNEL_SNORM 1u
#define CHANNEL_UNORM 2u

// An element is a run of channels, of which none straddles two words.
STRUCT(device_array) {
    POINTER(const_words) first; // It is null if there is no such array, and need not start a word.
    u32 stride;                 // in bytes
    u32 channel_bits, channel_kind, unused;
};
ASSERT_SIZE(device_array, 24)

STRUCT(device_vertices) {
    device_array positions, normals;
    vec3 scale, offset; // of the positions
};
ASSERT_SIZE(device_vertices, 72)

#ifndef VULKAN

#include "gpu/gpu.h"

// What the application has said of an array.
typedef struct array_desc {
    const char *name; // Messages call the fields `name`s, `name`_stride and `name`_format.
    VkDeviceAddress first;
    uint32_t stride, channels;
    VkFormat format;
} array_desc;

// These check what they describe. `owner` is the parameter that holds all but the strides, for messages.
gn_result gn_describe_array(const gpu *g, const char *owner, array_desc d, device_array *array);
gn_result gn_describe_vertices(const gpu *g, const char *owner, const gn_deform_desc *d,
                               device_vertices *vertices);

#endif

#endif
