#include "render/vulkan/drawing.h"

#define MIB ((uint64_t)1 << 20)
#define DEFAULT_BUDGET (256 * MIB)
#define TILE_PIXELS ((uint64_t)REGION_TILE * REGION_TILE)

// Each region ends by waiting for its slowest rays. So by default a frame stays whole while its lights take
// no more than is ordinary, up to a limit.
#define ORDINARY_SAMPLE_BYTES 16
#define SKY_SAMPLE_BYTES 18u // A sample's sum takes 16, and the rest covers the sky's jobs and marks.
#define MOST_WHOLE_BYTES (1024 * MIB)

// Windows and amdgpu reset a GPU after 2 s. Pieces aim lower than a whole frame may take, since they follow
// from less knowledge. A CPU is never reset, and its frames are cut only to report their progress.
#define LONGEST_FRAME_SECONDS 0.25
#define PIECE_SECONDS 0.1
#define CPU_PATIENCE 5
#define CPU_BATCH_PATIENCE 40 // Each batch finds its surfaces again, so it is cut later than a region.

#define LEAST_BUSY_TILES 16 // Fewer would leave a GPU idle, so the lights are cut into batches instead.
#define PIXEL_UNITS 8       // Finding and shading a pixel's surfaces costs about this many shadow rays.

// lavapipe ends a shader's loops after 65,535 iterations, which shading could reach with more lights.
#define MOST_LAVAPIPE_LIGHTS 1024

// One buffer may take a whole budget, so no budget is larger than a buffer can be.
static uint64_t share_of_device(const vulkan_renderer *r) {
    return min_u64(vulkan_describe_device(r->device)->memory_bytes / 4, gn_gpu_largest_range(r->w.g));
}

uint64_t pieces_budget(const vulkan_renderer *r) {
    return min_u64(r->setup.memory_budget ? r->setup.memory_budget : DEFAULT_BUDGET, share_of_device(r));
}

gn_region region_of_piece(const piece *p) {
    gn_region region = gn_default_region();
    region.x = p->region.corner.x;
    region.y = p->region.corner.y;
    region.width = p->region.size.x;
    region.height = p->region.size.y;
    region.first_light_id = p->first_light;
    region.last_light_id = p->end_light - 1; // With no lights this wraps, which does no harm.
    return region;
}

static gn_result limit_view(const vulkan_renderer *r, const piece *p) {
    gn_region region = region_of_piece(p);
    return gn_set_region(r->view, &region);
}

// Returns the primary rays of each pixel that the renderer's own view takes.
static uint32_t drawn_samples(const vulkan_renderer *r, const drawing *d) {
    return has_samples(d->outputs) ? r->setup.samples : 0;
}

static uint32_t count_skies(const shading *pass) {
    return (pass->sky.rays > 0 ? 1u : 0u) + shading_needs_far_sky(pass) +
           (pass->shown_sky.rays > 0 && !is_even_sky(&pass->sky));
}

// Fills in the estimate and the work of the drawing's piece.
static gn_result measure(const vulkan_renderer *r, drawing *d) {
    piece *p = &d->piece;
    gn_shadow_desc shadows = gn_default_shadows();
    shadows.buffer = is_traced(r); // The estimate asks only whether there is one.
    shadows.penumbra_rays = d->frame->penumbra_rays;
    shadows.antialiases = antialiases_shadows(r, d);
    shadows.estimated_sky = r->shading.sky.rays > 0         ? &r->shading.sky
                            : r->shading.shown_sky.rays > 0 ? &r->shading.shown_sky
                                                            : NULL;
    p->estimate = gn_default_estimate();
    TRY(limit_view(r, p));
    if (has_samples(d->outputs))
        TRY(gn_estimate_shadows(r->view, &d->library_camera, &shadows, &p->estimate));
    uint64_t pixels = count_pixels(p->region.size);
    uint64_t samples = pixels * drawn_samples(r, d), centres = needs_centres(r, d) ? pixels : 0;
    bool peels = d->has_glass || d->counts_glass;
    p->estimate.needed_bytes += peels ? samples * GN_PEELING_BYTES : 0;
    uint64_t skies = count_skies(&r->shading);
    p->work = (workload){.pixels = pixels};
    p->work.units[STAGE_CAMERA] = (double)((is_traced(r) || peels ? samples : 0) + centres);
    p->work.units[STAGE_LIGHTS] =
        (double)(PIXEL_UNITS * pixels + p->estimate.light_pixels + p->estimate.shadow_rays +
                 (p->first_light == 0 ? skies * p->estimate.sky_rays : 0));
    return GN_SUCCESS;
}

