#include "stage/sight/deform_bounds.h"

#include <stdlib.h>

typedef struct mesh_ranges {
    dbox rest;
    dbox *targets; // The box of each target's offsets. It is null until the mesh is asked about.
    dbox *joints;  // The box of the rest positions that each joint moves.
    uint32_t joint_count;
} mesh_ranges;

bool deform_bounds_begin(deform_bounds *all, const scene *s) {
    *all = (deform_bounds){s, s->mesh_count, calloc((size_t)s->mesh_count + 1, sizeof(mesh_ranges))};
    return all->of_mesh != NULL;
}

void deform_bounds_end(deform_bounds *all) {
    for (uint32_t i = 0; all->of_mesh && i < all->mesh_count; i++)
        free(all->of_mesh[i].targets);
    free(all->of_mesh);
}

static dbox box_of_floats(const float *values, uint32_t count) {
    dbox box = values ? dbox_empty() : (dbox){{0, 0, 0}, {0, 0, 0}};
    for (size_t i = 0; values && i < count; i++)
        box = dbox_with_point(box, dvec3_from_floats(values + 3 * i));
    return box;
}

static bool measure_ranges(mesh_ranges *known, const scene_mesh *mesh) {
    size_t influences = (size_t)mesh->vertex_count * mesh->influence_count;
    for (size_t i = 0; i < influences; i++)
        if (mesh->weights[i] != 0 && mesh->joints[i] >= known->joint_count)
            known->joint_count = mesh->joints[i] + 1u;
    known->targets = calloc((size_t)mesh->target_count + known->joint_count + 1, sizeof(dbox));
    if (!known->targets)
        return false;
    known->rest = box_of_floats(mesh->positions, mesh->vertex_count);
    for (uint32_t i = 0; i < mesh->target_count; i++)
        known->targets[i] = box_of_floats(mesh->targets[i].positions, mesh->vertex_count);
    known->joints = known->targets + mesh->target_count;
    for (uint32_t i = 0; i < known->joint_count; i++)
        known->joints[i] = dbox_empty();
    for (size_t i = 0; i < influences; i++) {
        dbox *box = mesh->weights[i] != 0 ? &known->joints[mesh->joints[i]] : NULL;
        if (box)
            *box =
                dbox_with_point(*box, dvec3_from_floats(mesh->positions + 3 * (i / mesh->influence_count)));
    }
    return true;
}

// A skinned vertex is a weighted mean of where its joints put it, so it lies among their boxes.
bool deform_bounds_box(deform_bounds *all, const scene_instance *instance, dbox *box) {
    const scene *s = all->scene;
    const scene_mesh *mesh = &s->meshes[instance->mesh];
    const scene_node *node = &s->nodes[instance->node];
    mesh_ranges *known = &all->of_mesh[instance->mesh];
    if (!known->targets && !measure_ranges(known, mesh))
        return false;
    dbox offsets = {{0, 0, 0}, {0, 0, 0}};
    for (uint32_t i = 0; i < mesh->target_count && i < node->weight_count; i++)
        offsets = dbox_sum(offsets, dbox_scaled(known->targets[i], node->weights[i]));
    if (instance->skin == SCENE_NONE || known->joint_count == 0) {
        *box = dbox_mapped(dbox_sum(known->rest, offsets), &node->world_from_node);
        return true;
    }
    const scene_skin *skin = &s->skins[instance->skin];
    *box = dbox_empty();
    for (uint32_t i = 0; i < known->joint_count; i++) {
        affine map = affine_multiply(&s->nodes[skin->joints[i]].world_from_node, &skin->joint_from_mesh[i]);
        if (!dbox_is_empty(known->joints[i]))
            *box = dbox_union(*box, dbox_mapped(dbox_sum(known->joints[i], offsets), &map));
    }
    return true;
}
