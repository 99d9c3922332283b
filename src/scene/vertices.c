#include "scene/vertices.h"

#include <stdlib.h>
#include <string.h>

typedef struct vertex_subset {
    const uint32_t *vertices; // The source's vertices, in their new order.
    uint32_t count;
    bool failed;
} vertex_subset;

static void *select_values(vertex_subset *chosen, const void *values, size_t size) {
    char *copy = values ? malloc(chosen->count * size + 1) : NULL;
    chosen->failed |= values && !copy;
    for (size_t i = 0; copy && i < chosen->count; i++)
        memcpy(copy + i * size, (const char *)values + chosen->vertices[i] * size, size);
    return copy;
}

static void select_target(vertex_subset *chosen, const scene_morph_target *from, scene_morph_target *to) {
    to->positions = select_values(chosen, from->positions, sizeof(float[3]));
    to->normals = select_values(chosen, from->normals, sizeof(float[3]));
    to->tangents = select_values(chosen, from->tangents, sizeof(float[3]));
    to->colors = select_values(chosen, from->colors, sizeof(float[4]));
    for (int set = 0; set < SCENE_MAX_UV_SETS; set++)
        to->uvs[set] = select_values(chosen, from->uvs[set], sizeof(float[2]));
}

static void select_vertices(vertex_subset *chosen, const scene_mesh *from, scene_mesh *to) {
    to->vertex_count = chosen->count;
    to->positions = select_values(chosen, from->positions, sizeof(float[3]));
    to->normals = select_values(chosen, from->normals, sizeof(float[3]));
    to->tangents = select_values(chosen, from->tangents, sizeof(float[4]));
    to->colors = select_values(chosen, from->colors, sizeof(float[4]));
    for (int set = 0; set < SCENE_MAX_UV_SETS; set++)
        to->uvs[set] = select_values(chosen, from->uvs[set], sizeof(float[2]));
    to->influence_count = from->influence_count;
    to->joints = select_values(chosen, from->joints, from->influence_count * sizeof *from->joints);
    to->weights = select_values(chosen, from->weights, from->influence_count * sizeof *from->weights);
    to->targets = calloc((size_t)from->target_count + 1, sizeof *to->targets);
    chosen->failed |= !to->targets;
    for (; to->targets && to->target_count < from->target_count; to->target_count++)
        select_target(chosen, &from->targets[to->target_count], &to->targets[to->target_count]);
}

bool mesh_select_vertices(const scene_mesh *from, const uint32_t *vertices, uint32_t count, scene_mesh *to) {
    vertex_subset chosen = {vertices, count, false};
    select_vertices(&chosen, from, to);
    return !chosen.failed;
}

static size_t count_floats(const float *const vectors[3], const float *colors, float *const *uvs) {
    size_t count = colors ? 4 : 0;
    for (int i = 0; i < 3; i++)
        count += vectors[i] ? 3 : 0;
    for (int set = 0; set < SCENE_MAX_UV_SETS; set++)
        count += uvs[set] ? 2 : 0;
    return count;
}

size_t mesh_vertex_bytes(const scene_mesh *m) {
    size_t count = count_floats((const float *[]){m->positions, m->normals, m->tangents}, m->colors, m->uvs) +
                   (m->tangents != NULL);
    for (uint32_t i = 0; i < m->target_count; i++) {
        const scene_morph_target *t = &m->targets[i];
        count += count_floats((const float *[]){t->positions, t->normals, t->tangents}, t->colors, t->uvs);
    }
    return count * sizeof(float) + m->influence_count * (sizeof *m->joints + sizeof *m->weights);
}
