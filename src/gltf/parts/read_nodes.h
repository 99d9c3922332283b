// The tree of nodes. All of the file's nodes are kept, since a joint may lie outside the scene that is shown.
#ifndef GNOMON_GLTF_PARTS_READ_NODES_H
#define GNOMON_GLTF_PARTS_READ_NODES_H

#include "gltf/names.h"

typedef enum shadow_wish {
    SHADOW_UNSTATED,
    SHADOW_OFF,
    SHADOW_ON,
} shadow_wish;

// A link records what became of one of the file's nodes.
typedef struct node_link {
    const json_t *json;
    uint32_t parent; // Its parent's index in the file, or SCENE_NONE.
    uint32_t node;   // Its own index in the scene.
    bool shown;      // It is in the file's default scene.
    bool hidden;     // KHR_node_visibility hides it or an ancestor, in every pose.
    bool visited;
    unsigned treatment;     // What the user asks for it and its ancestors.
    shadow_wish group_wish; // The `castShadow` of the nearest group above it that states one.
} node_link;

// Returns whether the node's mesh and light are part of the picture. Cameras and joints work even where they
// are hidden.
static inline bool is_drawn(const node_link *link) {
    return link->shown && !link->hidden && !(link->treatment & TREAT_HIDDEN);
}

// Adds every node, parents first, and returns a link for each in the file's order. Returns null after a
// failure.
node_link *read_nodes(reader *r);

// Fails if a placed node is not finite.
void check_placement(reader *r, const node_link *links);

// Returns what `castShadow` says in the extras of a node, a mesh or a light.
shadow_wish shadow_wish_of(const json_t *owner);

#endif
