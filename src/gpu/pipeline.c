#include "gpu/pipeline.h"

#include "gpu/compile.h"

static gn_result upload_binding_table(gpu *g, VkCommandBuffer commands, gpu_pipeline *pipeline) {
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
    gn_gpu_order(g, commands, GPU_COPIES, GPU_LAUNCHES);
    return GN_SUCCESS;
}

static gn_result bind(gpu *g, VkCommandBuffer commands, const gpu_kernel *kernel, const void *push,
                      uint32_t push_size, gpu_pipeline **pipeline) {
    TRY(gn_gpu_get_pipeline(g, kernel, pipeline));
    if (kernel->miss.code && !(*pipeline)->binding_table) {
        gn_result result = upload_binding_table(g, commands, *pipeline);
        if (result != GN_SUCCESS) {
            gn_gpu_release(g, &(*pipeline)->binding_table);
            return result;
        }
    }
    VkPipelineBindPoint point =
        kernel->miss.code ? VK_PIPELINE_BIND_POINT_RAY_TRACING_KHR : VK_PIPELINE_BIND_POINT_COMPUTE;
    g->vk.CmdBindPipeline(commands, point, (*pipeline)->handle);
    g->vk.CmdPushConstants(commands, g->pipeline_layout, VK_SHADER_STAGE_ALL, 0, push_size, push);
    return GN_SUCCESS;
}

gn_result gn_gpu_dispatch(gpu *g, VkCommandBuffer commands, const gpu_kernel *kernel, const void *push,
                          uint32_t push_size, uint32_t x, uint32_t y) {
    if (!commands)
        return gn_gpu_list_kernel(g, kernel);
    gpu_pipeline *pipeline;
    TRY(bind(g, commands, kernel, push, push_size, &pipeline));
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
    if (!commands)
        return gn_gpu_list_kernel(g, kernel);
    gpu_pipeline *pipeline;
    TRY(bind(g, commands, kernel, push, push_size, &pipeline));
    const VkStridedDeviceAddressRegionKHR *regions = pipeline->regions;
    if (pipeline->binding_table)
        g->vk.CmdTraceRaysIndirectKHR(commands, &regions[RAY_GENERATION], &regions[RAY_MISS],
                                      &regions[RAY_HIT], &regions[RAY_STAGES], counts->address + offset);
    else
        g->vk.CmdDispatchIndirect(commands, counts->buffer, counts->offset + offset);
    return GN_SUCCESS;
}
