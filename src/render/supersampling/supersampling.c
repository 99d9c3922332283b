#include "render/supersampling/supersampling.h"

#include "base/clock.h"
#include "base/integers.h"
#include "base/threads.h"
#include "render/backend.h"
#include "render/common/look.h"
#include "render/common/rectangle.h"
#include "shadows/constants.h"

#include "render/supersampling/downsample.h"

#include <stdlib.h>
#include <string.h>

// A crop has about as many subpixels as the picture has pixels, up to this many along a side. So memory does
// not follow the samples.
#define WIDEST_CROP 1280u

typedef struct planes {
    char *at[PLANE_COUNT]; // Each is null unless the last frame needed it.
} planes;

typedef struct supersampler {
    renderer base;
    gnr_renderer_desc setup;
    uint32_t threads;
    uint32_t factor;  // The subpixels along each side of a pixel.
    renderer *inner;  // It draws the crops and the labels.
    uvec2 inner_size; // It is 0 after a resize has failed.
    uvec2 crop_size;  // In pixels.
    planes picture, crop;
    bool has_frame;
    gnr_stats stats;
} supersampler;

static uvec2 picture_size(const supersampler *r) {
    return (uvec2){r->setup.width, r->setup.height};
}

static uvec2 in_subpixels(const supersampler *r, uvec2 pixels) {
    return (uvec2){pixels.x * r->factor, pixels.y * r->factor};
}

static uint32_t crop_side(uint32_t side, uint32_t factor) {
    return divide_up(side, max_u32(factor, divide_up(side * factor, WIDEST_CROP)));
}

static void planes_free(planes *p) {
    (void)planes_keep(p->at, 0, 0);
}

static void planes_locate(const planes *p, size_t first, uint32_t pitch, plane_record records[PLANE_COUNT]) {
    for (uint32_t i = 0; i < PLANE_COUNT; i++)
        if (p->at[i])
            records[i] = (plane_record){.pixels = (uintptr_t)(p->at[i] + first * plane_pixel_bytes(i)),
                                        .pitch = pitch};
}

// Draws a frame, and copies all that it keeps.
static bool draw_into(renderer *inner, const render_frame *frame, const planes *p, gnr_stats *stats,
                      failure *why) {
    if (!render_draw(inner, frame, why) || !render_finish(inner, stats, why))
        return false;
    for (uint32_t i = 0; i < PLANE_COUNT; i++)
        if (has_plane(frame->planes, i) &&
            !render_read(inner, output_of_plane(i), format_of_plane(i), p->at[i], why))
            return false;
    return true;
}

static void destroy(renderer *base) {
    supersampler *r = (supersampler *)base;
    render_destroy(r->inner);
    planes_free(&r->picture);
    planes_free(&r->crop);
    free(r);
}

static const gnr_renderer_desc *get_setup(const renderer *base) {
    return &((const supersampler *)base)->setup;
}

// Returns the size of the inner renderer.
static uvec2 take_size(supersampler *r, uint32_t width, uint32_t height) {
    r->has_frame = false;
    planes_free(&r->picture);
    planes_free(&r->crop);
    r->setup.width = width;
    r->setup.height = height;
    r->crop_size = (uvec2){crop_side(width, r->factor), crop_side(height, r->factor)};
    return in_subpixels(r, r->crop_size);
}

static bool fit_inner(supersampler *r, uvec2 size, failure *why) {
    if (r->inner_size.x == size.x && r->inner_size.y == size.y)
        return true;
    r->inner_size = (uvec2){0, 0};
    if (!render_resize(r->inner, size.x, size.y, why))
        return false;
    r->inner_size = size;
    return true;
}

static bool resize(renderer *base, uint32_t width, uint32_t height, failure *why) {
    supersampler *r = (supersampler *)base;
    return fit_inner(r, take_size(r, width, height), why);
}

// Each crop is an equal share of the frame's progress.
typedef struct crop_progress {
    const render_frame *frame;
    uint32_t drawn, count;
} crop_progress;

static bool report_progress(void *user, double done) {
    const crop_progress *p = user;
    return !p->frame->progress || p->frame->progress(p->frame->user, (p->drawn + done) / p->count);
}