static gn_result measure_all_lights(const vulkan_renderer *r, drawing *d, rectangle region) {
    d->piece = (piece){.region = region, .end_light = d->light_count};
    return measure(r, d);
}

// These two return how many times too large the drawing's piece is, and at most 1 if it fits.
static double size_excess(const vulkan_renderer *r, const drawing *d, uint64_t bytes) {
    double lights = r->w.g->limits_loops ? (double)d->piece.estimate.lights / MOST_LAVAPIPE_LIGHTS : 0;
    return fmax((double)bytes / (double)d->view_budget, lights);
}

static double time_excess(const vulkan_renderer *r, const drawing *d, double limit) {
    if (is_cpu(r->w.g) && !d->frame->progress)
        return 0;
    double seconds = speed_predict(&r->speed, &d->piece.work, STAGE_CAMERA) +
                     speed_predict(&r->speed, &d->piece.work, STAGE_LIGHTS);
    return seconds / (is_cpu(r->w.g) ? CPU_PATIENCE * limit : limit);
}

// Returns a smaller count, which is at least `least`. Steps are large, since each costs an estimate.
static uint32_t reduced(uint32_t count, double excess, uint32_t least) {
    return max_u32((uint32_t)(count / fmax(excess, 1.25)), least);
}

static uint32_t own_pixel_bytes(const vulkan_renderer *r, const drawing *d) {
    const shading *pass = &r->shading;
    size_t spilled_bytes = 0;
    for (const plane *p = pass->planes; p < pass->planes + PLANE_COUNT; p++)
        spilled_bytes += p->spilled ? p->pixel_bytes : 0;
    bool peels = d->has_glass || d->counts_glass;
    size_t sample_bytes = (is_traced(r) || d->counts_glass ? sizeof(uvec2) : 0) +
                          (peels ? sizeof(uvec2) : 0) + (d->has_glass ? sizeof(uvec4) : 0) +
                          (shading_needs_far_sky(pass) ? sizeof(uvec2) : 0);
    size_t centre_bytes = sizeof(uvec2) + (d->counts_glass ? sizeof(uvec2) + GN_PEELING_BYTES : 0);
    return (uint32_t)(drawn_samples(r, d) * sample_bytes + (needs_centres(r, d) ? centre_bytes : 0) +
                      (peels ? sizeof(u32) : 0) + (r->cascades.sun != NO_LIGHT ? sizeof(u32) : 0) +
                      spilled_bytes);
}

// Returns the size of the sums between batches, which only the smallest regions have.
static uint64_t summed_bytes(const vulkan_renderer *r, uint32_t tiles) {
    return min_u32(tiles, LEAST_BUSY_TILES) * TILE_PIXELS * r->setup.samples * shading_sum_bytes(&r->shading);
}

static uint64_t own_bytes(const vulkan_renderer *r, region_layout layout) {
    return layout.most_tiles * TILE_PIXELS * layout.pixel_bytes + summed_bytes(r, layout.most_tiles);
}

static uint64_t ordinary_light_bytes(const vulkan_renderer *r) {
    return ORDINARY_SAMPLE_BYTES + (count_skies(&r->shading) > 0 ? SKY_SAMPLE_BYTES : 0u);
}

