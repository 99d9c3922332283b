#include "gpu/pipeline.h"

enum {
    RAY_GENERATION,
    RAY_MISS,
    RAY_HIT,
    RAY_STAGES
};

typedef struct gpu_pipeline {
    gpu_kernel kernel;
    VkPipeline handle;
    gpu_range *binding_table;
    VkStridedDeviceAddressRegionKHR
        regions[RAY_STAGES + 1]; // The last is for callable shaders, and is empty.
    struct gpu_pipeline *next;
} gpu_pipeline;

gn_result gn_gpu_create_module(const gpu *g, gpu_shader shader, VkShaderModule *module) {
    VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = shader.size, .pCode = shader.code};
    VkShaderModule made;
    TRY(GPU_CALL(g, CreateShaderModule, &info, g->host.host_allocator, &made));
    *module = made;
    return GN_SUCCESS;
}

static gn_result create_compute(gpu *g, gpu_pipeline *pipeline, VkPipelineShaderStageCreateInfo stage) {
    VkPipelineShaderStageRequiredSubgroupSizeCreateInfo lanes = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
        .requiredSubgroupSize = g->lanes};
    stage.stage = VK_SHADER_STAGE_COMPUTE_BIT;
    if (pipeline->kernel.pins_subgroups) {
        stage.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
        if (g->properties13.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT)
            stage.pNext = &lanes;
    }
    VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                        .stage = stage,
                                        .layout = g->pipeline_layout};
    return GPU_CALL(g, CreateComputePipelines, g->host.pipeline_cache, 1, &info, g->host.host_allocator,
                    &pipeline->handle);
}

static gn_result create_binding_table(gpu *g, VkCommandBuffer commands, gpu_pipeline *pipeline) {
    const VkPhysicalDeviceRayTracingPipelinePropertiesKHR *limits = &g->ray_pipeline_properties;
    VkDeviceSize stride = align_up(limits->shaderGroupHandleSize, limits->shaderGroupBaseAlignment);
    char *handles;
    TRY(gn_gpu_allocate(g, GPU_HEAP_DEVICE, RAY_STAGES * stride, NULL, &pipeline->binding_table));
    TRY(gn_gpu_begin_upload(g, commands, pipeline->binding_table, 0, RAY_STAGES * stride, &handles));
    for (uint32_t i = 0; i < RAY_STAGES; i++) {
        TRY(GPU_CALL(g, GetRayTracingShaderGroupHandlesKHR, pipeline->handle, i, 1,
                     limits->shaderGroupHandleSize, handles + i * stride));
        // A stride of 0 gives every instance the same hit group, whatever offsets the application's TLAS
        // holds.
        pipeline->regions[i] = (VkStridedDeviceAddressRegionKHR){
            pipeline->binding_table->address + i * stride, i == RAY_HIT ? 0 : stride, stride};
    }
    gn_gpu_barrier(g, commands);
    return GN_SUCCESS;
}

static gn_result create_ray_tracing(gpu *g, VkCommandBuffer commands, gpu_pipeline *pipeline,
                                    VkPipelineShaderStageCreateInfo *stages) {
    stages[RAY_GENERATION].stage = VK_SHADER_STAGE_RAYGEN_BIT_KHR;
    stages[RAY_MISS].stage = VK_SHADER_STAGE_MISS_BIT_KHR;
    stages[RAY_HIT].stage = VK_SHADER_STAGE_ANY_HIT_BIT_KHR;
    VkRayTracingShaderGroupCreateInfoKHR groups[RAY_STAGES];
    for (uint32_t i = 0; i < RAY_STAGES; i++)
        groups[i] = (VkRayTracingShaderGroupCreateInfoKHR){
            .sType = VK_STRUCTURE_TYPE_RAY_TRACING_SHADER_GROUP_CREATE_INFO_KHR,
            .type = i == RAY_HIT ? VK_RAY_TRACING_SHADER_GROUP_TYPE_TRIANGLES_HIT_GROUP_KHR
                                 : VK_RAY_TRACING_SHADER_GROUP_TYPE_GENERAL_KHR,
            .generalShader = i == RAY_HIT ? VK_SHADER_UNUSED_KHR : i,
            .closestHitShader = VK_SHADER_UNUSED_KHR,
            .anyHitShader = i == RAY_HIT ? i : VK_SHADER_UNUSED_KHR,
            .intersectionShader = VK_SHADER_UNUSED_KHR};
    VkRayTracingPipelineCreateInfoKHR info = {.sType = VK_STRUCTURE_TYPE_RAY_TRACING_PIPELINE_CREATE_INFO_KHR,
                                              .stageCount = RAY_STAGES,
                                              .pStages = stages,
                                              .groupCount = RAY_STAGES,
                                              .pGroups = groups,
                                              .maxPipelineRayRecursionDepth = 1,
                                              .layout = g->pipeline_layout};
    TRY(GPU_CALL(g, CreateRayTracingPipelinesKHR, VK_NULL_HANDLE, g->host.pipeline_cache, 1, &info,
                 g->host.host_allocator, &pipeline->handle));
    return create_binding_table(g, commands, pipeline);
}

