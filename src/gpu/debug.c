#include "gpu/debug.h"

#include <stdio.h>

// An instance gives null for the functions of an extension that it was not created with.
void gn_gpu_load_debug_utils(gpu *g) {
    g->has_debug_utils = true;
#define LOAD(name)                                                                           \
    g->vk.name = (PFN_vk##name)g->host.get_instance_proc_addr(g->host.instance, "vk" #name); \
    g->has_debug_utils &= g->vk.name != NULL;
    GPU_DEBUG_FUNCTIONS(LOAD)
#undef LOAD
}

void gn_gpu_begin_label(const gpu *g, VkCommandBuffer commands, const char *name) {
    VkDebugUtilsLabelEXT label = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, .pLabelName = name};
    if (g->has_debug_utils && commands)
        g->vk.CmdBeginDebugUtilsLabelEXT(commands, &label);
}

gn_result gn_gpu_end_label(const gpu *g, VkCommandBuffer commands, gn_result result) {
    if (g->has_debug_utils && commands)
        g->vk.CmdEndDebugUtilsLabelEXT(commands);
    return result;
}

gn_result gn_gpu_name(const gpu *g, VkObjectType type, uint64_t handle, const char *name) {
    if (!g->has_debug_utils)
        return GN_SUCCESS;
    char whole[192];
    (void)snprintf(whole, sizeof whole, "gnomon: %s", name);
    VkDebugUtilsObjectNameInfoEXT info = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT,
                                          .objectType = type,
                                          .objectHandle = handle,
                                          .pObjectName = whole};
    return GPU_CALL(g, SetDebugUtilsObjectNameEXT, &info);
}
