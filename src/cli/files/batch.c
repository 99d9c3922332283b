#include "cli/files/batch.h"

#include "base/clock.h"
#include "base/threads.h"
#include "host/interrupts.h"

#include <math.h>
#include <stdlib.h>

#define MOST_FRAMES 32
#define MOST_BYTES 5e8
#define LONGEST_WAIT 1.0 // In seconds, so that a job that is killed loses little.

static size_t file_bytes(const batch_desc *d, uint32_t index) {
    const output_file *file = &d->files->files[index];
    return (size_t)d->width * d->height * gnr_measure_pixel(file->output, file->format);
}

static double frame_bytes(const batch_desc *d) {
    size_t bytes = 0;
    for (uint32_t i = 0; i < d->files->count; i++)
        bytes += file_bytes(d, i);
    return (double)bytes;
}

static uint32_t choose_capacity(const batch_desc *d) {
    double wanted = fmin(gn_thread_count(d->threads), MOST_FRAMES);
    return (uint32_t)fmax(fmin(wanted, fmin(d->frame_count, MOST_BYTES / frame_bytes(d))), 1);
}

double batch_measure(batch_desc desc) {
    return frame_bytes(&desc) * choose_capacity(&desc);
}

static void free_files(const batch_desc *d, batch_file *files) {
    for (uint32_t i = 0; i < d->files->count; i++)
        free(files[i].pixels);
    free(files);
}

static batch_file *create_files(const batch_desc *d) {
    batch_file *files = calloc(d->files->count, sizeof *files);
    for (uint32_t i = 0; files && i < d->files->count; i++) {
        files[i].bytes = file_bytes(d, i);
        files[i].pixels = malloc(files[i].bytes);
        if (!files[i].pixels) {
            free_files(d, files);
            return NULL;
        }
    }
    return files;
}

bool batch_create(batch *b, batch_desc desc, failure *why) {
    desc.threads = gn_thread_count(desc.threads);
    uint32_t capacity = choose_capacity(&desc);
    *b = (batch){desc, .frames = calloc(capacity, sizeof *b->frames)};
    // Fewer will do.
    for (; b->frames && b->capacity < capacity; b->capacity++) {
        b->frames[b->capacity].files = create_files(&desc);
        if (!b->frames[b->capacity].files)
            break;
    }
    return b->capacity > 0 || FAIL(why, "out of memory for a picture of %ux%u", desc.width, desc.height);
}

void batch_free(batch *b) {
    for (uint32_t i = 0; i < b->capacity; i++)
        free_files(&b->desc, b->frames[i].files);
    free(b->frames);
}

batch_file *batch_begin_frame(batch *b, failure *why) {
    if (b->count == b->capacity && !batch_flush(b, why))
        return NULL;
    if (b->count == 0)
        b->start = seconds_now();
    return b->frames[b->count].files;
}

bool batch_add(batch *b, uint32_t take, uint32_t number, failure *why) {
    struct batch_frame *frame = &b->frames[b->count++];
    frame->take = take;
    frame->number = number;
    return seconds_now() - b->start < LONGEST_WAIT || batch_flush(b, why);
}

static bool write_file(const batch_desc *d, const output_file *kind, batch_file *file, uint32_t threads) {
    if (kind->format != GNR_FORMAT_VALUES)
        return gnr_write_image_on_threads(file->path, d->width, d->height, kind->format, file->pixels,
                                          threads, file->why.message);
    gnr_values_desc values = gnr_default_values();
    values.width = d->width;
    values.height = d->height;
    values.output = kind->output;
    values.values = file->pixels;
    values.depth_scale = d->depth_scale;
    values.threads = threads;
    return gnr_write_values(file->path, &values, file->why.message);
}

// The threads are shared among frames, which cost alike, as the files of one frame do not.
static void write_frame(void *data, uint32_t index) {
    const batch *b = data;
    const batch_desc *d = &b->desc;
    uint32_t share = d->threads / b->count + (index < d->threads % b->count);
    for (uint32_t i = 0; i < d->files->count; i++) {
        batch_file *file = &b->frames[index].files[i];
        file->is_written = *file->path && write_file(d, &d->files->files[i], file, share);
    }
}

bool batch_flush(batch *b, failure *why) {
    if (b->count == 0)
        return true;
    const batch_file *failed = NULL;
    interrupts_hold();
    gn_parallel_for(b->count, b->count, write_frame, b);
    for (const struct batch_frame *frame = b->frames; frame < b->frames + b->count; frame++) {
        for (uint32_t i = 0; i < b->desc.files->count; i++) {
            const batch_file *file = &frame->files[i];
            if (file->is_written && b->desc.note_written)
                b->desc.note_written(b->desc.user, frame->take, frame->number, i);
            if (!file->is_written && *file->path && !failed)
                failed = file;
        }
    }
    interrupts_release();
    b->count = 0;
    return !failed || FAIL(why, "%s", failed->why.message);
}
