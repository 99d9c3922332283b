// The layout is that of ISO/IEC 14496-12: a box is a size, a type and its contents, which may be boxes.
#include "cli/files/mp4.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct extent {
    uint64_t start, end;
} extent;

// Big-endian; 0 if it cannot be read.
static uint64_t read_number(int file, uint64_t offset, size_t size) {
    uint8_t bytes[8];
    uint64_t number = 0;
    if (pread(file, bytes, size, (off_t)offset) != (ssize_t)size)
        return 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | bytes[i];
    return number;
}

// The contents of the first box of a type. Empty if there is none, or if the boxes do not fill `within`. A
// size of 0, "to the end of the file", is what ffmpeg writes until it knows the real one.
static extent find_box(int file, extent within, const char *type) {
    extent found = {0};
    for (uint64_t at = within.start, size; at < within.end; at += size) {
        size = read_number(file, at, 4);
        uint64_t header_size = size == 1 ? 16 : 8;
        if (size == 1)
            size = read_number(file, at + 8, 8);
        char own_type[4];
        if (size < header_size || size > within.end - at || pread(file, own_type, 4, (off_t)at + 4) != 4)
            return (extent){0};
        if (found.end == 0 && memcmp(own_type, type, 4) == 0)
            found = (extent){at + header_size, at + size};
    }
    return found;
}

bool mp4_is_whole(int file, uint32_t frame_count) {
    static const char *const way_to_frame_sizes[] = {"moov", "trak", "mdia", "minf", "stbl", "stsz"};
    struct stat status;
    if (fstat(file, &status) != 0)
        return false;
    extent box = {0, (uint64_t)status.st_size}, frames = find_box(file, box, "mdat");
    for (size_t i = 0; i < sizeof way_to_frame_sizes / sizeof *way_to_frame_sizes; i++)
        box = find_box(file, box, way_to_frame_sizes[i]);
    // The count follows a version with flags, and a size that all frames may share.
    return frames.end > frames.start && box.end - box.start >= 12 &&
           read_number(file, box.start + 8, 4) == frame_count;
}
