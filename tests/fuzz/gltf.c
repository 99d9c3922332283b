// A libFuzzer target for the glTF reader. docs/gltf.md says how to run it.
#include "gltf/mutate.h"
#include "gltf/promises.h"

#include <stdio.h>
#include <stdlib.h>

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
    rng random = {seed};
    size_t changed = rng_below(&random, 2) ? mutate_json(&random, data, size, capacity) : 0;
    return changed > 0 ? changed : LLVMFuzzerMutate(data, size, capacity);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    bool loaded;
    const char *broken = load_untrusted(data, size, &loaded);
    if (broken) {
        fprintf(stderr, "broken promise: %s\n", broken);
        abort();
    }
    return 0;
}
