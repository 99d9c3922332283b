// What all changes to a scene share: its revision, the host's numbers, and the nodes that the host places.
#include "api/objects.h"
#include "scene/sweep.h"

// After this many uploads for instances that stood still, the rest are kept ready to change too.
#define MOST_REFUSALS 3

void scene_rearrange(gnr_scene *s) {
    probe_destroy(s->probe);
    s->probe = NULL;
    s->arrangement++;
    s->pose_revision++;
}

void scene_revise(gnr_scene *s) {
    scene_rearrange(s);
    s->revision++;
    s->is_revised = true;
}

// An instance's first part lies before its others.
static void find_first_parts(gnr_scene *s) {
    const scene *data = &s->data;
    for (uint32_t i = data->instance_count; i-- > 0;)
        s->wholes[data->instances[i].number].first_part = i;
}

bool scene_settle(gnr_scene *s, failure *why) {
    if (s->is_revised && s->has_garbage) {
        EXPECT(scene_sweep(&s->data), "out of memory");
        find_first_parts(s);
        scene_rearrange(s);
        s->first_vacancy = 0;
        s->has_garbage = false;
    }
    s->is_revised = false;
    return true;
}

bool scene_lead_renderer(gnr_scene *s, renderer *backend) {
    if (render_follow(backend))
        return true;
    if (++s->refusals == MOST_REFUSALS) {
        scene_rearrange(s);
        s->data.is_restless = true;
    }
    return false;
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

bool own_node_add(gnr_scene *s, uint32_t *index, failure *why) {
    scene_node *node = scene_add_node(&s->data, SCENE_NONE, affine_identity());
    EXPECT(node, "out of memory");
    node->moving = s->state == SCENE_STAGED;
    *index = s->data.node_count - 1;
    return true;
}

// A renderer follows a node from frame to frame only if it knew the node to be moving.
bool own_node_moves(const gnr_scene *s, uint32_t node) {
    return node >= s->loaded_node_count && (s->state == SCENE_UNSTAGED || s->data.nodes[node].moving);
}
