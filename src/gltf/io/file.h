// Reads the bytes of regular files. Each function returns null, or the cause of its failure.
#ifndef GNOMON_GLTF_IO_FILE_H
#define GNOMON_GLTF_IO_FILE_H

#include <stddef.h>
#include <stdint.h>

const char *file_open(const char *path, int *file, uint64_t *size);
const char *file_read(int file, uint64_t offset, size_t size, void *data);

#endif
