#include "stage/sight/posed.h"

#include "scene/winding.h"

#include <stdlib.h>
#include <string.h>

// The weight is zero for a target that moves no vertex in this pose.
static float morph_weight(const scene_mesh *mesh, const scene_node *node, uint32_t target) {
    return target < node->weight_count && mesh->targets[target].positions ? node->weights[target] : 0;
}

bool posed_deforms(const scene *s, const scene_instance *instance) {
    const scene_mesh *mesh = &s->meshes[instance->mesh];
    for (uint32_t target = 0; target < mesh->target_count; target++)
        if (morph_weight(mesh, &s->nodes[instance->node], target) != 0)
            return true;
    return instance->skin != SCENE_NONE;
}

static void morph(const scene_mesh *mesh, const scene_node *node, float *restrict positions) {
    for (uint32_t target = 0; target < mesh->target_count; target++) {
        const float *restrict offsets = mesh->targets[target].positions;
        float weight = morph_weight(mesh, node, target);
        for (size_t i = 0; weight != 0 && i < 3 * (size_t)mesh->vertex_count; i++)
            positions[i] += weight * offsets[i];
    }
}

static bool is_clockwise(const scene *s, const scene_instance *instance, const affine *world_from_mesh) {
    const scene_mesh *mesh = &s->meshes[instance->mesh];
    const affine *world_from_node = &s->nodes[instance->node].world_from_node;
    bool is_any_mirrored = affine_determinant(world_from_node) < 0;
    for (uint32_t i = 0; i < s->skins[instance->skin].joint_count; i++)
        is_any_mirrored |= affine_determinant(&world_from_mesh[i]) < 0;
    if (!is_any_mirrored)
        return false;
    double votes = 0;
    for (size_t i = 0; i < (size_t)mesh->vertex_count * mesh->influence_count; i++)
        votes += fabsf(mesh->weights[i]) * (float)winding_vote(&world_from_mesh[mesh->joints[i]]);
    return winding_is_clockwise(world_from_node, votes, winding_of_normals(mesh));
}

// Floats are measured from the first corner, so that a rig far from the origin keeps its shape. Clockwise
// fronts are mirrored, and mirrored back by the transform, as those of a rigid mesh would be.
static bool skin(const scene *s, const scene_instance *instance, posed_mesh *posed) {
    const scene_mesh *mesh = &s->meshes[instance->mesh];
    const scene_skin *rig = &s->skins[instance->skin];
    affine *world_from_mesh = calloc((size_t)rig->joint_count + 1, sizeof *world_from_mesh);
    if (!world_from_mesh)
        return false;
    for (uint32_t i = 0; i < rig->joint_count; i++)
        world_from_mesh[i] =
            affine_multiply(&s->nodes[rig->joints[i]].world_from_node, &rig->joint_from_mesh[i]);

    dvec3 origin =
        affine_point(&world_from_mesh[mesh->joints[(size_t)mesh->indices[0] * mesh->influence_count]],
                     posed_corner(mesh, posed->positions, 0, 0));
    double mirror = is_clockwise(s, instance, world_from_mesh) ? -1 : 1;
    posed->world_from_mesh = affine_from_trs(origin, (dquat){0, 0, 0, 1}, (dvec3){mirror, 1, 1});
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        float *position = posed->positions + 3 * vertex;
        dvec3 rest = dvec3_from_floats(position), sum = {0, 0, 0};
        for (size_t i = vertex * mesh->influence_count; i < (vertex + 1) * mesh->influence_count; i++) {
            if (mesh->weights[i] == 0)
                continue;
            dvec3 moved = dvec3_sub(affine_point(&world_from_mesh[mesh->joints[i]], rest), origin);
            sum = dvec3_add(sum, dvec3_scale(moved, mesh->weights[i]));
        }
        memcpy(position, (float[]){(float)(mirror * sum.x), (float)sum.y, (float)sum.z}, sizeof(float[3]));
    }
    free(world_from_mesh);
    return true;
}

posed_mesh posed_create(const scene *s, const scene_instance *instance) {
    const scene_mesh *mesh = &s->meshes[instance->mesh];
    const scene_node *node = &s->nodes[instance->node];
    size_t size = mesh->vertex_count * sizeof(float[3]);
    posed_mesh posed = {malloc(size), node->world_from_node};
    if (!posed.positions)
        return posed;
    morph(mesh, node, memcpy(posed.positions, mesh->positions, size));
    if (instance->skin != SCENE_NONE && mesh->influence_count > 0 && !skin(s, instance, &posed)) {
        free(posed.positions);
        posed.positions = NULL;
    }
    return posed;
}

double posed_cost(const scene *s, const scene_instance *instance) {
    const scene_mesh *mesh = &s->meshes[instance->mesh];
    double vertex_cost = 10 + 5.0 * mesh->influence_count;
    for (uint32_t target = 0; target < mesh->target_count; target++)
        vertex_cost += 2 * (morph_weight(mesh, &s->nodes[instance->node], target) != 0);
    double joints = instance->skin == SCENE_NONE ? 0 : s->skins[instance->skin].joint_count;
    return 1000 + 30 * joints + vertex_cost * mesh->vertex_count + 60.0 * mesh->triangle_count;
}

// The stride shares no factor with the count, and is near its golden section, which spreads multiples best.
double posed_moment(uint32_t k) {
    const uint32_t last = POSED_MOMENTS - 1, stride = 149;
    return k < 2 ? k : (double)((k - 1) * stride % last) / last;
}
