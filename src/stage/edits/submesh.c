#include "stage/edits/submesh.h"

#include <stdlib.h>
#include <string.h>

typedef struct vertex_subset {
    uint32_t *vertices; // The source's vertices, in their new order.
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

uint32_t submesh_add(scene *s, uint32_t mesh, const bool *marks, bool wanted) {
    scene_mesh *to = scene_add_mesh(s);
    if (!to)
        return SCENE_NONE;
    const scene_mesh *from = &s->meshes[mesh];
    uint32_t *numbers = calloc(from->vertex_count, sizeof *numbers); // Each is a new index plus one.
    vertex_subset chosen = {.vertices = malloc(from->vertex_count * sizeof *chosen.vertices)};
    to->indices = malloc(from->triangle_count * sizeof(uint32_t[3]));
    chosen.failed = !numbers || !chosen.vertices || !to->indices;
    for (size_t t = 0; !chosen.failed && t < from->triangle_count; t++) {
        if (marks[t] != wanted)
            continue;
        for (size_t i = 0; i < 3; i++) {
            uint32_t vertex = from->indices[3 * t + i];
            if (numbers[vertex] == 0) {
                chosen.vertices[chosen.count++] = vertex;
                numbers[vertex] = chosen.count;
            }
            to->indices[3 * (size_t)to->triangle_count + i] = numbers[vertex] - 1;
        }
        to->triangle_count++;
    }
    if (!chosen.failed)
        select_vertices(&chosen, from, to);
    free(numbers);
    free(chosen.vertices);
    return chosen.failed ? SCENE_NONE : s->mesh_count - 1;
}

bool submesh_keep(scene *s, uint32_t mesh, const bool *marks, bool wanted) {
    uint32_t kept = submesh_add(s, mesh, marks, wanted);
    if (kept == SCENE_NONE)
        return false;
    scene_free_mesh(&s->meshes[mesh]);
    s->meshes[mesh] = s->meshes[--s->mesh_count];
    return true;
}

bool submesh_add_instance(scene *s, uint32_t instance, uint32_t mesh) {
    scene_instance *copy = scene_add_instance(s, 0, 0, 0);
    if (copy) {
        *copy = s->instances[instance];
        copy->mesh = mesh;
        s->instances[instance].next_part = s->instance_count - 1;
    }
    return copy != NULL;
}
