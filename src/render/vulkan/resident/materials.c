#include "render/vulkan/resident/materials.h"

#include "render/common/material_records.h"
#include "render/vulkan/resident/images.h"

static gn_result add_material(workspace *w, const scene *s, const scene_material *m, image_copies *copies,
                              material_record *record, materials *all) {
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
        all->roles |= 1u << use.role;
    }
    TRY(workspace_upload(w, count ? textures : NULL, count * sizeof *textures, &made.textures));
    all->lobes |= made.lobes.kinds;
    *record = made;
    return GN_SUCCESS;
}

gn_result materials_upload(workspace *w, const scene *s, materials *uploaded) {
    image_copies *copies;
    material_record *records;
    TRY(workspace_array(w, &copies, s->image_count, sizeof *copies));
    TRY(workspace_begin_upload(w, s->material_count * sizeof *records, &uploaded->records, &records));
    for (uint32_t i = 0; i < s->material_count; i++)
        TRY(add_material(w, s, &s->materials[i], copies, &records[i], uploaded));
    return images_upload(w, s, copies);
}
