// A graphics pipeline that draws either the scene, with depth, or one full-screen triangle.
#ifndef EXAMPLES_PASS_H
#define EXAMPLES_PASS_H

#include "engine.h"
#include "scene.h"

#define MAX_TARGETS 4

typedef struct pass_desc {
    const scene *scene; // If it is null, the pass draws a full-screen triangle.
    shader fragment;    // Without a fragment shader, the pass draws only depth.
    VkDescriptorSetLayout set_layout;
    uint32_t target_count;
    const VkFormat *formats;
} pass_desc;

typedef struct pass {
    pass_desc desc;
    VkPipelineLayout layout;
    VkPipeline pipeline;
    buffer vertices[SHAPE_COUNT], indices[SHAPE_COUNT];
} pass;

pass pass_create(const engine *e, pass_desc desc);
void pass_destroy(const engine *e, const pass *p);

// Both functions clear their targets to zero. pass_draw_scene runs scene.vert, and pass_cover cover.vert.
void pass_draw_scene(const pass *p, VkCommandBuffer commands, const camera *c, image *targets, image *depth);
void pass_cover(const pass *p, VkCommandBuffer commands, image *target, VkDescriptorSet set, const void *push,
                uint32_t push_size);

#endif
