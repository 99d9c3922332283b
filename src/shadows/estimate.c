// Predicts the memory and the work of a view's mask, without recording it. Each size here is a bound on what
// one step of mask.c reserves.
#include "shadows/answers/answers.h"
#include "shadows/edges/edges.h"
#include "shadows/jobs/relay.h"
#include "shadows/lights/emitter.h"
#include "shadows/pages.h"
#include "shadows/penumbra/penumbra.h"
#include "shadows/sums/directions.h"
#include "shadows/sums/sum.h"
#include "shadows/surfaces/input.h"
#include "shadows/tracers/trace.h"

// Bounds the work, and sums the lights' tiles.
static void count_work(recording *r, gn_estimate *e) {
    uint64_t soft_rays =
        r->penumbra_rays > MAX_DISC_SAMPLES ? align_up(r->penumbra_rays, MAX_DISC_SAMPLES) : r->penumbra_rays;
    e->light_pixels = e->shadow_rays = e->sky_rays = 0;
    for (uint32_t i = 0; i < e->lights; i++) {
        const light_extent *extent = &r->view->extents[i];
        uint64_t tiles = extent->light->casts_shadow ? extent_tiles(extent) : 0;
        r->soft_tiles += is_soft_light(extent->light) ? tiles : 0;
        r->edge_tiles += r->antialiases && !is_soft_light(extent->light) ? tiles : 0;
        e->light_pixels += extent_tiles(extent) * GNI_TILE_PIXELS;
        e->shadow_rays += tiles * GNI_TILE_PIXELS * (is_soft_light(extent->light) ? soft_rays : 1);
    }
}

static void size_surfaces(const recording *r, const gn_shadow_desc *d, uint64_t sizes[VIEW_RANGES]) {
    const gni_header *header = &r->frame.header;
    uint64_t samples = sample_count(header);
    sizes[VIEW_SURFACES] = (uint64_t)header->width * header->height * (header->samples == 1 ? 4 : 8);
    sizes[VIEW_SURFACE_SAMPLES] = samples * sizeof(uint16_t);
    if (d->input != GN_INPUT_VISIBILITY || !d->buffer)
        sizes[VIEW_GATHERED] = samples * (d->input == GN_INPUT_VISIBILITY ? sizeof(uvec2) : sizeof(uvec4));
    sizes[VIEW_TRAITS] = has_traits(d) ? samples * sizeof(uint32_t) : 0;
    sizes[VIEW_COSTS] = r->view->desc.counts_cost ? packet_count(header) * sizeof(uint32_t) : 0;
}

// A list's words are rounded up to its groups, and the table of ids has up to four words for each entry.
static void size_lists(const recording *r, uint64_t sizes[VIEW_RANGES]) {
    const gni_header *header = &r->frame.header;
    uint64_t count = header->entry_count, words = count / 32 + count / 512 + 2;
    uint64_t sets = header->tiles_across + header->tiles_down + 2 * FROXEL_SLICES + 1;
    sizes[VIEW_TABLES] =
        count * (sizeof(uvec4) + sizeof(light_record)) + (sets * words + 4 * (count + 4)) * sizeof(uint32_t);
    sizes[VIEW_TABLES] += r->color_tiles > 0 ? (count + 2) * sizeof(VkDeviceAddress) : 0;
    sizes[VIEW_LISTS] = packet_count(header) * words * sizeof(uint32_t);
    sizes[VIEW_VOTES] = r->soft_tiles * sizeof(uint32_t);
}

