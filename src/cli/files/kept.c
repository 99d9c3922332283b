#include "cli/files/kept.h"

#include <math.h>
#include <spng.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST_NOTES 16

// It is NAN if another program has dropped the note.
static double find_scale(spng_ctx *png) {
    struct spng_text notes[MOST_NOTES];
    uint32_t count = 0;
    if (spng_get_text(png, NULL, &count) != 0 || count > MOST_NOTES || spng_get_text(png, notes, &count) != 0)
        return NAN;
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(notes[i].keyword, "depth_scale") == 0 && notes[i].text)
            return strtod(notes[i].text, NULL);
    return NAN;
}

static bool check_png(spng_ctx *png, const output_file *file, double depth_scale, failure *why) {
    struct spng_ihdr header;
    if (spng_get_ihdr(png, &header) != 0)
        return true;
    if ((header.bit_depth == 16) != (file->kind == FILE_PNG16))
        return FAIL(why, "it has %d bits, but --show asks for %d", header.bit_depth,
                    file->kind == FILE_PNG16 ? 16 : 8);
    double scale = formats_is_scaled_depth(file) ? find_scale(png) : NAN;
    return isnan(scale) || fabs(scale / depth_scale - 1) < 1e-12 ||
           FAIL(why, "it has --depth-scale %.15g, not %.15g", scale, depth_scale);
}

bool kept_check(const char *path, const output_file *file, double depth_scale, failure *why) {
    bool has_two_kinds = (file->output & (GNR_OUTPUT_DEPTH | ID_OUTPUTS)) &&
                         (file->kind == FILE_PNG || file->kind == FILE_PNG16);
    FILE *stream = has_two_kinds ? fopen(path, "rbe") : NULL;
    if (!stream)
        return true;
    spng_ctx *png = spng_ctx_new(0);
    bool ok = ((png && spng_set_png_file(png, stream) == 0) || FAIL(why, "out of memory")) &&
              (check_png(png, file, depth_scale, why) ||
               FAIL(why, "cannot keep %s: %s; drop --skip-existing to replace it", path, why->message));
    spng_ctx_free(png);
    fclose(stream);
    return ok;
}
