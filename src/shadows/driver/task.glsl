// Runs one invocation of the driver's tracers. It holds a surface of a packet, one of a tile's pending surfaces,
// or a sample at a shadow's edge.
#ifndef GNOMON_SHADOWS_DRIVER_TASK_GLSL
#define GNOMON_SHADOWS_DRIVER_TASK_GLSL

#include "shadows/driver/sensors.glsl"
#include "shadows/driver/sum.glsl"
#include "shadows/edges/trace.glsl"
#include "shadows/tracers/fill.glsl"

// The job's items count only the pending surfaces, so that they fill whole subgroups. The first review made the jobs,
// and later ones leave fewer surfaces.
void fill_pending(uint team) {
    packet p;
    if (!take_task(team, 1, p.work))
        return;
    uint rank = p.work.first % TILE_SAMPLES, spent = 0;
    p.tile = tile_at(p.work.first / TILE_SAMPLES);
    uint set = pending_set(p.work.entry, p.tile);
    if (rank < PENDING_COUNT(set)) {
        p.work.first += nth_pending(set, rank) - rank;
        load_surfaces(p);
        spent = answer_light(p);
    }
    finish_filling(p, spent);
}

void run_task(uint team) {
    if (IS_SUM)
        trace_sum(team);
    else if (IS_SENSORS)
        trace_sensors(team);
    else if (IS_EDGES)
        trace_edges(team);
    else if (IS_PENDING)
        fill_pending(team);
    else
        fill_mask(team);
}

#endif
