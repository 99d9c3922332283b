#include "stage/edits/submesh.h"

#include "scene/vertices.h"

#include <stdlib.h>

uint32_t submesh_add(scene *s, uint32_t mesh, const bool *marks, bool wanted) {
    scene_mesh *to = scene_add_mesh(s);
    if (!to)
        return SCENE_NONE;
    const scene_mesh *from = &s->meshes[mesh];
    uint32_t *numbers = calloc(from->vertex_count, sizeof *numbers); // Each is a new index plus one.
    uint32_t *vertices = malloc(from->vertex_count * sizeof *vertices), count = 0;
    to->indices = malloc(from->triangle_count * sizeof(uint32_t[3]));
    bool ok = numbers && vertices && to->indices;
    for (size_t t = 0; ok && t < from->triangle_count; t++) {
        if (marks[t] != wanted)
            continue;
        for (size_t i = 0; i < 3; i++) {
            uint32_t vertex = from->indices[3 * t + i];
            if (numbers[vertex] == 0) {
                vertices[count++] = vertex;
                numbers[vertex] = count;
            }
            to->indices[3 * (size_t)to->triangle_count + i] = numbers[vertex] - 1;
        }
        to->triangle_count++;
    }
    ok = ok && mesh_select_vertices(from, vertices, count, to);
    free(numbers);
    free(vertices);
    return ok ? s->mesh_count - 1 : SCENE_NONE;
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
