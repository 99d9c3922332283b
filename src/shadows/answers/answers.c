#include "shadows/answers/answers.h"

#include "shadows/answers/glass_shadows.h"
#include "shadows/lights/emitter.h"
#include "shadows/pages.h"

// Each entry adds a bit to every packet's list. So a part of an extent gets one of its own only if it has
// this share of the view's tiles, which saves several times as much.
#define LEAST_PART 64

// This is the state of gn_place_answers.
typedef struct placing {
    recording *r;
    uint32_t count; // the entries so far
    VkDeviceSize size, largest_page;
    uint64_t least_part; // in tiles
    uint64_t color_tiles;
    bool may_be_tinted; // the light that is being added
} placing;

static VkDeviceSize tile_size(const recording *r, uint32_t kind) {
    return (VkDeviceSize)GNI_TILE_WORDS(r->frame.header.samples, kind) * sizeof(uint32_t);
}

static VkDeviceSize colors_size(const recording *r, bool has_colors) {
    return has_colors ? (VkDeviceSize)GNI_CHANNEL_START(r->frame.header.samples, CHANNELS) * sizeof(uint32_t)
                      : 0;
}

// An entry's colours follow its answers.
static VkDeviceSize entry_size(const recording *r, const mask_entry *entry) {
    return extent_tiles(&entry->part) * (tile_size(r, entry->kind) + colors_size(r, entry->has_colors));
}

// Rows that do not fit one page become further entries.
static gn_result add_part(placing *p, const light_extent *whole, light_extent part, uint32_t kind) {
    gn_view *view = p->r->view;
    bool has_colors = kind == GNI_ANSWER_BYTE && p->may_be_tinted;
    VkDeviceSize row_size = extent_pitch(&part) * (tile_size(p->r, kind) + colors_size(p->r, has_colors));
    for (uint32_t end = part.end[1]; part.first[1] < end; part.first[1] = part.end[1]) {
        bool fits = (end - part.first[1]) * row_size <= p->largest_page;
        part.end[1] = fits ? end : part.first[1] + max_u32((uint32_t)(p->largest_page / row_size), 1);
        TRY(gn_host_reserve(view->g, &view->entries, &view->entry_capacity, p->count + 1,
                            sizeof(mask_entry)));
        mask_entry *entry = &view->entries[p->count++];
        *entry = (mask_entry){.part = part, .whole = whole, .kind = kind, .has_colors = has_colors};
        p->color_tiles += has_colors ? extent_tiles(&part) : 0;
        p->size += entry_size(p->r, entry);
    }
    return GN_SUCCESS;
}

// The strips above, below and beside the `shaded` tiles take bits, and what is left takes bytes.
static gn_result add_parts_around(placing *p, const light_extent *whole, const light_extent *shaded) {
    light_extent left = *whole;
    for (int axis = 1; axis >= 0; axis--) {
        light_extent before = left, after = left;
        before.end[axis] = shaded->first[axis];
        after.first[axis] = shaded->end[axis];
        if (extent_tiles(&before) >= p->least_part) {
            TRY(add_part(p, whole, before, GNI_ANSWER_BIT));
            left.first[axis] = shaded->first[axis];
        }
        if (extent_tiles(&after) >= p->least_part) {
            TRY(add_part(p, whole, after, GNI_ANSWER_BIT));
            left.end[axis] = shaded->end[axis];
        }
    }
    return add_part(p, whole, left, GNI_ANSWER_BYTE);
}

// holds_bytes in answers.glsl must agree with the kinds that this chooses.
static gn_result add_light(placing *p, const glass_finder *glass, uint32_t index) {
    recording *r = p->r;
    const light_extent *extent = &r->view->extents[index];
    if (!extent->light->casts_shadow)
        return add_part(p, extent, *extent, GNI_ANSWER_NONE);
    bool is_soft = is_soft_light(extent->light);
    light_extent shaded;
    bool crosses_glass = gn_find_glass_shadows(glass, index, is_soft ? UINT64_MAX : p->least_part, &shaded);
    p->may_be_tinted = crosses_glass && r->view->world->has_tints;
    placing before = *p;
    TRY(crosses_glass && !is_soft ? add_parts_around(p, extent, &shaded)
                                  : add_part(p, extent, *extent, is_soft ? GNI_ANSWER_BYTE : GNI_ANSWER_BIT));
    if (r->view->desc.mask_budget > 0 && p->size > r->view->desc.mask_budget) {
        r->report->lights_without_shadow++;
        *p = before;
        return add_part(p, extent, *extent, GNI_ANSWER_NONE);
    }
    // With this input, is_soft_ray in emitter.glsl leaves some of a soft light's rays to the hard kernel.
    bool has_hard_rays = !is_soft || r->constants[CONSTANT_INPUT] == INPUT_SURFACE_NORMALS;
    r->hard_lights_cross_glass |= crosses_glass && has_hard_rays;
    r->soft_lights_cross_glass |= crosses_glass && is_soft;
    return GN_SUCCESS;
}

