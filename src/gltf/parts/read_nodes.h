// The tree of nodes. All of the file's nodes are kept, since a joint may lie outside the scene that is shown.
#ifndef GNOMON_GLTF_PARTS_READ_NODES_H
#define GNOMON_GLTF_PARTS_READ_NODES_H

#include "gltf/json.h"

typedef enum shadow_wish {
    SHADOW_UNSTATED,
    SHADOW_OFF,
    SHADOW_ON,
} shadow_wish;

// What became of one of the file's nodes.
typedef struct node_link {
    const json_t *json;
    uint32_t parent; // in the file, or SCENE_NONE
    uint32_t node;   // in the scene
    bool shown;      // it is in the default scene
    bool hidden;     // by KHR_node_visibility, on it or above it
    bool visited;
    shadow_wish group_wish; // of the nearest group above it that states one
} node_link;

// Whether its mesh and its light are part of the picture. Cameras and joints work even where they are hidden.
static inline bool is_drawn(const node_link *link) {
    return link->shown && !link->hidden;
}

// Adds every node, parents first, and gives a link for each in the file's order. Null after a failure.
node_link *read_nodes(reader *r);

// Fails if a placed node is not finite.
void check_placement(reader *r, const node_link *links);

// What `castShadow` says in the extras of a node, a mesh or a light.
shadow_wish shadow_wish_of(const json_t *owner);

#endif
