// Tells a whole MP4 file from one that was cut short.
#ifndef GNOMON_CLI_FILES_MP4_H
#define GNOMON_CLI_FILES_MP4_H

#include <stdbool.h>
#include <stdint.h>

// Whether the file's boxes fill it exactly, and its first track lists this many frames.
bool mp4_is_whole(int file, uint32_t frame_count);

#endif
