#include "gpu/compile.h"

#include "gpu/parallel.h"

#include <stdio.h>

// The threads that compile must not log, so each leaves its outcome here.
typedef struct compilation {
    const gpu *g;
    gpu_pipeline *pipeline;
    VkResult result;
    const char *last_call;
} compilation;

static VkResult create_module(const gpu *g, gpu_shader shader, VkShaderModule *module) {
    VkShaderModuleCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = shader.size, .pCode = shader.code};
    VkShaderModule made;
    VkResult result = g->vk.CreateShaderModule(g->device, &info, g->host.host_allocator, &made);
    if (result == VK_SUCCESS)
        *module = made;
    return result;
}

gn_result gn_gpu_create_module(const gpu *g, gpu_shader shader, VkShaderModule *module) {
    return gn_gpu_check(g, create_module(g, shader, module), "vkCreateShaderModule");
}

static VkResult create_compute(const gpu *g, gpu_pipeline *pipeline, VkPipelineShaderStageCreateInfo stage) {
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
    return g->vk.CreateComputePipelines(g->device, g->host.pipeline_cache, 1, &info, g->host.host_allocator,
                                        &pipeline->handle);
}

static VkResult create_ray_tracing(const gpu *g, gpu_pipeline *pipeline,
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
    return g->vk.CreateRayTracingPipelinesKHR(g->device, VK_NULL_HANDLE, g->host.pipeline_cache, 1, &info,
                                              g->host.host_allocator, &pipeline->handle);
}

static void compile(void *compilations, uint32_t index) {
    compilation *c = (compilation *)compilations + index;
    const gpu *g = c->g;
    const gpu_kernel *kernel = &c->pipeline->kernel;
    VkSpecializationMapEntry entries[GPU_CONSTANTS];
    for (uint32_t i = 0; i < GPU_CONSTANTS; i++)
        entries[i] = (VkSpecializationMapEntry){i, i * (uint32_t)sizeof(uint32_t), sizeof(uint32_t)};
    VkSpecializationInfo constants = {GPU_CONSTANTS, entries, sizeof kernel->constants, kernel->constants};

    const gpu_shader shaders[RAY_STAGES] = {kernel->shader, kernel->miss, kernel->any_hit};
    VkPipelineShaderStageCreateInfo stages[RAY_STAGES];
    c->last_call = "vkCreateShaderModule";
    for (uint32_t i = 0; i < RAY_STAGES; i++) {
        stages[i] =
            (VkPipelineShaderStageCreateInfo){.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                              .pName = "main",
                                              .pSpecializationInfo = &constants};
        if (shaders[i].code && c->result == VK_SUCCESS)
            c->result = create_module(g, shaders[i], &stages[i].module);
    }
    if (c->result == VK_SUCCESS) {
        c->last_call = kernel->miss.code ? "vkCreateRayTracingPipelinesKHR" : "vkCreateComputePipelines";
        c->result = kernel->miss.code ? create_ray_tracing(g, c->pipeline, stages)
                                      : create_compute(g, c->pipeline, stages[0]);
    }
    for (uint32_t i = 0; i < RAY_STAGES; i++)
        g->vk.DestroyShaderModule(g->device, stages[i].module, g->host.host_allocator);
}

// A pipeline is named after its shader's array, without the last word, and its constants.
static gn_result name_pipeline(const gpu *g, const gpu_pipeline *pipeline) {
    const char *array = pipeline->kernel.shader.name, *end = strrchr(array, '_');
    char name[160];
    int length =
        snprintf(name, sizeof name, "%.*s", (int)(end ? (size_t)(end - array) : strlen(array)), array);
    for (uint32_t i = 0; i < GPU_CONSTANTS && (size_t)length < sizeof name; i++)
        length += snprintf(name + length, sizeof name - (size_t)length, " %u", pipeline->kernel.constants[i]);
    return GPU_NAME(g, PIPELINE, pipeline->handle, name);
}

