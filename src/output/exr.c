#include "output/exr.h"

#include "base/threads.h"

#include <openexr.h>
#include <stdlib.h>
#include <string.h>

#define CHUNKS_A_THREAD 4 // In each round, so that only a part of the picture is held twice.

static const char channel_letters[] = "RGBA";

static int64_t write_at(exr_const_context_t file, void *stream, const void *bytes, uint64_t size,
                        uint64_t offset, exr_stream_error_func_ptr_t report) {
    (void)file, (void)report;
    if (fseeko(stream, (off_t)offset, SEEK_SET) != 0 || fwrite(bytes, 1, size, stream) != size)
        return -1;
    return (int64_t)size;
}

// The library would print to standard error.
static void stay_silent(exr_const_context_t file, exr_result_t code, const char *message) {
    (void)file, (void)code, (void)message;
}

static exr_result_t write_header(exr_context_t file, int32_t width, int32_t height) {
    int part;
    exr_result_t result = exr_add_part(file, NULL, EXR_STORAGE_SCANLINE, &part);
    if (!result)
        result = exr_initialize_required_attr_simple(file, part, width, height, EXR_COMPRESSION_ZIP);
    for (const char *letter = channel_letters; !result && *letter; letter++)
        result = exr_add_channel(file, part, (char[]){*letter, '\0'}, EXR_PIXEL_FLOAT,
                                 EXR_PERCEPTUALLY_LOGARITHMIC, 1, 1);
    return result ? result : exr_write_header(file);
}

typedef struct chunk_job {
    exr_encode_pipeline_t encoder;
    exr_result_t result;
} chunk_job;

static exr_result_t prepare_chunk(exr_context_t file, const exr_chunk_info_t *chunk, const float *first_row,
                                  exr_encode_pipeline_t *encoder) {
    exr_result_t result = exr_encoding_initialize(file, 0, chunk, encoder);
    if (result)
        return result;
    for (exr_coding_channel_info_t *c = encoder->channels; c < encoder->channels + encoder->channel_count;
         c++) {
        c->encode_from_ptr = (const uint8_t *)(first_row + strcspn(channel_letters, c->channel_name));
        c->user_data_type = EXR_PIXEL_FLOAT;
        c->user_bytes_per_element = sizeof(float);
        c->user_pixel_stride = 4 * sizeof(float);
        c->user_line_stride = c->user_pixel_stride * chunk->width;
    }
    result = exr_encoding_choose_default_routines(file, 0, encoder);
    // The encoder only compresses. write_round writes the chunks, in order.
    encoder->yield_until_ready_fn = NULL;
    encoder->write_fn = NULL;
    return result;
}

static void compress_chunk(void *jobs, uint32_t index) {
    chunk_job *job = (chunk_job *)jobs + index;
    if (!job->result)
        job->result = exr_encoding_run(job->encoder.context, 0, &job->encoder);
}

static exr_result_t write_round(exr_context_t file, chunk_job *jobs, uint32_t count, uint32_t threads) {
    gn_parallel_for(threads, count, compress_chunk, jobs);
    exr_result_t result = EXR_ERR_SUCCESS;
    for (chunk_job *job = jobs; job < jobs + count; job++) {
        exr_encode_pipeline_t *encoder = &job->encoder;
        result = result ? result : job->result;
        if (!result)
            result = exr_write_scanline_chunk(file, 0, encoder->chunk.start_y, encoder->compressed_buffer,
                                              encoder->compressed_bytes);
        exr_encoding_destroy(file, encoder);
    }
    return result;
}

static exr_result_t write_chunks(exr_context_t file, const image_pixels *image, uint32_t threads) {
    uint32_t capacity = CHUNKS_A_THREAD * threads, count = 0;
    chunk_job *jobs = malloc(capacity * sizeof *jobs);
    exr_result_t result = jobs ? EXR_ERR_SUCCESS : EXR_ERR_OUT_OF_MEMORY;
    for (int32_t y = 0; !result && y < (int32_t)image->height;) {
        exr_chunk_info_t chunk = {0};
        chunk_job *job = &jobs[count++];
        *job = (chunk_job){.result = exr_write_scanline_chunk_info(file, 0, y, &chunk)};
        if (!job->result)
            job->result = prepare_chunk(
                file, &chunk, (const float *)image->data + 4 * (size_t)y * image->width, &job->encoder);
        y += chunk.height;
        if (job->result || count == capacity || y >= (int32_t)image->height) {
            result = write_round(file, jobs, count, threads);
            count = 0;
        }
    }
    free(jobs);
    return result;
}

const char *encode_exr(FILE *stream, const image_pixels *image, uint32_t threads) {
    uint32_t width = image->width, height = image->height;
    exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
    settings.error_handler_fn = stay_silent;
    settings.write_fn = write_at;
    settings.user_data = stream;
    exr_context_t file = NULL;
    exr_result_t result = exr_start_write(&file, "picture", EXR_WRITE_FILE_DIRECTLY, &settings);
    if (!result)
        result = write_header(file, (int32_t)width, (int32_t)height);
    if (!result)
        result = write_chunks(file, image, threads);
    exr_result_t finished = file ? exr_finish(&file) : EXR_ERR_SUCCESS;
    return result || finished ? exr_get_default_error_message(result ? result : finished) : NULL;
}
