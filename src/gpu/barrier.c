#include "gpu/barrier.h"

typedef struct scope {
    VkPipelineStageFlags stages;
    VkAccessFlags writes;   // what an earlier command must make available
    VkAccessFlags accesses; // what a later one must have visible
} scope;

#define SHADER_ACCESSES (VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT)
#define STRUCTURE_READ VK_ACCESS_ACCELERATION_STRUCTURE_READ_BIT_KHR
#define STRUCTURE_WRITE VK_ACCESS_ACCELERATION_STRUCTURE_WRITE_BIT_KHR

// These are in the order of gpu_work's bits. A build reads its vertices and instances as a shader does.
static const scope scopes[] = {
    {VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT,
     VK_ACCESS_TRANSFER_READ_BIT | VK_ACCESS_TRANSFER_WRITE_BIT},
    {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT, SHADER_ACCESSES},
    {VK_PIPELINE_STAGE_RAY_TRACING_SHADER_BIT_KHR, VK_ACCESS_SHADER_WRITE_BIT, SHADER_ACCESSES},
    {VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT, 0, VK_ACCESS_INDIRECT_COMMAND_READ_BIT},
    {VK_PIPELINE_STAGE_ACCELERATION_STRUCTURE_BUILD_BIT_KHR, STRUCTURE_WRITE,
     STRUCTURE_READ | STRUCTURE_WRITE | VK_ACCESS_SHADER_READ_BIT},
    {VK_PIPELINE_STAGE_HOST_BIT, 0, VK_ACCESS_HOST_READ_BIT},
    {VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT},
};

static scope scope_of(const gpu *g, uint32_t work) {
    if (!g->has_ray_pipeline)
        work &= ~(uint32_t)(g->has_query ? GPU_LAUNCHES : GPU_LAUNCHES | GPU_BUILDS);
    scope all = {0};
    for (uint32_t i = 0; i < COUNT_OF(scopes); i++)
        if (work >> i & 1)
            all = (scope){all.stages | scopes[i].stages, all.writes | scopes[i].writes,
                          all.accesses | scopes[i].accesses};
    return all;
}

static void record(const gpu *g, VkCommandBuffer commands, scope from, scope to) {
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = from.writes,
                               .dstAccessMask = to.accesses};
    g->vk.CmdPipelineBarrier(commands, from.stages, to.stages, 0, 1, &barrier, 0, NULL, 0, NULL);
}

void gn_gpu_order(const gpu *g, VkCommandBuffer commands, uint32_t earlier, uint32_t later) {
    scope from = scope_of(g, earlier), to = scope_of(g, later);
    // Rays read what was built.
    if (from.writes & STRUCTURE_WRITE && later & (GPU_KERNELS | GPU_LAUNCHES))
        to.accesses |= STRUCTURE_READ;
    // Without ray queries, a mask may not name that access beside the compute stage, even for another stage.
    if (!g->has_query && later & GPU_KERNELS && to.accesses & STRUCTURE_READ)
        to.accesses = (to.accesses & ~(uint32_t)STRUCTURE_READ) | VK_ACCESS_MEMORY_READ_BIT;
    if (commands && from.stages && to.stages)
        record(g, commands, from, to);
}

void gn_gpu_barrier(const gpu *g, VkCommandBuffer commands) {
    scope everything = scope_of(g, GPU_APPLICATION);
    everything.writes = VK_ACCESS_MEMORY_WRITE_BIT;
    record(g, commands, everything, everything);
}
