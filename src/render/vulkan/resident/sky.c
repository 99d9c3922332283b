#include "render/vulkan/resident/sky.h"

static gn_result upload_once(workspace *w, const void *data, size_t size, gpu_range **copy,
                             uint64_t *address) {
    if (!*copy) {
        gpu_range *range;
        TRY(workspace_range(w, GPU_HEAP_DEVICE, GNR_MEMORY_TEXTURES, size, &range));
        TRY(gn_gpu_upload(w->g, w->commands, range, 0, data, size));
        *copy = range;
    }
    *address = (*copy)->address;
    return GN_SUCCESS;
}

gn_result sky_upload(workspace *w, sky_copies *copies, const sky_map *map, const sky_picture *picture,
                     sky_map_record *record) {
    if (map)
        TRY(upload_once(w, map->levels, map->texel_count * sizeof *map->levels, &copies->levels,
                        &record->levels));
    if (map && picture)
        TRY(upload_once(w, picture->texels,
                        (size_t)picture->width * picture->height * sizeof *picture->texels,
                        &copies->pictures[picture - map->pictures], &record->picture));
    return GN_SUCCESS;
}
