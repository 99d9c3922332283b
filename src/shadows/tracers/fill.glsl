// Fills the mask for one task: each of its surfaces, for each light on their list. Every tracer runs this loop.
#ifndef GNOMON_SHADOWS_TRACERS_FILL_GLSL
#define GNOMON_SHADOWS_TRACERS_FILL_GLSL

#include "shadows/answers/answers.glsl"
#include "shadows/edges/marks.glsl"
#include "shadows/lights/emitter.glsl"
#include "shadows/penumbra/penumbra.glsl"
#include "shadows/surfaces/thin.glsl"
#include "shadows/tints/tiles.glsl"
#include "shadows/tracers/cost.glsl"
#include "shadows/tracers/tracer.glsl"

// Returns the rays that this kernel must trace to a light, and notes which of them take a detour.
uint choose_rays(inout packet p, light_record light) {
    uint rays = 0, detoured = 0;
    EACH_RAY {
        if (HAS_THIN)
            own_surfaces[k] = facing(own_surfaces[k], light);
        surface s = own_surfaces[k];
        vec3 direction;
        bool is_reached = is_in_reach(light, s.origin, direction);
        vec2 cosine = cosines(s, direction);
        bool is_ours = !HAS_INSIDE_RAYS || is_soft_ray(light, s, cosine) == IS_SOFT;
        rays |= uint(is_reached && needs_ray(cosine) && is_ours) << k;
        detoured |= uint(needs_detour(s, cosine) && (HAS_LIFTS || !IS_SOFT)) << k;
    }
    p.detoured = detoured & rays & p.own;
    return rays & p.own;
}

// A lift must stop short of any geometry, or it would carry a ray through a nearby wall.
void shorten_lifts(inout packet p) {
    uint rays = p.detoured & ~p.clear_lifts;
    p.clear_lifts |= rays;
    while (in_any_lane(rays != 0)) {
        uint ray = RAYS > 1 ? uint(max(findLSB(rays), 0)) : 0;
        surface s = own_surfaces[ray];
        own_surfaces[ray].detour = s.detour * trace_lift(rays != 0, s.origin, s.detour * LIFT_OVERSHOOT);
        rays &= rays - 1;
    }
}

// Returns whether this kernel has anything to trace for the task's current entry.
bool has_work(packet p) {
    light_record light = FRAME.lights.at[p.work.entry];
    bool is_ours = has_size(light) ? IS_SOFT || HAS_INSIDE_RAYS : !IS_SOFT;
    // In an antialiased frame, a soft light's inside rays get a run without leads, to start where its others do.
    if (HAS_INSIDE_RAYS && !IS_SOFT && (HAS_LEADS || IS_GATHERED_BY_SAMPLE))
        is_ours = has_size(light) != HAS_LEADS;
    if (HAS_TINTS)
        is_ours = is_ours && takes_channel(entry_at(p.work.entry), p.tile);
    return has_answers(entry_at(p.work.entry)) && is_ours && !is_settled(p, light);
}

// Answers the light of the task's current entry. Returns how many rays it spent.
uint answer_light(inout packet p) {
    light_record light = FRAME.lights.at[p.work.entry];
    uint spent = 0, rays = choose_rays(p, light);
    if (in_any_lane(rays != 0)) {
        if (HAS_LIFTS)
            shorten_lifts(p);
        float shares[RAYS];
        spent = trace_light(p, light, rays, shares);
        uvec4 entry = entry_at(p.work.entry);
        if (HAS_TINTS)
            mark_tinted_tile(entry, p.tile);
        if (!may_store(p.work))
            spent = 0;
        else if (IS_SOFT)
            store_soft_shares(p, entry, light, rays, shares);
        else
            store_shares(p, entry, shares);
        if (HAS_LEADS && !p.work.is_cut_off)
            mark_rays(p, entry, rays);
    }
    return spent;
}

// Ends a task, in which this lane has spent some rays.
void finish_filling(packet p, uint spent) {
    if (spent > 0)
        atomicAdd(COUNTERS.rays[(p.work.first + own_lane()) % RAY_COUNTERS], spent);
    if (own_lane() == 0)
        report_cost(surface_of_item(p.work.first));
    finish_task(p.work);
}

uint items_of_a_task() {
    return LANES == 1 ? 1 : (1u << push.packet_shift) / TEAMS;
}

// `team` numbers the team among all those that are running.
void fill_mask(uint team) {
    packet p;
    if (!take_task(team, items_of_a_task(), p.work))
        return;
    p.tile = tile_at(p.work.first / TILE_SAMPLES);
    gn_lights list = gni_lights_of(uvec2(push.frames), p.tile, p.work.first % TILE_SAMPLES);
    uint spent = 0;
    bool has_entry = first_entry(p.work, list);
    while (has_entry && !has_work(p))
        has_entry = next_entry(p.work, list);
    if (has_entry) {
        load_surfaces(p);
        do {
            if (has_work(p))
                spent += answer_light(p);
        } while (next_entry(p.work, list));
    }
    leave_entries(p.work);
    finish_filling(p, spent);
}

#endif
