// The render targets of one frame in flight, and the descriptor set through which lighting reads them.
#ifndef EXAMPLES_DEFERRED_TARGETS_H
#define EXAMPLES_DEFERRED_TARGETS_H

#include "engine/engine.h"

enum {
    ALBEDO,
    NORMAL,
    SURFACE_NORMALS,
    DEPTH,
    PICTURE,
    TARGET_COUNT,
};

extern const VkFormat target_formats[TARGET_COUNT];

typedef struct targets {
    image images[TARGET_COUNT];
    VkDescriptorPool pool;
    VkDescriptorSet set;
} targets;

VkDescriptorSetLayout targets_create_layout(const engine *e);

// Creates or resizes the targets. `t` must be zeroed at first, and the last frame that used it must be done.
void targets_resize(const engine *e, targets *t, VkDescriptorSetLayout layout, VkExtent2D size);
void targets_destroy(const engine *e, const targets *t);

// Records the barriers that let gnomon's compute shaders and the lighting pass read the G-buffer.
void targets_finish_gbuffer(targets *t, VkCommandBuffer commands);

#endif
