// Writes the fuzzer's first inputs into the current folder.
#include "gltf/document.h"
#include "gltf/samples.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

static bool save(int index, const char *extension, blob contents) {
    char name[32];
    snprintf(name, sizeof name, "seed-%d.%s", index, extension);
    FILE *file = fopen(name, "wb");
    bool written = file && fwrite(contents.data, contents.size, 1, file) == 1;
    written = file && fclose(file) == 0 && written;
    if (!written)
        perror(name);
    free(contents.data);
    return written;
}

int main(void) {
    for (int i = 0; samples[i]; i++) {
        samples[i]();
        if (!save(i, "glb", document_as_binary()) || !save(i, "gltf", document_as_text()))
            return 1;
    }
    return 0;
}
