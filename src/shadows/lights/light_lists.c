// A light's extent is a box of froxels, so a froxel's set of lights is the intersection of its column's, its
// row's and its slice's (as in Drobot's z-binning, 2017). Those few sets are made here, and need no pass on
// the GPU.
#include "shadows/lights/light_lists.h"

#include "shadows/answers/answers.h"
#include "shadows/lights/emitter.h"
#include "shadows/lights/extent.h"
#include "shadows/pages.h"

#define NEAREST_SLICE 0x1p-12f // The slices start no nearer than this share of the farthest.

static uint32_t shift_to_hold(uint32_t count) {
    uint32_t shift = 0;
    while ((uint64_t)1 << shift < count)
        shift++;
    return shift;
}

static light_record describe_light(const recording *r, const light_extent *extent) {
    light_record record = gn_emitter_of(extent->light)->describe(extent->light, r->view->world->origin);
    record.mask = extent->light->mask;
    record.first_block = (uint32_t)r->soft_tiles - extent_first_tile(extent);
    return record;
}

static void count_light(recording *r, const light_extent *extent) {
    if (is_soft_light(extent->light)) {
        r->soft_tiles += extent_tiles(extent);
        r->needs_clearances |= gn_emitter_of(extent->light)->may_be_cut;
    } else {
        r->has_hard_lights = true;
    }
}

static bool starts_light(const recording *r, uint32_t entry) {
    return entry == 0 || r->view->entries[entry].whole != r->view->entries[entry - 1].whole;
}

// A soft light's entries share its votes, but each entry has its own marks.
static void fill_entries(recording *r, uvec4 *entries, light_record *lights) {
    light_record record = {0};
    for (uint32_t i = 0; i < r->frame.header.entry_count; i++) {
        const mask_entry *entry = &r->view->entries[i];
        if (starts_light(r, i)) {
            record = describe_light(r, entry->whole);
            if (entry->kind != GNI_ANSWER_NONE)
                count_light(r, entry->whole);
        }
        if (GNI_ENTRY_IS_BY_SAMPLE(entry->packed)) {
            record.first_block = (uint32_t)r->edge_tiles - extent_first_tile(&entry->part);
            r->edge_tiles += extent_tiles(&entry->part);
        }
        entries[i] = entry->packed;
        lights[i] = record;
    }
}

static void fill_table(const recording *r, uint32_t *table) {
    uint32_t shift = r->frame.header.table_shift, last = UINT32_MAX >> shift;
    memset(table, 0, ((size_t)last + 1) * sizeof *table);
    for (uint32_t i = 0; i < r->frame.header.entry_count; i++) {
        if (!starts_light(r, i))
            continue;
        uint32_t bucket = GNI_HASH(r->view->entries[i].part.light->id, shift);
        while (table[bucket] != 0)
            bucket = (bucket + 1) & last;
        table[bucket] = i + 1;
    }
}

static float depth_measure(const frame_record *frame, float t) {
    return frame->camera.is_orthographic ? t : log2f(t > 1e-30f ? t : 1e-30f);
}

// The slices span the lights that have a range. The first and the last have no end.
static void choose_slices(recording *r) {
    float near = r->nearest_reach, far = r->farthest_reach;
    float start = depth_measure(&r->frame, fmaxf(fminf(near, far), far * NEAREST_SLICE));
    float span = depth_measure(&r->frame, far) - start;
    r->frame.slice_start = start;
    r->frame.slice_scale = span > 1e-2f * fabsf(start) && span > 1e-20f ? FROXEL_SLICES / span : 0;
}

// `margin` allows for the GPU rounding its logarithm differently.
static uint32_t slice_at(const frame_record *frame, float t, float margin) {
    if (isinf(t))
        return FROXEL_SLICES - 1;
    float slice = (depth_measure(frame, t) - frame->slice_start) * frame->slice_scale + margin;
    return slice > 0 ? (uint32_t)(slice < FROXEL_SLICES ? slice : FROXEL_SLICES - 1) : 0;
}

