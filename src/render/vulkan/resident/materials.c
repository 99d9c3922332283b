#include "render/vulkan/resident/materials.h"

#include "base/refresh.h"
#include "render/common/material_records.h"
#include "render/vulkan/resident/images.h"
#include "scene/property.h"

// The CPU's copy of a material that animations change, as it was last sent.
typedef struct animated_material {
    uint32_t index;
    material_record record;
    texture_record textures[SCENE_SLOT_COUNT];
    size_t texture_bytes;
    gpu_range *texture_range;
} animated_material;

static gn_result add_material(workspace *w, const scene *s, uint32_t index, image_copies *copies,
                              material_record *record, materials *uploaded) {
    const scene_material *m = &s->materials[index];
    texture_record textures[SCENE_SLOT_COUNT];
    material_record made = describe_material(m);
    size_t count = 0;
    for (scene_slot slot = 0; slot < SCENE_SLOT_COUNT; slot++) {
        const scene_texture *t = &m->textures[slot];
        if (!material_reads_slot(m, slot))
            continue;
        texture_use use = texture_use_of(m, slot);
        TRY(images_reserve(w, &s->images[t->image], use.filter, &copies[t->image]));
        textures[count++] =
            describe_texture(t, &s->images[t->image], use, copies[t->image].by_filter[use.filter]->address);
        uploaded->roles |= 1u << use.role;
    }
    scene_material greatest = scene_bound_material(s, m, EXTREME_GREATEST);
    uploaded->lobes |= describe_material(&greatest).lobes.kinds;
    size_t size = count * sizeof *textures;
    gpu_range *range = NULL;
    if (size > 0) {
        TRY(workspace_range(w, GPU_HEAP_DEVICE, GNR_MEMORY_GEOMETRY, size, &range));
        TRY(gn_gpu_upload(w->g, w->commands, range, 0, textures, size));
        made.textures = range->address;
    }
    *record = made;
    if (m->properties) {
        animated_material *kept = &uploaded->animated[uploaded->animated_count++];
        *kept = (animated_material){index, made, .texture_bytes = size, .texture_range = range};
        memcpy(kept->textures, textures, size);
    }
    return GN_SUCCESS;
}

gn_result materials_upload(workspace *w, const scene *s, materials *uploaded) {
    image_copies *copies;
    material_record *records;
    TRY(workspace_array(w, &copies, s->image_count, sizeof *copies));
    uint32_t animated_count = 0;
    for (uint32_t i = 0; i < s->material_count; i++)
        animated_count += s->materials[i].properties != 0;
    TRY(workspace_array(w, &uploaded->animated, animated_count, sizeof *uploaded->animated));
    VkDeviceSize size = s->material_count * sizeof *records;
    TRY(workspace_range(w, GPU_HEAP_DEVICE, GNR_MEMORY_GEOMETRY, size, &uploaded->range));
    TRY(gn_gpu_begin_upload(w->g, w->commands, uploaded->range, 0, size, &records));
    uploaded->records = uploaded->range->address;
    for (uint32_t i = 0; i < s->material_count; i++)
        TRY(add_material(w, s, i, copies, &records[i], uploaded));
    return images_upload(w, s, copies);
}

gn_result materials_update(workspace *w, const scene *s, materials *uploaded) {
    for (uint32_t i = 0; i < uploaded->animated_count; i++) {
        animated_material *known = &uploaded->animated[i], now = *known;
        follow_material(&s->materials[now.index], &now.record, now.textures);
        if (refresh(&known->record, &now.record, sizeof now.record))
            TRY(gn_gpu_upload(w->g, w->commands, uploaded->range, now.index * sizeof now.record, &now.record,
                              sizeof now.record));
        if (refresh(known->textures, now.textures, now.texture_bytes))
            TRY(gn_gpu_upload(w->g, w->commands, now.texture_range, 0, now.textures, now.texture_bytes));
    }
    return GN_SUCCESS;
}
