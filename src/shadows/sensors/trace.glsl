// Adds one task's rays to the sums of gn_record_sensors. A task is one sheaf, from each of a run of sensors.
#ifndef GNOMON_SHADOWS_SENSORS_TRACE_GLSL
#define GNOMON_SHADOWS_SENSORS_TRACE_GLSL

#include "gpu/color.glsl"
#include "shadows/tints/channel.glsl"
#include "shadows/tracers/tracer.glsl"

#define SENSORS FRAME.sensors

// Every tracer defines these three. The first returns the start and the length of a sheaf's run of directions. The
// second finds the share of light that is left at the end of each of `rays`, and gives the others 0.
uvec2 aim_sheaf(uint index);
void trace_sheaf(vec3 origin, uint rays, out float lights[RAYS]);
uint sum_of_lanes(uint value);

// Rays past a sheaf's end have its last direction again.
uint direction_index(uvec2 run, uint ray) {
    return run.x + min(ray_number(ray), run.y - 1);
}

// Traces red. Only a team that has met tinted glass then traces green and blue.
void trace_luminances(vec3 origin, uint rays, out float lights[RAYS]) {
    vec3 colors[RAYS];
    has_met_tint = false;
    [[dont_unroll]] for (sum_channel = 0; sum_channel < CHANNELS && in_any_lane(rays != 0); sum_channel++) {
        float found[RAYS];
        trace_sheaf(origin, rays, found);
        EACH_RAY colors[k] = mix(colors[k], vec3(found[k]), channels_found(HAS_RAY(rays, k)));
        rays = in_any_lane(has_met_tint) ? rays : 0;
    }
    EACH_RAY lights[k] = share_of_color(colors[k]);
}

vec3 normal_of_sensor(uint sensor) {
    return SENSORS.starts.at[2 * sensor + 1].xyz;
}

void add_terms(uint sensor, uvec2 run, float lights[RAYS]) {
    vec3 normal = normal_of_sensor(sensor);
    uint total = 0;
    EACH_RAY {
        uint index = direction_index(run, k);
        vec4 direction = SENSORS.directions.at[index];
        float weight = direction.w * (SENSORS.weighs_by_cosine != 0 ? dot(normal, direction.xyz) : 1.0);
        uint term = lights[k] > 0 ? uint(roundEven(weight * lights[k] * SENSOR_ONE)) : 0;
        total += term;
        if (SENSORS.group_count > 1 && term > 0)
            atomicAdd(SENSORS.sums.at[sensor * SENSORS.group_count + SENSORS.groups.at[index]], term);
    }
    total = sum_of_lanes(total);
    if (SENSORS.group_count == 1 && total > 0 && is_first_lane())
        atomicAdd(SENSORS.sums.at[sensor], total);
}

// Returns how many rays it spent.
uint add_sheaf(inout task work, uint sensor, uvec2 run) {
    vec3 origin = SENSORS.starts.at[2 * sensor].xyz, normal = normal_of_sensor(sensor);
    uint rays = 0;
    EACH_RAY {
        bool faces = dot(normal, SENSORS.directions.at[direction_index(run, k)].xyz) > 0;
        rays |= uint(all(bvec2(faces, ray_number(k) < run.y))) << k;
    }
    if (!in_any_lane(rays != 0))
        return 0;
    float lights[RAYS];
#ifndef WITHOUT_TINTS
    if (HAS_TINTS)
        trace_luminances(origin, rays, lights);
    else
#endif
        trace_sheaf(origin, rays, lights);
    if (!may_store(work))
        return 0;
    add_terms(sensor, run, lights);
    return uint(bitCount(rays));
}

// Neighbouring teams should read the same part of the BVHs. A beam is wide, so those take neighbouring sensors, while
// the driver's single rays take neighbouring directions.
void trace_sensors(uint team) {
    uint runs = (SENSORS.count + SENSORS.task_sensors - 1) / SENSORS.task_sensors, spent = 0;
    task work;
    if (!take_numbered_task(team, 1, runs * SENSORS.sheaf_count, work))
        return;
    uint first = (LANES > 1 ? work.first % runs : work.first / SENSORS.sheaf_count) * SENSORS.task_sensors;
    uvec2 run = aim_sheaf(LANES > 1 ? work.first / runs : work.first % SENSORS.sheaf_count);
    // A task that lavapipe cuts off is run again, so there it has only one sensor.
    if (IS_LAVAPIPE) {
        spent = add_sheaf(work, first, run);
    } else {
        [[dont_unroll]] for (uint sensor = first; sensor < min(first + SENSORS.task_sensors, SENSORS.count); sensor++)
            spent += add_sheaf(work, sensor, run);
    }
    spent = sum_of_lanes(spent);
    if (spent > 0 && is_first_lane())
        atomicAdd(COUNTERS.rays[work.first % RAY_COUNTERS], spent);
    finish_task(work);
}

#endif