static uint32_t set_count(const gni_header *header) {
    return header->tiles_across + header->tiles_down + 2 * FROXEL_SLICES;
}

// Each light is in runs of sets. Its bit is flipped where a run starts and ends, and the flips are then
// summed.
static void fill_sets(const recording *r, uint32_t *sets) {
    const gni_header *header = &r->frame.header;
    size_t words = header->list_words - 1, size = set_count(header) * words;
    uint32_t rows = header->tiles_across, started = rows + header->tiles_down,
             unended = started + FROXEL_SLICES;
    memset(sets, 0, (size + words) * sizeof *sets);
    for (uint32_t i = 0; i < header->entry_count; i++) {
        const light_extent *e = &r->view->entries[i].part;
        const uint32_t flips[] = {e->first[0],
                                  e->end[0],
                                  rows + e->first[1],
                                  rows + e->end[1],
                                  started + slice_at(&r->frame, e->near, -0.05f),
                                  unended + slice_at(&r->frame, e->far, 0.05f) + 1};
        for (size_t j = 0; j < COUNT_OF(flips); j++)
            sets[flips[j] * words + i / 32] ^= 1u << i % 32;
    }
    for (size_t i = words; i < size; i++)
        sets[i] ^= sets[i - words];
}

static void size_lists(gni_header *header, uint32_t count) {
    uint32_t words = max_u32(1, divide_up(count, 32));
    header->entry_count = count;
    header->group_shift = shift_to_hold(divide_up(words, 32));
    header->list_words = 1 + (uint32_t)align_up(words, 1u << header->group_shift);
    header->table_shift = 31 - shift_to_hold(count + 1);
}

gn_result gn_enter_lights(recording *r) {
    gn_view *view = r->view;
    gni_header *header = &r->frame.header;
    uint32_t count;
    TRY(gn_find_extents(r, &r->report->lights));
    TRY(gn_place_answers(r, r->report->lights, &count));
    size_lists(header, count);
    choose_slices(r);

    // The table and the sets are read as they are made, which is slow in staging memory.
    uint32_t set_words = takes_points(r) ? 0 : (set_count(header) + 1) * (header->list_words - 1);
    set_words += set_words % 2; // Shaders take the table's address to be a multiple of 8.
    uint32_t table_words = (UINT32_MAX >> header->table_shift) + 1;
    TRY(gn_host_reserve(r->g, &view->froxel_sets, &view->set_capacity, set_words + table_words,
                        sizeof(uint32_t)));
    if (!takes_points(r))
        fill_sets(r, view->froxel_sets);
    fill_table(r, view->froxel_sets + set_words);

    VkDeviceSize size = 0, set_bytes = (VkDeviceSize)(set_words + table_words) * sizeof(uint32_t);
    gpu_pack(&size, count * sizeof(uvec4));
    VkDeviceSize lights_at = gpu_pack(&size, count * sizeof(light_record)),
                 sets_at = gpu_pack(&size, set_bytes);
    uint32_t color_count = r->color_tiles > 0 ? count : 0;
    VkDeviceSize colors_at = gpu_pack(&size, color_count * sizeof(VkDeviceAddress));
    char *staged;
    TRY(gn_view_reserve(view, VIEW_TABLES, size, &header->entries));
    TRY(gn_gpu_begin_upload(r->g, r->commands, view->ranges[VIEW_TABLES], 0, size, &staged));
    r->frame.lights = header->entries + lights_at;
    r->frame.froxel_sets = header->entries + sets_at;
    header->table = r->frame.froxel_sets + set_words * sizeof(uint32_t);
    memcpy(staged + sets_at, view->froxel_sets, set_bytes);
    header->colors = header->entries + colors_at;
    for (uint32_t i = 0; i < color_count; i++)
        ((VkDeviceAddress *)(staged + colors_at))[i] = view->entries[i].colors;

    fill_entries(r, (uvec4 *)staged, (light_record *)(staged + lights_at));
    return gn_reserve_array(r, VIEW_LISTS, packet_count(header), header->list_words * sizeof(uint32_t),
                            &header->lists);
}
