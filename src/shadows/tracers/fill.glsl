// Fills the mask for one job: each of its surfaces, for each light on their list. The file that includes this
// one first gives it a tracer:
//
//     LANES, LANE, RAYS   the invocations that share the job, this one, and the surfaces that each holds
//     ANY(condition)      whether it holds in any of those invocations
//     trace_lift          the share of a step that is clear
//
// and then answer_rays, by including answer_hard.glsl or a soft one.
#include "shadows/jobs/runner.glsl"

// Traces a set of rays to one light, and stores the answers unless the driver cut it off. Returns the rays it spent.
uint answer_rays(job j, uvec4 entry, light_record light, uint rays, out bool is_stored);

uint lifts_traced = 0; // or known to be clear

// The lift stops short of any geometry, or it would carry a ray through a nearby wall.
void shorten_lifts(uint rays) {
    lifts_traced |= rays;
    while (ANY(rays != 0)) {
        uint ray = uint(max(findLSB(rays), 0));
        surface s = surface_of(ray);
        s.detour *= trace_lift(rays != 0, s.origin, s.detour * 1.125);
        set_surface(ray, s);
        rays &= rays - 1;
    }
}

// Lanes past the job's end hold its last surface again.
uint place_of(job j, uint ray) {
    return j.first + min(ray * LANES + LANE, j.count - 1);
}

uvec2 job_tile;

uvec2 answer_place(job j, uvec4 entry, uint number) {
    return gni_answer_place(entry, job_tile, SAMPLES, j.first % TILE_PLACES + number);
}

void store_byte(uvec2 place, float light) {
    if (light > 0)
        atomicOr(words(FRAME.header.answers).at[place.x], uint(min(light, 1.0) * 255 + 0.5) << place.y);
}

// The rays that a light needs. It also sets `detoured`.
uint choose_rays(light_record light, uint own) {
    uint rays = detoured = 0;
    EACH_RAY {
        surface s = surface_of(k);
        vec3 direction;
        bool is_reached = is_in_reach(light, s.origin, direction);
        vec2 cosine = cosines(s, direction);
        bool is_ours = !HAS_INSIDE_RAYS || is_soft_ray(light, s, cosine) == IS_SOFT;
        rays |= uint(is_reached && needs_ray(cosine) && is_ours) << k;
        detoured |= uint(needs_detour(s, cosine) && (HAS_LIFTS || !IS_SOFT)) << k;
    }
    detoured &= rays & own;
    return rays & own;
}

// Returns the rays that it spent.
uint answer_light(job j, uint own, out bool is_stored) {
    uvec4 entry = gni_entries(FRAME.header.entries).at[j.entry];
    light_record light = FRAME.lights.at[j.entry];
    uint spent = 0;
    is_stored = true;
    if (GNI_ENTRY_BITS(entry) != 0 && (light.radius > 0 ? IS_SOFT || HAS_INSIDE_RAYS : !IS_SOFT)) {
        uint rays = choose_rays(light, own);
        if (ANY(rays != 0)) {
            if (HAS_LIFTS)
                shorten_lifts(detoured & ~lifts_traced);
            spent = answer_rays(j, entry, light, rays, is_stored);
        }
    }
    return is_stored ? spent : 0;
}

// The first round takes all of a job's lights, and later ones only its `entry`.
void fill_mask(job j) {
    job_tile = tile_at(j.first / TILE_PLACES);
    gn_lights list = gni_lights_of(uvec2(push.frames), job_tile, j.first % TILE_PLACES);
    bool takes_one = LIMITS_LOOPS && push.round > 0;
    uint entry = j.entry;
    bool has_entry = takes_one ? gni_is_listed(list, entry) : gni_next_entry(list, entry);
    if (!has_entry)
        return;

    uint own = 0, ray_count = 0;
    [[dont_unroll]] for (uint k = 0; k < (RAYS == 1 ? 1 : (j.count + LANES - 1) / LANES); k++) {
        own |= uint(k * LANES + LANE < j.count && is_surface(place_of(j, k))) << k;
        surface s = load_surface(place_of(j, k));
        lifts_traced |= uint(HAS_LIFTS && lift_toward_camera(s)) << k;
        set_surface(k, s);
    }
    bool is_stored;
    do {
        j.entry = entry;
        ray_count += answer_light(j, own, is_stored);
        j.entry += uint(is_stored);
    } while (is_stored && !takes_one && gni_next_entry(list, entry));

    if (ray_count > 0)
        atomicAdd(COUNTERS.rays[(j.first + LANE) % RAY_COUNTERS], ray_count);
    if (COUNTS_COST && LANE == 0)
        atomicAdd(words(FRAME.header.costs).at[j.first >> FRAME.header.packet_shift], cost);
    if ((takes_one ? !is_stored : was_cut_off()) && LANE == 0)
        leave_for_next_round(j);
}