// Neighbouring subpixels take different rays where those are filtered, so half as many still give a pixel
// more. Fewer would leave the sky too few directions in all, which show as bands.
static uint32_t rays_of_subpixel(uint32_t rays) {
    return rays < UNFILTERED_RAYS ? divide_up(rays, 2) : rays;
}

// A subpixel of the picture takes up both its planes, and a count's depth is among its floats.
static plane_set planes_of_subpixels(plane_set wanted) {
    uint32_t outputs = outputs_in(wanted);
    return wanted | planes_in_all_formats(outputs & SHOW_PICTURE) |
           planes_of(outputs & SHOW_COUNTS, GNR_FORMAT_FLOAT);
}

static render_frame frame_for_crops(const supersampler *r, crop_progress *progress) {
    render_frame frame = *progress->frame;
    frame.whole_size = in_subpixels(r, picture_size(r));
    frame.downsampling = r->factor;
    frame.forgets_culling = true;
    frame.planes = planes_of_subpixels(frame.planes);
    frame.sky_rays = rays_of_subpixel(frame.sky_rays);
    frame.penumbra_rays = rays_of_subpixel(frame.penumbra_rays);
    frame.progress = frame.progress ? report_progress : NULL;
    frame.user = progress;
    return frame;
}

// Of each whole crop's covered pixels, only `counted` are in the picture.
static void add_stats(supersampler *r, const gnr_stats *own, uint64_t counted) {
    gnr_stats *sum = &r->stats;
    sum->frame_ms += own->frame_ms;
    sum->cpu_ms += own->cpu_ms;
    for (int pass = 0; pass < GNR_PASS_COUNT; pass++)
        sum->pass_ms[pass] += own->pass_ms[pass];
    sum->shadow_rays += own->shadow_rays;
    sum->sky_rays += own->sky_rays;
    sum->glass_passes += own->glass_passes;
    sum->covered_pixels += own->covered_pixels * counted / count_pixels(r->crop_size);
    for (int use = 0; use < GNR_MEMORY_COUNT; use++)
        sum->memory_bytes[use] = max_u64(sum->memory_bytes[use], own->memory_bytes[use]);
    if (own->instances_drawn >= sum->instances_drawn) {
        sum->instances_drawn = own->instances_drawn;
        sum->instances_culled = own->instances_culled;
    }
}

static void downsample(supersampler *r, const render_frame *frame, rectangle crop) {
    double start = seconds_now();
    size_t first = (size_t)crop.corner.y * r->setup.width + crop.corner.x;
    downsampling job = {.look = describe_display(frame), .factor = r->factor, .width = crop.size.x};
    planes_locate(&r->crop, 0, r->crop_size.x * r->factor, job.subpixels);
    planes_locate(&r->picture, first, r->setup.width, job.pixels);
    gn_parallel_for(r->threads, crop.size.y, downsample_row, &job);
    r->stats.cpu_ms += 1000 * (seconds_now() - start);
}

static bool draw_crop(supersampler *r, crop_progress *progress, rectangle crop, failure *why) {
    render_frame frame = frame_for_crops(r, progress);
    frame.crop_corner = in_subpixels(r, crop.corner);
    if (!planes_keep(r->crop.at, count_pixels(in_subpixels(r, r->crop_size)), frame.planes))
        return FAIL(why, "out of memory");
    gnr_stats stats;
    if (!draw_into(r->inner, &frame, &r->crop, &stats, why))
        return false;
    add_stats(r, &stats, count_pixels(crop.size));
    downsample(r, progress->frame, crop);
    return true;
}

