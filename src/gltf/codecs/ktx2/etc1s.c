#include "gltf/codecs/ktx2/etc1s.h"

#include "gltf/codecs/ktx2/codebooks.h"

#include <stdlib.h>

// A block's endpoint is that of a neighbour, or the last one plus a delta.
enum {
    FROM_LEFT,
    FROM_ABOVE,
    FROM_ABOVE_LEFT,
    FROM_DELTA
};

enum {
    REPEAT_PREDICTIONS = 256,
    LONG_SELECTOR_RUN = 63,
    SHORTEST_RUN = 3
};

// A column keeps what its next row needs.
typedef struct column {
    uint16_t endpoint;
    uint8_t prediction;
} column;

typedef struct slice {
    bit_stream stream;
    const codebooks *books;
    column *columns;
    uint32_t endpoint, above_left;
    uint32_t predictions; // They are two bits for each block of a square of 2 x 2.
    uint64_t prediction_run, selector_run;
    // Recent selectors enter the history's back half in turn, and move toward its front as they are used.
    uint32_t next_in_history;
    uint16_t history[1 << HISTORY_SIZE_BITS];
} slice;

// A count comes in chunks, from its low end, each with a bit that says whether another follows.
static uint64_t read_count(bit_stream *s, uint32_t chunk_bits) {
    uint64_t count = 0;
    for (uint32_t shift = 0; shift < 32; shift += chunk_bits) {
        count |= (uint64_t)read_bits(s, chunk_bits) << shift;
        if (!read_bits(s, 1))
            return count;
    }
    s->is_damaged = true;
    return 0;
}

static void read_square(slice *s) {
    if (s->prediction_run == 0) {
        uint32_t symbol = read_symbol(&s->stream, &s->books->predictions);
        if (symbol != REPEAT_PREDICTIONS) {
            s->predictions = symbol;
            return;
        }
        s->prediction_run = read_count(&s->stream, 4) + SHORTEST_RUN;
    }
    s->prediction_run--;
}

static uint32_t read_prediction(slice *s, uint32_t x, uint32_t y) {
    if (y % 2 == 1)
        return s->columns[x].prediction;
    if (x % 2 == 0)
        read_square(s);
    uint32_t pair = s->predictions >> 2 * (x % 2);
    s->columns[x].prediction = pair >> 4 & 3;
    return pair & 3;
}

static uint32_t read_endpoint(slice *s, uint32_t x, uint32_t y) {
    uint32_t prediction = read_prediction(s, x, y), above = s->columns[x].endpoint;
    uint32_t count = s->books->endpoint_count;
    if (prediction == FROM_DELTA) {
        s->endpoint += read_symbol(&s->stream, &s->books->endpoint_deltas);
        s->endpoint -= s->endpoint >= count ? count : 0;
        if (s->endpoint >= count) {
            s->stream.is_damaged = true;
            s->endpoint = 0;
        }
    } else {
        const uint32_t neighbours[] = {s->endpoint, above, s->above_left};
        s->endpoint = neighbours[prediction];
        s->stream.is_damaged |= (x == 0 && prediction != FROM_ABOVE) || (y == 0 && prediction != FROM_LEFT);
    }
    s->above_left = above;
    s->columns[x].endpoint = (uint16_t)s->endpoint;
    return s->endpoint;
}

// The symbols are the selectors, then the places in the history, and then a run of the history's front.
static uint32_t read_selector(slice *s) {
    if (s->selector_run > 0) {
        s->selector_run--;
        return s->history[0];
    }
    uint32_t symbol = read_symbol(&s->stream, &s->books->selector_symbols), size = s->books->history_size;
    if (symbol < s->books->selector_count) {
        s->history[s->next_in_history++] = (uint16_t)symbol;
        if (s->next_in_history >= size)
            s->next_in_history = size / 2;
        return symbol;
    }
    uint32_t place = symbol - s->books->selector_count;
    if (place < size) {
        uint16_t selector = s->history[place];
        s->history[place] = s->history[place / 2];
        s->history[place / 2] = selector;
        return selector;
    }
    s->stream.is_damaged |= place > size || size == 0;
    uint32_t run = read_symbol(&s->stream, &s->books->selector_runs);
    s->selector_run = (run == LONG_SELECTOR_RUN ? read_count(&s->stream, 7) : run) + SHORTEST_RUN - 1;
    return s->history[0];
}

static void read_block(slice *s, uint32_t x, uint32_t y, uint32_t texels[16]) {
    const uint32_t *palette = s->books->palettes[read_endpoint(s, x, y)];
    uint32_t selector = s->books->selectors[read_selector(s)];
#pragma GCC unroll 16
    for (int i = 0; i < 16; i++)
        texels[i] = palette[selector >> 2 * i & 3];
}

static bool read_slices(const ktx2_header *h, const codebooks *books, column *columns, uint8_t *pixels) {
    slice color = {{.bytes = books->color_slice}, books, columns, .next_in_history = books->history_size / 2};
    slice alpha = color;
    alpha.stream.bytes = books->alpha_slice;
    alpha.columns = columns + h->columns;
    uint32_t texels[16], greys[16];
    memset(greys, 255, sizeof greys);
    for (uint32_t y = 0; y < h->rows; y++) {
        for (uint32_t x = 0; x < h->columns; x++) {
            read_block(&color, x, y, texels);
            if (books->alpha_slice.size > 0)
                read_block(&alpha, x, y, greys);
            for (int i = 0; i < 16; i++)
                texels[i] |= greys[i] >> 8 << 24;
            ktx2_put_block(h, x, y, texels, pixels);
        }
        if (!is_sound(&color.stream) || !is_sound(&alpha.stream))
            return false;
    }
    return true;
}

const char *etc1s_decode(const ktx2_header *h, uint8_t *pixels) {
    codebooks *books = malloc(sizeof *books);
    column *columns = calloc(h->columns, 2 * sizeof *columns);
    const char *problem = KTX2_NO_MEMORY;
    if (books && columns)
        problem = codebooks_read(h, books) && read_slices(h, books, columns, pixels) ? NULL : KTX2_DAMAGED;
    free(books);
    free(columns);
    return problem;
}