static void size_jobs(recording *r, uint64_t sizes[VIEW_RANGES]) {
    r->has_hard_lights = true;
    gn_plan_tracing(r);
    const job_plan *packets = &r->job_plans[JOBS_PACKETS];
    sizes[VIEW_JOBS + JOBS_PACKETS] = packets->jobs * sizeof(job);
    sizes[VIEW_JOBS + JOBS_PENUMBRAE] = r->soft_tiles * sizeof(job);
    sizes[VIEW_JOBS + JOBS_FANS] = r->job_plans[JOBS_FANS].jobs * sizeof(job);
    sizes[VIEW_FANS] = r->job_plans[JOBS_FANS].jobs * sizeof(fan_record);
    sizes[VIEW_JOBS + JOBS_PENDING] = r->job_plans[JOBS_PENDING].jobs * sizeof(job);
    sizes[VIEW_PENDING] = gn_pending_words(r) * sizeof(uint32_t);
    sizes[VIEW_JOBS + JOBS_EDGES] = r->job_plans[JOBS_EDGES].jobs * sizeof(job);
    sizes[VIEW_JOBS + JOBS_TINTS] = r->color_tiles * sizeof(job);
    sizes[VIEW_EDGE_MARKS] = gn_edge_marks_size(r);
    sizes[VIEW_RELAY] = gn_relay_size(r->g);
    // All the kernels share this list, so even a new view may have had to grow it.
    uint64_t relayed = 0;
    for (uint32_t list = 0; list < JOB_LISTS; list++)
        relayed = max_u64(relayed, gn_relayed_tasks_size(r->g, &r->job_plans[list]));
    sizes[VIEW_RELAYED_TASKS] = relayed + gpu_room_to_grow(relayed);
}

static gn_result size_sky(recording *r, const gn_sky_desc *desc, gn_estimate *e,
                          uint64_t sizes[VIEW_RANGES]) {
    gn_sky_desc d = gn_default_sky();
    TRY(gn_gpu_read_desc(r->g, &d, sizeof d, desc, "desc.estimated_sky"));
    TRY(gn_check_sky(r->g, "desc.estimated_sky", &d));
    sum_record sum = gn_describe_sky(&d, true);
    gn_size_sum(r, &sum, sizes);
    e->sky_rays = tile_pixels(&r->frame.header) * (sum.count / 2) * (d.contact_reach > 0 ? 2 : 1);
    return GN_SUCCESS;
}

static uint64_t range_bytes(uint64_t size) {
    return align_up(size + 1, GPU_ALIGNMENT);
}

// This follows gn_gpu_reserve.
static uint64_t bytes_once_reserved(const gn_view *view, view_range range, uint64_t size) {
    uint64_t held = 0;
    for (uint32_t page = 0; gn_page_size(view, range, page) > 0; page++)
        held += gn_page_size(view, range, page);
    return held > 0 && held >= size ? held : range_bytes(held > 0 ? size + gpu_room_to_grow(size) : size);
}

gn_result gn_estimate_shadows(gn_view *view, const gn_camera *camera, const gn_shadow_desc *desc,
                              gn_estimate *estimate) {
    if (!view)
        return GN_ERROR_ARGUMENT;
    gn_shadow_desc d = gn_default_shadows();
    gn_estimate e = gn_default_estimate();
    TRY(GPU_READ_DESC(view->g, &d, desc));
    TRY(GPU_READ_DESC(view->g, &e, estimate));
    recording r;
    gn_describe_view(view, &r);
    r.report = &(view_report){0};
    r.constants[CONSTANT_INPUT] = d.input == GN_INPUT_VISIBILITY ? INPUT_TRIANGLES : INPUT_ONE_NORMAL;
    gn_choose_packets(&r);
    TRY(gn_set_camera(&r, camera));
    TRY(gn_set_penumbra_rays(&r, d.penumbra_rays));
    TRY(gn_ask_for_edges(&r, d.antialiases));

    uint64_t sizes[VIEW_RANGES] = {[VIEW_MASK_FRAME] = sizeof(frame_record),
                                   [VIEW_SIDE_FRAME] = sizeof(frame_record),
                                   [VIEW_SIDE_COUNTERS] = sizeof(frame_counters),
                                   [VIEW_COUNTERS] = sizeof(frame_counters)};
    TRY(gn_find_extents(&r, &e.lights));
    TRY(gn_measure_answers(&r, e.lights, &r.frame.header.entry_count, &sizes[VIEW_ANSWERS]));
    count_work(&r, &e);
    size_surfaces(&r, &d, sizes);
    size_lists(&r, sizes);
    size_jobs(&r, sizes);
    if (d.estimated_sky)
        TRY(size_sky(&r, d.estimated_sky, &e, sizes));
    e.needed_bytes = e.held_bytes =
        (view->g->host.frames_in_flight + 1) * range_bytes(sizeof(report_counters));
    for (view_range range = 0; range < VIEW_RANGES; range++) {
        e.needed_bytes += range_bytes(sizes[range]);
        e.held_bytes += bytes_once_reserved(view, range, sizes[range]);
    }
    memcpy(estimate, &e, e.size);
    return GN_SUCCESS;
}
