#include "output/image.h"

#include "base/path.h"
#include "output/atomic_file.h"
#include "output/exr.h"

#include <spng.h>
#include <stdlib.h>
#include <string.h>
#include <turbojpeg.h>
#include <webp/encode.h>

#define LOSSY_QUALITY 92

static bool is_opaque(const image_pixels *image) {
    for (size_t i = 0; i < (size_t)image->width * image->height; i++)
        if (((const uint8_t *)image->data)[4 * i + 3] != 255)
            return false;
    return true;
}

static int encode_png_rows(spng_ctx *context, const image_pixels *image, size_t channels, uint8_t *row) {
    int error =
        spng_encode_image(context, NULL, 0, SPNG_FMT_PNG, SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE);
    for (size_t y = 0; !error && y < image->height; y++) {
        for (size_t x = 0; x < image->width; x++)
            memcpy(row + channels * x, (const uint8_t *)image->data + 4 * (y * image->width + x), channels);
        error = spng_encode_row(context, row, channels * image->width);
    }
    return error == SPNG_EOI ? 0 : error;
}

static const char *encode_png(FILE *stream, const image_pixels *image) {
    bool opaque = is_opaque(image);
    struct spng_ihdr header = {.width = image->width,
                               .height = image->height,
                               .bit_depth = 8,
                               .color_type =
                                   opaque ? SPNG_COLOR_TYPE_TRUECOLOR : SPNG_COLOR_TYPE_TRUECOLOR_ALPHA};
    spng_ctx *context = spng_ctx_new(SPNG_CTX_ENCODER);
    uint8_t *row = malloc(4 * (size_t)image->width);
    int error = context && row ? spng_set_png_file(context, stream) : SPNG_EMEM;
    if (!error)
        error = spng_set_ihdr(context, &header);
    if (!error)
        error = encode_png_rows(context, image, opaque ? 3 : 4, row);
    free(row);
    spng_ctx_free(context);
    return error ? spng_strerror(error) : NULL;
}

static const char *encode_jpeg(FILE *stream, const image_pixels *image) {
    tjhandle handle = tjInitCompress();
    if (!handle)
        return "out of memory";
    unsigned char *bytes = NULL;
    unsigned long size = 0;
    int error = tjCompress2(handle, image->data, (int)image->width, 0, (int)image->height, TJPF_RGBA, &bytes,
                            &size, TJSAMP_444, LOSSY_QUALITY, TJFLAG_ACCURATEDCT);
    if (!error)
        fwrite(bytes, 1, size, stream);
    tjFree(bytes);
    tjDestroy(handle);
    return error ? tjGetErrorStr2(NULL) : NULL;
}

static const char *encode_webp(FILE *stream, const image_pixels *image) {
    uint8_t *bytes = NULL;
    int width = (int)image->width;
    size_t size = WebPEncodeRGBA(image->data, width, (int)image->height, 4 * width, LOSSY_QUALITY, &bytes);
    if (size)
        fwrite(bytes, 1, size, stream);
    WebPFree(bytes);
    return size ? NULL : "the picture is too large for the WebP encoder";
}

static const image_format formats[] = {
    {".png", encode_png, INT32_MAX, .has_alpha = true},
    {".jpg", encode_jpeg, 65500, .has_alpha = false},
    {".jpeg", encode_jpeg, 65500, .has_alpha = false},
    {".webp", encode_webp, WEBP_MAX_DIMENSION, .has_alpha = true},
    {".exr", encode_exr, INT32_MAX, .has_alpha = true, .is_linear = true},
};

const image_format *image_find_format(const char *path, uint32_t width, uint32_t height, failure *why) {
    for (const image_format *f = formats; f < formats + sizeof formats / sizeof *formats; f++) {
        if (!path_has_extension(path, f->extension))
            continue;
        if (width <= f->longest_side && height <= f->longest_side)
            return f;
        failure_set(why, "%s: a %s file holds at most %u pixels a side", path, f->extension, f->longest_side);
        return NULL;
    }
    failure_set(why, "%s: an image file ends in .png, .jpg, .webp or .exr", path);
    return NULL;
}

bool image_write(const char *path, const image_format *format, const image_pixels *image, failure *why) {
    atomic_file file;
    if (!atomic_file_open(&file, path, why))
        return false;
    const char *error = format->encode(file.stream, image);
    // After a failed write the commit fails too, and it knows the system's reason.
    if (!error || ferror(file.stream))
        return atomic_file_commit(&file, why);
    atomic_file_discard(&file);
    return FAIL(why, "cannot write %s: %s", path, error);
}
