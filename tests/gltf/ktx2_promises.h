// What the KTX2 decoder promises of any bytes. The tests and the fuzzer both check it.
#ifndef GNOMON_TESTS_GLTF_KTX2_PROMISES_H
#define GNOMON_TESTS_GLTF_KTX2_PROMISES_H

#include "gltf/codecs/ktx2/ktx2.h"

#include <stdlib.h>
#include <string.h>

// Decodes twice, over different bytes, so that a pixel that is never written shows. Returns null, or the
// promise that was broken.
static inline const char *decode_untrusted_ktx2(const uint8_t *data, size_t size, bool *is_decoded) {
    uint32_t width, height;
    *is_decoded = false;
    if (ktx2_measure(data, size, &width, &height) || (uint64_t)width * height > 1 << 16)
        return NULL;
    size_t length = (size_t)4 * width * height;
    if (length == 0)
        return "an image has pixels";
    uint8_t *first = calloc(length, 1), *second = malloc(length);
    if (!first || !second)
        abort();
    memset(second, 255, length);
    bool is_normal_map = size % 2;
    *is_decoded = !ktx2_decode(data, size, is_normal_map, first);
    bool agree = !*is_decoded ||
                 (!ktx2_decode(data, size, is_normal_map, second) && memcmp(first, second, length) == 0);
    free(first);
    free(second);
    return agree ? NULL : "the file alone decides every pixel";
}

#endif
