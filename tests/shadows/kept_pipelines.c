#include "kept_pipelines.h"

#include "world/world.h"

#define MOST_KEPT 256

// The library gives all the stages of a pipeline the same constants, and the first stage decides the others.
typedef struct kept_pipeline {
    VkShaderModule module;
    uint32_t constants[GPU_CONSTANTS];
    VkPipeline handle;
} kept_pipeline;

static struct {
    const uint32_t *codes[MOST_KEPT];
    VkShaderModule modules[MOST_KEPT];
    kept_pipeline pipelines[MOST_KEPT];
    uint32_t module_count, pipeline_count;
    long borrowed;
} kept;

static void count_loan(const VkAllocationCallbacks *allocator, long change) {
    assert_ptr_equal(allocator, test_host.context->g.host.host_allocator);
    kept.borrowed += change;
}

static VkResult VKAPI_CALL lend_module(VkDevice device, const VkShaderModuleCreateInfo *info,
                                       const VkAllocationCallbacks *allocator, VkShaderModule *module) {
    uint32_t i = 0;
    while (i < kept.module_count && kept.codes[i] != info->pCode)
        i++;
    if (i == kept.module_count) {
        assert_in_range(kept.module_count++, 0, MOST_KEPT - 1);
        kept.codes[i] = info->pCode;
        assert_vulkan(vkCreateShaderModule(device, info, NULL, &kept.modules[i]));
    }
    *module = kept.modules[i];
    count_loan(allocator, 1);
    return VK_SUCCESS;
}

// The handle is null if the pipeline is yet to be made.
static VkPipeline *find_pipeline(const VkPipelineShaderStageCreateInfo *stage) {
    kept_pipeline wanted = {.module = stage->module};
    memcpy(wanted.constants, stage->pSpecializationInfo->pData, sizeof wanted.constants);
    for (kept_pipeline *p = kept.pipelines; p < kept.pipelines + kept.pipeline_count; p++)
        if (p->module == wanted.module && memcmp(p->constants, wanted.constants, sizeof p->constants) == 0)
            return &p->handle;
    assert_in_range(kept.pipeline_count, 0, MOST_KEPT - 1);
    kept.pipelines[kept.pipeline_count] = wanted;
    return &kept.pipelines[kept.pipeline_count++].handle;
}

// A context's layout ends with it, so the pipelines take the host's, which is defined in the same way.
static VkResult VKAPI_CALL lend_compute(VkDevice device, VkPipelineCache cache, uint32_t count,
                                        const VkComputePipelineCreateInfo *info,
                                        const VkAllocationCallbacks *allocator, VkPipeline *pipeline) {
    VkComputePipelineCreateInfo lasting = *info;
    lasting.layout = test_host.own.pipeline_layout;
    VkPipeline *handle = find_pipeline(&info->stage);
    if (!*handle)
        assert_vulkan(vkCreateComputePipelines(device, cache, count, &lasting, NULL, handle));
    *pipeline = *handle;
    count_loan(allocator, 1);
    return VK_SUCCESS;
}

static VkResult VKAPI_CALL lend_ray_tracing(VkDevice device, VkDeferredOperationKHR deferred,
                                            VkPipelineCache cache, uint32_t count,
                                            const VkRayTracingPipelineCreateInfoKHR *info,
                                            const VkAllocationCallbacks *allocator, VkPipeline *pipeline) {
    VkRayTracingPipelineCreateInfoKHR lasting = *info;
    lasting.layout = test_host.own.pipeline_layout;
    VkPipeline *handle = find_pipeline(info->pStages);
    if (!*handle)
        assert_vulkan(test_host.own.vk.CreateRayTracingPipelinesKHR(device, deferred, cache, count, &lasting,
                                                                    NULL, handle));
    *pipeline = *handle;
    count_loan(allocator, 1);
    return VK_SUCCESS;
}

static void VKAPI_CALL return_module(VkDevice device, VkShaderModule module,
                                     const VkAllocationCallbacks *allocator) {
    (void)device;
    count_loan(allocator, module ? -1 : 0);
}

static void VKAPI_CALL return_pipeline(VkDevice device, VkPipeline pipeline,
                                       const VkAllocationCallbacks *allocator) {
    (void)device;
    count_loan(allocator, pipeline ? -1 : 0);
}

void borrow_pipelines(gn_context *context) {
    gpu_functions *vk = &context->g.vk;
    vk->CreateShaderModule = lend_module;
    vk->CreateComputePipelines = lend_compute;
    vk->CreateRayTracingPipelinesKHR = lend_ray_tracing;
    vk->DestroyShaderModule = return_module;
    vk->DestroyPipeline = return_pipeline;
}

long count_borrowed_pipelines(void) {
    return kept.borrowed;
}

int close_lending_host(void **state) {
    if (test_host.context)
        host_finish(&test_host);
    while (kept.pipeline_count > 0)
        vkDestroyPipeline(test_host.own.device, kept.pipelines[--kept.pipeline_count].handle, NULL);
    while (kept.module_count > 0)
        vkDestroyShaderModule(test_host.own.device, kept.modules[--kept.module_count], NULL);
    return close_test_host(state);
}
