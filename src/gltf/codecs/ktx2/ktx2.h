// Decodes the KTX 2.0 files of KHR_texture_basisu to 8-bit RGBA: ETC1S with BasisLZ, and UASTC with or
// without Zstandard. It follows Khronos's KTX File Format Specification 2.0 and Data Format
// Specification 1.4.
//
// Only the largest mip level is read. Both functions are safe on any thread and with any bytes, and return
// null or the cause of their failure.
#ifndef GNOMON_GLTF_CODECS_KTX2_KTX2_H
#define GNOMON_GLTF_CODECS_KTX2_KTX2_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Reads the header alone, and takes no memory.
const char *ktx2_measure(const uint8_t *data, size_t size, uint32_t *width, uint32_t *height);

// `pixels` has room for the measured size. A normal map that is stored as X and Y alone gets its Z. Beside
// the pixels, this takes 16 bytes for each block of 4 x 4, or 3 MiB at most for ETC1S.
const char *ktx2_decode(const uint8_t *data, size_t size, bool is_normal_map, uint8_t *pixels);

#endif
