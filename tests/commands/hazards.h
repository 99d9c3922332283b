// Follows commands and barriers by Vulkan's rules, and finds work that may race with earlier work. It takes
// each command to touch all memory, so it needs no addresses, which hide accesses from the validation layer.
#ifndef GNOMON_TESTS_HAZARDS_H
#define GNOMON_TESTS_HAZARDS_H

#include <stdbool.h>
#include <stdint.h>
#include <vulkan/vulkan_core.h>

typedef enum work_kind {
    WORK_COPY,
    WORK_KERNEL,
    WORK_LAUNCH,
    WORK_BUILD,
    WORK_TABLE,     // the upload of a new binding table, which only launches read
    WORK_FRAGMENTS, // the host's, which read the mask
    WORK_KINDS,
} work_kind;

// This is how far the latest command of a kind has been synchronised. The earlier ones are at least as far.
typedef struct progress {
    bool exists, is_available;
    VkPipelineStageFlags waiting; // the stages that wait for it
    VkAccessFlags visible[32];    // by the index of a stage's bit
} progress;

typedef struct hazards {
    progress earlier[WORK_KINDS], current[WORK_KINDS]; // before this call, and in it
} hazards;

void hazards_begin_call(hazards *h);
void hazards_add_work(hazards *h, work_kind kind);
void hazards_add_barrier(hazards *h, VkPipelineStageFlags from, VkPipelineStageFlags to,
                         const VkMemoryBarrier *barrier);

// Returns whether a stage waits for some work, and has these accesses to what it wrote.
bool follows(const progress *work, VkPipelineStageFlags stage, VkAccessFlags accesses);

VkPipelineStageFlags stage_of(work_kind kind);

#endif
