#include "cli/image.h"

#include "cli/exr.h"
#include "cli/output.h"

#include <spng.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <turbojpeg.h>
#include <webp/encode.h>

#define LOSSY_QUALITY 92

// Each returns null, or what went wrong in encoding. A failed write shows on the stream.
typedef const char *encoder(FILE *stream, const scene_image *image);

static bool is_opaque(const scene_image *image) {
    for (size_t i = 0; i < (size_t)image->width * image->height; i++)
        if (image->pixels[4 * i + 3] != 255)
            return false;
    return true;
}

static int encode_png_rows(spng_ctx *context, const scene_image *image, size_t channels, uint8_t *row) {
    int error =
        spng_encode_image(context, NULL, 0, SPNG_FMT_PNG, SPNG_ENCODE_PROGRESSIVE | SPNG_ENCODE_FINALIZE);
    for (size_t y = 0; !error && y < image->height; y++) {
        for (size_t x = 0; x < image->width; x++)
            memcpy(row + channels * x, image->pixels + 4 * (y * image->width + x), channels);
        error = spng_encode_row(context, row, channels * image->width);
    }
    return error == SPNG_EOI ? 0 : error;
}

static const char *encode_png(FILE *stream, const scene_image *image) {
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

static const char *encode_jpeg(FILE *stream, const scene_image *image) {
    tjhandle handle = tjInitCompress();
    if (!handle)
        return "out of memory";
    unsigned char *bytes = NULL;
    unsigned long size = 0;
    int error = tjCompress2(handle, image->pixels, (int)image->width, 0, (int)image->height, TJPF_RGBA,
                            &bytes, &size, TJSAMP_444, LOSSY_QUALITY, TJFLAG_ACCURATEDCT);
    if (!error)
        fwrite(bytes, 1, size, stream);
    tjFree(bytes);
    tjDestroy(handle);
    return error ? tjGetErrorStr2(NULL) : NULL;
}

static const char *encode_webp(FILE *stream, const scene_image *image) {
    uint8_t *bytes = NULL;
    int width = (int)image->width;
    size_t size = WebPEncodeRGBA(image->pixels, width, (int)image->height, 4 * width, LOSSY_QUALITY, &bytes);
    if (size)
        fwrite(bytes, 1, size, stream);
    WebPFree(bytes);
    return size ? NULL : "the picture is too large for the WebP encoder";
}

static const struct format {
    const char *extension;
    encoder *encode; // null where the values are linear
    uint32_t longest_side;
    bool has_alpha;
} formats[] = {
    {".png", encode_png, INT32_MAX, true}, {".jpg", encode_jpeg, 65500, false},
    {".jpeg", encode_jpeg, 65500, false},  {".webp", encode_webp, WEBP_MAX_DIMENSION, true},
    {".exr", NULL, INT32_MAX, true},
};

bool path_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}

static const struct format *find_format(const char *path, uint32_t width, uint32_t height, failure *why) {
    for (const struct format *f = formats; f < formats + sizeof formats / sizeof *formats; f++) {
        if (!path_has_extension(path, f->extension))
            continue;
        if (width <= f->longest_side && height <= f->longest_side)
            return f;
        failure_set(why, "%s: a %s file holds at most %u pixels a side", path, f->extension, f->longest_side);
        return NULL;
    }
    failure_set(why, "%s: an output ends in .png, .jpg, .webp, .exr or .mp4, or in / for a folder", path);
    return NULL;
}

bool image_check_format(const char *path, uint32_t width, uint32_t height, failure *why) {
    return find_format(path, width, height, why) != NULL;
}

bool image_holds_alpha(const char *path) {
    const struct format *format = find_format(path, 1, 1, &(failure){0});
    return format && format->has_alpha;
}

bool image_holds_linear(const char *path) {
    const struct format *format = find_format(path, 1, 1, &(failure){0});
    return format && !format->encode;
}

// After a failed write, the commit fails too, and knows the system's reason.
static bool conclude(output *out, const char *error, failure *why) {
    if (!error || ferror(out->stream))
        return output_commit(out, why);
    output_discard(out);
    return FAIL(why, "cannot write %s: %s", out->name, error);
}

bool image_write(const char *path, const scene_image *image, failure *why) {
    const struct format *format = find_format(path, image->width, image->height, why);
    output out;
    return format && (format->encode || FAIL(why, "%s holds only linear values", path)) &&
           output_open(&out, path, why) && conclude(&out, format->encode(out.stream, image), why);
}

bool image_write_linear(const char *path, uint32_t width, uint32_t height, const float *pixels,
                        failure *why) {
    output out;
    return output_open(&out, path, why) &&
           conclude(&out, encode_linear_exr(out.stream, width, height, pixels), why);
}