static bool draw_crops(supersampler *r, const render_frame *frame, failure *why) {
    uvec2 size = picture_size(r), step = r->crop_size;
    if (!fit_inner(r, in_subpixels(r, step), why))
        return false;
    uint32_t across = divide_up(size.x, step.x);
    for (crop_progress p = {frame, 0, across * divide_up(size.y, step.y)}; p.drawn < p.count; p.drawn++) {
        uvec2 corner = {p.drawn % across * step.x, p.drawn / across * step.y};
        rectangle crop = {corner, {min_u32(step.x, size.x - corner.x), min_u32(step.y, size.y - corner.y)}};
        if (p.drawn > 0 && !report_progress(&p, 0))
            return FAIL(why, "the frame was cancelled");
        if (!draw_crop(r, &p, crop, why))
            return false;
    }
    r->stats.covered_pixels /= (uint64_t)r->factor * r->factor;
    return true;
}

// Labels take little of a frame's time, so beside crops they only ask whether to go on.
static bool report_no_progress(void *user, double done) {
    (void)done;
    return report_progress(user, 0);
}

// A crop's rays round differently, so labels are drawn whole. Then they are the same at any samples.
static bool draw_labels(supersampler *r, const render_frame *whole, plane_set labels, failure *why) {
    render_frame frame = *whole;
    crop_progress progress = {whole, 0, 1};
    frame.planes = labels;
    if (frame.progress && labels != whole->planes) {
        frame.progress = report_no_progress;
        frame.user = &progress;
    }
    gnr_stats stats;
    if (!fit_inner(r, picture_size(r), why) || !draw_into(r->inner, &frame, &r->picture, &stats, why))
        return false;
    add_stats(r, &stats, labels == whole->planes ? count_pixels(r->crop_size) : 0);
    return true;
}

static bool draw(renderer *base, const render_frame *frame, failure *why) {
    supersampler *r = (supersampler *)base;
    uvec2 size = picture_size(r);
    r->has_frame = false;
    r->stats = (gnr_stats){0};
    if (!planes_keep(r->picture.at, count_pixels(size), frame->planes))
        return FAIL(why, "out of memory for a picture of %ux%u", size.x, size.y);
    plane_set labels = frame->planes & planes_in_all_formats(SHOW_LABELS);
    render_frame sampled = *frame;
    sampled.planes &= ~labels;
    r->has_frame =
        (!labels || draw_labels(r, frame, labels, why)) && (!sampled.planes || draw_crops(r, &sampled, why));
    return r->has_frame;
}

static bool finish(renderer *base, gnr_stats *stats, failure *why) {
    const supersampler *r = (supersampler *)base;
    *stats = r->stats;
    return r->has_frame || FAIL(why, "no frame has been drawn");
}

static bool read_pixels(renderer *base, uint32_t plane, void *pixels, failure *why) {
    const supersampler *r = (supersampler *)base;
    if (!r->has_frame)
        return FAIL(why, "no frame has been drawn");
    memcpy(pixels, r->picture.at[plane], count_pixels(picture_size(r)) * plane_pixel_bytes(plane));
    return true;
}

static render_picture get_picture(const renderer *base) {
    return (render_picture){
        .pixels = (const uint8_t *)((const supersampler *)base)->picture.at[presented_plane(base->planes)]};
}

static bool follow(renderer *base) {
    return render_follow(((supersampler *)base)->inner);
}

renderer *supersampling_create_renderer(render_device *device, const scene *s, const gnr_renderer_desc *setup,
                                        failure *why) {
    static const renderer_functions functions = {
        destroy, get_setup, resize, draw, finish, read_pixels, get_picture, follow, render_draw_in_turn};
    supersampler *r = calloc(1, sizeof *r);
    if (!r) {
        failure_set(why, "out of memory");
        return NULL;
    }
    *r = (supersampler){.base = {&functions},
                        .setup = *setup,
                        .threads = device->threads,
                        .factor = setup->samples == 16 ? 2 : 4};
    uvec2 size = r->inner_size = take_size(r, setup->width, setup->height);
    gnr_renderer_desc of_crops = *setup;
    of_crops.width = size.x;
    of_crops.height = size.y;
    of_crops.samples = MOST_DEVICE_SAMPLES;
    r->inner = render_create(device, s, &of_crops, why);
    if (!r->inner) {
        destroy(&r->base);
        return NULL;
    }
    r->setup.tracer = render_get_setup(r->inner)->tracer;
    r->setup.visibility = render_get_setup(r->inner)->visibility;
    return &r->base;
}
