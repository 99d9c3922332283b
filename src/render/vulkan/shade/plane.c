#include "render/vulkan/shade/plane.h"

void plane_destroy(workspace *w, plane *p) {
    gn_host_free(w->g, p->spilled);
    p->spilled = NULL;
}

gn_result plane_resize(workspace *w, plane *p, uvec2 size, uint32_t pixel_bytes, uint64_t budget) {
    if (p->size.x == size.x && p->size.y == size.y)
        return GN_SUCCESS;
    plane_destroy(w, p);
    p->size = (uvec2){0, 0};
    p->pixel_bytes = pixel_bytes;
    if (count_pixels(size) * pixel_bytes > budget) {
        gn_gpu_release(w->g, &p->range);
        TRY(gn_host_new(w->g, &p->spilled, count_pixels(size), pixel_bytes));
    } else {
        TRY(workspace_fit(w, GPU_HEAP_DEVICE, count_pixels(size) * pixel_bytes, &p->range));
    }
    p->size = size;
    return GN_SUCCESS;
}

gn_result plane_locate(workspace *w, plane *p, rectangle region, VkDeviceAddress *address, uint32_t *pitch) {
    if (p->spilled)
        TRY(workspace_fit(w, GPU_HEAP_DEVICE, count_pixels(region.size) * p->pixel_bytes, &p->range));
    uint64_t first = p->spilled ? 0 : (uint64_t)region.corner.y * p->size.x + region.corner.x;
    *address = p->range->address + first * p->pixel_bytes;
    *pitch = p->spilled ? region.size.x : p->size.x;
    return GN_SUCCESS;
}
