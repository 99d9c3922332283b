// The inside of a view, and the steps that its gn_record_* calls share.
#ifndef GNOMON_SHADOWS_VIEW_H
#define GNOMON_SHADOWS_VIEW_H

#include "shadows/frame.h"
#include "world/world.h"

// Device memory that a view keeps from frame to frame, and grows as it must.
typedef enum view_range {
    VIEW_MASK_FRAME,
    VIEW_CAMERA_FRAME,
    VIEW_CAMERA_COUNTERS,
    VIEW_COUNTERS,
    VIEW_JOBS,
    VIEW_TABLES, // entries, lights, the table of ids and the froxels' sets
    VIEW_LISTS,
    VIEW_COSTS,
    VIEW_VOTES,
    VIEW_SURFACES, // from here on, they count as the mask
    VIEW_PLACES,
    VIEW_GATHERED,
    VIEW_ANSWERS,
    VIEW_RANGES,
} view_range;

// What a frame leaves for gn_get_stats.
typedef struct view_report {
    uint64_t frame;
    gpu_range *readback; // a report_counters, and the timestamps
    bool has_shadows;
    uint32_t lights, lights_without_shadow;
} view_report;

typedef struct report_counters {
    frame_counters shadows;    // of the frame's last mask
    uint32_t unfinished_walks; // of all its calls
} report_counters;

enum {
    STAMP_START,
    STAMP_LISTED,
    STAMP_TRACED,
    STAMP_COUNT
};

struct gn_view {
    gn_world *world;
    gpu *g;
    gn_view *next;
    gn_view_desc desc;
    gpu_range *ranges[VIEW_RANGES];
    uint64_t list_bytes, mask_bytes;
    view_report reports[GN_MAX_FRAMES_IN_FLIGHT + 1];

    struct light_extent *extents; // of the lights that may reach the view
    uint32_t extent_capacity;
    uint32_t *froxel_sets;
    uint32_t set_capacity;

    uint32_t mask_width, mask_height; // 0 until the mask is filled
};

// A gn_record_* call in progress.
typedef struct recording {
    gn_view *view;
    gpu *g;
    VkCommandBuffer commands;
    view_report *report;
    frame_record frame;
    dvec3 eye; // in the world
    uint32_t constants[GPU_CONSTANTS];
    gpu_range *record; // where `frame` goes
    frame_push push;
    job_list rounds[JOB_LISTS];
    float points_radius; // around the eye, where the input is points
    uint32_t disc_samples, passes;
    bool shares_rays; // of a soft light among neighbours, by probes and the filter
    bool has_hard_lights, has_soft_lamps;
    uint64_t soft_tiles; // summed over the soft lights
    gpu_range *counters;
} recording;

// Checks what every call needs, and fills in the world and the viewport.
gn_result gn_begin_recording(gn_view *view, VkCommandBuffer commands, recording *r);
gn_result gn_set_camera(recording *r, const gn_camera *camera);

// Grows one of the view's ranges to `size`, and gives its address.
gn_result gn_view_reserve(gn_view *view, view_range range, VkDeviceSize size, VkDeviceAddress *address);

// Makes room for the jobs of `rounds`, whose capacities and fans are set, and sends them and `frame`.
gn_result gn_upload_frame(recording *r, view_range record, view_range counters);

gpu_kernel gn_view_kernel(const recording *r, gpu_shader shader);

gn_result gn_run_round(const recording *r, const gpu_kernel *kernel, uint32_t round);

// Runs the rounds from `first` on, and empties the later ones for the next kernel.
gn_result gn_run_rounds(const recording *r, const gpu_kernel *kernel, uint32_t first);

// The jobs that a later round has room for, out of `wanted`.
uint32_t gn_round_capacity(const gpu *g, uint64_t wanted, uint32_t fan);

gn_result gn_open_report(gn_view *view, view_report **report);

static inline bool takes_points(const recording *r) {
    return r->constants[CONSTANT_INPUT] == INPUT_POINTS;
}

static inline uint64_t tile_count(const gni_header *header) {
    return (uint64_t)header->tiles_across * header->tiles_down;
}

static inline uint64_t place_count(const gni_header *header) {
    return tile_count(header) * GNI_TILE_PIXELS * header->samples;
}

#endif
