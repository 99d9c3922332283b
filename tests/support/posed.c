#include "support/posed.h"

static dvec3 read_vector(const float *vectors, size_t vertex) {
    return vectors ? dvec3_from_floats(vectors + 3 * vertex) : (dvec3){0, 0, 0};
}

static affine blend_joints(const scene *s, const scene_skin *skin, const scene_mesh *mesh, size_t vertex) {
    affine sum = {0};
    for (size_t i = vertex * mesh->influence_count; i < (vertex + 1) * mesh->influence_count; i++) {
        uint16_t joint = mesh->joints[i];
        affine world_from_mesh =
            affine_multiply(&s->nodes[skin->joints[joint]].world_from_node, &skin->joint_from_mesh[joint]);
        for (int row = 0; row < 3; row++)
            for (int column = 0; column < 4; column++)
                sum.m[row][column] += mesh->weights[i] * world_from_mesh.m[row][column];
    }
    return sum;
}

static dvec3 map_normal(const affine *map, dvec3 normal) {
    affine inverse = affine_inverse(map);
    return (dvec3){dvec3_dot(affine_column(&inverse, 0), normal),
                   dvec3_dot(affine_column(&inverse, 1), normal),
                   dvec3_dot(affine_column(&inverse, 2), normal)};
}

posed_vertex pose_vertex(const scene *s, const scene_instance *instance, size_t vertex) {
    const scene_mesh *mesh = &s->meshes[instance->mesh];
    const scene_node *node = &s->nodes[instance->node];
    dvec3 position = read_vector(mesh->positions, vertex), normal = read_vector(mesh->normals, vertex);
    for (uint32_t i = 0; i < mesh->target_count && i < node->weight_count; i++) {
        const scene_morph_target *target = &mesh->targets[i];
        position = dvec3_add(position, dvec3_scale(read_vector(target->positions, vertex), node->weights[i]));
        normal = dvec3_add(normal, dvec3_scale(read_vector(target->normals, vertex), node->weights[i]));
    }
    affine world_from_mesh = instance->skin == SCENE_NONE
                                 ? node->world_from_node
                                 : blend_joints(s, &s->skins[instance->skin], mesh, vertex);
    return (posed_vertex){affine_point(&world_from_mesh, position), map_normal(&world_from_mesh, normal)};
}

bool is_mirrored(const scene *s, const scene_instance *instance) {
    return instance->skin == SCENE_NONE && affine_determinant(&s->nodes[instance->node].world_from_node) < 0;
}
