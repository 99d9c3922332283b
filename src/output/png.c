// Each band of rows is deflated by itself and ends on a whole byte, so the bands join into one zlib stream,
// as pigz's blocks do. The bands follow from the picture's width alone, so threads do not change the file.
#include "output/png.h"

#include "base/integers.h"
#include "base/threads.h"

#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define BAND_BYTES (128 << 10)
#define FILTER_PAETH 4
#define GREY_SIZE 2
#define LONGEST_NOTE 128
#define RUN_BYTES 16 // Compilers vectorise a loop of a fixed length most readily.
#define MARGIN 4     // The zero pixel that the filter sees to the left of a row.

// A band that run lengths shrink this many times is plain enough to be searched for matches quickly, and may
// hold a pattern that only a search finds.
#define PLAIN_RATIO 16

typedef struct span {
    uint8_t *data;
    size_t size;
} span;

typedef struct band {
    span deflated; // Its data is null if memory ran out.
    size_t filtered_size;
    uLong checksum;
} band;

typedef struct png_job {
    const image_pixels *image;
    uint32_t pixel_size; // In the file's bytes: GREY_SIZE, or 3 for RGB, or 4 for RGBA.
    uint32_t band_rows, band_count;
    band *bands;
} png_job;

static bool is_opaque(const image_pixels *image) {
    for (size_t i = 0; i < (size_t)image->width * image->height; i++)
        if (((const uint8_t *)image->data)[4 * i + 3] != 255)
            return false;
    return true;
}

static void pack_grey_row(const uint16_t *levels, size_t width, uint8_t *row) {
    for (size_t x = 0; x < width; x++) {
        row[2 * x] = (uint8_t)(levels[x] >> 8);
        row[2 * x + 1] = (uint8_t)levels[x];
    }
}

// Without alpha, each pixel overwrites the last one's fourth byte.
static void pack_row(const png_job *job, uint32_t y, uint8_t *row) {
    size_t width = job->image->width, pixel_size = job->pixel_size;
    if (pixel_size == GREY_SIZE) {
        pack_grey_row((const uint16_t *)job->image->data + width * y, width, row);
        return;
    }
    const uint8_t *pixels = (const uint8_t *)job->image->data + 4 * width * y;
    for (size_t x = 0; x < width; x++)
        memcpy(row + pixel_size * x, pixels + 4 * x, 4);
}

static inline int16_t magnitude(int16_t value) {
    int16_t negated = (int16_t)-value;
    return (int16_t)(value > negated ? value : negated);
}

// On rendered pictures this filter alone does as well as a choice among the five for each row. It reads and
// writes up to RUN_BYTES past the ends of the rows.
static void filter_row(const uint8_t *restrict row, const uint8_t *restrict above, size_t size,
                       size_t pixel_size, uint8_t *restrict to) {
    const uint8_t *row_before = row - pixel_size, *above_before = above - pixel_size;
    for (size_t run = 0; run < size; run += RUN_BYTES) {
        for (size_t k = 0; k < RUN_BYTES; k++) {
            uint8_t left = row_before[run + k], up = above[run + k], corner = above_before[run + k];
            int16_t from_left = magnitude((int16_t)(up - corner)),
                    from_up = magnitude((int16_t)(left - corner));
            int16_t from_corner = magnitude((int16_t)(left + up - 2 * corner));
            uint8_t guess = from_up <= from_corner ? up : corner;
            guess = (from_left <= from_up) & (from_left <= from_corner) ? left : guess;
            to[run + k] = (uint8_t)(row[run + k] - guess);
        }
    }
}

static span filter_band(const png_job *job, uint32_t first, uint32_t row_count) {
    size_t row_size = (size_t)job->pixel_size * job->image->width, pitch = MARGIN + row_size + RUN_BYTES;
    span filtered = {.size = row_count * (1 + row_size)};
    uint8_t *rows = calloc(2, pitch);
    filtered.data = rows ? malloc(filtered.size + RUN_BYTES) : NULL;
    if (filtered.data && first > 0)
        pack_row(job, first - 1, rows + pitch + MARGIN);
    for (size_t i = 0; filtered.data && i < row_count; i++) {
        uint8_t *row = rows + i % 2 * pitch + MARGIN, *to = filtered.data + i * (1 + row_size);
        pack_row(job, first + (uint32_t)i, row);
        *to = FILTER_PAETH;
        filter_row(row, rows + (i + 1) % 2 * pitch + MARGIN, row_size, job->pixel_size, to + 1);
    }
    free(rows);
    return filtered;
}

