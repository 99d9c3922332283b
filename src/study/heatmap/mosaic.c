#include "study/heatmap/mosaic.h"

#include "base/integers.h"

#include <stdlib.h>
#include <string.h>

#define MOST_VERTICES (1u << 22) // In one mesh.

// An array that cannot grow stays as it is.
static void *grown(mosaic *s, void *array, size_t bytes) {
    void *larger = realloc(array, bytes);
    s->is_out_of_memory |= !larger;
    return larger ? larger : array;
}

static void reserve(mosaic *s, uint32_t vertex_count) {
    if (vertex_count <= s->capacity || s->is_out_of_memory)
        return;
    size_t capacity = s->capacity = min_u32(2 * vertex_count, MOST_VERTICES);
    s->mesh.positions = grown(s, s->mesh.positions, sizeof(float[3]) * capacity);
    s->mesh.colors = grown(s, s->mesh.colors, sizeof(float[4]) * capacity);
    s->mesh.indices = grown(s, s->mesh.indices, sizeof(uint32_t[3]) * capacity);
    if (s->keeps_values)
        s->values = grown(s, s->values, sizeof(float) * capacity);
}

static bool hand_over(mosaic *s) {
    heatmap *map = s->map;
    scene *to = &map->scene;
    uint32_t node = heatmap_add_node(map, to->nodes[0].parent_from_node, s->name);
    map->values = grown(s, map->values, sizeof *map->values * (map->value_count + 1));
    if (node == SCENE_NONE || s->is_out_of_memory || !scene_add_instance(to, to->mesh_count, 0, node) ||
        !scene_add_mesh(to))
        return false;
    to->meshes[to->mesh_count - 1] = s->mesh;
    map->values[map->value_count++] = s->values;
    *s = (mosaic){.map = map, .name = s->name, .keeps_values = s->keeps_values};
    return true;
}

bool mosaic_finish(mosaic *s) {
    if (!s->is_out_of_memory && (s->mesh.triangle_count == 0 || hand_over(s)))
        return true;
    scene_free_mesh(&s->mesh);
    free(s->values);
    *s = (mosaic){.is_out_of_memory = true};
    return false;
}

void mosaic_add(mosaic *s, const dvec3 *corners, uint32_t count, const float color[4], float value) {
    if (s->mesh.vertex_count + count > MOST_VERTICES && !mosaic_finish(s))
        return;
    reserve(s, s->mesh.vertex_count + count);
    if (s->is_out_of_memory)
        return;
    scene_mesh *mesh = &s->mesh;
    dvec3 origin = heatmap_origin(s->map);
    for (uint32_t i = 0, first = mesh->vertex_count; i < count; i++) {
        size_t vertex = mesh->vertex_count++;
        dvec3 p = dvec3_sub(corners[i], origin);
        memcpy(mesh->positions + 3 * vertex, (float[]){(float)p.x, (float)p.y, (float)p.z}, sizeof(float[3]));
        memcpy(mesh->colors + 4 * vertex, color, sizeof(float[4]));
        if (s->keeps_values)
            s->values[vertex] = value;
        if (i >= 2)
            memcpy(mesh->indices + 3 * (size_t)mesh->triangle_count++,
                   (uint32_t[]){first, first + i - 1, first + i}, sizeof(uint32_t[3]));
    }
}
