#include "scene/scene.h"

static void place_node(scene *s, scene_node *node, const affine *parent_from_node) {
    affine root = affine_from_trs(s->origin, (dquat){0, 0, 0, 1}, (dvec3){1, 1, 1});
    const affine *parent = node->parent == SCENE_NONE ? &root : &s->nodes[node->parent].world_from_node;
    node->world_from_node = affine_multiply(parent, parent_from_node);
}

void scene_place(scene *s) {
    for (uint32_t i = 0; i < s->node_count; i++)
        place_node(s, &s->nodes[i], &s->nodes[i].parent_from_node);
}

void scene_pose(scene *s, uint32_t animation, double time) {
    (void)animation;
    if (s->drive)
        s->drive(s, time);
    for (uint32_t i = 0; i < s->node_count; i++)
        if (s->nodes[i].moving)
            place_node(s, &s->nodes[i], &s->nodes[i].parent_from_node);
}