// Finds the entries from `first` on that fit one page. Returns the index after the last, and gives their
// size.
static uint32_t fill_page(const placing *p, uint32_t first, VkDeviceSize *size) {
    const mask_entry *entries = p->r->view->entries;
    uint32_t end = first;
    for (*size = 0;
         end < p->count && (end == first || *size + entry_size(p->r, &entries[end]) <= p->largest_page);
         end++)
        *size += entry_size(p->r, &entries[end]);
    return end;
}

// A view keeps its pages, and one that grows gets some spare room. Neither may take it past its budget.
static bool would_outgrow_budget(const placing *p) {
    const gn_view *view = p->r->view;
    VkDeviceSize total = 0, size;
    bool grows = false;
    for (uint32_t page = 0, first = 0; first < p->count || gn_page_size(view, VIEW_ANSWERS, page) > 0;
         page++) {
        VkDeviceSize kept = gn_page_size(view, VIEW_ANSWERS, page);
        first = fill_page(p, first, &size);
        grows |= size > kept;
        total += size <= kept ? kept : size + (kept > 0 ? gpu_room_to_grow(size) : 0);
    }
    return grows && total > view->desc.mask_budget;
}

static void pack_entry(const placing *p, uint32_t index, VkDeviceAddress address) {
    mask_entry *entry = &p->r->view->entries[index];
    uint32_t continues = index + 1 < p->count && entry[1].whole == entry->whole;
    uint32_t is_by_sample =
        p->r->antialiases && entry->kind != GNI_ANSWER_NONE && !is_soft_light(entry->part.light);
    entry->colors = address + extent_tiles(&entry->part) * tile_size(p->r, entry->kind) -
                    extent_first_tile(&entry->part) * colors_size(p->r, entry->has_colors);
    address -= extent_first_tile(&entry->part) * tile_size(p->r, entry->kind);
    entry->packed = (uvec4){(uint32_t)address, (uint32_t)(address >> 32), entry->part.light->id,
                            GNI_ENTRY_SHAPE(entry->kind, continues, is_by_sample, (uint32_t)entry->has_colors,
                                            extent_pitch(&entry->part))};
}

static gn_result reserve_pages(const placing *p) {
    gn_view *view = p->r->view;
    VkDeviceSize unspent = 0, size;
    if (view->desc.mask_budget > 0 && would_outgrow_budget(p)) {
        gn_release_pages(view, VIEW_ANSWERS);
        unspent = view->desc.mask_budget - p->size;
    }
    for (uint32_t page = 0, index = 0; index < p->count; page++) {
        uint32_t end = fill_page(p, index, &size);
        VkDeviceAddress address;
        if (end == p->count && size < p->largest_page)
            size = min_u64(size + unspent, p->largest_page);
        TRY(gn_reserve_page(view, VIEW_ANSWERS, page, size, &address));
        for (; index < end; index++) {
            pack_entry(p, index, address);
            address += entry_size(p->r, &view->entries[index]);
        }
    }
    return GN_SUCCESS;
}

static gn_result add_lights(recording *r, uint32_t light_count, placing *p) {
    const gni_header *header = &r->frame.header;
    *p = (placing){.r = r,
                   .largest_page = gn_gpu_largest_range(r->g),
                   .least_part = divide_up(header->tiles_across * header->tiles_down, LEAST_PART)};
    glass_finder glass;
    TRY(gn_start_glass_finder(r, light_count, &glass));
    r->report->lights_without_shadow = 0;
    for (uint32_t i = 0; i < light_count; i++)
        TRY(add_light(p, &glass, i));
    r->color_tiles = p->color_tiles;
    return GN_SUCCESS;
}

gn_result gn_measure_answers(recording *r, uint32_t light_count, uint32_t *entry_count, VkDeviceSize *size) {
    placing p;
    TRY(add_lights(r, light_count, &p));
    *entry_count = p.count;
    *size = p.size;
    return GN_SUCCESS;
}

gn_result gn_place_answers(recording *r, uint32_t light_count, uint32_t *entry_count) {
    placing p;
    TRY(add_lights(r, light_count, &p));
    *entry_count = p.count;
    return reserve_pages(&p);
}
