#include "shadows/sums/sum.h"

#include "shadows/jobs/relay.h"
#include "shadows/pages.h"
#include "shadows/rehearsals.h"
#include "shadows/sums/directions.h"
#include "shadows/tints/tints.h"
#include "shadows/tracers/tracers.h"

static const uint32_t list_code[] = {
#include "list.comp.inc"
};
static const uint32_t finish_code[] = {
#include "finish.comp.inc"
};

static uint32_t block_count(const gni_header *header) {
    return divide_up(header->tiles_across, 2) * divide_up(header->tiles_down, 2);
}

static uint32_t tile_count(const gni_header *header) {
    return header->tiles_across * header->tiles_down;
}

static void plan_jobs(recording *r, const sum_record *sum) {
    const gni_header *header = &r->frame.header;
    const tracer *t = gn_find_tracer(r->view->world->tracer);
    team_shape team = t->shape(r->g);
    // A run is a block's class, or else a tile. Each is cut into jobs of its own.
    uint32_t runs = sum->classes > 1 ? block_count(header) * SKY_CLASSES : tile_count(header);
    uint32_t pixels = sum->classes > 1 ? 4 * GNI_TILE_PIXELS / SKY_CLASSES : GNI_TILE_PIXELS;
    uint32_t surfaces = pixels * (sum->traces_every_surface ? header->samples : 1);
    memset(r->job_plans, 0, sizeof r->job_plans);
    r->job_plans[JOBS_SUMS] = (job_plan){.jobs = runs * divide_up(surfaces, 1u << team.packet_shift),
                                         .items = 1u << team.packet_shift,
                                         .task_items = team.lanes * team.rays,
                                         .group_teams = team.group_teams,
                                         .is_launch = t->is_launch};
}

static uint64_t mark_words(const recording *r, const sum_record *sum) {
    return sum->classes > 1 ? (uint64_t)block_count(&r->frame.header) * SKY_CLASSES * MARK_WORDS : 0;
}

static VkDeviceSize directions_size(const sum_record *sum) {
    return (VkDeviceSize)sum->classes * sum->count * sizeof(vec4);
}

void gn_size_sum(recording *r, const sum_record *sum, uint64_t sizes[VIEW_RANGES]) {
    plan_jobs(r, sum);
    sizes[VIEW_SUMS] = sample_count(&r->frame.header) * sizeof(uvec4);
    sizes[VIEW_CHROMAS] = r->view->world->has_tints ? sample_count(&r->frame.header) * sizeof(uint32_t) : 0;
    sizes[VIEW_SUM_MARKS] = mark_words(r, sum) * sizeof(uint32_t);
    sizes[VIEW_DIRECTIONS] = directions_size(sum);
    sizes[VIEW_JOBS + JOBS_SUMS] = r->job_plans[JOBS_SUMS].jobs * sizeof(job);
    uint64_t relayed = gn_relayed_tasks_size(r->g, &r->job_plans[JOBS_SUMS]);
    sizes[VIEW_RELAYED_TASKS] = max_u64(sizes[VIEW_RELAYED_TASKS], relayed + gpu_room_to_grow(relayed));
}

static gn_result run_over(recording *r, gpu_shader shader, uint32_t features, uint32_t groups) {
    gpu_kernel kernel = gn_view_kernel(r, shader);
    kernel.constants[CONSTANT_FEATURES] = features;
    r->push.group_count = groups;
    return gn_gpu_dispatch_flat(r->g, r->commands, &kernel, &r->push, sizeof r->push, groups);
}

static gpu_kernel tracing_kernel(const recording *r) {
    const tracer *t = gn_find_tracer(r->view->world->tracer);
    team_shape team = t->shape(r->g);
    gpu_kernel kernel = t->kernel(r, KERNEL_SUM);
    kernel.constants[CONSTANT_FEATURES] &= ~FEATURE_COST;
    kernel.constants[CONSTANT_FEATURES] |= FEATURE_SUM | gn_glass_features(r, KERNEL_SUM);
    kernel.constants[CONSTANT_LANES] = team.lanes;
    kernel.constants[CONSTANT_GROUP] = team.lanes * team.group_teams;
    kernel.constants[CONSTANT_RAYS] = team.rays;
    return kernel;
}

