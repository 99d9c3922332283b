#include "shadows/beam/starts.h"

#include "shadows/beam/beam.h"

#define LEAST_PACKETS 64 // for each light. With fewer, making its starts takes more steps than they save.
#define MOST_LIGHTS 1024

static const uint32_t starts_code[] = {
#include "starts.comp.inc"
};

void gn_plan_starts(recording *r) {
    const gni_header *header = &r->frame.header;
    uint64_t most_lights = min_u64((tile_pixels(header) >> header->packet_shift) / LEAST_PACKETS, MOST_LIGHTS);
    r->frame.start_count = (uint32_t)min_u64(header->entry_count, most_lights) * LIGHT_STARTS;
}

VkDeviceSize gn_bytes_of_starts(const recording *r) {
    return (VkDeviceSize)r->frame.start_count * min_u32(r->g->lanes, BVH_MAX_WIDTH) * sizeof(bvh_child);
}

gn_result gn_reserve_starts(recording *r) {
    return r->frame.start_count > 0 ? gn_view_reserve(r->view, VIEW_STARTS, gn_bytes_of_starts(r), &r->frame.starts) : GN_SUCCESS;
}

gn_result gn_find_starts(const recording *r) {
    return r->frame.start_count > 0 ? gn_run_for_lights(r, GPU_SHADER(starts_code), r->frame.start_count) : GN_SUCCESS;
}
