// BasisLZ's Huffman codes, which are canonical, as Deflate's are.
#ifndef GNOMON_GLTF_CODECS_KTX2_HUFFMAN_H
#define GNOMON_GLTF_CODECS_KTX2_HUFFMAN_H

#include "gltf/codecs/ktx2/span.h"

#define HUFFMAN_LONGEST_CODE 16

// The next `longest` bits of a stream index the entries, so any symbol takes one look. The length is 0 where
// they start no code.
typedef struct huffman_table {
    uint32_t longest;
    struct huffman_entry {
        uint16_t symbol, length;
    } entries[1 << HUFFMAN_LONGEST_CODE];
} huffman_table;

// Even after damage, the table is safe to use.
void huffman_read_table(bit_stream *s, huffman_table *out);

static inline uint32_t read_symbol(bit_stream *s, const huffman_table *table) {
    struct huffman_entry entry = table->entries[peek_bits(s, table->longest)];
    s->position += entry.length;
    s->is_damaged |= entry.length == 0;
    return entry.symbol;
}

#endif
