#include "render/vulkan/resident/meshes.h"

_Static_assert(MAX_UV_SETS == SCENE_MAX_UV_SETS, "a mesh_record holds every UV set");

static uint32_t pack_fraction(float value) {
    return (uint16_t)lrintf(value * 32767);
}

// vertex.glsl unpacks it.
static uint32_t pack_normal(const float *n) {
    float sum = fabsf(n[0]) + fabsf(n[1]) + fabsf(n[2]);
    if (!(sum > 0))
        return ZERO_NORMAL;
    float x = n[0] / sum, y = n[1] / sum;
    if (n[2] < 0)
        return pack_fraction(copysignf(1 - fabsf(y), x)) | pack_fraction(copysignf(1 - fabsf(x), y)) << 16;
    return pack_fraction(x) | pack_fraction(y) << 16;
}

static gn_result upload_vertices(backend *b, const scene_mesh *mesh, resident_mesh *resident) {
    vertex_record *vertices;
    TRY(backend_stage(b, mesh->vertex_count * sizeof *vertices, &resident->vertices, &vertices));
    for (size_t i = 0; i < mesh->vertex_count; i++)
        vertices[i] =
            (vertex_record){vertex_less_origin(((const vec3 *)mesh->positions)[i], resident->origin),
                            mesh->normals ? pack_normal(mesh->normals + 3 * i) : ZERO_NORMAL};
    return GN_SUCCESS;
}

static gn_result upload_attributes(backend *b, const scene_mesh *mesh, resident_mesh *resident) {
    mesh_record *record = &resident->attributes;
    TRY(backend_copy(b, mesh->colors, mesh->vertex_count * sizeof(vec4), &record->colors));
    TRY(backend_copy(b, mesh->normals ? mesh->tangents : NULL, mesh->vertex_count * sizeof(vec4),
                     &record->tangents));
    for (int set = 0; set < MAX_UV_SETS; set++)
        TRY(backend_copy(b, mesh->uvs[set], mesh->vertex_count * sizeof(vec2), &record->uvs[set]));
    return backend_copy(b, record, sizeof *record, &resident->record);
}

static gn_result place_origins(const gpu *g, const scene *s, resident_mesh *each) {
    origin_choice *choices;
    TRY(gn_host_new(g, &choices, s->mesh_count, sizeof *choices));
    for (uint32_t i = 0; i < s->mesh_count; i++) {
        const scene_mesh *mesh = &s->meshes[i];
        mesh_extent extent =
            gn_measure_mesh((const vec3 *)mesh->positions, mesh->indices, 3 * (size_t)mesh->triangle_count);
        each[i].bounds = extent.bounds;
        choices[i] = (origin_choice){.core = extent.core, .mesh = i};
    }
    gn_choose_origins(choices, s->mesh_count);
    for (uint32_t i = 0; i < s->mesh_count; i++) {
        resident_mesh *resident = &each[choices[i].mesh];
        resident->origin = choices[i].origin;
        resident->bounds = dbox_less_origin(resident->bounds, resident->origin);
    }
    gn_host_free(g, choices);
    return GN_SUCCESS;
}

gn_result meshes_upload(backend *b, const scene *s, meshes *uploaded) {
    TRY(backend_array(b, &uploaded->each, s->mesh_count, sizeof *uploaded->each));
    TRY(place_origins(b->g, s, uploaded->each));
    VkDeviceSize index_count = 0;
    for (uint32_t i = 0; i < s->mesh_count; i++) {
        uploaded->each[i].first_index = (uint32_t)index_count;
        index_count += 3 * (VkDeviceSize)s->meshes[i].triangle_count;
    }
    TRY(backend_range(b, GPU_HEAP_DEVICE, RENDER_MEMORY_GEOMETRY, index_count * sizeof(u32),
                      &uploaded->indices));
    for (uint32_t i = 0; i < s->mesh_count; i++) {
        const scene_mesh *mesh = &s->meshes[i];
        resident_mesh *resident = &uploaded->each[i];
        TRY(gn_gpu_upload(b->g, b->commands, uploaded->indices, resident->first_index * sizeof(u32),
                          mesh->indices, mesh->triangle_count * sizeof(u32[3])));
        TRY(upload_vertices(b, mesh, resident));
        TRY(upload_attributes(b, mesh, resident));
        TRY(backend_drain(b));
    }
    return GN_SUCCESS;
}
