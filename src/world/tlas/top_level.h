// A top level is a set of instances, with a TLAS from each builder. A world has one for its static instances
// and one for its moving ones. Each has an anchor of its own, so a camera that travels changes neither.
#ifndef GNOMON_WORLD_TLAS_TOP_LEVEL_H
#define GNOMON_WORLD_TLAS_TOP_LEVEL_H

#include "gpu/memory.h"
#include "world/pool.h"
#include "world/tlas/dynamic.h"

#define BLOCK_INSTANCES 64u

// This is where the last gn_record_world put an instance.
typedef struct placement {
    ivec3 anchor;
    vec3 lo, hi;        // Its box is measured from the anchor.
    float widest;       // No triangle is wider.
    float longest_lift; // No lift or rounding moves a ray farther than this from its triangle.
    // Re-braiding has left a node of the first area closed, or none if that is negative. It has opened one of
    // the second, or none if that is infinite.
    float largest_closed, smallest_opened;
    uint32_t first_item; // It is 0 while the instance waits to be seated in the trees.
    uint32_t member;     // its place among its level's members
    uint8_t level;       // 1 + its level, or 0 if it cannot be hit
    bool dims_light, is_opened;
} placement;

// This sums up a set of placements. What rays are made from does not depend on the trees, so a world that has
// changed gives the answers of a fresh one.
typedef struct level_summary {
    dbox bounds, anchors;
    float widest, longest_lift, largest_closed, smallest_opened;
} level_summary;

// Instances are marked and summed up in blocks, so that one change costs little and many cost no more each.
typedef struct instance_block {
    uint64_t moved, relinked; // The second are those of the first whose transform is not all that changed.
    level_summary summaries[TOP_LEVELS];
} instance_block;

typedef struct top_level {
    uint32_t count;
    paged members;              // instances, in no order
    index_list changed_members; // These places have changed since the builders last saw them.
    index_list unseated;        // These instances are not in the trees yet.
    level_summary whole;
    bool is_stale;     // Its instances have changed.
    bool is_displaced; // Trace space has moved, or one of the driver's BLASes has.
    bool is_broken;    // A call has failed, so the trees must be built again.

    // An item is an instance, or a part of one. Each has the number of its instance's next.
    paged next_items;
    uint32_t item_count, item_end, first_free_item;
    dynamic_bvh tree;        // It holds every item, if the world has gnomon's BVHs.
    dynamic_bvh translucent; // It holds those that dim light, and stays on the CPU.
    uint64_t translucent_changes;

    gpu_range *nodes; // the GPU's copy of `tree`
    ivec3 sent_anchor;
    uint32_t levels;

    gpu_range *driver_members, *driver_instances, *driver_tlas, *scratch;
    VkDeviceAddress driver_tlas_address;
} top_level;

top_level gn_top_level_new(const gpu *g, uint32_t width);
void gn_top_level_free(gpu *g, top_level *top);

typedef struct instance_change {
    instance_record record;
    uint32_t index;
    bool is_relinked;
    bool is_shown; // If it is false, the instance leaves its level.
} instance_change;

// Makes room for `count` changes, which then cannot fail.
gn_result gn_reserve_top_levels(gn_world *world, uint32_t count);

// Takes up to BLOCK_INSTANCES instances to where their new records place them.
void gn_change_members(gn_world *world, const instance_change *changes, uint32_t count);

// Brings a block's summaries up to date with its placements.
void gn_summarise_block(gn_world *world, uint32_t block);
void gn_summarise_level(const gn_world *world, top_level *top);

// Tells the builders that a mesh's driver BLAS is about to move.
gn_result gn_displace_users(gn_world *world, uint32_t mesh);

// Uploads the nodes of `tree` that have changed.
gn_result gn_send_tlas(gn_world *world, VkCommandBuffer commands, top_level *top);

#endif
