// Traces the marked samples of one tile to one light, each from its own point. Every tracer runs this loop.
#ifndef GNOMON_SHADOWS_EDGES_TRACE_GLSL
#define GNOMON_SHADOWS_EDGES_TRACE_GLSL

#include "shadows/tracers/fill.glsl"

// As own_surfaces, this lies in memory.
uint own_samples[RAYS];

// The task's items are the ranks of samples within a run.
void load_run(inout packet p, uint block) {
    uint first = (p.work.entry % MOST_RUNS << push.packet_shift) + p.work.first % TILE_SAMPLES, count;
    p.own = p.clear_lifts = p.detoured = 0;
    [[dont_unroll]] for (uint k = 0; k < loaded_rays(p); k++) {
        uint rank = first + ray_number(k), bit = nth_mark(block, rank, count);
        own_samples[k] = bit;
        p.own |= uint(rank < count) << k;
        hold_surface(p, k, load_sample(p.tile * GNI_TILE + pixel_of_bit(bit), bit % 4));
    }
}

// Returns how many rays it spent.
uint answer_run(inout packet p) {
    uint index = p.work.entry / MOST_RUNS;
    load_run(p, block_of_marks(entry_at(index), p.tile));
    light_record light = FRAME.lights.at[index];
    uint spent = 0, rays = choose_rays(p, light);
    float shares[RAYS];
    EACH_RAY shares[k] = 0;
    if (in_any_lane(rays != 0)) {
        if (HAS_LIFTS)
            shorten_lifts(p);
        spent = trace_light(p, light, rays, shares);
    }
    if (HAS_TINTS)
        mark_tinted_tile(entry_at(index), p.tile);
    if (!may_store(p.work))
        return 0;
    uvec4 entry = entry_at(p.work.entry / MOST_RUNS);
    EACH_RAY store_share(entry, gni_answer_place(entry, p.tile, SAMPLES, own_samples[k]), shares[k]);
    return spent;
}

void trace_edges(uint team) {
    packet p;
    if (!take_task(team, items_of_a_task(), p.work))
        return;
    p.tile = tile_at(p.work.first / TILE_SAMPLES);
    uint spent = 0;
    do {
        spent += answer_run(p);
    } while (next_entry(p.work));
    leave_entries(p.work);
    finish_filling(p, spent);
}

#endif
