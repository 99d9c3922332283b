// A libFuzzer target for the KTX2 decoder. docs/gltf.md says how to run it.
#include "gltf/ktx2_promises.h"

#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    bool is_decoded;
    const char *broken = decode_untrusted_ktx2(data, size, &is_decoded);
    if (broken) {
        fprintf(stderr, "broken promise: %s\n", broken);
        abort();
    }
    return 0;
}
