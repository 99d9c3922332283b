// The inside of a view, and the steps that its gn_record_* calls share.
#ifndef GNOMON_SHADOWS_VIEW_H
#define GNOMON_SHADOWS_VIEW_H

#include "shadows/frame.h"
#include "shadows/jobs/runner.h"
#include "world/world.h"

// A view keeps these ranges of device memory from frame to frame, and grows them as it must.
typedef enum view_range {
    VIEW_MASK_FRAME,
    VIEW_SIDE_FRAME, // This and the next serve the calls that leave the mask alone.
    VIEW_SIDE_COUNTERS,
    VIEW_UNPEELED,
    VIEW_PACKING, // It stands in for a host's.
    VIEW_COUNTERS,
    VIEW_RELAY,
    VIEW_RELAYED_TASKS,
    VIEW_JOBS,                           // There is one for each list of jobs.
    VIEW_TABLES = VIEW_JOBS + JOB_LISTS, // entries, lights, the table of ids and the froxels' sets
    VIEW_LISTS,
    VIEW_COSTS,
    VIEW_VOTES,
    VIEW_BORROWED, // only a table of pages, which lie in a host's buffer
    VIEW_FANS,
    VIEW_PENDING,
    VIEW_EDGE_MARKS,
    VIEW_DIRECTIONS,
    VIEW_SHEAVES,
    VIEW_SENSOR_STARTS,
    VIEW_SUM_MARKS,
    VIEW_SURFACES, // gn_stats counts this range and those after it as the mask.
    VIEW_SURFACE_SAMPLES,
    VIEW_GATHERED,
    VIEW_TRAITS,
    VIEW_ANSWERS,
    VIEW_SUMS,
    VIEW_CHROMAS,
    VIEW_RANGES,
} view_range;

// A range has these only if it is too large for one buffer. pages.h explains them.
typedef struct view_pages {
    gpu_range *table, **later; // The later pages are all but the first.
    uint32_t capacity;
} view_pages;

// A report keeps the last sum over each side of the surfaces.
typedef enum summed_side {
    SIDE_SEEN,
    SIDE_FAR,
    SIDE_COUNT
} summed_side;

// A frame leaves this for gn_get_stats.
typedef struct view_report {
    uint64_t frame;
    gpu_range *readback; // a report_counters, and the timestamps
    bool has_shadows, has_sum[SIDE_COUNT];
    uint32_t lights, lights_without_shadow;
} view_report;

typedef struct report_counters {
    frame_counters shadows;          // from the frame's last mask
    frame_counters sums[SIDE_COUNT]; // from the last sums over that mask
    uint32_t unfinished_tasks;       // from all the frame's calls
} report_counters;

enum {
    STAMP_START,
    STAMP_LISTED,
    STAMP_TRACED,
    STAMP_SUM_START,
    STAMP_SUMMED,
    STAMP_FAR_SUM_START,
    STAMP_FAR_SUMMED,
    STAMP_COUNT
};

// The stamp that ends the sum follows it.
static inline uint32_t sum_start_stamp(summed_side side) {
    return side == SIDE_FAR ? STAMP_FAR_SUM_START : STAMP_SUM_START;
}

// This names the layer that VIEW_UNPEELED has reached. It has no padding, so it can be compared as bytes.
typedef struct peeling {
    ray_camera camera;
    uvec2 size;
    uint64_t layer, buffer, frame;
} peeling;

struct gn_view {
    gn_world *world;
    gpu *g;
    gn_view *next;
    gn_view_desc desc;
    gn_region region; // It is clipped to the view.
    gpu_range *ranges[VIEW_RANGES];
    view_pages pages[VIEW_RANGES];
    uint64_t list_bytes, mask_bytes;
    view_report reports[GN_MAX_FRAMES_IN_FLIGHT + 1];

    struct light_survey *survey;  // the lights that may reach the whole view
    struct light_extent *extents; // one for each light that may reach the region
    uint32_t extent_capacity;
    struct glass_memory *glass; // what the last searches for those lights found
    struct mask_entry *entries; // at least one for each of those lights
    uint32_t entry_capacity;
    uint32_t *froxel_sets;
    uint32_t set_capacity;

