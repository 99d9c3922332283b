#include "gltf/codecs/image_codec.h"

#include "gltf/codecs/jpeg.h"
#include "gltf/codecs/ktx2/ktx2.h"

#include <spng.h>
#include <string.h>
#include <webp/decode.h>

// Each codec measures an image that has no pixels yet, and decodes one that has.

static size_t byte_count(const scene_image *image) {
    return (size_t)image->width * image->height * 4;
}

// Returns the size of a PNG without the chunks that follow its image data, whose flaws cost no pixels.
static size_t png_size_through_data(bytes png) {
    const size_t signature_size = 8, chunk_overhead = 12;
    bool has_data = false;
    for (uint64_t at = signature_size; at + 8 <= png.size;) {
        const uint8_t *chunk = png.data + at;
        bool is_data = memcmp(chunk + 4, "IDAT", 4) == 0;
        if (has_data && !is_data)
            return (size_t)at;
        has_data = is_data;
        at += chunk_overhead +
              ((uint32_t)chunk[0] << 24 | (uint32_t)(chunk[1] << 16 | chunk[2] << 8 | chunk[3]));
    }
    return png.size;
}

// libspng stops at the last pixel, and compares a chunk's checksum only when it goes on to the next. Many
// files have all their data in one chunk.
static int decode_png(spng_ctx *png, scene_image *image) {
    int error = spng_decode_image(png, image->pixels, byte_count(image), SPNG_FMT_RGBA8, SPNG_DECODE_TRNS);
    return !error && spng_decode_chunks(png) == SPNG_ECHUNK_CRC ? SPNG_ECHUNK_CRC : error;
}

static const char *run_png(bytes encoded, scene_image *image) {
    spng_ctx *png = spng_ctx_new(0);
    if (!png)
        return "out of memory";
    struct spng_ihdr header = {0};
    int error = spng_set_png_buffer(png, encoded.data, png_size_through_data(encoded));
    if (!error && image->pixels) {
        error = decode_png(png, image);
    } else if (!error) {
        error = spng_get_ihdr(png, &header);
        *image = (scene_image){header.width, header.height, NULL};
    }
    spng_ctx_free(png);
    return error ? "is a damaged PNG" : NULL;
}

// The incremental decoder stops at the last pixel, and does not miss the metadata that may follow it.
static bool decode_webp(bytes encoded, scene_image *image) {
    WebPIDecoder *webp = WebPINewRGB(MODE_RGBA, image->pixels, byte_count(image), 4 * (int)image->width);
    bool whole = webp && WebPIUpdate(webp, encoded.data, encoded.size) == VP8_STATUS_OK;
    WebPIDelete(webp);
    return whole;
}

static const char *run_webp(bytes encoded, scene_image *image) {
    int width = 0, height = 0;
    bool whole;
    if (image->pixels) {
        whole = decode_webp(encoded, image);
    } else {
        whole = WebPGetInfo(encoded.data, encoded.size, &width, &height);
        *image = (scene_image){(uint32_t)width, (uint32_t)height, NULL};
    }
    return whole ? NULL : "is a damaged WebP";
}

static const char *run_ktx2(bytes encoded, bool is_normal_map, scene_image *image) {
    return image->pixels ? ktx2_decode(encoded.data, encoded.size, is_normal_map, image->pixels)
                         : ktx2_measure(encoded.data, encoded.size, &image->width, &image->height);
}

static bool starts_with(bytes encoded, const char *magic) {
    return encoded.size >= strlen(magic) && memcmp(encoded.data, magic, strlen(magic)) == 0;
}

const char *codec_decode(bytes encoded, bool is_normal_map, scene_image *image) {
    if (starts_with(encoded, "\x89PNG"))
        return run_png(encoded, image);
    if (starts_with(encoded, "\xff\xd8"))
        return jpeg_run(encoded, image);
    if (starts_with(encoded, "RIFF"))
        return run_webp(encoded, image);
    if (starts_with(encoded, "\xabKTX 2"))
        return run_ktx2(encoded, is_normal_map, image);
    return "is not PNG, JPEG, WebP or KTX2";
}

const char *codec_measure(bytes encoded, scene_image *image) {
    *image = (scene_image){0};
    return codec_decode(encoded, false, image);
}
