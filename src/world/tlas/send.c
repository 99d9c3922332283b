// Keeps the GPU's copy of one of gnomon's TLASes up to date.
#include "world/kernels.h"
#include "world/scatter.h"
#include "world/tlas/nodes.h"
#include "world/tlas/shift.h"
#include "world/tlas/top_level.h"

// Counts the children of the unsent nodes. With `to`, it also sends them.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static uint32_t visit_unsent(dynamic_bvh *tree, uint32_t node, scatter *to) {
    dynamic_node *n = node_at(tree, node);
    if (!n->is_unsent)
        return 0;
    uint32_t count = n->count;
    if (to || n->height > 1) {
        const dynamic_run *run = run_at(tree, node);
        for (uint32_t i = 0; to && i < n->count; i++)
            scatter_put(to, first_child_of(tree, node) + i, &run->children[i], sizeof(bvh_child));
        for (uint32_t i = 0; n->height > 1 && i < n->count; i++)
            count += is_item(&run->children[i]) ? 0 : visit_unsent(tree, run->ids[i], to);
    }
    n->is_unsent = !to;
    return count;
}

static gn_result follow_anchor(gpu *g, VkCommandBuffer commands, top_level *top) {
    if (top->nodes && !is_same_anchor(top->sent_anchor, top->tree.anchor)) {
        shift_push push = {top->nodes->address, shift_between(top->sent_anchor, top->tree.anchor),
                           (uint32_t)(top->nodes->size / sizeof(bvh_child))};
        TRY(gn_gpu_dispatch_flat(g, commands, gn_world_kernel(WORLD_SHIFT), &push, sizeof push,
                                 divide_up(push.count, SHIFT_GROUP)));
        gn_gpu_order(g, commands, GPU_KERNELS, GPU_KERNELS);
    }
    top->sent_anchor = top->tree.anchor;
    return GN_SUCCESS;
}

gn_result gn_send_tlas(gn_world *world, VkCommandBuffer commands, top_level *top) {
    gpu *g = world->g;
    dynamic_bvh *tree = &top->tree;
    TRY(follow_anchor(g, commands, top));
    TRY(gn_grow_array(g, commands, first_child_of(tree, tree->node_end + 1) * sizeof(bvh_child),
                      &world->tree_bytes, &top->nodes));
    scatter to;
    TRY(gn_begin_scatter(g, commands, top->nodes, sizeof(bvh_child), sizeof(bvh_child),
                         visit_unsent(tree, tree->root, NULL), &to));
    (void)visit_unsent(tree, tree->root, &to);
    top->levels = dynamic_height(tree);
    return GN_SUCCESS;
}
