#include "render/common/vertices.h"

#include <stdlib.h>

_Static_assert(MAX_UV_SETS == SCENE_MAX_UV_SETS, "a mesh_record holds every UV set");

static uint32_t pack_snorm16(float value) {
    return (uint16_t)lrintf(value * 32767);
}

// unpack_normal in shading/vertex.glsl is its inverse.
static uint32_t pack_normal(const float *n) {
    float sum = fabsf(n[0]) + fabsf(n[1]) + fabsf(n[2]);
    if (!(sum > 0))
        return ZERO_NORMAL;
    float x = n[0] / sum, y = n[1] / sum;
    if (n[2] < 0)
        return pack_snorm16(copysignf(1 - fabsf(y), x)) | pack_snorm16(copysignf(1 - fabsf(x), y)) << 16;
    return pack_snorm16(x) | pack_snorm16(y) << 16;
}

void pack_vertices(const scene_mesh *mesh, vec3 origin, vertex_record *vertices) {
    for (size_t i = 0; i < mesh->vertex_count; i++)
        vertices[i] = (vertex_record){vertex_less_origin(((const vec3 *)mesh->positions)[i], origin),
                                      mesh->normals ? pack_normal(mesh->normals + 3 * i) : ZERO_NORMAL};
}

static void fill_local_spaces(const scene *s, origin_choice *choices, local_space *spaces) {
    for (uint32_t i = 0; i < s->mesh_count; i++) {
        const scene_mesh *mesh = &s->meshes[i];
        mesh_extent extent =
            gn_measure_mesh((const vec3 *)mesh->positions, mesh->indices, 3 * (size_t)mesh->triangle_count);
        spaces[i].bounds = extent.bounds;
        choices[i] = (origin_choice){.core = extent.core, .mesh = i};
    }
    gn_choose_origins(choices, s->mesh_count);
    for (uint32_t i = 0; i < s->mesh_count; i++) {
        local_space *space = &spaces[choices[i].mesh];
        space->origin = choices[i].origin;
        space->bounds = dbox_less_origin(space->bounds, space->origin);
    }
}

local_space *choose_local_spaces(const scene *s) {
    origin_choice *choices = calloc(s->mesh_count + 1, sizeof *choices);
    local_space *spaces = choices ? calloc(s->mesh_count + 1, sizeof *spaces) : NULL;
    if (spaces)
        fill_local_spaces(s, choices, spaces);
    free(choices);
    return spaces;
}