static span deflate_span(span filtered, int strategy, bool is_last) {
    const int level = 6, raw_window = -15, memory_level = 8;
    const size_t flush_bytes = 16; // deflateBound leaves out the empty block that ends a flush.
    z_stream z = {.next_in = filtered.data, .avail_in = (uInt)filtered.size};
    if (deflateInit2(&z, level, Z_DEFLATED, raw_window, memory_level, strategy) != Z_OK)
        return (span){0};
    size_t room = deflateBound(&z, filtered.size) + flush_bytes;
    uint8_t *data = z.next_out = malloc(room);
    z.avail_out = (uInt)room;
    bool is_whole = data && deflate(&z, is_last ? Z_FINISH : Z_SYNC_FLUSH) >= Z_OK && z.avail_out > 0;
    deflateEnd(&z);
    uint8_t *fitted = is_whole ? realloc(data, z.total_out) : NULL;
    if (!fitted)
        free(data);
    return (span){fitted, z.total_out};
}

static void compress_band(void *data, uint32_t index) {
    const png_job *job = data;
    uint32_t first = index * job->band_rows;
    span filtered = filter_band(job, first, min_u32(job->band_rows, job->image->height - first));
    if (!filtered.data)
        return;
    bool is_last = index + 1 == job->band_count;
    span deflated = deflate_span(filtered, Z_RLE, is_last);
    if (deflated.data && deflated.size < filtered.size / PLAIN_RATIO) {
        span searched = deflate_span(filtered, Z_FILTERED, is_last);
        bool is_kept = !searched.data || searched.size < deflated.size;
        free(is_kept ? deflated.data : searched.data);
        deflated = is_kept ? searched : deflated;
    }
    job->bands[index] = (band){deflated, filtered.size, adler32_z(1, filtered.data, filtered.size)};
    free(filtered.data);
}

static void store_big_endian(uint8_t to[4], uLong value) {
    for (int i = 0; i < 4; i++)
        to[i] = (uint8_t)(value >> (24 - 8 * i));
}

static void write_chunk(FILE *stream, const char *type, const uint8_t *data, size_t size) {
    uint8_t length[4], check[4];
    store_big_endian(length, size);
    store_big_endian(check, crc32_z(crc32_z(0, (const uint8_t *)type, 4), data, size));
    fwrite(length, 1, 4, stream);
    fwrite(type, 1, 4, stream);
    fwrite(data, 1, size, stream);
    fwrite(check, 1, 4, stream);
}

static void write_note(FILE *stream, const char *key, const char *text) {
    char note[LONGEST_NOTE];
    int length = snprintf(note, sizeof note, "%s%c%s", key, '\0', text);
    write_chunk(stream, "tEXt", (const uint8_t *)note, min_u32((uint32_t)length, LONGEST_NOTE - 1));
}

static void write_file(FILE *stream, const png_job *job) {
    const uint8_t grey = 0, rgb = 2, rgba = 6, zlib_header[] = {0x78, 0x01};
    bool is_grey = job->pixel_size == GREY_SIZE;
    uint8_t header[13] = {[8] = is_grey ? 16 : 8,
                          is_grey                ? grey
                          : job->pixel_size == 3 ? rgb
                                                 : rgba},
            trailer[4];
    store_big_endian(header, job->image->width);
    store_big_endian(header + 4, job->image->height);
    fputs("\x89PNG\r\n\x1a\n", stream);
    write_chunk(stream, "IHDR", header, sizeof header);
    if (job->image->note.key)
        write_note(stream, job->image->note.key, job->image->note.text);
    write_chunk(stream, "IDAT", zlib_header, sizeof zlib_header);
    uLong checksum = 1;
    for (const band *b = job->bands; b < job->bands + job->band_count; b++) {
        write_chunk(stream, "IDAT", b->deflated.data, b->deflated.size);
        checksum = adler32_combine(checksum, b->checksum, (z_off_t)b->filtered_size);
    }
    store_big_endian(trailer, checksum);
    write_chunk(stream, "IDAT", trailer, sizeof trailer);
    write_chunk(stream, "IEND", (const uint8_t *)"", 0);
}

static const char *encode(FILE *stream, const image_pixels *image, uint32_t pixel_size, uint32_t threads) {
    png_job job = {image, .pixel_size = pixel_size};
    job.band_rows = divide_up(BAND_BYTES, job.pixel_size * image->width);
    job.band_count = divide_up(image->height, job.band_rows);
    job.bands = calloc(job.band_count, sizeof *job.bands);
    if (!job.bands)
        return "out of memory";
    gn_parallel_for(threads, job.band_count, compress_band, &job);
    bool is_whole = true;
    for (uint32_t i = 0; i < job.band_count; i++)
        is_whole &= job.bands[i].deflated.data != NULL;
    if (is_whole)
        write_file(stream, &job);
    for (uint32_t i = 0; i < job.band_count; i++)
        free(job.bands[i].deflated.data);
    free(job.bands);
    return is_whole ? NULL : "out of memory";
}

const char *encode_png(FILE *stream, const image_pixels *image, uint32_t threads) {
    return encode(stream, image, is_opaque(image) ? 3 : 4, threads);
}

const char *encode_grey_png(FILE *stream, const image_pixels *image, uint32_t threads) {
    return encode(stream, image, GREY_SIZE, threads);
}