static uint64_t ordinary_pixel_bytes(const vulkan_renderer *r, region_layout layout) {
    return layout.pixel_bytes +
           r->setup.samples * (ordinary_light_bytes(r) + (is_traced(r) ? 0 : sizeof(uvec2)) +
                               (r->instances.glass_count > 0 ? GN_PEELING_BYTES : 0));
}

static uint64_t whole_budget(const vulkan_renderer *r, region_layout layout) {
    uint64_t ordinary = count_pixels(picture_size(r)) * ordinary_pixel_bytes(r, layout);
    ordinary += gpu_room_to_grow(ordinary);
    uint64_t most = r->setup.memory_budget ? 0 : min_u64(MOST_WHOLE_BYTES, share_of_device(r));
    return max_u64(pieces_budget(r), min_u64(ordinary, most));
}

// Returns the tiles of a region that holds its even share of a frame's `bytes` and its own sums, with room to
// grow.
static uint32_t tiles_within_budget(const vulkan_renderer *r, region_layout layout, uint64_t bytes) {
    uint64_t budget = pieces_budget(r), room = budget - budget / 5;
    uint64_t share = bytes / layout.most_tiles + 1, most_summed = summed_bytes(r, LEAST_BUSY_TILES);
    uint64_t most = max_u64(room / (share + summed_bytes(r, 1)), (room - min_u64(room, most_summed)) / share);
    uvec2 tiles = count_tiles_along(picture_size(r));
    uint32_t parts = (uint32_t)(layout.most_tiles / (most + 1) + 1), rows = divide_up(tiles.y, parts);
    uint32_t even = rows >= 8 ? rows * tiles.x : layout.most_tiles / parts;
    uint64_t tile_bytes = ordinary_pixel_bytes(r, layout) * TILE_PIXELS + summed_bytes(r, 1);
    return max_u32(even, (uint32_t)min_u64(LEAST_BUSY_TILES, budget / 2 / tile_bytes));
}

// On lavapipe a view needs memory for each core, however small its region. That can exceed a small budget,
// and would leave every batch one light, so it is not counted. It is what one tile takes, less the tile's own
// share. This replaces the drawing's piece.
static gn_result measure_overhead(const vulkan_renderer *r, drawing *d, uint64_t *bytes) {
    *bytes = 0;
    if (!r->w.g->limits_loops)
        return GN_SUCCESS;
    d->piece = (piece){.region.size = {GN_TILE_SIZE, GN_TILE_SIZE}, .end_light = 1};
    TRY(measure(r, d));
    uint64_t of_tile = (uint64_t)GN_TILE_SIZE * GN_TILE_SIZE * r->setup.samples * ordinary_light_bytes(r);
    *bytes = d->piece.estimate.needed_bytes - min_u64(of_tile, d->piece.estimate.needed_bytes);
    return GN_SUCCESS;
}

// The views that this replaces may still owe the figures of a series' earlier frame.
static gn_result release_regions(vulkan_renderer *r, drawing *d) {
    if (r->earlier.submitted.is_pending) {
        TRY(submit_piece(r, d));
        TRY(renderer_wait(r));
        TRY(begin_piece(r, d, false));
    }
    return renderer_release_regions(r);
}

