#include "sky/files/formats.h"

#include <stb_image.h>
#include <string.h>

#define LONGEST_RUN 127
#define TEXEL_BYTES 4

typedef struct reader {
    FILE *stream;
    bool has_run_out;
} reader;

// stb_image does not notice the end of a file, and loops for ever on the zeroes that it supplies there. Line
// feeds end both its header and its runs.
static int read_bytes(void *user, char *bytes, int size) {
    reader *r = user;
    size_t count = r->has_run_out ? 0 : fread(bytes, 1, (size_t)size, r->stream);
    memset(bytes + count, '\n', (size_t)size - count);
    // It fills its buffer as far as it can, but asks for a flat file's texels exactly.
    r->has_run_out = count == 0 || (count < (size_t)size && size <= TEXEL_BYTES);
    return r->has_run_out ? size : (int)count;
}

static int is_at_end(void *user) {
    return ((const reader *)user)->has_run_out;
}

static const stbi_io_callbacks callbacks = {.read = read_bytes, .eof = is_at_end};

static void free_colors(sky_source *source) {
    stbi_image_free((void *)source->data);
}

bool sky_open_hdr(FILE *stream, uint64_t bytes, sky_source *source, failure *why) {
    int width, height;
    if (fseek(stream, 0, SEEK_SET) != 0 ||
        !stbi_info_from_callbacks(&callbacks, &(reader){stream, false}, &width, &height, NULL))
        return FAIL(why, "is a damaged .hdr, or is not RGBE with its top row first");
    if (!sky_check_size(width, height, why))
        return false;

    // Even at their best, the four channels take two bytes for each run.
    reader r = {stream, bytes < 8 * (uint64_t)(width / LONGEST_RUN) * (uint64_t)height};
    float *colors = r.has_run_out || fseek(stream, 0, SEEK_SET) != 0
                        ? NULL
                        : stbi_loadf_from_callbacks(&callbacks, &r, &width, &height, NULL, 3);
    if (r.has_run_out) {
        stbi_image_free(colors);
        return FAIL(why, "is a damaged .hdr: it ends before its last row");
    }
    if (!colors)
        return FAIL(why, "cannot be read as an .hdr: %s", stbi_failure_reason());
    *source = sky_source_of_floats(colors, (uint32_t)width, (uint32_t)height);
    source->close = free_colors;
    return true;
}
