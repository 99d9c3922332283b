// Cuts a frame into pieces that fit the renderer's memory and keep each submission short. A piece is one
// region of the picture with one batch of lights. Most frames are a single piece.
#ifndef GNOMON_VULKAN_PIECES_PIECES_H
#define GNOMON_VULKAN_PIECES_PIECES_H

#include "render/vulkan/pieces/speed.h"
#include "render/vulkan/pieces/sweep.h"
#include "render/vulkan/vulkan.h"

typedef struct vulkan_renderer vulkan_renderer;
typedef struct drawing drawing;

typedef struct piece {
    rectangle region;
    uint32_t first_light, end_light; // These are indices in the scene, and the end is past the last.
    gn_estimate estimate;
    workload work;
} piece;

// A renderer keeps its buffers from frame to frame while this stays the same. Each buffer grows to its
// largest use, so only regions of like size keep their sum within the budget.
typedef struct region_layout {
    uint32_t most_tiles;  // It is 0 for a frame that is one piece.
    uint32_t pixel_bytes; // The renderer's own buffers take this for each pixel of a region.
} region_layout;

// Returns the setup's `memory_budget`, or the default, within what the device can spare.
uint64_t pieces_budget(const vulkan_renderer *r);

gn_region region_of_piece(const piece *p);

// Starts a frame whose camera is fitted and whose world is recorded.
gn_result pieces_begin_frame(vulkan_renderer *r, drawing *d);

// Chooses the drawing's next region. It may replace the renderer's view.
gn_result pieces_choose_region(vulkan_renderer *r, drawing *d);

// Chooses the region's batch that starts at `first_light`, and limits the view to it.
gn_result pieces_choose_batch(vulkan_renderer *r, drawing *d, uint32_t first_light);

// Learns from all the pieces of a frame together.
void pieces_end_frame(vulkan_renderer *r, const timing *frame);

#endif
