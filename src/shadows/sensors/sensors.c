// Sums directions in groups for a host's sensors. It leaves the view's mask alone.
#include "shadows/beam/beam.h"
#include "shadows/rehearsals.h"
#include "shadows/sensors/sheaves.h"
#include "shadows/sums/sum.h"
#include "shadows/tints/tints.h"

#define MOST_SHEAF_RAYS 128
#define MOST_GROUP_WEIGHT 3 // A sum overflows at 4.
#define TASK_SENSORS 4

static const uint32_t origins_code[] = {
#include "origins.comp.inc"
};

_Static_assert(GN_SENSOR_ONE == (uint32_t)SENSOR_ONE, "the kernels' unit is the header's");

// A sheaf's rays take few registers, so a beam holds all that its tables can. Walks differ too much in length
// to share a workgroup.
static team_shape shape_of(const recording *r) {
    team_shape team = gn_find_tracer(r->view->world->tracer)->shape(r->g);
    if (team.lanes > 1) {
        team.rays = min_u32(MOST_SHEAF_RAYS / team.lanes, MOST_RAYS_OF_A_LANE);
        team.group_teams = 1;
    }
    return team;
}

static gpu_kernel tracing_kernel(const recording *r) {
    team_shape team = shape_of(r);
    gpu_kernel kernel = gn_find_tracer(r->view->world->tracer)->kernel(r, KERNEL_SENSORS);
    kernel.constants[CONSTANT_SAMPLES] = 1;
    kernel.constants[CONSTANT_FEATURES] &= ~(FEATURE_SIFTING | FEATURE_BACKWARD);
    kernel.constants[CONSTANT_FEATURES] |= FEATURE_SENSORS | gn_glass_features(r, KERNEL_SENSORS);
    kernel.constants[CONSTANT_LANES] = team.lanes;
    kernel.constants[CONSTANT_GROUP] = team.lanes * team.group_teams;
    kernel.constants[CONSTANT_RAYS] = team.rays;
    return kernel;
}

static job_plan plan_tasks(const recording *r, uint32_t tasks) {
    team_shape team = shape_of(r);
    return (job_plan){.jobs = tasks,
                      .items = team.lanes * team.rays,
                      .task_items = team.lanes * team.rays,
                      .group_teams = team.group_teams,
                      .is_launch = gn_find_tracer(r->view->world->tracer)->is_launch};
}

static gn_result run_kernels(const recording *r, uint32_t sensors, uint32_t tasks) {
    gn_gpu_order(r->g, r->commands, GPU_COPIES, r->shaders);
    TRY(GPU_PASS(r->g, r->commands, "origins", gn_run_searches(r, GPU_SHADER(origins_code), sensors)));
    gn_gpu_order(r->g, r->commands, GPU_KERNELS, r->shaders);
    gpu_kernel kernel = tracing_kernel(r);
    job_plan plan = plan_tasks(r, tasks);
    return GPU_PASS(r->g, r->commands, "tracing", gn_run_numbered_jobs(r, &kernel, &plan));
}

gn_result gn_rehearse_sensors(const recording *r) {
    return run_kernels(r, 1, 1);
}

static gn_result check_sensors(const gpu *g, const gn_sensors_desc *d) {
    REQUIRE(g, d->direction_count >= 1 && d->direction_count <= GN_MAX_DIRECTIONS,
            "desc.direction_count is %u, not 1 to %d", d->direction_count, GN_MAX_DIRECTIONS);
    REQUIRE(g, d->group_count >= 1 && d->group_count <= GN_MAX_DIRECTIONS,
            "desc.group_count is %u, not 1 to %d", d->group_count, GN_MAX_DIRECTIONS);
    uint32_t most = GN_MAX_SENSOR_RAYS / max_u32(d->direction_count, d->group_count);
    REQUIRE(g, d->count >= 1 && d->count <= min_u32(most, GN_MAX_SENSORS),
            "desc.count is %u, not 1 to %u for so many directions and groups", d->count,
            min_u32(most, GN_MAX_SENSORS));
    REQUIRE(g, d->sensors && d->sensors % 8 == 0, "desc.sensors is 0, or not a multiple of 8");
    REQUIRE(g, d->sums && d->sums % 8 == 0, "desc.sums is 0, or not a multiple of 8");
    REQUIRE(g, are_coordinates(d->origin), "desc.origin is not finite, or is beyond 1e18");
    REQUIRE(g, d->directions, "desc.directions is null");
    for (uint32_t i = 0; i < d->direction_count; i++) {
        TRY(gn_check_direction(g, d->directions, i, 1));
        REQUIRE(g, !d->groups || d->groups[i] < d->group_count,
                "desc.groups[%u] is %u, but group_count is %u", i, d->groups[i], d->group_count);
    }
    return GN_SUCCESS;
}

static gn_result check_groups(const gpu *g, const gn_sensors_desc *d) {
    double *weights;
    TRY(gn_host_new(g, &weights, d->group_count, sizeof *weights));
    uint32_t heaviest = 0;
    for (uint32_t i = 0; i < d->direction_count; i++) {
        uint32_t group = d->groups ? d->groups[i] : 0;
        weights[group] += d->directions[i].weight;
        heaviest = weights[group] > weights[heaviest] ? group : heaviest;
    }
    double most = weights[heaviest];
    gn_host_free(g, weights);
    REQUIRE(g, most <= MOST_GROUP_WEIGHT, "the weights of group %u sum to %g, which is more than %d",
            heaviest, most, MOST_GROUP_WEIGHT);
    return GN_SUCCESS;
}

