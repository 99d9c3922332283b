// Reads a file's bytes, and the bits in them, without ever passing their end.
#ifndef GNOMON_GLTF_CODECS_KTX2_SPAN_H
#define GNOMON_GLTF_CODECS_KTX2_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct span {
    const uint8_t *data;
    size_t size;
} span;

// The part is empty if any of it lies outside the whole.
static inline span span_part(span whole, uint64_t offset, uint64_t size) {
    bool fits = offset <= whole.size && size <= whole.size - offset;
    return fits ? (span){whole.data + offset, (size_t)size} : (span){whole.data, 0};
}

// Reads a little-endian number of up to 8 bytes. Those past the end are zeros.
static inline uint64_t span_number(span from, uint64_t offset, size_t size) {
    uint64_t number = 0;
    if (offset + size <= from.size)
        memcpy(&number, from.data + offset, size);
    else if (offset < from.size)
        memcpy(&number, from.data + offset, from.size - (size_t)offset);
    return number;
}

static inline uint32_t span_u32(span from, uint64_t offset) {
    return (uint32_t)span_number(from, offset, 4);
}

// Bits come from the low end of each byte first. Damage sticks and every read stays harmless, so a decoder
// need only ask now and then whether the stream is sound.
typedef struct bit_stream {
    span bytes;
    uint64_t position;
    bool is_damaged;
} bit_stream;

// `count` is at most 32.
static inline uint32_t peek_bits(const bit_stream *s, uint32_t count) {
    uint64_t window = span_number(s->bytes, s->position / 8, 8) >> s->position % 8;
    return (uint32_t)(window & (((uint64_t)1 << count) - 1));
}

static inline uint32_t read_bits(bit_stream *s, uint32_t count) {
    uint32_t bits = peek_bits(s, count);
    s->position += count;
    return bits;
}

static inline bool is_sound(const bit_stream *s) {
    return !s->is_damaged && s->position <= (uint64_t)s->bytes.size * 8;
}

#endif
