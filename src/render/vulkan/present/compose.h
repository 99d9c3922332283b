// What compose.comp is given.
#ifndef GNOMON_RENDER_VULKAN_PRESENT_COMPOSE_H
#define GNOMON_RENDER_VULKAN_PRESENT_COMPOSE_H

#include "gpu/types.h"

#define COMPOSE_WIDTH 32
#define COMPOSE_HEIGHT 8

// Lays `source` over a rectangle of the screen, stretched to fit. Both are RGBA8 in rows with no gap.
STRUCT(compose_push) {
    POINTER(const_words) source;
    POINTER(words) screen;
    uvec2 source_size, screen_size;
    uvec2 corner, size;
    u32 is_first; // The screen holds nothing yet.
    u32 is_bgra;  // The screen has blue first.
};

#endif
