#include "output/values.h"

#include "output/atomic_file.h"
#include "output/png.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define NPY_PREFIX 10 // The magic string, the version and the header's length.
#define NPY_START 128 // NumPy starts the numbers at a multiple of 64 bytes, and any of our headers fits.

static size_t count_values(const value_array *v) {
    return (size_t)v->width * v->height * v->channels;
}

// This is version 1.0 of the format, whose header is a Python dictionary that spaces and a newline fill up.
bool values_write_npy(const char *path, const value_array *v, failure *why) {
    char channels[16] = "", header[NPY_START];
    if (v->channels > 1)
        snprintf(channels, sizeof channels, ", %u", v->channels);
    snprintf(header, sizeof header, "{'descr': '%c%c4', 'fortran_order': False, 'shape': (%u, %u%s), }",
             __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '<' : '>', v->is_integer ? 'i' : 'f', v->height,
             v->width, channels);
    const uint8_t prefix[NPY_PREFIX] = {0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, NPY_START - NPY_PREFIX, 0};
    atomic_file file;
    if (!atomic_file_open(&file, path, why))
        return false;
    fwrite(prefix, 1, sizeof prefix, file.stream);
    fprintf(file.stream, "%-*s\n", NPY_START - NPY_PREFIX - 1, header);
    fwrite(v->data, sizeof(float), count_values(v), file.stream);
    return atomic_file_commit(&file, why);
}

static bool narrow_ids(const int32_t *ids, size_t count, uint16_t *levels, failure *why) {
    for (size_t i = 0; i < count; i++) {
        if (ids[i] < 0 || ids[i] > UINT16_MAX)
            return FAIL(why, "a 16-bit PNG holds ids up to %d, not %d; write .npy", UINT16_MAX, ids[i]);
        levels[i] = (uint16_t)ids[i];
    }
    return true;
}

// Only a pixel with no surface is 0, however near a surface is.
static bool quantize_depths(const float *depths, size_t count, double scale, uint16_t *levels, failure *why) {
    for (size_t i = 0; i < count; i++) {
        double level = depths[i] * scale + 0.5;
        if (!(depths[i] >= 0 && level < UINT16_MAX + 1))
            return FAIL(why, "at --depth-scale %g, a 16-bit PNG holds depths up to %g, not %g", scale,
                        UINT16_MAX / scale, depths[i]);
        levels[i] = (uint16_t)(depths[i] > 0 && level < 1 ? 1 : level);
    }
    return true;
}

// The host's locale may have another sign for the decimal point.
static void write_decimal(char text[32], double number) {
    snprintf(text, 32, "%.15g", number);
    char *point = text + strspn(text, "0123456789e+-"), *rest = point + strcspn(point, "0123456789");
    if (rest > point) {
        *point = '.';
        memmove(point + 1, rest, strlen(rest) + 1);
    }
}

bool values_write_png(const char *path, const value_array *v, double depth_scale, uint32_t threads,
                      failure *why) {
    size_t count = count_values(v);
    uint16_t *levels = malloc(count * sizeof *levels);
    char scale[32];
    write_decimal(scale, depth_scale);
    image_pixels image = {v->width, v->height, levels, .note = {v->is_integer ? NULL : "depth_scale", scale}};
    bool fits = (levels || FAIL(why, "out of memory")) &&
                (v->is_integer ? narrow_ids(v->data, count, levels, why)
                               : quantize_depths(v->data, count, depth_scale, levels, why));
    bool ok = fits ? image_write(path, &(image_format){.encode = encode_grey_png}, &image, threads, why)
                   : FAIL(why, "cannot write %s: %s", path, why->message);
    free(levels);
    return ok;
}
