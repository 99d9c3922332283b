#include "render/cpu/resident/materials.h"

#include "base/threads.h"

#include <string.h>

typedef struct mip_chain {
    uint64_t *levels; // It is null until a texture reads the image with this filter.
    uint8_t *rest;    // It is null until one reads levels past the first.
} mip_chain;

typedef struct mip_chains {
    const scene *s;
    mip_chain *each; // There are MIP_FILTER_COUNT for each image.
    mip_tables tables;
} mip_chains;

static bool reserve_chain(holdings *h, const scene_image *image, bool has_mipmaps, mip_chain *chain) {
    if (!chain->levels && !HOLD(h, chain->levels, MAX_LEVELS))
        return false;
    if (has_mipmaps && !chain->rest)
        chain->rest = hold_as(h, GNR_MEMORY_TEXTURES, mipmaps_size_of_levels(image), 1);
    mipmaps_list_levels(image, address_of(image->pixels), address_of(chain->rest), chain->levels);
    return !has_mipmaps || chain->rest;
}

static bool add_material(holdings *h, const scene_material *m, mip_chains *chains, material_record *record) {
    size_t count = 0;
    for (scene_slot slot = 0; slot < SCENE_SLOT_COUNT; slot++)
        count += material_reads_slot(m, slot);
    texture_record *textures = NULL;
    if (count > 0 && !HOLD(h, textures, count))
        return false;
    *record = describe_material(m);
    record->textures = address_of(textures);
    for (scene_slot slot = 0; slot < SCENE_SLOT_COUNT && textures; slot++) {
        const scene_texture *t = &m->textures[slot];
        if (!material_reads_slot(m, slot))
            continue;
        const scene_image *image = &chains->s->images[t->image];
        texture_use use = texture_use_of(m, slot);
        mip_chain *chain = &chains->each[t->image * MIP_FILTER_COUNT + use.filter];
        if (!reserve_chain(h, image, t->mipmaps != SCENE_MIPMAPS_NONE, chain))
            return false;
        *textures++ = describe_texture(t, image, use, address_of(chain->levels));
    }
    return true;
}

static void build_chain(void *data, uint32_t index) {
    const mip_chains *chains = data;
    if (chains->each[index].rest)
        mipmaps_build_levels(&chains->s->images[index / MIP_FILTER_COUNT], index % MIP_FILTER_COUNT,
                             &chains->tables, chains->each[index].rest);
}

material_record *cpu_hold_materials(holdings *h, const scene *s, uint32_t threads) {
    mip_chains chains = {.s = s};
    material_record *records;
    uint32_t chain_count = s->image_count * MIP_FILTER_COUNT;
    if (!HOLD(h, records, s->material_count) || !HOLD(h, chains.each, chain_count))
        return NULL;
    for (uint32_t i = 0; i < s->material_count; i++)
        if (!add_material(h, &s->materials[i], &chains, &records[i]))
            return NULL;
    if (chain_count > 0)
        mipmaps_fill_tables(&chains.tables);
    gn_parallel_for(threads, chain_count, build_chain, &chains);
    return records;
}

void cpu_follow_materials(const scene *s, material_record *records) {
    for (uint32_t i = 0; i < s->material_count; i++) {
        texture_record *textures;
        memcpy(&textures, &records[i].textures, sizeof(texture_record *));
        if (s->materials[i].properties)
            follow_material(&s->materials[i], &records[i], textures);
    }
}
