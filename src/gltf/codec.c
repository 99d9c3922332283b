#include "gltf/codec.h"

#include <spng.h>
#include <string.h>
#include <turbojpeg.h>
#include <webp/decode.h>

// Each codec measures an image that has no pixels yet, and decodes one that has.

static size_t byte_count(const scene_image *image) {
    return (size_t)image->width * image->height * 4;
}

static const char *run_png(bytes encoded, scene_image *image) {
    spng_ctx *png = spng_ctx_new(0);
    if (!png)
        return "out of memory";
    struct spng_ihdr header = {0};
    int error = spng_set_png_buffer(png, encoded.data, encoded.size);
    if (!error && image->pixels) {
        error = spng_decode_image(png, image->pixels, byte_count(image), SPNG_FMT_RGBA8, SPNG_DECODE_TRNS);
    } else if (!error) {
        error = spng_get_ihdr(png, &header);
        *image = (scene_image){header.width, header.height, NULL};
    }
    spng_ctx_free(png);
    return error ? "is a damaged PNG" : NULL;
}

// Stray bytes between markers are common, and only a warning. So is an early end, which loses pixels.
static bool decode_jpeg(tjhandle jpeg, bytes encoded, scene_image *image) {
    if (tjDecompress2(jpeg, encoded.data, encoded.size, image->pixels, (int)image->width, 0,
                      (int)image->height, TJPF_RGBA, TJFLAG_ACCURATEDCT | TJFLAG_LIMITSCANS) == 0)
        return true;
    bool reached_last_pixel = image->pixels[byte_count(image) - 1] == UINT8_MAX;
    return reached_last_pixel && !strstr(tjGetErrorStr2(jpeg), "remature end");
}

static const char *run_jpeg(bytes encoded, scene_image *image) {
    tjhandle jpeg = tjInitDecompress();
    if (!jpeg)
        return "out of memory";
    int width = 0, height = 0, subsampling = 0, colorspace = 0;
    bool whole;
    if (image->pixels) {
        whole = decode_jpeg(jpeg, encoded, image);
    } else {
        // This also fails for subsampling that it has no name for, which decodes all the same.
        tjDecompressHeader3(jpeg, encoded.data, encoded.size, &width, &height, &subsampling, &colorspace);
        *image = (scene_image){(uint32_t)width, (uint32_t)height, NULL};
        whole = width > 0 && height > 0;
    }
    tjDestroy(jpeg);
    if (colorspace == TJCS_CMYK || colorspace == TJCS_YCCK)
        return "is a CMYK JPEG, which is not supported";
    return whole ? NULL : "is a damaged JPEG";
}

static const char *run_webp(bytes encoded, scene_image *image) {
    int width = 0, height = 0;
    bool whole;
    if (image->pixels) {
        whole = WebPDecodeRGBAInto(encoded.data, encoded.size, image->pixels, byte_count(image),
                                   4 * (int)image->width);
    } else {
        whole = WebPGetInfo(encoded.data, encoded.size, &width, &height);
        *image = (scene_image){(uint32_t)width, (uint32_t)height, NULL};
    }
    return whole ? NULL : "is a damaged WebP";
}

static bool starts_with(bytes encoded, const char *magic) {
    return encoded.size >= strlen(magic) && memcmp(encoded.data, magic, strlen(magic)) == 0;
}

const char *codec_decode(bytes encoded, scene_image *image) {
    if (starts_with(encoded, "\x89PNG"))
        return run_png(encoded, image);
    if (starts_with(encoded, "\xff\xd8"))
        return run_jpeg(encoded, image);
    if (starts_with(encoded, "RIFF"))
        return run_webp(encoded, image);
    return starts_with(encoded, "\xabKTX") ? "is KTX2, which is not supported" : "is not PNG, JPEG or WebP";
}

const char *codec_measure(bytes encoded, scene_image *image) {
    *image = (scene_image){0};
    return codec_decode(encoded, image);
}
