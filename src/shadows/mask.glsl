// Fills the mask for one job: each of its surfaces, for each light on their list. The file that includes this
// one first gives it a tracer:
//
//     LANES, LANE, RAYS   the invocations that share the job, this one, and the surfaces that each holds
//     ANY(condition)      whether it holds in any of those invocations
//     trace_to_light      from `ray_origins` through `passages`; returns the rays that are blocked, a bit each
//     trace_lift          the share of a step that is clear
//     store_bits          of one ray of each invocation
#include "shadows/jobs.glsl"

surface surfaces[RAYS];
uint lifts_traced = 0;

// The lift stops short of any geometry, or it would carry a ray through a nearby wall.
void shorten_lifts(uint rays) {
    lifts_traced |= rays;
    while (ANY(rays != 0)) {
        uint ray = uint(findLSB(rays));
        surface s = surfaces[0];
        EACH_RAY s = k == ray ? surfaces[k] : s;
        float clear = trace_lift(rays != 0, s.origin, s.detour * 1.125);
        EACH_RAY surfaces[k].detour *= k == ray ? clear : 1;
        rays &= rays - 1;
    }
}

void store_answers(uvec4 entry, job j, uint lit, uint facing) {
    uvec2 tile = tile_at(j.first / TILE_PLACES);
    EACH_RAY {
        uvec2 place = gni_answer_place(entry, tile, SAMPLES, j.first % TILE_PLACES + k * LANES + LANE);
        float light = HAS_RAY(lit, k) ? light_at_end(passages[k], HAS_RAY(facing, k)) : 0;
        if (!HAS_TRANSLUCENCY)
            store_bits(place, light > 0);
        else if (light > 0)
            atomicOr(words(FRAME.header.answers).at[place.x], uint(light * 255 + 0.5) << place.y);
    }
}

// Returns the rays traced, a bit each.
uint answer_light(job j, uint own, uint index, out bool is_stored) {
    uvec4 entry = gni_entries(FRAME.header.entries).at[index];
    light_record light = FRAME.lights.at[index];
    uint rays = 0, detours = 0, facing = 0;
    EACH_RAY {
        vec3 direction;
        bool is_reached = is_in_reach(light, surfaces[k].origin, direction);
        vec2 cosine = cosines(surfaces[k], direction);
        rays |= uint(is_reached && needs_ray(cosine)) << k;
        detours |= uint(needs_detour(surfaces[k], cosine)) << k;
        facing |= uint(cosine.y > 0) << k;
    }
    rays &= GNI_ENTRY_BITS(entry) == (HAS_TRANSLUCENCY ? 8 : 1) ? own : 0;
    detours &= rays;
    is_stored = true;
    if (ANY(rays != 0)) {
        if (HAS_LIFTS)
            shorten_lifts(detours & ~lifts_traced);
        EACH_RAY {
            ray_origins[k] = surfaces[k].origin + (HAS_RAY(detours, k) ? surfaces[k].detour : vec3(0));
            passages[k] = start_passage(HAS_INSIDE_RAYS && HAS_RAY(detours, k) ? length(surfaces[k].detour) : -1);
        }
        uint blocked = trace_to_light(rays, light);
        is_stored = !was_cut_off();
        store_answers(entry, j, is_stored ? rays & ~blocked : 0, facing);
    }
    return is_stored ? rays : 0;
}

// The first round takes all of a job's lights, and later ones only its `entry`.
void fill_mask(job j) {
    gn_lights list = gni_lights_of(uvec2(push.frames), tile_at(j.first / TILE_PLACES), j.first % TILE_PLACES);
    bool takes_one = LIMITS_LOOPS && push.round > 0;
    uint entry = j.entry;
    bool has_entry = takes_one ? gni_is_listed(list, entry) : gni_next_entry(list, entry);
    if (!has_entry)
        return;

    uint own = 0, ray_count = 0;
    EACH_RAY {
        own |= uint(k * LANES + LANE < j.count) << k;
        surfaces[k] = load_surface(j.first + min(k * LANES + LANE, j.count - 1));
    }
    bool is_stored;
    do {
        ray_count += uint(bitCount(answer_light(j, own, entry, is_stored)));
        j.entry = is_stored ? entry + 1 : entry;
    } while (is_stored && !takes_one && gni_next_entry(list, entry));

    if (ray_count > 0)
        atomicAdd(COUNTERS.rays[(j.first + LANE) % RAY_COUNTERS], ray_count);
    if ((takes_one ? !is_stored : was_cut_off()) && LANE == 0)
        leave_for_next_round(j);
}