gn_result pieces_begin_frame(vulkan_renderer *r, drawing *d) {
    uvec2 size = picture_size(r);
    d->sweep = sweep_begin(size, is_traced(r) ? size : r->raster.window_size);
    TRY(measure_all_lights(r, d, (rectangle){.size = size}));
    region_layout layout = {.most_tiles = count_tiles(size), .pixel_bytes = own_pixel_bytes(r, d)};
    uint64_t needed = d->piece.estimate.needed_bytes, budget = whole_budget(r, layout);
    // New buffers are slow to make. So a frame becomes whole only with room for them to grow, and then stays
    // so while they fit.
    bool was_whole = r->layout.most_tiles == 0;
    bool fits = own_bytes(r, layout) + needed + gpu_room_to_grow(needed) <= budget ||
                (was_whole && own_bytes(r, layout) + d->piece.estimate.held_bytes <= budget);
    if (!fits) {
        uint64_t overhead;
        TRY(measure_overhead(r, d, &overhead));
        budget = pieces_budget(r) + overhead;
        uint64_t bytes =
            layout.most_tiles * TILE_PIXELS * layout.pixel_bytes + needed - min_u64(needed, overhead);
        layout.most_tiles = min_u32(layout.most_tiles, tiles_within_budget(r, layout, bytes));
    }
    d->view_budget = budget - own_bytes(r, layout);
    if (fits && count_pixels(d->sweep.window.size) == count_pixels(size) && size_excess(r, d, needed) <= 1 &&
        time_excess(r, d, LONGEST_FRAME_SECONDS) <= 1)
        layout.most_tiles = 0;

    // Frames of one piece keep their buffers through a change of output, unless the budget is strict.
    bool is_kept =
        layout.most_tiles == r->layout.most_tiles &&
        (layout.pixel_bytes == r->layout.pixel_bytes || (layout.most_tiles == 0 && !r->setup.memory_budget));
    r->layout = layout;
    if (is_kept && (layout.most_tiles > 0 || d->piece.estimate.held_bytes <= d->view_budget))
        return GN_SUCCESS;
    return release_regions(r, d);
}

gn_result pieces_choose_region(vulkan_renderer *r, drawing *d) {
    bool was_batched = d->is_batched;
    speed_begin_region(&r->speed);
    d->is_batched = false;
    if (r->layout.most_tiles == 0)
        return GN_SUCCESS;
    uint32_t least = min_u32(r->layout.most_tiles, LEAST_BUSY_TILES);
    for (uint32_t tiles = r->layout.most_tiles; !d->is_batched;) {
        TRY(measure_all_lights(r, d, sweep_peek(&d->sweep, tiles)));
        const gn_estimate *estimate = &d->piece.estimate;
        double excess = fmax(size_excess(r, d, estimate->needed_bytes), time_excess(r, d, PIECE_SECONDS));
        if (excess <= 1 && estimate->held_bytes <= d->view_budget)
            return GN_SUCCESS;
        tiles = count_tiles(d->piece.region.size);
        d->is_batched = tiles <= least;
        tiles = reduced(tiles, excess, least);
    }
    // Earlier regions may have left the view's memory in shapes that are of no use to this one.
    bool is_crowded = !was_batched && d->piece.estimate.held_bytes > d->view_budget;
    return is_crowded ? release_regions(r, d) : GN_SUCCESS;
}

gn_result pieces_choose_batch(vulkan_renderer *r, drawing *d, uint32_t first_light) {
    piece *p = &d->piece;
    if (!d->is_batched)
        return limit_view(r, p);
    // A batch tries a few times the size of the last, since a measure takes time for each of its lights.
    uint32_t left = d->light_count - first_light;
    uint32_t count = first_light > 0 ? min_u32(left, 4 * (p->end_light - p->first_light)) : left;
    // A view never gives memory back. If one light already takes it past the budget, more may use as much.
    p->first_light = first_light;
    p->end_light = first_light + 1;
    TRY(measure(r, d));
    for (uint64_t most_held = max_u64(d->view_budget, p->estimate.held_bytes);;) {
        p->end_light = first_light + count;
        TRY(measure(r, d));
        double patience = !is_cpu(r->w.g) ? 1 : d->frame->progress ? CPU_BATCH_PATIENCE : INFINITY;
        double seconds = speed_predict(&r->speed, &p->work, STAGE_LIGHTS) / patience;
        double excess = fmax(size_excess(r, d, p->estimate.needed_bytes), seconds / PIECE_SECONDS);
        if (count <= 1 || (excess <= 1 && p->estimate.held_bytes <= most_held))
            return GN_SUCCESS;
        count = reduced(count, excess, 1);
    }
}

void pieces_end_frame(vulkan_renderer *r, const timing *frame) {
    if (frame->seconds[STAGE_CAMERA] + frame->seconds[STAGE_LIGHTS] < PIECE_SECONDS)
        speed_learn_quick_frame(&r->speed, frame);
}
