#include "gpu/pipeline.h"

gn_result gn_gpu_create_queries(gpu *g, gpu_range *range, VkQueryType type, uint32_t count) {
    VkQueryPoolCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = type, .queryCount = count};
    VkQueryPool pool;
    TRY(GPU_CALL(g, CreateQueryPool, &info, g->host.host_allocator, &pool));
    range->queries = pool;
    return GPU_NAME(g, QUERY_POOL, pool, type == VK_QUERY_TYPE_TIMESTAMP ? "timestamps" : "compacted sizes");
}

gn_result gn_gpu_read_times(const gpu *g, VkQueryPool pool, uint32_t first, uint32_t count,
                            double *intervals) {
    for (uint32_t i = 0; i < count; i++) {
        uint64_t ticks[2];
        TRY(GPU_CALL(g, GetQueryPoolResults, pool, first + i, 2, sizeof ticks, ticks, sizeof *ticks,
                     VK_QUERY_RESULT_64_BIT));
        // Every queue with timestamps has at least 36 bits of them. A CPU driver has all 64, and needs them
        // for its long passes, but they can run backward.
        uint64_t valid = is_cpu(g) ? UINT64_MAX : 0xfffffffffu, elapsed = (ticks[1] - ticks[0]) & valid;
        intervals[i] =
            elapsed > valid / 2 ? 0 : (double)elapsed * g->properties.limits.timestampPeriod * 1e-6;
    }
    return GN_SUCCESS;
}
