// TurboJPEG tells only the first flaw that it meets, so a harmless one can hide a loss of pixels. A file with
// any flaw is therefore tidied and decoded again.
#include "gltf/codecs/jpeg.h"

#include <stdlib.h>
#include <string.h>
#include <turbojpeg.h>

// Markers, from ITU-T T.81, table B.1.
enum {
    SOF_FIRST = 0xc0,
    DHT = 0xc4,
    SOF_ARITHMETIC = 0xc9,
    DAC = 0xcc,
    SOF_LAST = 0xcf,
    RST_FIRST = 0xd0,
    SOI = 0xd8,
    EOI = 0xd9,
    SOS = 0xda,
};

static const char damaged[] = "is a damaged JPEG";

// Finds the next marker that starts a segment or ends the image, or else the end of the file.
static size_t find_marker(bytes file, size_t at) {
    for (; at + 1 < file.size; at++) {
        uint8_t code = file.data[at + 1];
        if (file.data[at] == 0xff && code >= SOF_FIRST && code != 0xff && (code < RST_FIRST || code > SOI))
            return at;
    }
    return file.size;
}

typedef struct tidied {
    bytes file;
    uint8_t frame_marker;
    int coefficients_left; // It counts those of all components that no scan has finished.
    bool is_open_ended;    // The last scan runs to the end of the original.
} tidied;

// A sequential scan finishes its components. A progressive one finishes a band, if it holds the lowest bit.
static int finished_by_scan(const tidied *t, const uint8_t *segment, size_t size) {
    bool is_progressive = t->frame_marker % 4 == 2;
    const uint8_t *band = segment + size - 3;
    return segment[4] * (!is_progressive ? 64 : band[2] % 16 == 0 ? band[1] - band[0] + 1 : 0);
}

// Copies the segments up to the last pixel, without the bytes between them, and ends the image. `t->file` has
// room for two bytes more than `from`. Returns false if the file stops before its last scan.
static bool tidy(bytes from, tidied *t) {
    memcpy(t->file.data, from.data, 2);
    t->file.size = 2;
    size_t at = find_marker(from, 2);
    for (bool is_done = false; !is_done && (at + 2 > from.size || from.data[at + 1] != EOI);) {
        const uint8_t *segment = from.data + at;
        size_t size = at + 4 <= from.size ? 2 + 256 * (size_t)segment[2] + segment[3] : 0;
        if (size < 4 || size > from.size - at)
            return false;
        uint8_t marker = segment[1];
        size_t next = find_marker(from, at + size);
        if (marker <= SOF_LAST && marker != DHT && marker != DAC && size >= 10) {
            t->frame_marker = marker;
            t->coefficients_left = 64 * segment[9];
        } else if (marker == SOS && size >= 10) {
            int finished = finished_by_scan(t, segment, size);
            t->coefficients_left -= finished > 0 ? finished : 0;
            is_done = t->coefficients_left <= 0;
            t->is_open_ended = next == from.size;
            size = next - at;
        }
        memcpy(t->file.data + t->file.size, segment, size);
        t->file.size += size;
        at = next;
    }
    memcpy(t->file.data + t->file.size, (uint8_t[]){0xff, EOI}, 2);
    t->file.size += 2;
    // Arithmetic coding reads on past a cut without complaint.
    return !t->is_open_ended || t->frame_marker < SOF_ARITHMETIC;
}

// Stray bytes before the end marker are met last, so they hide nothing. The other flaws cost no pixels
// either, but would hide a cut.
static bool is_harmless(const char *flaw, bool may_be_cut) {
    static const char *const early[] = {"extraneous bytes", "Invalid SOS parameters", "unknown JFIF revision",
                                        "Unknown Adobe color transform", "Inconsistent progression"};
    for (size_t i = 0; !may_be_cut && i < sizeof early / sizeof *early; i++)
        if (strstr(flaw, early[i]))
            return true;
    return strstr(flaw, "extraneous bytes before marker 0xd9") != NULL;
}

static bool decompress(tjhandle jpeg, bytes file, int format, scene_image *image) {
    return tjDecompress2(jpeg, file.data, file.size, image->pixels, (int)image->width, 0, (int)image->height,
                         format, TJFLAG_ACCURATEDCT | TJFLAG_LIMITSCANS) == 0;
}

static const char *decompress_tidied(bytes encoded, int format, scene_image *image) {
    tidied t = {.file = {malloc(encoded.size + 2), 0}};
    tjhandle jpeg = t.file.data ? tjInitDecompress() : NULL;
    bool is_whole =
        jpeg && tidy(encoded, &t) &&
        (decompress(jpeg, t.file, format, image) || is_harmless(tjGetErrorStr2(jpeg), t.is_open_ended));
    const char *problem = !jpeg ? "out of memory" : is_whole ? NULL : damaged;
    if (jpeg)
        tjDestroy(jpeg);
    free(t.file.data);
    return problem;
}

// Photoshop stores the share of light that each ink lets through, and every other tool follows it. glTF has
// colour profiles ignored.
static void mix_inks(scene_image *image) {
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        uint8_t *texel = image->pixels + 4 * i;
        for (int k = 0; k < 3; k++)
            texel[k] = (uint8_t)((texel[k] * texel[3] + 127) / 255);
        texel[3] = 255;
    }
}

const char *jpeg_run(bytes encoded, scene_image *image) {
    tjhandle jpeg = tjInitDecompress();
    if (!jpeg)
        return "out of memory";
    int width = 0, height = 0, subsampling = 0, colorspace = 0;
    // This also fails for subsampling that it has no name for, which decodes all the same.
    tjDecompressHeader3(jpeg, encoded.data, encoded.size, &width, &height, &subsampling, &colorspace);
    int format = colorspace == TJCS_CMYK || colorspace == TJCS_YCCK ? TJPF_CMYK : TJPF_RGBA;
    bool is_flawless = image->pixels && decompress(jpeg, encoded, format, image);
    tjDestroy(jpeg);
    if (!image->pixels) {
        *image = (scene_image){(uint32_t)width, (uint32_t)height, NULL};
        return width > 0 && height > 0 ? NULL : damaged;
    }
    const char *problem = is_flawless ? NULL : decompress_tidied(encoded, format, image);
    if (!problem && format == TJPF_CMYK)
        mix_inks(image);
    return problem;
}
