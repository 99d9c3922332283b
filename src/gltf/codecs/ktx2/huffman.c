#include "gltf/codecs/ktx2/huffman.h"

#include "base/integers.h"

#define SYMBOL_COUNT_BITS 14

// The lengths of a table's codes are themselves coded. Symbols up to 16 are lengths, and these follow them.
static const struct run {
    uint8_t shortest, extra_bits;
    bool repeats; // It repeats the last length. Otherwise it is a run of zeros.
} runs[] = {{3, 3, false}, {11, 7, false}, {3, 2, true}, {7, 7, true}};

static const uint8_t length_symbol_order[] = {17, 18, 19, 20, 0,  8, 7,  9, 6,  10, 5,
                                              11, 4,  12, 3,  13, 2, 14, 1, 15, 16};

// A code's first bit is its highest, and the stream's lowest.
static uint32_t reversed(uint32_t code, uint32_t length) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < length; i++)
        bits = bits << 1 | (code >> i & 1);
    return bits;
}

static void fill_table(bit_stream *s, const uint8_t *lengths, uint32_t count, huffman_table *out) {
    uint32_t tally[HUFFMAN_LONGEST_CODE + 1] = {0}, next_code[HUFFMAN_LONGEST_CODE + 1] = {0};
    out->longest = 0;
    for (uint32_t i = 0; i < count; i++) {
        tally[lengths[i]]++;
        out->longest = max_u32(out->longest, lengths[i]);
    }
    for (uint32_t length = 2; length <= out->longest; length++)
        next_code[length] = 2 * (next_code[length - 1] + tally[length - 1]);
    uint32_t size = 1u << out->longest;
    memset(out->entries, 0, size * sizeof *out->entries);
    s->is_damaged |= out->longest > 0 && next_code[out->longest] + tally[out->longest] > size;
    for (uint32_t i = 0; i < count && !s->is_damaged; i++) {
        uint8_t length = lengths[i];
        if (length == 0)
            continue;
        for (uint32_t at = reversed(next_code[length]++, length); at < size; at += 1u << length)
            out->entries[at] = (struct huffman_entry){(uint16_t)i, length};
    }
}

static void read_length_table(bit_stream *s, huffman_table *out) {
    uint8_t lengths[sizeof length_symbol_order] = {0};
    uint32_t count = read_bits(s, 5);
    s->is_damaged |= count > sizeof lengths;
    for (uint32_t i = 0; i < count && !s->is_damaged; i++)
        lengths[length_symbol_order[i]] = (uint8_t)read_bits(s, 3);
    fill_table(s, lengths, sizeof lengths, out);
}

void huffman_read_table(bit_stream *s, huffman_table *out) {
    uint8_t lengths[1 << SYMBOL_COUNT_BITS];
    uint32_t count = read_bits(s, SYMBOL_COUNT_BITS), filled = 0;
    if (count > 0)
        read_length_table(s, out);
    while (filled < count && is_sound(s)) {
        uint32_t symbol = read_symbol(s, out);
        if (symbol <= HUFFMAN_LONGEST_CODE) {
            lengths[filled++] = (uint8_t)symbol;
            continue;
        }
        struct run run = runs[symbol - HUFFMAN_LONGEST_CODE - 1];
        uint32_t size = run.shortest + read_bits(s, run.extra_bits);
        uint8_t length = run.repeats && filled > 0 ? lengths[filled - 1] : 0;
        s->is_damaged |= size > count - filled || (run.repeats && length == 0);
        size = min_u32(size, count - filled);
        memset(lengths + filled, length, size);
        filled += size;
    }
    fill_table(s, lengths, filled, out);
}
