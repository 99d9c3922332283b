// How the widened beam hands surfaces over to the fan, and what it expects the fan to cost. Costs are in steps of a
// walk. They choose only which of two estimates of the same light a surface gets.
#ifndef GNOMON_SHADOWS_BEAM_FAN_GLSL
#define GNOMON_SHADOWS_BEAM_FAN_GLSL

#include "shadows/penumbra/penumbra.glsl"

#define FAN(index) ELEMENT(fan_records, FRAME.fans, index)

// A fan takes this much for each pass where nothing is in its way, and this much more for each leaf that is.
#define FAN_START_STEPS (12.0 * MAX_FAN_SAMPLES)
#define FAN_LEAF_STEPS (5.0 * MAX_FAN_SAMPLES)

// Returns a factor for both. Under a narrow light few packets are handed over, and a fan that serves only a part of its
// tile takes as long as for all of it. So there the price is high.
float fan_price(disc d) {
    return clamp(0.002 / (d.tangent * d.tangent), 0.5, 1e6);
}

// A run of surfaces is handed over whole, with all its passes, so a task that takes them one by one must finish it.
bool may_hand_over(task t) {
    return !t.has_one_pass;
}

uint fan_index(packet p, light_record light) {
    return votes_word(entry_at(p.work.entry), light, p.tile);
}

// The first task to hand over any of a tile's surfaces leaves the fan a job for the tile.
void hand_to_fan(packet p, light_record light) {
    uint index = fan_index(p, light), first = p.work.first % TILE_SAMPLES, run = first / FAN_RUN;
    uint runs = (1u << (p.work.count + FAN_RUN - 1) / FAN_RUN) - 1;
    atomicOr(FAN(index).runs[run / 32], runs << run % 32);
    if (atomicMax(FAN(index).end, first + p.work.count) == 0)
        write_job(JOBS_FANS, reserve_jobs(JOBS_FANS, 1),
                  job(p.work.first - first, TILE_SAMPLES, p.work.entry, p.work.entry + 1));
}

// Takes a surface's number in its tile.
bool is_in_fan(uint index, uint number) {
    uint run = number / FAN_RUN;
    return (FAN(index).runs[run / 32] >> run % 32 & 1u) != 0;
}

#endif
