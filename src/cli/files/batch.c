#include "cli/files/batch.h"

#include "base/clock.h"
#include "base/threads.h"
#include "host/interrupts.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define MOST_PICTURES 32
#define MOST_BYTES 5e8
#define LONGEST_WAIT 1.0 // In seconds, so that a job that is killed loses little.

static size_t picture_bytes(uint32_t width, uint32_t height, gnr_format format) {
    return (size_t)width * height * 4 * (format == GNR_FORMAT_FLOAT ? sizeof(float) : 1);
}

static uint32_t choose_capacity(size_t bytes, uint32_t frame_count, uint32_t threads) {
    double wanted = fmin(fmin(threads, MOST_PICTURES), fmin(frame_count, MOST_BYTES / (double)bytes));
    return (uint32_t)fmax(wanted, 1);
}

double batch_measure(uint32_t width, uint32_t height, gnr_format format, uint32_t frame_count,
                     uint32_t threads) {
    size_t bytes = picture_bytes(width, height, format);
    return (double)bytes * choose_capacity(bytes, frame_count, gn_thread_count(threads));
}

bool batch_create(batch *b, uint32_t width, uint32_t height, gnr_format format, uint32_t frame_count,
                  uint32_t threads, failure *why) {
    size_t bytes = picture_bytes(width, height, format);
    threads = gn_thread_count(threads);
    uint32_t capacity = choose_capacity(bytes, frame_count, threads);
    *b = (batch){
        width, height, format, bytes, .threads = threads, .pictures = calloc(capacity, sizeof *b->pictures)};
    // Fewer will do.
    for (; b->pictures && b->capacity < capacity; b->capacity++) {
        b->pictures[b->capacity].pixels = malloc(bytes);
        if (!b->pictures[b->capacity].pixels)
            break;
    }
    return b->capacity > 0 || FAIL(why, "out of memory for a picture of %ux%u", width, height);
}

void batch_free(batch *b) {
    for (uint32_t i = 0; i < b->capacity; i++)
        free(b->pictures[i].pixels);
    free(b->pictures);
}

void *batch_begin_picture(batch *b, failure *why) {
    if (b->count == b->capacity && !batch_flush(b, why))
        return NULL;
    if (b->count == 0)
        b->start = seconds_now();
    return b->pictures[b->count].pixels;
}

bool batch_add(batch *b, const char *path, uint32_t take, uint32_t frame, failure *why) {
    struct batch_picture *p = &b->pictures[b->count++];
    snprintf(p->path, PATH_MAX, "%s", path);
    p->take = take;
    p->frame = frame;
    return seconds_now() - b->start < LONGEST_WAIT || batch_flush(b, why);
}

static void write_picture(void *data, uint32_t index) {
    const batch *b = data;
    struct batch_picture *p = &b->pictures[index];
    uint32_t share = b->threads / b->count + (index < b->threads % b->count);
    p->is_written =
        gnr_write_image_on_threads(p->path, b->width, b->height, b->format, p->pixels, share, p->why.message);
}

bool batch_flush(batch *b, failure *why) {
    uint32_t count = b->count;
    interrupts_hold();
    gn_parallel_for(count, count, write_picture, b);
    for (uint32_t i = 0; b->note_written && i < count; i++)
        if (b->pictures[i].is_written)
            b->note_written(b->user, b->pictures[i].take, b->pictures[i].frame);
    interrupts_release();
    b->count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (!b->pictures[i].is_written)
            return FAIL(why, "%s", b->pictures[i].why.message);
    return true;
}
