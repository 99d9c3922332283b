// The Vulkan renderer's state, which the files that implement backend.h share.
#ifndef GNOMON_VULKAN_STATE_H
#define GNOMON_VULKAN_STATE_H

#include "render/backend.h"
#include "render/vulkan/cascades/cascades.h"
#include "render/vulkan/device/timer.h"
#include "render/vulkan/pieces/pieces.h"
#include "render/vulkan/raster/raster.h"
#include "render/vulkan/resident/lights.h"
#include "render/vulkan/shade/shading.h"

// The intervals of a piece's command buffer that are timed.
enum {
    INTERVAL_UPDATE,
    INTERVAL_VISIBILITY,
    INTERVAL_SHADOWS,
    INTERVAL_SHADING,
    INTERVAL_COUNT
};

#define SERIES_SLOTS (FRAMES_IN_FLIGHT + 2) // The host copies from two while the GPU fills the others.

struct vulkan_renderer {
    renderer base;
    vulkan_device *device;
    gnr_renderer_desc setup;
    const scene *s;
    bool is_built; // It is false after a rebuild has failed.
    bool has_bvhs; // The world can trace primary rays.
    bool is_sized; // The targets fit `setup`. It is false after a resize has failed.
    workspace w;
    gn_world *world;
    gn_view *view;
    gn_view *centre_view; // It has one sample, for labels. It is null until a frame needs it.
    bool counts_cost;     // The view was created with `counts_cost`.
    instances instances;
    lights lights;
    gpu_range *traced;               // The visibility buffer that primary rays fill for the opaque layer.
    gpu_range *glass_hits, *packing; // These hold a layer of glass, as gn_visibility_desc describes.
    gpu_range *centres;              // The visibility buffer of `centre_view`.
    raster raster;
    cascades cascades;
    shading shading;

    region_layout layout;
    speed speed;

    pass_timer timer;
    gpu_range *counts; // The CPU's copy of the frame_counts.
    gpu_range *relay;  // The picture comes back through this, a few rows at a time.
    bool has_frame;

    // The last piece that was submitted, until its figures are added to the frame's.
    struct submitted_piece {
        bool is_pending;
        bool is_opaque;                // It is of the opaque layer.
        bool ends_region;              // It is the last batch of that layer.
        bool counts_draws;             // It rasterises the frame's first window.
        bool has_samples, has_centres; // It uses `view`, and `centre_view`.
        bool has_shadows;
        workload work;
    } submitted;
    gnr_stats so_far;
    timing timed_so_far;

    const render_series *series; // Outside one it is null, and the index is 0.
    uint32_t series_index;
    gpu_range *slots[SERIES_SLOTS]; // Its frames are read back through these, in turn.
    // A series starts a frame before the last has finished. What that one will report is set aside here.
    struct earlier_frame {
        struct submitted_piece submitted;
        pass_timer timer;
        gpu_range *counts;
        timing timed_so_far;
    } earlier;
};

static inline bool is_traced(const vulkan_renderer *r) {
    return r->setup.visibility == GNR_VISIBILITY_TRACED;
}

static inline uvec2 picture_size(const vulkan_renderer *r) {
    return (uvec2){r->setup.width, r->setup.height};
}

// Gives the view the picture's size. The view is replaced if `counts_cost` has changed.
gn_result renderer_fit_view(vulkan_renderer *r, bool counts_cost);

// Does the same for the view of the centres, which it creates if there is none.
gn_result renderer_fit_centre_view(vulkan_renderer *r);

// Builds the renderer anew, if it cannot draw the frame as it is.
gn_result renderer_prepare(vulkan_renderer *r, const render_frame *frame);

// Gives back the memory that follows the size of a region, and so replaces the views.
gn_result renderer_release_regions(vulkan_renderer *r);

// Waits for the device, and adds the last piece's figures to the frame's. Fails if that piece is inexact.
gn_result renderer_wait(vulkan_renderer *r);

// Does the same for a frame whose last piece has been submitted, and learns the device's speed from it.
gn_result renderer_wait_for_frame(vulkan_renderer *r);

// Starts a frame's figures, once its first command buffer is begun. Fails if an earlier frame of a series has
// turned out inexact.
gn_result renderer_begin_figures(vulkan_renderer *r);

// Copies a finished region of each spilled plane to host memory.
gn_result renderer_spill_region(vulkan_renderer *r, rectangle region);

// Ends a series' frame by copying its planes to its slot.
gn_result series_record_readback(vulkan_renderer *r);

// These are renderer_functions.
bool vulkan_draw(renderer *base, const render_frame *frame, failure *why);
bool vulkan_finish(renderer *base, gnr_stats *stats, failure *why);
bool vulkan_read(renderer *base, uint32_t number, void *pixels, failure *why);
render_picture vulkan_get_picture(const renderer *base);
bool vulkan_draw_series(renderer *base, const render_series *series, failure *why);

#endif
