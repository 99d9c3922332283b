#include "render/vulkan/resident/meshes.h"

#include <stdlib.h>

static gn_result upload_vertices(workspace *w, const scene_mesh *mesh, resident_mesh *resident) {
    vertex_record *vertices;
    TRY(workspace_begin_upload(w, mesh->vertex_count * sizeof *vertices, &resident->vertices, &vertices));
    pack_vertices(mesh, resident->local.origin, vertices);
    return GN_SUCCESS;
}

static gn_result upload_attributes(workspace *w, const scene_mesh *mesh, resident_mesh *resident) {
    mesh_record *record = &resident->attributes;
    TRY(workspace_upload(w, mesh->colors, mesh->vertex_count * sizeof(vec4), &record->colors));
    TRY(workspace_upload(w, mesh->normals ? mesh->tangents : NULL, mesh->vertex_count * sizeof(vec4),
                         &record->tangents));
    for (int set = 0; set < MAX_UV_SETS; set++)
        TRY(workspace_upload(w, mesh->uvs[set], mesh->vertex_count * sizeof(vec2), &record->uvs[set]));
    return workspace_upload(w, record, sizeof *record, &resident->record);
}

static gn_result place_origins(const gpu *g, const scene *s, resident_mesh *each) {
    local_space *spaces = choose_local_spaces(s);
    if (!spaces)
        return GPU_FAIL(g, GN_ERROR_HOST_MEMORY, "out of memory");
    for (uint32_t i = 0; i < s->mesh_count; i++)
        each[i].local = spaces[i];
    free(spaces);
    return GN_SUCCESS;
}

gn_result meshes_upload(workspace *w, const scene *s, meshes *uploaded) {
    TRY(workspace_array(w, &uploaded->each, s->mesh_count, sizeof *uploaded->each));
    TRY(place_origins(w->g, s, uploaded->each));
    VkDeviceSize index_count = 0;
    for (uint32_t i = 0; i < s->mesh_count; i++) {
        uploaded->each[i].first_index = (uint32_t)index_count;
        index_count += 3 * (VkDeviceSize)s->meshes[i].triangle_count;
    }
    TRY(workspace_range(w, GPU_HEAP_DEVICE, GNR_MEMORY_GEOMETRY, index_count * sizeof(u32),
                        &uploaded->indices));
    for (uint32_t i = 0; i < s->mesh_count; i++) {
        const scene_mesh *mesh = &s->meshes[i];
        resident_mesh *resident = &uploaded->each[i];
        TRY(gn_gpu_upload(w->g, w->commands, uploaded->indices, resident->first_index * sizeof(u32),
                          mesh->indices, mesh->triangle_count * sizeof(u32[3])));
        TRY(upload_vertices(w, mesh, resident));
        TRY(upload_attributes(w, mesh, resident));
        TRY(workspace_drain(w));
    }
    return GN_SUCCESS;
}
