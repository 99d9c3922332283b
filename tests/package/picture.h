// Reads the PPM files that the examples write.
#ifndef GNOMON_TESTS_PACKAGE_PICTURE_H
#define GNOMON_TESTS_PACKAGE_PICTURE_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

// It fails unless the file starts with `header`, which has under 32 bytes.
static inline bool read_picture(const char *path, const char *header, uint8_t *pixels, size_t size) {
    FILE *file = fopen(path, "rb");
    char found[32] = "";
    bool is_read = file && fread(found, strlen(header), 1, file) && fread(pixels, size, 1, file);
    if (file)
        fclose(file);
    return is_read && strcmp(found, header) == 0;
}

#endif