static void destroy_pipelines(gpu *g, gpu_pipeline **list) {
    while (*list) {
        gpu_pipeline *pipeline = *list;
        *list = pipeline->next;
        g->vk.DestroyPipeline(g->device, pipeline->handle, g->host.host_allocator);
        gn_gpu_release(g, &pipeline->binding_table);
        gn_host_free(g, pipeline);
    }
}

// Keeps a pipeline that has compiled, and frees one that has not. `result` is that of the compilations
// before, so that only the first failure is logged.
static gn_result finish(gpu *g, const compilation *c, gn_result result) {
    gpu_pipeline *pipeline = c->pipeline;
    if (c->result != VK_SUCCESS) {
        gn_host_free(g, pipeline);
        return result == GN_SUCCESS ? gn_gpu_check(g, c->result, c->last_call) : result;
    }
    pipeline->next = g->pipelines;
    g->pipelines = pipeline;
    g->pipeline_count++;
    return result == GN_SUCCESS ? name_pipeline(g, pipeline) : result;
}

static bool is_of(const gpu_pipeline *pipeline, const gpu_kernel *kernel) {
    return pipeline->kernel.shader.code == kernel->shader.code &&
           memcmp(pipeline->kernel.constants, kernel->constants, sizeof kernel->constants) == 0;
}

static gpu_pipeline *find(gpu_pipeline *list, const gpu_kernel *kernel) {
    while (list && !is_of(list, kernel))
        list = list->next;
    return list;
}

bool gn_gpu_is_compiled(const gpu *g, const gpu_kernel *kernel) {
    return find(g->pipelines, kernel) != NULL;
}

gn_result gn_gpu_get_pipeline(gpu *g, const gpu_kernel *kernel, gpu_pipeline **pipeline) {
    *pipeline = find(g->pipelines, kernel);
    if (*pipeline)
        return GN_SUCCESS;
    compilation c = {.g = g};
    TRY(gn_host_new(g, &c.pipeline, 1, sizeof *c.pipeline));
    c.pipeline->kernel = *kernel;
    compile(&c, 0);
    TRY(finish(g, &c, GN_SUCCESS));
    *pipeline = g->pipelines;
    return GN_SUCCESS;
}

// Rehearsals name the same few kernels many times in a row, so one that is found moves to the front.
static bool is_listed(gpu *g, const gpu_kernel *kernel) {
    gpu_pipeline **link = &g->listed_pipelines;
    while (*link && !is_of(*link, kernel))
        link = &(*link)->next;
    gpu_pipeline *found = *link;
    if (!found)
        return false;
    *link = found->next;
    found->next = g->listed_pipelines;
    g->listed_pipelines = found;
    return true;
}

gn_result gn_gpu_list_kernel(gpu *g, const gpu_kernel *kernel) {
    if (is_listed(g, kernel) || gn_gpu_is_compiled(g, kernel))
        return GN_SUCCESS;
    gpu_pipeline *pipeline;
    TRY(gn_host_new(g, &pipeline, 1, sizeof *pipeline));
    *pipeline = (gpu_pipeline){.kernel = *kernel, .next = g->listed_pipelines};
    g->listed_pipelines = pipeline;
    return GN_SUCCESS;
}

gn_result gn_gpu_compile_listed(gpu *g) {
    uint32_t count = 0;
    for (const gpu_pipeline *listed = g->listed_pipelines; listed; listed = listed->next)
        count++;
    compilation *all;
    gn_result result = gn_host_new(g, &all, count, sizeof *all);
    if (result != GN_SUCCESS) {
        gn_gpu_forget_listed(g);
        return result;
    }
    for (uint32_t i = 0; i < count; i++, g->listed_pipelines = g->listed_pipelines->next)
        all[i] = (compilation){.g = g, .pipeline = g->listed_pipelines};
    host_parallel_for(g, gn_thread_count(g->host.build_threads), count, compile, all);
    for (uint32_t i = 0; i < count; i++)
        result = finish(g, &all[i], result);
    gn_host_free(g, all);
    return result;
}

void gn_gpu_forget_listed(gpu *g) {
    destroy_pipelines(g, &g->listed_pipelines);
}

void gn_gpu_destroy_pipelines(gpu *g) {
    destroy_pipelines(g, &g->pipelines);
}
