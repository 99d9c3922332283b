// A graphics pipeline that draws one full-screen triangle, or with depth either the scene or the caller's
// triangles.
#ifndef EXAMPLES_PASS_H
#define EXAMPLES_PASS_H

#include "engine.h"
#include "scene.h"

#define MAX_TARGETS 4
#define BOTH_STAGES (VK_SHADER_STAGE_VERTEX_BIT | VK_SHADER_STAGE_FRAGMENT_BIT)

typedef struct pass_desc {
    // With neither of these two, the pass draws a full-screen triangle.
    const scene *scene;
    shader vertex;   // It fetches its own vertices, and both sides of its triangles are drawn.
    shader fragment; // Without a fragment shader, the pass draws only depth.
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

// Clears the targets to zero, and binds the pipeline. The caller draws, and ends the rendering.
void pass_begin(const pass *p, VkCommandBuffer commands, image *targets, image *depth);

// These are whole passes. pass_draw_scene runs scene.vert, and pass_cover cover.vert.
void pass_draw_scene(const pass *p, VkCommandBuffer commands, const camera *c, image *targets, image *depth);
void pass_cover(const pass *p, VkCommandBuffer commands, image *target, VkDescriptorSet set, const void *push,
                uint32_t push_size);

#endif