static gn_result create_pipeline(gpu *g, VkCommandBuffer commands, gpu_pipeline *pipeline) {
    const gpu_kernel *kernel = &pipeline->kernel;
    VkSpecializationMapEntry entries[GPU_CONSTANTS];
    for (uint32_t i = 0; i < GPU_CONSTANTS; i++)
        entries[i] = (VkSpecializationMapEntry){i, i * (uint32_t)sizeof(uint32_t), sizeof(uint32_t)};
    VkSpecializationInfo constants = {GPU_CONSTANTS, entries, sizeof kernel->constants, kernel->constants};

    const gpu_shader shaders[RAY_STAGES] = {kernel->shader, kernel->miss, kernel->any_hit};
    VkPipelineShaderStageCreateInfo stages[RAY_STAGES];
    gn_result result = GN_SUCCESS;
    for (uint32_t i = 0; i < RAY_STAGES; i++) {
        stages[i] =
            (VkPipelineShaderStageCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                              .pName = "main",
                                              .pSpecializationInfo = &constants};
        if (shaders[i].code && result == GN_SUCCESS)
            result = gn_gpu_create_module(g, shaders[i], &stages[i].module);
    }
    if (result == GN_SUCCESS)
        result = kernel->miss.code ? create_ray_tracing(g, commands, pipeline, stages)
                                   : create_compute(g, pipeline, stages[0]);
    for (uint32_t i = 0; i < RAY_STAGES; i++)
        g->vk.DestroyShaderModule(g->device, stages[i].module, g->host.host_allocator);
    return result;
}

static void destroy_pipeline(gpu *g, gpu_pipeline *pipeline) {
    g->vk.DestroyPipeline(g->device, pipeline->handle, g->host.host_allocator);
    gn_gpu_release(g, &pipeline->binding_table);
    gn_host_free(g, pipeline);
}

static gn_result find_pipeline(gpu *g, VkCommandBuffer commands, const gpu_kernel *kernel,
                               const gpu_pipeline **found) {
    for (const gpu_pipeline *known = g->pipelines; known; known = known->next) {
        if (known->kernel.shader.code == kernel->shader.code &&
            memcmp(known->kernel.constants, kernel->constants, sizeof kernel->constants) == 0) {
            *found = known;
            return GN_SUCCESS;
        }
    }
    gpu_pipeline *pipeline;
    TRY(gn_host_new(g, &pipeline, 1, sizeof *pipeline));
    pipeline->kernel = *kernel;
    gn_result result = create_pipeline(g, commands, pipeline);
    if (result != GN_SUCCESS) {
        destroy_pipeline(g, pipeline);
        return result;
    }
    pipeline->next = g->pipelines;
    *found = g->pipelines = pipeline;
    return GN_SUCCESS;
}

static void bind(const gpu *g, VkCommandBuffer commands, const gpu_pipeline *pipeline, const void *push,
                 uint32_t push_size) {
    VkPipelineBindPoint point =
        pipeline->binding_table ? VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR : VK_PIPELINE_BIND_POINT_COMPUTE;
    g->vk.CmdBindPipeline(commands, point, pipeline->handle);
    g->vk.CmdPushConstants(commands, g->pipeline_layout, VK_SHADER_STAGE_ALL, 0, push_size, push);
}

gn_result gn_gpu_dispatch(gpu *g, VkCommandBuffer commands, const gpu_kernel *kernel, const void *push,
                          uint32_t push_size, uint32_t x, uint32_t y) {
    const gpu_pipeline *pipeline;
    TRY(find_pipeline(g, commands, kernel, &pipeline));
    bind(g, commands, pipeline, push, push_size);
    g->vk.CmdDispatch(commands, x, y, 1);
    return GN_SUCCESS;
}

gn_result gn_gpu_dispatch_flat(gpu *g, VkCommandBuffer commands, const gpu_kernel *kernel, const void *push,
                               uint32_t push_size, uint32_t groups) {
    uint32_t rows = max_u32(1, divide_up(groups, 65535));
    return gn_gpu_dispatch(g, commands, kernel, push, push_size, divide_up(groups, rows), rows);
}

gn_result gn_gpu_run_indirect(gpu *g, VkCommandBuffer commands, const gpu_kernel *kernel, const void *push,
                              uint32_t push_size, const gpu_range *counts, VkDeviceSize offset) {
    const gpu_pipeline *pipeline;
    TRY(find_pipeline(g, commands, kernel, &pipeline));
    bind(g, commands, pipeline, push, push_size);
    const VkStridedDeviceAddressRegionKHR *regions = pipeline->regions;
    if (pipeline->binding_table)
        g->vk.CmdTraceRaysIndirectKHR(commands, &regions[RAY_GENERATION], &regions[RAY_MISS],
                                      &regions[RAY_HIT], &regions[RAY_STAGES], counts->address + offset);
    else
        g->vk.CmdDispatchIndirect(commands, counts->buffer, counts->offset + offset);
    return GN_SUCCESS;
}

void gn_gpu_barrier_to_host(const gpu *g, VkCommandBuffer commands) {
    VkMemoryBarrier barrier = {.sType = VK_STRUCTURE_TYPE_MEMORY_BARRIER,
                               .srcAccessMask = VK_ACCESS_TRANSFER_WRITE_BIT,
                               .dstAccessMask = VK_ACCESS_HOST_READ_BIT};
    g->vk.CmdPipelineBarrier(commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1,
                             &barrier, 0, NULL, 0, NULL);
}

void gn_gpu_destroy_pipelines(gpu *g) {
    while (g->pipelines) {
        gpu_pipeline *pipeline = g->pipelines;
        g->pipelines = pipeline->next;
        destroy_pipeline(g, pipeline);
    }
    gn_gpu_destroy_descriptors(g);
}
