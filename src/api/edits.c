// What all changes to a scene share: its revision, the host's numbers, and the nodes that the host places.
#include "api/objects.h"

#include <stdlib.h>

void scene_revise(gnr_scene *s) {
    probe_destroy(s->probe);
    s->probe = NULL;
    s->revision++;
}

bool scene_reserve_wholes(gnr_scene *s, uint32_t more, failure *why) {
    if (s->whole_count + more <= s->whole_capacity)
        return true;
    uint32_t capacity = 2 * s->whole_count + more;
    whole_instance *wholes = realloc(s->wholes, capacity * sizeof *wholes);
    EXPECT(wholes, "out of memory");
    s->wholes = wholes;
    s->whole_capacity = capacity;
    return true;
}

uint32_t scene_count_meshes(const gnr_scene *s) {
    return s->data.mesh_count - s->cut_mesh_count;
}

uint32_t scene_find_mesh(const gnr_scene *s, uint32_t host_number) {
    return host_number < s->first_cut_mesh ? host_number : host_number + s->cut_mesh_count;
}

affine scene_shifted(const gnr_scene *s, const double rows[3][4]) {
    affine placement = affine_from_doubles(rows);
    placement.m[0][3] += s->data.origin.x;
    placement.m[1][3] += s->data.origin.y;
    placement.m[2][3] += s->data.origin.z;
    return placement;
}

affine scene_unshifted(const gnr_scene *s, affine placement) {
    placement.m[0][3] -= s->data.origin.x;
    placement.m[1][3] -= s->data.origin.y;
    placement.m[2][3] -= s->data.origin.z;
    return placement;
}

void own_node_place(gnr_scene *s, uint32_t node, const double rows[3][4]) {
    memcpy(s->data.nodes[node].parent_from_node.m, rows, sizeof(affine));
    s->data.nodes[node].world_from_node = scene_shifted(s, rows);
    s->pose_revision++;
}

bool own_node_add(gnr_scene *s, const char *name, bool is_moving, uint32_t *index, failure *why) {
    char *copy = name ? strdup(name) : NULL;
    scene_node *node = copy || !name ? scene_add_node(&s->data, SCENE_NONE, affine_identity()) : NULL;
    if (!node) {
        free(copy);
        return FAIL(why, "out of memory");
    }
    node->name = copy;
    node->moving = is_moving;
    *index = s->data.node_count - 1;
    return true;
}

// A renderer follows a node from frame to frame only if it knew the node to be moving.
bool own_node_moves(const gnr_scene *s, uint32_t node) {
    return node >= s->loaded_node_count && (s->state == SCENE_UNSTAGED || s->data.nodes[node].moving);
}