static gn_result run_kernels(recording *r, bool is_far_side) {
    // A sum over the side that is seen takes a thin surface for an ordinary one. See load_summed_surface.
    r->constants[CONSTANT_ARRAYS] &= ~ARRAYS_THIN;
    r->constants[CONSTANT_ARRAYS] |= is_far_side ? ARRAYS_THIN : 0;
    const sum_record *sum = &r->frame.sum;
    const gni_header *header = &r->frame.header;
    uint32_t runs = sum->classes > 1 ? block_count(header) : tile_count(header);
    TRY(GPU_PASS(r->g, r->commands, "listing", run_over(r, GPU_SHADER(list_code), 0, runs)));
    gpu_kernel kernel = tracing_kernel(r);
    uint32_t passes = divide_up(sum->count, DIRECTIONS_OF_A_PASS);
    TRY(GPU_PASS(r->g, r->commands, "tracing", gn_run_jobs(r, &kernel, JOBS_SUMS, passes)));
    gn_gpu_order(r->g, r->commands, r->shaders, GPU_KERNELS);
    uint32_t features = kernel.constants[CONSTANT_FEATURES] & FEATURE_TINTS;
    return GPU_PASS(r->g, r->commands, "merging",
                    run_over(r, GPU_SHADER(finish_code), features, tile_count(header)));
}

gn_result gn_rehearse_sum(recording *r, bool is_far_side) {
    plan_jobs(r, &r->frame.sum);
    return run_kernels(r, is_far_side);
}

static gn_result record_passes(recording *r, bool is_far_side) {
    const sum_record *sum = &r->frame.sum;
    gni_header *header = &r->frame.header;
    plan_jobs(r, sum);
    TRY(gn_reserve_array(r, VIEW_SUMS, sample_count(header), sizeof(uvec4), &header->sums));
    if (r->view->world->has_tints)
        TRY(gn_reserve_array(r, VIEW_CHROMAS, sample_count(header), sizeof(uint32_t), &header->chromas));
    if (sum->classes > 1)
        TRY(gn_reserve_array(r, VIEW_SUM_MARKS, mark_words(r, sum), sizeof(uint32_t), &r->frame.sum_marks));
    TRY(gn_upload_frame(r, VIEW_MASK_FRAME, VIEW_COUNTERS));
    gn_gpu_order(r->g, r->commands, GPU_COPIES, r->shaders | GPU_INDIRECT);
    return run_kernels(r, is_far_side);
}

// Takes up the recording that filled the view's mask.
static gn_result resume_mask(gn_view *view, VkCommandBuffer commands, recording *r) {
    TRY(gn_begin_recording(view, commands, r));
    REQUIRE(r->g, view->last_mask_world == view->world->recordings,
            "the view has no surfaces: call gn_record_shadows or gn_record_points first, "
            "after the last gn_record_world and gn_record_visibility");
    *r = *view->last_mask;
    r->commands = commands;
    return GN_SUCCESS;
}

// Points `directions` at where the caller must write them.
static gn_result begin_sum(recording *r, summed_side side, sum_record sum, vec4 **directions) {
    r->frame.sum = sum;
    // A class's pixels lie farther apart than a packet's.
    if (sum.classes > 1)
        r->frame.camera.spread = fminf(r->frame.camera.spread * (CLASS_SIDE - 1), MAX_SPREAD);
    gn_wait_for_readers(r);
    gn_stamp(r, sum_start_stamp(side));
    TRY(gn_view_reserve(r->view, VIEW_DIRECTIONS, directions_size(&sum), &r->frame.sum.directions));
    return gn_gpu_begin_upload(r->g, r->commands, r->view->ranges[VIEW_DIRECTIONS], 0, directions_size(&sum),
                               directions);
}

// After a failure the header may point at tallies that were never finished. Clearing it needs no memory.
static void forget_sum(const recording *r) {
    const gpu_range *range = r->view->ranges[VIEW_MASK_FRAME];
    gn_gpu_order(r->g, r->commands, GPU_APPLICATION | GPU_COPIES | r->shaders, GPU_COPIES);
    r->g->vk.CmdFillBuffer(r->commands, range->buffer, range->offset + offsetof(gni_header, sums),
                           sizeof(gni_array), 0);
    gn_publish(r);
}

// `result` is that of the steps so far.
static gn_result end_sum(recording *r, summed_side side, gn_result result) {
    if (result == GN_SUCCESS)
        result = record_passes(r, side == SIDE_FAR);
    r->report->has_sum[side] = result == GN_SUCCESS;
    if (result != GN_SUCCESS) {
        forget_sum(r);
        return result;
    }
    gn_stamp(r, sum_start_stamp(side) + 1);
    gn_publish(r);
    gn_report_sum(r, side);
    return GN_SUCCESS;
}

static gn_result check_reaches(const gpu *g, const char *name, float reach, float contact_reach) {
    REQUIRE(g, reach >= 0, "%s.reach is %g, not 0 or more", name, reach);
    REQUIRE(g, contact_reach >= 0, "%s.contact_reach is %g, not 0 or more", name, contact_reach);
    return GN_SUCCESS;
}

gn_result gn_check_direction(const gpu *g, const gn_direction *directions, uint32_t index,
                             double most_weight) {
    dvec3 toward = dvec3_from_floats(directions[index].toward);
    double weight = directions[index].weight;
    REQUIRE(g, dvec3_is_finite(toward) && dvec3_length(toward) > 0,
            "desc.directions[%u].toward is zero or not finite", index);
    REQUIRE(g, weight >= 0 && weight <= most_weight, "desc.directions[%u].weight is %g, not 0 to %g", index,
            weight, most_weight);
    return GN_SUCCESS;
}