    peeling peeling;
    uint32_t mask_width, mask_height; // 0 until the mask is filled

    // A sum reads the surfaces that this recording found.
    recording *last_mask;
    uint64_t last_mask_world; // the world's `recordings` then, or 0 if the surfaces are no longer there
};

// This is the state of one gn_record_* call.
struct recording {
    gn_view *view;
    gpu *g;
    VkCommandBuffer commands; // It is null in a rehearsal, which prepare.c explains.
    uint32_t shaders;         // the set of gpu_work that the tracer's calls run
    view_report *report;
    frame_record frame;
    dvec3 eye;           // in world space
    float points_radius; // If the input is points, they all lie this near the eye.
    uint32_t penumbra_rays;
    bool rehearses_usual_rays; // This rehearsal's `penumbra_rays` get kernels of their own.
    bool antialiases, has_traits;
    uint32_t constants[GPU_CONSTANTS];
    frame_push push;
    job_plan job_plans[JOB_LISTS];
    gpu_range *counters; // a frame_counters

    // gn_find_extents sets these. They span the lights with a range that may reach the whole view.
    float nearest_reach, farthest_reach;

    // gn_enter_lights sets these, from the lights that have answers.
    bool has_hard_lights, needs_clearances;
    bool hard_lights_cross_glass, soft_lights_cross_glass; // A ray may meet a translucent instance.
    uint64_t soft_tiles;                                   // the tiles of each soft light, summed
    uint64_t edge_tiles;  // the same for the hard ones, if they are antialiased
    uint64_t color_tiles; // the same for the entries that have colours
};

// Fills in the world and the region, for a call that records nothing.
void gn_describe_view(gn_view *view, recording *r);

// Checks what every call needs, describes the view and opens its report.
gn_result gn_begin_recording(gn_view *view, VkCommandBuffer commands, recording *r);
gn_result gn_set_camera(recording *r, const gn_camera *camera);
gn_result gn_set_penumbra_rays(recording *r, uint32_t rays);

// Grows one of the view's ranges to `size`, and gives its address.
gn_result gn_view_reserve(gn_view *view, view_range range, VkDeviceSize size, VkDeviceAddress *address);

// Sets CONSTANT_ARRAYS, once the tracing is planned.
void gn_choose_arrays(recording *r, bool has_pages);

// Uploads `frame` to one range, and zeroed counters with the planned lists of jobs to another.
gn_result gn_upload_frame(recording *r, view_range record, view_range counters);

// Makes a kernel with the recording's constants.
gpu_kernel gn_view_kernel(const recording *r, gpu_shader shader);

// Waits until the application has read the mask, and the last call has copied out its counters.
void gn_wait_for_readers(const recording *r);

// Ends a call, and makes its results visible to everything later.
void gn_publish(const recording *r);

// Writes one of STAMP_*, if the view is timed.
void gn_stamp(const recording *r, uint32_t index);

// Copies the counters of a finished sum to the report.
void gn_report_sum(const recording *r, summed_side side);

// Finds the report of the current frame, or starts it.
gn_result gn_open_report(gn_view *view, view_report **report);

static inline bool takes_points(const recording *r) {
    return r->constants[CONSTANT_INPUT] == INPUT_POINTS;
}

static inline uint64_t tile_pixels(const gni_header *header) {
    return (uint64_t)header->tiles_across * header->tiles_down * GNI_TILE_PIXELS;
}

// Returns whether a view has no more than this many pixels for each subgroup that keeps the device busy. Such
// choices move a penumbra's samples, so they go by the whole view, and are the same in all of its regions.
static inline bool has_pixels_up_to(const recording *r, uint32_t for_each_subgroup) {
    const gn_view_desc *d = &r->view->desc;
    uint64_t pixels = takes_points(r) ? tile_pixels(&r->frame.header) : (uint64_t)d->width * d->height;
    return pixels <= (uint64_t)for_each_subgroup * r->g->busy_subgroups;
}

// Returns the samples of all the tiles, which is also the most surfaces that there can be.
static inline uint64_t sample_count(const gni_header *header) {
    return tile_pixels(header) * header->samples;
}

static inline uint64_t packet_count(const gni_header *header) {
    return sample_count(header) >> header->packet_shift;
}

#endif
