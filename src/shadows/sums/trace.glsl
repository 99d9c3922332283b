// Tallies one task of a sum. Every tracer runs this loop, with all of a team's rays parallel in each turn of it.
#ifndef GNOMON_SHADOWS_SUMS_TRACE_GLSL
#define GNOMON_SHADOWS_SUMS_TRACE_GLSL

#include "shadows/sums/items.glsl"
#include "shadows/tints/channel.glsl"
#include "shadows/tracers/tracer.glsl"

// Every tracer defines these three. The first returns those of `rays` that it will trace together next. The last finds,
// for some of those, the share of light that is left at the end of a stretch. Nothing lies before its start.
uint start_parallel_rays(uint rays);
void aim_parallel_rays(vec3 direction);
void trace_parallel_rays(uint rays, vec2 stretch, out float lights[RAYS]);

// Returns where a ray that has passed the contact reach goes on from. The legs overlap, so that no wall slips between
// them. Glass in the overlap would count twice, so rays that have met any start again.
float start_of_far_leg(float contact_reach, bool is_dimmed) {
    return is_dimmed ? 0.0 : contact_reach * (63.0 / 64);
}

// Traces rays to the contact reach, and then on if any light is left. The lights must start at 1. Returns how many rays
// it spent.
uint trace_legs(uint rays, inout float lights[RAYS], inout float near_lights[RAYS]) {
    uint spent = 0;
    // The tracer is called in one place, as a second copy would double the kernel.
    float start = 0;
    [[dont_unroll]] for (uint turn = SUM.contact_reach > 0 ? 0 : 1; turn < 2 && in_any_lane(rays != 0); turn++) {
        float found[RAYS];
        trace_parallel_rays(rays, vec2(start, turn == 0 ? SUM.contact_reach : SUM.reach), found);
        spent += uint(bitCount(rays));
        bool is_dimmed = false;
        EACH_RAY {
            lights[k] = HAS_RAY(rays, k) ? found[k] : lights[k];
            near_lights[k] = turn == 0 ? lights[k] : near_lights[k];
            rays &= ~(uint(lights[k] <= 0) << k);
            is_dimmed = is_dimmed || (lights[k] > 0 && lights[k] < 1);
        }
        start = start_of_far_leg(SUM.contact_reach, HAS_TRANSLUCENCY && in_any_lane(is_dimmed));
    }
    return spent;
}

// Does the same for red. Only the lanes that have met tinted glass then trace green and blue.
uint trace_channels(uint rays, out vec3 lights[RAYS], out vec3 near_lights[RAYS]) {
    uint spent = 0;
    has_met_tint = false;
    [[dont_unroll]] for (sum_channel = 0; sum_channel < CHANNELS && in_any_lane(rays != 0); sum_channel++) {
        float found[RAYS], found_near[RAYS];
        EACH_RAY found[k] = found_near[k] = 1;
        spent += trace_legs(rays, found, found_near);
        EACH_RAY {
            bvec3 takes = channels_found(HAS_RAY(rays, k));
            lights[k] = mix(lights[k], vec3(found[k]), takes);
            near_lights[k] = mix(near_lights[k], vec3(found_near[k]), takes);
        }
        rays = has_met_tint ? rays : 0;
    }
    return spent;
}

// Returns how many rays it spent.
uint add_direction(uint group, uint index, inout uvec4 tallies[RAYS], inout uint chromas[RAYS]) {
    vec4 direction = SUM.directions.at[index];
    float weights[RAYS], lights[RAYS], near_lights[RAYS];
    uint rays = 0, spent;
    EACH_RAY {
        weights[k] = HAS_RAY(group, k) ? weight_toward(own_surfaces[k], direction, SUM.weighs_by_cosine != 0) : 0;
        rays |= uint(weights[k] > 0) << k;
        lights[k] = near_lights[k] = 1;
    }
    if (!in_any_lane(rays != 0))
        return 0;
    aim_parallel_rays(direction.xyz);
    if (HAS_TINTS) {
#ifndef WITHOUT_TINTS
        vec3 colors[RAYS], near_colors[RAYS];
        spent = trace_channels(rays, colors, near_colors);
        EACH_RAY {
            lights[k] = share_of_color(colors[k]);
            near_lights[k] = share_of_color(near_colors[k]);
            chromas[k] += chroma_term(index, weights[k], colors[k]);
        }
#endif
    } else {
        spent = trace_legs(rays, lights, near_lights);
    }
    EACH_RAY tallies[k] += tally_term(direction.xyz, index, weights[k], lights[k], near_lights[k]);
    return spent;
}

void trace_sum(uint team) {
    task work;
    if (!take_task(team, RAYS * LANES, work))
        return;
    uint indices[RAYS], chromas[RAYS], own = 0, spent = 0;
    uvec4 tallies[RAYS];
    EACH_RAY tallies[k] = uvec4(0);
    EACH_RAY chromas[k] = 0;
    [[dont_unroll]] for (uint k = 0; k < RAYS; k++) {
        indices[k] = surface_of_sum_item(work.first + min(ray_number(k), work.count - 1));
        own |= uint(ray_number(k) < work.count && is_surface(indices[k])) << k;
        own_surfaces[k] = load_summed_surface(indices[k]);
    }
    uint start = (work.end_entry - 1) * SUM.count, first = start + work.first_pass * DIRECTIONS_OF_A_PASS;
    uint end = min(first + work.passes * DIRECTIONS_OF_A_PASS, start + SUM.count);
    for (uint left = own; in_any_lane(left != 0);) {
        uint group = start_parallel_rays(left);
        left &= ~group;
        [[dont_unroll]] for (uint index = first; index < end; index++)
            spent += add_direction(group, index, tallies, chromas);
    }
    if (may_store(work)) {
        EACH_RAY {
            if (ray_number(k) < work.count)
                TALLY(indices[k]) = tallies[k] + (work.first_pass > 0 ? TALLY(indices[k]) : uvec4(0));
            if (HAS_TINTS && ray_number(k) < work.count)
                CHROMA(indices[k]) = chromas[k] + (work.first_pass > 0 ? CHROMA(indices[k]) : 0);
        }
        atomicAdd(COUNTERS.rays[(work.first + own_lane()) % RAY_COUNTERS], spent);
    }
    finish_task(work);
}

#endif
