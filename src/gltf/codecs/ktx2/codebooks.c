#include "gltf/codecs/ktx2/codebooks.h"

// These are offsets in the global data. The first of its images is the largest level.
enum {
    AT_ENDPOINT_COUNT = 0,
    AT_SELECTOR_COUNT = 2,
    AT_SECTION_SIZES = 4,
    AT_IMAGES = 20,
    AT_COLOR_SLICE = 24,
    AT_ALPHA_SLICE = 32,
    IMAGE_SIZE = 20
};

static void fill_palette(const uint32_t color[3], uint32_t intensity, uint32_t palette[4]) {
    static const int modifiers[8][2] = {{2, 8},   {5, 17},  {9, 29},   {13, 42},
                                        {18, 60}, {24, 80}, {33, 106}, {47, 183}};
    const int *m = modifiers[intensity], steps[4] = {-m[1], -m[0], m[0], m[1]};
    for (int i = 0; i < 4; i++) {
        palette[i] = 0;
        for (int c = 0; c < 3; c++) {
            int value = (int)(color[c] << 3 | color[c] >> 2) + steps[i];
            value = value < 0 ? 0 : value;
            palette[i] |= (uint32_t)(value > 255 ? 255 : value) << 8 * c;
        }
    }
}

// The slices' tables are read last, so until then their memory serves the other sections.
static bool read_endpoints(bit_stream s, codebooks *out) {
    huffman_table *color_deltas[] = {&out->predictions, &out->endpoint_deltas, &out->selector_symbols};
    huffman_table *intensity_deltas = &out->selector_runs;
    for (int i = 0; i < 3; i++)
        huffman_read_table(&s, color_deltas[i]);
    huffman_read_table(&s, intensity_deltas);
    bool is_grey = read_bits(&s, 1);
    uint32_t intensity = 0, color[3] = {16, 16, 16};
    for (uint32_t i = 0; i < out->endpoint_count && is_sound(&s); i++) {
        intensity = (intensity + read_symbol(&s, intensity_deltas)) % 8;
        for (int c = 0; c < 3; c++) {
            const huffman_table *deltas = color_deltas[(color[c] >= 10) + (color[c] >= 22)];
            color[c] = is_grey && c > 0 ? color[0] : (color[c] + read_symbol(&s, deltas)) % 32;
        }
        fill_palette(color, intensity, out->palettes[i]);
    }
    return is_sound(&s);
}

static bool read_selectors(bit_stream s, codebooks *out) {
    huffman_table *row_changes = &out->predictions;
    if (read_bits(&s, 2) != 0)
        return false;
    bool is_raw = read_bits(&s, 1);
    if (!is_raw)
        huffman_read_table(&s, row_changes);
    for (uint32_t i = 0; i < out->selector_count && is_sound(&s); i++) {
        if (is_raw || i == 0) {
            out->selectors[i] = read_bits(&s, 32);
            continue;
        }
        out->selectors[i] = out->selectors[i - 1];
        for (int row = 0; row < 4; row++)
            out->selectors[i] ^= (read_symbol(&s, row_changes) & 255) << 8 * row;
    }
    return is_sound(&s);
}

static bool read_slice_tables(bit_stream s, codebooks *out) {
    huffman_read_table(&s, &out->predictions);
    huffman_read_table(&s, &out->endpoint_deltas);
    huffman_read_table(&s, &out->selector_symbols);
    huffman_read_table(&s, &out->selector_runs);
    out->history_size = read_bits(&s, HISTORY_SIZE_BITS);
    return is_sound(&s);
}

static bool find_slice(const ktx2_header *h, uint64_t index, span *out) {
    uint32_t size = span_u32(h->global_data, index + 4);
    *out = span_part(h->level, span_u32(h->global_data, index), size);
    return out->size == size;
}

bool codebooks_read(const ktx2_header *h, codebooks *out) {
    span global = h->global_data;
    out->endpoint_count = (uint32_t)span_number(global, AT_ENDPOINT_COUNT, 2);
    out->selector_count = (uint32_t)span_number(global, AT_SELECTOR_COUNT, 2);
    bit_stream sections[3];
    uint64_t offset = AT_IMAGES + (uint64_t)h->level_count * IMAGE_SIZE;
    for (uint32_t i = 0; i < 3; i++) {
        uint32_t size = span_u32(global, AT_SECTION_SIZES + 4 * i);
        sections[i] = (bit_stream){.bytes = span_part(global, offset, size)};
        offset += size;
    }
    return out->endpoint_count > 0 && out->selector_count > 0 &&
           find_slice(h, AT_COLOR_SLICE, &out->color_slice) &&
           find_slice(h, AT_ALPHA_SLICE, &out->alpha_slice) && read_endpoints(sections[0], out) &&
           read_selectors(sections[1], out) && read_slice_tables(sections[2], out);
}
