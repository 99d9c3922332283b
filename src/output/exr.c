#include "output/exr.h"

#include <openexr.h>
#include <string.h>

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

static exr_result_t write_chunk(exr_context_t file, const exr_chunk_info_t *chunk, const float *first_row) {
    exr_encode_pipeline_t encoder = EXR_ENCODE_PIPELINE_INITIALIZER;
    exr_result_t result = exr_encoding_initialize(file, 0, chunk, &encoder);
    if (result)
        return result;
    for (exr_coding_channel_info_t *c = encoder.channels; c < encoder.channels + encoder.channel_count; c++) {
        c->encode_from_ptr = (const uint8_t *)(first_row + strcspn(channel_letters, c->channel_name));
        c->user_data_type = EXR_PIXEL_FLOAT;
        c->user_bytes_per_element = sizeof(float);
        c->user_pixel_stride = 4 * sizeof(float);
        c->user_line_stride = c->user_pixel_stride * chunk->width;
    }
    result = exr_encoding_choose_default_routines(file, 0, &encoder);
    if (!result)
        result = exr_encoding_run(file, 0, &encoder);
    exr_encoding_destroy(file, &encoder);
    return result;
}

const char *encode_exr(FILE *stream, const image_pixels *image) {
    uint32_t width = image->width, height = image->height;
    const float *pixels = image->data;
    exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
    settings.error_handler_fn = stay_silent;
    settings.write_fn = write_at;
    settings.user_data = stream;
    exr_context_t file = NULL;
    exr_result_t result = exr_start_write(&file, "picture", EXR_WRITE_FILE_DIRECTLY, &settings);
    if (!result)
        result = write_header(file, (int32_t)width, (int32_t)height);
    exr_chunk_info_t chunk = {0};
    for (int32_t y = 0; !result && y < (int32_t)height; y += chunk.height) {
        result = exr_write_scanline_chunk_info(file, 0, y, &chunk);
        if (!result)
            result = write_chunk(file, &chunk, pixels + 4 * (size_t)y * width);
    }
    exr_result_t finished = file ? exr_finish(&file) : EXR_ERR_SUCCESS;
    return result || finished ? exr_get_default_error_message(result ? result : finished) : NULL;
}