static gn_result upload_sheaves(recording *r, const gn_sensors_desc *d, const located *directions,
                                const sheaf *sheaves, uint32_t sheaf_count) {
    uint32_t count = d->direction_count;
    VkDeviceSize size = 0, directions_at = gpu_pack(&size, count * sizeof(vec4));
    VkDeviceSize groups_at = gpu_pack(&size, count * sizeof(uint32_t));
    VkDeviceSize sheaves_at = gpu_pack(&size, sheaf_count * sizeof(sheaf));
    VkDeviceAddress address;
    char *staged;
    TRY(gn_view_reserve(r->view, VIEW_SHEAVES, size, &address));
    TRY(gn_gpu_begin_upload(r->g, r->commands, r->view->ranges[VIEW_SHEAVES], 0, size, &staged));
    for (size_t i = 0; i < count; i++) {
        const located *own = &directions[i];
        ((vec4 *)(staged + directions_at))[i] =
            (vec4){own->at[0], own->at[1], own->at[2], d->directions[own->index].weight};
        ((uint32_t *)(staged + groups_at))[i] = d->groups ? d->groups[own->index] : 0;
    }
    memcpy(staged + sheaves_at, sheaves, sheaf_count * sizeof(sheaf));
    r->frame.sensors.directions = address + directions_at;
    r->frame.sensors.groups = address + groups_at;
    r->frame.sensors.sheaves = address + sheaves_at;
    return GN_SUCCESS;
}

// The driver's tracers take the same order, so that neighbouring invocations have neighbouring directions.
static gn_result send_directions(recording *r, const gn_sensors_desc *d) {
    located *directions = NULL;
    sheaf *sheaves = NULL;
    gn_result result = gn_host_new(r->g, &directions, d->direction_count, sizeof *directions);
    if (result == GN_SUCCESS)
        result = gn_host_new(r->g, &sheaves, d->direction_count, sizeof *sheaves);
    if (result == GN_SUCCESS) {
        for (uint32_t i = 0; i < d->direction_count; i++) {
            vec3 toward = vec3_rounded(dvec3_normalize(dvec3_from_floats(d->directions[i].toward)));
            directions[i] = (located){{toward.x, toward.y, toward.z}, i};
        }
        team_shape team = shape_of(r);
        uint32_t size = team.lanes > 1 ? team.lanes * team.rays : DRIVER_GROUP;
        uint32_t count = gn_bind_sheaves(directions, d->direction_count, size, sheaves);
        r->frame.sensors.sheaf_count = team.lanes > 1 ? count : d->direction_count;
        result = upload_sheaves(r, d, directions, sheaves, count);
    }
    gn_host_free(r->g, directions);
    gn_host_free(r->g, sheaves);
    return result;
}

static gn_result run_tasks(recording *r, const gn_sensors_desc *d) {
    sensors_record *s = &r->frame.sensors;
    *s = (sensors_record){.sensors = d->sensors,
                          .sums = d->sums,
                          .count = d->count,
                          .group_count = d->group_count,
                          .origin =
                              vec3_rounded(dvec3_sub(dvec3_from_doubles(d->origin), r->view->world->origin)),
                          .task_sensors = r->g->limits_loops ? 1 : TASK_SENSORS,
                          .mask = d->mask,
                          .contact_mask = d->are_clear ? 0 : d->mask,
                          .weighs_by_cosine = d->weighs_by_cosine};
    gn_wait_for_readers(r);
    gn_stamp(r, STAMP_SUM_START);
    TRY(gn_view_reserve(r->view, VIEW_SENSOR_STARTS, d->count * sizeof(vec4[2]), &s->starts));
    TRY(send_directions(r, d));
    TRY(gn_upload_frame(r, VIEW_SIDE_FRAME, VIEW_SIDE_COUNTERS));
    TRY(run_kernels(r, s->count, divide_up(s->count, s->task_sensors) * s->sheaf_count));
    gn_stamp(r, STAMP_SUMMED);
    return GN_SUCCESS;
}

static gn_result record_sensors(recording *r, const gn_sensors_desc *d) {
    gn_result result = run_tasks(r, d);
    r->report->has_sum[SIDE_SEEN] = result == GN_SUCCESS;
    gn_publish(r);
    if (result == GN_SUCCESS)
        gn_report_sum(r, SIDE_SEEN);
    return result;
}

gn_result gn_record_sensors(gn_view *view, VkCommandBuffer commands, const gn_sensors_desc *desc) {
    if (!view)
        return GN_ERROR_ARGUMENT;
    gn_sensors_desc d = gn_default_sensors();
    recording r;
    TRY(GPU_READ_DESC(view->g, &d, desc));
    TRY(check_sensors(view->g, &d));
    TRY(check_groups(view->g, &d));
    REQUIRE(view->g, view->world->has_bvhs, "the world has no BVHs: create it with traces_visibility");
    TRY(gn_begin_recording(view, commands, &r));
    REQUIRE(r.g, !view->world->uses_host_tlas, "sensors cannot be traced through a host's top level");
    return GPU_PASS(r.g, commands, "gnomon: sensors", record_sensors(&r, &d));
}
