#include "hazards.h"

static const struct {
    VkPipelineStageFlags stage;
    VkAccessFlags writes;
} kinds[WORK_KINDS] = {
    [WORK_COPY] = {VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT},
    [WORK_KERNEL] = {VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_ACCESS_SHADER_WRITE_BIT},
    [WORK_LAUNCH] = {VK_PIPELINE_STAGE_RAY_TRACING_SHADER_BIT_KHR, VK_ACCESS_SHADER_WRITE_BIT},
    [WORK_BUILD] = {VK_PIPELINE_STAGE_ACCELERATION_STRUCTURE_BUILD_BIT_KHR,
                    VK_ACCESS_ACCELERATION_STRUCTURE_WRITE_BIT_KHR},
    [WORK_TABLE] = {VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT},
    [WORK_FRAGMENTS] = {VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT, 0},
};

#define ALL_WRITES                                               \
    (VK_ACCESS_TRANSFER_WRITE_BIT | VK_ACCESS_SHADER_WRITE_BIT | \
     VK_ACCESS_ACCELERATION_STRUCTURE_WRITE_BIT_KHR)

VkPipelineStageFlags stage_of(work_kind kind) {
    return kinds[kind].stage;
}

static VkPipelineStageFlags stages_in(VkPipelineStageFlags mask) {
    return mask & VK_PIPELINE_STAGE_ALL_COMMANDS_BIT ? mask | ~(uint32_t)VK_PIPELINE_STAGE_HOST_BIT : mask;
}

static VkAccessFlags accesses_in(VkAccessFlags mask) {
    return mask | (mask & VK_ACCESS_MEMORY_WRITE_BIT ? ALL_WRITES : 0u) |
           (mask & VK_ACCESS_MEMORY_READ_BIT ? ~(uint32_t)ALL_WRITES : 0u);
}

void hazards_begin_call(hazards *h) {
    for (int kind = 0; kind < WORK_KINDS; kind++) {
        if (h->current[kind].exists)
            h->earlier[kind] = h->current[kind];
        h->current[kind] = (progress){0};
    }
}

void hazards_add_work(hazards *h, work_kind kind) {
    h->current[kind] = (progress){.exists = true};
}

// A barrier reaches a command through the command's own stage, or through a chain of earlier barriers.
static void advance(progress *p, work_kind kind, VkPipelineStageFlags from, VkPipelineStageFlags to,
                    const VkMemoryBarrier *barrier) {
    if (!(from & (kinds[kind].stage | p->waiting)))
        return;
    p->waiting |= to;
    p->is_available |= from & kinds[kind].stage && accesses_in(barrier->srcAccessMask) & kinds[kind].writes;
    for (uint32_t bit = 0; bit < 32 && p->is_available; bit++)
        p->visible[bit] |= to >> bit & 1 ? accesses_in(barrier->dstAccessMask) : 0;
}

void hazards_add_barrier(hazards *h, VkPipelineStageFlags from, VkPipelineStageFlags to,
                         const VkMemoryBarrier *barrier) {
    for (work_kind kind = 0; kind < WORK_KINDS; kind++) {
        advance(&h->earlier[kind], kind, stages_in(from), stages_in(to), barrier);
        advance(&h->current[kind], kind, stages_in(from), stages_in(to), barrier);
    }
}

bool follows(const progress *work, VkPipelineStageFlags stage, VkAccessFlags accesses) {
    return !work->exists || (work->waiting & stage && !(accesses & ~work->visible[__builtin_ctz(stage)]));
}