static gn_result check_directions(const gpu *g, const gn_sum_desc *d, double *total_weight) {
    REQUIRE(g, d->count >= 1 && d->count <= GN_MAX_DIRECTIONS, "desc.count is %u, not 1 to %d", d->count,
            GN_MAX_DIRECTIONS);
    REQUIRE(g, d->directions, "desc.directions is null");
    *total_weight = 0;
    for (uint32_t i = 0; i < d->count; i++) {
        TRY(gn_check_direction(g, d->directions, i, 1e18));
        *total_weight += d->directions[i].weight;
    }
    return check_reaches(g, "desc", d->reach, d->contact_reach);
}

static gn_result record_sum(recording *r, const gn_sum_desc *d, double total_weight) {
    vec4 *directions;
    sum_record sum = gn_describe_sky(
        &(gn_sky_desc){.mask = d->mask, .reach = d->reach, .contact_reach = d->contact_reach}, false);
    sum.count = d->count;
    sum.total_weight = (float)total_weight;
    sum.weighs_by_cosine = d->weighs_by_cosine;
    gn_result result = begin_sum(r, SIDE_SEEN, sum, &directions);
    for (uint32_t i = 0; i < d->count && result == GN_SUCCESS; i++) {
        vec3 toward = vec3_rounded(dvec3_normalize(dvec3_from_floats(d->directions[i].toward)));
        directions[i] = (vec4){toward.x, toward.y, toward.z,
                               total_weight > 0 ? (float)(d->directions[i].weight / total_weight) : 0};
    }
    return end_sum(r, SIDE_SEEN, result);
}

gn_result gn_record_sum(gn_view *view, VkCommandBuffer commands, const gn_sum_desc *desc) {
    if (!view)
        return GN_ERROR_ARGUMENT;
    gn_sum_desc d = gn_default_sum();
    recording r;
    double total_weight;
    TRY(GPU_READ_DESC(view->g, &d, desc));
    TRY(check_directions(view->g, &d, &total_weight));
    TRY(resume_mask(view, commands, &r));
    return GPU_PASS(r.g, commands, "gnomon: sum", record_sum(&r, &d, total_weight));
}

gn_result gn_check_sky(const gpu *g, const char *name, const gn_sky_desc *d) {
    REQUIRE(g, d->rays >= 1 && d->rays <= GN_MAX_SKY_RAYS, "%s.rays is %u, not 1 to %d", name, d->rays,
            GN_MAX_SKY_RAYS);
    return check_reaches(g, name, d->reach, d->contact_reach);
}

static gn_result check_brightness(const gpu *g, const gn_sky_desc *d) {
    uint32_t width = d->brightness_width, height = d->brightness_height;
    REQUIRE(g, !d->brightness || (min_u32(width, height) >= 1 && max_u32(width, height) <= GN_MAX_SKY_SIDE),
            "desc.brightness_width and _height are %u and %u, not 1 to %d", width, height, GN_MAX_SKY_SIDE);
    for (uint32_t i = 0; d->brightness && i < width * height; i++)
        REQUIRE(g, d->brightness[i] >= 0 && isfinite(d->brightness[i]),
                "desc.brightness[%u] is %g, not 0 or more", i, d->brightness[i]);
    return GN_SUCCESS;
}

static gn_result record_sky(recording *r, const gn_sky_desc *d) {
    vec4 *directions;
    float *scratch = NULL;
    summed_side side = d->far_side ? SIDE_FAR : SIDE_SEEN;
    gn_result result = gn_host_new(r->g, &scratch, gn_sky_scratch_size(d), sizeof *scratch);
    if (result == GN_SUCCESS)
        result = begin_sum(r, side, gn_describe_sky(d, !takes_points(r)), &directions);
    if (result == GN_SUCCESS)
        gn_choose_sky_directions(d, &r->frame.sum, scratch, directions);
    gn_host_free(r->g, scratch);
    return end_sum(r, side, result);
}

gn_result gn_record_sky(gn_view *view, VkCommandBuffer commands, const gn_sky_desc *desc) {
    if (!view)
        return GN_ERROR_ARGUMENT;
    gn_sky_desc d = gn_default_sky();
    recording r;
    TRY(GPU_READ_DESC(view->g, &d, desc));
    TRY(gn_check_sky(view->g, "desc", &d));
    TRY(check_brightness(view->g, &d));
    TRY(resume_mask(view, commands, &r));
    REQUIRE(r.g, !d.far_side || !takes_points(&r), "desc.far_side is set, but the view's mask is of points");
    return GPU_PASS(r.g, commands, "gnomon: sky", record_sky(&r, &d));
}
